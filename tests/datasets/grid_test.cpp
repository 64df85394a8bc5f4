#include <tidegate/tests/datasets/samples.hpp>

namespace {

Dataset at_times(const std::vector<std::string>& times) {
  return prepared(csv("time,y", static_cast<int>(times.size()),
                      [&](int row) { return times[row] + "," + wiggle_text(row + 1); }));
}

}  // namespace

TEST_CASE("the step and the times beyond the end follow the calendar") {
  struct Case {
    std::vector<std::string> times;
    std::string step;
    std::string next;
    std::vector<int> seasons;
  };
  const Case cases[] = {
      {{"2024-01-01 22:10", "2024-01-01 23:10"}, "PT1H", "2024-01-02T00:10:00", {24, 168, 8766}},
      {{"2024-02-27", "2024-02-28"}, "P1D", "2024-02-29T00:00:00", {7, 365}},
      {{"2024-01-07", "2024-01-14"}, "P7D", "2024-01-21T00:00:00", {52}},
      {{"2024-01-01", "2024-01-29", "2024-02-26"}, "P28D", "2024-03-25T00:00:00", {13}},
      {{"2024-01-05", "2024-01-08", "2024-01-09", "2024-01-11", "2024-01-12"},
       "P1D",
       "2024-01-15T00:00:00",
       {5, 261}},
      {{"2023-07-15", "2023-08-15", "2023-09-15"}, "P1M", "2023-10-15T00:00:00", {12}},
      {{"2023-11-30", "2023-12-31", "2024-01-31"}, "P1M", "2024-02-29T00:00:00", {12}},
      {{"2023-03-31", "2023-06-30", "2023-09-30"}, "P3M", "2023-12-31T00:00:00", {4}},
      {{"1821", "1822", "1823"}, "P1Y", "1824-01-01T00:00:00", {}},
      {{"2024-01-01 0:00:00", "2024-01-01 0:00:00.25"},
       "PT0.25S",
       "2024-01-01T00:00:00.500",
       {345600, 2419200, 126230400}},
      {{"0", "1", "2"}, "", "4", {}}};
  for (const Case& each : cases) {
    CAPTURE(each.times);
    const Dataset data = at_times(each.times);
    CHECK(data.schema.step.iso() == each.step);
    CHECK(data.time_text(only(data).rows.end) == each.next);
    CHECK(data.schema.seasons() == each.seasons);
    CHECK(only(data).timeline.row_at(each.next) == only(data).rows.end);
  }
}

TEST_CASE("a typed time finds the first row at or after it") {
  const Timeline timeline = at_times({"2024-01-01 00:00+02:00", "2024-01-01 01:00+02:00"}).series[0].timeline;
  CHECK(timeline.row_at("2024-01-02") == 24);
  CHECK(timeline.row_at("2024-01-01 03:01") == 4);
  CHECK(timeline.row_at("2024-01-01T00:00Z") == 2);
  CHECK(timeline.row_at("2023-12-31") == -24);
  CHECK_THAT(refusal([&] { timeline.row_at("01/02/2024"); }),
             mentions("Write it like 2024-01-01T00:00:00+02:00"));
}

TEST_CASE("rows are sorted, merged and counted") {
  const Dataset data = prepared(
      "date,y,sky\n2024-01-05,9,sun\n2024-01-02,2,rain\n2024-01-02,5,sun\n2024-01-01,1,sun\n"
      "2024-01-01,1,sun\n2024-01-03,4,rain\n",
      {.categorical = {"sky"}});
  REQUIRE(only(data).rows.end == 5);
  CHECK(data.observed[1] == 3.5);
  CHECK(std::isnan(data.observed[3]));
  CHECK(data.schema.columns[1].vocabulary.at(input(data, 1, 1) - 1) == "rain");
  CHECK_THAT(joined(data.notes),
             mentions("Merged 2 rows") && mentions("1 differed") && mentions("no row for 1 of its 5"));
}

