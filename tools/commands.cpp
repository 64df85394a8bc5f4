#include <tidegate/tools/commands.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <tidegate/core/support/error.hpp>
#include <tidegate/core/support/files.hpp>
#include <tidegate/core/support/settings_file.hpp>
#include <tidegate/models/backtest.hpp>
#include <tidegate/models/front_end.hpp>
#include <tidegate/models/storage/run_folder.hpp>
#include <tidegate/tools/console.hpp>
#include <tidegate/tools/heap.hpp>
#include <tidegate/tools/modules.hpp>
#include <tidegate/tools/progress.hpp>
#include <tidegate/tools/tables.hpp>

namespace tidegate::tools {
namespace {

namespace fs = std::filesystem;

/// The name itself if nothing has it, or else with the first free number.
fs::path unused(const fs::path& name) {
  const fs::path stem = name.has_filename() ? name : name.parent_path();
  fs::path path = stem;
  for (int number = 2; fs::exists(path); ++number) path = fmt::format("{}-{}", stem.string(), number);
  return path;
}

}  // namespace

std::vector<Assignment> assignments_of(const Task& task) {
  std::vector<Assignment> assignments;
  if (!task.config.empty()) assignments = parse_yaml_settings(read_settings_file(task.config), task.config);
  assignments.append_range(task.assignments);
  return assignments;
}

fs::path new_run_folder(const fs::path& data) {
  return unused("runs" / (data == "-" ? "input" : data.stem()));
}

void run(const FitCommand& command) {
  const Settings settings = fit_settings(assignments_of(command.task));
  fs::path folder = command.out.empty() ? new_run_folder(command.task.data) : fs::path(command.out);
  check_run_spares(folder, command.task.data);
  check_run_folder(folder, command.force);
  Progress progress(command.task.quiet);
  const FitResult result = fit(command.task.data, settings, progress.stoppable_observer());
  progress.print_notes(result.notes);
  if (holds_run(folder) && (!command.force || command.out.empty())) {
    tell("note: Another run has been saved in {} in the meantime.\n", folder.string());
    folder = unused(fs::absolute(folder).lexically_normal());
  }
  write_run(folder, result);
  put_result(fmt::format("{}{}\nSaved the run in {}. Its report is {}\n", candidate_table(result),
                         score_table(result.test, result.parts[2], result.model.schema()), folder.string(),
                         (folder / kReportFile).string()));
}

void run(const CompareCommand& command) {
  const Settings settings = fit_settings(assignments_of(command.task));
  std::vector<std::string> usual{"mlp", "gru", "bigru", "attention_gru"};
  if (!std::ranges::contains(usual, settings.model.name)) usual.push_back(settings.model.name);
  std::vector<Variant> variants;
  for (const std::string& text : command.models.empty() ? usual : command.models)
    variants.push_back(parse_variant(text, settings));
  check_output("--out", command.out, {command.task.data, command.task.config});
  Progress progress(command.task.quiet);
  const Comparison comparison = compare(read_table(command.task.data, settings.read), settings, variants,
                                        command.seeds, progress.observer());
  progress.print_notes(comparison.notes);
  if (!command.out.empty()) put_result(comparison_csv(comparison), command.out);
  put_result(comparison_table(comparison));
}

void run(const PredictCommand& command) {
  warm_up_heap();
  const Model model = Model::load(command.model);
  const std::vector<fs::path> inputs{command.data, model_file_of(command.model)};
  check_output("--out", command.out, inputs);
  check_output("--attention", command.attention, inputs);
  if (!command.out.empty() && !command.attention.empty() &&
      fs::weakly_canonical(fs::absolute(command.out)) ==
          fs::weakly_canonical(fs::absolute(command.attention))) {
    throw InputError("--out and --attention name the same file. Choose two.");
  }
  const Settings settings = settings_for(model, command.assignments);

  const Forecast forecast =
      predict(model, read_table(command.data, settings.read), forecasting_backend(settings));
  if (!command.attention.empty() && forecast.attention.empty()) {
    throw InputError(
        fmt::format("--attention: this {} model has no attention. Fit attention_gru, transformer_bigru, "
                    "seq2seq, or a GRU with readout=attention.",
                    model.settings().model.name));
  }
  Progress(false).print_notes(forecast.notes);
  if (!command.attention.empty()) put_result(forecast.attention_csv(), command.attention);
  put_result(forecast.to_csv(), command.out);
}

void run(const BacktestCommand& command) {
  const Model model = Model::load(command.model);
  check_output("--out", command.out, {command.data, model_file_of(command.model)});
  const Settings settings = settings_for(model, command.assignments);
  Progress progress(command.quiet);
  const Backtest result = backtest(model, read_table(command.data, settings.read),
                                   {command.from, command.stride, command.refit_every, !command.out.empty()},
                                   settings, progress.observer());
  progress.print_notes(result.notes);
  if (!command.out.empty()) put_result(result.csv, command.out);
  put_result(score_table(result.scores, result.span, model.schema()));
}

void run(const ExportCommand& command) {
  if (command.onnx.empty()) throw InputError("--onnx is empty. Name the file to write.");
  check_output("--onnx", command.onnx, {model_file_of(command.model)});
  std::string bytes;
  load_onnx_module()(&command, &bytes);
  put_result(bytes, command.onnx);
}

void run(const ServeCommand& command) {
  const Settings settings = settings_for(Model::load(command.model), command.assignments);
  load_http_module()(&command, &settings);
}

void list_settings() {
  Settings defaults;
  for (const Setting& setting : declare(defaults)) {
    const std::string value = fmt::to_string(fmt::join(setting.read(), ","));
    const bool has_default = !value.empty() && setting.key != "forecast.horizon";
    put_result(fmt::format("{}{}{}\n    {}. Takes {}.\n", setting.key, has_default ? " = " + value : "",
                           setting.flag.empty() ? "" : "  (--" + setting.flag + ")", setting.help,
                           setting.allowed()));
  }
}

}  // namespace tidegate::tools
