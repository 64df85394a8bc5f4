#include <tidegate/models/backtest.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include <tidegate/core/support/csv.hpp>
#include <tidegate/core/support/error.hpp>
#include <tidegate/models/detail/second_training.hpp>

namespace tidegate {
namespace {

Time first_time(const Model& model, const Dataset& data, const BacktestOptions& options) {
  const Time trained_until = data.parse_time(model.trained_until);
  if (options.from.empty()) return trained_until + 1;
  const Time from = data.parse_time(options.from);
  if (from <= trained_until && options.refit_every == 0) {
    throw InputError(fmt::format(
        "The model was trained on the data up to {}, so a backtest from {} would flatter it. Start "
        "later, or add --refit-every.",
        model.trained_until, options.from));
  }
  return from;
}

/// By series, then time: those whose window and whole horizon lie within the data. A forecast starts from
/// a target's value, as it does at the end of a file.
std::vector<int32_t> list_origins(const Dataset& data, int lookback, Time from, int stride) {
  const size_t targets = data.schema.target_count();
  std::vector<int32_t> origins;
  for (const Series& series : data.series) {
    const int first = std::max({series.row_at(from) - data.gap - 1, series.block.begin + lookback - 1,
                                series.rows.begin, series.first_origin});
    for (int row = first; row + data.gap + data.horizon < series.rows.end; row += stride) {
      const auto seen = std::span(data.observed).subspan(size_t{1} * row * targets, targets);
      if (std::ranges::all_of(seen, [](double value) { return std::isnan(value); })) continue;
      origins.push_back(row);
    }
  }
  return origins;
}

void add_rows(std::string& csv, const WindowForecast& window, const Dataset& data) {
  const std::string start =
      series_cell(!data.schema.series.empty(), window.series->name) + window.series->time_text(window.origin);
  for (int target = 0; target < data.schema.target_count(); ++target) {
    Trace trace;
    append(trace, window, data, target);
    for (size_t step = 0; step < trace.times.size(); ++step) {
      const double actual = trace.actual[step];
      csv += fmt::format("{},{},{},{},{},{}", start, trace.times[step], step + 1, csv_text(trace.target),
                         std::isnan(actual) ? "" : fmt::to_string(actual), forecast_cells(trace, step));
    }
  }
}

/// Models that were fitted on the same tables can share one preparation, as the members of a blend do.
Tables prepare_for_all(std::span<const Model> models, const Table& table) {
  std::vector<Member> members;
  members.reserve(models.size());
  for (const Model& model : models) members.push_back({"", 0, model});
  return prepare_for(Model(models[0].settings(), std::move(members)), table);
}

class Backtester {
 public:
  Backtester(const Model& model, const Table& table, const BacktestOptions& options, const Settings& compute,
             const FitObserver& observer)
      : model_(model),
        table_(table),
        options_(options),
        observer_(observer),
        recipe_(model.settings()),
        tables_(prepare_for(model, table)),
        backend_(forecasting_backend(compute)) {
    std::vector<double>& split = recipe_.data.split;
    const double training_share = split[0] / (split[0] + split[1]);
    split = {training_share, 1 - training_share, 0};
    recipe_.data.holiday_dates = model.schema().holidays;
    // Its candidates name their own.
    if (!model.members().empty()) recipe_.lookback = kAuto;
    recipe_.train.init.clear();
    recipe_.device = compute.device;
    recipe_.precision = compute.precision;
    recipe_.threads = compute.threads;
  }

  Backtest run() {
    const Dataset& data = *tables_.data;
    const std::vector<int32_t> origins =
        list_origins(data, model_.settings().lookback, first_time(model_, data, options_), options_.stride);
    if (origins.empty()) {
      throw InputError(
          fmt::format("{} has no whole horizon to backtest after {}. Give later data, or an earlier --from "
                      "with --refit-every.",
                      data.source, options_.from.empty() ? model_.trained_until : options_.from));
    }
    const auto time = [&](int32_t origin) { return data.time_of(origin); };
    const auto [first, last] = std::ranges::minmax(origins, {}, time);
    result_.span = {"backtest", data.time_text(first + data.gap + 1),
                    data.time_text(last + data.gap + data.horizon), origins.size()};
    result_.notes = data.notes;
    note_series_left_out(origins);
    if (options_.keep_forecasts) {
      result_.csv = series_cell(!data.schema.series.empty()) + "origin,time,step,target,actual," +
                    forecast_header(model_.calibration.levels);
    }

    std::vector<int32_t> rest = origins;
    while (!rest.empty()) {
      const int32_t start = std::ranges::min(rest, {}, time);
      const Time end = options_.refit_every > 0 ? data.series_of(start).time_of(start + options_.refit_every)
                                                : std::numeric_limits<Time>::max();
      std::vector<int32_t> period, later;
      for (const int32_t origin : rest) (time(origin) < end ? period : later).push_back(origin);
      forecast_period(period, data.time_text(start + 1));
      rest = std::move(later);
    }
    for (size_t i = 0; i < scorers_.size(); ++i) entries_[i].scores = scorers_[i].scores();
    result_.scores = {entries_[0], {entries_.begin() + 1, entries_.end()}};
    return std::move(result_);
  }

