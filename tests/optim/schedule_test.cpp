#include <cmath>
#include <numbers>

#include <tidegate/optim/schedule.hpp>
#include <tidegate/tests/support/catch.hpp>

using namespace tidegate;

namespace {

/// The rates of `epochs` epochs and the one after, under a loss that never improves.
void check_rates(int epochs, const ScheduleOptions& options, const std::vector<double>& expected) {
  LearningRateSchedule schedule(1, epochs, options);
  for (size_t epoch = 0; epoch < expected.size(); ++epoch) {
    CAPTURE(epoch);
    CHECK(schedule.rate() == Approx(expected[epoch]).margin(1e-12));
    schedule.end_epoch(1);
  }
}

}  // namespace

TEST_CASE("the rate is constant by default") { check_rates(3, {}, {1, 1, 1, 1}); }

TEST_CASE("warm-up climbs in equal steps") { check_rates(4, {.warmup_epochs = 3}, {0.25, 0.5, 0.75, 1, 1}); }

TEST_CASE("the cosine starts after warm-up and ends on the floor") {
  const double swing = 0.4 / std::numbers::sqrt2;
  check_rates(5, {.warmup_epochs = 1, .cosine = true, .floor = 0.2},
              {0.5, 1, 0.6 + swing, 0.6, 0.6 - swing, 0.2});
}

TEST_CASE("plateaus cut the rate down to the floor") {
  check_rates(7, {.plateau_patience = 1, .floor = 0.2}, {1, 1, 1, 0.5, 0.5, 0.25, 0.25, 0.2});
}

TEST_CASE("training stops after `patience` epochs in a row with no new best") {
  EarlyStopping stopping(2);
  CHECK(stopping.observe(3));
  CHECK_FALSE(stopping.observe(4));
  CHECK(stopping.observe(2));
  CHECK_FALSE(stopping.observe(2));
  CHECK_FALSE(stopping.should_stop());
  CHECK_FALSE(stopping.observe(NAN));
  CHECK(stopping.should_stop());
}

TEST_CASE("a patience of zero never stops") {
  EarlyStopping stopping(0);
  for (int epoch = 0; epoch < 5; ++epoch) stopping.observe(epoch);
  CHECK_FALSE(stopping.should_stop());
}
