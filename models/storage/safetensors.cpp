#include <tidegate/models/storage/safetensors.hpp>

#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>

#include <tidegate/core/support/json_text.hpp>

namespace tidegate {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");
constexpr const char* kMetadata = "__metadata__";
constexpr double kLargest = 1e15;

Tensor parse_tensor(const std::string& name, const nlohmann::json& entry, std::string_view data) {
  if (entry.at("dtype") != "F32") throw InputError("'" + name + "' is not float32");
  const nlohmann::json& offsets = entry.at("data_offsets");
  const size_t begin = whole_number(offsets.at(0), 0, kLargest),
               end = whole_number(offsets.at(1), 0, kLargest);
  if (end > data.size()) throw InputError("it is cut short");
  Shape shape;
  for (const nlohmann::json& size : entry.at("shape")) shape.push_back(whole_number(size, 0, kLargest));
  double bytes = sizeof(float);
  for (const Index size : shape) bytes *= size > 0 ? size : NAN;
  if (begin > end || bytes != end - begin || shape.size() > 4)
    throw InputError("'" + name + "' has the wrong size");
  std::vector<float> values((end - begin) / sizeof(float));
  std::memcpy(values.data(), data.data() + begin, end - begin);
  return constant(shape, std::move(values));
}

}  // namespace

std::string TensorFile::serialize() const {
  nlohmann::json header{{kMetadata, metadata}};
  std::string data;
  for (const auto& [name, tensor] : tensors) {
    const std::span values = tensor.values();
    header[name] = {{"dtype", "F32"},
                    {"shape", tensor.shape()},
                    {"data_offsets", {data.size(), data.size() + values.size_bytes()}}};
    data.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
  }
  std::string text = header.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const uint64_t length = text.size();
  return std::string(reinterpret_cast<const char*>(&length), sizeof length) + text + data;
}

TensorFile TensorFile::parse(std::string_view bytes) {
  uint64_t length = 0;
  if (bytes.size() <= sizeof length || bytes[sizeof length] != '{')
    throw InputError("it is not a safetensors file");
  std::memcpy(&length, bytes.data(), sizeof length);
  bytes.remove_prefix(sizeof length);
  if (length > bytes.size()) throw InputError("it is cut short");
  try {
    TensorFile file;
    const nlohmann::json header =
        nlohmann::json::parse(within_nesting(bytes.substr(0, length), "its header"));
    size_t taken = 0;
    for (const auto& [name, entry] : header.items()) {
      if (name == kMetadata) {
        entry.get_to(file.metadata);
      } else {
        const Tensor& tensor = file.tensors[name] = parse_tensor(name, entry, bytes.substr(length));
        taken += tensor.values().size_bytes();
        if (taken > bytes.size() - length) throw InputError("its tensors overlap");
      }
    }
    return file;
  } catch (const nlohmann::json::exception&) {
    throw InputError("its header is damaged");
  }
}

}  // namespace tidegate
