#include <bit>

#include <tidegate/tests/support/cases.hpp>
#include <tidegate/tests/support/catch.hpp>

using namespace tidegate;
using namespace tidegate::testing;

TEST_CASE("every CPU back end agrees with float64, on one thread and on several") {
  for (const Case& family : operation_cases()) {
    for (int draw = 0; draw < family.draws; ++draw) {
      const Problem problem = family.problem(draw);
      CAPTURE(family.name, draw);
      for (const std::string& name : kernels::cpu_backend_names()) {
        check_against_float64(problem, kernels::cpu_backend(name, 1 + draw % 3));
      }
    }
  }
}

TEST_CASE("float64 gradients agree with finite differences") {
  for (const Case& family : operation_cases()) {
    for (int draw = 0; draw < std::min(family.draws, 8); ++draw) {
      CAPTURE(family.name, draw);
      check_against_finite_differences(family.problem(draw));
    }
  }
}

TEST_CASE("activations saturate, and pass NaN through") {
  const std::string name = GENERATE(from_range(kernels::cpu_backend_names()));
  CAPTURE(name);
  Problem problem(0);
  const Tensor x = problem.data({5}, {-1e30F, -200, 200, 1e30F, NAN});
  problem.outputs = {sigmoid(x), tanh(x), relu(x), gelu(x), exp(x)};
  const auto values = problem.solve(kernels::cpu_backend(name), false).outputs;
  const std::vector<std::vector<double>> expected{
      {0, 0, 1, 1}, {-1, -1, 1, 1}, {0, 0, 200, 1e30}, {0, 0, 200, 1e30}, {0, 0}};
  for (size_t function = 0; function < values.size(); ++function) {
    CAPTURE(function);
    for (size_t i = 0; i < expected[function].size(); ++i) {
      CHECK(values[function][i] == Approx(expected[function][i]).margin(1e-30));
    }
    CHECK(std::isnan(values[function][4]));
  }
  CHECK(values[4][2] > 1e38);
}

TEST_CASE("a run leaves the caller's denormals alone") {
  tanh(full({4}, 1));
  const volatile float smallest_normal = std::numeric_limits<float>::min();
  CHECK(std::bit_cast<uint32_t>(smallest_normal / 2) != 0);
}

TEST_CASE("an unknown back end is refused with the choices") {
  CHECK_THROWS_WITH(kernels::cpu_backend("simd-mmx"), mentions("eigen-f64"));
}
