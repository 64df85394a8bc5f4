//        +-> GRU, all states (-> strided convolution) -> keys -+
// window |                                                     +-> attention -> [context, query] -> head
//        +-> GRU, final state --------------------------> query -+

#include <tidegate/layers/convolution.hpp>
#include <tidegate/models/zoo/parts.hpp>

namespace tidegate {

Network make_attention_gru(Parameters& parameters, const ModelSettings& model, const NetworkSize& size) {
  const WindowReader read(parameters, model, size);
  GruOptions options = recurrent_options(model, read.width(), false);
  const Gru keys(parameters, "keys", options);
  options.recurrent_dropout = 0;
  const Gru query(parameters, "query", options);
  std::optional<Conv1d> downsample;
  if (model.downsample)
    downsample.emplace(parameters, "downsample", Conv1dOptions{model.hidden, model.hidden, 3, 2, 1});
  std::optional<AdditiveAttention> additive;
  if (model.attention == "additive")
    additive.emplace(parameters, "attention", model.hidden, model.hidden, model.hidden);
  const Head head(parameters, model, size, 2 * model.hidden, Activation::relu);

  return {head.last_layers(), [=](const NetworkInput& input) -> NetworkOutput {
            const Tensor x = read(input), asked = query(x).last;
            const Tensor states = downsample ? (*downsample)(keys(x).states) : keys(x).states;
            // Undoes the division by the root of the width: states lie within ±1, too little for sharp
            // weights.
            const Tensor sharp = std::sqrt(model.hidden) * asked;
            const auto [context, weights] =
                additive ? (*additive)(states, asked)
                         : attention(as_one_step(sharp), states, states, {.with_weights = true});
            const Tensor summary =
                concatenate({dropout(reshape(context, asked.shape()), model.dropout), asked}, 1);
            return {head(summary, input, 0), reshape(weights, {x.size(0), 1, -1}),
                    model.segment * (downsample ? 2 : 1)};
          }};
}

}  // namespace tidegate
