#include <tidegate/interop/http/json.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include <tidegate/core/support/json_text.hpp>
#include <tidegate/datasets/columns.hpp>
#include <tidegate/interop/http/message.hpp>

namespace tidegate::http {
namespace {

using Json = nlohmann::json;

/// A message may quote bytes of a request that are not UTF-8.
std::string text_of(const Json& json, bool ascii = false) {
  return json.dump(-1, ' ', ascii, Json::error_handler_t::replace);
}

Json parse(const std::string& text, const std::string& source) {
  try {
    return Json::parse(within_nesting(text, source));
  } catch (const Json::parse_error& error) {
    throw InputError(fmt::format("{} is not valid JSON, at byte {}.", source, error.byte));
  } catch (const Json::out_of_range&) {
    throw InputError(fmt::format("{} holds a number that is too large.", source));
  }
}

/// A column's cells by row. Those that are null or absent are null pointers.
using Cells = std::vector<const Json*>;

NamedColumn column_of(const std::string& name, const Cells& cells) {
  if (std::ranges::all_of(cells, [](const Json* cell) { return cell == nullptr || cell->is_number(); })) {
    std::vector<double> numbers(cells.size());
    std::ranges::transform(cells, numbers.begin(),
                           [](const Json* cell) { return cell != nullptr ? cell->get<double>() : NAN; });
    return {name, std::move(numbers)};
  }
  std::vector<std::string> texts(cells.size());
  std::ranges::transform(cells, texts.begin(), [](const Json* cell) {
    return cell == nullptr ? "" : cell->is_string() ? cell->get<std::string>() : cell->dump();
  });
  return {name, std::move(texts)};
}

}  // namespace

Table table_of_json(const std::string& text, ReadOptions options, const std::string& source) {
  const Json body = parse(text, source);
  const Json& rows = body.contains("rows") ? body["rows"] : body;
  if (!rows.is_array() || !std::ranges::all_of(rows, &Json::is_object))
    throw InputError(
        fmt::format(R"({} must be a list of rows, as in [{{"column": value, ...}}, ...].)", source));

  std::map<std::string, Cells> cells;
  for (size_t row = 0; row < rows.size(); ++row) {
    for (const auto& [name, cell] : rows[row].get_ref<const Json::object_t&>()) {
      if (cell.is_structured())
        throw InputError(fmt::format("{}, row {}: '{}' must be a number, a text, a boolean or null.", source,
                                     row + 1, name));
      Cells& column = cells.try_emplace(name, rows.size()).first->second;
      if (!cell.is_null()) column[row] = &cell;
      // Rows that each have names of their own would make a table far larger than their text.
      if (cells.size() * rows.size() > text.size())
        throw InputError(fmt::format("The rows of {} have too few columns in common.", source));
    }
  }
  std::vector<NamedColumn> columns;
  columns.reserve(cells.size());
  for (const auto& [name, column] : cells) columns.push_back(column_of(name, column));
  options.decimal = "point";
  return make_table(std::move(columns), options, source);
}

std::string to_json(const Forecast& forecast) {
  std::vector<std::string> rows;
  for (const Trace& trace : forecast.traces) {
    const std::string series =
        forecast.has_series ? fmt::format(R"("series":{},)", text_of(trace.series)) : "";
    const std::string target = text_of(trace.target);
    for (size_t i = 0; i < trace.times.size(); ++i) {
      std::string& row = rows.emplace_back(fmt::format(R"({{{}"time":"{}","target":{},"forecast":{})", series,
                                                       trace.times[i], target, trace.forecast[i]));
      for (const Band& band : trace.bands)
        row += fmt::format(R"(,"lo{0}":{1},"hi{0}":{2})", band.level, band.low[i], band.high[i]);
      row += '}';
    }
  }
  return fmt::format("{{\"forecast\":[{}],\"notes\":{}}}\n", fmt::join(rows, ","), text_of(forecast.notes));
}

std::string to_json(const Model& model, const ReadOptions& read) {
  const Schema& schema = model.schema();
  const Settings& settings = model.settings();
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  Json columns = Json::array();
  for (const InputColumn& column : schema.columns) {
    if (column.source.empty() || (!columns.empty() && columns.back()["name"] == column.source)) continue;
    columns.push_back({{"name", column.source}, {"kind", kind_name(column.kind)}});
  }
  return text_of({{"model", settings.model.name},
                  {"lookback", settings.lookback},
                  {"gap", settings.gap},
                  {"horizon", settings.horizon},
                  {"step", or_null(schema.step.iso())},
                  {"trained_until", or_null(model.trained_until)},
                  {"levels", model.calibration.levels},
                  {"time", read.time == std::vector<std::string>{"none"} ? Json::array() : Json(read.time)},
                  {"series", schema.series},
                  {"columns", columns}}) +
         '\n';
}

std::string notes_header(const std::vector<std::string>& notes) {
  constexpr size_t kMostBytes = 2000;
  Json kept = Json::array();
  size_t bytes = 1;
  for (const std::string& note : notes) {
    bytes += text_of(note, true).size() + 1;
    if (bytes > kMostBytes) break;
    kept.push_back(note);
  }
  return text_of(kept, true);
}

Response error_response(int status, const std::string& message) {
  return {status, kJson, text_of({{"error", message}}) + '\n'};
}

}  // namespace tidegate::http
