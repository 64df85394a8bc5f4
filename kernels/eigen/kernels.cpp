// The portable back end in float, and in double the oracle that every other back end is tested against.

#include <tidegate/kernels/eigen/additive_attention.hpp>
#include <tidegate/kernels/eigen/attention.hpp>
#include <tidegate/kernels/eigen/basic.hpp>
#include <tidegate/kernels/eigen/gru.hpp>
#include <tidegate/kernels/eigen/rowwise.hpp>

namespace tidegate::kernels {
namespace eigen {

// Eigen reads weights where they lie: it asks for no packed copy, and so gets no packing call.
template <class T>
void run(const PackMatrix&) {}
template <class T>
void run(const GruPack&) {}

Workspace workspace(const auto&) { return {}; }

}  // namespace eigen

template <class T>
KernelSet eigen_kernels() {
  return {sizeof(T) == sizeof(float) ? "eigen" : "eigen-f64", sizeof(T),
          [](const Call& any) { std::visit([](const auto& call) { eigen::run<T>(call); }, any); },
          [](const Call& any) {
            return std::visit([](const auto& call) { return eigen::workspace(call); }, any);
          }};
}

template KernelSet eigen_kernels<float>();
template KernelSet eigen_kernels<double>();

}  // namespace tidegate::kernels
