#include <tidegate/interop/c/boundary.hpp>
#include <tidegate/models/stream.hpp>

using namespace tidegate;
using namespace tidegate::c;

/// Has room for every call's cells and results, so that none allocates.
struct tidegate_stream {
  tidegate_stream(const Model& model, const std::string& series)
      : stream(model, series),
        columns(c_texts(stream.columns())),
        future_columns(c_texts(stream.future_columns())),
        layout{columns.size(), future_columns.size(), size_t(model.settings().gap + model.settings().horizon),
               columns.data(), future_columns.data()},
        bands(model.calibration.levels.size()),
        result{.steps = size_t(model.settings().horizon),
               .targets = size_t(model.schema().target_count()),
               .band_count = bands.size(),
               .bands = bands.data()} {
    cells.reserve(std::max(columns.size(), layout.future_rows * future_columns.size()));
  }

  std::span<const Cell> convert(const tidegate_cell* given, size_t count) {
    cells.clear();
    for (const auto& [number, text] :
         std::span(count > 0 ? required(given, "The cells' address") : given, count))
      cells.push_back(text != nullptr ? Cell(text) : Cell(number));
    return cells;
  }

  Stream stream;
  std::vector<const char*> columns, future_columns;
  tidegate_stream_layout layout;
  std::vector<Cell> cells;
  std::vector<tidegate_band> bands;
  tidegate_stream_result result;
};

tidegate_status tidegate_open_stream(const tidegate_model* model, const char* series,
                                     tidegate_stream** stream) {
  return guarded([&] {
    auto& result = result_in(stream);
    result = new tidegate_stream(required(model, "The model")->model, series != nullptr ? series : "");
  });
}

const tidegate_stream_layout* tidegate_layout(const tidegate_stream* stream) {
  return stream != nullptr ? &stream->layout : nullptr;
}

tidegate_status tidegate_push(tidegate_stream* stream, int64_t time, int32_t utc_offset,
                              const tidegate_cell* row, size_t cells) {
  return guarded([&] {
    const RowTime stated = utc_offset == TIDEGATE_NO_OFFSET ? RowTime(time) : RowTime(time, utc_offset);
    required(stream, "The stream")->stream.push(stated, stream->convert(row, cells));
  });
}

tidegate_status tidegate_stream_forecast(tidegate_stream* stream, const tidegate_cell* future, size_t cells,
                                         const tidegate_stream_result** result) {
  if (stream != nullptr && result != nullptr && !stream->stream.ready()) {
    *result = nullptr;
    return fail(TIDEGATE_NOT_READY, "The stream needs more rows, or a value of the target.");
  }
  return guarded([&] {
    auto& to = result_in(result);
    const StreamForecast& forecast =
        required(stream, "The stream")->stream.forecast(stream->convert(future, cells));
    stream->result.times = forecast.times.data();
    stream->result.values = forecast.values.data();
    std::ranges::transform(forecast.bands, stream->bands.begin(), c_band);
    to = &stream->result;
  });
}

void tidegate_reset_stream(tidegate_stream* stream) {
  if (stream != nullptr) stream->stream.reset();
}

void tidegate_free_stream(tidegate_stream* stream) { delete stream; }
