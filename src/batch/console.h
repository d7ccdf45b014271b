#pragma once

#include <chrono>
#include <mutex>
#include <span>
#include <string>

#include "batch/job.h"
#include "batch/report.h"

namespace rubble {

/// Writes one line to standard error, with control characters made visible so that no name can forge another line.
void say(const std::string& line);

/// `1 chunk`, `2,500 chunks`.
std::string counted(uint64_t count, const std::string& noun);

/// `250 chunks in 1 part`, `250 chunks of 2,000 chips in 3 parts`.
std::string counted_pieces(uint64_t chunks, uint64_t chips, uint64_t parts);

/// The line of `--progress` for a stage that has ended.
void say_progress(const Job& job, const std::string& stage);

/// Tells of one pass over the models: a bar on a terminal, and plain lines in a log.
class Console {
 public:
  enum class Manner {
    single,   ///< One model, with its notes.
    batch,    ///< Many, and a summary.
    changes,  ///< Only models that turned out to have changed.
  };

  Console(Manner manner, size_t total, bool quiet);

  /// Safe to call from several threads.
  void finished(const Job& job, const Outcome& outcome);

  void conclude(std::span<const Job> jobs, std::span<const Outcome> outcomes, std::span<const std::string> orphans);

  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;

  void print(const std::string& line);
  void draw_bar();
  void erase_bar();

  Manner manner_;
  size_t total_, done_ = 0;
  bool quiet_, has_bar_, bar_is_shown_ = false;
  Tally tally_;
  Clock::time_point start_ = Clock::now(), last_drawn_;
  std::mutex mutex_;
};

}  // namespace rubble
