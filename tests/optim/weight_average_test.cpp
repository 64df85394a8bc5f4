#include <tidegate/optim/weight_average.hpp>
#include <tidegate/tests/support/catch.hpp>

using namespace tidegate;

namespace {

/// The average after the weight has been 1, 2, ... 100, taken in at every `interval`-th step.
float average_of_ramp(double share, int interval) {
  const Tensor weight = parameter({1}, {0});
  const WeightsPtr trained = place({weight}), outcome = place({weight});
  WeightAverage average(trained, share);
  for (int step = interval; step <= 100; step += interval) {
    weight.assign({static_cast<float>(step)});
    trained->load();
    average.add(step);
  }
  average.copy_to(*outcome);
  outcome->store();
  return weight.values()[0];
}

}  // namespace

TEST_CASE("an average over all of training is the plain mean, and a shorter one lags by its share") {
  CHECK(average_of_ramp(1, 1) == Approx(50.5));
  CHECK(average_of_ramp(1, 4) == Approx(52));
  // With weights that grow as step³, the mean step is four fifths of the last.
  CHECK(average_of_ramp(0.25, 1) == Approx(80.8));
}
