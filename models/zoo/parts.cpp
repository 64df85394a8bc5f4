#include <tidegate/models/zoo/parts.hpp>

#include <algorithm>
#include <span>

namespace tidegate {

Tensor in_segments(const Tensor& x, Index segment) {
  const Index count = x.size(1) / segment;
  return reshape(slice(x, 1, -count * segment, count * segment), {x.size(0), count, -1});
}

Tensor as_one_step(const Tensor& x) {
  Shape shape{x.size(0), 1};
  shape.append_range(std::span(x.shape()).subspan(1));
  return reshape(x, shape);
}

GruOptions recurrent_options(const ModelSettings& model, Index inputs, bool bidirectional) {
  return {inputs, model.hidden, model.layers, bidirectional, model.dropout, model.recurrent_dropout};
}

WindowReader::WindowReader(Parameters& parameters, const ModelSettings& model, const NetworkSize& size)
    : columns_(size.numbers), segment_(model.segment) {
  for (const Index slots : size.slots) {
    const Index width = std::clamp<Index>(slots / 2, 1, 4);
    embeddings_.emplace_back(parameters, "embedding." + std::to_string(embeddings_.size()), slots, width);
    columns_ += width;
  }
}

Tensor WindowReader::operator()(const NetworkInput& input) const {
  std::vector<Tensor> columns{input.numbers};
  for (size_t i = 0; i < embeddings_.size(); ++i) columns.push_back(embeddings_[i](input.categories[i]));
  return in_segments(concatenate(columns, -1), segment_);
}

Readout::Readout(Parameters& parameters, const ModelSettings& model, Index width) : kind_(model.readout) {
  if (kind_ == "attention") attention_.emplace(parameters, "attention", width, width, model.hidden);
}

Readout::Result Readout::operator()(const GruOutput& encoded) const {
  if (attention_) {
    const auto [context, weights] = (*attention_)(encoded.states, encoded.last);
    return {context, as_one_step(weights)};
  }
  if (kind_ == "mean") return {mean(encoded.states, 1)};
  return {kind_ == "last_position" ? select(encoded.states, 1, -1) : encoded.last};
}

Head::Head(Parameters& parameters, const ModelSettings& model, const NetworkSize& size, Index summary_width,
           Activation activation, bool per_target)
    : activation_(activation), horizon_(size.horizon) {
  const Index inputs = summary_width * (per_target ? size.targets : 1) + size.horizon * size.future_columns,
              outputs = size.horizon * size.targets * size.outputs;
  if (model.head == "steps") {
    steps_.emplace(parameters, size, model.head_width, summary_width, per_target);
  } else if (model.head == "linear") {
    layers_.emplace_back(parameters, "head", inputs, outputs);
  } else {
    layers_.emplace_back(parameters, "head.0", inputs, model.head_width);
    layers_.emplace_back(parameters, "head.3", model.head_width, outputs);
  }
}

Tensor Head::operator()(const Tensor& summary, const NetworkInput& input, double dropout_rate) const {
  if (steps_) return (*steps_)(dropout(summary, dropout_rate), input);
  const Index batch = summary.size(0);
  Tensor x = input.future ? concatenate({summary, reshape(input.future, {batch, -1})}, 1) : summary;
  if (layers_.size() > 1) x = dropout(layers_[0](x, activation_), dropout_rate);
  return reshape(layers_.back()(x), {batch, horizon_, -1});
}

GruForecaster::GruForecaster(Parameters& parameters, const ModelSettings& model, const NetworkSize& size,
                             Index inputs, bool bidirectional)
    : model_(model),
      gru_(parameters, "gru", recurrent_options(model, inputs, bidirectional)),
      readout_(parameters, model, gru_.width()),
      head_(parameters, model, size, gru_.width()) {}

NetworkOutput GruForecaster::operator()(const Tensor& sequence, const NetworkInput& input) const {
  const auto [summary, attention] = readout_(gru_(sequence));
  return {head_(summary, input, model_.dropout), attention, model_.segment};
}

}  // namespace tidegate
