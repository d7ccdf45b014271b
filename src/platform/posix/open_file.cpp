#include "platform/open_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <utility>

#include "platform/writing.h"

namespace rubble {
namespace {

namespace fs = std::filesystem;

constexpr int kLongestChainOfLinks = 40;

int open_in_mode(const fs::path& path, OpenFile::Mode mode) {
  const auto open_with = [&](int flags) { return open(path.c_str(), flags | O_CLOEXEC, 0666); };
  switch (mode) {
    case OpenFile::Mode::read:
      return open_with(O_RDONLY);
    case OpenFile::Mode::read_if_writable:
      return open_with(O_RDWR);
    case OpenFile::Mode::append:
      return open_with(O_WRONLY | O_APPEND);
    case OpenFile::Mode::create:
      return open_with(O_WRONLY | O_CREAT | O_EXCL);
    case OpenFile::Mode::create_unnamed:
#ifdef O_TMPFILE
      return open_with(O_WRONLY | O_TMPFILE);
#endif
      break;
  }
  return -1;
}

bool write_all(int stream, std::span<const uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(stream, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes = bytes.subspan(count);
  }
  return true;
}

}  // namespace

std::error_code last_error() { return {errno, std::generic_category()}; }

OpenFile::OpenFile(const fs::path& path, Mode mode) : handle_(open_in_mode(path, mode)) {}

uint64_t OpenFile::size() const {
  struct stat status {};
  return fstat(static_cast<int>(handle_), &status) == 0 ? status.st_size : 0;
}

std::optional<size_t> OpenFile::read(std::span<uint8_t> block) const {
  for (;;) {
    const ssize_t count = ::read(static_cast<int>(handle_), block.data(), block.size());
    if (count >= 0) return count;
    if (errno != EINTR) return std::nullopt;
  }
}

void OpenFile::reserve([[maybe_unused]] uint64_t bytes) const {
#ifdef __linux__
  [[maybe_unused]] const int claimed = fallocate(static_cast<int>(handle_), 0, 0, static_cast<off_t>(bytes));
#endif
}

bool OpenFile::write(std::span<const uint8_t> bytes) const { return write_all(static_cast<int>(handle_), bytes); }

bool OpenFile::flush() const {
  while (fsync(static_cast<int>(handle_)) != 0) {
    if (errno != EINTR) return errno == EINVAL || errno == ENOTSUP;
  }
  return true;
}

bool OpenFile::give_name(const fs::path& name) const {
  const std::string self = "/proc/self/fd/" + std::to_string(handle_);
  return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

bool OpenFile::close() { return handle_ == -1 || ::close(static_cast<int>(std::exchange(handle_, -1))) == 0; }

bool write_to_stdout(std::span<const uint8_t> bytes) { return write_all(STDOUT_FILENO, bytes); }

fs::path end_of_links(fs::path file, std::error_code& error) {
  std::error_code ignored;
  for (int links = 0; !error && fs::is_symlink(file, ignored); ++links) {
    if (links == kLongestChainOfLinks) error = std::make_error_code(std::errc::too_many_symbolic_link_levels);
    file = file.parent_path() / fs::read_symlink(file, ignored);
  }
  return file;
}

std::error_code make_folders(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  return error;
}

bool replace_file(const fs::path& target, const fs::path& replacement) {
  return std::rename(replacement.c_str(), target.c_str()) == 0;
}

void remove_file(const fs::path& file) { unlink(file.c_str()); }

uint64_t process_number() { return getpid(); }

// A rename would put a file in the place of the device, or cut the caller's own stream off from it.
bool is_stream(const fs::path& file) {
  if (file == "/dev/stdout" || file == "/dev/stderr" || file.parent_path() == "/dev/fd") return true;
  std::error_code ignored;
  return fs::is_other(fs::status(file, ignored));
}

bool make_link(const fs::path& link, const fs::path& target) {
  std::error_code ignored;
  fs::create_directories(link.parent_path(), ignored);
  fs::create_symlink(target, link, ignored);
  return fs::read_symlink(link, ignored) == target;
}

void touch(const fs::path& file) { utimensat(AT_FDCWD, file.c_str(), nullptr, 0); }

}  // namespace rubble
