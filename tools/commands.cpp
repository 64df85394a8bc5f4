#include <tidegate/tools/commands.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <tidegate/core/support/error.hpp>
#include <tidegate/core/support/files.hpp>
#include <tidegate/models/backtest.hpp>
#include <tidegate/models/front_end.hpp>
#include <tidegate/models/storage/run_folder.hpp>
#include <tidegate/tools/heap.hpp>
#include <tidegate/tools/modules.hpp>
#include <tidegate/tools/progress.hpp>
#include <tidegate/tools/tables.hpp>

namespace tidegate::tools {
namespace {

namespace fs = std::filesystem;

/// Refuses, before any work, an output that could not be written or that is one of the inputs.
void check_output(const char* flag, const fs::path& file, const std::vector<fs::path>& inputs) {
  if (file.empty()) return;
  if (fs::is_directory(file) || !fs::is_directory(fs::absolute(file).parent_path())) {
    throw InputError(fmt::format("{} {} is not a file in a folder that exists.", flag, file.string()));
  }
  if (belongs_to_run(file))
    throw InputError(
        fmt::format("{} {} is part of a finished run. Choose another file.", flag, file.string()));
  for (std::error_code absent; const fs::path& input : inputs) {
    if (fs::equivalent(file, input, absent)) {
      throw InputError(
          fmt::format("{} {} would replace an input. Choose another file.", flag, file.string()));
    }
  }
}

}  // namespace

std::vector<Assignment> assignments_of(const Task& task) {
  std::vector<Assignment> assignments;
  if (!task.config.empty()) assignments = parse_yaml_settings(read_file(task.config), task.config);
  assignments.insert(assignments.end(), task.assignments.begin(), task.assignments.end());
  return assignments;
}

fs::path new_run_folder(const fs::path& data) {
  const std::string stem = "runs/" + (data == "-" ? "input" : data.stem().string());
  fs::path folder = stem;
  for (int number = 2; fs::exists(folder); ++number) folder = fmt::format("{}-{}", stem, number);
  return folder;
}

void run(const FitCommand& command) {
  const Settings settings = fit_settings(assignments_of(command.task));
  const fs::path folder = command.out.empty() ? new_run_folder(command.task.data) : fs::path(command.out);
  check_run_folder(folder, command.force);
  Progress progress(command.task.quiet);
  const FitResult result = fit(command.task.data, settings, progress.stoppable_observer());
  progress.print_notes(result.notes);
  // Another run may have taken the default folder in the meantime.
  const fs::path written = command.out.empty() ? new_run_folder(command.task.data) : folder;
  write_run(written, result);
  fmt::print("{}{}\nSaved the run in {}. Its report is {}\n", candidate_table(result),
             score_table(result.test, result.parts[2], result.model.schema()), written.string(),
             (written / kReportFile).string());
}

void run(const CompareCommand& command) {
  const Settings settings = fit_settings(assignments_of(command.task));
  std::vector<std::string> usual{"mlp", "gru", "bigru", "attention_gru"};
  if (std::ranges::count(usual, settings.model.name) == 0) usual.push_back(settings.model.name);
  std::vector<Variant> variants;
  for (const std::string& text : command.models.empty() ? usual : command.models)
    variants.push_back(parse_variant(text, settings));
  check_output("--out", command.out, {command.task.data, command.task.config});
  Progress progress(command.task.quiet);
  const Comparison comparison = compare(read_table(command.task.data, settings.read), settings, variants,
                                        command.seeds, progress.observer());
  progress.print_notes(comparison.notes);
  fmt::print("{}", comparison_table(comparison));
  if (!command.out.empty()) write_file(command.out, comparison_csv(comparison));
}

void run(const PredictCommand& command) {
  warm_up_heap();
  const Model model = Model::load(command.model);
  const std::vector<fs::path> inputs{command.data, command.model};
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
  if (!command.attention.empty()) write_file(command.attention, forecast.attention_csv());
  command.out.empty() ? fmt::print("{}", forecast.to_csv()) : write_file(command.out, forecast.to_csv());
}

void run(const BacktestCommand& command) {
  const Model model = Model::load(command.model);
  check_output("--out", command.out, {command.data, command.model});
  const Settings settings = settings_for(model, command.assignments);
  Progress progress(command.quiet);
  const Backtest result = backtest(model, read_table(command.data, settings.read),
                                   {command.from, command.stride, command.refit_every, !command.out.empty()},
                                   settings, progress.observer());
  progress.print_notes(result.notes);
  if (!command.out.empty()) write_file(command.out, result.csv);
  fmt::print("{}", score_table(result.scores, result.span, model.schema()));
}

void run(const ExportCommand& command) {
  if (command.onnx.empty()) throw InputError("--onnx is empty. Name the file to write.");
  check_output("--onnx", command.onnx, {command.model});
  std::string bytes;
  load_onnx_module()(&command, &bytes);
  write_file(command.onnx, std::move(bytes));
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
    fmt::print("{}{}{}\n    {}. Takes {}.\n", setting.key, has_default ? " = " + value : "",
               setting.flag.empty() ? "" : "  (--" + setting.flag + ")", setting.help, setting.allowed());
  }
}

}  // namespace tidegate::tools
