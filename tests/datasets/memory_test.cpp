#include <tidegate/datasets/columns.hpp>
#include <tidegate/tests/datasets/samples.hpp>

namespace {

using Numbers = std::vector<double>;
using Texts = std::vector<std::string>;

template <typename Cell>
std::vector<Cell> generated(int rows, const std::function<Cell(int)>& cell) {
  std::vector<Cell> cells(rows);
  for (int row = 0; row < rows; ++row) cells[row] = cell(row);
  return cells;
}

Time hour(int row) { return 1000 * (kMonday + row * kHour); }

}  // namespace

TEST_CASE("columns in memory are prepared as the same cells in a file are") {
  const int rows = 300;
  const Texts skies{"sun", "rain", "fog"};
  const Dataset expected = prepared(hourly("y,sky,open,price", rows, [&](int row) {
    return fmt::format("{},{},{},${}", row % 17 == 3 ? "" : fmt::format("{}", wiggle(row) / 7.0),
                       row % 11 == 0 ? "" : skies[wiggle(row) % 3], wiggle(row) > 9, wiggle(row + 5));
  }));
  const Table table = make_table(
      {{"time", Times{generated<Time>(rows, hour)}},
       {"y", generated<double>(rows, [](int row) { return row % 17 == 3 ? INFINITY : wiggle(row) / 7.0; })},
       {"sky",
        Categories{skies, generated<int32_t>(rows, [](int row) { return row % 11 ? wiggle(row) % 3 : -1; })}},
       {"open",
        Categories{{"False", "True"}, generated<int32_t>(rows, [](int row) { return wiggle(row) > 9; })}},
       {"price",
        generated<std::string>(rows, [](int row) { return fmt::format(" ${}", wiggle(row + 5)); })}});
  const Dataset data = prepare(table, {.targets = {"y"}}, {2});
  CHECK(data.schema == expected.schema);
  CHECK(data.inputs == expected.inputs);
  CHECK(data.time_text(299) == "2024-01-13T11:00:00");
}

TEST_CASE("the time of columns in memory is found as a file's is") {
  const NamedColumn y{"y", Numbers{5, 7, 6, 8}};
  const std::vector<Time> hours = generated<Time>(4, hour);
  const NamedColumn hour_of_day{"hr", Numbers{0, 1, 2, 3}};
  CHECK(make_table({y, {"day", Times{std::vector<Time>(4, hour(0))}}, hour_of_day}).times == hours);
  CHECK(make_table(
            {y, {"year", Numbers(4, 2024)}, {"month", Numbers(4, 1)}, {"day", Numbers(4, 1)}, hour_of_day})
            .times == hours);
  CHECK(make_table({y, {"at", generated<std::string>(4, [](int row) { return written(hour(row) / 1000); })}})
            .times == hours);
  CHECK(
      make_table({y, {"at", generated<double>(4, [](int row) { return hour(row) / 1e3; })}}, {.time = {"at"}})
          .times == hours);
  CHECK(make_table({y, {"at", Times{hours}}}, {.time = {"at"}, .time_format = "%d%m%Y"}).times == hours);
  CHECK(make_table({y}).times == std::vector<Time>{1, 2, 3, 4});

  const Table east = make_table({y, {"at", Times{hours, {60, 60, 120, 120}}}});
  CHECK(east.times == hours);
  CHECK(east.utc_offsets == std::vector<int16_t>{60, 60, 120, 120});
}

TEST_CASE("cells in memory can be missing, and labels stay labels") {
  const Table table = make_table({{"at", Times{{hour(0), Times::kMissing, hour(2), hour(3)}}},
                                  {"y", Numbers{0.1, 2, -999, 4}},
                                  {"shop", Categories{{"7", "12"}, {1, 0, 0, -1}}}},
                                 {.missing = {"-999"}});
  CHECK(table.lines == std::vector<int32_t>{1, 3, 4});
  CHECK(table.columns[1].number(0) == 0.1);
  CHECK(std::isnan(table.columns[1].number(1)));
  CHECK(table.columns[1].number(2) == 4);
  CHECK(table.columns[2].type == Column::Type::text);
  CHECK(table.columns[2].texts == Texts{"12", "7"});
  CHECK(table.columns[2].missing == 1);
}

TEST_CASE("columns that make no table are refused") {
  const auto refuses = [](const std::vector<NamedColumn>& columns, const std::string& words) {
    const std::string message = refusal([&] { make_table(columns); });
    INFO(message);
    CHECK(message.contains(words));
  };
  const NamedColumn y{"y", Numbers{1, 2}};
  refuses({}, "no rows");
  refuses({y, {"x", Numbers{1}}}, "column 'x' has 1 row, and 'y' has 2");
  refuses({y, y}, "two columns named 'y'");
  refuses({y, {"x", Categories{{"a"}, {0, 1}}}}, "a code without a label");
  refuses({y, {"x", Texts{"a", std::string(2, '\0')}}}, "NUL");
  refuses({y, {"x", Times{{0, hour(0) * 1000}}}}, "give milliseconds");
  refuses({y, {"x", Times{{0, 1}, {60}}}}, "an offset for every time");
}
