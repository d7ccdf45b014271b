#include "platform/heap.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "platform/machine.h"

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace rubble {

void prepare_heap() {
#ifdef __GLIBC__
  constexpr int kLargestHeapBlock = 32 << 20;  // The most that glibc allows.
  constexpr int kKeptWhenFree = 256 << 20;
  constexpr size_t kAdvisedBlock = 30 << 20;  // Two fit one thread's heap.

  thread_local bool is_prepared = false;
  if (std::exchange(is_prepared, true)) return;
  // Each thread's heap reserves 64 MiB, and what is kept for speed cannot serve a larger block.
  constexpr uint64_t kSpacePerHeap = 1 << 30;
  if (const uint64_t limit = address_space_limit(); limit < 16 * kSpacePerHeap) {
    mallopt(M_ARENA_MAX, static_cast<int>(std::max<uint64_t>(1, limit / kSpacePerHeap)));
    return;
  }
  // By default each large array is mapped afresh and handed back, so the next stage faults on every page again.
  static std::once_flag once;
  std::call_once(once, [] {
    mallopt(M_MMAP_THRESHOLD, kLargestHeapBlock);
    mallopt(M_TRIM_THRESHOLD, kKeptWhenFree);
  });

  // The advice outlasts the blocks, so later allocations fall on huge pages. Untouched, they take no memory.
  const auto page = static_cast<uintptr_t>(sysconf(_SC_PAGESIZE));
  const std::array<void*, 2> blocks = {std::malloc(kAdvisedBlock), std::malloc(kAdvisedBlock)};
  for (void* block : blocks) {
    if (block == nullptr) continue;
    madvise(static_cast<char*>(block) - reinterpret_cast<uintptr_t>(block) % page, kAdvisedBlock, MADV_HUGEPAGE);
    std::free(block);
  }
#endif
}

void release_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace rubble
