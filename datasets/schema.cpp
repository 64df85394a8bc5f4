#include <tidegate/core/support/json_text.hpp>
#include <tidegate/datasets/detail/calendar_inputs.hpp>
#include <tidegate/datasets/detail/civil.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/season.hpp>
#include <tidegate/datasets/detail/spacing.hpp>
#include <tidegate/datasets/schema.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace tidegate {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReadOptions, time, time_format, encoding, missing, decimal, sheet)

// An array each, since a schema may hold these for thousands of series.
void to_json(nlohmann::json& value, const Scale& scale) {
  value = {scale.offset, scale.scale, scale.deviation, scale.never_negative};
}

void from_json(const nlohmann::json& value, Scale& scale) {
  scale = {value.at(0), value.at(1), value.at(2), value.at(3)};
}

namespace {

using nlohmann::json;
using Kind = InputColumn::Kind;
using Form = InputColumn::Form;

// In the order of the enumerations.
constexpr std::string_view kKindNames[] = {"target", "number", "boolean", "category", "future", "calendar"};
constexpr std::string_view kFormNames[] = {"value", "truth", "sine", "cosine", "label", "mark"};
constexpr std::string_view kUnitNames[] = {"number", "millisecond", "business_day", "month"};

void require(bool condition, std::string_view problem) {
  if (!condition)
    detail::refuse("The model's description of its data is damaged ({}). Fit it again.", problem);
}

template <typename Enum, typename Names>
Enum enum_from(const json& value, const Names& names) {
  const auto found = std::ranges::find(names, value.get<std::string>());
  require(found != std::end(names), "unknown kind, form or unit " + value.dump());
  return static_cast<Enum>(found - std::begin(names));
}

/// JSON has no infinity: an open limit is written as null.
double limit_from(const json& value, double open) { return value.is_null() ? open : value.get<double>(); }

json column_to_json(const InputColumn& column) {
  return {{"name", column.name},
          {"kind", kind_name(column.kind)},
          {"offset", column.offset},
          {"scale", column.scale},
          {"deviation", column.deviation},
          {"never_negative", column.never_negative},
          {"low", column.limits.low},
          {"high", column.limits.high},
          {"vocabulary", column.vocabulary},
          {"fill_profile", column.fill_profile},
          {"source", column.source},
          {"form", kFormNames[static_cast<int>(column.form)]}};
}

InputColumn column_from_json(const json& value) {
  InputColumn column{value.at("name"),
                     enum_from<Kind>(value.at("kind"), kKindNames),
                     value.at("offset"),
                     value.at("scale"),
                     value.at("deviation"),
                     value.at("never_negative"),
                     {limit_from(value.at("low"), Limits().low), limit_from(value.at("high"), Limits().high)},
                     value.at("vocabulary"),
                     value.at("fill_profile"),
                     value.at("source"),
                     enum_from<Form>(value.at("form"), kFormNames)};
  require(column.scale > 0 && column.deviation > 0, "a scale is not positive");
  require(column.kind == Kind::category || column.kind == Kind::calendar || !column.fill_profile.empty(),
          "a fill profile is empty");
  require(column.limits.low <= column.limits.high, "a lower limit is above its upper one");
  require(column.vocabulary.size() <= kMostLabels, "a column has more categories than the limit");
  if (column.kind == Kind::calendar) detail::CalendarInput{column.name, {}};
  return column;
}

/// Models read a cycle's cosine beside its sine.
bool has_whole_cycles(std::span<const InputColumn> calendar) {
  if (!calendar.empty() && calendar.back().name == detail::kHolidayColumn)
    calendar = calendar.first(calendar.size() - 1);
  for (; calendar.size() >= 2; calendar = calendar.subspan(2)) {
    const std::string cycle = calendar[0].name.substr(0, calendar[0].name.find('_'));
    if (calendar[0].name != cycle + "_sin" || calendar[1].name != cycle + "_cos") return false;
  }
  return calendar.empty();
}

/// Features keep the order in which they were listed, numbers and booleans alike.
Kind place_of(const InputColumn& column) { return column.kind == Kind::boolean ? Kind::number : column.kind; }

}  // namespace

