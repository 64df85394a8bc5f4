#include <tidegate/tests/support/problem.hpp>

#include <algorithm>
#include <numeric>

#include <tidegate/core/operation.hpp>
#include <tidegate/tests/support/catch.hpp>

namespace tidegate::testing {

std::vector<float> Problem::draw(const Shape& shape, double bound, double centre) {
  std::vector<float> values = random.uniform_values(element_count(shape), bound);
  for (float& value : values) value += static_cast<float>(centre);
  return values;
}

Tensor Problem::input(const Shape& shape, double bound, double centre) {
  return leaves.emplace_back(Leaf{placeholder(shape, true), draw(shape, bound, centre)}).tensor;
}

Tensor Problem::weight(const Shape& shape, double bound, double centre) {
  const std::vector<float> values = draw(shape, bound, centre);
  return leaves.emplace_back(Leaf{parameter(shape, values), values}).tensor;
}

Tensor Problem::data(const Shape& shape, std::vector<float> values) {
  return data_.emplace_back(Leaf{placeholder(shape), std::move(values)}).tensor;
}

IndexFeed Problem::feed(std::vector<int32_t> rows) {
  const IndexFeed indices(std::ssize(rows), 1);
  return feeds_.emplace_back(indices, std::move(rows)).first;
}

Index Problem::size(Index most) {
  const Index near_a_boundary = 8 * random.integer(0, most / 8) + random.integer(-1, 1);
  return coin() ? random.integer(1, most) : std::clamp<Index>(near_a_boundary, 1, most);
}

std::vector<Problem::Leaf> Problem::placeholders() const {
  std::vector<Leaf> all = data_;
  std::ranges::copy_if(leaves, std::back_inserter(all),
                       [](const Leaf& leaf) { return leaf.tensor.value().role == BatchRole::batched; });
  return all;
}

Problem::Result Problem::solve(const kernels::BackendPtr& backend, bool backward) const {
  ProgramOptions options{.outputs = outputs, .training = backward, .dropout_seed = 7};
  std::vector<Leaf> fed = placeholders();
  std::vector<std::vector<float>> cotangents;
  Random fixed(1);
  for (const Tensor& output : outputs) {
    const auto& values = cotangents.emplace_back(fixed.uniform_values(output.count()));
    if (!backward) continue;
    const bool batched = output.value().role == BatchRole::batched && output.size(0) == batch();
    options.seeds.push_back(
        {output, batched ? placeholder(output.shape()) : constant(output.shape(), values)});
    if (batched) fed.push_back({options.seeds.back().gradient, values});
  }
  std::vector<Tensor> parameters;
  for (const Leaf& leaf : leaves) {
    if (leaf.tensor.value().role == BatchRole::batched) continue;
    parameters.push_back(leaf.tensor);
    leaf.tensor.assign(leaf.values);
  }

  Program program(place(parameters, backend), options);
  for (const Leaf& leaf : fed) program.write(leaf.tensor, leaf.values);
  for (const auto& [indices, rows] : feeds_) program.write(indices, rows);
  program.run();

  Result result;
  for (size_t i = 0; i < outputs.size(); ++i) {
    const auto& values = result.outputs.emplace_back(program.values(outputs[i]));
    result.objective =
        std::inner_product(values.begin(), values.end(), cotangents[i].begin(), result.objective);
  }
  for (size_t i = 0; backward && i < leaves.size(); ++i)
    result.gradients.push_back(program.gradient(leaves[i].tensor));
  return result;
}

Index Problem::batch() const {
  for (const Leaf& leaf : leaves) {
    if (leaf.tensor.value().role == BatchRole::batched) return leaf.tensor.size(0);
  }
  if (!data_.empty()) return data_[0].tensor.size(0);
  return feeds_.empty() ? 0 : feeds_[0].first.tensor().size(0);
}

double relative_error(std::span<const double> actual, std::span<const double> expected) {
  if (actual.size() != expected.size()) return INFINITY;
  double difference = 0, largest = 1e-30;
  for (size_t i = 0; i < actual.size(); ++i) {
    if (std::isnan(actual[i] - expected[i])) return INFINITY;
    difference = std::max(difference, std::abs(actual[i] - expected[i]));
    largest = std::max(largest, std::abs(expected[i]));
  }
  return difference / largest;
}

void check_against_float64(const Problem& problem, const kernels::BackendPtr& backend) {
  for (const bool backward : {true, false}) {
    const auto actual = problem.solve(backend, backward);
    const auto expected = problem.solve(kernels::cpu_backend("eigen-f64", 1), backward);
    for (size_t output = 0; output < expected.outputs.size(); ++output) {
      CAPTURE(backend->name(), backward, output, problem.outputs[output].shape());
      CHECK(relative_error(actual.outputs[output], expected.outputs[output]) < 2e-5);
    }
    for (size_t leaf = 0; leaf < expected.gradients.size(); ++leaf) {
      CAPTURE(backend->name(), leaf, problem.leaves[leaf].tensor.shape());
      CHECK(relative_error(actual.gradients[leaf], expected.gradients[leaf]) < 1e-4);
    }
  }
}

void check_against_finite_differences(Problem problem) {
  const auto oracle = kernels::cpu_backend("eigen-f64", 1);
  const auto gradients = problem.solve(oracle).gradients;
  for (size_t leaf = 0; leaf < gradients.size(); ++leaf) {
    std::vector<float>& values = problem.leaves[leaf].values;
    const std::vector<float> original = values,
                             direction = problem.random.uniform_values(values.size(), 2e-6);
    double measured = 0, predicted = 0, scale = 0;
    for (const float sign : {1.0F, -1.0F}) {
      for (size_t i = 0; i < values.size(); ++i) {
        values[i] = original[i] + sign * direction[i];
        // Leaves are floats, so the prediction uses the step as it was rounded.
        const double change = (double{values[i]} - original[i]) * gradients[leaf][i];
        predicted += sign * change;
        scale += change * change;
      }
      measured += sign * problem.solve(oracle).objective;
    }
    values = original;
    CAPTURE(leaf, measured, predicted);
    CHECK(std::abs(measured - predicted) <= 1e-5 * std::sqrt(scale) + 1e-12);
  }
}

}  // namespace tidegate::testing
