#pragma once

// A matrix that stays with a block's threads for a whole sequence, and is multiplied by a vector at each
// step.

#include <tidegate/kernels/cuda/common.cuh>

namespace tidegate::kernels::cuda {

/// How a matrix is dealt out. A thread works on `outputs` sums. `slices` lanes of a warp share those sums and
/// take the vector's quads in turn. A chunk is what the block needs for one such turn: a quad of weights per
/// thread and output, stored as [outputs, threads]. The matrix is `chunks` of them, one after another.
struct Tiling {
  int threads, outputs, slices, chunks;

  TIDEGATE_ANYWHERE constexpr int chunk_quads() const { return outputs * threads; }
  /// Neighbouring lanes read the same quad, which shared memory serves them at once.
  TIDEGATE_ANYWHERE constexpr int vector_quad(int chunk, int thread) const {
    return chunk * slices + thread % kWarp / (kWarp / slices);
  }

  /// A thread may have 255 registers, or 168 once three warps share a quarter of the multiprocessor's file.
  /// The rest of a step needs about 48.
  TIDEGATE_ANYWHERE constexpr int register_chunks() const {
    return lesser(chunks, (threads <= 8 * kWarp ? 192 : 120) / (4 * outputs));
  }
};

/// The first chunks are held in registers and the next `shared_chunks` in shared memory. Any that are left
/// are read from the L2 cache at each step.
template <Tiling kTiling>
class ResidentMatrix {
 public:
  struct Sums {
    float of[kTiling.outputs];
  };

  /// Each thread reads back only what it stored itself, so no barrier is needed.
  __device__ ResidentMatrix(const float4* packed, float4* shared, int shared_chunks)
      : packed_(packed), shared_(shared), shared_chunks_(shared_chunks) {
#pragma unroll
    for (int i = 0; i < kInRegisters * kOutputs; ++i) registers_[i] = packed[i * kBlock + threadIdx.x];
    if constexpr (kInRegisters < kChunks) {
      for (int i = threadIdx.x; i < shared_chunks * kChunkQuads; i += kBlock) {
        shared[i] = packed[kInRegisters * kChunkQuads + i];
      }
    }
  }

  /// This thread's slice of its sums. The vector is in shared memory.
  __device__ Sums times(const float* vector) const {
    constexpr Tiling kShape = kTiling;
    const float4* x = quads(vector) + kShape.vector_quad(0, threadIdx.x);
    // Two chains per sum, since a warp is often alone with its scheduler and a multiply-add takes four
    // cycles.
    Sums even{}, odd{};
    const auto add_chunk = [&](int chunk, const float4* weights, int stride) {
      const float4 values = x[chunk * kShape.slices];
#pragma unroll
      for (int output = 0; output < kOutputs; ++output) {
        const float4 weight = weights[output * stride];
        even.of[output] = fmaf(weight.z, values.z, fmaf(weight.x, values.x, even.of[output]));
        odd.of[output] = fmaf(weight.w, values.w, fmaf(weight.y, values.y, odd.of[output]));
      }
    };
#pragma unroll
    for (int chunk = 0; chunk < kInRegisters; ++chunk) add_chunk(chunk, registers_ + chunk * kOutputs, 1);
    if constexpr (kInRegisters < kChunks) {
      // Every other warp starts with the cache, so that its waits overlap the others' use of shared memory.
#pragma unroll 1
      for (unsigned turn = 0; turn < 2; ++turn) {
        if (turn == threadIdx.x / kWarp % 2) {
#pragma unroll 1
          for (int i = 0; i < shared_chunks_; ++i) {
            add_chunk(kInRegisters + i, shared_ + i * kChunkQuads + threadIdx.x, kBlock);
          }
        } else {
#pragma unroll 1
          for (int chunk = kInRegisters + shared_chunks_; chunk < kChunks; ++chunk) {
            add_chunk(chunk, packed_ + chunk * kChunkQuads + threadIdx.x, kBlock);
          }
        }
      }
    }
#pragma unroll
    for (int output = 0; output < kOutputs; ++output) even.of[output] += odd.of[output];
    return even;
  }

 private:
  static constexpr int kBlock = kTiling.threads, kOutputs = kTiling.outputs, kChunks = kTiling.chunks;
  static constexpr int kChunkQuads = kTiling.chunk_quads(), kInRegisters = kTiling.register_chunks();

  float4 registers_[kInRegisters * kOutputs];
  const float4 *packed_, *shared_;
  int shared_chunks_;
};

}  // namespace tidegate::kernels::cuda