std::string_view kind_name(Kind kind) { return kKindNames[static_cast<int>(kind)]; }

int Schema::count(Kind kind) const {
  return static_cast<int>(std::ranges::count(columns, kind, &InputColumn::kind));
}

int Schema::week() const {
  const std::vector<int> all = seasons();
  return all.size() == (step.has_calendar() ? 3 : 2) ? all[1] : 0;
}

DataOptions Schema::resolved(DataOptions options) const {
  options.targets = options.features = options.categorical = options.angles = options.future = {};
  options.series = series;
  for (const InputColumn& column : columns) {
    const auto list_in = [&](std::vector<std::string>& list) {
      if (list.empty() || list.back() != column.source) list.push_back(column.source);
    };
    if (column.kind == Kind::target) list_in(options.targets);
    if (column.kind == Kind::future) list_in(options.future);
    if (column.form == Form::sine || column.form == Form::cosine) {
      list_in(options.angles);
    } else if (column.kind == Kind::category || column.form == Form::label || column.form == Form::mark) {
      list_in(options.categorical);
    } else if (place_of(column) == Kind::number) {
      list_in(options.features);
    }
  }
  if (options.features.empty()) options.features = {"none"};
  return options;
}

std::string Schema::to_json() const {
  json value{{"step", {{"unit", kUnitNames[static_cast<int>(step.unit)]}, {"count", step.count}}},
             {"read", read_options},
             {"series", series},
             {"series_scales", series_scales},
             {"scaler", scaler},
             {"timezone", timezone},
             {"holidays", holidays},
             {"spikes", spikes},
             {"found_seasons", found_seasons},
             {"columns", json::array()}};
  for (const InputColumn& column : columns) value["columns"].push_back(column_to_json(column));
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

Schema Schema::from_json(std::string_view text) {
  Schema schema;
  try {
    const json value = json::parse(within_nesting(text, "The model's description of its data"));
    const json& step = value.at("step");
    require(step.at("count").is_number_integer(), "the step is not a whole number");
    schema.step = {enum_from<Step::Unit>(step.at("unit"), kUnitNames), step.at("count")};
    schema.read_options = value.at("read");
    value.at("series").get_to(schema.series);
    value.at("series_scales").get_to(schema.series_scales);
    value.at("scaler").get_to(schema.scaler);
    value.at("timezone").get_to(schema.timezone);
    for (const json& day : value.at("holidays"))
      schema.holidays.push_back(whole_number(day, -1e4 * detail::kYear, 1e4 * detail::kYear));
    value.at("spikes").get_to(schema.spikes);
    for (const json& steps : value.at("found_seasons"))
      schema.found_seasons.push_back(
          static_cast<int>(whole_number(steps, 2, detail::kLongestSearchedSeason)));
    for (const json& column : value.at("columns")) schema.columns.push_back(column_from_json(column));
  } catch (const json::exception& error) {
    require(false, error.what());
  }
  require(schema.step.count > 0, "the step is not positive");
  require(detail::is_within_reach(schema.step, 1), "the step is too long");
  require(schema.target_count() > 0, "there is no target");
  require(std::ranges::is_sorted(schema.columns, {}, place_of), "the columns are out of order");
  const auto calendar = std::span(schema.columns).last(schema.count(Kind::calendar));
  require(has_whole_cycles(calendar) && (calendar.empty() || schema.step.has_calendar()),
          "the calendar's columns do not fit");
  require(std::ranges::is_sorted(schema.holidays), "the holidays are out of order");
  for (const auto& [name, scales] : schema.series_scales) {
    require(scales.size() == schema.columns.size() - calendar.size(), "a series lacks a scale");
    for (const Scale& scale : scales)
      require(scale.scale > 0 && scale.deviation > 0, "a scale is not positive");
  }
  return schema;
}

}  // namespace tidegate
