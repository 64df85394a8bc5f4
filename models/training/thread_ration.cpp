#include <tidegate/models/training/thread_ration.hpp>

#include <algorithm>
#include <utility>

#include <tidegate/kernels/detail/forwarding_backend.hpp>

namespace tidegate {
namespace {

using namespace kernels;

thread_local const ThreadRation* innermost = nullptr;

class RationedBackend final : public ForwardingBackend {
 public:
  RationedBackend(BackendPtr cpu, std::function<int()> at_hand)
      : ForwardingBackend(std::move(cpu)), at_hand_(std::move(at_hand)) {}

  Executable compile(Schedule schedule) const override {
    std::vector<Executable> by_threads;
    for (int count = 1; count <= threads(); ++count)
      by_threads.push_back(cpu_backend(name(), count)->compile(schedule));
    return [by_threads = std::move(by_threads), at_hand = at_hand_] {
      by_threads[std::clamp<Index>(at_hand(), 1, std::ssize(by_threads)) - 1]();
    };
  }

 private:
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
