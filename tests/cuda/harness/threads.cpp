// Each CUDA thread is a fiber that runs until it must wait for others. A warp runs as far as it can before
// the next one starts, so that a missing barrier shows in one order or another.

#include <algorithm>
#include <array>
#include <boost/context/fiber.hpp>
#include <deque>
#include <filesystem>
#include <span>

#include <tidegate/tests/cuda/harness/machine.hpp>

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace tidegate::kernels::cuda {
alignas(16) float4 shared_pool[(256 << 10) / sizeof(float4)];
}

namespace tidegate::harness {
namespace {

namespace context = boost::context;

constexpr int kWarp = 32;
constexpr size_t kStackBytes = 128 << 10;
/// How far past its shared memory a block's writes are looked for.
constexpr size_t kSharedMargin = 1024;

enum class Waiting { for_warp, for_block, ended };

struct Thread {
  context::fiber suspended, scheduler;
  Waiting waiting = Waiting::ended;
  std::source_location barrier;
  /// A lane offers its next value before a slower one has taken this, so the two slots take turns.
  std::array<uint64_t, 2> offered{};
  unsigned swaps = 0;
};

/// Fibers are kept for the next block and never unwound.
std::deque<Thread>& threads() {
  static auto* all = new std::deque<Thread>;
  return *all;
}

const std::function<void()>* running_kernel;
Thread* running;

void pause(Waiting reason) {
  Thread& self = *running;
  self.waiting = reason;
  self.scheduler = std::move(self.scheduler).resume();
}

void provide_threads(size_t count) {
  while (threads().size() < count) {
    // Stacks of one size would all fall into the same sets of the cache.
    context::fixedsize_stack stack(kStackBytes + threads().size() % 64 * 256);
    threads().emplace_back().suspended =
        context::fiber(std::allocator_arg, stack, [](context::fiber&& scheduler) -> context::fiber {
          running->scheduler = std::move(scheduler);
          for (;;) {
            (*running_kernel)();
            pause(Waiting::ended);
          }
        });
  }
}

std::string site_name(const std::source_location& where) {
  return std::filesystem::path(where.file_name()).filename().string() + ":" + std::to_string(where.line());
}

class Block {
 public:
  explicit Block(int size) : size_(size) {
    provide_threads(size);
    for (int number = 0; number < size; ++number) {
      threads()[number].waiting = Waiting::for_block;
      threads()[number].swaps = 0;
    }
  }

  void run() {
    do {
      for (const int warp : in_order((size_ + kWarp - 1) / kWarp)) run_warp(warp * kWarp);
    } while (pass_barrier());
  }

 private:
  /// Until each lane has ended or reached a barrier.
  void run_warp(int first) {
    for (Waiting resumed = Waiting::for_block;; resumed = Waiting::for_warp) {
      int swapping = 0;
      for (const int lane : lanes_) {
        if (first + lane >= size_ || threads()[first + lane].waiting != resumed) continue;
        threadIdx.x = first + lane;
        running = &threads()[first + lane];
        running->suspended = std::move(running->suspended).resume();
        swapping += running->waiting == Waiting::for_warp;
      }
      if (swapping == 0) return;
      if (swapping != kWarp) fault("a shuffle that not all 32 lanes reach");
    }
  }

  /// False once all threads have ended.
  bool pass_barrier() const {
    const Thread* first_waiting = nullptr;
    int together = 0;
    for (int number = 0; number < size_; ++number) {
      const Thread& thread = threads()[number];
      if (thread.waiting == Waiting::ended) continue;
      if (first_waiting == nullptr) first_waiting = &thread;
      together += thread.barrier.line() == first_waiting->barrier.line();
    }
    if (first_waiting == nullptr) return false;
    const std::string site = site_name(first_waiting->barrier);
    if (together != size_) fault("a barrier that not all threads reach, at " + site);
    activity().barriers.insert(site);
    return true;
  }

  const int size_;
  const std::vector<int> lanes_ = in_order(kWarp);
};

}  // namespace

void wait_for_block(const std::source_location& where) {
  const std::string& deleted = settings().deleted_barrier;
  if (!deleted.empty() && deleted == site_name(where)) return;
  running->barrier = where;
  pause(Waiting::for_block);
}

uint64_t swap_in_warp(uint64_t value, int lane_bits) {
  const unsigned slot = running->swaps++ % 2, partner = threadIdx.x ^ lane_bits;
  running->offered[slot] = value;
  pause(Waiting::for_warp);
  if (lane_bits < kWarp && partner < blockDim.x) return threads()[partner].offered[slot];
  fault("a shuffle with a lane that does not exist");
  return value;
}

void* require_alignment(const void* data, size_t alignment) {
  if (reinterpret_cast<uintptr_t>(data) % alignment != 0) fault("a misaligned vector access");
  return const_cast<void*>(data);
}

void run_grid(const cudaLaunchConfig_t& config, const std::function<void()>& kernel) {
  gridDim = config.gridDim;
  blockDim = config.blockDim;
  running_kernel = &kernel;
  const std::span shared(reinterpret_cast<unsigned char*>(kernels::cuda::shared_pool),
                         config.dynamicSmemBytes + kSharedMargin);
  for (const unsigned block : in_order(gridDim.x * gridDim.y * gridDim.z)) {
    blockIdx = {block % gridDim.x, block / gridDim.x % gridDim.y, block / gridDim.x / gridDim.y};
    std::ranges::fill(shared, kPoison);
    Block(blockDim.x).run();
    if (std::ranges::count(shared.last(kSharedMargin), kPoison) != kSharedMargin) {
      fault("a write past the end of shared memory");
    }
  }
}

}  // namespace tidegate::harness
