#include <tidegate/models/fit_report.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace tidegate {
namespace {

constexpr size_t kMostTraces = 6;

/// Calls visit(series, target) for the traces that the report shows.
template <class Visit>
void for_each_shown(const Dataset& data, Visit visit) {
  const size_t targets = data.schema.target_count();
  for (size_t i = 0; i < std::min(kMostTraces, data.series.size() * targets); ++i)
    visit(data.series[i / targets], i % targets);
}

/// Adds rows that have no forecast.
void append_actuals(Trace& trace, const Dataset& data, const Series& series, int target, RowRange rows) {
  for (int row = rows.begin; row < rows.end; ++row) {
    trace.times.push_back(series.time_text(row));
    trace.actual.push_back(
        row < series.rows.end ? data.observed[size_t{1} * row * data.schema.target_count() + target] : NAN);
    trace.forecast.push_back(NAN);
    for (Band& band : trace.bands) {
      band.low.push_back(NAN);
      band.high.push_back(NAN);
    }
  }
}

/// The last few hundred steps of the test part, from windows that do not overlap.
Trace test_trace(const FitResult& result, const Tables& tables, const Series& series, int target) {
  const Dataset& data = *tables.data;
  const std::vector<int32_t>& test = result.windows.test;
  const auto first = std::ranges::lower_bound(test, series.block.begin),
             end = std::ranges::lower_bound(test, series.block.end);
  std::vector<int32_t> origins;
  const int span = std::max(240, 7 * data.horizon);
  for (auto origin = end; origin != first && end[-1] - origin[-1] < span; --origin) {
    if (origins.empty() || origin[-1] + data.horizon <= origins.back()) origins.push_back(origin[-1]);
  }
  std::ranges::reverse(origins);
  Trace trace;
  int next_row = 0;
  forecast_windows(result.model, tables, origins, cpu_backend(result.model.settings()),
                   [&](const WindowForecast& window) {
                     if (!trace.times.empty())
                       append_actuals(trace, data, series, target, {next_row, window.first_row});
                     append(trace, window, data, target);
                     next_row = window.first_row + data.horizon;
                   });
  return trace;
}

Report::Scores summary(const Scoreboard::Entry& entry) {
  const Scores& scores = entry.scores;
  Report::Scores row{entry.name, scores.judged_mae(), scores.judged_rmse(), scores.smape, scores.mase};
  for (const Errors& step : scores.per_step) row.mae_per_step.push_back(scores.judged_mae(step));
  return row;
}

std::vector<std::string> caveats(const FitResult& result, const Dataset& data) {
  const Settings& settings = result.model.settings();
  std::vector<std::string> all;
  if (!settings.data.future.empty()) {
    all.push_back(
        fmt::format("The scores assume that {} will be known perfectly. Where forecasts of them stand in, "
                    "errors will be larger.",
                    fmt::join(settings.data.future, ", ")));
  }
  constexpr size_t kEnoughWindows = 30;
  const size_t apart = (result.windows.test.size() + data.horizon - 1) / data.horizon;
  if (apart > 0 && apart < kEnoughWindows) {
    all.push_back(fmt::format(
        "The test part is short (forecasts that do not overlap: {}), so its scores are rough.", apart));
  }
  return all;
}

std::vector<std::pair<std::string, std::string>> facts(const FitResult& result) {
  const Settings& settings = result.model.settings();
  std::vector<std::pair<std::string, std::string>> all{
      {"Model", settings.model.name},
      {"Inputs", describe_inputs(result.model.schema())},
      {"Steps of history read", std::to_string(settings.lookback)},
      {"Steps forecast", settings.gap > 0
                             ? fmt::format("{}, after a gap of {}", settings.horizon, settings.gap)
                             : std::to_string(settings.horizon)},
      {"Trained parameters", std::to_string(result.model.parameters().trainable_count())},
      {"Training", fmt::format("{} epochs in {:.1f} s on {}", result.training.epochs.size(),
                               result.training.seconds, result.kernels)}};
  if (result.candidates.empty()) return all;
  all.back().second =
      fmt::format("{} candidates in {:.1f} s on {}; the curves are those of the network that weighs most",
                  result.candidates.size(), result.training.seconds, result.kernels);
  for (const Candidate& candidate : result.candidates) {
    all.emplace_back(
        candidate.weight > 0 ? fmt::format("{:.0f}% of the blend", 100 * candidate.weight) : "Left out",
        fmt::format("{}, with a scaled validation error of {:.4g}", candidate.name,
                    candidate.validation_error));
  }
  return all;
}

}  // namespace

Report describe_fit(const FitResult& result, const Tables& tables) {
  const Dataset& data = *tables.data;
  const Scores& scores = result.test.model.scores;
  Report report{.source = std::filesystem::path(data.source).filename(),
                .step = data.schema.step.words(),
                .targets = result.model.settings().data.targets,
                .series_count = data.series.size(),
                .horizon = data.horizon,
                .verdict = result.test.verdict(),
                .beats_baselines = result.test.beats_baselines(),
                .scaled = scores.is_scaled(),
                .best_epoch = result.training.best_epoch,
                .parts = result.parts,
                .caveats = caveats(result, data),
                .facts = facts(result)};
  for (const Epoch& epoch : result.training.epochs) {
    report.train_loss.push_back(epoch.train_loss);
    report.validation_loss.push_back(epoch.validation_loss);
  }
  if (scores.labels == 0) return report;
  report.scores = {summary(result.test.model)};
  for (const Scoreboard::Entry& baseline : result.test.baselines) report.scores.push_back(summary(baseline));
  for (const auto& [level, share] : scores.coverage) report.coverage.push_back({level, 100 * share});
  for_each_shown(data, [&](const Series& series, int target) {
    report.tests.push_back(test_trace(result, tables, series, target));
  });
  std::erase_if(report.tests, [](const Trace& trace) { return trace.times.empty(); });
  return report;
}

void add_forecast(Report& report, const FitResult& result, const Dataset& data) {
  const Forecast& forecast = result.forecast;
  for_each_shown(data, [&](const Series& series, int target) {
    const size_t number = report.forecasts.size();
    Trace& trace = report.forecasts.emplace_back(Trace{series.name, data.schema.columns[target].name});
    for (const double level : forecast.levels) trace.bands.push_back({level});
    const int first = std::max(series.rows.begin, series.rows.end - std::max(36, 3 * data.horizon));
    append_actuals(trace, data, series, target, {first, series.rows.end + data.gap});
    if (forecast.traces.empty()) return;
    const Trace& ahead = forecast.traces[number];
    trace.times.append_range(ahead.times);
    trace.actual.append_range(ahead.actual);
    trace.forecast.append_range(ahead.forecast);
    for (size_t i = 0; i < trace.bands.size(); ++i) {
      trace.bands[i].low.append_range(ahead.bands[i].low);
      trace.bands[i].high.append_range(ahead.bands[i].high);
    }
  });
  if (!forecast.attention.empty()) {
    report.attention_times = forecast.attention[0].times;
    report.attention = forecast.attention[0].weights;
  }
  report.notes = result.notes;
}

}  // namespace tidegate
