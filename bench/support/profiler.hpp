#pragma once

#include <map>

#include <tidegate/kernels/detail/forwarding_backend.hpp>

namespace tidegate::bench {

/// A back end that counts the operations in the products of the last schedule that it compiled. With
/// `times_calls`, it runs each call on its own, on one thread, and times it.
class Profiler final : public kernels::ForwardingBackend {
 public:
  struct Entry {
    double operations = 0, seconds = 0;
    int calls = 0;
  };

  Profiler(kernels::BackendPtr inner, bool times_calls)
      : ForwardingBackend(std::move(inner)), times_calls_(times_calls) {}

  kernels::Executable compile(kernels::Schedule schedule) const override;

  /// Of one run.
  double gflop() const;
  /// Each kind and size of call with its least time in a run, the slowest first.
  std::string table() const;

 private:
  bool times_calls_;
  mutable std::map<std::string, Entry> entries_;
};

}  // namespace tidegate::bench
