#include <tidegate/models/search/detail/pruner.hpp>
#include <tidegate/models/search/space.hpp>
#include <tidegate/tests/support/catch.hpp>

using namespace tidegate;

TEST_CASE("a space is read nested or flat, and its bins have equal widths") {
  const Space space = parse_space(
      "model: {layers: {low: 1, high: 3}, readout: [final, mean]}\n"
      "learning-rate: {low: 1e-4, high: 1e-2, log: true}\n"
      "model.dropout: {high: 0.5, low: 0}\n"
      "batch_size: {low: 16, high: 255, log: true}\n");
  const auto at = [&](double place) { return describe(values_at(space, std::vector(5, place))); };
  CHECK(at(0) == "layers=1 readout=final learning_rate=0.0001 dropout=0 batch_size=16");
  CHECK(at(0.33) == "layers=1 readout=final learning_rate=0.000457 dropout=0.165 batch_size=39");
  CHECK(at(0.34).starts_with("layers=2 readout=final"));
  CHECK(at(0.5) == "layers=2 readout=mean learning_rate=0.001 dropout=0.25 batch_size=64");
  CHECK(at(0.67).starts_with("layers=3"));
  CHECK(at(1) == "layers=3 readout=mean learning_rate=0.01 dropout=0.5 batch_size=255");
}

TEST_CASE("a bad space is refused with its cause") {
  const std::pair<const char*, const char*> cases[] = {
      {"hiden: {low: 1, high: 2}", "'hidden'"},
      {"hidden: {low: 9, high: 2}", "is empty"},
      {"hidden: {low: 2}", "a low and a high"},
      {"hidden: {min: 1, max: 2}", "not 'min'"},
      {"hidden: {low: 1.5, high: 4}", "whole number"},
      {"hidden: {low: few, high: 4}", "'few'"},
      {"hidden: []", "no choices"},
      {"weight_decay: {low: 0, high: 1, log: true}", "log scale"},
      {"dropout: {low: 0, high: 2}", "0 to 0.95"},
      {"readout: [final, meen]", "'mean'"},
      {"readout: {low: 1, high: 2}", "no number"},
      {"horizon: [1, 2]", "all trials share it"},
      {"hidden: [4]\nmodel.hidden: {low: 1, high: 2}", "twice"},
      {"", "nothing to search"},
      {"hidden: [", "line"}};
  for (const auto& [yaml, cause] : cases)
    CHECK_THROWS_WITH(parse_space(yaml, "space.yaml"), mentions("space.yaml") && mentions(cause));
}

TEST_CASE("the bars are the standings of the best few, with leeway after the first rung") {
  tuning::Pruner pruner(0);
  pruner.add({.status = Trial::Status::diverged, .curve = {1, 1, NAN}});
  CHECK(pruner.bars().empty());
  for (int rank = 0; rank < 16; ++rank) {
    const double at = rank;
    pruner.add({.fitness = 20 + at, .curve = {100 + at, 50 + at, 60, 20 + at, 25 + at}});
  }
  // The third of 16 sets the bar. Epoch 3 is no rung, and the leader has 30 to gain until then.
  CHECK(pruner.bars() == std::vector<double>{102, 52 + 15, 52 + 15, INFINITY, 22});

  // A slow starter that takes the lead opens the later rungs to its like.
  pruner.add({.fitness = 10, .curve = {200, 90, 80, 40, 30, 10}});
  CHECK(pruner.bars() == std::vector<double>{102, 90 + 40, 80 + 35, INFINITY, 30 + 10, INFINITY});
}
