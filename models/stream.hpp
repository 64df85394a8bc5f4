#pragma once

#include <initializer_list>

#include <tidegate/datasets/row.hpp>
#include <tidegate/models/model.hpp>
#include <tidegate/models/trace.hpp>

namespace tidegate {

/// The horizon after a stream's newest row. Values and bands are [horizon, targets], in the targets' own
/// units.
struct StreamForecast {
  /// In UTC where the rows have offsets or the model's time zone gives them some.
  std::vector<Time> times;
  std::vector<double> values;
  /// Narrowest first.
  std::vector<Band> bands;
};

/// Forecasts one series from raw rows that come one at a time, as `predict` does from a file of those rows.
///
/// Once made, it takes no lock, starts no thread, and on the `simd` kernels allocates only to throw
/// InputError, which leaves it as it was. A stream serves one thread at a time; any number may be made from
/// one model.
class Stream {
 public:
  /// A model of a long table needs the name of one of its series.
  explicit Stream(const Model& model, const std::string& series = "");
  Stream(Stream&&) noexcept;
  Stream& operator=(Stream&&) noexcept;
  ~Stream();

  /// The cells of a row, in order: targets first, and no time.
  const std::vector<std::string>& columns() const;
  /// Those of them that are known ahead.
  const std::vector<std::string>& future_columns() const;

  /// Steps that are skipped are missing, and rows of one step are merged. A row for an earlier step is
  /// refused.
  void push(RowTime time, std::span<const Cell> row);
  void push(RowTime time, std::initializer_list<Cell> row) { push(time, std::span(row)); }
  /// One step after the last row.
  void push(std::span<const Cell> row);
  void push(std::initializer_list<Cell> row) { push(std::span(row)); }
  /// Forgets every row.
  void reset();

  /// Whether the rows span the model's lookback.
  bool ready() const;
  /// From the newest step, even if it lacks the target. `future` has a row of the future columns for each of
  /// the gap + horizon steps after it. The result is valid until the next forecast.
  const StreamForecast& forecast(std::span<const Cell> future = {});

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tidegate
