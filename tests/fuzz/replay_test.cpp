#include <tidegate/tests/datasets/samples.hpp>
#include <tidegate/tests/fuzz/targets.hpp>

using namespace tidegate::fuzzing;

TEST_CASE("each fuzzer's seeds are taken, and its findings are taken or refused as they are named") {
  for (const Target& target : targets()) {
    const Seeds seeds = target.seeds();
    CHECK_FALSE(seeds.empty());
    for (const auto& seed : seeds) {
      const std::string outcome = refusal([&] { target.run(split_sections(seed.second)); });
      INFO(target.name << '/' << seed.first << ": " << outcome);
      CHECK((outcome != "nothing was refused") == seed.first.starts_with("refused"));
    }
  }
}
