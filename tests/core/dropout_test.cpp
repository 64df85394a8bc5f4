#include <tidegate/core/ops.hpp>
#include <tidegate/tests/support/catch.hpp>

using namespace tidegate;

namespace {

constexpr Index kRows = 37, kColumns = 541, kCount = kRows * kColumns;

/// Dropout twice on the same ones, which shows two masks.
struct Masks {
  Masks(double rate, uint32_t seed, const kernels::BackendPtr& backend = kernels::cpu_backend(),
        bool training = true)
      : first(dropout(ones, rate)),
        second(dropout(ones, rate)),
        program(place({}, backend), {.outputs = {first, second},
                                     .seeds = {{first, ones}},
                                     .training = training,
                                     .dropout_seed = seed}) {
    program.write(ones, std::vector<float>(kCount, 1));
  }

  std::vector<double> next() {
    program.run();
    return program.values(first);
  }

  Tensor ones = placeholder({kRows, kColumns}, true), first, second;
  Program program;
};

double share_of_agreement(const std::vector<double>& a, const std::vector<double>& b) {
  double agreeing = 0;
  for (size_t i = 0; i < a.size(); ++i) agreeing += (a[i] == 0) == (b[i] == 0);
  return agreeing / kCount;
}

/// Four standard deviations of the share of heads among kCount tosses.
Approx share_near(double chance) {
  return Approx(chance).margin(4 * std::sqrt(chance * (1 - chance) / kCount));
}

}  // namespace

TEST_CASE("dropout zeroes its share and scales the rest, in both passes") {
  const double rate = GENERATE(0.05, 0.2, 0.5, 0.9);
  Masks masks(rate, 3);
  const std::vector<double> mask = masks.next();
  const double kept = std::ranges::max(mask);
  CHECK(kept == Approx(1 / (1 - rate)));
  CHECK(std::ranges::count(mask, 0) + std::ranges::count(mask, kept) == kCount);
  CHECK(static_cast<double>(std::ranges::count(mask, 0)) / kCount == share_near(rate));
  CHECK((masks.program.gradient(masks.ones) == mask));
}

TEST_CASE("each step, operation and seed has an independent mask") {
  Masks masks(0.5, 3);
  const std::vector<double> mask = masks.next();
  CHECK(share_of_agreement(mask, masks.program.values(masks.second)) == share_near(0.5));
  CHECK(share_of_agreement(mask, masks.next()) == share_near(0.5));
  CHECK(share_of_agreement(mask, Masks(0.5, 4).next()) == share_near(0.5));
}

TEST_CASE("every back end and thread count draws the same masks") {
  const std::string name = GENERATE(from_range(kernels::cpu_backend_names()));
  const int threads = GENERATE(1, 2, 3);
  CAPTURE(name, threads);
  Masks expected(0.5, 3, kernels::cpu_backend("eigen-f64", 1)),
      actual(0.5, 3, kernels::cpu_backend(name, threads));
  for (int step = 0; step < 2; ++step) CHECK((actual.next() == expected.next()));
}

TEST_CASE("dropout does nothing outside training") {
  CHECK(std::ranges::count(Masks(0.5, 3, kernels::cpu_backend(), false).next(), 1) == kCount);
  CHECK(sum(dropout(full({100}, 1), 0.5)).item() == 100);
}

TEST_CASE("a dropout rate must be from 0 to below 1") {
  CHECK_THROWS_WITH(dropout(full({2}, 1), GENERATE(-0.1, 1.0, double{NAN})), mentions("dropout: expected"));
}
