#include <climits>
#include <fstream>
#include <map>

#include <tidegate/kernels/detail/cpu_quota.hpp>
#include <tidegate/tests/support/catch.hpp>
#include <tidegate/tests/support/scratch_folder.hpp>

using namespace tidegate;

namespace {

int quota_with(const std::map<std::string, std::string>& files) {
  const testing::ScratchFolder folder;
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((folder / name).parent_path());
    std::ofstream(folder / name) << text << "\n";
  }
  return kernels::cpu_quota(folder / "self", folder / "groups");
}

}  // namespace

TEST_CASE("threads follow the tightest quota above the process") {
  CHECK(quota_with({}) == INT_MAX);
  CHECK(quota_with({{"self", "0::/"}, {"groups/cpu.max", "max 100000"}}) == INT_MAX);
  CHECK(quota_with({{"self", "0::/"}, {"groups/cpu.max", "50000 100000"}}) == 1);
  CHECK(quota_with({{"self", "0::/pods/one"},
                    {"groups/pods/cpu.max", "250000 100000"},
                    {"groups/pods/one/cpu.max", "800000 100000"},
                    {"groups/pods/two/cpu.max", "100000 100000"}}) == 3);
}

TEST_CASE("a quota of the first version of control groups counts too") {
  const auto with_time = [](const std::string& time) {
    return quota_with({{"self", "5:cpuset:/x\n4:cpu,cpuacct:/docker/x\n0::/"},
                       {"groups/cpu,cpuacct/cpu.cfs_quota_us", time},
                       {"groups/cpu,cpuacct/cpu.cfs_period_us", "100000"}});
  };
  CHECK(with_time("400000") == 4);
  CHECK(with_time("-1") == INT_MAX);
}
