#include <tidegate/datasets/detail/civil.hpp>
#include <tidegate/datasets/detail/gridding.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/several_series.hpp>
#include <tidegate/datasets/detail/spacing.hpp>
#include <tidegate/datasets/detail/time_zone.hpp>

namespace tidegate::detail {
namespace {

void check_step(const Table& table, const std::vector<SeriesGroup>& groups, Step found, Step fitted) {
  // A few days cannot show whether weekends are skipped, and one gap is no step.
  const bool is_daily =
      found == Step{Step::Unit::millisecond, kDay} || found.unit == Step::Unit::business_day;
  const bool fits_business_days =
      fitted.unit == Step::Unit::business_day && is_daily && has_only_weekdays(table);
  const bool is_too_short =
      found.has_calendar() == fitted.has_calendar() &&
      std::ranges::all_of(groups, [](const SeriesGroup& group) { return group.rows.size() < 3; });
  if (found == fitted || fits_business_days || is_too_short) return;
  refuse(
      "The rows of {} are {} apart, but the model was fitted on rows {} apart. Give it data like that, or "
      "fit again.",
      table.source, found.words(), fitted.words());
}

/// Row order counts the steps of each series on its own.
void number_rows(Table& table, const std::vector<SeriesGroup>& groups) {
  for (const SeriesGroup& group : groups) {
    Time step = 0;
    for (const int row : group.rows) table.times[row] = ++step;
  }
}

}  // namespace

Grid lay_on_grid(Table& table, const Schema& schema) {
  const std::vector<SeriesGroup> groups = group_series(table, schema.series);
  if (table.options.time == std::vector<std::string>{"none"}) number_rows(table, groups);
  const bool has_zone = !schema.timezone.empty();
  if (has_zone) convert_to_zone(table, schema.timezone);
  Step step = usual_step(table, groups);
  if (!schema.columns.empty()) {
    check_step(table, groups, step, schema.step);
    step = schema.step;
  }
  if (has_zone) place_in_zone(table, groups, step, schema.timezone);
  refuse_several_series(table, groups, schema.series);
  return make_grid(table, groups, step);
}

}  // namespace tidegate::detail
