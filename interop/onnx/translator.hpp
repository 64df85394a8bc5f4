#pragma once

#include <unordered_map>

#include <tidegate/core/detail/graph.hpp>
#include <tidegate/interop/onnx/writer.hpp>

namespace tidegate::onnx {

/// Writes recorded operations as ONNX nodes that take a batch of any size. That works for the same graphs
/// that threads can share out: in those, only a tensor's first axis grows with the batch.
class Translator {
 public:
  explicit Translator(Writer& writer) : writer_(writer) {}

  /// Says which value of the ONNX graph a placeholder stands for.
  void bind(const Tensor& placeholder, const Name& name) { names_[&placeholder.value()] = name; }

  /// Writes all that the tensors are computed from, and returns their names. Throws InputError, naming the
  /// operation, for one that is a callback or that mixes the rows of a batch.
  std::vector<Name> translate(const std::vector<Tensor>& outputs);

 private:
  friend class Site;

  Name name_of(const Tensor& tensor);

  Writer& writer_;
  std::unordered_map<const Value*, Name> names_;
};

/// One recorded operation, as the rule that translates it sees it.
class Site {
 public:
  Site(Translator& translator, const Graph& graph, const Node& node)
      : onnx(translator.writer_), translator_(translator), graph_(graph), node_(node) {}

  const std::vector<Tensor>& tensors() const { return node_.operation.inputs; }
  /// Empty for an input that was left out.
  Name input(size_t input) const { return name_of(tensors()[input]); }
  /// Also for a tensor that the rule has computed from weights.
  Name name_of(const Tensor& tensor) const { return translator_.name_of(tensor); }

  double attribute(const std::string& name) const { return node_.operation.attributes.at(name); }
  Index whole_attribute(const std::string& name) const { return static_cast<Index>(attribute(name)); }

  /// An output's shape without its first axis.
  Shape output_row(size_t output = 0) const;
  bool is_read(size_t output) const { return graph_.read.contains(&node_.outputs[output]); }

  Writer& onnx;

 private:
  Translator& translator_;
  const Graph& graph_;
  const Node& node_;
};

/// By an operation's name, what writes it and returns the names of its outputs.
using Rules = std::map<std::string, std::function<std::vector<Name>(const Site&)>>;

/// Element-wise arithmetic, sums and shapes.
Rules basic_rules();
/// Linear layers, norms, embeddings, convolutions, the GRU and attention.
Rules layer_rules();

}  // namespace tidegate::onnx
