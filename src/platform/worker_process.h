#pragma once

#include <cstdio>
#include <string>
#include <vector>

namespace rubble {

/// The first three are also the exit statuses with which the watchdog ends a worker.
enum class WorkerEnd { out_of_time = 71, out_of_memory, orphaned, interrupted, killed, crashed, other };

/// A running copy of this executable, which answers through a pipe and ends by itself once that is closed.
class WorkerProcess {
 public:
  /// Throws Error.
  explicit WorkerProcess(std::vector<std::string> arguments);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess() {
    if (stream_ != nullptr) finish();
  }

  std::FILE* stream() const { return stream_; }

  /// Closes the pipe and waits for the end.
  WorkerEnd finish();

 private:
  std::FILE* stream_ = nullptr;
  int process_ = 0;
};

/// Processor time, not wall-clock time, so that a busy machine fails no good file.
struct Allowance {
  double seconds = 0;
  double resident_bytes = 0;
};

/// Call it in the worker. Gives the pipe for the answer, or null, and starts a watchdog that ends the process when it
/// passes its allowance or nobody reads the pipe any more.
std::FILE* become_worker(const Allowance& allowance);

void extend_allowance(const Allowance& more);

}  // namespace rubble
