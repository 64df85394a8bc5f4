#pragma once

#include <tidegate/core/ops.hpp>
#include <tidegate/layers/parameters.hpp>

namespace tidegate {

struct GruOptions {
  Index inputs, hidden;
  Index layers = 1;
  bool bidirectional = false;
  /// Between layers.
  double dropout = 0;
  double recurrent_dropout = 0;
};

/// Stacked GRU layers, named and initialised as torch.nn.GRU: `name.weight_ih_l0` ...
/// `name.bias_hh_l1_reverse`.
class Gru {
 public:
  Gru(Parameters& parameters, const std::string& name, const GruOptions& options);

  /// The top layer's output for x[batch, steps, inputs]. `initial` is empty, or has a state for each layer.
  GruOutput operator()(const Tensor& x, const std::vector<Tensor>& initial = {}) const;
  /// Every layer's output, for carrying all final states on.
  std::vector<GruOutput> all_layers(const Tensor& x, const std::vector<Tensor>& initial = {}) const;

  /// The width of the outputs: hidden, twice over if bidirectional.
  Index width() const { return options_.hidden * (options_.bidirectional ? 2 : 1); }

 private:
  GruOptions options_;
  std::vector<std::vector<GruDirection>> layers_;
};

}  // namespace tidegate
