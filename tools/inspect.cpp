// `tidegate inspect`: a file of data or a model, as text or as JSON.

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <fstream>

#include <tidegate/datasets/inspection.hpp>
#include <tidegate/models/settings/declarations.hpp>
#include <tidegate/models/storage/run_folder.hpp>
#include <tidegate/tools/console.hpp>
#include <tidegate/tools/fit_suggestion.hpp>

namespace tidegate::tools {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

std::string dumped(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

std::string line(std::string_view label, const std::string& text) {
  return fmt::format("{:<15}{}\n", label, text);
}

std::string quoted_names(const std::vector<std::string>& names) {
  return fmt::format("'{}'", fmt::join(names, "', '"));
}

Json data_json(const Inspection& found, const Table& table, const std::string& fit) {
  Json columns = Json::array();
  for (const ColumnSummary& column : found.columns) {
    columns.push_back({{"name", column.name},
                       {"type", type_name(column.type)},
                       {"missing", column.missing},
                       {"mean", column.mean},
                       {"min", column.low},
                       {"max", column.high},
                       {"sentinel", column.sentinel.value_or(NAN)}});
  }
  const bool has_time = table.options.time != std::vector<std::string>{"none"};
  return {{"rows", found.rows},
          {"start", or_null(found.start)},
          {"end", or_null(found.end)},
          {"step", or_null(found.step.iso())},
          {"series", found.series},
          {"columns", columns},
          {"time_columns", has_time ? Json(table.options.time) : Json::array()},
          {"series_columns", found.series_columns},
          {"gaps",
           {{"count", found.gaps.count},
            {"steps", found.gaps.steps},
            {"longest", found.gaps.longest},
            {"longest_start", or_null(found.gaps.longest_start)}}},
          {"duplicates", found.duplicates},
          {"target", or_null(found.target)},
          {"season", found.season > 0 ? Json(found.season) : Json()},
          {"notes", found.notes},
          {"obstacle", or_null(found.obstacle)},
          {"command", or_null(fit)}};
}

std::string time_lines(const Inspection& found, const Table& table) {
  if (table.options.time == std::vector<std::string>{"none"}) return line("time", "row order");
  std::string time = quoted_names(table.options.time);
  if (table.has_calendar)
    time += fmt::format(", {} to {}{}", found.start, found.end, table.utc_offsets.empty() ? "" : " UTC");
  const Gaps& gaps = found.gaps;
  return line("time", time) + line("step", found.step.words()) +
         line("gaps", gaps.count == 0
                          ? "none"
                          : fmt::format("{} (steps without a row: {}; the longest: {}, from {})", gaps.count,
                                        gaps.steps, gaps.longest, gaps.longest_start)) +
         line("duplicates",
              found.duplicates == 0 ? "none" : fmt::format("{}, which fit merges", found.duplicates));
}

/// The name comes last, since the width of a name on a terminal is not known.
std::string column_lines(const Inspection& found) {
  constexpr std::string_view kRow = "{:<8}{:>8} {:>12} {:>12} {:>12}  {}\n";
  const auto number = [](double value) { return std::isnan(value) ? "" : fmt::format("{:.6g}", value); };
  std::string text = fmt::format(kRow, "type", "missing", "mean", "min", "max", "column");
  for (const ColumnSummary& column : found.columns) {
    text += fmt::format(kRow, type_name(column.type), column.missing, number(column.mean), number(column.low),
                        number(column.high), column.name);
  }
  return text;
}

std::string data_text(const Inspection& found, const Table& table, const std::string& fit) {
  std::string text = line("rows", std::to_string(found.rows)) + time_lines(found, table);
  if (found.series > 1)
    text += line("series", fmt::format("{}, by {}", found.series, quoted_names(found.series_columns)));
  if (found.season > 0) {
    text += line("season", fmt::format("{} steps in '{}' (autocorrelation {:.2f})", found.season,
                                       found.target, found.season_correlation));
  } else if (!found.target.empty()) {
    text += line("season", fmt::format("none found in '{}'", found.target));
  }
  for (const ColumnSummary& column : found.columns) {
    if (!column.sentinel) continue;
    text += line("suspicious", fmt::format("{} in {} rows of '{}' may mean \"missing\"", *column.sentinel,
                                           column.sentinel_rows, column.name));
  }
  for (const std::string& note : found.notes) text += line("note", note);
  return fmt::format(
      "{}\n{}\n{}\n", text, column_lines(found),
      fit.empty() ? found.obstacle : fmt::format("To forecast '{}':\n  {}", found.target, fit));
}

std::string describe_data(const InspectCommand& command) {
  Settings settings;
  for (const Assignment& assignment : command.assignments) assign(settings, assignment);
  const Table table = read_table(command.path, settings.read);
  const Inspection found = inspect(table, command.target, settings.data.series);
  const std::string fit = found.obstacle.empty() ? suggest_fit(command, found) : "";
  return command.json ? dumped(data_json(found, table, fit)) : data_text(found, table, fit);
}

/// Nested as in config.yaml.
Json settings_json(Settings settings) {
  Json json;
  for (const Setting& setting : declare(settings)) {
    std::string pointer = fmt::format("/{}", setting.key);
    std::ranges::replace(pointer, '.', '/');
    json[Json::json_pointer(pointer)] = std::visit([](auto* value) { return Json(*value); }, setting.member);
  }
  return json;
}

std::string describe_model(const InspectCommand& command) {
  const fs::path file = model_file_of(command.path);
  const Model model = Model::load(file);
  const Settings& settings = model.settings();
  const Index parameters = model.parameters().count();
  Json columns = Json::array();
  std::string inputs;
  for (const InputColumn& column : model.schema().columns) {
    columns.push_back({{"name", column.name}, {"kind", kind_name(column.kind)}});
    inputs += line(kind_name(column.kind), column.name);
  }
  if (command.json) {
    return dumped({{"model", settings.model.name},
                   {"lookback", settings.lookback},
                   {"horizon", settings.horizon},
                   {"step", or_null(model.schema().step.iso())},
                   {"trained_until", or_null(model.trained_until)},
                   {"parameters", parameters},
                   {"bytes", fs::file_size(file)},
                   {"columns", columns},
                   {"settings", settings_json(settings)}});
  }
  std::string members;
  for (const Member& member : model.members())
    members += line("member", fmt::format("{:3.0f}% {}", 100 * member.weight, member.name));
  return line("model", settings.model.name) + members +
         line("window", fmt::format("{} back and {} ahead, in steps of {}", settings.lookback,
                                    settings.horizon, model.schema().step.words())) +
         line("trained until", model.trained_until) +
         line("size", fmt::format("{} parameters, {} bytes", parameters, fs::file_size(file))) +
         fmt::format("\nColumns, in input order:\n{}\nSettings:\n{}", inputs, to_yaml(settings));
}

/// A model file starts with the length of its JSON header, in eight bytes. A pipe can be read only once.
bool is_model(const fs::path& path) {
  std::error_code absent;
  if (!fs::is_regular_file(path, absent)) return fs::is_directory(path, absent);
  std::string head(9, ' ');
  std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  return head.ends_with(std::string_view("\0\0\0\0{", 5)) && !head.starts_with("PK\x03\x04");
}

}  // namespace

void run(const InspectCommand& command) {
  put_result(is_model(command.path) ? describe_model(command) : describe_data(command));
}

}  // namespace tidegate::tools
