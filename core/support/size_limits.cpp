#include <tidegate/core/support/size_limits.hpp>

#include <fmt/format.h>

#include <tidegate/core/support/error.hpp>

namespace tidegate {

void check_bytes(std::string_view source, int64_t bytes, int64_t most, std::string_view kind) {
  if (bytes <= most) return;
  throw InputError(
      fmt::format("{} is over {} MB, the limit for {}. Check that it is one, or make it smaller.", source,
                  most / kMegabyte, kind));
}

void check_file_size(const std::filesystem::path& path, int64_t most, std::string_view kind) {
  std::error_code unknown;
  const auto bytes = static_cast<int64_t>(file_size(path, unknown));
  if (!unknown) check_bytes(path.string(), bytes, most, kind);
}

}  // namespace tidegate
