#pragma once

#include <tidegate/datasets/inspection.hpp>
#include <tidegate/tools/commands.hpp>

namespace tidegate::tools {

/// A `fit` command for an inspected file, with the flags that it was read by, safe to paste into a shell.
std::string suggest_fit(const InspectCommand& command, const Inspection& found);

}  // namespace tidegate::tools
