// Each target with the same weights:
// its window, in means that widen with age -+
//                                           +-> linear, ReLU -> residual layers -> head
// the other inputs' last days, as changes --+
//
// gated_mlp also reads how rough each column has been, and has a gated linear unit in place of that ReLU.

#include <algorithm>

#include <tidegate/models/anchor.hpp>
#include <tidegate/models/zoo/parts.hpp>

namespace tidegate {
namespace {

constexpr Index kMeansOfTarget = 8, kCategorySteps = 6, kCategoryWidth = 4;

/// Means over stretches of a window's last steps, taken as one product.
class Means {
 public:
  /// Going back from the origin: `each` single steps, `each` means of two steps, then of four, and so on.
  /// The latest steps as they were one of `periods` ago tell how unusual the present is.
  Means(Index steps, Index each, const std::vector<Index>& periods = {}) {
    constexpr Index kCompared = 4;
    std::vector<float> weights;
    const auto add = [&](Index age, Index width) {
      weights.resize(weights.size() + steps);
      std::fill_n(weights.end() - age - width, width, 1 / static_cast<float>(width));
    };
    for (Index age = 0, width = 1; age + width <= steps; width *= 2) {
      for (Index i = 0; i < each && age + width <= steps; ++i, age += width) add(age, width);
    }
    for (const Index period : periods) {
      for (Index i = 0; period > 1 && i < kCompared && period + kCompared <= steps; ++i) add(period + i, 1);
    }
    const Shape shape{std::ssize(weights) / steps, steps};
    weights_ = constant(shape, std::move(weights));
  }

  Index count() const { return weights_.size(0); }
  Index steps() const { return weights_.size(1); }

  /// [batch, steps, columns] as [batch, columns, count()].
  Tensor operator()(const Tensor& x) const {
    return linear(transpose(slice(x, 1, -steps(), steps()), 1, 2), weights_);
  }

 private:
  Tensor weights_;
};

/// Each column's latest value, and its earlier means as distances from that. A front that passes, say, is a
/// small change beside the range of a whole year.
Tensor latest_and_changes(const Means& means, const Tensor& x) {
  constexpr double kChangeGain = 3;
  const Tensor all = means(x), latest = slice(all, 2, 0, 1);
  if (means.count() == 1) return soft_clip(latest);
  return soft_clip(concatenate({latest, kChangeGain * (slice(all, 2, 1, means.count() - 1) - latest)}, 2));
}

/// The logarithm of how far each column has moved from step to step, which means alone would hide: a gusty
/// wind or a broken sky will not last as a steady one does.
Tensor roughness(const Means& means, const Tensor& x) {
  const Tensor moves = abs(last_changes(x, means.steps()));
  // About -1 for a flat column, and 1 for one that moves by a deviation.
  return 0.4 * log(means(moves) + 0.02) + 0.8;
}

}  // namespace

Network make_mlp(Parameters& parameters, const ModelSettings& model, const NetworkSize& size) {
  const Means of_target(size.lookback, kMeansOfTarget, {size.season, size.week}),
      of_others(size.steps_of_others, 1);
  const bool is_gated = model.name == "gated_mlp";
  std::optional<Means> of_moves;
  if (is_gated && of_others.steps() > 1) of_moves.emplace(of_others.steps() - 1, 1);
  const Index rough = of_moves ? of_moves->count() : 0;
  std::vector<Embedding> embeddings;
  embeddings.reserve(size.slots.size());
  for (const Index slots : size.slots)
    embeddings.emplace_back(parameters, "embedding." + std::to_string(embeddings.size()), slots,
                            kCategoryWidth);
  const Index shared = (of_others.count() + rough) * size.others + kCategoryWidth * std::ssize(embeddings) +
                       size.future_columns;
  const Index inputs = of_target.count() + 2 + rough + shared;
  const Tensor importance = parameters.add("importance", parameter({inputs}, std::vector<float>(inputs)));
  const Linear input_layer(parameters, "input", inputs, model.hidden);
  std::optional<Linear> gate;
  if (is_gated) gate.emplace(parameters, "gate", inputs, model.hidden);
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
            if (input.others)
              common.push_back(reshape(latest_and_changes(of_others, input.others), {batch, -1}));
            if (input.others && of_moves)
              common.push_back(reshape(roughness(*of_moves, input.others), {batch, -1}));
            for (size_t i = 0; i < embeddings.size(); ++i) {
              const Index steps = std::min(size.lookback, kCategorySteps);
              common.push_back(0.3 * mean(embeddings[i](slice(input.categories[i], 1, -steps, steps)), 1));
            }
            if (input.future) common.push_back(select(input.future, 1, 0));
            std::vector<Tensor> parts{soft_clip(of_target(input.targets)), input.standing};
            if (of_moves) parts.push_back(roughness(*of_moves, input.targets));
            if (shared > 0) parts.push_back(as_one_step(concatenate(common, 1)) + full({size.targets, 1}, 0));

            // The steep slope lets training mute a useless input early, before it is learnt by heart.
            const Tensor read = concatenate(parts, 2) * (2 * sigmoid(16 * importance));
            const Tensor first = of_channel ? input_layer(read) + of_channel : input_layer(read);
            Tensor x = dropout(gate ? first * (2 * sigmoid(2 * (*gate)(read))) : relu(first), model.dropout);
            for (const Linear& layer : layers) x = x + dropout(layer(x, Activation::relu), model.dropout);
            return {head(reshape(x, {batch, -1}), input, 0)};
          }};
}

}  // namespace tidegate
