#pragma once

#include <cstdint>
#include <cstdio>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace rubble {

/// The first four are also the exit statuses with which the watchdog ends a worker.
enum class WorkerEnd { out_of_time = 71, out_of_memory, orphaned, denied_memory, interrupted, killed, crashed, other };

/// A running copy of this executable, which answers through a pipe and ends by itself once that is closed.
class WorkerProcess {
 public:
  /// Throws Error.
  explicit WorkerProcess(std::vector<std::string> arguments);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess() {
    if (process_ != 0) finish();
  }

  std::FILE* stream() const { return stream_; }

  /// For the worker's receive_from_parent(). If it has ended, stream() will show that.
  void send(std::span<const uint8_t> message);

  /// Closes the pipe, unless it is closed. The end takes a millisecond or more, which the caller can put to use.
  void dismiss();
  /// Dismisses it and waits for the end.
  WorkerEnd finish();

 private:
  std::FILE* stream_ = nullptr;
  intptr_t questions_ = -1;  ///< Where send() writes.
  intptr_t process_ = 0;
};

/// Processor time, not wall-clock time, so that a busy machine fails no good file.
struct Allowance {
  double seconds = 0;
  double resident_bytes = 0;
};

/// In the worker: takes the pipe for the answer away from standard output. Null if that fails.
std::FILE* open_answer_pipe();

/// In the worker: waits for the next message. None once the parent has finished with it.
std::optional<std::vector<uint8_t>> receive_from_parent();

/// From now on the worker ends when it passes its allowance, is denied memory, or nobody reads the pipe any more.
void start_watchdog(std::FILE* pipe, const Allowance& allowance);

void extend_allowance(const Allowance& more);

}  // namespace rubble
