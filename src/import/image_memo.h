#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace rubble {

/// What the imports of a batch have made of images, so that an atlas which many models share is decoded once.
/// Safe to use from several threads.
class ImageMemo {
 public:
  using Bytes = std::vector<uint8_t>;

  /// Past `most_bytes` it forgets what was used longest ago. What only one model has asked for gets an eighth of that,
  /// so a library in which each model has its own textures pays little.
  explicit ImageMemo(uint64_t most_bytes) : most_bytes_(most_bytes) {}

  /// Whether a result of this size would be kept. If not, the question counts as a use of the key.
  bool would_keep(const std::string& key, uint64_t size);

  /// What `make` gives. Others who ask for the key meanwhile wait, so `make` must wait for none of them.
  /// An empty result is not kept.
  std::shared_ptr<const Bytes> recall(const std::string& key, const std::function<Bytes()>& make);

  /// How often it has called a `make`.
  uint64_t made() const { return made_; }

 private:
  struct Entry {
    std::shared_ptr<const Bytes> bytes;
    uint64_t uses = 0, last_use = 0;
    bool is_being_made = false;
  };

  uint64_t allowance(bool is_reused) const { return is_reused ? most_bytes_ : most_bytes_ / 8; }
  /// Until the results with at most so many uses fit in `most_bytes`.
  void forget(uint64_t most_uses, uint64_t most_bytes);

  uint64_t most_bytes_, clock_ = 0, made_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::string, Entry> entries_;
  std::vector<Entry*> kept_;
};

}  // namespace rubble
