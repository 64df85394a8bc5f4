#include <tidegate/kernels/detail/cpu_quota.hpp>

#include <algorithm>
#include <climits>
#include <cmath>
#include <fstream>

namespace tidegate::kernels {
namespace {

namespace fs = std::filesystem;

/// Version 2 writes "max" for no limit, and version 1 writes -1.
double quota_of_group(const fs::path& group) {
  double time = 0, period = 0;
  if (!(std::ifstream(group / "cpu.max") >> time >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> time;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return time > 0 && period > 0 ? std::ceil(time / period) : INFINITY;
}

}  // namespace

int cpu_quota(const fs::path& membership, const fs::path& mount) {
  double cores = INT_MAX;
  std::ifstream groups(membership);
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    if (!controllers.empty() && !("," + controllers + ",").contains(",cpu,")) continue;
    // Any ancestor may set the limit, and a container may see its own group as the root.
    fs::path group = mount / controllers;
    cores = std::min(cores, quota_of_group(group));
    for (const fs::path& part : fs::path(path).relative_path())
      cores = std::min(cores, quota_of_group(group /= part));
  }
  return static_cast<int>(cores);
}

}  // namespace tidegate::kernels
