#include <tidegate/core/operation.hpp>
#include <tidegate/core/ops.hpp>

namespace tidegate {
namespace {

template <class Float, class Void>
std::span<Float> array(Void* data, const Shape& shape) {
  return {static_cast<Float*>(data), static_cast<size_t>(element_count(shape))};
}

}  // namespace

Tensor custom(const CustomOperation& operation, const std::vector<Tensor>& inputs,
              const Shape& output_shape) {
  const auto input_arrays = [name = operation.name, count = inputs.size()](Lowering& op) {
    expect(op.backend().on_host() && op.backend().real_bytes() == sizeof(float), name,
           "a float CPU back end, as for any custom operation, not " + op.backend().name(), {});
    std::vector<std::span<const float>> arrays(count);
    for (size_t i = 0; i < count; ++i) arrays[i] = array<const float>(op.input(i), op.input_shape(i));
    return arrays;
  };
  const auto forward = [=, function = operation.forward](Lowering& op) {
    op.emit(kernels::HostCallback{
        std::bind_front(function, input_arrays(op), array<float>(op.output(0), op.output_shape(0)))});
  };
  const auto backward = [=, function = operation.backward](Lowering& op) {
    const auto arrays = input_arrays(op);
    for (size_t i = 0; i < arrays.size(); ++i) {
      if (!op.wants_gradient(i)) continue;
      op.emit(kernels::HostCallback{
          std::bind_front(function, arrays, array<const float>(op.output_gradient(0), op.output_shape(0)), i,
                          array<float>(op.input_gradient(i), op.input_shape(i)))});
    }
  };
  Operation recorded{operation.name, inputs, {output_shape}, forward, backward};
  recorded.runs_once = true;
  if (!operation.backward) recorded.backward = nullptr;
  return apply(std::move(recorded))[0];
}

}  // namespace tidegate
