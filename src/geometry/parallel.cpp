#include "geometry/parallel.h"

#include <tbb/parallel_for.h>

namespace rubble {

void for_each_range(size_t count, size_t grain, const std::function<void(size_t, size_t)>& work) {
  if (count <= grain) {
    work(0, count);
    return;
  }
  // Were it bound to an outer loop, an exception there would end this one early, and its caller would not know.
  tbb::task_group_context own_fate(tbb::task_group_context::isolated);
  tbb::parallel_for(
      tbb::blocked_range<size_t>(0, count, grain),
      [&](const tbb::blocked_range<size_t>& range) { work(range.begin(), range.end()); }, own_fate);
}

}  // namespace rubble
