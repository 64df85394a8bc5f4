#include <tidegate/datasets/detail/calendar_inputs.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/schema.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace tidegate {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReadOptions, time, time_format, encoding, missing, decimal)

namespace {

using nlohmann::json;
using Kind = InputColumn::Kind;

// In the order of the enumerations.
constexpr std::string_view kKindNames[] = {"target", "number", "boolean", "category", "calendar"};
constexpr std::string_view kUnitNames[] = {"number", "millisecond", "business_day", "month"};

void require(bool condition, std::string_view problem) {
  if (!condition)
    detail::refuse("The model's description of its data is damaged ({}). Fit it again.", problem);
}

template <typename Enum, typename Names>
Enum enum_from(const json& value, const Names& names) {
  const auto found = std::ranges::find(names, value.get<std::string>());
  require(found != std::end(names), "unknown kind or unit " + value.dump());
  return static_cast<Enum>(found - std::begin(names));
}

/// JSON has no infinity: an open limit is written as null.
double limit_from(const json& value, double open) { return value.is_null() ? open : value.get<double>(); }

json column_to_json(const InputColumn& column) {
  return {{"name", column.name},
          {"kind", kKindNames[static_cast<int>(column.kind)]},
          {"offset", column.offset},
          {"scale", column.scale},
          {"deviation", column.deviation},
          {"never_negative", column.never_negative},
          {"low", column.limits.low},
          {"high", column.limits.high},
          {"vocabulary", column.vocabulary},
          {"fill_profile", column.fill_profile}};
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
                     value.at("fill_profile")};
  require(column.scale > 0 && column.deviation > 0, "a scale is not positive");
  require(column.kind >= Kind::category || !column.fill_profile.empty(), "a fill profile is empty");
  if (column.kind == Kind::calendar) detail::CalendarWave{column.name};
  return column;
}

/// Features keep the order in which they were listed, numbers and booleans alike.
Kind place_of(const InputColumn& column) { return column.kind == Kind::boolean ? Kind::number : column.kind; }

}  // namespace

int Schema::count(Kind kind) const {
  return static_cast<int>(std::ranges::count(columns, kind, &InputColumn::kind));
}

std::string Schema::to_json() const {
  json value{{"step", {{"unit", kUnitNames[static_cast<int>(step.unit)]}, {"count", step.count}}},
             {"read", read_options},
             {"columns", json::array()}};
  for (const InputColumn& column : columns) value["columns"].push_back(column_to_json(column));
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

Schema Schema::from_json(std::string_view text) {
  Schema schema;
  try {
    const json value = json::parse(text);
    const json& step = value.at("step");
    require(step.at("count").is_number_integer(), "the step is not a whole number");
    schema.step = {enum_from<Step::Unit>(step.at("unit"), kUnitNames), step.at("count")};
    schema.read_options = value.at("read");
    for (const json& column : value.at("columns")) schema.columns.push_back(column_from_json(column));
  } catch (const json::exception& error) {
    require(false, error.what());
  }
  require(schema.step.count > 0, "the step is not positive");
  require(schema.target_count() > 0, "there is no target");
  require(std::ranges::is_sorted(schema.columns, {}, place_of), "the columns are out of order");
  return schema;
}

}  // namespace tidegate
