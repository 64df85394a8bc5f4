#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace tidegate {

/// Throws InputError if the file cannot be read.
std::string read_file(const std::filesystem::path& path);

/// Why a file cannot be written in the folder, or no error. It tries, since permissions tell nothing of a
/// full disk, or of what root may do.
std::error_code try_writing_in(const std::filesystem::path& folder);

/// A failure or a kill leaves the old file or the new one, whole. Throws std::system_error.
void write_file(const std::filesystem::path& path, std::string_view bytes);

struct FileContents {
  std::filesystem::path path;
  std::string bytes;
};

/// Writes files of one folder and removes the `obsolete` ones, as one step: whenever it is killed, the folder
/// reads as wholly old or wholly new. If it throws std::system_error, it reads as old.
void write_files(const std::vector<FileContents>& files,
                 const std::vector<std::filesystem::path>& obsolete = {});

}  // namespace tidegate
