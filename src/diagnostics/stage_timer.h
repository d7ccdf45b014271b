#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace rubble {

/// Wall-clock seconds for each stage, for the report.
class StageTimer {
 public:
  /// Told of each stage as it ends.
  std::function<void(const std::string& stage)> listener;

  /// Gives the time since the last call, or since construction, to `stage`.
  void finish(const std::string& stage) {
    if (listener) listener(stage);
    const Clock::time_point now = Clock::now();
    const double elapsed = std::chrono::duration<double>(now - std::exchange(last_, now)).count();
    for (auto& [name, seconds] : stages_) {
      if (name != stage) continue;
      seconds += elapsed;
      return;
    }
    stages_.emplace_back(stage, elapsed);
  }
  const std::vector<std::pair<std::string, double>>& stages() const { return stages_; }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point last_ = Clock::now();
  std::vector<std::pair<std::string, double>> stages_;
};

}  // namespace rubble
