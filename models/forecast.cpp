#include <tidegate/models/forecast.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <tidegate/core/support/csv.hpp>
#include <tidegate/core/support/error.hpp>
#include <tidegate/datasets/windows.hpp>

namespace tidegate {
namespace {

/// Takes a network's output to the targets' own units, within what is physically possible.
class Unscaler {
 public:
  Unscaler(const Model& model, const Dataset& data)
      : model_(model), data_(data), targets_(data.schema.target_count()), negative_rows_(targets_) {
    for (size_t cell = 0; cell < data.observed.size(); ++cell) {
      if (data.observed[cell] < 0) negative_rows_[cell % targets_].push_back(cell / targets_);
    }
  }

  void operator()(int32_t origin, std::span<const float> scaled, std::span<double> values) const {
    for (size_t target = 0; target < targets_; ++target) {
      const InputColumn& column = model_.schema().columns[target];
      const double low =
          stays_positive(origin, target) ? std::max(0.0, column.limits.low) : column.limits.low;
      for (size_t i = target; i < values.size(); i += targets_) {
        if (!std::isfinite(scaled[i])) {
          throw InputError(
              fmt::format("{}: the values up to {} are too far from the training data's to forecast from. "
                          "Check their units, or mark them with --limits or --missing.",
                          data_.source, data_.time_text(origin)));
        }
        values[i] = std::min(std::max(scaled[i] * column.scale + column.offset, low), column.limits.high);
      }
    }
  }

 private:
  bool stays_positive(int32_t origin, size_t target) const {
    const Settings& settings = model_.settings();
    const auto next = std::ranges::upper_bound(negative_rows_[target], origin - settings.lookback);
    return settings.floor_at_zero && model_.schema().columns[target].never_negative &&
           (next == negative_rows_[target].end() || *next > origin);
  }

  const Model& model_;
  const Dataset& data_;
  size_t targets_;
  std::vector<std::vector<int32_t>> negative_rows_;
};

/// Drops the digits that are only float32's rounding, so that a repeated 12 is not 12.0000005.
double tidy(double value, const InputColumn& column) {
  const double per_unit = std::pow(10.0, 5 - std::floor(std::log10(column.deviation)));
  const double rounded = per_unit >= 1 ? std::round(value * per_unit) / per_unit : std::round(value);
  return std::clamp(rounded, column.limits.low, column.limits.high) + 0.0;
}

void add_attention(const Model& model, const Tables& tables, int32_t origin,
                   const kernels::BackendPtr& backend, Forecast& forecast) {
  const Batches batches(tables, model, 1, 1);
  const NetworkOutput output = model.one_pass(batches.window());
  if (!output.attention) return;
  Program program(place(model.parameters().trainable(), backend), {.outputs = {output.attention}});
  batches.start(program, {&origin, 1});
  program.run();
  forecast.attention = program.values(output.attention);
  for (Index back = output.attention.size(2) - 1; back >= 0; --back) {
    forecast.attention_times.push_back(tables.data->time_text(origin - back * output.steps_per_position));
  }
}

}  // namespace

void forecast_windows(const Model& model, const Tables& tables, std::span<const int32_t> origins,
                      const kernels::BackendPtr& backend, const ForecastVisitor& visit) {
  if (origins.empty()) return;
  const Batches batches(tables, model, inference_batch(*backend), origins.size());
  const Tensor forecast = model.forecast(batches.window()).forecast;
  Program program(place(model.parameters().trainable(), backend), {.outputs = {forecast}});
  const Unscaler unscale(model, *tables.data);
  std::vector<float> scaled(forecast.count());
  std::vector<double> values(forecast.count() / batches.batch_size());
  batches.start(program, origins);
  for (size_t i = 0; i < origins.size(); ++i) {
    const size_t row = i % batches.batch_size();
    if (row == 0) {
      program.run();
      program.read(forecast, scaled);
    }
    unscale(origins[i], std::span(scaled).subspan(row * values.size(), values.size()), values);
    visit(origins[i], values);
  }
}

Forecast predict(const Model& model, const Tables& tables, const kernels::BackendPtr& backend) {
  const Dataset& data = *tables.data;
  const int32_t origin = forecast_origin(data, model.settings().lookback);
  const std::span targets = std::span(model.schema().columns).first(model.schema().target_count());
  Forecast forecast{.notes = data.notes};
  for (int step = 1; step <= model.settings().horizon; ++step)
    forecast.times.push_back(data.time_text(origin + step));
  for (const InputColumn& target : targets) forecast.targets.push_back(target.name);
  forecast_windows(model, tables, {&origin, 1}, backend, [&](int32_t, std::span<const double> values) {
    for (size_t i = 0; i < values.size(); ++i)
      forecast.values.push_back(tidy(values[i], targets[i % targets.size()]));
  });
  add_attention(model, tables, origin, backend, forecast);
  return forecast;
}

Forecast predict(const Model& model, Table table, const kernels::BackendPtr& backend) {
  return predict(model, Tables(prepare(std::move(table), model.schema(), model.settings().horizon)), backend);
}

Forecast predict(const Model& model, const std::filesystem::path& file, const kernels::BackendPtr& backend) {
  return predict(model, read_table(file, model.schema().read_options), backend);
}

std::string Forecast::to_csv() const {
  std::string csv = "time,target,forecast\n";
  for (size_t target = 0; target < targets.size(); ++target) {
    for (size_t step = 0; step < times.size(); ++step) {
      csv += fmt::format("{},{},{}\n", times[step], csv_text(targets[target]),
                         values[step * targets.size() + target]);
    }
  }
  return csv;
}

std::string Forecast::attention_csv() const {
  const size_t positions = attention_times.size();
  std::string csv = "step,time,weight\n";
  for (size_t i = 0; i < attention.size(); ++i) {
    const std::string step = attention.size() == positions ? "all" : std::to_string(i / positions + 1);
    csv += fmt::format("{},{},{:.6g}\n", step, attention_times[i % positions], attention[i]);
  }
  return csv;
}

}  // namespace tidegate
