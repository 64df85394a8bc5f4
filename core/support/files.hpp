#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tidegate {

/// Throws InputError if the file cannot be read.
std::string read_file(const std::filesystem::path& path);

struct FileContents {
  std::filesystem::path path;
  std::string bytes;
};

/// Writes every file under a temporary name before it renames any, so that a failure or a crash leaves no
/// file cut short and, but for the renames themselves, no mix of old and new. Throws std::system_error.
void write_files(const std::vector<FileContents>& files);

inline void write_file(std::filesystem::path path, std::string bytes) {
  write_files({{std::move(path), std::move(bytes)}});
}

}  // namespace tidegate
