#pragma once

// Data movement, element-wise arithmetic, matrix products and the optimiser step.

#include <algorithm>

#include <tidegate/kernels/eigen/common.hpp>

namespace tidegate::kernels::eigen {

#include <tidegate/kernels/detail/strided_rows.inc>

template <class T>
void run(const Fill& call) {
  std::fill_n(as<T>(call.out), call.count, T(call.value));
}

template <class T>
void run(Copy call) {
  // A few long loops beat many short ones.
  if (call.extent[3] < 8 && call.extent[2] > call.extent[3]) {
    for (Index* axes : {call.extent, call.from.stride, call.to.stride}) std::swap(axes[2], axes[3]);
  }
  const Index count = call.extent[3], from_step = call.from.stride[3], to_step = call.to.stride[3];
  for_each_row(call.extent, [&](Index i, Index j, Index k) {
    const T* from = row_of<T>(call.from, i, j, k);
    T* to = row_of<T>(call.to, i, j, k);
    for (Index l = 0; l < count; ++l) to[l * to_step] = from[l * from_step];
  });
}

template <class T>
void run(const GatherWindows& call) {
  const Index first = call.state->cursor * call.batch + call.first_window;
  const Index tail_steps = call.tails != nullptr ? std::min(call.tail_steps, call.steps) : 0;
  T* out = as<T>(call.out);
  const auto copy_rows = [&](Index row, Index count) {
    const T* from = as<T>(call.table) + row * call.table_width + call.first_column;
    if (call.columns == call.table_width) return std::copy_n(from, count * call.columns, out);
    for (Index column = 0; column < call.columns; ++column) {
      for (Index i = 0; i < count; ++i) out[i * call.columns + column] = from[i * call.table_width + column];
    }
    return out + count * call.columns;
  };
  for (Index window = first; window < first + call.windows; ++window) {
    out = copy_rows(call.rows[window] + call.row_offset, call.steps - tail_steps);
    if (tail_steps > 0) out = copy_rows(call.tails[window] + call.tail_steps - tail_steps, tail_steps);
  }
}

template <class T>
void run(const Unary& call) {
  const auto [op, constant] = call.function;
  for (Index i = 0; i < call.count; ++i) as<T>(call.out)[i] = unary_value(op, T(constant), as<T>(call.x)[i]);
}

template <class T>
void run(const UnaryBackward& call) {
  const auto [op, constant] = call.function;
  for (Index i = 0; i < call.count; ++i) {
    as<T>(call.d_x)[i] = as<T>(call.d_out)[i] * unary_slope(op, T(constant), as<T>(call.at)[i]);
  }
}

template <class T>
void run(const Binary& call) {
  const Index count = call.extent[3], left_step = call.left.stride[3], right_step = call.right.stride[3];
  T* out = as<T>(call.out);
  for_each_row(call.extent, [&](Index i, Index j, Index k) {
    const T *left = row_of<T>(call.left, i, j, k), *right = row_of<T>(call.right, i, j, k);
    for (Index l = 0; l < count; ++l)
      out[l] = binary_value(call.op, left[l * left_step], right[l * right_step]);
    out += count;
  });
}

template <class T>
void run(const Reduce& call) {
  for (Index outer = 0; outer < call.outer; ++outer) {
    const T* x = as<T>(call.x) + outer * call.length * call.inner;
    T* out = as<T>(call.out) + outer * call.inner;
    if (call.inner == 1) {
      *out = T(view<T>(x, 1, call.length).template cast<double>().sum());
      continue;
    }
    std::fill_n(out, call.inner, T(0));
    for (Index row = 0; row < call.length; ++row, x += call.inner) {
      for (Index i = 0; i < call.inner; ++i) out[i] += x[i];
    }
  }
}

template <class T>
void run(const Dropout& call) {
  const MaskStream stream = open_mask(call.mask);
  for (Index i = 0; i < call.count; ++i) as<T>(call.out)[i] = as<T>(call.x)[i] * mask_factor<T>(stream, i);
}

/// Calls use(m) with a view of the matrix in its own storage order.
template <class T, class Use>
void with_view(const Matrix& matrix, Index rows, Index columns, Use use) {
  if (matrix.column_stride == 1) {
    use(view<T>(matrix.data, rows, columns, matrix.row_stride));
  } else {
    use(view<T>(matrix.data, columns, rows, matrix.column_stride).transpose());
  }
}

template <class T>
void run(const MatMul& call) {
  auto out = view<T>(call.out, call.rows, call.columns);
  with_view<T>(call.left, call.rows, call.depth, [&](const auto& left) {
    with_view<T>(call.right, call.depth, call.columns,
                 [&](const auto& right) { out.noalias() = left * right; });
  });
  if (call.bias != nullptr) out.rowwise() += view<T>(call.bias, 1, call.columns).row(0);
  if (call.activation != UnaryOp::identity) run<T>(Unary{{call.activation}, out.size(), call.out, call.out});
}

template <class T>
void run(const SumGradients& call) {
  const auto slices = view<T>(call.gradients, call.slices, call.count, call.slice_stride, call.first);
  auto sum = view<T>(call.gradients, 1, call.count, 0, call.first);
  for (Index slice = 1; slice < call.slices; ++slice) sum += slices.row(slice);
  *call.squares = sum.row(0).squaredNorm();
}

template <class T>
void run(const Update& call) {
  const StepSummary summary = summarize_step<T>(call.totals);
  if (!takes_step(summary)) return;
  const auto factors = update_factors<T>(call, summary);
  for (Index i = call.first; i < call.first + call.count; ++i) {
    update_parameter(factors, as<T>(call.gradients)[i], as<T>(call.parameters)[i],
                     as<T>(call.first_moment)[i], as<T>(call.second_moment)[i]);
  }
}

template <class T>
void run(const EndStep& call) {
  end_step<T>(call);
}

template <class T>
void run(const HostCallback& call) {
  call.function();
}

}  // namespace tidegate::kernels::eigen
