#include <tidegate/tests/datasets/samples.hpp>
#include <tidegate/tests/support/scratch_folder.hpp>

namespace {

std::string on_day(const std::string& day, const std::vector<std::string>& clocks) {
  return csv("time,y", static_cast<int>(clocks.size()),
             [&](int row) { return fmt::format("{} {},{}", day, clocks[row], row); });
}

Dataset in_berlin(const std::string& text) { return prepared(text, {.timezone = "Europe/Berlin"}); }

}  // namespace

TEST_CASE("a time zone keeps both rows of an hour that repeats") {
  const std::string text = on_day("2024-10-27", {"00:00", "01:00", "02:00", "02:00", "03:00"});
  const Dataset data = in_berlin(text);
  CHECK(observed_rows(data) == std::vector<double>{0, 1, 2, 3, 4});
  CHECK(data.time_text(2) == "2024-10-27T02:00:00+02:00");
  CHECK(data.time_text(3) == "2024-10-27T02:00:00+01:00");
  CHECK(data.parse_time(data.time_text(3)) == data.time_of(3));
  CHECK(data.parse_time("2024-10-27 03:00") == data.time_of(4));
  CHECK(rows_before(parse_table(text), data.time_text(3), data.schema).rows() == 3);

  const Dataset reversed = in_berlin(on_day("2024-10-27", {"03:00", "02:00", "02:00", "01:00", "00:00"}));
  CHECK(observed_rows(reversed) == std::vector<double>{4, 3, 2, 1, 0});
}

TEST_CASE("a time zone knows the hour that is skipped, beyond the end too") {
  CHECK(in_berlin(on_day("2024-03-31", {"00:00", "01:00", "03:00", "04:00"})).notes.empty());
  CHECK(in_berlin(on_day("2024-03-31", {"00:00", "01:00"})).time_text(2) == "2024-03-31T03:00:00+02:00");
  CHECK_THAT(joined(in_berlin(on_day("2024-03-31", {"00:00", "01:00", "02:00", "03:00"})).notes),
             mentions("skips, first row 4"));
  CHECK(in_berlin(on_day("2024-03-31", {"00:00", "06:00", "12:00"})).time_text(3) == "2024-03-31T18:00:00");
}

TEST_CASE("the calendar of UTC times follows the time zone") {
  const bool is_unix = GENERATE(false, true);
  const Dataset data = in_berlin(csv("time,y", 48, [&](int row) {
    const std::time_t time = kMonday + row * kHour;
    return fmt::format("{},{}", is_unix ? std::to_string(time) : written(time, "%FT%TZ"), wiggle(row));
  }));
  CHECK(data.time_text(5) == "2024-01-01T06:00:00+01:00");
  CHECK(input(data, 5, 1) == 1);
}

TEST_CASE("a time zone must exist and have dates to apply to") {
  CHECK_THAT(fit_refusal(hourly("y", 9, wiggle_text), {.timezone = "Europe/Berlim"}),
             mentions("'Europe/Berlin'?"));
  CHECK_THAT(fit_refusal("y\n1\n2\n", {.timezone = "UTC"}), mentions("--timezone needs dates"));
}

TEST_CASE("holidays are the last calendar column, and travel with the schema") {
  const ScratchFolder folder;
  const std::string list =
      GENERATE("2024-01-02\n2024-01-05\n", "date,name\n2024-01-05,Eve\n2024-01-02,Second\n");
  const std::string text = hourly("y", 96, wiggle_text);
  const Dataset data = prepared(text, {.holidays = folder.write("days.csv", list)});
  REQUIRE(names_of(data.schema.columns) == "y day_sin day_cos holiday");
  for (int row = 0; row < data.block_rows; ++row) CHECK(input(data, row, 3) == (row / 24 % 3 == 1));

  Schema schema = Schema::from_json(data.schema.to_json());
  CHECK(prepare(parse_table(text), schema, {2}, 1).inputs == data.inputs);
  schema.columns.resize(1);
  CHECK(prepare(parse_table(text), schema, {2}, 1).inputs.size() == 98);
}

TEST_CASE("a week holds its holidays, and a list that ends early is noted") {
  const ScratchFolder folder;
  const std::string text = csv("week,y", 60, [](int row) {
    return fmt::format("{},{}", written(kMonday + row * 7 * kDay), wiggle(row));
  });
  const Dataset data = prepared(text, {.holidays = folder.write("days.csv", "2024-01-14\n")});
  for (int row = 0; row < 3; ++row) CHECK(input(data, row, 1) == (row == 1));
  CHECK_THAT(joined(data.notes), mentions("end in 2024"));
  CHECK_THAT(fit_refusal(text, {.holidays = folder.write("names.csv", "Easter\nYule\n")}),
             mentions("--holidays"));
}
