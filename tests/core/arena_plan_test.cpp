#include <tidegate/core/detail/arena_plan.hpp>
#include <tidegate/core/support/random.hpp>
#include <tidegate/tests/support/catch.hpp>

using namespace tidegate;

namespace {

bool collide(const ArenaBlock& a, const ArenaBlock& b) {
  return a.first_use <= b.last_use && b.first_use <= a.last_use &&
         std::max(a.offset, b.offset) < std::min(a.offset + a.count, b.offset + b.count);
}

}  // namespace

TEST_CASE("blocks are aligned, inside the arena, and apart while in use together") {
  const int seed = GENERATE(range(0, 200));
  Random random(seed);
  std::vector<ArenaBlock> blocks(random.integer(1, 60));
  Index tick = 0;
  for (ArenaBlock& block : blocks) {
    tick += random.integer(0, 2);
    block = {random.integer(0, 1) == 0 ? random.integer(0, 33) : random.integer(1, 500), tick,
             tick + random.integer(0, 12)};
  }
  const Index size = plan_arena(blocks);

  CAPTURE(seed);
  CHECK(std::ranges::all_of(blocks, [&](const ArenaBlock& block) {
    return block.offset >= 0 && block.offset % 16 == 0 && block.offset + block.count <= size;
  }));
  int collisions = 0;
  for (size_t a = 0; a < blocks.size(); ++a) {
    for (size_t b = 0; b < a; ++b) collisions += collide(blocks[a], blocks[b]);
  }
  CHECK(collisions == 0);
}

TEST_CASE("a chain of operations takes turns in two blocks") {
  std::vector<ArenaBlock> blocks(100);
  for (Index tick = 0; tick < 100; ++tick) blocks[tick] = {64, tick, tick + 1};
  CHECK(plan_arena(blocks) == 128);
}
