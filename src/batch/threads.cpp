#include "batch/threads.h"

#include <tbb/info.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <list>
#include <system_error>
#include <thread>

#include "platform/heap.h"
#include "platform/machine.h"

namespace rubble {
namespace {

/// A stack, and room to work in.
constexpr uint64_t kBytesPerThread = 64 << 20;

/// A thread that does an arena's tasks for as long as this lives. oneTBB would abort if one of its own was refused.
class HelperThread {
 public:
  /// Throws if the thread cannot start.
  explicit HelperThread(tbb::task_arena& arena)
      : unfinished_(group_.defer([] {})), thread_([this, &arena] { help(arena); }) {}
  HelperThread(const HelperThread&) = delete;
  HelperThread& operator=(const HelperThread&) = delete;
  ~HelperThread() {
    unfinished_ = {};
    thread_.join();
  }

 private:
  void help(tbb::task_arena& arena) {
    prepare_heap();
    try {
      // A thread that waits for a group takes other tasks meanwhile.
      arena.execute([&] { group_.wait(); });
    } catch (const std::bad_alloc&) {
      return;  // It found no memory to join the arena with, and the others do its share.
    }
  }

  tbb::task_group group_;
  tbb::task_handle unfinished_;
  std::thread thread_;
};

}  // namespace

unsigned default_thread_count() { return tbb::info::default_concurrency(); }

void with_threads(unsigned threads, const std::function<void()>& work) {
  for (threads = std::clamp<uint64_t>(usable_memory() / kBytesPerThread, 1, threads);;) {
    // Every place is reserved, so oneTBB starts no thread.
    tbb::task_arena arena(static_cast<int>(threads), threads);
    arena.initialize();
    std::list<HelperThread> helpers;
    try {
      while (helpers.size() + 1 < threads) helpers.emplace_back(arena);
    } catch (const std::system_error&) {
      // Each thread will want a process for its imports too.
      threads = std::max<size_t>(1, (helpers.size() + 1) / 2);
      continue;
    }
    return arena.execute(work);
  }
}

void for_each_in_lanes(size_t count, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  const auto lane = [&] {
    // Isolation keeps a thread that waits inside one call from taking up another lane on top of it.
    for (size_t index = 0; (index = next++) < count;) tbb::this_task_arena::isolate([&] { work(index); });
  };
  tbb::task_group lanes;
  const size_t width = std::min<size_t>(count, tbb::this_task_arena::max_concurrency());
  for (size_t i = 1; i < width; ++i) lanes.run(lane);
  lanes.run_and_wait(lane);
}

}  // namespace rubble
