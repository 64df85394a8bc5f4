#pragma once

// cuDNN's GRU is in a module of its own, so that the benchmark starts on machines without CUDA.

#include <array>
#include <span>

#include <tidegate/bench/support/contest.hpp>

namespace tidegate::bench {

/// In the order of cudnnRNNAlgo_t.
inline constexpr std::array kCudnnAlgorithms{"standard", "static", "dynamic", "small"};

/// The numbers of a GruLayerData, in its layout.
struct CudnnGruTask {
  int algorithm;
  Pass pass;
  int batch, steps, inputs, hidden;
  std::span<const float> x, d_states;
  std::vector<std::span<const float>> parameters;
};

}  // namespace tidegate::bench

/// Throws std::runtime_error if the algorithm cannot run the task.
extern "C" void tidegate_prepare_cudnn_gru(const tidegate::bench::CudnnGruTask* task,
                                           tidegate::bench::Attempt* attempt);
