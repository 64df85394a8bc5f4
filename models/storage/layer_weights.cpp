#include <tidegate/models/storage/layer_weights.hpp>

#include <fmt/format.h>

#include <tidegate/core/support/error.hpp>
#include <tidegate/core/support/files.hpp>
#include <tidegate/core/support/size_limits.hpp>
#include <tidegate/models/storage/safetensors.hpp>

namespace tidegate {
namespace {

struct Match {
  Tensor parameter, stored;
};

std::vector<Match> match(const Parameters& parameters, TensorFile file, const std::string& prefix) {
  std::vector<Match> matches;
  for (const auto& [name, tensor] : parameters.entries()) {
    if (!name.starts_with(prefix)) continue;
    const std::string wanted = name.substr(prefix.size());
    const auto stored = file.tensors.extract(wanted);
    if (!stored) {
      const std::string other =
          file.tensors.empty() ? "" : fmt::format(", but has '{}'", file.tensors.begin()->first);
      throw InputError(fmt::format("it lacks '{}'{}", wanted, other));
    }
    if (stored.mapped().shape() != tensor.shape()) {
      throw InputError(fmt::format("its '{}' is {}, not {}", wanted, to_string(stored.mapped().shape()),
                                   to_string(tensor.shape())));
    }
    matches.push_back({tensor, stored.mapped()});
  }
  if (!file.tensors.empty())
    throw InputError(fmt::format("no parameter is named '{}{}'", prefix, file.tensors.begin()->first));
  return matches;
}

}  // namespace

void load_weights(const Parameters& parameters, const std::filesystem::path& file, const std::string& layer) {
  check_file_size(file, kMostModelBytes, "a file of weights");
  const std::string bytes = read_file(file);
  try {
    for (const auto& [parameter, stored] :
         match(parameters, TensorFile::parse(bytes), layer.empty() ? "" : layer + '.'))
      parameter.assign({stored.values().begin(), stored.values().end()});
  } catch (const InputError& error) {
    throw InputError(fmt::format("Cannot load the weights in {}: {}.", file.string(), error.what()));
  }
}

void save_weights(const Parameters& parameters, const std::filesystem::path& file) {
  TensorFile contents;
  for (const auto& [name, tensor] : parameters.entries()) contents.tensors[name] = tensor;
  write_file(file, contents.serialize());
}

}  // namespace tidegate
