#pragma once

#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <tidegate/core/tensor.hpp>

namespace tidegate::onnx {

/// What ONNX calls a value in a graph. An empty name is an optional input or output that is left out.
using Name = std::string;

/// As numbered by ONNX.
enum class Element { float32 = 1, int32 = 6, int64 = 7 };

struct Attribute {
  std::string name;
  std::variant<Index, std::vector<Index>, std::string> value;
};

/// Builds a model of opset 13, and keeps protobuf out of the other files.
class Writer {
 public:
  Writer();
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer();

  /// The first axis of an input or an output is the batch, of any size; `row` has the others.
  Name input(const Name& name, Element element, const Shape& row, const std::string& description = "");
  void output(const Name& name, const Name& value, const Shape& row, const std::string& description = "");

  /// Equal constants are stored once.
  Name floats(const Shape& shape, std::span<const float> values);
  Name scalar(double value);
  Name integers(const std::vector<Index>& values);

  Name node(const std::string& type, const std::vector<Name>& inputs,
            const std::vector<Attribute>& attributes = {});
  /// Those outputs that are not wanted get an empty name.
  std::vector<Name> node(const std::string& type, const std::vector<Name>& inputs,
                         const std::vector<Attribute>& attributes, const std::vector<bool>& wanted);

  /// To [whatever is left, row...].
  Name reshape(const Name& x, Shape row);
  Name transpose(const Name& x, const std::vector<Index>& order);
  Name slice(const Name& x, Index axis, Index first, Index count);
  Name cast(const Name& x, Element to);

  void set_metadata(const std::string& key, const std::string& value);
  std::string serialize() const;

 private:
  Name constant(Element element, const Shape& shape, std::span<const std::byte> bytes);

  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tidegate::onnx
