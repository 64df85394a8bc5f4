#include <tidegate/tests/cuda/comparisons.hpp>

#include <future>

#include <tidegate/layers/gru.hpp>
#include <tidegate/layers/linear.hpp>
#include <tidegate/tests/support/catch.hpp>

namespace tidegate::testing {
namespace {

Case sum_case(const Shape& shape) {
  return {"sum over " + to_string(shape), 1,
          [=](Problem& p) { p.outputs = {sum(p.input(shape, 1, 0.5), 1)}; }};
}

/// With one row, input or output, a matrix lies both ways at once.
Case product_case(Index rows, Index inputs, Index outputs) {
  return {"product of " + to_string({rows, inputs, outputs}), 1, [=](Problem& p) {
            const Tensor x = p.input({rows, inputs}),
                         weight = p.weight({outputs, inputs}, 1 / std::sqrt(inputs));
            p.outputs = {linear(x, weight, p.weight({outputs}), Activation::tanh)};
          }};
}

std::vector<double> train(const kernels::BackendPtr& backend, const UpdateRule& rule = {}) {
  Training training(backend, rule);
  training.run();
  return training.result();
}

}  // namespace

std::vector<Case> cuda_boundary_cases() {
  std::vector<Case> cases{sum_case({3, 32, 5}),     sum_case({3, 33, 5}),    sum_case({2, 9000, 1}),
                          sum_case({2, 257, 33}),   sum_case({1, 8300, 17}), product_case(300, 256, 60),
                          product_case(5, 256, 33), product_case(1, 257, 3), product_case(300, 1, 300),
                          product_case(300, 300, 1)};
  for (const Index hidden : {32, 33, 64, 96, 112, 128, 129, 160, 191, 192, 193}) {
    cases.push_back(gru_of_width(hidden));
  }
  return cases;
}

std::vector<Case> cuda_cases() {
  std::vector<Case> cases = cuda_boundary_cases();
  cases.append_range(operation_cases());
  return cases;
}

void check_cases(const kernels::BackendPtr& backend, std::string_view prefix, int most_draws) {
  for (const Case& family : cuda_cases()) {
    if (!family.name.starts_with(prefix)) continue;
    for (int draw = 0; draw < std::min(family.draws, most_draws); ++draw) {
      CAPTURE(family.name, draw);
      check_against_float64(family.problem(draw), backend);
    }
  }
}

Training::Training(const kernels::BackendPtr& backend, const UpdateRule& rule, float label_weight) {
  constexpr Index kBatch = 6, kRows = 80, kColumns = 3, kLookback = 9, kHorizon = 4;
  Parameters parameters(5);
  const Gru body(parameters, "gru", {kColumns, 20, 2, true, 0.2, 0.1});
  const Linear head(parameters, "head", body.width(), kHorizon);
  const Tensor table = constant({kRows, kColumns}, parameters.random().uniform_values(kRows * kColumns, 2));
  const IndexFeed starts(kBatch, kSteps);
  const Tensor history = gather_windows(table, starts, {0, kLookback, 0, kColumns});
  const Tensor labels =
      reshape(gather_windows(table, starts, {kLookback, kHorizon, 0, 1}), {kBatch, kHorizon});
  const Loss loss = huber_loss(head(body(history).last), labels, 1, 0 * labels + label_weight);

  parameters_ = parameters.trainable();
  weights_ = place(parameters_, backend);
  step_ = std::make_unique<TrainStep>(weights_, loss, TrainOptions{rule, 0.01, 3});
  std::vector<int32_t> rows(kBatch * kSteps);
  for (int32_t& row : rows) row = parameters.random().integer(0, kRows - kLookback - kHorizon);
  step_->write(starts, rows);
}

void Training::run() {
  for (int step = 0; step < kSteps; ++step) step_->run();
}

std::vector<double> Training::result() {
  std::vector<double> result{step_->take_progress().loss};
  weights_->store();
  for (const Tensor& parameter : parameters_) {
    const auto values = parameter.values();
    result.append_range(values);
  }
  return result;
}

void check_training(const kernels::BackendPtr& backend) {
  const auto oracle = kernels::cpu_backend("eigen-f64", 1);
  for (const UpdateRule& rule :
       {UpdateRule{.optimizer = Optimizer::sgd, .weight_decay = 0.1},
        UpdateRule{.optimizer = Optimizer::adam},
        UpdateRule{.optimizer = Optimizer::adamw, .weight_decay = 0.1, .clip_norm = 0.05}}) {
    CAPTURE(rule.optimizer);
    const std::vector<double> trained = train(backend, rule);
    CHECK(relative_error(trained, train(oracle, rule)) < 1e-4);
    CHECK(trained == train(backend, rule));
  }

  // A step whose labels weigh nothing, or whose loss is not finite, leaves the weights alone.
  for (const float label_weight : {0.0F, NAN}) {
    Training skipped(backend, {}, label_weight);
    const std::vector<double> before = skipped.result();
    skipped.run();
    CHECK(std::equal(before.begin() + 1, before.end(), skipped.result().begin() + 1));
  }
}

void check_threads(const std::function<kernels::BackendPtr()>& open_backend) {
  const kernels::BackendPtr shared = open_backend();
  std::vector<std::future<std::vector<double>>> results;
  for (const bool own : {false, false, true, true}) {
    results.push_back(
        std::async(std::launch::async, [&, own] { return train(own ? open_backend() : shared); }));
  }
  const std::vector<double> alone = train(open_backend());
  for (auto& result : results) CHECK(result.get() == alone);
}

}  // namespace tidegate::testing
