#include <tidegate/tests/datasets/samples.hpp>

namespace {

/// 100 rows of history, then future rows.
std::string planned(int future_rows) {
  return hourly("y,x,price,sky,event,wind,code", 100 + future_rows, [](int row) {
    return fmt::format("{},{},{},{},{},{},{}", row < 100 ? wiggle_text(row) : "", wiggle(row + 3),
                       row >= 30 && row < 35 ? "" : wiggle_text(row + 7), row % 3 == 0 ? "Sun" : "rain",
                       row % 10 == 1 ? "fair" : "", row % 4 * 90, row % 5 / 3 + 1);
  });
}

DataOptions plan_options() {
  return {.categorical = {"code"},
          .calendar = false,
          .future = {"price,sky,event,wind,code"},
          .angles = {"wind"}};
}

}  // namespace

TEST_CASE("known-future columns are plain numbers that run on beyond the end") {
  const Dataset data = prepared(planned(3), plan_options(), {}, {2, 1});
  REQUIRE(names_of(data.schema.columns) ==
          "y x price sky=rain sky=sun event=fair wind_sin wind_cos code=1 code=2");
  CHECK(data.schema.count(InputColumn::Kind::future) == 8);
  CHECK(data.block_rows == 103);
  CHECK(input(data, 101, 1) == 0);
  CHECK(unscaled(data, 101, 2) == Approx(wiggle(108)).margin(1e-5));
  const float rest[] = {1, 0, 1, 1, 0, 1, 0};
  for (int i = 0; i < 7; ++i) CHECK(input(data, 101, 3 + i) == Approx(rest[i]).margin(1e-6));
  CHECK(missing_future(data).empty());
  CHECK(Schema::from_json(data.schema.to_json()) == data.schema);
}

TEST_CASE("a gap in a known-future column is filled from the past") {
  const Dataset data = prepared(planned(0), plan_options());
  CHECK(input(data, 32, 2) == input(data, 29, 2));
  CHECK(unscaled(data, 33, 2) == Approx(data.schema.columns[2].fill_profile[9]));
}

TEST_CASE("missing future rows are named") {
  const Dataset data = prepared(planned(2), {.future = {"price,wind"}, .angles = {"wind"}}, {}, {2, 1});
  CHECK_FALSE(only(data).has_future());
  CHECK_THAT(missing_future(data),
             mentions("'price', 'wind' for the 3 steps from 2024-01-05T04:00:00 to 2024-01-05T06:00:00"));
}

TEST_CASE("resolved options give the same inputs again") {
  for (const DataOptions& options : {plan_options(), DataOptions{.targets = {"all"}, .angles = {"WIND"}},
                                     DataOptions{.features = {"none"}}}) {
    const Schema schema = prepared(planned(0), options).schema;
    CHECK(prepared(planned(0), schema.resolved({.calendar = options.calendar})).schema == schema);
  }
}

TEST_CASE("future columns that reproduce the target are refused") {
  const std::string text = hourly("y,a,b,other,copy", 200, [](int row) {
    const int sum = wiggle(row) + row % 7;
    return fmt::format("{},{},{},{},{:.2f}", sum, wiggle(row), row % 7, row % 11, sum / 3.0 + 5);
  });
  CHECK_THAT(fit_refusal(text, {.future = {"a,other,b"}}),
             mentions("from 'a' and 'b', so") && mentions("leak"));
  CHECK_THAT(fit_refusal(text, {.future = {"other,copy"}}), mentions("from 'copy', so"));
  CHECK_THAT(fit_refusal(text, {.future = {"y"}}), mentions("both --target and --future"));
  CHECK_NOTHROW(prepared(text, {.future = {"a,other"}}));
}

TEST_CASE("angles are merged as vectors") {
  const Dataset data =
      prepared("day,y,wind\n2024-01-01,1,350\n2024-01-01,2,10\n2024-01-02,4,W\n2024-01-03,3,180\n",
               {.angles = {"wind"}});
  REQUIRE(names_of(data.schema.columns) == "y wind_sin wind_cos");
  CHECK(input(data, 0, 1) == Approx(0).margin(1e-6));
  CHECK(input(data, 0, 2) == Approx(0.9848078));
  CHECK(input(data, 1, 1) == -1);
}
