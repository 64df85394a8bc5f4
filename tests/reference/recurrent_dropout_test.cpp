// PyTorch has no recurrent dropout, so the reference is the formula, written with single operations.

#include <tidegate/bench/gru/composed.hpp>
#include <tidegate/tests/support/catch.hpp>
#include <tidegate/tests/support/problem.hpp>

using namespace tidegate;
using namespace tidegate::testing;

TEST_CASE("recurrent dropout masks the state in the products alone, with one mask for all steps") {
  constexpr Index kBatch = 11, kSteps = 5, kInputs = 3, kHidden = 7;
  constexpr double kRate = 0.5;
  const auto oracle = kernels::cpu_backend("eigen-f64", 2);

  // Masks are keyed by an operation's place in its program, so any first operation draws the same one.
  Problem ones(0);
  ones.outputs = {
      dropout(ones.data({kBatch, 2 * kHidden}, std::vector<float>(kBatch * 2 * kHidden, 1)), kRate)};
  const std::vector<double> mask = ones.solve(oracle).outputs[0];
  REQUIRE(std::ranges::contains(mask, 0));

  Problem problem(1);
  const Tensor x = problem.input({kBatch, kSteps, kInputs});
  std::vector<GruDirection> directions(2);
  for (GruDirection& direction : directions) {
    direction = {problem.weight({3 * kHidden, kInputs}), problem.weight({3 * kHidden, kHidden}),
                 problem.weight({3 * kHidden}), problem.weight({3 * kHidden})};
  }
  problem.outputs = {gru(x, directions, {}, kRate).states};
  const Problem::Result fused = problem.solve(oracle);

  const Tensor masks = problem.data({kBatch, 2, kHidden}, {mask.begin(), mask.end()});
  problem.outputs = {bench::composed_gru(x, directions, {select(masks, 1, 0), select(masks, 1, 1)})};
  const Problem::Result composed = problem.solve(oracle);

  CHECK(relative_error(fused.outputs[0], composed.outputs[0]) < 1e-12);
  for (size_t leaf = 0; leaf < problem.leaves.size(); ++leaf) {
    CAPTURE(leaf);
    CHECK(relative_error(fused.gradients[leaf], composed.gradients[leaf]) < 1e-12);
  }
}
