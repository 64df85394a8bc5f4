#pragma once

#include <tidegate/kernels/detail/kernel_set.hpp>

namespace tidegate::kernels {

/// As many as the process may keep busy.
int default_threads();

/// Runs a schedule on several threads for as long as that pays, and otherwise on one. The lanes are the same
/// either way, and so are the results.
Executable on_threads(const KernelSet& kernels, Schedule schedule, int threads);

}  // namespace tidegate::kernels
