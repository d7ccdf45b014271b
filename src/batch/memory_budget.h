#pragma once

#include <condition_variable>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <string>

namespace rubble {

/// Keeps large models from being in memory together, however many cores there are.
class MemoryBudget {
 public:
  /// Half of usable_memory().
  MemoryBudget();
  explicit MemoryBudget(uint64_t limit) : limit_(limit) {}

  /// Waits until the model fits beside those under way. One that fits nowhere runs alone.
  class Claim {
   public:
    /// For what the size of the file suggests.
    Claim(MemoryBudget& budget, const std::filesystem::path& model);
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim();

    uint64_t bytes() const { return bytes_; }

    /// Waits likewise. If all that are under way wait, one goes on.
    void raise_to(uint64_t bytes);

   private:
    MemoryBudget& budget_;
    uint64_t bytes_ = 0;
  };

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  uint64_t limit_, claimed_ = 0;
  unsigned working_ = 0;  ///< Claims that are not waiting.
};

/// Throws Error if `work`, such as "the bake", needs more than usable_memory().
void require_memory(uint64_t least_bytes, const std::string& work, const std::string& advice);

}  // namespace rubble
