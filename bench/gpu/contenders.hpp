#pragma once

#include <tidegate/bench/support/replay.hpp>

namespace tidegate::bench {

/// cpu_contenders, and then the fused form on the CUDA back end if there is a GPU.
std::vector<Contender> contenders_on_every_device(const Recorder& record);

/// Starts the name of each of cuDNN's algorithms.
inline constexpr auto kCudnn = "cuDNN";

/// The persistent and the per-step GRU kernels, then each of cuDNN's algorithms; none if there is no GPU.
std::vector<Contender> gpu_gru_contenders(const Recorder& record);

}  // namespace tidegate::bench
