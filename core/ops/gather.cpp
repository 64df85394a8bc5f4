#include <algorithm>

#include <tidegate/core/operation.hpp>
#include <tidegate/core/ops.hpp>

namespace tidegate {
namespace {

/// Narrows what may be written to a feed, so that no window can leave the table.
void confine(const Tensor& feed, Index row_offset, Index steps, Index table_rows) {
  auto& limits = feed.value().feed;
  if (!limits) return;
  limits->lowest = std::max(limits->lowest, -row_offset);
  limits->highest = std::min(limits->highest, table_rows - row_offset - steps);
}

Tensor gather(const Tensor& table, const Tensor& rows, const WindowShape& window, const Tensor& tails,
              Index tail_steps) {
  expect(
      table.rank() == 2 && window.first_column >= 0 && window.first_column + window.columns <= table.size(1),
      "gather_windows", "a table that has the window's columns", {table});
  confine(rows, window.row_offset, window.steps, table.size(0));
  if (tails) confine(tails, 0, tail_steps, table.size(0));
  const auto forward = [=](Lowering& op) {
    op.emit(kernels::GatherWindows{op.input(2), op.input_shape(2)[1], window.first_column, window.columns,
                                   window.row_offset, window.steps, static_cast<const int32_t*>(op.input(0)),
                                   static_cast<const int32_t*>(op.input(1)), tail_steps, op.state(),
                                   op.batch(), op.first_row(), op.output_shape(0)[0], op.output(0)});
  };
  return apply({"gather_windows",
                {rows, tails, table},
                {{rows.size(0), window.steps, window.columns}},
                forward,
                {},
                2})[0];
}

}  // namespace

Tensor gather_windows(const Tensor& table, const IndexFeed& rows, const WindowShape& window) {
  return gather(table, rows.tensor(), window, {}, 0);
}

Tensor gather_windows(const Tensor& table, const IndexFeed& rows, const WindowShape& window,
                      const IndexFeed& tails, Index tail_steps) {
  return gather(table, rows.tensor(), window, tails.tensor(), tail_steps);
}

}  // namespace tidegate
