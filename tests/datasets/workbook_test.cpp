#include <tidegate/tests/datasets/samples.hpp>
#include <tidegate/tests/support/zipped.hpp>

#include <map>

namespace {

using Parts = std::map<std::string, std::string>;
using Numbers = std::vector<double>;

struct Book {
  /// The attributes of each sheet, and its rows.
  std::vector<std::pair<std::string, std::string>> sheets;
  std::string strings;
  std::string format = "General";  ///< Of style 2. Style 1 is the built-in date.
  std::string properties;

  Parts parts() const {
    const auto link = [](std::string_view id, std::string_view type, std::string_view target) {
      return fmt::format("<Relationship Id='{}' Type='urn:relationships/{}' Target='{}'/>", id, type, target);
    };
    Parts parts;
    std::string tabs;
    std::string links = link("a", "sharedStrings", "text.xml") + link("b", "styles", "/xl/styles.xml");
    for (const auto& [attributes, rows] : sheets) {
      const std::string file = fmt::format("s{}.xml", parts.size());
      parts["xl/" + file] = fmt::format("<worksheet><sheetData>{}</sheetData></worksheet>", rows);
      tabs += fmt::format("<sheet {} r:id='{}'/>", attributes, file);
      links += link(file, "worksheet", file);
    }
    parts["_rels/.rels"] =
        fmt::format("<Relationships>{}</Relationships>", link("a", "officeDocument", "xl/workbook.xml"));
    parts["xl/_rels/workbook.xml.rels"] = fmt::format("<Relationships>{}</Relationships>", links);
    parts["xl/workbook.xml"] =
        fmt::format("<workbook><workbookPr {}/><sheets>{}</sheets></workbook>", properties, tabs);
    parts["xl/text.xml"] = fmt::format("<sst>{}</sst>", strings);
    parts["xl/styles.xml"] = fmt::format(
        "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='{}'/></numFmts>"
        "<cellXfs><xf numFmtId='0'/><xf numFmtId='14'/><xf numFmtId='164'/></cellXfs></styleSheet>",
        format);
    return parts;
  }

  std::string bytes() const { return zipped(parts()); }
};

Book book_of(const std::string& rows) { return {{{"name='Data'", rows}}}; }

std::string text(std::string_view words) {
  return fmt::format("<c t='inlineStr'><is><t>{}</t></is></c>", words);
}
std::string number(double value, int style = 0) {
  return fmt::format("<c s='{}'><v>{}</v></c>", style, value);
}
std::string row(const std::vector<std::string>& cells) {
  return fmt::format("<row>{}</row>", fmt::join(cells, ""));
}

/// Days from 2024-01-01 on, with y = first, first + 1, ...
std::string days(int count, double first = 0) {
  std::string rows = row({text("date"), text("y")});
  for (int day = 0; day < count; ++day) rows += row({number(45292 + day, 1), number(first + day)});
  return rows;
}

}  // namespace

TEST_CASE("every kind of cell is read, wherever it lies") {
  Book book = book_of(
      "<row r='2'><c r='B2' t='s'><v>0</v></c></row>"
      "<row r='4'><c r='B4' t='s'><v>1</v></c><c t='s'><v>2</v></c><c r='AA4' t='str'><v>open</v></c></row>"
      "<row r='5'><c r='C5' t='str'><v>(kW)</v></c></row>"
      "<row r='6'><c r='B6' s='1'><v>45292</v></c><c><f>1+0.5</f><v>1.5</v></c><c r='AA6' "
      "t='b'><v>1</v></c></row>"
      "<row r='7'><c r='B7' t='d'><v>2024-01-02</v></c><c t='e'><v>#SPILL!</v></c></row>"
      "<row r='8' ht='20'/>"
      "<row r='9'><c r='B9' s='1'><v>45294</v></c><c><v>2.5E-3</v></c><c r='AA9' t='b'><v>0</v></c></row>"
      "<row r='10'><c r='B10' t='str'><v>Total</v></c><c><v>1.5025</v></c></row>");
  book.strings =
      "<si><t>Meter 7</t></si><si><t>date</t><rPh><t>deeto</t></rPh></si>"
      "<si><r><t>P</t></r><r><t> </t></r><r><t>&amp;_x000D_\nQ</t></r></si>";
  const Table table = parse_table(book.bytes());
  CHECK(names_of(table.columns) == "date P & Q open");
  CHECK(table.lines == std::vector{6, 7, 9});
  CHECK(iso_time(table.times.at(2)) == "2024-01-03T00:00:00");
  CHECK(table.columns[1].missing == 1);
  CHECK(table.columns[1].number(0) == 1.5);
  CHECK(table.columns[1].number(2) == 0.0025);
  CHECK(table.columns[2].type == Column::Type::boolean);
  CHECK(table.columns[2].texts == std::vector<std::string>{"TRUE", "FALSE"});
  CHECK(joined(table.notes) == "Skipped 3 lines of titles, units or footers: 2, 5, 10.");
}

