// The median time of the very step that `fit` takes, from gathering the windows to updating the weights.

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include <tidegate/bench/support/peak.hpp>
#include <tidegate/bench/support/profiler.hpp>
#include <tidegate/bench/support/stopwatch.hpp>
#include <tidegate/models/fit.hpp>
#include <tidegate/models/settings/defaults.hpp>

namespace {

using namespace tidegate;

/// The settings of a name such as "W1" or "mlp", followed by any ":key=value". `columns` counts the inputs.
Settings parse_workload(const std::string& text) {
  static const std::map<std::string, std::string> presets{{"W1", "preset=bigru:columns=4"},
                                                          {"W2", "preset=pso_bigru:columns=6"},
                                                          {"W3", "preset=attention_gru:columns=1"},
                                                          {"W4", "preset=transformer_bigru:columns=7"}};
  const std::string name = text.substr(0, text.find(':'));
  const std::string start = presets.contains(name) ? presets.at(name) : "columns=7:horizon=24:model=" + name;
  std::vector<Assignment> assignments{{"target", {"x0"}}};
  int columns = 0;
  for (const std::string& part : CLI::detail::split(start + text.substr(name.size()), ':')) {
    const Assignment assignment = parse_assignment(part);
    if (assignment.key == "columns") {
      columns = std::stoi(assignment.values[0]);
    } else {
      assignments.push_back(assignment);
    }
  }
  Settings settings = make_settings(assignments);
  settings.data.features.clear();
  for (int i = 1; i < columns; ++i) settings.data.features.push_back(fmt::format("x{}", i));
  return settings;
}

/// Hourly rows.
Table noise(const std::vector<std::string>& features) {
  Random random(0);
  std::string text = "time,x0";
  for (const std::string& name : features) text += "," + name;
  for (std::time_t hour = 0; hour < 10000; ++hour) {
    text += fmt::format("\n{:%F %R},{}", fmt::gmtime(3600 * hour),
                        fmt::join(random.uniform_values(features.size() + 1), ","));
  }
  return parse_table(text);
}

double step_ms(const Settings& settings, const kernels::BackendPtr& backend, double seconds) {
  const Tables tables = prepare_tables(noise(settings.data.features), settings);
  const Model model(resolve_settings(settings, *tables.data), tables.data->schema);
  std::vector<int32_t> origins = make_windows(*tables.data, model.settings().lookback).train;
  Random(0).shuffle(origins);

  const Batches batches(tables, model, model.settings().train.batch_size, origins.size());
  TrainStep step = make_train_step(model, batches, place(model.parameters().trainable(), backend));
  // A GPU returns before its work is done, so its steps are timed in groups that end in a download.
  const Index group = backend->on_host() ? 1 : 50;
  const auto take_steps = [&] {
    for (Index i = 0; i < group; ++i) step.run();
    if (step.take_progress().diverged > 0) throw std::runtime_error("a step was not finite");
  };
  std::vector<double> times;
  Index left = 0;
  for (const Stopwatch all; times.size() < 3 || all.seconds() < seconds; left -= group) {
    if (left < group) left = batches.start(step, origins);
    times.push_back(1e3 * bench::seconds_of(take_steps) / static_cast<double>(group));
  }
  return bench::median(times);
}

}  // namespace

int main(int count, char** arguments) try {
  CLI::App app("Times a training step, and prints JSON.");
  std::vector<std::string> names;
  Settings compute{.device = "cpu"};
  double seconds = 1;
  bool profiles = false;
  app.add_option("WORKLOAD", names, "W1 to W4 or a model, then any settings: W1:hidden=256:columns=30")
      ->required();
  app.add_option("--threads", compute.threads)->check(CLI::PositiveNumber);
  app.add_option("--device", compute.device)->check(CLI::IsMember({"cpu", "cuda"}));
  app.add_option("--precision", compute.precision)->check(CLI::IsMember({"fp32", "bf16"}));
  app.add_option("--seconds", seconds, "For each workload");
  app.add_flag("--profile", profiles, "Print the time of each kernel call on the CPU to stderr");
  CLI11_PARSE(app, count, arguments);

  const kernels::BackendPtr backend = forecasting_backend(compute);
  std::vector<std::string> times(names.size()), gflop(names.size());
  for (size_t i = 0; i < names.size(); ++i) {
    const auto profiler = std::make_shared<bench::Profiler>(backend, profiles);
    times[i] = fmt::format(R"("{}": {:.5})", names[i], step_ms(parse_workload(names[i]), profiler, seconds));
    gflop[i] = fmt::format(R"("{}": {:.5})", names[i], profiler->gflop());
    if (profiles) fmt::print(stderr, "{}\n{}\n", names[i], profiler->table());
  }
  fmt::print("{{\"kernels\": \"{}\", \"peak_gflops\": {:.5}, \"step_ms\": {{{}}}, \"gflop\": {{{}}}}}\n",
             backend->name(), backend->on_host() ? bench::measure_peak_gflops(backend->threads()) : 0,
             fmt::join(times, ", "), fmt::join(gflop, ", "));
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
