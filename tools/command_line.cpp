#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include <tidegate/core/support/error.hpp>
#include <tidegate/kernels/cuda.hpp>
#include <tidegate/models/front_end.hpp>
#include <tidegate/tools/commands.hpp>
#include <tidegate/tools/console.hpp>
#include <tidegate/tools/search_command.hpp>

namespace tidegate::tools {
namespace {

constexpr int kBadInput = 2, kOtherFailure = 1;
using Texts = std::vector<std::string>;

/// An option that takes one value each time that it is given.
CLI::Option* add_repeatable(CLI::App& app, const std::string& name,
                            const std::function<void(const Texts&)>& take, const std::string& help) {
  return app.add_option_function<Texts>(name, take, help)->allow_extra_args(false);
}

/// A flag for each setting that declares one and that `wanted` accepts.
void add_setting_flags(CLI::App& app, std::vector<Assignment>& to, bool (*wanted)(const Setting&)) {
  Settings defaults;
  for (const Setting& setting : declare(defaults)) {
    if (setting.flag.empty() || !wanted(setting)) continue;
    if (std::holds_alternative<bool*>(setting.member)) {
      app.add_flag_callback(
          "--" + setting.flag, [&to, key = setting.key] { to.push_back({key, {"true"}}); }, setting.help);
      continue;
    }
    const auto take = [&to, key = setting.key, is_list = setting.is_list()](const Texts& values) {
      to.push_back({key, is_list ? values : Texts{values.back()}});
    };
    const std::string choices =
        setting.choices.empty() ? "" : fmt::format(": {}", fmt::join(setting.choices, ", "));
    add_repeatable(app, "--" + setting.flag, take, setting.help + choices)
        ->option_text(setting.is_list()        ? "A,B"
                      : setting.range.high > 0 ? "N"
                                               : "NAME");
  }
}

void add_inspect(CLI::App& app, InspectCommand& command) {
  CLI::App& inspect = *app.add_subcommand("inspect", "Show how a file is read, or what a model holds");
  inspect.add_option("DATA|MODEL", command.path, "A CSV or XLSX file, a model file or a run folder")
      ->required();
  inspect.add_flag("--json", command.json, "Print JSON");
  inspect.add_option("--target", command.target, "The column to find a season in and to suggest")
      ->option_text("NAME");
  add_setting_flags(inspect, command.assignments, [](const Setting& setting) {
    return is_about_reading(setting) || setting.flag == "series";
  });
  inspect.callback([&] { run(command); });
}

void add_task(CLI::App& app, Task& task) {
  app.add_option("DATA", task.data, "A CSV or XLSX file, or - for standard input")->required();
  add_setting_flags(app, task.assignments, [](const Setting&) { return true; });
  app.add_option("--config", task.config, "Settings as YAML; flags override them")->option_text("FILE");
  const auto take = [&task](const Texts& texts) {
    for (const std::string& text : texts) task.assignments.push_back(parse_assignment(text));
  };
  add_repeatable(app, "--set", take, "Any setting; `tidegate settings` lists them")->option_text("KEY=VALUE");
  app.add_flag("--quiet", task.quiet, "Show no progress");
}

void add_fit(CLI::App& app, FitCommand& command) {
  CLI::App& fit = *app.add_subcommand("fit", "Train a model, score it beside the baselines, and save it");
  add_task(fit, command.task);
  fit.add_option("--out", command.out, "The run folder; by default a new one under runs/")
      ->option_text("DIR");
  fit.add_flag("--force", command.force, "Replace a finished run");
  fit.callback([&] { run(command); });
}

void add_model(CLI::App& app, std::string& model) {
  app.add_option("MODEL", model, "A model file, or the run folder that holds it")->required();
}

bool may_differ_from_training(const Setting& setting) {
  return is_about_reading(setting) || setting.key.starts_with("compute.");
}

/// The arguments of a command that applies a saved model to a file.
void add_model_and_data(CLI::App& app, std::string& model, std::string& data,
                        std::vector<Assignment>& assignments) {
  add_model(app, model);
  app.add_option("DATA", data, "A CSV or XLSX file, or - for standard input")->required();
  add_setting_flags(app, assignments, may_differ_from_training);
}

void add_backtest(CLI::App& app, BacktestCommand& command) {
  CLI::App& backtest =
      *app.add_subcommand("backtest", "Score forecasts from past origins that the model has not seen");
  add_model_and_data(backtest, command.model, command.data, command.assignments);
  const CLI::Range steps(1, 1'000'000'000);
  backtest
      .add_option("--from", command.from, "The first time to forecast; by default the start of the test part")
      ->option_text("TIME");
  backtest.add_option("--stride", command.stride, "Steps between origins")->check(steps)->option_text("N");
  backtest.add_option("--refit-every", command.refit_every, "Fit afresh on all earlier rows every N steps")
      ->check(steps)
      ->option_text("N");
  backtest.add_option("--out", command.out, "Also write every forecast as CSV")->option_text("FILE");
  backtest.add_flag("--quiet", command.quiet, "Show no progress");
  backtest.callback([&] { run(command); });
}

void add_predict(CLI::App& app, PredictCommand& command) {
  CLI::App& predict = *app.add_subcommand("predict", "Forecast from the end of a file");
  add_model_and_data(predict, command.model, command.data, command.assignments);
  predict.add_option("--out", command.out, "Where to write the CSV; by default standard output")
      ->option_text("FILE");
  predict.add_option("--attention", command.attention, "Also write the attention weights as CSV")
      ->option_text("FILE");
  predict.callback([&] { run(command); });
}

void add_compare(CLI::App& app, CompareCommand& command) {
  CLI::App& compare = *app.add_subcommand("compare", "Score several models and the baselines on one split");
  add_task(compare, command.task);
  add_repeatable(
      compare, "--models", [&](const Texts& names) { command.models = names; },
      "Models, each with any settings of its own, as in gru,bigru,bigru:readout=attention")
      ->delimiter(',')
      ->option_text("A,B");
  compare.add_option("--seeds", command.seeds, "Runs of each model")
      ->check(CLI::Range(1, 1000))
      ->option_text("N");
  compare.add_option("--out", command.out, "Also write the table as CSV")->option_text("FILE");
  compare.callback([&] { run(command); });
}

void add_search(CLI::App& app, SearchCommand& command) {
  CLI::App& search =
      *app.add_subcommand("search", "Look for the settings that validate best, and save that model");
  add_task(search, command.task);
  const auto add = [&](const char* flag, const char* value, auto& to, const char* help) {
    search.add_option(flag, to, help)->option_text(value)->take_last();
  };
  SearchOptions& options = command.options;
  add("--method", "NAME", options.method, "pso, or random for as many uniform draws");
  add("--space", "FILE", command.space,
      "The settings to vary, as YAML lines like `hidden: {low: 16, high: 192}`");
  add("--particles", "N", options.particles, "Trials in an iteration (15)");
  add("--iterations", "N", options.iterations, "Iterations after the first evaluation (20)");
  add("--workers", "N", options.workers, "Trials side by side; by default one a core");
  add("--time-limit", "TIME", command.time_limit, "About how long to take, as in 90s, 30m or 1.5h");
  add("--seeds", "N", options.seeds, "Score each trial as a mean over N seeds");
  add("--subset", "SHARE", options.subset, "Train trials on this share of the windows");
  search.add_flag_callback(
      "--no-prune", [&] { options.prune = false; }, "Train hopeless trials to their end too");
  add("--out", "DIR", command.out, "The run folder; by default a new one under runs/");
  search.add_flag("--resume", options.resume, "Go on with the search in --out");
  search.add_flag("--force", options.force, "Replace a run or a search");
  search.callback([&] { run(command); });
}

void add_export(CLI::App& app, ExportCommand& command) {
  CLI::App& exporter = *app.add_subcommand("export", "Write a model for other runtimes");
  add_model(exporter, command.model);
  exporter.add_option("--onnx", command.onnx, "The ONNX file to write")->required()->option_text("FILE");
  exporter.add_flag("--scaled", command.scaled, "Leave scaling and limits out, for runtimes in float16");
  exporter.callback([&] { run(command); });
}

void add_serve(CLI::App& app, ServeCommand& command) {
  CLI::App& serve = *app.add_subcommand("serve", "Forecast over HTTP");
  add_model(serve, command.model);
  http::ServerOptions& server = command.server;
  const auto add = [&](const char* flag, auto& value, const char* unit, const char* help) {
    return serve.add_option(flag, value, fmt::format("{}; by default {}", help, value))->option_text(unit);
  };
  add("--host", server.host, "ADDRESS", "Where to listen");
  add("--port", server.port, "N", "The port, or 0 for any that is free")->check(CLI::Range(0, 65535));
  add("--max-body", server.body_megabytes, "MB", "The largest request");
  add("--timeout", server.timeout_seconds, "SECONDS", "How long a request may take to arrive");
  add_setting_flags(serve, command.assignments, may_differ_from_training);
  serve.callback([&] { run(command); });
}

int fail(const std::string& message, int status) {
  tell("error: {}\n", message);
  return status;
}

}  // namespace

int run_command_line(std::vector<std::string> arguments) {
  ignore_write_signals();
  CLI::App app("Forecasts time series with neural networks.", "tidegate");
  InspectCommand inspect;
  FitCommand fit;
  PredictCommand predict;
  BacktestCommand backtest;
  CompareCommand compare;
  SearchCommand search;
  ExportCommand exporter;
  ServeCommand serve;
  try {
    app.set_version_flag("--version", TIDEGATE_VERSION);
    app.require_subcommand(0, 1);
    add_inspect(app, inspect);
    add_fit(app, fit);
    add_predict(app, predict);
    add_backtest(app, backtest);
    add_compare(app, compare);
    add_search(app, search);
    add_export(app, exporter);
    add_serve(app, serve);
    app.add_subcommand("settings", "List every setting with its default")->callback(list_settings);
    std::ranges::reverse(arguments);
    app.parse(arguments);
    if (app.get_subcommands().empty()) return fail("Give a command.\n" + app.help(), kBadInput);
    return 0;
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::cout.flush() ? 0 : fail("Cannot write to standard output.", kOtherFailure);
  } catch (const CLI::ParseError& error) {
    return fail(fmt::format("{}. See --help.", error.what()), kBadInput);
  } catch (const InputError& error) {
    return fail(error.what(), kBadInput);
  } catch (const kernels::OutOfDeviceMemory&) {
    return fail(
        "The GPU is out of memory. Lower --batch-size, --lookback or model.hidden, or use --device cpu.",
        kOtherFailure);
  } catch (const std::bad_alloc&) {
    return fail("Out of memory. Lower --batch-size, --lookback or model.hidden.", kOtherFailure);
  } catch (const std::exception& error) {
    return fail(error.what(), kOtherFailure);
  }
}

}  // namespace tidegate::tools
