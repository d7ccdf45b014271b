#include "batch/shared_images.h"

#include "diagnostics/diagnostics.h"
#include "platform/reading.h"
#include "platform/shared_image.h"

namespace rubble {

bool SharedImages::is_intact(const std::filesystem::path& file) {
  const std::string stamp = change_stamp(file);
  std::unique_lock lock(stamps_mutex_);
  const auto known = stamps_when_intact_.find(file);
  if (known != stamps_when_intact_.end() && known->second == stamp) return true;
  lock.unlock();
  if (!is_intact_shared_image(file)) return false;
  lock.lock();
  stamps_when_intact_[file] = stamp;
  return true;
}

void SharedImages::write(const OutputFile& file, Flush flush) {
  if (is_intact(file.path)) return;
  const std::lock_guard lock(writing_mutex_);
  if (is_intact(file.path)) return;
  try {
    write_files({&file, 1}, flush);
  } catch (const Error&) {
    // Another run may have written it meanwhile, and Windows replaces no file that is open.
    if (!is_intact(file.path)) throw;
  }
}

}  // namespace rubble
