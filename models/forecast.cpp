#include <tidegate/models/forecast.hpp>

#include <fmt/format.h>

#include <tidegate/core/support/csv.hpp>
#include <tidegate/core/support/error.hpp>
#include <tidegate/datasets/windows.hpp>

namespace tidegate {
namespace {

std::vector<Forecast::Attention> attention_at(const Model& model, const Tables& tables,
                                              const std::vector<int32_t>& origins,
                                              const kernels::BackendPtr& backend) {
  const Batches batches(tables, model, 1, origins.size());
  const ModelOutput output = model.one_pass(batches.window());
  if (!output.attention) return {};
  Program program(place(model.parameters().trainable(), backend), {.outputs = {output.attention}});
  batches.start(program, origins);
  std::vector<Forecast::Attention> all;
  for (const int32_t origin : origins) {
    program.run();
    const Series& series = tables.data->series_of(origin);
    all.push_back({series.name, {}, program.values(output.attention)});
    for (Index back = output.attention.size(2) - 1; back >= 0; --back) {
      all.back().times.push_back(series.time_text(origin - back * output.steps_per_position));
    }
  }
  return all;
}

}  // namespace

Tables prepare_for(const Model& model, Table table) {
  const Settings& settings = model.settings();
  return Tables(
      prepare(std::move(table), model.schema(), {settings.horizon, settings.gap}, settings.lookback));
}

void append_all(Forecast& forecast, const WindowForecast& window, const Dataset& data) {
  for (int target = 0; target < data.schema.target_count(); ++target)
    append(forecast.traces.emplace_back(), window, data, target);
}

Forecast predict(const Model& model, const Tables& tables, const kernels::BackendPtr& backend) {
  const Dataset& data = *tables.data;
  const std::vector<int32_t> origins = forecast_origins(data, model.settings().lookback);
  if (const std::string lack = lacking_future(model, data); !lack.empty()) throw InputError(lack);
  Forecast forecast{!data.schema.series.empty(),
                    model.calibration.levels,
                    {},
                    attention_at(model, tables, origins, backend),
                    data.notes};
  forecast_windows(model, tables, origins, backend,
                   [&](const WindowForecast& window) { append_all(forecast, window, data); });
  return forecast;
}

Forecast predict(const Model& model, Table table, const kernels::BackendPtr& backend) {
  return predict(model, prepare_for(model, std::move(table)), backend);
}

Forecast predict(const Model& model, const std::filesystem::path& file, const kernels::BackendPtr& backend) {
  return predict(model, read_table(file, model.schema().read_options), backend);
}

std::string lacking_future(const Model& model, const Dataset& data) {
  return model.schema().count(InputColumn::Kind::future) > 0 ? missing_future(data) : "";
}

std::string series_cell(bool has_series, const std::string& name) {
  return has_series ? csv_text(name) + ',' : "";
}

std::string forecast_header(const std::vector<double>& levels) {
  std::string header = "forecast";
  for (const double level : levels) header += fmt::format(",lo{0},hi{0}", level);
  return header + '\n';
}

std::string forecast_cells(const Trace& trace, size_t time) {
  std::string cells = fmt::to_string(trace.forecast[time]);
  for (const Band& band : trace.bands) cells += fmt::format(",{},{}", band.low[time], band.high[time]);
  return cells + '\n';
}

std::string Forecast::to_csv() const {
  std::string csv = series_cell(has_series) + "time,target," + forecast_header(levels);
  for (const Trace& trace : traces) {
    for (size_t i = 0; i < trace.times.size(); ++i) {
      csv += fmt::format("{}{},{},{}", series_cell(has_series, trace.series), trace.times[i],
                         csv_text(trace.target), forecast_cells(trace, i));
    }
  }
  return csv;
}

std::string Forecast::attention_csv() const {
  std::string csv = series_cell(has_series) + "step,time,weight\n";
  for (const auto& [series, times, weights] : attention) {
    for (size_t i = 0; i < weights.size(); ++i) {
      const std::string step = weights.size() == times.size() ? "all" : std::to_string(i / times.size() + 1);
      csv += fmt::format("{}{},{},{:.6g}\n", series_cell(has_series, series), step, times[i % times.size()],
                         weights[i]);
    }
  }
  return csv;
}

}  // namespace tidegate
