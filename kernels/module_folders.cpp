#include <tidegate/kernels/detail/module_folders.hpp>

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>

namespace tidegate::kernels {
namespace {

namespace fs = std::filesystem;

constexpr const char* kModuleFolder = TIDEGATE_MODULE_FOLDER;

/// The program, and the shared library or Python extension that holds this code if there is one.
std::vector<fs::path> running_files() {
  std::vector<fs::path> files;
  std::error_code unreadable;
  if (const fs::path program = fs::read_symlink("/proc/self/exe", unreadable); !unreadable) {
    files.push_back(program);
  }
  Dl_info holder;
  if (dladdr(kModuleFolder, &holder) != 0 && fs::path(holder.dli_fname).is_absolute()) {
    files.emplace_back(holder.dli_fname);
  }
  return files;
}

}  // namespace

std::vector<std::string> module_folders() {
  std::vector<std::string> folders;
  for (const fs::path& file : running_files()) {
    for (const fs::path& folder : {file.parent_path(), file.parent_path().parent_path() / kModuleFolder}) {
      if (!std::ranges::contains(folders, folder.string())) folders.push_back(folder);
    }
  }
  folders.push_back(fs::path(TIDEGATE_INSTALL_PREFIX) / kModuleFolder);
  return folders;
}

}  // namespace tidegate::kernels
