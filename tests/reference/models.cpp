#include <tidegate/tests/reference/models.hpp>

#include <tidegate/layers/gru.hpp>
#include <tidegate/layers/linear.hpp>
#include <tidegate/layers/losses.hpp>

namespace tidegate::testing {
namespace {

using nlohmann::json;

Tensors stacked_gru(const json& settings, Parameters& parameters, const Tensors& inputs) {
  const GruOptions options{settings.at("inputs"), settings.at("hidden"), settings.at("layers"),
                           settings.at("bidirectional")};
  std::vector<Tensor> initial(options.layers);
  for (Index layer = 0; layer < options.layers; ++layer)
    initial[layer] = inputs.at("initial" + std::to_string(layer));
  const auto layers = Gru(parameters, "gru", options).all_layers(inputs.at("x"), initial);
  Tensors outputs{{"states", layers.back().states}};
  for (Index layer = 0; layer < options.layers; ++layer)
    outputs["last" + std::to_string(layer)] = layers[layer].last;
  return outputs;
}

Tensors dense(const json& settings, Parameters& parameters, const Tensors& inputs) {
  const std::map<std::string, Activation> activations{{"none", Activation::none},
                                                      {"relu", Activation::relu},
                                                      {"gelu", Activation::gelu},
                                                      {"sigmoid", Activation::sigmoid},
                                                      {"tanh", Activation::tanh}};
  const Linear layer(parameters, "dense", settings.at("inputs"), settings.at("outputs"));
  return {{"y", layer(inputs.at("x"), activations.at(settings.at("activation")))}};
}

Tensors losses(const json& settings, Parameters&, const Tensors& inputs) {
  const Tensor &forecast = inputs.at("forecast"), &actual = inputs.at("actual");
  const std::map<std::string, Loss> choices{
      {"mse", mse_loss(forecast, actual)},
      {"mae", mae_loss(forecast, actual)},
      {"huber", huber_loss(forecast, actual, settings.value("delta", 1.0))}};
  return {{"loss", choices.at(settings.at("loss")).mean()}};
}

Tensors forecaster(const json& settings, Parameters& parameters, const Tensors& inputs) {
  const Gru body(parameters, "gru", {settings.at("inputs"), settings.at("hidden")});
  const Linear head(parameters, "head", body.width(), settings.at("outputs"));
  return {{"y", head(body(inputs.at("x")).last)}};
}

}  // namespace

Tensors record_model(const std::string& name, const json& settings, Parameters& parameters,
                     const Tensors& inputs) {
  const std::map<std::string, Tensors (*)(const json&, Parameters&, const Tensors&)> models{
      {"StackedGru", stacked_gru}, {"Dense", dense}, {"Losses", losses}, {"Forecaster", forecaster}};
  return models.at(name)(settings, parameters, inputs);
}

}  // namespace tidegate::testing
