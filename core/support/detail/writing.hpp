#pragma once

#include <filesystem>
#include <string_view>

namespace tidegate::detail {

/// Makes a new file that is to take the place of `replaced`, with its permissions if it exists, and waits for
/// the disk. Throws std::system_error.
void write_successor(const std::filesystem::path& path, std::string_view bytes,
                     const std::filesystem::path& replaced);

/// Runs `write`, and names the user's path in its error rather than a temporary one.
template <class Write>
void writing(const std::filesystem::path& path, Write write) try {
  write();
} catch (const std::system_error& error) {
  throw std::system_error(error.code(), "Cannot write " + path.string());
}

}  // namespace tidegate::detail
