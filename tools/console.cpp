#include <tidegate/tools/console.hpp>

#include <csignal>

#include <tidegate/core/support/error.hpp>
#include <tidegate/models/storage/run_folder.hpp>

namespace tidegate::tools {
namespace {

namespace fs = std::filesystem;

/// Replacing the file behind /dev/stdout would lose what the shell appends to.
bool is_standard_output(const fs::path& file) {
  std::error_code ignored;
  return file.empty() || fs::equivalent(file, "/dev/stdout", ignored);
}

}  // namespace

void ignore_write_signals() {
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

void put_result(std::string_view text, const fs::path& file) {
  if (!is_standard_output(file)) return write_file(file, text);
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    throw std::system_error(errno, std::generic_category(), "Cannot write to standard output");
}

void check_output(const char* flag, const fs::path& file, const std::vector<fs::path>& inputs) {
  if (file.empty()) return;
  const auto refuse = [&](const std::string& why) {
    throw InputError(fmt::format("{} {} {}. Choose another file.", flag, file.string(), why));
  };
  check_outside_runs(file);
  for (std::error_code absent; const fs::path& input : inputs) {
    if (fs::equivalent(file, input, absent)) refuse("would replace an input");
  }
  if (is_standard_output(file) || fs::is_other(file)) return;
  if (fs::is_directory(file) || !fs::is_directory(fs::absolute(file).parent_path()))
    refuse("is not a file in a folder that exists");
  if (const std::error_code error = try_writing_in(fs::weakly_canonical(file).parent_path()))
    refuse("cannot be written: " + error.message());
}

void check_run_spares(const fs::path& folder, const fs::path& data) {
  for (std::error_code absent; const fs::path& file : run_paths(folder)) {
    if (fs::equivalent(file, data, absent))
      throw InputError(fmt::format("A run in {} would replace the data, {}. Choose another --out.",
                                   folder.string(), data.string()));
  }
}

}  // namespace tidegate::tools
