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

}  // namespace

ZoneOffsets::ZoneOffsets(const std::string& name) {
  const date::time_zone& zone = zone_named(name);
  // Some databases repeat their last rule for ever.
  const date::sys_seconds last(seconds_of(midnight({2500})));
  for (date::sys_seconds from(seconds_of(midnight({1}))); from < last;) {
    const date::sys_info period = zone.get_info(from);
    periods_.push_back({from.time_since_epoch().count() * kSecond, minutes_of(period)});
    from = period.end;
  }
}

int16_t ZoneOffsets::at(Time utc) const {
  return std::prev(std::ranges::upper_bound(periods_.begin() + 1, periods_.end(), utc, {}, &Period::begin))
      ->minutes;
}

ZoneOffsets::Readings ZoneOffsets::of_local(Time local) const {
  const int16_t before = at(local - kDay), after = at(local + kDay);
  const auto holds = [&](int16_t minutes) { return at(local - minutes * kMinute) == minutes; };
  if (holds(before)) return {before, holds(after) ? after : before};
  return holds(after) ? Readings{after, after} : Readings{before, before, true};
}

void ZoneOffsets::follow(Timeline& timeline, int rows, std::vector<Timeline::Offset>& spare) const {
  if (timeline.offsets.empty()) return;
  // `start` is on the clock of the first offset, so that one stays.
  spare.assign(1, timeline.offsets[0]);
  for (int row = 1; row < rows; ++row) {
    const int minutes = at(timeline.time(row));
    if (minutes != spare.back().minutes) spare.push_back({row, minutes});
  }
  timeline.offsets.swap(spare);
}

bool takes_zone(Step step) { return step.unit == Step::Unit::millisecond && step.count <= kHour; }

void convert_to_zone(Table& table, const std::string& zone) {
  const ZoneOffsets offsets(zone);
  if (table.is_unix_time) table.utc_offsets.resize(table.rows());
  for (size_t row = 0; row < table.utc_offsets.size(); ++row)
    table.utc_offsets[row] = offsets.at(table.times[row]);
}

void place_in_zone(Table& table, const std::vector<SeriesGroup>& groups, Step step, const std::string& zone) {
  const ZoneOffsets offsets(zone);
  if (!table.has_calendar)
    refuse("--timezone needs dates, and {} has none. Leave it out, or check --time.", table.source);
  if (!table.utc_offsets.empty() || !takes_zone(step)) return;

  table.utc_offsets.resize(table.rows());
  int repeated = 0;
  std::vector<int32_t> skipped_lines;
  for (const SeriesGroup& group : groups) {
    std::vector<int32_t> rows = group.rows;
    if (table.times[rows.front()] > table.times[rows.back()]) std::ranges::reverse(rows);
    std::set<Time> seen;
    for (const int row : rows) {
      const auto [first, second, is_skipped] = offsets.of_local(table.times[row]);
      const bool is_second = first != second && !seen.insert(table.times[row]).second;
      repeated += is_second;
      if (is_skipped) skipped_lines.push_back(table.lines[row]);
      table.utc_offsets[row] = is_second ? second : first;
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

}  // namespace tidegate::detail
