#include <tidegate/tests/datasets/samples.hpp>

namespace {

struct Shop {
  std::string name;
  RowRange days;
  double size = 1;
};

std::string shops(const std::vector<Shop>& all) {
  std::string text = "day,shop,y,area\n";
  for (const Shop& shop : all) {
    for (int day = shop.days.begin; day < shop.days.end; ++day) {
      text += fmt::format("{},{},{},{}\n", written(kMonday + day * kDay, "%F"), shop.name,
                          shop.size * (1 + wiggle(day)), shop.size);
    }
  }
  return text;
}

Dataset fitted(const std::vector<Shop>& all) { return prepared(shops(all), {.series = {"shop"}}); }

std::vector<int32_t> in_series(std::vector<int32_t> origins, const Dataset& data, int index) {
  std::erase_if(origins, [&](int origin) { return &data.series_of(origin) != &data.series[index]; });
  for (int32_t& origin : origins) origin -= data.series[index].rows.begin;
  return origins;
}

}  // namespace

TEST_CASE("each series is a block on its own scale, whatever the order of the rows") {
  const Dataset data = fitted({{"b", {0, 100}, 1024}, {"a", {0, 100}}});
  REQUIRE(names_of(data.series) == "a b");
  CHECK(names_of(data.schema.columns) == "y area week_sin week_cos");
  const Series& b = data.series[1];
  CHECK(b.block == RowRange{102, 204});
  CHECK(b.split.validation == RowRange{172, 187});
  CHECK(b.targets[0].scale == 1024 * data.series[0].targets[0].scale);
  CHECK(input(data, 107, 0) == input(data, 5, 0));
  CHECK(data.observed[107] == 1024 * 3);
  CHECK(std::isnan(data.observed[101]));
  CHECK(input(data, 5, 1) == -1);
  CHECK(input(data, 107, 1) == 1);
  CHECK(data.time_text(203) == "2024-04-11T00:00:00");
  CHECK(b.row_at(data.parse_time("2024-01-06")) == 107);
  CHECK(data.training_rows == 140);
  CHECK(forecast_origins(data, 10) == std::vector{99, 201});
  CHECK(data.inputs == fitted({{"a", {50, 100}}, {"b", {0, 100}, 1024}, {"a", {0, 50}}}).inputs);
  CHECK(Schema::from_json(data.schema.to_json()) == data.schema);
}

TEST_CASE("series share their cuts only where their spans mostly overlap") {
  const Dataset shared = fitted({{"a", {0, 90}}, {"b", {10, 100}}});
  for (const Series& series : shared.series)
    CHECK(series.time_text(series.split.test.begin) == "2024-03-26T00:00:00");
  CHECK(shared.span(Part::test).end == "2024-04-09T00:00:00");

  const Dataset apart = fitted({{"a", {0, 100}}, {"b", {90, 190}}});
  for (const Series& series : apart.series) CHECK(series.split.train.size() == 70);
  CHECK_THAT(joined(apart.notes), mentions("its own span"));
}

TEST_CASE("a short series is padded, trained on, and scored whatever the lookback") {
  const Dataset data = fitted({{"long", {0, 100}}, {"short", {55, 100}}});
  const Series& series = data.series[1];
  REQUIRE(data.longest_lookback == 70);
  CHECK(series.rows.begin - series.block.begin == 55);
  CHECK(input(data, series.block.begin, 0) == input(data, series.rows.begin, 0));
  CHECK(std::isnan(data.observed[series.block.begin]));
  CHECK(make_windows(data, 1).validation == make_windows(data, 68).validation);
  CHECK(in_series(make_windows(data, 20).train, data, 1) == std::vector{9, 10, 11, 12});
  CHECK(in_series(make_windows(data, 40).train, data, 1).size() == 13);
}

TEST_CASE("a new series is scaled from its first rows and scored after them") {
  const Schema schema = fitted({{"a", {0, 100}}, {"late", {80, 100}}}).schema;
  CHECK_FALSE(schema.series_scales.contains("late"));
  const Dataset data = prepare(parse_table(shops({{"new", {0, 12}, 8}, {"tiny", {3, 4}}})), schema, {2}, 30);
  CHECK(data.series[0].targets[0].offset == 8 * (1 + 2 + 5 + 10 + 17 + 3 + 14 + 4) / 8.0);
  CHECK(in_series(scored_origins(data, Part::test, 30), data, 0) == std::vector{7, 8, 9});
  CHECK(data.time_text(forecast_origins(data, 30).at(1)) == "2024-01-04T00:00:00");
  CHECK_THAT(joined(data.notes), mentions("2 series ('new', 'tiny')"));
}

TEST_CASE("a fitted schema splits new data without refitting") {
  const Schema schema = fitted({{"a", {0, 100}}}).schema;
  const Dataset data = prepare(parse_table(shops({{"a", {0, 200}, 5}})), schema, {2}, 10, {0.8, 0.2, 0});
  CHECK(data.schema == schema);
  CHECK(only(data).split.train == RowRange{0, 160});
  CHECK(training_origins(data, Part::all, 10).size() == 189);
}

TEST_CASE("series are named by all their ids, and keep steps of their own") {
  const auto line = [](int row) {
    return fmt::format("{},n{},{},{}", written(kMonday + (row / 4 * 7 + row % 2) * kDay, "%F"), row % 2,
                       row / 2 % 2, wiggle(row));
  };
  const std::string text = csv("day,a,b,y", 160, line);
  const Dataset data = prepared(text, {.series = {"a,b"}});
  CHECK(names_of(data.series) == "n0/0 n0/1 n1/0 n1/1");
  CHECK(data.schema.step.iso() == "P7D");
  CHECK(data.time_text(data.series[2].rows.begin) == "2024-01-02T00:00:00");
  CHECK_THAT(fit_refusal(text, {.series = {"a"}}), mentions("--series 'a,b'"));
  CHECK_THAT(fit_refusal(text + "2025-01-01,,0,1\n", {.series = {"a,b"}}),
             mentions("row 162") && mentions("'a' is empty"));
  CHECK_THAT(joined(prepared(text + "2024-01-01,none yet,0,\n", {.series = {"a,b"}}).notes),
             mentions("Left out 1 series"));
}

TEST_CASE("without times, each series counts its own steps") {
  const auto line = [](int row) { return fmt::format("s{},{}", row % 3, wiggle(row)); };
  const Dataset data = prepared(csv("id,y", 60, line), {.series = {"id"}});
  CHECK(data.time_text(data.series[2].rows.end) == "21");
}
