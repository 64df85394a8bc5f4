#include <tidegate/interop/onnx/inputs.hpp>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace tidegate::onnx {
namespace {

using Json = nlohmann::ordered_json;
using Kind = InputColumn::Kind;
using Form = InputColumn::Form;

std::vector<Index> columns_of(const Schema& schema, std::initializer_list<Kind> kinds) {
  std::vector<Index> columns;
  for (Index i = 0; i < schema.width(); ++i) {
    if (std::ranges::contains(kinds, schema.columns[i].kind)) columns.push_back(i);
  }
  return columns;
}

std::string calendar_recipe(const std::string& name, Step step) {
  if (name == "holiday") return "1 if the step holds a local date among the holidays, else 0";
  const std::string share = name.starts_with("day")    ? "seconds since local midnight / 86400"
                            : name.starts_with("week") ? "local weekday, from Monday = 0, / 7"
                            : step.unit == Step::Unit::month
                                ? "(month - 1) / 12"
                                : "local time since 1 January / length of that year";
  return name.substr(name.size() - 3) + "(2 pi * " + share + ")";
}

std::string recipe(const InputColumn& column, Step step) {
  if (column.kind == Kind::calendar) return calendar_recipe(column.name, step);
  if (column.kind == Kind::category)
    return "1 + the position of the label, in lower case, in the vocabulary; 0 if it is missing or not there";
  switch (column.form) {
    case Form::value: break;
    case Form::truth: return "1 for true, 0 for false";
    case Form::sine: return "sin of the source, which is in degrees";
    case Form::cosine: return "cos of the source, which is in degrees";
    case Form::label:
    case Form::mark: return "1 if the label, in lower case, is the one in the vocabulary, else 0";
  }
  return "the source as it is";
}

Json describe_column(const Schema& schema, Index index) {
  const InputColumn& column = schema.columns[index];
  Json json{{"name", column.name}, {"value", recipe(column, schema.step)}};
  if (column.kind == Kind::calendar) return json;
  json["source"] = column.source;
  if (!column.vocabulary.empty()) json["vocabulary"] = column.vocabulary;
  if (column.kind == Kind::category) return json;
  // JSON has no infinity, so an open side is null.
  json["limits"] = {column.limits.low, column.limits.high};
  json["offset"] = column.offset;
  json["scale"] = column.scale;
  for (const auto& [series, scales] : schema.series_scales) {
    json["series_offsets"].push_back(scales[index].offset);
    json["series_scales"].push_back(scales[index].scale);
  }
  return json;
}

}  // namespace

Inputs::Inputs(const Model& model) : targets(columns_of(model.schema(), {Kind::target})) {
  const Schema& schema = model.schema();
  const Index back = model.settings().lookback, ahead = model.settings().gap + model.settings().horizon;
  history = {"history", back, columns_of(schema, {Kind::target, Kind::number, Kind::boolean, Kind::future}),
             "The steps up to the origin, oldest first, with no value missing"};
  categories = {"categories", back, columns_of(schema, {Kind::category}),
                "Category slots at the steps of history"};
  future = {"future", ahead, columns_of(schema, {Kind::future}),
            "Known columns at the steps after the origin"};
  calendar = {"calendar", back + ahead, columns_of(schema, {Kind::calendar}),
              "The calendar at the steps of history, then at those after the origin"};
}

std::string describe(const Model& model, bool scaled) {
  const Schema& schema = model.schema();
  const Settings& settings = model.settings();
  const Inputs inputs(model);
  Json json{{"model", settings.model.name},
            {"scaled", scaled},
            {"lookback", settings.lookback},
            {"gap", settings.gap},
            {"horizon", settings.horizon},
            {"step", schema.step.iso()},
            {"business_days", schema.step.unit == Step::Unit::business_day},
            {"timezone", schema.timezone},
            {"holidays", Json::array()},
            {"series_columns", schema.series},
            {"series", Json::array()}};
  for (const Time day : schema.holidays) json["holidays"].push_back(iso_time(day).substr(0, 10));
  for (const auto& [series, scales] : schema.series_scales) json["series"].push_back(series);
  for (const Index target : inputs.targets) json["targets"].push_back(schema.columns[target].name);
  for (const Inputs::Group* group : {&inputs.history, &inputs.categories, &inputs.future, &inputs.calendar}) {
    for (const Index column : group->columns)
      json["inputs"][group->name].push_back(describe_column(schema, column));
  }
  return json.dump();
}

}  // namespace tidegate::onnx
