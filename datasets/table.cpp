#include <tidegate/core/support/size_limits.hpp>
#include <tidegate/datasets/detail/civil.hpp>
#include <tidegate/datasets/detail/column_reader.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/spacing.hpp>
#include <tidegate/datasets/detail/time_columns.hpp>
#include <tidegate/datasets/table.hpp>

#include <cerrno>
#include <fstream>
#include <iostream>
#include <sstream>

namespace tidegate {
namespace {

using namespace detail;

/// Rows whose time cell is empty have no place in a series.
void drop_rows_without_time(RawTable& raw, RowTimes& times) {
  const auto first = std::ranges::find(times.local, kNoTime);
  if (first == times.local.end()) return;
  const auto count = std::ranges::count(times.local, kNoTime);
  if (2 * count > std::ssize(times.local)) {
    refuse("{}, row {} has no time, like most rows. Fill the times in, or use --time none for row order.",
           raw.source, raw.lines[first - times.local.begin()]);
  }
  times.notes.push_back(fmt::format("Left out {} without a time, first row {}.", counted(count, "row"),
                                    raw.lines[first - times.local.begin()]));
  const auto keep_timed = [&]<typename Rows>(Rows& rows) {
    Rows kept;
    auto time = times.local.begin();
    for (const auto value : rows) {
      if (*time++ != kNoTime) kept.push_back(value);
    }
    rows = std::move(kept);
  };
  for (Cells& cells : raw.columns) keep_timed(cells);
  for (auto& [column, numbers] : raw.numbers) keep_timed(numbers);
  keep_timed(raw.lines);
  keep_timed(times.offsets);
  keep_timed(times.local);
}

Table read_stream(std::istream& stream, const ReadOptions& options, const std::string& source) {
  return table_of(read_raw_table(stream, source, options), options);
}

}  // namespace

Table detail::table_of(RawTable raw, const ReadOptions& options) {
  auto [time_columns, times] = read_time_columns(raw, options);
  drop_rows_without_time(raw, times);

  Table table{.source = raw.source, .options = options};
  table.columns = read_columns(raw, time_columns, options);
  table.lines = std::move(raw.lines);
  table.has_calendar = times.has_calendar;
  table.is_unix_time = times.is_unix_time;
  table.times = std::move(times.local);
  table.utc_offsets = std::move(times.offsets);
  for (size_t row = 0; row < table.utc_offsets.size(); ++row)
    table.times[row] -= table.utc_offsets[row] * kMinute;
  table.notes = std::move(raw.notes);
  table.notes.append_range(times.notes);

  table.options.time.clear();
  for (const int column : time_columns) table.options.time.push_back(raw.names[column]);
  if (time_columns.empty()) table.options.time = {"none"};
  if (!times.format.empty()) table.options.time_format = times.format;
  return table;
}

double Column::mean() const {
  long double sum = 0;
  int count = 0;
  for (const double value : numbers) {
    if (std::isnan(value)) continue;
    sum += value;
    ++count;
  }
  return count > 0 ? static_cast<double>(sum / count) : NAN;
}

std::string_view type_name(Column::Type type) {
  constexpr std::string_view kNames[] = {"number", "boolean", "text", "time"};
  return kNames[static_cast<int>(type)];
}

Step Table::step() const {
  const Step local = infer_step(distinct_sorted(local_times(*this)), has_calendar);
  return utc_offsets.empty() || follows_local_clock(local) ? local
                                                           : infer_step(distinct_sorted(times), has_calendar);
}

Table read_table(const std::filesystem::path& path, const ReadOptions& options) {
  if (path == "-") return read_stream(std::cin, options, "standard input");
  if (std::error_code ignored; is_directory(path, ignored))
    refuse("{} is a folder. Name a CSV or XLSX file.", path.string());
  check_file_size(path, kMostTextBytes, "a table");
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse("Cannot open {}: {}.", path.string(), std::generic_category().message(errno));
  return read_stream(file, options, path.string());
}

Table parse_table(std::string_view text, const ReadOptions& options, const std::string& source) {
  std::istringstream stream{std::string(text)};
  return read_stream(stream, options, source);
}

}  // namespace tidegate
