// A timer's signal does the watching, since a thread might be refused. So patrol() makes only plain system calls.
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <ctime>
#include <new>

#include "platform/worker_process.h"

namespace rubble {
namespace {

/// Of processor time, so that a worker that waits for its parent is left in peace.
constexpr int kPatrolMicroseconds = 10'000;

std::atomic<double> allowed_seconds;
std::atomic<double> allowed_bytes;
std::atomic<double> first_peak;
std::atomic<int> watched_pipe;

/// Linux carries the parent's peak over, so only its rise is the worker's.
double peak_resident_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
  return static_cast<double>(usage.ru_maxrss);
#else
  return static_cast<double>(usage.ru_maxrss) * 1024;
#endif
}

double resident_bytes() {
  std::array<char, 64> text{};
  const int file = open("/proc/self/statm", O_RDONLY);
  if (file < 0) return peak_resident_bytes() - first_peak;
  const bool has_text = read(file, text.data(), text.size() - 1) > 0;
  close(file);
  uint64_t total_pages = 0, resident_pages = 0;
  const char* end = text.data() + text.size();
  if (has_text) std::from_chars(std::from_chars(text.data(), end, total_pages).ptr + 1, end, resident_pages);
  return static_cast<double>(resident_pages) * getpagesize();
}

[[noreturn]] void end_worker(WorkerEnd end) { _exit(static_cast<int>(end)); }

void patrol(int /*signal*/) {
  const int interrupted_errno = errno;
  // With no events asked for, only the loss of the reader counts.
  pollfd watched{watched_pipe, 0, 0};
  if (poll(&watched, 1, 0) > 0) end_worker(WorkerEnd::orphaned);
  if (static_cast<double>(std::clock()) / CLOCKS_PER_SEC > allowed_seconds) end_worker(WorkerEnd::out_of_time);
  if (resident_bytes() > allowed_bytes) end_worker(WorkerEnd::out_of_memory);
  errno = interrupted_errno;
}

}  // namespace

void start_watchdog(std::FILE* pipe, const Allowance& allowance) {
  const rlimit no_core_file{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);
  extend_allowance(allowance);
  first_peak = peak_resident_bytes();
  watched_pipe = fileno(pipe);
  // Assimp would catch std::bad_alloc, and go on without the object that it was reading.
  std::set_new_handler([] { end_worker(WorkerEnd::denied_memory); });

  struct sigaction action {};
  action.sa_handler = patrol;
  action.sa_flags = SA_RESTART;
  sigaction(SIGPROF, &action, nullptr);
  sigaddset(&action.sa_mask, SIGPROF);
  sigprocmask(SIG_UNBLOCK, &action.sa_mask, nullptr);
  const itimerval timer{{0, kPatrolMicroseconds}, {0, kPatrolMicroseconds}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

void extend_allowance(const Allowance& more) {
  allowed_seconds = allowed_seconds + more.seconds;
  allowed_bytes = allowed_bytes + more.resident_bytes;
}

}  // namespace rubble
