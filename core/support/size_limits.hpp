#pragma once

// The most that tidegate takes from a file or a request. docs/limits.md explains each.

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace tidegate {

inline constexpr int64_t kMegabyte = 1'000'000;

inline constexpr int64_t kMostTextBytes = 8000 * kMegabyte;
inline constexpr int64_t kMostLineBytes = 8 * kMegabyte;
inline constexpr int64_t kMostModelBytes = 4000 * kMegabyte;
inline constexpr int64_t kMostSettingsBytes = 4 * kMegabyte;
inline constexpr int64_t kMostJournalBytes = 1000 * kMegabyte;

inline constexpr int kMostRows = 200'000'000;
inline constexpr int kMostColumns = 20'000;
inline constexpr int kMostSeries = 1'000'000;
inline constexpr int kMostLabels = 10'000;
inline constexpr int kMostNesting = 64;

/// Throws InputError for more than `most` bytes. `kind` is what they are meant to be, such as "a model file".
void check_bytes(std::string_view source, int64_t bytes, int64_t most, std::string_view kind);
/// The same before a file is read. A pipe, which does not tell its size, passes.
void check_file_size(const std::filesystem::path& path, int64_t most, std::string_view kind);

}  // namespace tidegate
