#include <tidegate/tests/reference/models.hpp>

#include <tidegate/layers/convolution.hpp>
#include <tidegate/layers/embedding.hpp>
#include <tidegate/layers/encoder.hpp>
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

Tensors softmax_rows(const json&, Parameters&, const Tensors& inputs) {
  return {{"y", softmax(inputs.at("x"))}};
}

Tensors norm(const json& settings, Parameters& parameters, const Tensors& inputs) {
  const LayerNorm layer(parameters, "norm", settings.at("width"));
  return {{"plain", layer(inputs.at("x"))}, {"added", layer(inputs.at("x"), inputs.at("residual"))}};
}

Tensors lookup(const json& settings, Parameters& parameters, const Tensors& inputs) {
  return {{"y", Embedding(parameters, "table", 65, settings.at("width"))(abs(64 * inputs.at("x")))}};
}

Tensors convolution(const json& settings, Parameters& parameters, const Tensors& inputs) {
  const Conv1dOptions options{settings.at("inputs"), settings.at("outputs"), settings.at("kernel"),
                              settings.at("stride"), settings.at("padding")};
  return {{"y", Conv1d(parameters, "conv", options)(inputs.at("x"))}};
}

Tensors additive(const json& settings, Parameters& parameters, const Tensors& inputs) {
  const AdditiveAttention layer(parameters, "attention", settings.at("state_width"),
                                settings.at("query_width"), settings.at("units"));
  const auto [context, weights] = layer(inputs.at("states"), inputs.at("query"));
  return {{"context", context}, {"weights", weights}};
}

Tensors multi_head(const json& settings, Parameters& parameters, const Tensors& inputs) {
  const MultiHeadAttention layer(
      parameters, "attention", settings.at("width"),
      {.heads = settings.at("heads"), .causal = settings.at("causal"), .with_weights = true});
  const auto [context, weights] = layer(inputs.at("x"), inputs.at("memory"));
  return {{"context", context}, {"weights", weights}};
}

Tensors encoder(const json& settings, Parameters& parameters, const Tensors& inputs) {
  const EncoderOptions options{.width = settings.at("width"),
                               .heads = settings.at("heads"),
                               .feed_forward = settings.at("feed_forward"),
                               .causal = settings.at("causal"),
                               .with_weights = true};
  const auto [y, weights] = EncoderLayer(parameters, "encoder", options)(inputs.at("x"));
  return {{"y", y}, {"weights", weights}};
}

Tensors distribution_losses(const json& settings, Parameters&, const Tensors& inputs) {
  const Tensor &forecast = inputs.at("forecast"), &actual = inputs.at("actual");
  return {{"pinball", pinball_loss(forecast, actual, settings.at("quantile")).mean()},
          {"mixed", mixed_loss(forecast, actual).mean()},
          {"gaussian", gaussian_loss(forecast, inputs.at("log_variance"), actual).mean()}};
}

}  // namespace

Tensors record_model(const std::string& name, const json& settings, Parameters& parameters,
                     const Tensors& inputs) {
  const std::map<std::string, Tensors (*)(const json&, Parameters&, const Tensors&)> models{
      {"StackedGru", stacked_gru}, {"Dense", dense},
      {"Losses", losses},          {"Forecaster", forecaster},
      {"Softmax", softmax_rows},   {"Norm", norm},
      {"Lookup", lookup},          {"Convolution", convolution},
      {"Additive", additive},      {"MultiHead", multi_head},
      {"Encoder", encoder},        {"DistributionLosses", distribution_losses}};
  return models.at(name)(settings, parameters, inputs);
}

}  // namespace tidegate::testing
