#pragma once

#include <tidegate/layers/attention.hpp>
#include <tidegate/layers/layer_norm.hpp>

namespace tidegate {

struct EncoderOptions {
  Index width, heads, feed_forward;
  /// On the attention weights, inside the feed-forward block, and after each block.
  double dropout = 0;
  bool causal = false;
  /// Whether to return the attention weights.
  bool with_weights = false;
};

/// The post-norm ReLU torch.nn.TransformerEncoderLayer, with its names: `name.self_attn`, `name.linear1`,
/// `name.linear2`, `name.norm1` and `name.norm2`.
class EncoderLayer {
 public:
  EncoderLayer(Parameters& parameters, const std::string& name, const EncoderOptions& options)
      : dropout_(options.dropout),
        attention_(parameters, name + ".self_attn", options.width,
                   {options.heads, options.dropout, options.causal, options.with_weights}),
        expand_(parameters, name + ".linear1", options.width, options.feed_forward),
        contract_(parameters, name + ".linear2", options.feed_forward, options.width),
        first_norm_(parameters, name + ".norm1", options.width),
        second_norm_(parameters, name + ".norm2", options.width) {}

  /// The context is the layer's output, of the shape of x[batch, steps, width].
  AttentionOutput operator()(const Tensor& x) const {
    const auto [attended, weights] = attention_(x);
    const Tensor mixed = first_norm_(attended, x, dropout_);
    const Tensor hidden = dropout(expand_(mixed, Activation::relu), dropout_);
    return {second_norm_(contract_(hidden), mixed, dropout_), weights};
  }

 private:
  double dropout_;
  MultiHeadAttention attention_;
  Linear expand_, contract_;
  LayerNorm first_norm_, second_norm_;
};

}  // namespace tidegate
