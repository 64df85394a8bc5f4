#include <tidegate/datasets/inspection.hpp>
#include <tidegate/tests/datasets/samples.hpp>

#include <numbers>
#include <random>

namespace {

Inspection inspected(const std::string& text) { return inspect(parse_table(text)); }

/// A random walk on a trend, with a wave of that period.
std::function<std::string(int)> drifting(int period, double height) {
  return [=, random = std::mt19937(1), level = 0.0](int row) mutable {
    level += 0.1 + (random() % 201) / 100.0 - 1;
    return std::to_string(level + height * std::sin(2 * std::numbers::pi * row / period));
  };
}

}  // namespace

TEST_CASE("an inspection describes the file as it stands") {
  const Inspection found = inspected(
      "time,y,sky\n2024-01-01T09:00+01:00,9,sun\n2024-01-01T01:00+01:00,1,sun\n2024-01-01T02:00+01:00,NA,"
      "fog\n"
      "2024-01-01T02:00+01:00,4,\n2024-01-01T03:00+01:00,2,fog\n2024-01-01T05:00+01:00,4,sun\n");
  CHECK(found.rows == 6);
  CHECK(found.start == "2024-01-01T00:00:00");
  CHECK(found.end == "2024-01-01T08:00:00");
  CHECK(found.duplicates == 1);
  CHECK(found.gaps.count == 2);
  CHECK(found.gaps.steps == 4);
  CHECK(found.gaps.longest == 3);
  CHECK(found.gaps.longest_start == "2024-01-01T06:00:00+01:00");
  CHECK(found.columns[1].mean == 4);
  CHECK(found.columns[2].missing == 1);
  CHECK(found.target == "y");
}

TEST_CASE("text among numbers is pointed out") {
  CHECK_THAT(joined(inspected("a,y\n7,1\n3,about 2\n4,5\n").notes),
             mentions("1 row, first 'about 2' in row 3"));
}

TEST_CASE("a season is found beneath a trend, and none in a random walk") {
  CHECK(inspected(hourly("y", 600, drifting(24, 5))).season == 24);
  CHECK(inspected(hourly("y", 600, drifting(12, 5))).season == 12);
  CHECK(inspected(csv("y", 600, drifting(37, 10))).season == 37);
  CHECK(inspected(hourly("y", 600, drifting(24, 0))).season == 0);
}

TEST_CASE("a file that cannot be fitted is still described") {
  const Inspection shops = inspected(csv("date,shop,item,y", 120, [](int row) {
    return fmt::format("{},s{},i{},{}", written(kMonday + row / 6 * kDay), row % 2, row % 3, wiggle(row));
  }));
  CHECK(shops.series == 6);
  CHECK(shops.series_columns == std::vector<std::string>{"shop", "item"});
  CHECK(shops.duplicates == 0);
  CHECK(shops.obstacle.empty());

  const Inspection stray = inspected(hourly("y", 50, wiggle_text) + "1970-01-01T00:00:00,1\n");
  CHECK(stray.rows == 51);
  CHECK_THAT(stray.obstacle, mentions("row 52"));
  CHECK_THAT(inspected("a,b\n1,x\n1,y\n").obstacle, mentions("nothing to forecast"));
}
