#include "batch/threads.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>
#include <tbb/task_scheduler_observer.h>

#include <atomic>

#include "platform/heap.h"

namespace rubble {
namespace {

class HeapPreparer final : public tbb::task_scheduler_observer {
 public:
  explicit HeapPreparer(tbb::task_arena& arena) : task_scheduler_observer(arena) { observe(true); }
  ~HeapPreparer() override { observe(false); }
  void on_scheduler_entry(bool) override { prepare_heap(); }
};

}  // namespace

unsigned default_thread_count() { return tbb::info::default_concurrency(); }

void with_threads(unsigned threads, const std::function<void()>& work) {
  // Without the first, oneTBB starts no more threads than there are cores.
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena arena(static_cast<int>(threads));
  HeapPreparer preparer(arena);
  arena.execute(work);
}

void for_each_in_lanes(size_t count, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  const auto lane = [&] {
    // Isolation keeps a thread that waits inside one call from taking up another lane on top of it.
    for (size_t index = 0; (index = next++) < count;) tbb::this_task_arena::isolate([&] { work(index); });
  };
  // Spare lanes end at once, but they have started the threads while the first model is still being read.
  tbb::task_group lanes;
  for (int i = 1; i < tbb::this_task_arena::max_concurrency(); ++i) lanes.run(lane);
  lanes.run_and_wait(lane);
}

}  // namespace rubble
