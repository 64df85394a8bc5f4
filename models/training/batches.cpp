#include <tidegate/models/training/batches.hpp>

#include <algorithm>

namespace tidegate {
namespace {

Tensor label_table(const Dataset& data) {
  const Index targets = data.schema.target_count(), rows = data.block_rows;
  std::vector<float> table(rows * 2 * targets);
  for (const Series& series : data.series) {
    for (Index target = 0; target < targets; ++target) {
      const Scale& scale = series.targets[target];
      float last = 0;
      for (Index row = series.rows.begin; row < series.rows.end; ++row) {
        const double value = data.observed[row * targets + target];
        if (!std::isnan(value)) last = static_cast<float>((value - scale.offset) / scale.scale);
        table[2 * row * targets + target] = last;
        table[(2 * row + 1) * targets + target] = std::isnan(value) ? 0 : 1;
      }
    }
  }
  return constant({rows, 2 * targets}, std::move(table));
}

Index batches_for(size_t windows, Index batch_size) {
  return (static_cast<Index>(windows) + batch_size - 1) / batch_size;
}

}  // namespace

Tables::Tables(Dataset dataset)
    : data(std::make_shared<const Dataset>(std::move(dataset))),
      inputs(
          shared_constant({std::ssize(data->inputs) / data->width(), data->width()}, {data, &data->inputs})),
      labels(label_table(*data)) {}

std::vector<int32_t> same_rows(const Dataset& from, std::vector<int32_t> rows, const Dataset& to) {
  for (int32_t& row : rows) {
    const Series& series = from.series_of(row);
    row += to.series.at(&series - from.series.data()).rows.begin - series.rows.begin;
  }
  return rows;
}

std::vector<int32_t> sample_origins(std::vector<int32_t> origins, size_t most) {
  if (origins.size() <= most) return origins;
  Random(0).shuffle(origins);
  origins.resize(most);
  std::ranges::sort(origins);
  return origins;
}

Batches::Batches(const Tables& tables, const Model& model, Index batch_size, size_t most_windows)
    : tables_(tables),
      batch_size_(std::clamp<Index>(most_windows, 1, batch_size)),
      tail_offset_(std::max(0, kTailSteps - model.settings().lookback)),
      origins_(batch_size_, batches_for(most_windows, batch_size_)),
      tails_(batch_size_, batches_for(most_windows, batch_size_)),
      label_origins_(batch_size_, batches_for(most_windows, batch_size_)) {
  const Columns columns(model.schema());
  const Index lookback = model.settings().lookback;
  const WindowShape history{1 - lookback, model.steps_read(), 0, columns.all};
  const Index tail_steps = kTailSteps - tail_offset_ - (lookback - history.steps);
  window_.history = tail_steps > 0 ? gather_windows(tables.inputs, origins_, history, tails_, tail_steps)
                                   : gather_windows(tables.inputs, origins_, history);
  if (columns.known > 0) {
    window_.future = gather_windows(
        tables.inputs, origins_,
        {1, model.settings().gap + model.settings().horizon, columns.first_known, columns.known});
  }
  window_.last_observed = gather_windows(tables.labels, origins_, {0, 1, 0, columns.targets});
}

Tensor Batches::labels(Steps steps) const {
  return gather_windows(tables_.labels, label_origins_,
                        {steps.first, steps.count, 0, tables_.labels.size(1) / 2});
}

Tensor Batches::weights(Steps steps) const {
  const Index targets = tables_.labels.size(1) / 2;
  return gather_windows(tables_.labels, label_origins_, {steps.first, steps.count, targets, targets});
}

Index Batches::start(Program& program, std::span<const int32_t> origins) const {
  const Index runs = batches_for(origins.size(), batch_size_);
  if (runs == 0) return 0;
  std::vector<int32_t> rows(origins.begin(), origins.end());
  // Nothing is observed after a series' last row.
  rows.resize(runs * batch_size_, tables_.data->series[0].rows.end - 1);
  program.write(label_origins_, rows);
  std::fill(rows.begin() + std::ssize(origins), rows.end(), origins.back());
  program.write(origins_, rows);
  for (int32_t& row : rows) row = tables_.data->tail_row(row) + tail_offset_;
  program.write(tails_, rows);
  return runs;
}

}  // namespace tidegate
