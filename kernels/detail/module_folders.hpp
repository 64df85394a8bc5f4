#pragma once

#include <string>
#include <vector>

namespace tidegate::kernels {

/// Where modules that are loaded on demand may lie, in the order to try: beside the program, or the shared
/// library or Python extension that holds this code; in lib/tidegate above those; and where it was installed.
std::vector<std::string> module_folders();

}  // namespace tidegate::kernels
