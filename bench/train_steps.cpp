// tidegate's side of versus_pytorch.py: the median time of the very step that `fit` takes for each preset,
// from gathering the windows to updating the weights.

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include <tidegate/bench/support/peak.hpp>
#include <tidegate/bench/support/stopwatch.hpp>
#include <tidegate/models/fit.hpp>
#include <tidegate/models/settings/defaults.hpp>

namespace {

using namespace tidegate;

struct Workload {
  const char* preset;
  int columns;
};

const std::map<std::string, Workload>& workloads() {
  static const std::map<std::string, Workload> all{{"W1", {"bigru", 4}},
                                                   {"W2", {"pso_bigru", 6}},
                                                   {"W3", {"attention_gru", 1}},
                                                   {"W4", {"transformer_bigru", 7}}};
  return all;
}

Table noise(const std::vector<std::string>& columns) {
  Random random(0);
  std::string text = fmt::format("{}\n", fmt::join(columns, ","));
  for (int row = 0; row < 20000; ++row)
    text += fmt::format("{}\n", fmt::join(random.uniform_values(columns.size()), ","));
  return parse_table(text, {.time = {"none"}});
}

double step_ms(const Workload& workload, const kernels::BackendPtr& backend, double seconds) {
  std::vector<std::string> columns(workload.columns);
  for (size_t i = 0; i < columns.size(); ++i) columns[i] = fmt::format("x{}", i);
  Settings settings = preset_settings(workload.preset);
  settings.data.targets = {columns[0]};
  if (columns.size() > 1) settings.data.features.assign(columns.begin() + 1, columns.end());
  const Tables tables = prepare_tables(noise(columns), settings);
  const Model model(resolve_settings(settings, *tables.data), tables.data->schema);
  std::vector<int32_t> origins = make_windows(*tables.data, settings.lookback, settings.horizon).train;
  Random(0).shuffle(origins);

  const Batches batches(tables, model, settings.train.batch_size, origins.size());
  TrainStep step = make_train_step(model, batches, place(model.parameters().trainable(), backend));
  // A GPU returns before its work is done, so its steps are timed in groups that end in a download.
  const Index group = backend->on_host() ? 1 : 50;
  const auto take_steps = [&] {
    for (Index i = 0; i < group; ++i) step.run();
    if (step.take_progress().diverged > 0) throw std::runtime_error("a step was not finite");
  };
  std::vector<double> times;
  Index left = 0;
  for (const Stopwatch all; times.size() < 5 || all.seconds() < seconds; left -= group) {
    if (left < group) left = batches.start(step, origins);
    times.push_back(1e3 * bench::seconds_of(take_steps) / static_cast<double>(group));
  }
  return bench::median(times);
}

}  // namespace

int main(int count, char** arguments) try {
  CLI::App app("Times the presets' training step, and prints JSON.");
  std::vector<std::string> names;
  Settings settings{.device = "cpu"};
  double seconds = 1;
  app.add_option("WORKLOAD", names)->required()->check(CLI::IsMember(workloads()));
  app.add_option("--threads", settings.threads)->check(CLI::PositiveNumber);
  app.add_option("--device", settings.device)->check(CLI::IsMember({"cpu", "cuda"}));
  app.add_option("--seconds", seconds, "For each workload");
  CLI11_PARSE(app, count, arguments);

  const kernels::BackendPtr backend = forecasting_backend(settings);
  std::vector<std::string> results(names.size());
  for (size_t i = 0; i < names.size(); ++i) {
    results[i] = fmt::format(R"("{}": {})", names[i], step_ms(workloads().at(names[i]), backend, seconds));
  }
  fmt::print("{{\"kernels\": \"{}\", \"peak_gflops\": {}, \"step_ms\": {{{}}}}}\n", backend->name(),
             backend->on_host() ? bench::measure_peak_gflops(backend->threads()) : 0,
             fmt::join(results, ", "));
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
