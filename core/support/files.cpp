#include <tidegate/core/support/files.hpp>

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <fstream>

#include <tidegate/core/support/error.hpp>

namespace tidegate {
namespace {

namespace fs = std::filesystem;

void write_bytes(const fs::path& to, const FileContents& file, bool sync) {
  std::FILE* stream = std::fopen(to.c_str(), "wb");
  bool written = stream != nullptr &&
                 std::fwrite(file.bytes.data(), 1, file.bytes.size(), stream) == file.bytes.size() &&
                 std::fflush(stream) == 0 && (!sync || fsync(fileno(stream)) == 0);
  const int error = errno;
  if (stream != nullptr) written &= std::fclose(stream) == 0;
  if (!written) throw std::system_error(error, std::generic_category(), "Cannot write " + file.path.string());
}

}  // namespace

std::string read_file(const fs::path& path) {
  if (fs::is_directory(path)) throw InputError(fmt::format("{} is a folder, not a file.", path.string()));
  const std::ifstream stream(path, std::ios::binary);
  if (!stream) throw InputError(fmt::format("Cannot read {}: {}.", path.string(), std::strerror(errno)));
  // Growing by doubling would copy a model several times over. A pipe does not tell its size.
  std::string bytes(std::max<std::streamsize>(0, stream.rdbuf()->in_avail()), '\0');
  bytes.resize(stream.rdbuf()->sgetn(bytes.data(), std::ssize(bytes)));
  return std::move(bytes.append(std::istreambuf_iterator(stream.rdbuf()), {}));
}

void write_files(const std::vector<FileContents>& files) {
  std::vector<std::pair<fs::path, fs::path>> renames;
  try {
    for (const FileContents& file : files) {
      // A pipe or a device, such as /dev/stdout, cannot be replaced.
      if (fs::is_other(file.path)) {
        write_bytes(file.path, file, false);
        continue;
      }
      const fs::path target = fs::weakly_canonical(file.path);
      renames.emplace_back(fmt::format("{}.{}.part", target.string(), getpid()), target);
      write_bytes(renames.back().first, file, true);
    }
    for (const auto& [temporary, target] : renames) fs::rename(temporary, target);
  } catch (...) {
    std::error_code ignored;
    for (const auto& [temporary, target] : renames) fs::remove(temporary, ignored);
    throw;
  }
}

}  // namespace tidegate
