#include <tidegate/bench/support/peak.hpp>

#include <tidegate/bench/support/stopwatch.hpp>

// Scalable vectors cannot be kept in an array.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tidegate/bench/support/peak.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tidegate::bench::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Runs independent chains of multiply-adds in registers, and returns the number of operations done.
double multiply_add_burst() {
  // Enough chains to hide the latency, and few enough for the registers.
  constexpr int kChains = HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_NEON ? 24 : 12, kRounds = 1 << 20;
  const hn::ScalableTag<float> tag;
  // Volatile at both ends, so that the compiler can neither fold the chains nor drop them.
  volatile float opaque = 0.999F;
  const auto factor = hn::Set(tag, opaque), addend = hn::Set(tag, opaque);
  hn::Vec<decltype(tag)> chains[kChains];
  for (auto& chain : chains) chain = hn::Set(tag, opaque);
  for (int round = 0; round < kRounds; ++round) {
#pragma GCC unroll 24
    for (auto& chain : chains) chain = hn::MulAdd(chain, factor, addend);
  }
  for (const auto& chain : chains) opaque = hn::GetLane(hn::SumOfLanes(tag, chain));
  return 2.0 * kRounds * kChains * hn::Lanes(tag);
}

}  // namespace tidegate::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tidegate::bench {

HWY_EXPORT(multiply_add_burst);

double measure_peak_gflops(int threads) {
  double best = 0;
  // The best of many short bursts is the one that nothing else interrupted.
  for (double spent = 0; spent < 0.3;) {
    double operations = 0;
    const double seconds = seconds_of([&] {
#pragma omp parallel num_threads(threads) reduction(+ : operations)
      operations += HWY_DYNAMIC_DISPATCH(multiply_add_burst)();
    });
    best = std::max(best, operations / seconds);
    spent += seconds;
  }
  return best * 1e-9;
}

}  // namespace tidegate::bench
#endif
