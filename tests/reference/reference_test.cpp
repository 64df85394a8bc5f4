#include <fstream>

#include <tidegate/core/operation.hpp>
#include <tidegate/optim/schedule.hpp>
#include <tidegate/optim/train_step.hpp>
#include <tidegate/tests/reference/models.hpp>
#include <tidegate/tests/support/catch.hpp>
#include <tidegate/tests/support/problem.hpp>

using namespace tidegate;
using namespace tidegate::testing;
using nlohmann::json;

namespace {

const json& cases(const std::string& kind) {
  static const json all = json::parse(std::ifstream(TIDEGATE_SOURCE_DIR "/tests/reference/pytorch.json"));
  REQUIRE(!all.at(kind).empty());
  return all.at(kind);
}

std::vector<float> floats_of(const json& array) { return array.at("values"); }

double error_against(const json& array, const std::vector<double>& actual) {
  return relative_error(actual, array.at("values").get<std::vector<double>>());
}

struct Tolerance {
  double output, gradient;
};

/// The stored results have 12 digits.
Tolerance tolerance_of(const kernels::Backend& backend) {
  return backend.real_bytes() == sizeof(double) ? Tolerance{1e-10, 1e-10} : Tolerance{2e-5, 1e-4};
}

/// A case's model, recorded on placeholders, with PyTorch's weights loaded by name.
struct LoadedModel {
  LoadedModel(const json& reference, const json& arrays, bool input_gradients) {
    for (const auto& [name, array] : arrays.items())
      inputs[name] = placeholder(array.at("shape"), input_gradients);
    outputs = record_model(reference.at("model"), reference.at("settings"), parameters, inputs);
    REQUIRE(parameters.entries().size() == reference.at("parameters").size());
    for (const auto& [name, array] : reference.at("parameters").items()) {
      REQUIRE(parameters.at(name).shape() == array.at("shape").get<Shape>());
      parameters.at(name).assign(floats_of(array));
    }
  }

  void write(Program& program, const json& arrays) const {
    for (const auto& [name, array] : arrays.items()) program.write(inputs.at(name), floats_of(array));
  }

  Parameters parameters{0};
  Tensors inputs, outputs;
};

void check_gradient_case(const json& reference, const kernels::BackendPtr& backend, bool backward) {
  const LoadedModel model(reference, reference.at("inputs"), true);
  ProgramOptions options;
  Tensors fed_seeds;
  for (const auto& [name, output] : model.outputs) {
    options.outputs.push_back(output);
    // Attention weights have no gradient, and so no seed.
    if (!backward || !reference.at("seeds").contains(name)) continue;
    const bool batched = output.rank() > 0 && output.value().role == BatchRole::batched;
    const Tensor seed = batched ? placeholder(output.shape())
                                : constant(output.shape(), floats_of(reference.at("seeds").at(name)));
    if (batched) fed_seeds[name] = seed;
    options.seeds.push_back({output, seed});
  }
  Program program(place(model.parameters.trainable(), backend), options);
  model.write(program, reference.at("inputs"));
  for (const auto& [name, seed] : fed_seeds) program.write(seed, floats_of(reference.at("seeds").at(name)));
  program.run();

  for (const auto& item : reference.at("outputs").items()) {
    CAPTURE(item.key(), backward);
    CHECK(error_against(item.value(), program.values(model.outputs.at(item.key()))) <
          tolerance_of(*backend).output);
  }
  if (!backward) return;
  for (const auto& item : reference.at("gradients").items()) {
    const std::string& name = item.key();
    CAPTURE(name);
    const Tensor& leaf = model.inputs.contains(name) ? model.inputs.at(name) : model.parameters.at(name);
    CHECK(error_against(item.value(), program.gradient(leaf)) < tolerance_of(*backend).gradient);
  }
}

TrainOptions train_options(const json& rule) {
  const std::map<std::string, Optimizer> optimizers{
      {"sgd", Optimizer::sgd}, {"adam", Optimizer::adam}, {"adamw", Optimizer::adamw}};
  return {{optimizers.at(rule.at("optimizer")), rule.at("momentum"), rule.at("beta2"), rule.at("epsilon"),
           rule.at("weight_decay"), rule.at("clip_norm")},
          rule.at("learning_rate")};
}

void check_training_case(const json& reference, const kernels::BackendPtr& backend) {
  const double tolerance = tolerance_of(*backend).output;
  const LoadedModel model(reference, reference.at("steps").at(0).at("inputs"), false);
  const WeightsPtr weights = place(model.parameters.trainable(), backend);
  TrainStep step(weights, mse_loss(model.outputs.at("y"), model.inputs.at("label")),
                 train_options(reference.at("rule")));
  for (const json& batch : reference.at("steps")) {
    model.write(step, batch.at("inputs"));
    step.run();
    CHECK(std::abs(step.take_progress().loss / batch.at("loss").get<double>() - 1) < tolerance);
  }
  // Read through a program, the weights keep the back end's precision.
  const Program reader(weights, {.outputs = model.parameters.trainable()});
  for (const auto& item : reference.at("trained").items()) {
    CAPTURE(item.key());
    CHECK(error_against(item.value(), reader.values(model.parameters.at(item.key()))) < tolerance);
  }
}

}  // namespace

TEST_CASE("outputs and gradients are PyTorch's") {
  const std::string backend = GENERATE(from_range(kernels::cpu_backend_names()));
  const int threads = GENERATE(1, 2);
  for (const json& reference : cases("gradients")) {
    CAPTURE(backend, threads, reference.at("model").dump(), reference.at("settings").dump());
    for (const bool backward : {false, true})
      check_gradient_case(reference, kernels::cpu_backend(backend, threads), backward);
  }
}

TEST_CASE("training steps are PyTorch's") {
  const std::string backend = GENERATE(from_range(kernels::cpu_backend_names()));
  const int threads = GENERATE(1, 2);
  for (const json& reference : cases("training")) {
    CAPTURE(backend, threads, reference.at("rule").dump());
    check_training_case(reference, kernels::cpu_backend(backend, threads));
  }
}

TEST_CASE("the plateau schedule is PyTorch's") {
  for (const json& reference : cases("plateau")) {
    const std::vector<double> losses = reference.at("losses"), rates = reference.at("rates");
    LearningRateSchedule schedule(rates[0], static_cast<int>(rates.size()),
                                  {.plateau_patience = reference.at("patience"),
                                   .plateau_factor = reference.at("factor"),
                                   .floor = reference.at("floor")});
    for (size_t epoch = 0; epoch < rates.size(); ++epoch) {
      CAPTURE(epoch);
      CHECK(schedule.rate() == Approx(rates[epoch]).epsilon(1e-12));
      schedule.end_epoch(losses[epoch]);
    }
  }
}
