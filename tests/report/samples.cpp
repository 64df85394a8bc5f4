#include <tidegate/tests/report/samples.hpp>

#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <numbers>
#include <random>

using tidegate::Band;
using tidegate::Report;
using tidegate::Trace;

namespace {

/// Actual values up to `actual_end`, and forecasts from `forecast_start`.
Trace load_trace(int rows, int actual_end, int forecast_start, double scale) {
  std::mt19937 random(rows);
  std::normal_distribution noise(0.0, 0.06);
  Trace trace{.target = "load_mw", .times = hours(rows, "+01:00"), .bands = {{80}, {95}}};
  for (int row = 0; row < rows; ++row) {
    const double angle = 2 * std::numbers::pi * row / 24;
    const double usual = 2 - 0.5 * std::cos(angle) - 0.2 * std::sin(2 * angle) + 0.2 * std::sin(angle / 7);
    const bool is_missing = row >= actual_end || (row >= 30 && row < 36);
    trace.actual.push_back(is_missing ? NAN : scale * (usual + noise(random)));
    trace.forecast.push_back(row < forecast_start ? NAN : scale * usual);
    for (Band& band : trace.bands) {
      const double half_width = scale * (band.level - 60) / 160 * (1 + 0.3 * std::sin(angle));
      band.low.push_back(trace.forecast.back() - half_width);
      band.high.push_back(trace.forecast.back() + half_width);
    }
  }
  return trace;
}

Report::Scores scores(const std::string& name, double mae, int horizon, double scale) {
  Report::Scores result{name, mae * scale, 1.3 * mae * scale, 50 * mae, 9 * mae};
  for (int step = 1; step <= horizon; ++step) {
    result.mae_per_step.push_back(mae * scale * (0.5 + 0.75 * std::sqrt(1.0 * step / horizon)));
  }
  return result;
}

}  // namespace

std::vector<std::string> hours(int count, const std::string& offset) {
  using namespace std::chrono;
  std::vector<std::string> times;
  for (int hour = 0; hour < count; ++hour) {
    const year_month_day date{sys_days(2024y / March / 1) + days(hour / 24)};
    times.push_back(fmt::format("{}-{:02}-{:02}T{:02}:00:00{}", int(date.year()), unsigned(date.month()),
                                unsigned(date.day()), hour % 24, offset));
  }
  return times;
}

Report full_report(int horizon, int traces, double scale) {
  Report report{.source = "grid_load.csv", .step = "1 hour", .targets = {"load_mw"}, .horizon = horizon};
  report.series_count = traces;
  report.verdict = "bigru beats the best baseline, ridge: its MAE is 12.7% lower.";
  report.beats_baselines = true;
  report.scores = {scores("bigru", 0.062, horizon, scale), scores("naive", 0.31, horizon, scale),
                   scores("seasonal_naive", 0.118, horizon, scale), scores("ridge", 0.071, horizon, scale)};
  report.coverage = {{80, 81.3}, {95, 90.2}};
  const int history = std::max(72, 3 * horizon);
  report.forecasts.assign(traces, load_trace(history + horizon, history, history, scale));
  report.tests.assign(traces, load_trace(history, history, 0, scale));
  for (int i = 0; traces > 1 && i < traces; ++i) {
    report.forecasts[i].series = report.tests[i].series = fmt::format("Region {}", i + 1);
  }
  for (int epoch = 1; epoch <= 22; ++epoch) {
    report.train_loss.push_back(0.1 + 0.3 / epoch);
    report.validation_loss.push_back(0.12 + 0.25 / epoch + 0.0013 * epoch);
  }
  report.best_epoch = 14;
  report.search = {.summary = "A particle swarm made 5 trials.",
                   .measure = "MAE",
                   .dimensions = {{"train.learning_rate", "0.0001 to 0.005, log", "0.001", "0.00231"}},
                   .fitness = {NAN, 0.4, 0.5, NAN, 0.3},
                   .best = {NAN, 0.4, 0.4, 0.4, 0.3},
                   .winner = 4};
  report.attention_times = hours(48);
  for (int step = 0; step < horizon; ++step) {
    for (int time = 0; time < 48; ++time) {
      report.attention.push_back((1 + std::cos(2 * std::numbers::pi * (time - step) / 24)) / 48);
    }
  }
  report.parts = {{"training", "2022-01-01T00:00:00", "2023-07-10T11:00:00", 13236},
                  {"validation", "2023-07-10T12:00:00", "2023-11-06T13:00:00", 2835},
                  {"test", "2023-11-06T14:00:00", "2024-03-03T23:00:00", 2841}};
  report.caveats = {"The scores assume that temperature was known perfectly in advance."};
  report.notes = {"6 missing values of load_mw were filled, and are not scored.", "2 rows were merged."};
  report.facts = {{"Model", "bigru"}, {"Inputs", "load_mw, temperature, wind"}, {"Parameters", "104,216"}};
  return report;
}

Report bare_report() {
  Report report{.source = "counts.csv", .step = "1 step", .targets = {"y"}, .horizon = 1};
  report.verdict = "There is no test part, so there are no scores.";
  report.forecasts = {{.target = "y", .times = {"7", "8", "9", "10", "11"}, .actual = {5, 5, 5, NAN, 5}}};
  return report;
}

Report report_naming(const std::string& text) {
  Report report = full_report();
  report.source = report.step = report.verdict = text;
  report.targets = report.caveats = report.notes = {text};
  report.facts = {{text, text}};
  report.search.dimensions = {{text, text, text, text}};
  report.parts = {{text, text, text, 1}};
  report.scores[0].name = report.scores[1].name = report.attention_times[0] = text;
  for (Trace* trace : {&report.forecasts[0], &report.tests[0]}) {
    trace->series = trace->target = trace->times.back() = text;
  }
  return report;
}
