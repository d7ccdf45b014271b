#pragma once

namespace rubble {

/// Makes Ctrl-C, SIGTERM and SIGHUP end the process as usual, but not while an InterruptGuard lives. A limit on file
/// size becomes an error of the write that meets it.
void handle_interrupts();

/// Holds off the end of the process while a temporary file has a name. Any number of threads may have one.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();
};

}  // namespace rubble
