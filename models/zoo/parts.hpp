#pragma once

// The pieces that several networks share.

#include <optional>

#include <tidegate/layers/attention.hpp>
#include <tidegate/layers/embedding.hpp>
#include <tidegate/layers/gru.hpp>
#include <tidegate/models/zoo/step_head.hpp>

namespace tidegate {

/// [batch, steps, columns] as [batch, steps / segment, segment * columns]. The oldest steps that do not fill
/// a segment are left out.
Tensor in_segments(const Tensor& x, Index segment);

/// [a, ...] as [a, 1, ...].
Tensor as_one_step(const Tensor& x);

/// The recurrent layers that the settings describe.
GruOptions recurrent_options(const ModelSettings& model, Index inputs, bool bidirectional);

/// A window as one sequence of vectors: numbers beside embedded categories, in segments.
class WindowReader {
 public:
  WindowReader(Parameters& parameters, const ModelSettings& model, const NetworkSize& size);

  Tensor operator()(const NetworkInput& input) const;
  Index width() const { return columns_ * segment_; }

 private:
  std::vector<Embedding> embeddings_;
  Index columns_, segment_;
};

/// Turns a GRU's states into one summary per window.
class Readout {
 public:
  struct Result {
    Tensor summary, attention;
  };

  Readout(Parameters& parameters, const ModelSettings& model, Index width);
  Result operator()(const GruOutput& encoded) const;

 private:
  std::string kind_;
  std::optional<AdditiveAttention> attention_;
};

/// From a summary and the known future to the whole horizon. It is a StepHead, or has the weights of a
/// torch.nn.Linear `head`, or of a Sequential of Linear, activation, Dropout and Linear.
class Head {
 public:
  /// With `per_target`, the summary is that many numbers for each target in turn.
  Head(Parameters& parameters, const ModelSettings& model, const NetworkSize& size, Index summary_width,
       Activation activation = Activation::gelu, bool per_target = false);

  Tensor operator()(const Tensor& summary, const NetworkInput& input, double dropout_rate) const;
  std::vector<Linear> last_layers() const {
    return steps_ ? steps_->last_layers() : std::vector{layers_.back()};
  }

 private:
  std::optional<StepHead> steps_;
  std::vector<Linear> layers_;
  Activation activation_;
  Index horizon_;
};

/// How most networks end: a GRU over a sequence, a readout and the head.
class GruForecaster {
 public:
  GruForecaster(Parameters& parameters, const ModelSettings& model, const NetworkSize& size, Index inputs,
                bool bidirectional);

  NetworkOutput operator()(const Tensor& sequence, const NetworkInput& input) const;
  std::vector<Linear> last_layers() const { return head_.last_layers(); }

 private:
  ModelSettings model_;
  Gru gru_;
  Readout readout_;
  Head head_;
};

}  // namespace tidegate
