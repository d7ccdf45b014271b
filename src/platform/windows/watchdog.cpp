#include <atomic>
#include <csignal>
#include <new>
#include <thread>

#include "platform/windows/win32.h"
#include "platform/worker_process.h"

// After windows.h, which it needs.
#include <psapi.h>

namespace rubble {
namespace {

constexpr DWORD kPatrolMilliseconds = 10;

std::atomic<double> allowed_seconds;
std::atomic<double> allowed_bytes;

void end_worker(WorkerEnd end) { TerminateProcess(GetCurrentProcess(), static_cast<UINT>(end)); }

double processor_seconds() {
  FILETIME start{}, end{}, kernel{}, user{};
  GetProcessTimes(GetCurrentProcess(), &start, &end, &kernel, &user);
  const auto seconds = [](FILETIME time) { return (time.dwHighDateTime * 0x1p32 + time.dwLowDateTime) * 1e-7; };
  return seconds(kernel) + seconds(user);
}

double resident_bytes() {
  PROCESS_MEMORY_COUNTERS memory{};
  K32GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof memory);
  return static_cast<double>(memory.WorkingSetSize);
}

void patrol() {
  for (;;) {
    Sleep(kPatrolMilliseconds);
    if (processor_seconds() > allowed_seconds) end_worker(WorkerEnd::out_of_time);
    if (resident_bytes() > allowed_bytes) end_worker(WorkerEnd::out_of_memory);
  }
}

LONG WINAPI on_crash(EXCEPTION_POINTERS* /*crash*/) {
  end_worker(WorkerEnd::crashed);
  return EXCEPTION_EXECUTE_HANDLER;
}

}  // namespace

// The parent's job object ends an orphan.
void start_watchdog(std::FILE* /*pipe*/, const Allowance& allowance) {
  extend_allowance(allowance);
  // A crash must not wait for somebody to close a dialog.
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  SetUnhandledExceptionFilter(on_crash);
  std::signal(SIGABRT, [](int) { end_worker(WorkerEnd::crashed); });
  // Assimp would catch std::bad_alloc, and go on without the object that it was reading.
  std::set_new_handler([] { end_worker(WorkerEnd::denied_memory); });
  std::thread(patrol).detach();
}

void extend_allowance(const Allowance& more) {
  allowed_seconds = allowed_seconds + more.seconds;
  allowed_bytes = allowed_bytes + more.resident_bytes;
}

}  // namespace rubble
