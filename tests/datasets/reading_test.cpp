#include <tidegate/tests/datasets/samples.hpp>
#include <tidegate/tests/support/scratch_folder.hpp>

#include <iostream>
#include <random>
#include <sstream>

namespace {

using Numbers = std::vector<double>;

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

Column column_of(const std::vector<std::string>& cells, const ReadOptions& options = {}) {
  const auto line = [&](int row) { return written(kMonday + row * kDay) + ",\"" + cells[row] + "\""; };
  return parse_table(csv("date,y", static_cast<int>(cells.size()), line), options).columns[1];
}

}  // namespace

TEST_CASE("a table reads the same however it was saved") {
  const std::string header = "date,load,sky\n";
  const std::string body = "2024-01-01,1.5,sun\n2024-01-02,-20,rain\n2024-01-03,3.25,sun\n";
  const std::string clean = header + body;
  const std::string text = GENERATE_COPY(
      as<std::string>(), clean, "\ufeff" + clean, replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"),
      replaced(clean, ",", "\t"), replaced(clean, ",", "|"), replaced(clean, ",", " , "),
      replaced(clean, ",", "   "), replaced(replaced(clean, ",", ";"), ".", ","),
      replaced(clean, "\n", ",\n"), replaced(clean, "\n", "\n\n,,\n \n"), clean.substr(0, clean.size() - 1),
      "sep=,\n" + clean, "Load report 2024\n\n" + clean, "```csv\n" + clean + "```\n",
      "Station,17\nExported,2024-02-01\n" + clean, "2024-02-01,17,x\n" + clean, ",Measured,Seen\n" + clean,
      header + ",kW,\n" + body, header + "yyyy-mm-dd,kW,-\n" + body, clean + "Total,-15.25,\n",
      clean + ",-15.25,\n", clean + "\nSource: the grid operator, 2024, page 3, table 1\n",
      replaced(clean, "2024-01-03", header + "2024-01-03"),
      replaced(clean, "2024-01-03", "# restart\n2024-01-03"));
  CAPTURE(text);
  const Table table = parse_table(text);
  REQUIRE(names_of(table.columns) == "date load sky");
  CHECK(table.times ==
        std::vector<Time>{kMonday * 1000, (kMonday + kDay) * 1000, (kMonday + 2 * kDay) * 1000});
  CHECK(table.columns[1].numbers == Numbers{1.5, -20, 3.25});
  CHECK(table.columns[2].texts == std::vector<std::string>{"sun", "rain"});
}

TEST_CASE("columns without a usable name get one") {
  CHECK(names_of(parse_table("2024-01-01,5\n2024-01-02,6\n").columns) == "column1 column2");
  CHECK(parse_table("5\n6\n7\n").columns[0].numbers == Numbers{5, 6, 7});
  CHECK(names_of(parse_table(",y\n0,5\n1,6\n").columns) == "column1 y");
  CHECK(names_of(parse_table("y,y\n0,5\n1,6\n").columns) == "y y_2");
  CHECK(names_of(parse_table("date,0,1,OT\n2024-01-01,5,6,7\n2024-01-02,6,7,8\n").columns) == "date 0 1 OT");
}

TEST_CASE("a lone column keeps its decimal commas and its missing values") {
  CHECK(parse_table("y\n1,5\n2,25\n3\n").columns[0].numbers == Numbers{1.5, 2.25, 3});
  CHECK(parse_table("a,b\n1,5\n2,25\n").columns[1].numbers == Numbers{5, 25});
  const Table table = parse_table("y\nNA\n4\n\"\"\n");
  CHECK(table.rows() == 3);
  CHECK(table.columns[0].missing == 2);
}

TEST_CASE("numbers are read as people write them") {
  CHECK(column_of({"1,234.5", "12,345,678", "1,000"}).numbers == Numbers{1234.5, 12345678, 1000});
  CHECK(column_of({"1.234,5", "0,25", "1.000"}).numbers == Numbers{1234.5, 0.25, 1000});
  CHECK(column_of({"1 234,5", "1\u00a0000", "1'000", "1,5e3"}).numbers == Numbers{1234.5, 1000, 1000, 1500});
  CHECK(column_of({"12,34,567", "+4", ".5", "1E-2"}).numbers == Numbers{1234567, 4, 0.5, 0.01});
  CHECK(column_of({"(3.5)", "−2", "7-", "-$4", "$(5)", "6 €"}).numbers == Numbers{-3.5, -2, -7, -4, -5, 6});
  CHECK(column_of({"12%", "3.5 %"}).numbers == Numbers{12, 3.5});
  CHECK(column_of({"-4.5 °C", "3°C"}).numbers == Numbers{-4.5, 3});
}

TEST_CASE("numbers are rounded as the C library rounds them") {
  std::mt19937_64 random(1);
  std::vector<std::string> cells;
  Numbers expected;
  for (int i = 0; i < 2000; ++i) {
    std::string digits = std::to_string(random()).substr(0, 1 + random() % 18);
    cells.push_back((i % 2 == 0 ? "-" : "") + digits.insert(random() % digits.size(), "."));
    expected.push_back(std::stod(cells.back()));
  }
  CHECK(column_of(cells).numbers == expected);
}

