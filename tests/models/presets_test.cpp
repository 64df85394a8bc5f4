#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>

#include <tidegate/models/model.hpp>
#include <tidegate/tests/support/catch.hpp>
#include <tidegate/tests/support/problem.hpp>

using namespace tidegate;
using namespace tidegate::testing;
using nlohmann::json;

namespace {

constexpr Index kBatch = 9;

/// The formula of reference/regenerate_presets.py.
std::vector<float> pattern(const std::string& name, Index count, float scale = 1) {
  int64_t state = std::accumulate(name.begin(), name.end(), 0);
  std::vector<float> values(count);
  for (float& value : values) {
    state = (state * 48271 + 11) % 2147483647;
    value = scale * (state % 1025 - 512) / 512;
  }
  return values;
}

Model preset_model(const json& reference) {
  Schema schema{std::vector<InputColumn>(reference.at("numbers").get<size_t>())};
  schema.columns[0].kind = InputColumn::Kind::target;
  for (const size_t slots : reference.at("slots")) {
    schema.columns.push_back(
        {.kind = InputColumn::Kind::category, .vocabulary = std::vector<std::string>(slots - 1)});
  }
  Settings settings = preset_settings(reference.at("preset"));
  if (settings.model.head_width == kAuto) settings.model.head_width = settings.model.hidden;
  Model model(settings, schema);
  for (const auto& [name, tensor] : model.parameters().entries())
    tensor.assign(pattern(name, tensor.count(), 0.25));
  return model;
}

std::vector<float> history_values(const Model& model, Index count) {
  std::vector<float> values = pattern("history", count);
  for (Index i = 0; i < count; ++i) {
    const InputColumn& column = model.schema().columns[i % model.schema().width()];
    if (column.kind == InputColumn::Kind::category)
      values[i] = static_cast<int>(values[i] * 512 + 512) % column.slots();
  }
  return values;
}

}  // namespace

TEST_CASE("each preset has PyTorch's parameters, outputs and gradients") {
  const json references = json::parse(std::ifstream(TIDEGATE_SOURCE_DIR "/tests/reference/presets.json"));
  REQUIRE(references.size() == preset_names().size());
  for (const json& reference : references) {
    const Model model = preset_model(reference);
    REQUIRE(model.parameters().entries().size() == reference.at("gradients").size());
    const Tensor history = placeholder({kBatch, model.settings().lookback, model.schema().width()});
    const Tensor forecast = model.forecast({history}).forecast, seed = placeholder(forecast.shape());
    // The Eigen kernels are held to PyTorch on small cases; at this size they are slow under the sanitizers.
    for (const std::string& backend : kernels::cpu_backend_names()) {
      if (backend.starts_with("eigen") && backend != kernels::cpu_backend_names()[0]) continue;
      CAPTURE(model.settings().preset, backend);
      Program program(place(model.parameters().trainable(), kernels::cpu_backend(backend, 2)),
                      {{forecast}, {{forecast, seed}}});
      program.write(history, history_values(model, history.count()));
      program.write(seed, pattern("seed", seed.count()));
      program.run();
      CHECK(relative_error(program.values(forecast), reference.at("forecast").get<std::vector<double>>()) <
            2e-5);
      for (const auto& entry : model.parameters().entries()) {
        CAPTURE(entry.name);
        const json& expected = reference.at("gradients").at(entry.name);
        REQUIRE(entry.tensor.shape() == expected.at("shape").get<Shape>());
        const std::vector<double> gradient = program.gradient(entry.tensor), dots = expected.at("dots");
        for (size_t probe = 0; probe < dots.size(); ++probe) {
          const std::vector<float> direction = pattern(std::to_string(probe), entry.tensor.count());
          const double dot = std::inner_product(gradient.begin(), gradient.end(), direction.begin(), 0.0);
          CHECK(std::abs(dot - dots[probe]) < 1e-4 * expected.at("norm").get<double>());
        }
      }
    }
  }
}
