#pragma once

#include <map>
#include <unordered_map>

#include <tidegate/core/detail/graph.hpp>

namespace tidegate {

/// A buffer outside the arenas, which outlives a run.
struct Home {
  void* data;
  /// Slices hold consecutive rows of a batched value. Of any other, each has a copy this many reals apart,
  /// or with 0 they share one.
  Index slice_stride = 0;
};

/// What the slices of a program have in common.
struct ProgramMemory {
  /// Zeroed memory that lives as long as this object.
  void* allocate_bytes(size_t bytes) { return owned.emplace_back(backend.allocate(bytes)).get(); }
  void* allocate(Index count) { return allocate_bytes(count * backend.real_bytes()); }
  void* advance(void* data, Index count) const {
    return static_cast<char*>(data) + count * backend.real_bytes();
  }

  const kernels::Backend& backend;
  std::vector<std::shared_ptr<void>> owned;
  kernels::StepState* state = nullptr;
  std::unordered_map<const Value*, Home> values, gradients;
  /// Packed weights by their sources and layout, and the calls that refresh them.
  std::map<std::pair<std::vector<const Value*>, int>, void*> packed;
  kernels::Lane packing;
};

struct Slice {
  Index number, first_row, rows;
};

/// The forward and backward calls of one slice, with its temporary buffers planned into an arena of its own.
kernels::Lane lower_slice(const Graph& graph, ProgramMemory& memory, Slice slice, bool training);

}  // namespace tidegate
