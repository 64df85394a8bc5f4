#include <tidegate/models/settings/defaults.hpp>
#include <tidegate/tests/cuda/harness/harness.hpp>
#include <tidegate/tests/models/samples.hpp>
#include <tidegate/tests/support/problem.hpp>

namespace {

struct Task {
  explicit Task(const std::string& words)
      : settings(quick_settings(
            "ridge=false lookback=6 horizon=2 batch_size=3 hidden=4 optimizer=sgd learning_rate=0.1 " +
            words)),
        tables(prepare_tables(parse_table(load_file(100)), settings)),
        model(settings.model.name == kAutoModel
                  ? fit_model(settings, tables).model
                  : Model(resolve_settings(settings, *tables.data), tables.data->schema)) {}

  /// A head that starts at zero would hide all that lies below it.
  void fill_zero_weights() const {
    for (Random random(0); const Tensor& tensor : model.parameters().trainable()) {
      if (tensor.values()[0] == 0) tensor.assign(random.uniform_values(tensor.count(), 0.3));
    }
  }

  Settings settings;
  Tables tables;
  Model model;
  /// Two batches, the second of them padded.
  std::vector<int32_t> origins{20, 43, 44, 9, 61};
};

/// How two steps change the weights.
std::vector<double> weight_changes(const Task& task, const kernels::BackendPtr& backend) {
  const std::vector<Tensor> parameters = task.model.parameters().trainable();
  const WeightsPtr weights = place(parameters, backend);
  const Batches batches(task.tables, task.model, 3, task.origins.size());
  TrainStep step = make_train_step(task.model, batches, weights);
  batches.start(step, task.origins);
  step.run();
  harness::take_activity();
  step.run();
  const harness::Activity activity = harness::take_activity();
  CHECK(activity.graph_launches == (backend->on_host() ? 0 : 1));
  CHECK(activity.copies + activity.allocations == 0);

  const Program reader(weights, {.outputs = parameters});
  std::vector<double> changes;
  for (const Tensor& tensor : parameters) {
    const std::vector<double> now = reader.values(tensor);
    for (size_t i = 0; i < now.size(); ++i) changes.push_back(now[i] - tensor.values()[i]);
  }
  return changes;
}

}  // namespace

TEST_CASE("every model's recorded step and forecast on the CUDA back end are float64's") {
  const kernels::BackendPtr gpu = harness::cuda_on_cpu(), oracle = kernels::cpu_backend("eigen-f64", 1);
  std::vector<std::string> variants = zoo_variants();
  variants.emplace_back("ridge=true");
  for (const std::string& variant : variants) {
    CAPTURE(variant);
    const Task task(variant);
    task.fill_zero_weights();
    const Trace expected = predict(task.model, task.tables, oracle).traces[0];
    CHECK(relative_error(predict(task.model, task.tables, gpu).traces[0].forecast, expected.forecast) < 2e-5);
    if (task.model.parameters().trainable_count() == 0 || !task.model.members().empty()) continue;
    CHECK(relative_error(weight_changes(task, gpu), weight_changes(task, oracle)) < 1e-4);
  }
}

TEST_CASE("the check of the first batch passes a sound GPU and names a faulty one's first error") {
  // Wide enough for cuBLAS to take part, and with the zero head that would hide a fault below it.
  const Task task("ridge=true hidden=40");
  const auto check = [&] {
    return first_disagreement(task.model, task.tables, task.origins, kernels::cpu_backend(),
                              harness::cuda_on_cpu());
  };
  CHECK(check().empty());
  const harness::Pretend faulty({.card = {.product_factor = 1.1F}});
  CHECK_FALSE(check().empty());
}
