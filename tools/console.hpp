#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <vector>

namespace tidegate::tools {

/// Has a closed pipe or a file size limit fail the write, where it would end the program without a word.
void ignore_write_signals();

/// Prints to standard error. A fit is worth more than its log, so a failure is ignored.
template <class... Values>
void tell(fmt::format_string<Values...> format, Values&&... values) {
  const std::string text = fmt::format(format, std::forward<Values>(values)...);
  std::fwrite(text.data(), 1, text.size(), stderr);
}

/// Prints to standard output, or writes the file if one is named. Throws std::system_error.
void put_result(std::string_view text, const std::filesystem::path& file = {});

/// Refuses, before any work, a file for put_result that could not be written, or that is an input or a run's.
void check_output(const char* flag, const std::filesystem::path& file,
                  const std::vector<std::filesystem::path>& inputs);

/// Refuses a run folder in which the run would replace its own data.
void check_run_spares(const std::filesystem::path& folder, const std::filesystem::path& data);

}  // namespace tidegate::tools
