#include "batch/memory_budget.h"

#include <algorithm>

#include "diagnostics/diagnostics.h"
#include "platform/machine.h"
#include "platform/paths.h"
#include "platform/text.h"

namespace rubble {
namespace {

constexpr uint64_t kBytesForAnyModel = 32 << 20;
/// A binary triangle takes about 20 bytes in its file and under 1,000 in a bake.
constexpr uint64_t kBytesPerFileByte = 50;

uint64_t size_or_zero(const std::filesystem::path& file) { return size_of_file(file).value_or(0); }

uint64_t expected_bytes(std::filesystem::path model) {
  uint64_t size = size_or_zero(model);
  if (lower_case(model.extension().string()) == ".gltf") size += size_or_zero(model.replace_extension(".bin"));
  return kBytesForAnyModel + kBytesPerFileByte * size;
}

}  // namespace

MemoryBudget::MemoryBudget() : limit_(usable_memory() / 2) {}

MemoryBudget::Claim::Claim(MemoryBudget& budget, const std::filesystem::path& model)
    : budget_(budget), bytes_(std::min(expected_bytes(model), budget.limit_)) {
  std::unique_lock lock(budget_.mutex_);
  budget_.changed_.wait(lock, [&] { return budget_.claimed_ + bytes_ <= budget_.limit_; });
  budget_.claimed_ += bytes_;
  ++budget_.working_;
}

MemoryBudget::Claim::~Claim() {
  const std::lock_guard lock(budget_.mutex_);
  budget_.claimed_ -= bytes_;
  --budget_.working_;
  budget_.changed_.notify_all();
}

void MemoryBudget::Claim::raise_to(uint64_t bytes) {
  if (bytes <= bytes_) return;
  const uint64_t more = bytes - bytes_;
  std::unique_lock lock(budget_.mutex_);
  --budget_.working_;
  budget_.changed_.wait(lock, [&] { return budget_.claimed_ + more <= budget_.limit_ || budget_.working_ == 0; });
  ++budget_.working_;
  budget_.claimed_ += more;
  bytes_ = bytes;
}

void require_memory(uint64_t least_bytes, const std::string& work, const std::string& advice) {
  if (least_bytes <= usable_memory()) return;
  throw Error(Fault::input, "there is not enough memory: " + work + " needs at least " +
                                std::to_string(least_bytes >> 20) + " MiB, and " +
                                std::to_string(usable_memory() >> 20) + " MiB may be used; " + advice);
}

}  // namespace rubble
