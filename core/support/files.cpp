#include <tidegate/core/support/files.hpp>

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <fstream>
#include <memory>
#include <random>

#include <tidegate/core/support/detail/writing.hpp>
#include <tidegate/core/support/error.hpp>

namespace tidegate {
namespace {

namespace fs = std::filesystem;

void require(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

class OutputFile {
 public:
  OutputFile(const fs::path& path, const char* mode) : stream_(std::fopen(path.c_str(), mode), std::fclose) {
    require(stream_ != nullptr);
  }

  void write(std::string_view bytes) const {
    require(std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) == bytes.size() &&
            std::fflush(stream_.get()) == 0);
  }
  void sync() const { require(fsync(fileno(stream_.get())) == 0); }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_;
};

/// Process numbers would not do: threads share one, and containers that share a folder repeat them.
fs::path temporary_in(const fs::path& folder) {
  return folder / fmt::format(".tidegate-{:08x}.part", std::random_device()());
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

std::error_code try_writing_in(const fs::path& folder) try {
  const fs::path probe = temporary_in(folder);
  const OutputFile output(probe, "wbx");
  fs::remove(probe);
  output.write("?");
  return {};
} catch (const std::system_error& error) {
  return error.code();
}

void detail::write_successor(const fs::path& path, std::string_view bytes, const fs::path& replaced) {
  const OutputFile output(path, "wbx");
  // Some file systems have no permissions.
  if (std::error_code ignored; fs::is_regular_file(replaced))
    fs::permissions(path, fs::status(replaced).permissions() & fs::perms::all, ignored);
  output.write(bytes);
  output.sync();
}

void write_file(const fs::path& path, std::string_view bytes) {
  detail::writing(path, [&] {
    // A pipe or a device cannot be replaced.
    if (fs::is_other(path)) return OutputFile(path, "wb").write(bytes);
    const fs::path target = fs::weakly_canonical(path), temporary = temporary_in(target.parent_path());
    try {
      detail::write_successor(temporary, bytes, target);
      fs::rename(temporary, target);
    } catch (...) {
      std::error_code ignored;
      fs::remove(temporary, ignored);
      throw;
    }
  });
}

}  // namespace tidegate
