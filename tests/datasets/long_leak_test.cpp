#include <tidegate/tests/datasets/samples.hpp>

#include <random>

namespace {

constexpr int kHours = 200;
constexpr int kTrainHours = 140;
constexpr int kLookback = 40;
constexpr Reach kReach{3, 2};
constexpr int kFirstHours[] = {0, 10, 120, 150};
// The clock of New York goes forward 170 hours later.
constexpr std::time_t kStart = kMonday + 62 * kDay + 5 * kHour;

/// Four patchy series with spikes. From hour `change` on, every cell is different, or with `keeps_plan` only
/// those that are not known ahead.
std::string long_table(int change, bool keeps_plan = false) {
  std::string text = "time,id,y,x,wind,price,sky\n";
  for (int hour = 0; hour < kHours; ++hour) {
    for (int id = 0; id < 4; ++id) {
      if (hour < kFirstHours[id]) continue;
      std::minstd_rand random;
      const auto restart = [&](bool changed) { random.seed(7919 * (hour * hour + 31 * id + 1) + changed); };
      const auto cell = [&](int most) {
        const bool is_empty = random() % 5 == 0 && hour < kHours - 1;
        const int factor = random() % 30 == 0 ? 20 : 1;
        return is_empty ? "" : std::to_string(random() % most * factor);
      };
      restart(hour >= change);
      text += fmt::format("{},s{}", written(kStart + hour * kHour, "%FT%TZ"), id);
      for (const int most : {100 << id, 50, 360}) text += fmt::format(",{}", cell(most));
      restart(hour >= change && !keeps_plan);
      text += fmt::format(",{}", cell(9));
      text += fmt::format(",sky{}\n", random() % (hour >= change && !keeps_plan ? 5 : 2));
    }
  }
  return text;
}

Dataset fitted(const std::string& text) {
  return prepared(text,
                  {.series = {"id"},
                   .future = {"price,sky"},
                   .angles = {"wind"},
                   .timezone = "America/New_York",
                   .spikes = true},
                  {}, kReach);
}

/// All that a network reads for one origin.
std::vector<float> read_at(const Dataset& data, int origin) {
  std::vector<float> values = gather(data, origin, kLookback);
  for (int row = origin + 1; row <= origin + data.gap + data.horizon; ++row) {
    for (int column = 0; column < data.width(); ++column) {
      if (data.schema.columns[column].kind >= InputColumn::Kind::future)
        values.push_back(input(data, row, column));
    }
  }
  return values;
}

}  // namespace

TEST_CASE("nothing fitted on a long table depends on the rows after the training part") {
  const Dataset data = fitted(long_table(kHours));
  const Dataset changed = fitted(long_table(kTrainHours));
  REQUIRE(data.series[0].split.train.size() == kTrainHours);
  REQUIRE(data.inputs != changed.inputs);
  CHECK(data.schema == changed.schema);
  const std::vector<int32_t> origins = make_windows(data, kLookback).train;
  REQUIRE(origins == make_windows(changed, kLookback).train);
  for (const int origin : origins) REQUIRE(read_at(data, origin) == read_at(changed, origin));
}

TEST_CASE("a window of a long table depends on nothing after its origin but the plan") {
  const Table table = parse_table(long_table(kHours));
  const Dataset data = fitted(long_table(kHours));
  const std::vector<int32_t> origins = scored_origins(data, Part::all, kLookback);
  int new_series_windows = 0;
  for (int hour = kTrainHours + 20; hour < kHours; hour += 2) {
    const Time time = (kStart + hour * kHour) * 1000;
    const Dataset changed = prepare(parse_table(long_table(hour + 1, true)), data.schema, kReach, kLookback);
    const Dataset cut =
        prepare(rows_before(table, written(kStart + (hour + 1) * kHour, "%FT%TZ"), data.schema), data.schema,
                kReach, kLookback);
    for (size_t i = 0; i < data.series.size(); ++i) {
      CAPTURE(hour, i);
      const int origin = data.series[i].row_at(time);
      if (!std::ranges::binary_search(origins, origin)) continue;
      new_series_windows += i == 3;
      REQUIRE(read_at(data, origin) == read_at(changed, changed.series[i].row_at(time)));
      if (std::isnan(data.observed[origin])) continue;
      const int end = forecast_origins(cut, kLookback)[i];
      REQUIRE(gather(data, origin, kLookback) == gather(cut, end, kLookback));
      CHECK(data.series[i].targets == cut.series[i].targets);
      CHECK(data.time_text(origin + 5) == cut.time_text(end + 5));
    }
  }
  CHECK(new_series_windows > 3);
}
