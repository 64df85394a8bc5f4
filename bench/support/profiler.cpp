#include <tidegate/bench/support/profiler.hpp>

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <typeinfo>

#include <tidegate/bench/support/stopwatch.hpp>

namespace tidegate::bench {
namespace {

using namespace kernels;

struct TimedCall {
  Profiler::Entry* entry;
  Executable run;
  double fastest = INFINITY;
};

struct Work {
  std::string size;
  Index operations = 0;
};

Work work_of(const GruShape& shape, Index input_products, Index hidden_products) {
  const auto [batch, steps, inputs, hidden, directions] = shape;
  return {fmt::format("{},{},{},{}", batch, steps, inputs, hidden),
          6 * batch * steps * directions * hidden * (input_products * inputs + hidden_products * hidden)};
}

Work work_of(const AttentionShape& shape, Index products) {
  return {"", 2 * products * shape.batch * shape.queries * shape.keys * shape.heads * shape.depth};
}

Work work_of(const GruForward& call) { return work_of(call.layer.shape, 1, 1); }
Work work_of(const GruBackward& call) { return work_of(call.layer.shape, call.d_x != nullptr ? 2 : 1, 2); }
Work work_of(const AttentionForward& call) { return work_of(call.layer.shape, 2); }
// The product that computes the scores again is not counted.
Work work_of(const AttentionBackward& call) { return work_of(call.layer.shape, 4); }
Work work_of(const MatMul& call) {
  return {fmt::format("{},{},{}", call.rows, call.depth, call.columns),
          2 * call.rows * call.depth * call.columns};
}
Work work_of(const Copy& call) { return {fmt::to_string(fmt::join(call.extent, ","))}; }
Work work_of(const Binary& call) { return {fmt::to_string(fmt::join(call.extent, ","))}; }
Work work_of(const Reduce& call) { return {fmt::format("{},{},{}", call.outer, call.length, call.inner)}; }
Work work_of(const auto&) { return {}; }

std::string name_of(const std::type_info& type) {
  const std::unique_ptr<char, void (*)(void*)> full(abi::__cxa_demangle(type.name(), {}, {}, {}), std::free);
  const std::string name = full.get();
  return name.substr(name.rfind(':') + 1);
}

}  // namespace

Executable Profiler::compile(Schedule schedule) const {
  for (auto& [name, entry] : entries_) entry = {};
  std::vector<TimedCall> calls;
  for (const Phase& phase : schedule) {
    for (const Lane& lane : phase) {
      for (const Call& any : lane) {
        Work work = std::visit([](const auto& call) { return work_of(call); }, any);
        const std::string name = std::visit([](const auto& call) { return name_of(typeid(call)); }, any);
        Entry& entry = entries_[name + " " + work.size];
        entry.operations += static_cast<double>(work.operations);
        ++entry.calls;
        if (times_calls_) calls.push_back({&entry, ForwardingBackend::compile({{{any}}})});
      }
    }
  }
  if (!times_calls_) return ForwardingBackend::compile(std::move(schedule));
  return [calls]() mutable {
    for (TimedCall& call : calls) call.entry->seconds = 0;
    for (TimedCall& call : calls) {
      call.fastest = std::min(call.fastest, seconds_of(call.run));
      call.entry->seconds += call.fastest;
    }
  };
}

double Profiler::gflop() const {
  double operations = 0;
  for (const auto& [name, entry] : entries_) operations += entry.operations;
  return operations * 1e-9;
}

std::string Profiler::table() const {
  std::vector<std::pair<std::string, Entry>> rows(entries_.begin(), entries_.end());
  std::ranges::sort(rows, {}, [](const auto& row) { return -row.second.seconds; });
  double total = 0;
  for (const auto& [name, entry] : rows) total += entry.seconds;
  std::string text = fmt::format("{:36}{:>6}{:>10}{:>7}{:>9}\n", "call", "times", "ms", "share", "GFLOP/s");
  for (const auto& [name, entry] : rows) {
    if (entry.seconds < 0.005 * total) break;
    text += fmt::format("{:36}{:6}{:10.3f}{:6.1f}%{:9.0f}\n", name, entry.calls, 1e3 * entry.seconds,
                        100 * entry.seconds / total, 1e-9 * entry.operations / entry.seconds);
  }
  return text;
}

}  // namespace tidegate::bench
