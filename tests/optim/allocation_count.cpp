#include <tidegate/tests/optim/allocation_count.hpp>

#include <atomic>
#include <cerrno>

namespace {
std::atomic<size_t> allocations;
}

extern "C" {
#ifdef __SANITIZE_ADDRESS__
// AddressSanitizer has the allocator, and calls this for malloc and operator new alike.
void __sanitizer_malloc_hook(const volatile void*, size_t) { ++allocations; }
#else
// These stand in front of glibc's functions for the whole process; operator new ends in them too.
void* __libc_malloc(size_t);
void* __libc_calloc(size_t, size_t);
void* __libc_realloc(void*, size_t);
void* __libc_memalign(size_t, size_t);

void* malloc(size_t bytes) noexcept { return ++allocations, __libc_malloc(bytes); }
void* calloc(size_t count, size_t bytes) noexcept { return ++allocations, __libc_calloc(count, bytes); }
void* realloc(void* old, size_t bytes) noexcept { return ++allocations, __libc_realloc(old, bytes); }
void* memalign(size_t alignment, size_t bytes) noexcept {
  return ++allocations, __libc_memalign(alignment, bytes);
}
void* aligned_alloc(size_t alignment, size_t bytes) noexcept { return memalign(alignment, bytes); }
int posix_memalign(void** result, size_t alignment, size_t bytes) noexcept {
  *result = memalign(alignment, bytes);
  return *result == nullptr ? ENOMEM : 0;
}
#endif
}

size_t tidegate::testing::count_allocations(const std::function<void()>& work) {
  const size_t before = allocations;
  work();
  return allocations - before;
}
