#include "import/image_memo.h"

#include <algorithm>

namespace rubble {

bool ImageMemo::would_keep(const std::string& key, uint64_t size) {
  const std::lock_guard lock(mutex_);
  Entry& entry = entries_[key];
  if (size <= allowance(entry.uses > 0)) return true;
  ++entry.uses;
  return false;
}

std::shared_ptr<const ImageMemo::Bytes> ImageMemo::recall(const std::string& key, const std::function<Bytes()>& make) {
  std::unique_lock lock(mutex_);
  Entry& entry = entries_[key];
  ++entry.uses;
  changed_.wait(lock, [&] { return !entry.is_being_made; });
  entry.last_use = ++clock_;
  if (entry.bytes) return entry.bytes;

  entry.is_being_made = true;
  ++made_;
  lock.unlock();
  const auto end_making = [&] {
    lock.lock();
    entry.is_being_made = false;
    changed_.notify_all();
  };
  std::shared_ptr<const Bytes> bytes;
  try {
    bytes = std::make_shared<const Bytes>(make());
  } catch (...) {
    end_making();
    throw;
  }
  end_making();
  if (bytes->empty() || bytes->size() > allowance(entry.uses > 1)) return bytes;
  kept_.push_back(&entry);
  entry.bytes = bytes;
  forget(1, allowance(false));
  forget(UINT64_MAX, allowance(true));
  return bytes;
}

void ImageMemo::forget(uint64_t most_uses, uint64_t most_bytes) {
  std::ranges::sort(kept_, std::greater(), &Entry::last_use);
  uint64_t held = 0;
  for (Entry* entry : kept_) {
    if (entry->uses > most_uses) continue;
    held += entry->bytes->size();
    if (held > most_bytes) entry->bytes.reset();
  }
  std::erase_if(kept_, [](const Entry* entry) { return !entry->bytes; });
}

}  // namespace rubble
