#include <tidegate/models/training/device.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <tidegate/core/operation.hpp>
#include <tidegate/core/support/error.hpp>
#include <tidegate/kernels/cuda.hpp>
#include <tidegate/models/training/thread_ration.hpp>
#include <tidegate/models/training/trainer.hpp>

namespace tidegate {
namespace {

/// Wide enough for rounding to tip a few ReLUs over their kink; a faulty kernel is off by far more.
bool is_close(const std::vector<double>& actual, const std::vector<double>& expected, double tolerance) {
  double difference = 0, size = 0;
  for (size_t i = 0; i < expected.size(); ++i) {
    difference += std::pow(actual[i] - expected[i], 2);
    size += expected[i] * expected[i];
  }
  return std::sqrt(difference) <= tolerance * std::sqrt(size) + 1e-6;
}

/// Null unless bfloat16 is asked for and this CPU's kernels have it.
kernels::BackendPtr bfloat16_backend(const Settings& settings) {
  if (settings.precision != "bf16") return nullptr;
  const kernels::BackendPtr exact = cpu_backend(settings);
  try {
    return ThreadRation::apply(kernels::cpu_backend(exact->name() + "-bf16", exact->threads()));
  } catch (const std::invalid_argument&) {
    return nullptr;
  }
}

kernels::BackendPtr trusted_gpu(const Model& model, const Tables& tables, std::span<const int32_t> origins,
                                std::vector<std::string>& notes) {
  try {
    kernels::BackendPtr gpu = kernels::cuda_backend();
    const std::string differs =
        first_disagreement(model, tables, origins, cpu_backend(model.settings()), gpu);
    if (differs.empty()) return gpu;
    notes.push_back(fmt::format(
        "The GPU and the CPU disagree on {} of the first batch, so training goes on on the CPU.", differs));
  } catch (const kernels::NoDevice&) {
    return nullptr;
  } catch (const std::exception& error) {
    notes.push_back(fmt::format("The GPU cannot be used, so training goes on on the CPU: {}", error.what()));
  }
  return nullptr;
}

}  // namespace

kernels::BackendPtr cpu_backend(const Settings& settings) {
  try {
    return ThreadRation::apply(kernels::cpu_backend({}, settings.threads == kAuto ? 0 : settings.threads));
  } catch (const std::invalid_argument& error) {
    throw InputError(error.what());
  }
}

kernels::BackendPtr forecasting_backend(const Settings& settings) {
  try {
    if (settings.device == "cuda") return kernels::cuda_backend();
    const kernels::BackendPtr rounding = bfloat16_backend(settings);
    return rounding ? rounding : cpu_backend(settings);
  } catch (const kernels::DeviceUnavailable& error) {
    throw InputError(fmt::format("--device cuda: {} Use --device cpu.", error.what()));
  }
}

kernels::BackendPtr training_backend(const Model& model, const Tables& tables,
                                     std::span<const int32_t> origins, std::vector<std::string>& notes) {
  const Settings& settings = model.settings();
  kernels::BackendPtr backend =
      settings.device == "auto" ? trusted_gpu(model, tables, origins, notes) : nullptr;
  if (!backend) backend = forecasting_backend(settings);
  if (settings.precision == "bf16" && !backend->name().ends_with("-bf16"))
    notes.push_back(fmt::format("The {} kernels have no bf16, so training is in fp32.", backend->name()));
  return backend;
}

std::string first_disagreement(const Model& model, const Tables& tables, std::span<const int32_t> origins,
                               const kernels::BackendPtr& trusted, const kernels::BackendPtr& checked) {
  const Settings& settings = model.settings();
  const Model probe(settings, model.schema());
  // A head that starts at zero would hide every gradient below it.
  for (Random random(0); const Tensor& tensor : probe.parameters().trainable()) {
    if (std::ranges::count(tensor.values(), 0.0F) == tensor.count())
      tensor.assign(random.uniform_values(tensor.count(), 0.1));
  }
  const Batches batches(tables, probe, settings.train.batch_size, origins.size());
  const Loss loss = training_loss(probe, batches);
  const auto run_on = [&](const kernels::BackendPtr& backend) {
    Program program(place(probe.parameters().trainable(), backend),
                    {{loss.total}, {{loss.total, full({}, 1)}}, true});
    batches.start(program, origins);
    program.run();
    return program;
  };
  const Program expected = run_on(trusted), actual = run_on(checked);
  if (!is_close(actual.values(loss.total), expected.values(loss.total), 1e-3)) return "the loss";
  for (const auto& [name, tensor] : probe.parameters().entries()) {
    if (!tensor.node().needs_gradient) continue;
    if (!is_close(actual.gradient(tensor), expected.gradient(tensor), 1e-2)) return "the gradient of " + name;
  }
  return "";
}

}  // namespace tidegate
