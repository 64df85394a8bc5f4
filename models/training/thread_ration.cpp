#include <tidegate/models/training/thread_ration.hpp>

#include <algorithm>
#include <utility>

namespace tidegate {
namespace {

using namespace kernels;

thread_local const ThreadRation* innermost = nullptr;

class RationedBackend final : public Backend {
 public:
  RationedBackend(BackendPtr cpu, std::function<int()> at_hand)
      : cpu_(std::move(cpu)), at_hand_(std::move(at_hand)) {}

  std::string name() const override { return cpu_->name(); }
  size_t real_bytes() const override { return cpu_->real_bytes(); }
  bool on_host() const override { return true; }
  int threads() const override { return cpu_->threads(); }
  Memory allocate(size_t bytes) const override { return cpu_->allocate(bytes); }
  void upload(void* to, const void* from, size_t bytes) const override { cpu_->upload(to, from, bytes); }
  void download(void* to, const void* from, size_t bytes) const override { cpu_->download(to, from, bytes); }
  Workspace workspace(const Call& call) const override { return cpu_->workspace(call); }

  Executable compile(Schedule schedule) const override {
    std::vector<Executable> by_threads;
    for (int count = 1; count <= threads(); ++count)
      by_threads.push_back(cpu_backend(name(), count)->compile(schedule));
    return [by_threads = std::move(by_threads), at_hand = at_hand_] {
      by_threads[std::clamp<Index>(at_hand(), 1, std::ssize(by_threads)) - 1]();
    };
  }

 private:
  BackendPtr cpu_;
  std::function<int()> at_hand_;
};

}  // namespace

ThreadRation::ThreadRation(std::function<int()> at_hand)
    : at_hand_(std::move(at_hand)), outer_(std::exchange(innermost, this)) {}

ThreadRation::~ThreadRation() { innermost = outer_; }

BackendPtr ThreadRation::apply(BackendPtr cpu) {
  if (innermost == nullptr) return cpu;
  return std::make_shared<RationedBackend>(std::move(cpu), innermost->at_hand_);
}

}  // namespace tidegate
