#include <algorithm>
#include <cmath>

#include <tidegate/models/report/detail/paths.hpp>
#include <tidegate/tests/support/catch.hpp>

using namespace tidegate::page;
using Values = std::vector<double>;

TEST_CASE("a short line keeps every point, and breaks where one is not finite") {
  CHECK(thinned(Values{NAN, 1, 1, 3, NAN, 2, INFINITY, 4, 5}, 100) ==
        std::vector<Run>{{1, 2, 3}, {5}, {7, 8}});
  CHECK(thinned(Values{NAN, NAN}, 100).empty());
}

TEST_CASE("a long line keeps the peak and the trough of every column, and its long gaps") {
  Values values(100000);
  for (size_t row = 0; row < values.size(); ++row) values[row] = std::sin(0.37 * row * row);
  std::fill(values.begin() + 40000, values.begin() + 42000, NAN);

  std::vector<Run> expected(2);
  for (size_t start = 0; start < values.size(); start += 1000) {
    if (std::isnan(values[start])) continue;
    const auto [least, greatest] = std::minmax_element(values.begin() + start, values.begin() + start + 1000);
    Run& run = expected[start > 40000];
    run.push_back(std::min(least, greatest) - values.begin());
    run.push_back(std::max(least, greatest) - values.begin());
  }
  CHECK(thinned(values, 100) == expected);
}

TEST_CASE("paths put the lowest value at the bottom and the last row at the right") {
  const Frame frame{.rows = 5, .low = 0, .high = 10, .columns = 100};
  CHECK(line_path(frame, Values{0, 10, 5, NAN, 5}) == "M0 2000l500-2000 500 1000M2000 1000l0 0");
  CHECK(band_path(frame, Values{NAN, NAN, NAN, 1, 0}, Values{NAN, NAN, NAN, 5, 10}) ==
        "M1500 1000l500-1000 0 2000 -500-200");
}

TEST_CASE("a thinned band encloses all of its rows") {
  const Frame frame{.rows = 6, .low = 0, .high = 10, .columns = 2};
  CHECK(band_path(frame, Values{0, 4, 4, 4, 4, 3}, Values{5, 5, 10, 8, 5, 5}) ==
        "M400 0l1200 400 0 1000 -1200 600");
}
