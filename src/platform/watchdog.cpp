#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <ctime>
#include <fstream>
#include <thread>

#include "platform/worker_process.h"

namespace rubble {
namespace {

constexpr int kPatrolMilliseconds = 25;

std::atomic<double> allowed_seconds;
std::atomic<double> allowed_bytes;

double resident_bytes() {
#ifdef __linux__
  // Linux carries the parent's peak over into getrusage(), so it would count a large batch against a small file.
  double total_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> total_pages >> resident_pages;
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE));
#else
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss);
#endif
}

[[noreturn]] void end_worker(WorkerEnd end) { _exit(static_cast<int>(end)); }

void patrol(int pipe) {
  for (;;) {
    // With no events asked for, only the loss of the reader wakes this early.
    pollfd watched{pipe, 0, 0};
    if (poll(&watched, 1, kPatrolMilliseconds) > 0) end_worker(WorkerEnd::orphaned);
    if (static_cast<double>(std::clock()) / CLOCKS_PER_SEC > allowed_seconds) end_worker(WorkerEnd::out_of_time);
    if (resident_bytes() > allowed_bytes) end_worker(WorkerEnd::out_of_memory);
  }
}

}  // namespace

void start_watchdog(std::FILE* pipe, const Allowance& allowance) {
  const rlimit no_core_file{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);
  extend_allowance(allowance);
  std::thread(patrol, fileno(pipe)).detach();
}

void extend_allowance(const Allowance& more) {
  allowed_seconds += more.seconds;
  allowed_bytes += more.resident_bytes;
}

}  // namespace rubble