TEST_CASE("a change of the clock loses no row") {
  const Dataset hours = at_times({"2024-10-27 01:00+02:00", "2024-10-27 02:00+02:00",
                                  "2024-10-27 02:00+01:00", "2024-10-27 03:00+01:00"});
  CHECK(observed_rows(hours) == std::vector<double>{1, 4, 9, 16});
  CHECK(hours.time_text(1) == "2024-10-27T02:00:00+02:00");
  CHECK(hours.time_text(4) == "2024-10-27T04:00:00+01:00");
  CHECK(hours.notes.empty());

  const Dataset days =
      at_times({"2024-03-30T00:00+01:00", "2024-03-31T00:00+01:00", "2024-04-01T00:00+02:00"});
  CHECK(days.time_text(3) == "2024-04-02T00:00:00+02:00");
  CHECK(days.notes.empty());
}

TEST_CASE("a wandering clock is put on a round step") {
  const Dataset data =
      prepared(csv("time,y", 200, [](int row) { return written(kMonday + row * 600 + wiggle(row)) + ",1"; }));
  CHECK(data.schema.step.iso() == "PT10M");
  CHECK(only(data).rows.end == 200);
  CHECK_THAT(joined(data.notes), mentions("onto steps of 10 minutes"));
}

TEST_CASE("jitter lands on the hour, and a grid waits for a logger that is often late") {
  const auto logged = [](const std::function<int(int)>& delay) {
    return prepared(csv("time,y", 200, [&](int row) {
      return fmt::format("{},{}", written(kMonday + row * kHour + delay(row)), row);
    }));
  };
  const Dataset jitter = logged([](int row) { return wiggle(row) - 10; });
  const Dataset late = logged([](int row) { return 40 * wiggle(row); });
  CHECK(jitter.time_text(0) == "2024-01-01T00:00:00");
  CHECK(late.time_text(0) == "2024-01-01T00:10:00");
  for (int row = 0; row < 200; ++row) {
    REQUIRE(jitter.observed.at(row) == row);
    REQUIRE(late.observed.at(row) == row);
  }
}

TEST_CASE("a weekly row that is a day late stays in its week") {
  const Dataset data = at_times({"2024-01-01", "2024-01-08", "2024-01-15", "2024-01-23", "2024-01-29"});
  CHECK(observed_rows(data) == std::vector<double>{1, 4, 9, 16, 2});
}

TEST_CASE("a far-off time is refused") {
  const std::string stray = GENERATE("1970-01-01T00:00:00", "9024-01-01T00:00:00", "2025-01-01T00:00:00");
  CHECK_THAT(fit_refusal(hourly("y", 100, wiggle_text) + stray + ",1\n"), mentions("row 102: " + stray));
}

TEST_CASE("repeated times are several series only where a column tells them apart") {
  const auto long_table = [](const std::function<std::string(int)>& key) {
    return csv("date,a,b,y", 120, [&](int row) {
      return written(kMonday + row / 4 * kDay) + "," + key(row) + "," + wiggle_text(row);
    });
  };
  CHECK_THAT(fit_refusal(long_table([](int row) { return fmt::format("x,{}", row % 4); })),
             mentions("by 'b'") && mentions("4 series"));
  CHECK_THAT(fit_refusal(long_table([](int row) { return fmt::format("s{},t{}", row % 2, row / 2 % 2); })),
             mentions("'a' and 'b'"));
  CHECK(prepared(long_table([](int row) { return fmt::format("x,sky{}", row % 17); })).series[0].rows.end ==
        30);
}

TEST_CASE("trailing rows without a target are outside the split") {
  const Dataset data =
      prepared(hourly("y,x", 96, [](int row) { return (row < 90 ? wiggle_text(row) : "") + ",1"; }));
  CHECK(only(data).rows.end == 90);
  CHECK(only(data).split.train == RowRange{0, 63});
  CHECK(only(data).split.validation == RowRange{63, 76});
  CHECK(only(data).split.test == RowRange{76, 90});
}

TEST_CASE("a split is fractions or row counts") {
  CHECK(split_rows(100, {50, 20, 10}).test == RowRange{70, 80});
  CHECK(split_rows(99, {0.8, 0.2, 0}).validation == RowRange{79, 99});
  CHECK_THAT(refusal([] { split_rows(100, {80, 20, 10}); }), mentions("110 rows"));
  for (const std::vector<double>& parts :
       {std::vector{0.7, 0.3}, {0.7, 0.2, 0.2}, {0, 0.5, 0.5}, {1.2, -0.1, -0.1}}) {
    CHECK_THAT(refusal([&] { split_rows(100, parts); }), mentions("three fractions"));
  }
}
