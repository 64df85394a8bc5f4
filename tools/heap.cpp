#include <tidegate/tools/heap.hpp>

#include <malloc.h>
#include <sys/mman.h>

#include <cstdlib>

namespace tidegate::tools {

void warm_up_heap() {
#if defined(M_MMAP_THRESHOLD) && defined(MADV_HUGEPAGE)
  constexpr int kBytes = 24 << 20, kPage = 4096;
  mallopt(M_MMAP_THRESHOLD, kBytes + kBytes / 4);
  mallopt(M_TRIM_THRESHOLD, 2 * kBytes);
  void* heap = std::aligned_alloc(kPage, kBytes);
  madvise(heap, kBytes, MADV_HUGEPAGE);
  std::free(heap);
#endif
}

}  // namespace tidegate::tools
