#pragma once

#include <condition_variable>
#include <cstdint>
#include <filesystem>
#include <mutex>

namespace rubble {

/// Keeps large models from being in memory together, however many cores there are.
class MemoryBudget {
 public:
  /// Half of what the machine, or its container, has.
  MemoryBudget();

  /// Waits until the model fits beside those under way. One that fits nowhere runs alone.
  class Claim {
   public:
    Claim(MemoryBudget& budget, const std::filesystem::path& model);
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim();

   private:
    MemoryBudget& budget_;
    uint64_t bytes_;
  };

 private:
  std::mutex mutex_;
  std::condition_variable released_;
  uint64_t limit_, claimed_ = 0;
};

}  // namespace rubble