TEST_CASE("a cell unlike the others of its column is text, never another number") {
  const std::string odd = GENERATE("3M", "12,5", "1.2.3", "1 23", "<5", "--4", "5 or 6", "1e999");
  const Column column = column_of({"1.5", "2.5", odd, "4.5"});
  CHECK(column.type == Column::Type::number);
  CHECK(column.texts == std::vector{odd});
}

TEST_CASE("the decimal mark of 1.234 comes from the other columns or from the user") {
  CHECK(parse_table("a;b\n1.234;0,5\n2.345;1\n").columns[0].numbers == Numbers{1234, 2345});
  const std::string doubtful = "a;b\n1.234;5\n2.345;1\n";
  CHECK_THAT(read_refusal(doubtful), mentions("row 2, column 'a'") && mentions("--decimal"));
  CHECK(parse_table(doubtful, {.decimal = "point"}).columns[0].numbers == Numbers{1.234, 2.345});
  CHECK(parse_table(doubtful, {.decimal = "comma"}).columns[0].numbers == Numbers{1234, 2345});
}

TEST_CASE("missing values have many spellings") {
  const Column column =
      column_of({"1", "", "NA", "n/a", "NaN", "Null", "-", "#DIV/0!", "inf", "-200.0", "Off", "3"},
                {.missing = {"-200", "off"}});
  CHECK(column.missing == 10);
  CHECK(column.mean() == 2);
  CHECK(column_of({"TRUE", "false"}).type == Column::Type::boolean);
}

TEST_CASE("rows are numbered by their line in the file") {
  const Table table =
      parse_table("title\n\ndate,y,note\n2024-01-01,1,\"two\nlines\"\r\n\r\n2024-01-02,2,x\n");
  CHECK(table.lines == std::vector<int32_t>{4, 7});
  CHECK_THAT(joined(table.notes), mentions("Skipped 1 line"));
  CHECK_THAT(joined(parse_table("a,b\n1,2\n3\n4,5\n").notes),
             mentions("Row 3 is the first with fewer cells"));
}

TEST_CASE("a file of several blocks loses no row") {
  const int rows = 12'000;
  const std::string padding(100, 'x');
  const Table table =
      parse_table(csv("y,note", rows, [&](int row) { return fmt::format("{},\"é\n{}\"", row, padding); }));
  REQUIRE(table.rows() == rows);
  CHECK(table.lines.back() == 2 * rows);
  CHECK(table.columns[0].mean() == (rows - 1) / 2.0);
  CHECK(table.columns[1].texts.size() == 1);
}

TEST_CASE("another encoding has to be named") {
  const std::string latin = "y,K\xf6ln\n1,2\n3,4\n";
  CHECK_THAT(read_refusal(latin), mentions("row 1") && mentions("--encoding"));
  CHECK(parse_table(latin, {.encoding = "cp1252"}).columns[1].name == "Köln");
  const std::string wide(
      "\xff\xfey\0\n\0"
      "7\0\n\0",
      10);
  CHECK(parse_table(wide, {.encoding = "utf-16"}).columns[0].numbers == Numbers{7});
  CHECK_THAT(read_refusal(latin, {.encoding = "elvish"}), mentions("'elvish' is not known"));
}

TEST_CASE("a broken file is refused with its cause") {
  CHECK_THAT(read_refusal(""), mentions("no rows"));
  CHECK_THAT(read_refusal("date,y\n"), mentions("no rows"));
  CHECK_THAT(read_refusal("a,b\n1,2\n3,\"4\n5,6\n"), mentions("row 3: a quote"));
  CHECK_THAT(read_refusal("a,b\n1,x\n2,\"y\n3,x\n4,\"z\"\n5,x\n"), mentions("row 3: a quote"));
  CHECK_THAT(read_refusal("date,y\n2024-01-01,1\n2024-01-02,2,5\n2024-01-03,3\n"),
             mentions("row 3 has more cells"));
}

TEST_CASE("a table comes from a file or from standard input") {
  const ScratchFolder folder;
  CHECK(read_table(folder.write("a.csv", "y\n1\n2\n")).rows() == 2);
  CHECK_THAT(refusal([&] { read_table(folder / "absent.csv"); }), mentions("absent.csv"));
  CHECK_THAT(refusal([&] { read_table(folder / ""); }), mentions("is a folder"));

  std::stringbuf piped("y\n1\n2\n3\n");
  std::streambuf* keyboard = std::cin.rdbuf(&piped);
  const int rows = read_table("-").rows();
  std::cin.rdbuf(keyboard);
  CHECK(rows == 3);
}

TEST_CASE("the demo data is four years of days") {
  const Dataset data = prepare(read_table(TIDEGATE_SOURCE_DIR "/datasets/demo/seattle-weather.csv"),
                               DataOptions{.targets = {"temp_max"}}, {7});
  CHECK(only(data).rows.end == 1461);
  CHECK(data.time_text(only(data).rows.end) == "2016-01-01T00:00:00");
  CHECK(names_of(data.schema.columns) ==
        "temp_max precipitation temp_min wind weather week_sin week_cos year_sin year_cos");
  CHECK(data.notes.empty());
}
