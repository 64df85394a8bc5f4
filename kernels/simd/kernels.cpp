// The hot kernels on Highway. This file is compiled once per instruction set, each in a namespace of its own;
// calls that have no kernel here go to the Eigen back end.

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include <tidegate/kernels/detail/kernel_set.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tidegate/kernels/simd/kernels.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_NEON
HWY_BEFORE_NAMESPACE();
namespace tidegate::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

#define TIDEGATE_MATH HWY_INLINE
#define TIDEGATE_LAMBDA HWY_ATTR __attribute__((always_inline))
// clang-format off: each file builds on those before it
#include <tidegate/kernels/simd/vectors.inc>
#include <tidegate/kernels/simd/vector_math.inc>
#include <tidegate/kernels/detail/arithmetic.inc>
#include <tidegate/kernels/detail/strided_rows.inc>
#include <tidegate/kernels/simd/lookahead.inc>
#include <tidegate/kernels/simd/tile.inc>
#if HWY_TARGET == HWY_AVX3
#include <tidegate/kernels/simd/bfloat16.inc>
#endif
#include <tidegate/kernels/simd/product.inc>
#include <tidegate/kernels/simd/elementwise.inc>
#include <tidegate/kernels/simd/strided.inc>
#include <tidegate/kernels/simd/matmul.inc>
#include <tidegate/kernels/simd/rowwise.inc>
#include <tidegate/kernels/simd/additive_attention.inc>
#include <tidegate/kernels/simd/attention_layout.inc>
#include <tidegate/kernels/simd/attention_forward.inc>
#include <tidegate/kernels/simd/attention_backward.inc>
#include <tidegate/kernels/simd/gru_layout.inc>
#include <tidegate/kernels/simd/gru_forward.inc>
#include <tidegate/kernels/simd/gru_backward.inc>
// clang-format on

void execute_call(const Call& any) {
  std::visit(
      [&](const auto& call) {
        if constexpr (requires { run(call); }) {
          run(call);
        } else {
          eigen_kernels<float>().execute(any);
        }
      },
      any);
}

#if HWY_TARGET == HWY_AVX3
void execute_in_bfloat16(const Call& any) {
  // A user's callback may throw, or run programs of its own.
  const MatMul* product = std::get_if<MatMul>(&any);
  rounds_products = product != nullptr ? product->may_round : !std::holds_alternative<HostCallback>(any);
  execute_call(any);
  rounds_products = false;
}
#endif

Workspace workspace_of_call(const Call& any) {
  return std::visit(
      [](const auto& call) -> Workspace {
        if constexpr (requires { workspace(call); }) return workspace(call);
        return {};
      },
      any);
}

}  // namespace tidegate::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace tidegate::kernels {

namespace {

/// Highway's own check is in its shared library, which spends milliseconds on a timer at every start.
int64_t supported_targets() {
#if HWY_ARCH_X86
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2"))
    return 0;
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  return avx512 ? HWY_AVX3 | HWY_AVX2 : HWY_AVX2;
#else
  return HWY_ARCH_ARM_A64 ? HWY_NEON : 0;
#endif
}

}  // namespace

std::vector<KernelSet> simd_kernels() {
  const std::pair<int64_t, KernelSet> targets[] = {
      {HWY_AVX3,
       {"simd-avx512", sizeof(float), HWY_CHOOSE_AVX3(execute_call), HWY_CHOOSE_AVX3(workspace_of_call)}},
      {HWY_AVX2,
       {"simd-avx2", sizeof(float), HWY_CHOOSE_AVX2(execute_call), HWY_CHOOSE_AVX2(workspace_of_call)}},
      {HWY_NEON,
       {"simd-neon", sizeof(float), HWY_CHOOSE_NEON(execute_call), HWY_CHOOSE_NEON(workspace_of_call)}},
  };
  std::vector<KernelSet> supported;
  for (const auto& [target, kernels] : targets) {
    if (kernels.execute != nullptr && (supported_targets() & target) != 0) supported.push_back(kernels);
  }
  return supported;
}

std::vector<KernelSet> bfloat16_kernels() {
#if HWY_TARGETS & HWY_AVX3
  if ((supported_targets() & HWY_AVX3) != 0 && __builtin_cpu_supports("avx512bf16"))
    return {{"simd-avx512-bf16", sizeof(float), N_AVX3::execute_in_bfloat16, N_AVX3::workspace_of_call}};
#endif
  return {};
}

}  // namespace tidegate::kernels
#endif
