// The pretended card's memory.

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <span>

#include <tidegate/tests/cuda/harness/machine.hpp>

namespace tidegate::harness {
namespace {

constexpr size_t kAlignment = 256;
/// Poison this much at the start of an allocation: pages that nothing touches then cost nothing.
constexpr size_t kMostPoisoned = 1 << 20;

struct Allocation {
  std::span<unsigned char> pages;  ///< without the guard page after them
  std::span<unsigned char> slack;  ///< between the allocation's end and that page
  size_t bytes;
};

struct DeviceMemory {
  std::map<const unsigned char*, Allocation> by_address;
  size_t used = 0;
};

DeviceMemory& device_memory() {
  // Never destroyed, since a back end in a static variable may be released after it.
  static auto* memory = new DeviceMemory;
  return *memory;
}

size_t page_bytes() { return sysconf(_SC_PAGESIZE); }
size_t round_up(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

void protect(const Allocation& allocation, int access) {
  if (mprotect(allocation.pages.data(), allocation.pages.size(), access) != 0) fault("mprotect failed");
}

}  // namespace

void* allocate_on_device(size_t bytes) {
  DeviceMemory& memory = device_memory();
  if (bytes > settings().card.memory_bytes || memory.used > settings().card.memory_bytes - bytes)
    return nullptr;
  const size_t aligned = round_up(bytes, kAlignment), mapped = round_up(bytes, page_bytes());
  void* start = mmap(nullptr, mapped + page_bytes(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) return nullptr;
  const std::span pages(static_cast<unsigned char*>(start), mapped), own = pages.last(aligned);
  const Allocation allocation{pages, own.subspan(bytes), bytes};
  protect(allocation, PROT_READ | PROT_WRITE);
  std::ranges::fill(own.first(std::min(bytes, kMostPoisoned)), kPoison);
  std::ranges::fill(allocation.slack, kPoison);
  protect(allocation, PROT_NONE);
  memory.by_address[own.data()] = allocation;
  memory.used += bytes;
  return own.data();
}

void free_on_device(void* data) {
  DeviceMemory& memory = device_memory();
  const auto entry = memory.by_address.extract(static_cast<unsigned char*>(data));
  if (entry.empty()) return fault("memory was freed that was not allocated");
  munmap(entry.mapped().pages.data(), entry.mapped().pages.size() + page_bytes());
  memory.used -= entry.mapped().bytes;
}

bool is_on_device(const void* data, size_t bytes) {
  const std::scoped_lock lock(machine_mutex());
  const auto* first = static_cast<const unsigned char*>(data);
  const auto& by_address = device_memory().by_address;
  const auto after = by_address.upper_bound(first);
  if (after == by_address.begin()) return false;
  const auto& [start, allocation] = *std::prev(after);
  return first + bytes <= start + allocation.bytes;
}

void with_device_memory(const std::function<void()>& work) {
  const auto& by_address = device_memory().by_address;
  for (const auto& entry : by_address) protect(entry.second, PROT_READ | PROT_WRITE);
  work();
  for (const auto& [start, allocation] : by_address) {
    if (std::ranges::count(allocation.slack, kPoison) != std::ssize(allocation.slack)) {
      fault("a write past the end of an allocation");
      std::ranges::fill(allocation.slack, kPoison);
    }
    protect(allocation, PROT_NONE);
  }
}

}  // namespace tidegate::harness
