#include <tidegate/core/detail/arena_plan.hpp>

#include <algorithm>

namespace tidegate {

Index plan_arena(std::span<ArenaBlock> blocks) {
  std::vector<const ArenaBlock*> live;  // by offset
  Index size = 0;
  for (ArenaBlock& block : blocks) {
    std::erase_if(live, [&](const ArenaBlock* other) { return other->last_use < block.first_use; });
    auto next = live.begin();
    for (block.offset = 0; next != live.end() && block.offset + block.count > (*next)->offset; ++next) {
      block.offset = aligned_count((*next)->offset + (*next)->count);
    }
    live.insert(next, &block);
    size = std::max(size, block.offset + block.count);
  }
  return size;
}

}  // namespace tidegate
