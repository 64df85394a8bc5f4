#include <tidegate/datasets/columns.hpp>
#include <tidegate/interop/c/boundary.hpp>
#include <tidegate/models/fit.hpp>
#include <tidegate/models/front_end.hpp>
#include <tidegate/models/storage/run_folder.hpp>

using namespace tidegate;
using namespace tidegate::c;

namespace {

NamedColumn column_of(const tidegate_column& column, size_t rows) {
  const std::string name = required(column.name, "A column's name");
  if ((column.numbers != nullptr) + (column.texts != nullptr) + (column.times != nullptr) != 1)
    throw InputError("Give exactly one of numbers, texts and times for the column " + name + '.');
  if (column.numbers != nullptr) return {name, std::vector(column.numbers, column.numbers + rows)};
  if (column.times != nullptr) return {name, Times{{column.times, column.times + rows}}};
  std::vector<std::string> texts(rows);
  for (size_t row = 0; row < rows; ++row) {
    if (column.texts[row] != nullptr) texts[row] = column.texts[row];
  }
  return {name, std::move(texts)};
}

Table table_of(const tidegate_data* data, const ReadOptions& options) {
  if ((required(data, "The data")->path != nullptr) == (data->columns != nullptr))
    throw InputError("Give the data either a path or columns.");
  if (data->path != nullptr) return read_table(data->path, options);
  std::vector<NamedColumn> columns(data->column_count);
  for (size_t i = 0; i < columns.size(); ++i) columns[i] = column_of(data->columns[i], data->rows);
  return make_table(std::move(columns), options);
}

std::vector<Assignment> assignments_of(const char* const* settings) {
  std::vector<Assignment> assignments;
  for (; settings != nullptr && *settings != nullptr; ++settings)
    assignments.push_back(parse_assignment(*settings));
  return assignments;
}

/// A forecast with all that its pointers refer to.
class OwnedForecast : public tidegate_forecast {
 public:
  explicit OwnedForecast(Forecast forecast)
      : tidegate_forecast{forecast.traces[0].times.size(), forecast.traces.size(), forecast.levels.size(),
                          forecast.notes.size()},
        forecast_(std::move(forecast)),
        notes_(c_texts(forecast_.notes)) {
    for (const Trace& trace : forecast_.traces) {
      std::ranges::transform(trace.bands, std::back_inserter(bands_.emplace_back()), c_band);
      traces_.push_back({trace.series.c_str(), trace.target.c_str(),
                         times_.emplace_back(c_texts(trace.times)).data(), trace.forecast.data(),
                         bands_.back().data()});
    }
    traces = traces_.data();
    notes = notes_.data();
  }

 private:
  Forecast forecast_;
  std::vector<const char*> notes_;
  std::vector<std::vector<const char*>> times_;
  std::vector<std::vector<tidegate_band>> bands_;
  std::vector<tidegate_trace> traces_;
};

}  // namespace

const char* tidegate_last_error() { return last_error; }

tidegate_status tidegate_fit(const tidegate_data* data, const char* const* settings, tidegate_model** model) {
  return guarded([&] {
    auto& result = result_in(model);
    const Settings parsed = fit_settings(assignments_of(settings));
    result = new tidegate_model{fit(table_of(data, parsed.read), parsed).model};
  });
}

tidegate_status tidegate_load(const char* path, tidegate_model** model) {
  return guarded([&] {
    auto& result = result_in(model);
    result = new tidegate_model{Model::load(required(path, "The path"))};
  });
}

tidegate_status tidegate_save(const tidegate_model* model, const char* file) {
  return guarded([&] {
    check_outside_runs(required(file, "The file"));
    required(model, "The model")->model.save(file);
  });
}

void tidegate_free_model(tidegate_model* model) { delete model; }

tidegate_status tidegate_predict(const tidegate_model* model, const tidegate_data* data,
                                 const char* const* settings, const tidegate_forecast** forecast) {
  return guarded([&] {
    auto& result = result_in(forecast);
    const Settings parsed = settings_for(required(model, "The model")->model, assignments_of(settings));
    result =
        new OwnedForecast(predict(model->model, table_of(data, parsed.read), forecasting_backend(parsed)));
  });
}

void tidegate_free_forecast(const tidegate_forecast* forecast) {
  delete static_cast<const OwnedForecast*>(forecast);
}
