#include <tidegate/tests/datasets/samples.hpp>

namespace {

/// Ten days of 10 x the hour, without the rows of `gap`.
Dataset with_gap(RowRange gap) {
  const auto cell = [&](int row) {
    return row >= gap.begin && row < gap.end ? "" : std::to_string(row % 24 * 10);
  };
  return prepared(hourly("y", 240, cell), {.calendar = false});
}

/// The last three values as a window ending at `origin` sees them.
std::vector<long> seen_from(const Dataset& data, int origin) {
  std::vector<long> values(kTailSteps);
  for (int i = 0; i < kTailSteps; ++i) values[i] = std::lround(unscaled(data, data.tail_row(origin) + i, 0));
  return values;
}

}  // namespace

TEST_CASE("a short gap is a straight line once it has closed") {
  const Dataset data = with_gap({23, 26});
  CHECK(seen_from(data, 22) == std::vector<long>{200, 210, 220});
  CHECK(seen_from(data, 23) == std::vector<long>{210, 220, 220});
  CHECK(seen_from(data, 25) == std::vector<long>{220, 220, 220});
  CHECK(seen_from(data, 26) == std::vector<long>{120, 70, 20});
  CHECK(std::isnan(data.observed[24]));
  CHECK(data.inputs.size() == 240 + 2 + 3 * kTailSteps);
  CHECK_THAT(joined(data.notes), mentions("Filled 3 missing values of 'y'"));
}

TEST_CASE("a long gap takes the seasonal mean once it is known to be long") {
  const Dataset data = with_gap({23, 27});
  CHECK(seen_from(data, 25) == std::vector<long>{220, 220, 220});
  CHECK(seen_from(data, 26) == std::vector<long>{0, 10, 20});
  CHECK(data.tail_row(26) == 24);
}

TEST_CASE("gaps at the very start look at nothing later") {
  CHECK(seen_from(with_gap({0, 2}), 2) == std::vector<long>{0, 10, 20});
  const Dataset data = with_gap({1, 2});
  CHECK(data.tail_row(0) == -2);
  CHECK(gather(data, 1, 2) == std::vector{input(data, 0, 0), input(data, 0, 0)});
}

TEST_CASE("one target may end before another") {
  const Dataset data = prepared("a,b\n1,4\n3,8\n2,6\n5,\n", {.targets = {"a,b"}});
  REQUIRE(only(data).rows.end == 4);
  CHECK(data.observed[6] == 5);
  CHECK(std::isnan(data.observed[7]));
  CHECK(gather(data, 3, 1) == std::vector{input(data, 3, 0), input(data, 2, 1)});
}

TEST_CASE("a spike leaves the inputs on request, and is still a label") {
  const auto with_spike = [](int noise) {
    return hourly("y", 240, [=](int row) {
      return std::to_string(row % 24 * 100 + noise * wiggle(row) + (row == 200 ? 300 : 0));
    });
  };
  CHECK(unscaled(prepared(with_spike(1)), 200, 0) > 1099);
  const Dataset data = prepared(with_spike(1), {.spikes = true});
  CHECK(unscaled(data, 200, 0) == Approx(800 + (wiggle(199) + wiggle(201)) / 2.0));
  CHECK(data.observed[200] == 1100 + wiggle(200));
  CHECK_THAT(joined(data.notes), mentions("spikes in the inputs: 1 of 'y'"));
  CHECK(prepared(with_spike(0), {.spikes = true}).notes.empty());
}
