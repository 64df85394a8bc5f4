#pragma once

#include <tidegate/core/support/files.hpp>
#include <tidegate/core/support/size_limits.hpp>

namespace tidegate {

/// A config or a search space. A data file given in its place is refused before it is read.
inline std::string read_settings_file(const std::filesystem::path& path) {
  check_file_size(path, kMostSettingsBytes, "a file of settings");
  return read_file(path);
}

}  // namespace tidegate
