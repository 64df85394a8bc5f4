#include <tidegate/tests/datasets/samples.hpp>

#include <numeric>

namespace {

Dataset series(int rows, RowRange gap = {}, const std::vector<double>& split = {0.7, 0.15, 0.15}) {
  const auto cell = [&](int row) { return row >= gap.begin && row < gap.end ? "" : wiggle_text(row); };
  return prepared(hourly("y", rows, cell), {.split = split});
}

Windows windows_of(Dataset data, int lookback, int horizon, int gap = 0) {
  data.horizon = horizon;
  data.gap = gap;
  return make_windows(data, lookback);
}

std::vector<int32_t> from_to(int first, int last) {
  std::vector<int32_t> origins(last - first + 1);
  std::ranges::iota(origins, first);
  return origins;
}

}  // namespace

TEST_CASE("a window belongs to the part that holds all its labels") {
  const Windows windows = windows_of(series(100), 10, 5);
  CHECK(windows.train == from_to(9, 64));
  CHECK(windows.validation == from_to(69, 79));
  CHECK(windows.test == from_to(84, 94));
}

TEST_CASE("windows without labels or mostly filled are left out of training") {
  const Windows windows = windows_of(series(100, {20, 30}), 10, 5);
  // Origins 19 to 24 have no label, and 25 to 33 see six or more filled values.
  std::vector<int32_t> expected = from_to(9, 64);
  std::erase_if(expected, [](int origin) { return origin >= 19 && origin <= 33; });
  CHECK(windows.train == expected);
  CHECK(windows.mostly_filled == 9);
  CHECK_THAT(joined(windows.notes), mentions("9 training windows"));
}

TEST_CASE("which origins are scored does not depend on the lookback") {
  const Dataset data = series(200, {135, 160});
  for (const int lookback : {1, 7, 100}) {
    const Windows windows = windows_of(data, lookback, 4);
    CHECK(windows.validation == from_to(156, 165));
    CHECK(windows.test == from_to(169, 195));
  }
}

TEST_CASE("too few rows is an error that says how many are needed") {
  CHECK_THAT(refusal([] { windows_of(series(99), 65, 5); }),
             mentions("needs 100") && mentions("Lower --lookback"));
  CHECK(windows_of(series(100), 65, 5).train.size() == 1);
  CHECK_THAT(refusal([] { windows_of(series(100), 5, 18); }),
             mentions("needs 120") && mentions("Lower --horizon"));
  CHECK(windows_of(series(120), 5, 18).validation.size() == 1);
  CHECK_THAT(refusal([] { windows_of(series(100, {}, {20, 20, 20}), 20, 1); }),
             mentions("21 rows for training"));
  CHECK_THAT(refusal([] { windows_of(series(100), 0, 1); }), mentions("--lookback must be at least 1"));
}

TEST_CASE("only a part that is meant to be empty has no windows") {
  CHECK(windows_of(series(100, {}, {0.8, 0.2, 0}), 10, 5).test.empty());
  CHECK_THAT(refusal([] { windows_of(series(100, {70, 85}), 10, 5); }),
             mentions("a whole part of the split"));
}

TEST_CASE("a gap moves the origins back and leaves the labels in their parts") {
  const Windows windows = windows_of(series(100), 10, 5, 3);
  CHECK(windows.train == from_to(9, 61));
  CHECK(windows.validation == from_to(66, 76));
  CHECK(windows.test == from_to(81, 91));
  CHECK_THAT(refusal([] { windows_of(series(100), 63, 5, 3); }),
             mentions("--gap 3") && mentions("needs 102"));
  CHECK_THAT(refusal([] { prepared(hourly("y", 9, wiggle_text), {}, {}, {1, -1}); }), mentions("--gap"));
}
