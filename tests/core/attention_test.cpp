#include <tidegate/kernels/detail/forwarding_backend.hpp>
#include <tidegate/layers/encoder.hpp>
#include <tidegate/tests/support/catch.hpp>
#include <tidegate/tests/support/problem.hpp>

using namespace tidegate;
using namespace tidegate::testing;

namespace {

/// A CPU back end that counts the memory and the calls that programs ask of it.
class Metered final : public kernels::ForwardingBackend {
 public:
  explicit Metered(const std::string& name) : ForwardingBackend(kernels::cpu_backend(name, 1)) {}

  kernels::Memory allocate(size_t count) const override {
    bytes += count;
    return ForwardingBackend::allocate(count);
  }
  kernels::Executable compile(kernels::Schedule schedule) const override {
    for (const kernels::Phase& phase : schedule) calls += phase.at(0).size();
    return ForwardingBackend::compile(std::move(schedule));
  }

  mutable size_t bytes = 0, calls = 0;
};

std::shared_ptr<const Metered> cost_of_training(const std::string& backend, Index length,
                                                const AttentionOptions& options) {
  const auto meter = std::make_shared<const Metered>(backend);
  const Tensor context = self_attention(placeholder({1, length, 96}, true), options).context;
  const Program program(
      place({}, meter),
      {.outputs = {context}, .seeds = {{context, placeholder(context.shape())}}, .training = true});
  return meter;
}

std::vector<double> in_training(const Tensor& output, const std::string& backend) {
  Program program(place({}, kernels::cpu_backend(backend, 1)), {.outputs = {output}, .training = true});
  program.run();
  return program.values(output);
}

Tensor random_constant(Random& random, const Shape& shape) {
  return constant(shape, random.uniform_values(element_count(shape)));
}

}  // namespace

TEST_CASE("attention's memory grows with the length, not its square") {
  const std::string backend = GENERATE(from_range(kernels::cpu_backend_names()));
  CAPTURE(backend);
  const AttentionOptions options{.heads = 2, .dropout = 0.1};
  for (const Index length : {256, 512, 1024, 2048}) {
    CHECK(cost_of_training(backend, 2 * length, options)->bytes <=
          2 * cost_of_training(backend, length, options)->bytes);
  }
  CHECK(cost_of_training(backend, 4096, options)->bytes < 4096 * 4096);
}

TEST_CASE("attention weights that nobody reads cost nothing") {
  const auto plain = cost_of_training("", 200, {}),
             offered = cost_of_training("", 200, {.with_weights = true});
  CHECK(offered->bytes == plain->bytes);
  CHECK(offered->calls == plain->calls);
}

TEST_CASE("a loss on attention weights is refused") {
  const Tensor x = parameter({1, 2, 3}, {1, 2, 3, 4, 5, 6});
  const AttentionOutput additive = additive_attention(x, x, full({1, 3}, 0), full({3}, 1));
  CHECK_THROWS_WITH(backward(sum(additive.weights)), mentions("have no gradient"));
  CHECK_THROWS_WITH(backward(sum(additive.context) + sum(additive.weights)), mentions("have no gradient"));
  CHECK_THROWS_WITH(backward(sum(attention(x, x, x, {.with_weights = true}).weights)),
                    mentions("have no gradient"));
}

TEST_CASE("causal attention gives the same bits whatever follows") {
  const std::string backend = GENERATE(from_range(kernels::cpu_backend_names()));
  CAPTURE(backend);
  constexpr Index kSteps = 70, kKept = 53, kWidth = 6;
  Random random(1);
  const Tensor past = random_constant(random, {1, kKept, 3 * kWidth});
  const auto early_context = [&](double scale) {
    const Tensor future = scale * random_constant(random, {1, kSteps - kKept, 3 * kWidth});
    const Tensor context =
        self_attention(concatenate({past, future}, 1), {.heads = 2, .causal = true}).context;
    return in_training(slice(context, 1, 0, kKept), backend);
  };
  CHECK(early_context(1) == early_context(1e6));
}

// Masks are numbered by an operation's place in its program, so two first operations draw the same one.
TEST_CASE("fused dropout is that of the dropout operation") {
  const std::string backend = GENERATE(from_range(kernels::cpu_backend_names()));
  CAPTURE(backend);
  Random random(1);
  const Tensor x = random_constant(random, {2, 19, 3}), k = random_constant(random, {2, 3, 3});

  const Tensor residual = random_constant(random, x.shape()), gain = full({3}, 2), bias = full({3}, 1);
  CHECK(relative_error(in_training(layer_norm(x, gain, bias, residual, 0.4), backend),
                       in_training(layer_norm(dropout(x, 0.4) + residual, gain, bias), backend)) < 2e-5);

  // With the identity as values, the context is the weights after dropout.
  const Tensor identity = constant({2, 3, 3}, {1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0, 1});
  const auto [context, weights] = attention(x, k, identity, {.dropout = 0.4, .with_weights = true});
  const Tensor known = constant(weights.shape(), {weights.values().begin(), weights.values().end()});
  CHECK(relative_error(in_training(context, backend), in_training(dropout(known, 0.4), backend)) < 2e-5);
}

TEST_CASE("attention, softmax and LayerNorm pass NaN through") {
  const std::string backend = GENERATE(from_range(kernels::cpu_backend_names()));
  CAPTURE(backend);
  const Tensor x = constant({1, 3, 2}, {1, 2, NAN, 4, 5, 6}), ones = full({1, 3, 2}, 1), gain = full({2}, 1);
  for (const Tensor& result : {attention(ones, x, ones).context, softmax(x), layer_norm(x, gain, gain),
                               additive_attention(ones, x, full({1, 2}, 1), gain).context}) {
    CHECK(std::isnan(in_training(sum(result), backend)[0]));
  }
}

TEST_CASE("a slot outside an embedding's table gives zeros") {
  const Tensor table = parameter({2, 1}, {5, 7});
  const Tensor rows = embedding(constant({7}, {1, -1, 2, NAN, 1e30F, 0, 1}), table);
  backward(sum(rows));
  CHECK(std::ranges::equal(rows.values(), std::vector<float>{7, 0, 0, 0, 0, 5, 7}));
  CHECK(std::ranges::equal(table.gradient(), std::vector<float>{1, 2}));
}

TEST_CASE("shapes that cannot work are refused by name") {
  const Tensor x = placeholder({2, 5, 6}), shorter = placeholder({2, 4, 6});
  Parameters parameters(1);
  CHECK_THROWS_WITH(attention(x, x, x, {.heads = 4}), mentions("4 heads divide"));
  CHECK_THROWS_WITH(attention(x, x, x, {.heads = 0}), mentions("0 heads divide"));
  CHECK_THROWS_WITH(attention(x, x, shorter), mentions("[2, 4, 6]"));
  CHECK_THROWS_WITH(self_attention(placeholder({2, 5, 7})), mentions("3 * width"));
  CHECK_THROWS_WITH(additive_attention(x, shorter, placeholder({2, 6}), full({6}, 1)),
                    mentions("additive_attention"));
  CHECK_THROWS_WITH(layer_norm(x, full({5}, 1), full({5}, 1)), mentions("gain [width]"));
  CHECK_THROWS_WITH(conv1d(x, full({1, 6, 8}, 1), {}, 1, 1), mentions("a kernel that fits"));
  CHECK_THROWS_WITH(conv1d(x, full({1, 6, 2}, 1), {}, 0), mentions("a positive stride"));
  CHECK_THROWS_WITH(EncoderLayer(parameters, "encoder", {6, 4, 8}), mentions("4 heads and a width of 6"));
}
