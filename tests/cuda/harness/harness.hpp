#pragma once

// The CUDA back end on the CPU: the module's own sources, against stand-ins for the runtime and cuBLAS.

#include <set>

#include <tidegate/kernels/cuda.hpp>

namespace tidegate::harness {

/// A new back end named "cuda", on the pretended card.
kernels::BackendPtr cuda_on_cpu(const kernels::CudaOptions& options = {});

/// The order of lanes in a warp, warps in a block, blocks in a grid and branches in a graph.
enum class Order { forward, reverse, shuffled };

/// The defaults are an H100's.
struct Card {
  int driver_version = 13000;  ///< 0 for no driver
  int count = 1;
  int capability = 90;
  int multiprocessors = 132;
  int shared_bytes = 227 << 10;
  size_t memory_bytes = size_t{80} << 30;
  /// Every cuBLAS product is multiplied by this.
  float product_factor = 1;
};

struct Settings {
  Order order = Order::shuffled;
  Card card;
  /// A __syncthreads() that does nothing, as "file:line".
  std::string deleted_barrier;
};

/// $TIDEGATE_HARNESS_CARD sets the first card: "none", "full" (1 MiB free) or "faulty" (products 10% off).
const Settings& settings();

/// Replaces the settings for as long as it lives. No other thread may use the harness as it starts or ends.
class Pretend {
 public:
  explicit Pretend(Settings replacement);
  Pretend(const Pretend&) = delete;
  Pretend& operator=(const Pretend&) = delete;
  ~Pretend();

 private:
  Settings before_;
};

/// What has happened since the last call to take_activity().
struct Activity {
  int graph_launches = 0, copies = 0, allocations = 0;
  /// The barriers that were reached, as "file:line".
  std::set<std::string> barriers;
};

Activity take_activity();

}  // namespace tidegate::harness
