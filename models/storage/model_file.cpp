// The model file: a safetensors file whose metadata holds everything but the weights.

#include <fmt/format.h>
#include <zlib.h>

#include <tidegate/core/support/error.hpp>
#include <tidegate/core/support/files.hpp>
#include <tidegate/models/model.hpp>
#include <tidegate/models/storage/run_folder.hpp>
#include <tidegate/models/storage/safetensors.hpp>

namespace tidegate {
namespace {

constexpr const char* kFormatVersion = "1";
constexpr std::string_view kChecksumKey = R"("checksum":")", kBlankChecksum = "00000000";

/// Writes the CRC-32 of the whole file, with the checksum's own digits as zeros, over those digits.
std::string with_checksum(std::string bytes) {
  const size_t key = bytes.find(kChecksumKey);
  if (key == std::string::npos) throw InputError("it has no checksum");
  const size_t digits = key + kChecksumKey.size();
  bytes.replace(digits, kBlankChecksum.size(), kBlankChecksum);
  const auto checksum = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return bytes.replace(digits, kBlankChecksum.size(), fmt::format("{:08x}", checksum));
}

Model deserialize(const std::string& bytes) {
  TensorFile file = TensorFile::parse(bytes);
  if (file.metadata["producer"] != "tidegate") throw InputError("it was not written by tidegate");
  if (with_checksum(bytes) != bytes) throw InputError("its checksum does not match, so it has been altered");
  if (const std::string& version = file.metadata["format_version"]; version != kFormatVersion) {
    throw InputError(fmt::format("it has format version {}, which needs a newer tidegate", version));
  }
  const Settings settings = make_settings(parse_yaml_settings(file.metadata["settings"], "its settings"));
  validate(settings);
  Model model(settings, Schema::from_json(file.metadata["schema"]));
  model.trained_until = file.metadata["trained_until"];
  for (const auto& [name, tensor] : model.parameters().entries()) {
    const Tensor& stored = file.tensors[name];
    if (!stored || stored.shape() != tensor.shape()) {
      throw InputError(fmt::format("it has no tensor '{}' of shape {}", name, to_string(tensor.shape())));
    }
    tensor.assign({stored.values().begin(), stored.values().end()});
  }
  return model;
}

}  // namespace

std::string Model::serialize() const {
  TensorFile file{{{"producer", "tidegate"},
                   {"format_version", kFormatVersion},
                   {"checksum", std::string(kBlankChecksum)},
                   {"settings", to_yaml(settings_)},
                   {"schema", schema_.to_json()},
                   {"trained_until", trained_until}}};
  for (const auto& [name, tensor] : parameters_.entries()) file.tensors[name] = tensor;
  return with_checksum(file.serialize());
}

void Model::save(const std::filesystem::path& file) const { write_file(file, serialize()); }

Model Model::load(const std::filesystem::path& path) {
  const std::filesystem::path file = std::filesystem::is_directory(path) ? path / kModelFile : path;
  const std::string bytes = read_file(file);
  try {
    return deserialize(bytes);
  } catch (const InputError& error) {
    std::string reason = error.what();
    if (reason.ends_with('.')) reason.pop_back();
    throw InputError(
        fmt::format("Cannot use {} as a model: {}. Give an intact model file or run folder, or fit again.",
                    file.string(), reason));
  }
}

}  // namespace tidegate
