#include <tidegate/kernels/backend.hpp>

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>
#include <stdexcept>
#include <utility>

#include <tidegate/kernels/detail/cpu_threads.hpp>

namespace tidegate::kernels {
namespace {

class CpuBackend final : public Backend {
 public:
  CpuBackend(KernelSet kernels, int threads) : kernels_(kernels), threads_(threads) {}

  std::string name() const override { return kernels_.name; }
  size_t real_bytes() const override { return kernels_.real_bytes; }
  bool on_host() const override { return true; }
  int threads() const override { return threads_; }

  Memory allocate(size_t bytes) const override {
    // Saved activations are tens of megabytes, and on small pages their addresses alone would miss the cache.
    constexpr size_t kHugePage = 2 << 20;
    const std::align_val_t alignment{bytes >= kHugePage ? kHugePage : 64};
    void* data = ::operator new(bytes, alignment);
#ifdef MADV_HUGEPAGE
    if (bytes >= kHugePage) madvise(data, bytes, MADV_HUGEPAGE);
#endif
    return {std::memset(data, 0, bytes), [=](void* owned) { ::operator delete(owned, alignment); }};
  }
  void upload(void* to, const void* from, size_t bytes) const override {
    std::copy_n(as<char>(from), bytes, as<char>(to));
  }
  void download(void* to, const void* from, size_t bytes) const override { upload(to, from, bytes); }

  Workspace workspace(const Call& call) const override { return kernels_.workspace(call); }

  Executable compile(Schedule schedule) const override {
    int lanes = 1;
    for (const Phase& phase : schedule) lanes = std::max<int>(lanes, phase.size());
    return on_threads(kernels_, std::move(schedule), std::min(lanes, threads_));
  }

 private:
  KernelSet kernels_;
  int threads_;
};

const std::vector<KernelSet>& available_kernels() {
  static const std::vector<KernelSet> available = [] {
    std::vector<KernelSet> sets = simd_kernels();
    sets.push_back(eigen_kernels<float>());
    sets.push_back(eigen_kernels<double>());
    return sets;
  }();
  return available;
}

}  // namespace

std::vector<std::string> cpu_backend_names() {
  std::vector<std::string> names;
  for (const KernelSet& kernels : available_kernels()) names.emplace_back(kernels.name);
  return names;
}

BackendPtr cpu_backend(std::string_view name, int threads) {
  const char* from_environment = std::getenv("TIDEGATE_KERNELS");
  if (name.empty() && from_environment != nullptr) name = from_environment;
  static const std::vector<KernelSet> rounding = bfloat16_kernels();
  for (const KernelSet& kernels : name.ends_with("-bf16") ? rounding : available_kernels()) {
    const std::string_view candidate = kernels.name;
    if (name.empty() || name == candidate || (name == "simd" && candidate.starts_with(name))) {
      return std::make_shared<CpuBackend>(kernels, threads > 0 ? threads : default_threads());
    }
  }
  throw std::invalid_argument(
      fmt::format("This machine has no '{}' kernels. Set TIDEGATE_KERNELS to one of: {}.", name,
                  fmt::join(cpu_backend_names(), ", ")));
}

}  // namespace tidegate::kernels
