// The model file: a safetensors file whose metadata holds everything but the weights.

#include <fmt/format.h>
#include <zlib.h>

#include <nlohmann/json.hpp>

#include <tidegate/core/support/files.hpp>
#include <tidegate/core/support/json_text.hpp>
#include <tidegate/models/settings/variants.hpp>
#include <tidegate/models/storage/detail/model_maker.hpp>
#include <tidegate/models/storage/model_file.hpp>
#include <tidegate/models/storage/run_folder.hpp>
#include <tidegate/models/storage/safetensors.hpp>

namespace tidegate {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Calibration::Target, by_step, by_season, by_series)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Calibration, levels, targets)

namespace {

constexpr const char* kFormatVersion = "1";
constexpr std::string_view kChecksumKey = R"("checksum":")", kBlankChecksum = "00000000";

constexpr size_t kMostMembers = 256;

/// A name may hold bytes that are not UTF-8.
std::string dump(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Calibration parse_calibration(const std::string& text, const Model& model) {
  Calibration calibration;
  try {
    nlohmann::json::parse(within_nesting(text, "its calibration")).get_to(calibration);
  } catch (const nlohmann::json::exception&) {
    throw InputError("its calibration is damaged");
  }
  bool fits =
      calibration.levels.empty() ||
      (std::ssize(calibration.targets) == model.schema().target_count() && model.settings().season != kAuto);
  for (const Calibration::Target& target : calibration.targets) {
    fits &= target.by_step.size() == calibration.levels.size() * model.settings().horizon &&
            !target.by_season.empty() && target.by_season.size() == calibration.targets[0].by_season.size();
  }
  if (!fits) throw InputError("its calibration is of another model");
  return calibration;
}

std::string members_json(const Model& blend) {
  nlohmann::json members;
  for (const auto& [name, weight, model] : blend.members())
    members.push_back(
        {{"name", name}, {"weight", weight}, {"settings", variant_text(model.settings(), blend.settings())}});
  return dump(members);
}

std::vector<Member> parse_members(const std::string& text, const Settings& blend, detail::ModelMaker& make) {
  std::vector<Member> members;
  try {
    for (const nlohmann::json& member : nlohmann::json::parse(within_nesting(text, "its list of members"))) {
      if (members.size() == kMostMembers)
        throw InputError(fmt::format("it blends more than the limit of {} models", kMostMembers));
      const Settings settings = parse_variant(member.at("settings"), blend).settings;
      if (settings.model.name == kAutoModel) throw InputError("it is a blend of blends");
      members.push_back({member.at("name"), member.at("weight"), make(settings)});
    }
  } catch (const nlohmann::json::exception&) {
    members.clear();
  }
  if (members.empty()) throw InputError("its list of members is damaged");
  return members;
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
  const Schema schema = Schema::from_json(file.metadata["schema"]);
  detail::ModelMaker make(schema, std::ssize(bytes) / Index{sizeof(float)});
  Model model = settings.model.name == kAutoModel
                    ? Model(settings, parse_members(file.metadata["members"], settings, make))
                    : make(settings);
  model.trained_until = file.metadata["trained_until"];
  model.load_weights([&](const std::string& name) { return file.tensors[name]; });
  model.calibration = parse_calibration(file.metadata["calibration"], model);
  return model;
}

}  // namespace

std::string with_checksum(std::string bytes) {
  const size_t key = bytes.find(kChecksumKey);
  if (key == std::string::npos) throw InputError("it has no checksum");
  const size_t digits = key + kChecksumKey.size();
  bytes.replace(digits, kBlankChecksum.size(), kBlankChecksum);
  const auto checksum = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return bytes.replace(digits, kBlankChecksum.size(), fmt::format("{:08x}", checksum));
}

std::string Model::serialize() const {
  TensorFile file{{{"producer", "tidegate"},
                   {"format_version", kFormatVersion},
                   {"checksum", std::string(kBlankChecksum)},
                   {"settings", to_yaml(settings_)},
                   {"schema", schema_.to_json()},
                   {"calibration", dump(calibration)},
                   {"trained_until", trained_until}}};
  if (!members_.empty()) file.metadata["members"] = members_json(*this);
  for (const auto& [name, tensor] : parameters_.entries()) file.tensors[name] = tensor;
  return with_checksum(file.serialize());
}

void Model::save(const std::filesystem::path& file) const { write_file(file, serialize()); }

Model Model::load(const std::filesystem::path& path) {
  const std::filesystem::path file = model_file_of(path);
  check_file_size(file, kMostModelBytes, "a model file");
  return deserialize_model(read_file(file), file.string());
}

Model deserialize_model(const std::string& bytes, const std::string& source) {
  try {
    return deserialize(bytes);
  } catch (const InputError& error) {
    std::string reason = error.what();
    if (reason.ends_with('.')) reason.pop_back();
    throw InputError(
        fmt::format("Cannot use {} as a model: {}. Give an intact model file or run folder, or fit again.",
                    source, reason));
  }
}

}  // namespace tidegate
