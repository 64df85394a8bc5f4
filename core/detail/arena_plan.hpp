#pragma once

#include <span>

#include <tidegate/core/tensor.hpp>

namespace tidegate {

/// Rounds a number of reals up so that what follows them stays aligned to a cache line.
constexpr Index aligned_count(Index count) { return (count + 15) / 16 * 16; }

/// A buffer that is in use from one tick to another, both included.
struct ArenaBlock {
  Index count, first_use, last_use;
  Index offset = 0;
};

/// Gives blocks, which come in order of first use, the lowest offsets at which none in use together overlap.
/// Returns the size of the arena.
Index plan_arena(std::span<ArenaBlock> blocks);

}  // namespace tidegate
