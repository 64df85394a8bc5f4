#include <tidegate/tests/datasets/samples.hpp>

#include <random>

namespace {

constexpr int kRows = 200;
constexpr int kTrainRows = 140;

/// A patchy table. From row `change` on, its values, gaps, categories and column types are all different.
std::string patchy_table(unsigned seed, int change) {
  std::mt19937 random(seed);
  int gap_left[2] = {static_cast<int>(seed % 3), 0};
  return hourly("y,x,sky,flat,late,flag", kRows, [&](int row) {
    const bool changed = row >= change;
    if (row == change) random.seed(seed + 1000);
    std::string cells;
    for (int& left : gap_left) {
      if (row == change) left = static_cast<int>(random() % 3);
      if (left == 0 && random() % 8 == 0) left = static_cast<int>(1 + random() % 6);
      if (left == 0 || row == kRows - 1) cells += std::to_string((changed ? -0.7 : 0.1) * (random() % 1000));
      left = std::max(0, left - 1);
      cells += ",";
    }
    return cells + fmt::format("sky{},{},{},{}", random() % (changed ? 9 : 3), changed ? row : 1,
                               changed ? wiggle_text(row) : "", random() % (changed ? 9 : 2));
  });
}

}  // namespace

TEST_CASE("nothing fitted depends on the rows after the training part") {
  const unsigned seed = GENERATE(1, 2, 3);
  const DataOptions options{.targets = {GENERATE("y", "all")},
                            .scaler = GENERATE("standard", "minmax", "robust")};
  const Dataset data = prepared(patchy_table(seed, kRows), options);
  const Dataset changed = prepared(patchy_table(seed, kTrainRows), options);
  REQUIRE(only(data).split.train.end == kTrainRows);
  REQUIRE(data.inputs != changed.inputs);
  CHECK(data.schema == changed.schema);

  const std::vector<int32_t> origins = make_windows(data, 12).train;
  CHECK(origins == make_windows(changed, 12).train);
  for (const int origin : origins) REQUIRE(gather(data, origin, 12) == gather(changed, origin, 12));
}

TEST_CASE("a window depends on nothing after its origin") {
  const unsigned seed = GENERATE(4, 5, 6);
  const Dataset data = prepared(patchy_table(seed, kRows));
  for (int origin = 0; origin < 50; ++origin) {
    CAPTURE(seed, origin);
    const Dataset changed = prepare(parse_table(patchy_table(seed, origin + 1)), data.schema, {2}, 24);
    REQUIRE(gather(data, origin, origin + 1) == gather(changed, origin, origin + 1));
  }
}

TEST_CASE("a forecast from a file that ends at the origin sees the window that was scored") {
  const std::string text = patchy_table(7, kRows);
  const Dataset data = prepared(text);
  for (int origin = kTrainRows; origin < kRows - 1; ++origin) {
    if (std::isnan(data.observed[origin])) continue;
    const std::string so_far = text.substr(0, text.find(written(kMonday + (origin + 1) * kHour)));
    const Dataset live = prepare(parse_table(so_far), data.schema, {2}, 24);
    REQUIRE(gather(live, forecast_origins(live, 24).at(0), 24) == gather(data, origin, 24));
  }
}

TEST_CASE("a reading made between two steps is not seen at the earlier one") {
  const std::string text = hourly("y", kRows, wiggle_text);
  const int origin = kTrainRows - 1;
  const Dataset data = prepared(text);
  const int minutes = GENERATE(4, 20, 40);
  const Dataset changed = prepared(text + written(kMonday + origin * kHour + minutes * 60) + ",500\n");
  CHECK(data.schema == changed.schema);
  CHECK(gather(data, origin, 24) == gather(changed, origin, 24));
  CHECK(changed.observed[origin + 1] == (wiggle(origin + 1) + 500) / 2.0);
}
