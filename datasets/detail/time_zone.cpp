#include <tidegate/core/support/text.hpp>
#include <tidegate/datasets/detail/civil.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/time_zone.hpp>

#include <date/tz.h>

#include <set>

namespace tidegate::detail {
namespace {

const date::time_zone& zone_named(const std::string& name) {
  try {
    return *date::locate_zone(name);
  } catch (const std::runtime_error&) {
    std::vector<std::string> names;
    for (const date::time_zone& zone : date::get_tzdb().zones) names.push_back(zone.name());
    refuse("--timezone '{}' is not a zone such as Europe/Berlin or UTC.{}", name, suggestion(name, names));
  }
}

std::chrono::seconds seconds_of(Time time) { return std::chrono::seconds(floor_div(time, kSecond)); }

int16_t minutes_of(const date::sys_info& period) { return static_cast<int16_t>(period.offset.count() / 60); }

/// A zone's offset at UTC times, which mostly follow each other closely.
class ZoneOffsets {
 public:
  explicit ZoneOffsets(const std::string& name) : zone_(zone_named(name)) {}

  int16_t at(Time utc) {
    const date::sys_seconds time(seconds_of(utc));
    if (time < period_.begin || time >= period_.end) period_ = zone_.get_info(time);
    return minutes_of(period_);
  }

 private:
  const date::time_zone& zone_;
  date::sys_info period_{};
};

}  // namespace

void convert_to_zone(Table& table, const std::string& zone) {
  ZoneOffsets offsets(zone);
  if (table.is_unix_time) table.utc_offsets.resize(table.rows());
  for (size_t row = 0; row < table.utc_offsets.size(); ++row)
    table.utc_offsets[row] = offsets.at(table.times[row]);
}

void place_in_zone(Table& table, const std::vector<SeriesGroup>& groups, Step step, const std::string& zone) {
  const date::time_zone& rules = zone_named(zone);
  if (!table.has_calendar)
    refuse("--timezone needs dates, and {} has none. Leave it out, or check --time.", table.source);
  // Longer steps are evenly spaced on the local clock, and would not be in UTC.
  if (!table.utc_offsets.empty() || step.unit != Step::Unit::millisecond || step.count > kHour) return;

  table.utc_offsets.resize(table.rows());
  int repeated = 0;
  std::vector<int32_t> skipped_lines;
  for (const SeriesGroup& group : groups) {
    std::vector<int32_t> rows = group.rows;
    if (table.times[rows.front()] > table.times[rows.back()]) std::ranges::reverse(rows);
    std::set<Time> seen;
    for (const int row : rows) {
      const date::local_info info = rules.get_info(date::local_seconds(seconds_of(table.times[row])));
      const bool is_second =
          info.result == date::local_info::ambiguous && !seen.insert(table.times[row]).second;
      repeated += is_second;
      if (info.result == date::local_info::nonexistent) skipped_lines.push_back(table.lines[row]);
      table.utc_offsets[row] = minutes_of(is_second ? info.second : info.first);
      table.times[row] -= table.utc_offsets[row] * kMinute;
    }
  }
  if (repeated > 0) {
    table.notes.push_back(fmt::format("Kept {} apart where the clock of {} goes back and repeats a time.",
                                      counted(repeated, "row"), zone));
  }
  if (!skipped_lines.empty()) {
    table.notes.push_back(fmt::format(
        "Moved {} on from a time that the clock of {} skips, first row {}. If the file ignores daylight "
        "saving, leave --timezone out.",
        counted(std::ssize(skipped_lines), "row"), zone, std::ranges::min(skipped_lines)));
    convert_to_zone(table, zone);
  }
}

void follow_zone(Timeline& timeline, int rows, const std::string& zone) {
  if (timeline.offsets.empty()) return;
  ZoneOffsets zone_offsets(zone);
  // `start` is on the clock of the first offset, so that one stays.
  std::vector<Timeline::Offset> offsets{timeline.offsets[0]};
  for (int row = 1; row < rows; ++row) {
    const int minutes = zone_offsets.at(timeline.time(row));
    if (minutes != offsets.back().minutes) offsets.push_back({row, minutes});
  }
  timeline.offsets = std::move(offsets);
}

}  // namespace tidegate::detail
