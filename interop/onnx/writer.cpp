#include <tidegate/interop/onnx/writer.hpp>

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <limits>
#include <map>
#include <tuple>

#include <tidegate/core/support/error.hpp>

namespace tidegate::onnx {
namespace {

constexpr int kOpset = 13;
/// The file format that came with that opset.
constexpr int kIrVersion = 7;

void declare(::onnx::ValueInfoProto& value, const Name& name, Element element, const Shape& row,
             const std::string& description) {
  value.set_name(name);
  value.set_doc_string(description);
  ::onnx::TypeProto::Tensor& type = *value.mutable_type()->mutable_tensor_type();
  type.set_elem_type(static_cast<int>(element));
  type.mutable_shape()->add_dim()->set_dim_param("batch");
  for (const Index size : row) type.mutable_shape()->add_dim()->set_dim_value(size);
}

void write(const Attribute& attribute, ::onnx::AttributeProto& to) {
  to.set_name(attribute.name);
  if (const auto* number = std::get_if<Index>(&attribute.value)) {
    to.set_type(::onnx::AttributeProto::INT);
    to.set_i(*number);
  } else if (const auto* numbers = std::get_if<std::vector<Index>>(&attribute.value)) {
    to.set_type(::onnx::AttributeProto::INTS);
    to.mutable_ints()->Add(numbers->begin(), numbers->end());
  } else {
    to.set_type(::onnx::AttributeProto::STRING);
    to.set_s(std::get<std::string>(attribute.value));
  }
}

}  // namespace

struct Writer::Parts {
  ::onnx::ModelProto model;
  ::onnx::GraphProto& graph = *model.mutable_graph();
  std::map<std::tuple<Element, Shape, std::string>, Name> constants;
};

Writer::Writer() : parts_(std::make_unique<Parts>()) {
  parts_->model.set_ir_version(kIrVersion);
  parts_->model.add_opset_import()->set_version(kOpset);
  parts_->model.set_producer_name("tidegate");
  parts_->model.set_producer_version(TIDEGATE_VERSION);
  parts_->graph.set_name("tidegate");
}

Writer::~Writer() = default;

Name Writer::input(const Name& name, Element element, const Shape& row, const std::string& description) {
  declare(*parts_->graph.add_input(), name, element, row, description);
  return name;
}

void Writer::output(const Name& name, const Name& value, const Shape& row, const std::string& description) {
  node("Identity", {value});
  parts_->graph.mutable_node()->rbegin()->set_output(0, name);
  declare(*parts_->graph.add_output(), name, Element::float32, row, description);
}

Name Writer::constant(Element element, const Shape& shape, std::span<const std::byte> bytes) {
  const std::string raw(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  Name& name = parts_->constants[{element, shape, raw}];
  if (!name.empty()) return name;
  name = fmt::format("constant_{}", parts_->constants.size());
  ::onnx::TensorProto& tensor = *parts_->graph.add_initializer();
  tensor.set_name(name);
  tensor.set_data_type(static_cast<int>(element));
  tensor.mutable_dims()->Add(shape.begin(), shape.end());
  tensor.set_raw_data(raw);
  return name;
}

Name Writer::floats(const Shape& shape, std::span<const float> values) {
  return constant(Element::float32, shape, std::as_bytes(values));
}

Name Writer::scalar(double value) {
  const auto rounded = static_cast<float>(value);
  return floats({}, {&rounded, 1});
}

Name Writer::integers(const std::vector<Index>& values) {
  static_assert(sizeof(Index) == sizeof(int64_t));
  return constant(Element::int64, {std::ssize(values)}, std::as_bytes(std::span(values)));
}

std::vector<Name> Writer::node(const std::string& type, const std::vector<Name>& inputs,
                               const std::vector<Attribute>& attributes, const std::vector<bool>& wanted) {
  ::onnx::NodeProto& added = *parts_->graph.add_node();
  added.set_op_type(type);
  added.set_name(fmt::format("{}_{}", type, parts_->graph.node_size()));
  for (const Name& input : inputs) added.add_input(input);
  for (const Attribute& attribute : attributes) write(attribute, *added.add_attribute());
  for (size_t i = 0; i < wanted.size(); ++i)
    added.add_output(wanted[i] ? fmt::format("{}_{}", added.name(), i) : "");
  return {added.output().begin(), added.output().end()};
}

Name Writer::node(const std::string& type, const std::vector<Name>& inputs,
                  const std::vector<Attribute>& attributes) {
  return node(type, inputs, attributes, {true})[0];
}

Name Writer::reshape(const Name& x, Shape row) {
  row.insert(row.begin(), -1);
  return node("Reshape", {x, integers(row)});
}

Name Writer::transpose(const Name& x, const std::vector<Index>& order) {
  return node("Transpose", {x}, {{"perm", order}});
}

Name Writer::slice(const Name& x, Index axis, Index first, Index count) {
  return node("Slice", {x, integers({first}), integers({first + count}), integers({axis})});
}

Name Writer::cast(const Name& x, Element to) { return node("Cast", {x}, {{"to", static_cast<Index>(to)}}); }

void Writer::set_metadata(const std::string& key, const std::string& value) {
  ::onnx::StringStringEntryProto& entry = *parts_->model.add_metadata_props();
  entry.set_key(key);
  entry.set_value(value);
}

std::string Writer::serialize() const {
  if (parts_->model.ByteSizeLong() > std::numeric_limits<int>::max())
    throw InputError("This model is larger than the 2 GB that an ONNX file can hold. Fit a smaller one.");
  return parts_->model.SerializeAsString();
}

}  // namespace tidegate::onnx
