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

/// In the worker: takes the pipe for the answer away from standard output. Null if that fails.
std::FILE* open_answer_pipe();

/// Starts a thread that ends the worker when it passes its allowance, or when nobody reads the pipe any more.
void start_watchdog(std::FILE* pipe, const Allowance& allowance);

void extend_allowance(const Allowance& more);

}  // namespace rubble
