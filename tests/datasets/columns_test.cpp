#include <tidegate/tests/datasets/samples.hpp>

#include <numbers>

namespace {

using Kind = InputColumn::Kind;

std::string mixed_table() {
  return hourly("sky,id,y,hod,dow,x,flat,note,open,patchy,updated,\"a, b\"", 240, [](int row) {
    return fmt::format("{},{},{},{},{},{},7,note {},{},{},{},{}", row % 3 == 0 ? "Sun" : "rain", row + 1000,
                       wiggle(row), row % 24 + 1, (row / 24 + 1) % 7, wiggle(row + 5), row, row % 5 == 0,
                       row % 4 == 0 ? wiggle_text(row) : "", written(kMonday + row / 24 * kDay),
                       wiggle(row + 9));
  });
}

std::string inputs_for(DataOptions options) {
  options.calendar = false;
  return names_of(prepared(mixed_table(), options).schema.columns);
}

InputColumn fitted(const std::string& values, const std::string& scaler) {
  return prepared("y\n" + values + "1000\n", {.scaler = scaler, .split = {5, 1, 0}}).schema.columns[0];
}

}  // namespace

TEST_CASE("every usable column is an input") {
  const Dataset data = prepared(mixed_table());
  CHECK(names_of(data.schema.columns) == "y x open a, b sky day_sin day_cos week_sin week_cos");
  CHECK_THAT(joined(data.notes), mentions("'id': a counter") && mentions("'hod', 'dow': part of the time") &&
                                     mentions("'flat': constant") && mentions("'note': nearly unique") &&
                                     mentions("'patchy': mostly empty") &&
                                     mentions("'updated': another date"));
  CHECK(data.schema.columns[2].kind == Kind::boolean);
  CHECK(input(data, 0, 2) == 1);
  CHECK(input(data, 1, 2) == 0);
}

TEST_CASE("named columns come in the order given") {
  CHECK(inputs_for({.features = {"none"}}) == "y");
  CHECK(inputs_for({.features = {"sky, FLAT", "a, b", "y,x"}}) == "y flat a, b x sky");
  CHECK(inputs_for({.targets = {"x,y"}, .features = {"open"}, .categorical = {"hod"}}) == "x y open hod");
  CHECK(inputs_for({.targets = {"all"}, .features = {"none"}}) == "y x a, b");
}

TEST_CASE("a column that cannot serve is refused") {
  CHECK_THAT(fit_refusal(mixed_table(), {.features = {"opne"}}),
             mentions("--features") && mentions("Did you mean 'open'?"));
  CHECK_THAT(fit_refusal(mixed_table(), {.targets = {"sky"}}), mentions("holds text"));
  CHECK_THAT(fit_refusal(mixed_table(), {.targets = {"time"}}), mentions("holds times"));
  CHECK_THAT(fit_refusal(mixed_table(), {.categorical = {"y"}}), mentions("both"));
  CHECK_THAT(fit_refusal("Load,LOAD\n1,2\n3,4\n", {.targets = {"load"}}), mentions("no column 'load'"));
  CHECK_THAT(fit_refusal(mixed_table(), {.scaler = "unit"}), mentions("not 'unit'"));
}

TEST_CASE("text among numbers is an error where the column is used") {
  const auto dirty_at = [](int bad) {
    return hourly("y,x", 40, [&](int row) {
      return wiggle_text(row) + "," + (row == bad ? "about 5" : wiggle_text(row + 1));
    });
  };
  CHECK_THAT(fit_refusal(dirty_at(0), {.targets = {"x"}}), mentions("row 2, column 'x': 'about 5'"));
  CHECK_THAT(fit_refusal(dirty_at(3), {.features = {"x"}}), mentions("row 5, column 'x'"));
  CHECK_THAT(fit_refusal(dirty_at(39)), mentions("row 41, column 'x'"));
  CHECK_THAT(joined(prepared(dirty_at(3)).notes), mentions("Left out 'x': row 5 holds 'about 5'"));
}

