// numbers ----> linear ------------+
//                                  +-> linear -> LayerNorm -> + position -> encoder layers -> BiGRU -> head
// categories -> embedding, linear -+

#include <algorithm>
#include <numbers>

#include <tidegate/layers/encoder.hpp>
#include <tidegate/layers/layer_norm.hpp>
#include <tidegate/models/zoo/parts.hpp>

namespace tidegate {
namespace {

/// Sines and cosines, interleaved, of which the fastest pair has the given period.
Tensor position_code(Index steps, Index width, double period) {
  std::vector<float> code(steps * width);
  for (Index step = 0; step < steps; ++step) {
    for (Index i = 0; i < width; ++i) {
      const double angle = step * 2 * std::numbers::pi / period * std::pow(1e4, -double(i - i % 2) / width);
      code[step * width + i] = i % 2 == 0 ? std::sin(angle) : std::cos(angle);
    }
  }
  return constant({steps, width}, code);
}

}  // namespace

Network make_transformer_bigru(Parameters& parameters, const ModelSettings& model, const NetworkSize& size) {
  const Index width = model.width, half = std::max<Index>(1, width / 2),
              quarter = std::max<Index>(1, width / 4);
  const Index segment = model.segment, steps = size.lookback / segment;
  const Linear numbers(parameters, "numbers", segment * size.numbers, half);
  std::vector<std::pair<Embedding, Linear>> categories;
  for (const Index slots : size.slots) {
    const std::string name = "categories." + std::to_string(categories.size());
    const Embedding embed(parameters, name + ".0", slots, quarter);
    categories.emplace_back(embed, Linear(parameters, name + ".1", segment * quarter, quarter));
  }
  const Linear fuse(parameters, "fuse", half + quarter * std::ssize(categories), width);
  const LayerNorm norm(parameters, "norm", width);
  // A season of two positions or fewer would give them all the same code.
  const Tensor position =
      position_code(steps, width, size.season > 2 * segment ? 1.0 * size.season / segment : steps + 2);
  std::vector<EncoderLayer> encoder;
  encoder.reserve(model.encoder_layers);
  for (int i = 0; i < model.encoder_layers; ++i) {
    encoder.emplace_back(parameters, "encoder." + std::to_string(i),
                         EncoderOptions{width, model.heads, 2 * width, model.dropout, false, true});
  }
  const GruForecaster forecast(parameters, model, size, width, true);

  return {forecast.last_layers(), [=](const NetworkInput& input) {
            std::vector<Tensor> columns{numbers(in_segments(input.numbers, segment))};
            for (size_t i = 0; i < categories.size(); ++i) {
              const auto& [embed, project] = categories[i];
              columns.push_back(project(in_segments(embed(input.categories[i]), segment)));
            }
            AttentionOutput encoded{dropout(norm(fuse(concatenate(columns, -1))), model.dropout) + position};
            for (const EncoderLayer& layer : encoder) encoded = layer(encoded.context);
            NetworkOutput output = forecast(encoded.context, input);
            if (!output.attention) output.attention = as_one_step(mean(encoded.weights, 1));
            return output;
          }};
}

}  // namespace tidegate
