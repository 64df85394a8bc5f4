#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tidegate/kernels/calls.hpp>

namespace tidegate::kernels {

/// Calls that run in order on one thread.
using Lane = std::vector<Call>;
/// Lanes that may run side by side.
using Phase = std::vector<Lane>;
/// Phases, each of which ends before the next starts.
using Schedule = std::vector<Phase>;

/// The buffers, in reals, that a back end wants for a call. They are aligned to 64 bytes and not cleared.
struct Workspace {
  Index scratch = 0;  ///< used during the call alone
  Index saved = 0;    ///< handed from a forward call to its backward one
  Index packed = 0;   ///< filled by a packing call; with 0, that call is left out
};

using Memory = std::shared_ptr<void>;

/// Runs a schedule once, and may return before it ends. Downloads wait for it.
using Executable = std::function<void()>;

/// Owns memory and runs kernel calls. It is immutable, so threads may share one.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual std::string name() const = 0;
  /// 4 for float, 8 for double.
  virtual size_t real_bytes() const = 0;
  /// Whether the host can read and write this back end's memory directly.
  virtual bool on_host() const = 0;
  /// The most lanes that run side by side.
  virtual int threads() const = 0;

  /// Zeroed, and aligned to 64 bytes.
  virtual Memory allocate(size_t bytes) const = 0;
  virtual void upload(void* to, const void* from, size_t bytes) const = 0;
  virtual void download(void* to, const void* from, size_t bytes) const = 0;

  /// Reads the call's sizes and flags, never its buffers.
  virtual Workspace workspace(const Call& call) const = 0;
  virtual Executable compile(Schedule schedule) const = 0;
};

using BackendPtr = std::shared_ptr<const Backend>;

/// The CPU back ends that this machine can run, fastest first. The last is the oracle, "eigen-f64".
std::vector<std::string> cpu_backend_names();

/// The named CPU back end; "simd" is the fastest instruction set, and "simd-avx512-bf16" rounds the operands
/// of products. With no name, $TIDEGATE_KERNELS or else the fastest. With 0 threads, as many as the process
/// may keep busy. Throws std::invalid_argument for a name that cannot run.
BackendPtr cpu_backend(std::string_view name = {}, int threads = 0);

}  // namespace tidegate::kernels
