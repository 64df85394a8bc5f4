// Each network learns a task that its mechanism is for, and that no linear model or constant could.

#include <tidegate/models/zoo/zoo.hpp>
#include <tidegate/tests/models/samples.hpp>

namespace {

constexpr Index kBatch = 32;

struct Example {
  std::vector<float> numbers, future, labels;
  /// The step that carries the answer.
  Index key_step = 0;
};

struct Task {
  NetworkSize size;
  std::function<Example(Random&)> draw;
};

struct Outcome {
  /// The mean squared error on fresh examples, over that of forecasting zero.
  double relative_error;
  /// The share of examples whose largest attention weight is on the key step.
  double hits;
};

Outcome learn(const std::string& words, const Task& task, int steps) {
  const NetworkSize& size = task.size;
  const ModelSettings model =
      quick_settings("head=mlp hidden=16 head_width=16 width=16 segment=1 dropout=0 " + words).model;
  Parameters parameters(0);
  const NetworkInput input{
      placeholder({kBatch, size.lookback, size.numbers}),
      {},
      size.future_columns > 0 ? placeholder({kBatch, size.horizon, size.future_columns}) : Tensor()};
  const NetworkOutput output = find_network(model.name)(parameters, model, size).forward(input);
  const Tensor labels = placeholder(output.forecast.shape());
  Random random(1);
  std::vector<Index> key_steps;
  const auto feed = [&](Program& program) {
    Example all;
    key_steps.clear();
    for (Index row = 0; row < kBatch; ++row) {
      const Example one = task.draw(random);
      for (const auto part : {&Example::numbers, &Example::future, &Example::labels}) {
        (all.*part).append_range(one.*part);
      }
      key_steps.push_back(one.key_step);
    }
    program.write(input.numbers, all.numbers);
    if (input.future) program.write(input.future, all.future);
    program.write(labels, all.labels);
    program.run();
  };

  const WeightsPtr weights = place(parameters.trainable(), kernels::cpu_backend({}, 1));
  TrainStep step(weights, mse_loss(output.forecast, labels), {{.clip_norm = 1}, 0.01});
  for (int i = 0; i < steps; ++i) feed(step);

  const Tensor error = sum(square(output.forecast - labels)) / sum(square(labels));
  Program test(weights, {.outputs = {error, output.attention ? output.attention : error}});
  feed(test);
  Outcome outcome{test.values(error)[0], 0};
  for (Index row = 0; output.attention && row < kBatch; ++row) {
    const std::vector<double> attention = test.values(output.attention);
    const auto first = attention.begin() + row * output.attention.count() / kBatch;
    outcome.hits +=
        (std::max_element(first, first + size.lookback) - first == key_steps[row]) / double{kBatch};
  }
  return outcome;
}

/// A column of noise beside a flag that is set at one step. The answer is the noise at that step.
Task flagged_value(Index steps) {
  return {{steps, 1, 1, 1, 2, {}, 0}, [=](Random& random) {
            Example example{random.uniform_values(2 * steps), {}, {}, random.integer(0, steps - 2)};
            for (Index step = 0; step < steps; ++step)
              example.numbers[2 * step + 1] = step == example.key_step ? 2 : 0;
            example.labels = {example.numbers[2 * example.key_step]};
            return example;
          }};
}

}  // namespace

TEST_CASE("a recurrent network holds a flagged value until the end") {
  const std::string model = GENERATE("gru", "lstm");
  CAPTURE(model);
  CHECK(learn("model=" + model, flagged_value(10), 300).relative_error < 0.05);
}

TEST_CASE("the second direction reaches the start of a long window, where one direction does not") {
  const Task first_value{{60, 1, 1, 1, 1, {}, 0}, [](Random& random) {
                           const std::vector<float> values = random.uniform_values(60);
                           return Example{values, {}, {std::abs(values[0]) * 2 - 1}};
                         }};
  CHECK(learn("model=bigru", first_value, 150).relative_error < 0.1);
  CHECK(learn("model=gru", first_value, 150).relative_error > 0.7);
  CHECK(learn("model=bigru readout=last_position", first_value, 150).relative_error > 0.7);
}

TEST_CASE("attention lands on the step that carries the answer") {
  const std::string words =
      GENERATE("model=attention_gru", "model=attention_gru attention=dot", "model=bigru readout=attention",
               "model=transformer_bigru encoder_layers=1 heads=1", "model=seq2seq");
  CAPTURE(words);
  const Outcome outcome = learn(words, flagged_value(24), 250);
  CHECK(outcome.relative_error < 0.05);
  CHECK(outcome.hits > 0.8);
}

TEST_CASE("convolutions find a local shape wherever it is") {
  // A peak or a dip, three steps wide, in noise that is as large.
  const Task shape{{20, 1, 1, 1, 1, {}, 0}, [](Random& random) {
                     Example example{
                         random.uniform_values(20, 0.5), {}, {random.uniform() < 0.5 ? -1.0F : 1.0F}};
                     const Index at = random.integer(1, 18);
                     example.numbers[at - 1] = example.numbers[at + 1] = -0.5F * example.labels[0];
                     example.numbers[at] = example.labels[0];
                     return example;
                   }};
  CHECK(learn("model=cnn_bigru", shape, 150).relative_error < 0.1);
}

TEST_CASE("the decoder combines what it remembers with each known future value") {
  const Task product{{6, 4, 1, 1, 1, {}, 1}, [](Random& random) {
                       Example example{random.uniform_values(6), random.uniform_values(4)};
                       for (const float known : example.future)
                         example.labels.push_back(known * example.numbers[0]);
                       return example;
                     }};
  CHECK(learn("model=seq2seq", product, 400).relative_error < 0.1);
}

TEST_CASE("segment_gru continues each channel by its own rule, over several segments") {
  // One channel repeats its cycle, and the other flips it every time.
  const Task cycles{{16, 10, 4, 2, 2, {}, 0}, [](Random& random) {
                      const std::vector<float> cycle = random.uniform_values(8);
                      Example example;
                      for (Index step = 0; step < 26; ++step) {
                        std::vector<float>& part = step < 16 ? example.numbers : example.labels;
                        part.insert(part.end(),
                                    {cycle[step % 4], cycle[4 + step % 4] * (step / 4 % 2 == 0 ? 1 : -1)});
                      }
                      return example;
                    }};
  CHECK(learn("model=segment_gru segment=4 hidden=32", cycles, 500).relative_error < 0.1);
}
