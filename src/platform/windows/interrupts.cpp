#include "platform/interrupts.h"

#include <atomic>

#include "platform/windows/win32.h"

namespace rubble {
namespace {

std::atomic<bool> is_interrupted;
std::atomic<unsigned> guards;

/// Windows calls this on a new thread.
BOOL WINAPI on_interrupt(DWORD /*event*/) {
  // A second Ctrl-C does not wait for a write that has stalled.
  const bool is_first = !is_interrupted.exchange(true);
  while (is_first && guards > 0) Sleep(1);
  // The usual handler would run the C library's exit code under the feet of the other threads.
  return TerminateProcess(GetCurrentProcess(), CONTROL_C_EXIT);
}

}  // namespace

void handle_interrupts() { SetConsoleCtrlHandler(on_interrupt, TRUE); }

InterruptGuard::InterruptGuard() {
  ++guards;
  if (!is_interrupted) return;
  --guards;
  Sleep(INFINITE);
}

InterruptGuard::~InterruptGuard() { --guards; }

}  // namespace rubble
