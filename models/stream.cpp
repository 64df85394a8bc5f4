#include <tidegate/models/stream.hpp>

#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/recent_rows.hpp>
#include <tidegate/models/forecaster.hpp>

namespace tidegate {

struct Stream::Parts {
  Parts(Model shared, const std::string& name)
      : model(std::move(shared)),
        rows(model.schema(), name, settings().lookback, {settings().horizon, settings().gap}),
        inputs(placeholders_for(model)),
        forecaster(model, inputs, kernels::cpu_backend({}, 1)),
        series{.name = name},
        window(forecaster.blank_window()),
        history(settings().lookback * model.schema().width()),
        future(inputs.future ? inputs.future.count() : 0),
        last_observed(inputs.last_observed.count()),
        result{std::vector<Time>(settings().horizon), window.values, window.bands} {
    for (int target = 0; target < model.schema().target_count(); ++target) {
      series.targets.push_back(rows.scales()[target]);
      roundings.emplace_back(series.targets.back(), model.schema().columns[target].limits);
    }
    series.timeline.offsets.reserve(rows.timeline().offsets.capacity());
    window.series = &series;
    window.first_row = settings().gap + 1;
  }

  const Settings& settings() const { return model.settings(); }

  void run(std::span<const Cell> future_cells) {
    rows.write_future(future_cells, future);
    rows.write_history(history);
    rows.write_last_observed(last_observed);
    Program& program = forecaster.program();
    program.write(inputs.history, std::span(history).first(inputs.history.count()));
    if (inputs.future) program.write(inputs.future, future);
    program.write(inputs.last_observed, last_observed);
    forecaster.run();
  }

  void write_result() {
    series.timeline = rows.timeline();
    forecaster.unscale(0, [this](size_t target) { return rows.has_negative(target); }, "The stream", window);
    for (int step = 0; step < settings().horizon; ++step)
      result.times[step] = series.time_of(window.first_row + step);
    round(window.values, result.values);
    for (size_t i = 0; i < window.bands.size(); ++i) {
      round(window.bands[i].low, result.bands[i].low);
      round(window.bands[i].high, result.bands[i].high);
    }
  }

  void round(const std::vector<double>& from, std::vector<double>& to) const {
    for (size_t cell = 0; cell < from.size(); ++cell)
      to[cell] = roundings[cell % roundings.size()](from[cell]);
  }

  Model model;
  detail::RecentRows rows;
  Window inputs;
  Forecaster forecaster;
  /// Its row 0 is the origin.
  Series series;
  WindowForecast window;
  std::vector<Rounding> roundings;
  std::vector<float> history, future, last_observed;
  StreamForecast result;
};

Stream::Stream(const Model& model, const std::string& series)
    : parts_(std::make_unique<Parts>(model, series)) {}
Stream::Stream(Stream&&) noexcept = default;
Stream& Stream::operator=(Stream&&) noexcept = default;
Stream::~Stream() = default;

const std::vector<std::string>& Stream::columns() const { return parts_->rows.columns(); }
const std::vector<std::string>& Stream::future_columns() const { return parts_->rows.future_columns(); }

void Stream::push(RowTime time, std::span<const Cell> row) { parts_->rows.push(time, row); }
void Stream::push(std::span<const Cell> row) { parts_->rows.push(std::nullopt, row); }
void Stream::reset() { parts_->rows.clear(); }
bool Stream::ready() const { return parts_->rows.lacking() == 0; }

const StreamForecast& Stream::forecast(std::span<const Cell> future) {
  if (!ready()) {
    detail::refuse("Too few rows: a forecast needs {} more, and a value of the target among them or before.",
                   parts_->rows.lacking());
  }
  parts_->run(future);
  parts_->write_result();
  return parts_->result;
}

}  // namespace tidegate