TEST_CASE("scalers are fitted on the observed training values") {
  const InputColumn standard = fitted("1\n3\nNA\n5\n11\n", "standard");
  CHECK(standard.offset == 5);
  CHECK(standard.scale == Approx(std::sqrt(14.0)));
  CHECK(standard.never_negative);
  const InputColumn minmax = fitted("-1\n3\nNA\n5\n11\n", "minmax");
  CHECK(minmax.offset == -1);
  CHECK(minmax.scale == 12);
  CHECK_FALSE(minmax.never_negative);
  const InputColumn robust = fitted("1\n3\nNA\n5\n11\n", "robust");
  CHECK(robust.offset == 4);
  CHECK(robust.scale == 6.5 - 2.5);
  CHECK(robust.deviation == standard.scale);
  CHECK(fitted("0\n0\n0\n0\n10\n", "robust").scale == 4);
  CHECK(fitted("0.1\n0.1\n0.1\nNA\nNA\n", GENERATE("standard", "minmax", "robust")).scale == 1);
}

TEST_CASE("a category that is unseen or missing has slot 0") {
  const Dataset data = prepared("y,sky\n1,sun\n5,Rain\n2,rain.\n7,\n3,snow\n4,SUN\n",
                                {.categorical = {"sky"}, .split = {4, 1, 1}});
  CHECK(data.schema.columns[1].vocabulary == std::vector<std::string>{"rain", "sun"});
  const float slots[] = {2, 1, 1, 0, 0, 2};
  for (int row = 0; row < 6; ++row) CHECK(input(data, row, 1) == slots[row]);
  CHECK_THAT(joined(data.notes), mentions("never saw in 1 row") && mentions("'sun' only once"));
}

TEST_CASE("the calendar runs on into the future, on the file's own clock") {
  const auto line = [](int row) { return written(kMonday + row * 6 * kHour) + "-07:00," + wiggle_text(row); };
  const Dataset data = prepared(csv("time,y", 2100, line));
  REQUIRE(names_of(data.schema.columns) == "y day_sin day_cos week_sin week_cos year_sin year_cos");
  // Row 2101 is 06:00 on Monday 9 June 2025, 159 days into the year.
  const double phases[] = {0.25, 0, 159.25 / 365};
  for (int i = 0; i < 3; ++i) {
    CHECK(input(data, 2101, 1 + 2 * i) == Approx(std::sin(2 * std::numbers::pi * phases[i])).margin(1e-6));
    CHECK(input(data, 2101, 2 + 2 * i) == Approx(std::cos(2 * std::numbers::pi * phases[i])).margin(1e-6));
  }
  CHECK(input(data, 2101, 0) == 0);
}

TEST_CASE("values outside the limits are missing") {
  const std::string text = "y,x\n5,1\n-1,3\n7,2\n50,9\n6,4\n";
  const Dataset data = prepared(text, {.limits = {"y=0:10,X=:5"}});
  CHECK(std::isnan(data.observed[1]));
  CHECK(unscaled(data, 3, 0) == Approx(6.5));
  CHECK(unscaled(data, 3, 1) == Approx(3));
  CHECK(data.schema.columns[0].limits == Limits{0, 10});
  CHECK(prepared(text, {.limits = {"y=0:10", "y=:"}}).observed[1] == -1);
  CHECK_THAT(fit_refusal(text, {.limits = {GENERATE("y", "y=5", "y=9:1", "y=a:b")}}),
             mentions("COLUMN=LOW:HIGH"));
}

TEST_CASE("a sentinel in the target stops a fit") {
  const auto with_code = [](const std::string& code, int every) {
    return hourly("y", 100, [&](int row) { return row % every == 1 ? code : wiggle_text(row); });
  };
  for (const std::string code : {"-200", "-999", "9999", "-99.9"}) {
    CHECK_THAT(fit_refusal(with_code(code, 10)), mentions("--missing " + code));
    CHECK(std::isnan(prepared(with_code(code, 10), {}, {.missing = {code}}).observed[1]));
    CHECK(prepared(with_code(code, 10), {}, {.missing = {"none"}}).observed[1] == std::stod(code));
  }
  for (const std::string value : {"0", "-237.4", "1000"}) CHECK_NOTHROW(prepared(with_code(value, 10)));
  CHECK_NOTHROW(prepared(with_code("-999", 100)));
  const auto wide = [](int row) { return std::to_string(row % 10 == 1 ? -200 : 50 * wiggle(row)); };
  CHECK_THAT(fit_refusal(hourly("y", 100, wide)), mentions("--missing -200"));
}
