#include <tidegate/kernels/backend.hpp>

#include <fmt/format.h>
#include <omp.h>
#include <sys/mman.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <new>
#include <stdexcept>
#include <utility>

#include <tidegate/kernels/detail/kernel_set.hpp>

namespace tidegate::kernels {
namespace {

using Clock = std::chrono::steady_clock;

/// Gradients that fade over many steps reach denormal values, which are many times slower to compute with.
class FlushDenormals {
 public:
  FlushDenormals() : callers_mode_(read()) { write(callers_mode_ | kFlushBits); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals() { write(callers_mode_); }

 private:
#if defined(__x86_64__)
  static constexpr uint64_t kFlushBits = 0x8040;  // MXCSR: flush to zero, denormals are zero
  static uint64_t read() { return __builtin_ia32_stmxcsr(); }
  static void write(uint64_t mode) { __builtin_ia32_ldmxcsr(mode); }
#elif defined(__aarch64__)
  static constexpr uint64_t kFlushBits = 1 << 24;  // FPCR: flush to zero
  static uint64_t read() {
    uint64_t mode;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void write(uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode)); }
#else
  static constexpr uint64_t kFlushBits = 0;
  static uint64_t read() { return 0; }
  static void write(uint64_t) {}
#endif
  uint64_t callers_mode_;
};

// Stays out of OpenMP altogether, since libgomp hangs in a forked child.
void run_serially(const KernelSet& kernels, const Schedule& schedule) {
  const FlushDenormals flush;
  for (const Phase& phase : schedule) {
    for (const Lane& lane : phase) std::ranges::for_each(lane, kernels.execute);
  }
}

/// Returns the time that the lanes themselves took, added up.
Clock::duration run_in_parallel(const KernelSet& kernels, const Schedule& schedule, int threads) {
  Clock::rep ticks = 0;
#pragma omp parallel num_threads(threads) reduction(+ : ticks)
  {
    const FlushDenormals flush;
    for (const Phase& phase : schedule) {
#pragma omp for schedule(static, 1)
      for (size_t lane = 0; lane < phase.size(); ++lane) {
        const Clock::time_point start = Clock::now();
        std::ranges::for_each(phase[lane], kernels.execute);
        ticks += (Clock::now() - start).count();
      }
    }
  }
  return Clock::duration(ticks);
}

/// Runs a schedule on several threads for as long as that pays. OpenMP's threads spin while they wait, so
/// when other programs want the cores, each barrier costs a time slice and a short step gets fifty times
/// slower. The lanes are the same either way, and so are the results.
class ParallelRun {
 public:
  ParallelRun(KernelSet kernels, Schedule schedule, int threads)
      : kernels_(kernels), schedule_(std::move(schedule)), threads_(threads) {}

  void operator()() const {
    const Clock::time_point start = Clock::now();
    if (threads_ == 1 || start < serial_until_) return run_serially(kernels_, schedule_);
    const Clock::duration work = run_in_parallel(kernels_, schedule_, threads_);
    const Clock::time_point end = Clock::now();
    // A small loss is borne: it is often the moment before the system moves a thread to a free core.
    lost_ = std::max(Clock::duration::zero(), lost_ + (end - start) - work * 3 / 2);
    if (lost_ > kTolerated) serial_until_ = end + kRestPerLoss * std::exchange(lost_, {});
  }

 private:
  static constexpr std::chrono::milliseconds kTolerated{30};
  static constexpr int kRestPerLoss = 10;

  KernelSet kernels_;
  Schedule schedule_;
  int threads_;
  // A busy machine slows every schedule, short-lived ones too.
  static inline thread_local Clock::duration lost_{};
  static inline thread_local Clock::time_point serial_until_;
};

class CpuBackend final : public Backend {
 public:
  CpuBackend(KernelSet kernels, int threads) : kernels_(kernels), threads_(threads) {}

  std::string name() const override { return kernels_.name; }
  size_t real_bytes() const override { return kernels_.real_bytes; }
  bool on_host() const override { return true; }
  int threads() const override { return threads_; }

  Memory allocate(size_t bytes) const override {
    // Saved activations are tens of megabytes, and on small pages their addresses alone would miss the cache.
    constexpr size_t kHugePage = 2 << 20;
    const std::align_val_t alignment{bytes >= kHugePage ? kHugePage : 64};
    void* data = ::operator new(bytes, alignment);
#ifdef MADV_HUGEPAGE
    if (bytes >= kHugePage) madvise(data, bytes, MADV_HUGEPAGE);
#endif
    return {std::memset(data, 0, bytes), [=](void* owned) { ::operator delete(owned, alignment); }};
  }
  void upload(void* to, const void* from, size_t bytes) const override {
    std::copy_n(as<char>(from), bytes, as<char>(to));
  }
  void download(void* to, const void* from, size_t bytes) const override { upload(to, from, bytes); }

  Workspace workspace(const Call& call) const override { return kernels_.workspace(call); }

  Executable compile(Schedule schedule) const override {
    int lanes = 1;
    for (const Phase& phase : schedule) lanes = std::max<int>(lanes, phase.size());
    return ParallelRun(kernels_, std::move(schedule), std::min(lanes, threads_));
  }

 private:
  KernelSet kernels_;
  int threads_;
};

const std::vector<KernelSet>& available_kernels() {
  static const std::vector<KernelSet> available = [] {
    std::vector<KernelSet> sets = simd_kernels();
    sets.push_back(eigen_kernels<float>());
    sets.push_back(eigen_kernels<double>());
    return sets;
  }();
  return available;
}

}  // namespace

std::vector<std::string> cpu_backend_names() {
  std::vector<std::string> names;
  for (const KernelSet& kernels : available_kernels()) names.emplace_back(kernels.name);
  return names;
}

BackendPtr cpu_backend(std::string_view name, int threads) {
  const char* from_environment = std::getenv("TIDEGATE_KERNELS");
  if (name.empty() && from_environment != nullptr) name = from_environment;
  for (const KernelSet& kernels : available_kernels()) {
    const std::string_view candidate = kernels.name;
    if (name.empty() || name == candidate || (name == "simd" && candidate.starts_with(name))) {
      return std::make_shared<CpuBackend>(kernels, threads > 0 ? threads : omp_get_max_threads());
    }
  }
  throw std::invalid_argument(
      fmt::format("This machine has no '{}' kernels. Set TIDEGATE_KERNELS to one of: {}.", name,
                  fmt::join(cpu_backend_names(), ", ")));
}

}  // namespace tidegate::kernels
