#pragma once

#include <functional>

namespace rubble {

/// One for each core that this process may use.
unsigned default_thread_count();

/// Runs `work` in a task arena of this many threads, or of fewer if the system or its memory does not allow them.
void with_threads(unsigned threads, const std::function<void()>& work);

/// Calls `work` for each index below `count`, in order of starting, with at most one call under way on each thread of
/// the current arena. Threads that run out of indices help with the parallel loops of the calls that remain.
void for_each_in_lanes(size_t count, const std::function<void(size_t)>& work);

}  // namespace rubble