TEST_CASE("a long sheet and a namespace prefix change nothing") {
  const Table table = parse_table(book_of(days(5000)).bytes());
  CHECK(table.rows() == 5000);
  CHECK(table.columns[1].mean() == 2499.5);

  Parts parts = book_of("").parts();
  parts["xl/s0.xml"] =
      "<x:worksheet><x:sheetData><x:row><x:c><x:v>4</x:v></x:c></x:row><x:row><x:c><x:v>7</x:v></x:c></x:row>"
      "</x:sheetData><x:rowBreaks/></x:worksheet>";
  CHECK(parse_table(zipped(parts)).columns[0].numbers == Numbers{4, 7});
}

TEST_CASE("a serial is a time by its style and the workbook's system") {
  const auto [format, properties, serial, expected] =
      GENERATE(table<std::string, std::string, double, std::string>(
          {{"dd.mm.yyyy\\ hh:mm", "", 45292.041667, "2024-01-01T01:00:00"},
           {"[$-409]mmm-yy;@", "date1904='1'", 43830, "2024-01-01T00:00:00"},
           {"General", "date1904='true'", 43830, "2024-01-01T00:00:00"},
           {"hh:mm:ss.000", "", 45292 + 0.02 / 86400, "2024-01-01T00:00:00.020"},
           {"yyyy-mm-dd", "", 59, "1900-02-28T00:00:00"},
           {"yyyy-mm-dd", "", -364, "1898-12-31T00:00:00"}}));
  Book book = book_of(row({text("date"), text("y")}) + row({number(serial, 2), number(1)}));
  book.format = format;
  book.properties = properties;
  CHECK(iso_time(parse_table(book.bytes()).times.at(0)) == expected);
}

TEST_CASE("a time of day joins its date, and a unit in a format makes no date") {
  const auto second_row = [](const std::string& format) {
    Book book = book_of(row({text("day"), text("at"), text("y")}) +
                        row({number(45292, 1), number(0.5, 2), number(1)}) +
                        row({number(45292, 1), number(1, 2), number(2)}));
    book.format = format;
    const Table table = parse_table(book.bytes());
    return fmt::format("{} {}", iso_time(table.times.at(1)), type_name(table.columns[1].type));
  };
  CHECK(second_row("[h]:mm") == "2024-01-02T00:00:00 time");
  CHECK(second_row("[Red]General\" days\"") == "2024-01-01T00:00:00 number");
  CHECK(second_row("0.0 MWh") == "2024-01-01T00:00:00 number");
}

TEST_CASE("a stored number keeps its value beside numbers typed with a decimal comma") {
  const std::string bytes =
      book_of(row({text("date"), number(2.5)}) + row({number(45292, 1), number(50.123)}) +
              row({number(45293, 1), text("1.200,5")}))
          .bytes();
  const Table table = parse_table(bytes, {.decimal = GENERATE("", "comma")});
  CHECK(names_of(table.columns) == "date 2.5");
  CHECK(table.columns[1].numbers == Numbers{50.123, 1200.5});
}

TEST_CASE("a sheet is chosen by name unless only one holds data") {
  Book book{{{"name='Blank'", "<row><c s='1'/></row>"}, {"name='North'", days(2, 10)}}};
  book.sheets.emplace_back("name='Read me'", row({text("Exported in 2024")}));
  CHECK(parse_table(book.bytes()).columns[1].number(0) == 10);
  book.sheets.emplace_back("name='Old' state='hidden'", days(2, 20));
  CHECK_THAT(joined(parse_table(book.bytes()).notes), mentions("Read the sheet 'North' of"));
  book.sheets.emplace_back("name='South'", days(2, 30));
  CHECK_THAT(read_refusal(book.bytes()), mentions("'North', 'Old', 'South'") && mentions("--sheet"));
  CHECK(parse_table(book.bytes(), {.sheet = "south"}).columns[1].number(0) == 30);
  CHECK_THAT(read_refusal(book.bytes(), {.sheet = "East"}), mentions("no sheet 'East'"));
  CHECK_THAT(read_refusal(book.bytes(), {.sheet = "Blank"}), mentions("no rows"));
}

TEST_CASE("formulas without a saved value are reported") {
  const std::string formula = row({number(45400, 1), "<c><f>B2</f><v/></c>"});
  CHECK_THAT(joined(parse_table(book_of(days(3) + formula).bytes()).notes), mentions("1 formula without"));
  CHECK_THAT(read_refusal(book_of(days(0) + formula + formula).bytes()), mentions("first in row 2"));
}

TEST_CASE("a damaged or foreign archive is refused") {
  std::string bytes = zipped(book_of(days(20)).parts(), ZIP_CM_STORE);
  CHECK_THAT(read_refusal(bytes.substr(0, bytes.size() / 2)), mentions("damaged"));
  bytes[bytes.find("45300")] = '3';
  CHECK_THAT(read_refusal(bytes), mentions("damaged"));
  for (const char* rows : {"<row><c>", "<row><c t='s'><v>0</v></c></row>", "<row><c r='ZZZZZZZZ1'/></row>",
                           "<row r='2'/><row r='1'/>"}) {
    CHECK_THAT(read_refusal(book_of(rows).bytes()), mentions("damaged"));
  }
  CHECK_THAT(read_refusal(zipped({{"data.csv", "y\n1\n"}})), mentions("no XLSX workbook"));
  CHECK_THAT(read_refusal("\xd0\xcf\x11\xe0\xa1\xb1"), mentions(".xls") && mentions("Save it as XLSX"));
}
