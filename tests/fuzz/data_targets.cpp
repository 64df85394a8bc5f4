#include <sstream>

#include <tidegate/core/support/error.hpp>
#include <tidegate/datasets/columns.hpp>
#include <tidegate/datasets/inspection.hpp>
#include <tidegate/datasets/row.hpp>
#include <tidegate/datasets/windows.hpp>
#include <tidegate/tests/fuzz/targets.hpp>
#include <tidegate/tests/support/zipped.hpp>

namespace tidegate::fuzzing {
namespace {

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::string line_of(const std::string& text) { return text.substr(0, text.find('\n')); }

ReadOptions read_options(Sections& input) {
  return {lines_of(input["time"]),    line_of(input["time-format"]), line_of(input["encoding"]),
          lines_of(input["missing"]), line_of(input["decimal"]),     line_of(input["sheet"])};
}

}  // namespace

/// A file and flags, as far as `inspect` and the windows of a fit.
void run_table(Sections input) {
  Table table = parse_table(input[""], read_options(input));
  const Inspection found = inspect(table, "", lines_of(input["series"]));
  const Dataset data =
      prepare(std::move(table),
              {.targets = input.contains("target") ? lines_of(input["target"]) : std::vector{found.target},
               .categorical = lines_of(input["categorical"]),
               .limits = lines_of(input["limits"]),
               .series = found.series_columns,
               .future = lines_of(input["future"]),
               .angles = lines_of(input["angles"]),
               .timezone = line_of(input["timezone"]),
               .spikes = input.contains("spikes")},
              {1});
  // A model must be able to load what a fit saves.
  try {
    Schema::from_json(data.schema.to_json());
  } catch (const InputError& error) {
    throw std::logic_error(error.what());
  }
  make_windows(data, 2);
}

/// Each section whose name starts with "column " is one, a cell to a line. Then come times that a user types.
void run_dates(Sections input) {
  std::vector<NamedColumn> columns;
  size_t rows = 0;
  for (const auto& [name, text] : input) {
    if (!name.starts_with("column ")) continue;
    std::vector<std::string> cells = lines_of(text);
    if (columns.empty()) rows = cells.size();
    cells.resize(rows);
    columns.push_back({name.substr(name.find(' ') + 1), std::move(cells)});
  }
  columns.push_back({"y", std::vector<double>(rows, 1)});
  const Dataset data =
      prepare(make_table(std::move(columns), read_options(input)),
              {.targets = {"y"}, .features = {"none"}, .timezone = line_of(input["timezone"])}, {3});
  const Series& series = data.series[0];
  for (const std::string& typed : lines_of(input[""])) {
    series.time_text(series.row_at(data.parse_time(typed)));
    if (data.schema.step.has_calendar()) RowTime::parse(typed);
  }
}

/// Each section with a dot in its name is a part of the archive. Without any, the input is the archive
/// itself.
void run_workbook(Sections input) {
  const ReadOptions options = read_options(input);
  const std::string whole = input[""];
  std::erase_if(input, [](const auto& section) { return !section.first.contains('.'); });
  parse_table(input.empty() ? whole : testing::zipped(input, ZIP_CM_STORE), options);
}

}  // namespace tidegate::fuzzing
