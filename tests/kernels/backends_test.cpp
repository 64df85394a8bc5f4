#include <bit>

#include <tidegate/kernels/detail/kernel_set.hpp>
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

TEST_CASE("bfloat16 kernels stay near float64") {
  for (const kernels::KernelSet& kernels : kernels::bfloat16_kernels()) {
    double worst = 0;
    for (const Case& family : operation_cases()) {
      for (int draw = 0; draw < std::min(family.draws, 12); ++draw) {
        const Problem problem = family.problem(draw);
        const auto actual = problem.solve(kernels::cpu_backend(kernels.name, 1)),
                   expected = problem.solve(kernels::cpu_backend("eigen-f64", 1));
        CAPTURE(family.name, draw);
        for (size_t i = 0; i < expected.outputs.size(); ++i) {
          const double error = relative_error(actual.outputs[i], expected.outputs[i]);
          CHECK(error < 0.03);
          worst = std::max(worst, error);
        }
        // Rounding tips some ReLUs over their kink. The next test has a linear layer without one.
        for (size_t i = 0; i < expected.gradients.size() && family.name != std::string("linear"); ++i)
          CHECK(relative_error(actual.gradients[i], expected.gradients[i]) < 0.03);
      }
    }
    CHECK(worst > 1e-3);
  }
}

TEST_CASE("bfloat16 kernels leave a product with constant weights alone") {
  for (const kernels::KernelSet& kernels : kernels::bfloat16_kernels()) {
    Problem problem(0);
    const Tensor weight = constant({20, 64}, problem.random.uniform_values(size_t{20} * 64));
    problem.outputs = {linear(problem.input({32, 64}), weight)};
    check_against_float64(problem, kernels::cpu_backend(kernels.name, 1));
  }
}

TEST_CASE("bfloat16 products are exact on small whole numbers, at any shape") {
  for (const kernels::KernelSet& kernels : kernels::bfloat16_kernels()) {
    for (int draw = 0; draw < 40; ++draw) {
      Problem problem(draw);
      const Index rows = problem.size(300), inputs = problem.size(600), outputs = problem.size(70);
      problem.outputs = {linear(problem.input({rows, inputs}, 8), problem.weight({outputs, inputs}, 8))};
      for (Problem::Leaf& leaf : problem.leaves) {
        for (float& value : leaf.values) value = std::round(value);
      }
      CAPTURE(rows, inputs, outputs);
      const auto actual = problem.solve(kernels::cpu_backend(kernels.name, 1)),
                 expected = problem.solve(kernels::cpu_backend("eigen-f64", 1));
      CHECK(actual.outputs == expected.outputs);
      for (const int leaf : {0, 1})
        CHECK(relative_error(actual.gradients[leaf], expected.gradients[leaf]) < 0.01);
    }
  }
}
