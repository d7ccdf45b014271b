#pragma once

namespace rubble {

/// Makes fresh memory cheap for the calling thread, where the system allows. A bake is so short that page faults would
/// take a sixth of it. Only a thread's first call does anything.
void prepare_heap();

/// Hands back what prepare_heap() made the process keep, before a long wait.
void release_free_memory();

}  // namespace rubble
