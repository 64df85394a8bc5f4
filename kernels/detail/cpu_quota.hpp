#pragma once

#include <filesystem>

namespace tidegate::kernels {

/// The cores' worth of time that a process's control groups allow it, rounded up; INT_MAX with no limit.
/// `membership` lists its groups, and `mount` is where their files are.
int cpu_quota(const std::filesystem::path& membership, const std::filesystem::path& mount);

}  // namespace tidegate::kernels
