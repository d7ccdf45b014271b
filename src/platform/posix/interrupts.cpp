#include "platform/interrupts.h"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace rubble {
namespace {

// One word holds both the signal and the count of guards, so that no guard can start once the end is decided.
constexpr unsigned kOneGuard = 256;
std::atomic<unsigned> interrupt_state;

void die_by(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void on_interrupt(int signal) {
  unsigned before = interrupt_state;
  while (before % kOneGuard == 0 && !interrupt_state.compare_exchange_weak(before, before + signal)) {
  }
  // A second signal does not wait for a write that has stalled.
  if (before == 0 || before % kOneGuard != 0) die_by(signal);
}

}  // namespace

void handle_interrupts() {
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // nohup asks for a signal to stay ignored.
    if (std::signal(signal, on_interrupt) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

InterruptGuard::InterruptGuard() {
  unsigned before = interrupt_state;
  do {
    while (before % kOneGuard != 0) pause();
  } while (!interrupt_state.compare_exchange_weak(before, before + kOneGuard));
}

InterruptGuard::~InterruptGuard() {
  const unsigned after = interrupt_state -= kOneGuard;
  if (after != 0 && after < kOneGuard) die_by(static_cast<int>(after));
}

}  // namespace rubble
