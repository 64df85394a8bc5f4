#pragma once

#include <sys/wait.h>

#include <tidegate/core/support/files.hpp>
#include <tidegate/tests/models/samples.hpp>
#include <tidegate/tests/support/scratch_folder.hpp>

namespace tidegate::testing {

/// Runs commands as a user would: in a folder with load.csv, and with the tools on the path.
class Shell {
 public:
  struct Result {
    int status;
    std::string out, errors;
  };

  Shell() { folder.write("load.csv", load_file()); }

  Result operator()(const std::string& commands) const {
    const auto script = folder.write(
        ".script", fmt::format("cd '{0}'; PATH='{0}/bin':'{1}':$PATH; exec >.out 2>.errors\n{2}\n",
                               (folder / "").string(), TIDEGATE_TOOLS_DIR, commands));
    // NOLINTNEXTLINE(bugprone-command-processor): the test wrote the command
    const int status = std::system(fmt::format("bash '{}'", script.string()).c_str());
    return {WEXITSTATUS(status), read(".out"), read(".errors")};
  }

  std::string read(const std::string& name) const { return read_file(folder / name); }

  ScratchFolder folder;
};

inline constexpr const char* kQuickTask =
    "load.csv --target y --horizon 4 --model bigru --lookback 12 --epochs 2 --set hidden=8 --device cpu";

}  // namespace tidegate::testing
