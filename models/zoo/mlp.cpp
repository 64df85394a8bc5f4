// Each target with the same weights:
// its window, in means that widen with age -+
//                                           +-> linear, ReLU -> residual layers -> head
// the other inputs' last days, likewise ----+

#include <algorithm>

#include <tidegate/models/zoo/parts.hpp>

namespace tidegate {
namespace {

constexpr Index kMeansOfTarget = 8, kCategorySteps = 6, kCategoryWidth = 4;

/// `count` means over `width` steps each, which start `age` steps before the window's end.
struct Stretch {
  Index age, count, width;
};

/// Going back from the origin: `each` single steps, `each` means of two steps, then of four, and so on.
std::vector<Stretch> widening(Index steps, Index each) {
  std::vector<Stretch> stretches;
  for (Index age = 0, width = 1; age + width <= steps; width *= 2) {
    const Index count = std::min(each, (steps - age) / width);
    stretches.push_back({age += count * width, count, width});
  }
  return stretches;
}

Index means_in(const std::vector<Stretch>& stretches) {
  Index count = 0;
  for (const Stretch& stretch : stretches) count += stretch.count;
  return count;
}

/// [batch, steps, columns] as [batch, means, columns].
Tensor means_of(const Tensor& x, const std::vector<Stretch>& stretches) {
  std::vector<Tensor> means;
  for (const auto [age, count, width] : stretches) {
    const Tensor steps = slice(x, 1, -age, count * width);
    means.push_back(width == 1 ? steps : mean(reshape(steps, {x.size(0), count, width, x.size(2)}), 2));
  }
  return soft_clip(concatenate(means, 1));
}

}  // namespace

Network make_mlp(Parameters& parameters, const ModelSettings& model, const NetworkSize& size) {
  constexpr Index kCompared = 4;
  std::vector<Stretch> of_target = widening(size.lookback, kMeansOfTarget);
  // The latest steps as they were a season ago tell how unusual the present is.
  for (const Index period : {size.season, size.week}) {
    if (period > 1 && period + kCompared <= size.lookback)
      of_target.push_back({period + kCompared, kCompared, 1});
  }
  const std::vector<Stretch> of_others =
      widening(std::min(size.lookback, 2 * std::max(size.season, size.horizon)), 1);
  std::vector<Embedding> embeddings;
  for (const Index slots : size.slots)
    embeddings.emplace_back(parameters, "embedding." + std::to_string(embeddings.size()), slots,
                            kCategoryWidth);
  const Index shared =
      means_in(of_others) * size.others + kCategoryWidth * std::ssize(embeddings) + size.future_columns;
  const Linear input_layer(parameters, "input", means_in(of_target) + 2 + shared, model.hidden);
  const Tensor of_channel =
      size.targets > 1 ? parameters.add_uniform("channel", {size.targets, model.hidden}, 0.1) : Tensor();
  std::vector<Linear> layers;
  layers.reserve(model.layers);
  for (int i = 0; i < model.layers; ++i)
    layers.emplace_back(parameters, "layer." + std::to_string(i), model.hidden, model.hidden);
  const Head head(parameters, model, size, model.hidden, Activation::gelu, true);

  return {head.last_layers(), [=](const NetworkInput& input) -> NetworkOutput {
            const Index batch = input.targets.size(0);
            std::vector<Tensor> common;
            if (input.others) common.push_back(reshape(means_of(input.others, of_others), {batch, -1}));
            for (size_t i = 0; i < embeddings.size(); ++i) {
              const Index steps = std::min(size.lookback, kCategorySteps);
              common.push_back(0.3 * mean(embeddings[i](slice(input.categories[i], 1, -steps, steps)), 1));
            }
            if (input.future) common.push_back(select(input.future, 1, 0));
            std::vector<Tensor> parts{transpose(means_of(input.targets, of_target), 1, 2), input.standing};
            if (shared > 0) parts.push_back(as_one_step(concatenate(common, 1)) + full({size.targets, 1}, 0));

            const Tensor first = input_layer(concatenate(parts, 2));
            Tensor x = dropout(relu(of_channel ? first + of_channel : first), model.dropout);
            for (const Linear& layer : layers) x = x + dropout(layer(x, Activation::relu), model.dropout);
            return {head(reshape(x, {batch, -1}), input, 0)};
          }};
}

}  // namespace tidegate