 private:
  void note_series_left_out(const std::vector<int32_t>& origins) {
    std::vector<std::string> names;
    for (const Series& series : tables_.data->series) {
      const auto own = std::ranges::lower_bound(origins, series.block.begin);
      if (own == origins.end() || *own >= series.block.end) names.push_back(series.name);
    }
    if (names.empty()) return;
    result_.notes.push_back(fmt::format(
        "Left out {} series, such as '{}', with no whole horizon from {} on. The model was trained on "
        "data up to {}; an earlier --from needs --refit-every.",
        names.size(), names[0], result_.span.start, model_.trained_until));
  }

  /// The model, then the baselines. Whatever is fitted here sees only the rows before `cut`.
  std::vector<Model> contenders(const std::string& cut) {
    std::vector<Model> models{model_};
    try {
      const Tables past = prepare_tables(rows_before(table_, cut, model_.schema()), recipe_);
      const auto first = std::make_shared<const Baselines>(recipe_, past, cpu_backend(recipe_));
      std::span<const Member> members;
      bool saw_validation =
          recipe_.train.refit || (recipe_.train.retrain && !is_baseline(recipe_.model.name));
      if (options_.refit_every > 0) {
        const Trained trained = fit_model(recipe_, past, observer_, nullptr, first);
        models[0] = trained.model;
        members = models[0].members();
        saw_validation = trained.retrained;
      }
      const Baselines baselines = saw_validation ? retrained(*first, members) : *first;
      for (const Baselines::Entry& baseline : baselines.entries) models.push_back(baseline.model);
      if (scorers_.empty()) scorers_.assign(models.size(), Scorer(*past.data, baselines.season));
    } catch (const InputError& error) {
      if (options_.refit_every > 0)
        throw InputError(fmt::format("Cannot refit on the rows before {}: {}", cut, error.what()));
      result_.notes.push_back(
          fmt::format("Only naive is scored beside the model, since the other baselines cannot be fitted on "
                      "the rows before {}: {}",
                      cut, error.what()));
      Settings naive = recipe_;
      naive.model.name = "naive";
      models.push_back(fit_baseline(naive, tables_, backend_));
      scorers_.assign(models.size(), Scorer(*tables_.data, 1));
    }
    return models;
  }

  void forecast_period(const std::vector<int32_t>& origins, const std::string& cut) {
    const std::vector<Model> models = contenders(cut);
    entries_.clear();
    const auto score_on = [&](const Tables& tables, size_t i) {
      entries_.push_back({models[i].settings().model.name, models[i].settings().lookback});
      forecast_windows(models[i], tables, same_rows(*tables_.data, origins, *tables.data), backend_,
                       [&](const WindowForecast& window) {
                         scorers_[i].add(window);
                         if (i == 0 && options_.keep_forecasts) add_rows(result_.csv, window, *tables.data);
                       });
    };
    score_on(options_.refit_every == 0 ? tables_ : prepare_for(models[0], table_), 0);
    const Tables of_baselines = prepare_for_all(std::span(models).subspan(1), table_);
    for (size_t i = 1; i < models.size(); ++i) score_on(of_baselines, i);
  }

  const Model& model_;
  const Table& table_;
  const BacktestOptions& options_;
  const FitObserver& observer_;
  Settings recipe_;
  Tables tables_;
  kernels::BackendPtr backend_;
  std::vector<Scorer> scorers_;
  std::vector<Scoreboard::Entry> entries_;
  Backtest result_;
};

}  // namespace

Backtest backtest(const Model& model, const Table& table, const BacktestOptions& options,
                  const Settings& compute, const FitObserver& observer) {
  if (options.stride < 1 || options.refit_every < 0)
    throw InputError("--stride and --refit-every must be at least 1.");
  return Backtester(model, table, options, compute, observer).run();
}

}  // namespace tidegate
