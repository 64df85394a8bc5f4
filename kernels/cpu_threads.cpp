#include <tidegate/kernels/detail/cpu_threads.hpp>

#include <omp.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <utility>

#include <tidegate/kernels/detail/cpu_quota.hpp>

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

/// The clock on the wall would count the time in which another program had the core.
Clock::duration processor_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

/// Returns the processor time that the lanes themselves took, added up.
Clock::duration run_in_parallel(const KernelSet& kernels, const Schedule& schedule, int threads) {
  Clock::rep ticks = 0;
#pragma omp parallel num_threads(threads) reduction(+ : ticks)
  {
    const FlushDenormals flush;
    for (const Phase& phase : schedule) {
#pragma omp for schedule(static, 1)
      for (size_t lane = 0; lane < phase.size(); ++lane) {
        const Clock::duration start = processor_time();
        std::ranges::for_each(phase[lane], kernels.execute);
        ticks += (processor_time() - start).count();
      }
    }
  }
  return Clock::duration(ticks);
}

/// Whether other programs want the cores. OpenMP's threads spin while they wait, so each barrier then costs a
/// time slice, and a short step gets fifty times slower.
class Crowding {
 public:
  bool is_crowded(Clock::time_point now) const { return now < crowded_until_; }

  void note_parallel_run(Clock::time_point start, Clock::time_point end, Clock::duration work) {
    // A small loss is borne: it is often the moment before the system moves a thread to a free core.
    lost_ = std::max(Clock::duration::zero(), lost_ + (end - start) - work);
    if (lost_ > kTolerated) crowded_until_ = end + kRestPerLoss * std::exchange(lost_, {});
  }

 private:
  static constexpr std::chrono::milliseconds kTolerated{30};
  static constexpr int kRestPerLoss = 10;

  Clock::duration lost_{};
  Clock::time_point crowded_until_;
};

/// Whether a short schedule is faster on one thread, which moves no data between cores. That depends on how
/// far apart they are, so both ways are timed now and then.
class Race {
 public:
  bool is_serial_next() {
    run_ = (run_ + 1) % kRunsBetweenRaces;
    if (run_ == 0) fastest_[0] = fastest_[1] = Clock::duration::max();
    if (run_ < kHeats || fastest_[0] > kShort) return false;
    return run_ < 2 * kHeats || fastest_[1] < fastest_[0];
  }

  void note(bool was_serial, Clock::duration time) {
    if (run_ < 2 * kHeats) fastest_[was_serial] = std::min(fastest_[was_serial], time);
  }

 private:
  static constexpr int kHeats = 4, kRunsBetweenRaces = 1024;
  static constexpr std::chrono::milliseconds kShort{1};

  int run_ = -1;
  Clock::duration fastest_[2] = {};
};

}  // namespace

int default_threads() {
  // OpenMP follows the affinity mask and $OMP_NUM_THREADS, but knows nothing of a container's quota.
  static const int quota = cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup");
  return std::min(omp_get_max_threads(), quota);
}

Executable on_threads(const KernelSet& kernels, Schedule schedule, int threads) {
  if (threads == 1) return [kernels, schedule = std::move(schedule)] { run_serially(kernels, schedule); };
  return [kernels, schedule = std::move(schedule), threads, race = Race()]() mutable {
    // A busy machine slows every schedule, short-lived ones too.
    static thread_local Crowding crowding;
    const Clock::time_point start = Clock::now();
    if (crowding.is_crowded(start)) return run_serially(kernels, schedule);
    const bool is_serial = race.is_serial_next();
    if (is_serial) {
      run_serially(kernels, schedule);
    } else {
      const Clock::duration work = run_in_parallel(kernels, schedule, threads);
      crowding.note_parallel_run(start, Clock::now(), work);
    }
    race.note(is_serial, Clock::now() - start);
  };
}

}  // namespace tidegate::kernels
