// tidegate's side of forecast_versus_peers.py: the median time to forecast from the last windows of a file,
// with intervals and in the target's own units. The model must read numbers alone.

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include <tidegate/bench/support/peak.hpp>
#include <tidegate/bench/support/stopwatch.hpp>
#include <tidegate/models/forecast.hpp>
#include <tidegate/models/stream.hpp>

namespace {

using namespace tidegate;

double median_ms(const std::function<void()>& work, double seconds) {
  std::vector<double> times;
  for (const Stopwatch all; times.size() < 5 || all.seconds() < seconds;)
    times.push_back(1e3 * bench::seconds_of(work));
  return bench::median(times);
}

/// As a service would: a stream takes the next raw row and forecasts, on one thread.
double one_window_ms(const Model& model, const Table& table, double seconds) {
  Stream stream(model);
  std::vector<std::vector<Cell>> rows(table.rows());
  for (const std::string& name : stream.columns()) {
    const Column& column = *std::ranges::find(table.columns, name, &Column::name);
    for (int row = 0; row < table.rows(); ++row) rows[row].emplace_back(column.number(row));
  }
  for (int row = 0; row < table.rows(); ++row) stream.push(table.times[row], rows[row]);
  size_t next = 0;
  return median_ms(
      [&] {
        stream.push(rows[next++ % rows.size()]);
        stream.forecast();
      },
      seconds);
}

/// As `backtest` does, which includes recording the model and packing its weights.
double many_windows_ms(const Model& model, Table table, int windows, const kernels::BackendPtr& backend,
                       double seconds) {
  const Tables tables = prepare_for(model, std::move(table));
  std::vector<int32_t> origins(windows);
  std::ranges::iota(origins, tables.data->series[0].rows.end - windows);
  return median_ms([&] { forecast_windows(model, tables, origins, backend, [](const WindowForecast&) {}); },
                   seconds);
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 6) throw std::invalid_argument("usage: forecast_times MODEL DATA WINDOWS THREADS SECONDS");
  const Model model = Model::load(arguments[1]);
  const Table table = read_table(arguments[2]);
  const int windows = std::stoi(arguments[3]);
  const kernels::BackendPtr backend = kernels::cpu_backend({}, std::stoi(arguments[4]));
  const double seconds = std::stod(arguments[5]);
  const double ms = windows == 1 ? one_window_ms(model, table, seconds)
                                 : many_windows_ms(model, table, windows, backend, seconds);
  fmt::print("{{\"kernels\": \"{}\", \"peak_gflops\": {}, \"ms\": {}}}\n", backend->name(),
             windows == 1 ? 0 : bench::measure_peak_gflops(backend->threads()), ms);
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
