#include "platform/writing.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <deque>
#include <system_error>

#include "diagnostics/diagnostics.h"
#include "platform/descriptor.h"
#include "platform/interrupts.h"
#include "platform/reading.h"

namespace rubble {
namespace {

namespace fs = std::filesystem;

constexpr int kLongestChainOfLinks = 40;
constexpr size_t kComparedBytes = 1 << 16;

[[noreturn]] void fail_to_write(const fs::path& file, int error) {
  throw Error(Fault::output, "cannot write " + file.string() + ": " + std::generic_category().message(error));
}

void write_all(int stream, std::span<const uint8_t> bytes, const fs::path& name) {
  while (!bytes.empty()) {
    const ssize_t count = write(stream, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail_to_write(name, errno);
    if (count > 0) bytes = bytes.subspan(count);
  }
}

void write_stream(const OutputFile& file) {
  const Descriptor stream(open(file.path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (!stream) fail_to_write(file.path, errno);
  write_all(stream.number(), file.bytes, file.path);
}

fs::path end_of_links(fs::path file) {
  std::error_code ignored;
  for (int links = 0; fs::is_symlink(file, ignored); ++links) {
    if (links == kLongestChainOfLinks) fail_to_write(file, ELOOP);
    file = file.parent_path() / fs::read_symlink(file, ignored);
  }
  return file;
}

bool has_bytes(const Descriptor& file, std::span<const uint8_t> bytes) {
  struct stat status {};
  if (!file || fstat(file.number(), &status) != 0 || std::cmp_not_equal(status.st_size, bytes.size())) return false;
  std::vector<uint8_t> block(kComparedBytes);
  while (!bytes.empty()) {
    const ssize_t count = read(file.number(), block.data(), std::min(block.size(), bytes.size()));
    if (count <= 0 || !std::equal(block.begin(), block.begin() + count, bytes.begin())) return false;
    bytes = bytes.subspan(count);
  }
  return true;
}

/// A whole file under a temporary name, which is removed unless it is committed. There is none if the target has the
/// same bytes.
class StagedFile {
 public:
  StagedFile(const fs::path& name, Flush flush)
      : name_(name),
        target_(end_of_links(name)),
        must_flush_(flush == Flush::always || (flush == Flush::if_replacing && identity_of(target_))) {}
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile() {
    if (!temporary_.empty()) unlink(temporary_.c_str());
  }

  void write(std::span<const uint8_t> bytes) {
    const fs::path folder = target_.has_parent_path() ? target_.parent_path() : ".";
    std::error_code error;
    if (fs::is_directory(target_, error)) fail_to_write(name_, EISDIR);
    if (fs::create_directories(folder, error); error) fail_to_write(name_, error.value());
    // Comparing takes far less time than the disk does. Whoever may write to the file may date it.
    if (const Descriptor old(open(target_.c_str(), O_RDWR | O_CLOEXEC)); has_bytes(old, bytes)) return flush(old);
    if (!write_unnamed(folder, bytes)) write_named(folder, bytes);
  }

  void commit() {
    if (temporary_.empty()) return touch(target_);
    if (std::rename(temporary_.c_str(), target_.c_str()) != 0) fail_to_write(name_, errno);
    temporary_.clear();
  }

 private:
  void flush(const Descriptor& file) const {
    // Some file systems have no way to.
    while (must_flush_ && fsync(file.number()) != 0 && errno != EINVAL && errno != ENOTSUP) {
      if (errno != EINTR) fail_to_write(name_, errno);
    }
  }

  /// Tries names until `create` takes one. Other processes, on other machines too, may write to this folder.
  template <class Create>
  bool claim_name(const fs::path& folder, const Create& create) {
    static std::atomic<unsigned> count;
    do {
      const fs::path name = folder / (".rubble-" + std::to_string(getpid()) + "-" + std::to_string(count++) + ".tmp");
      if (create(name.c_str())) temporary_ = name;
    } while (temporary_.empty() && errno == EEXIST);
    return !temporary_.empty();
  }

  /// A file that gets its name only when it is whole leaves nothing behind, even after SIGKILL.
  bool write_unnamed([[maybe_unused]] const fs::path& folder, [[maybe_unused]] std::span<const uint8_t> bytes) {
#ifdef O_TMPFILE
    Descriptor file(open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666));
    if (!file) return false;
    // Claiming the space at once spares the file system a claim for each page. If it fails, so may the write.
    [[maybe_unused]] const int claimed = fallocate(file.number(), 0, 0, static_cast<off_t>(bytes.size()));
    write_all(file.number(), bytes, name_);
    flush(file);
    const std::string self = "/proc/self/fd/" + std::to_string(file.number());
    claim_name(folder, [&](const char* name) {
      return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    });
    if (!file.close()) fail_to_write(name_, errno);
#endif
    return !temporary_.empty();
  }

  void write_named(const fs::path& folder, std::span<const uint8_t> bytes) {
    int number = -1;
    const auto create = [&](const char* name) {
      number = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
      return number >= 0;
    };
    if (!claim_name(folder, create)) fail_to_write(name_, errno);
    Descriptor file(number);
    write_all(file.number(), bytes, name_);
    flush(file);
    if (!file.close()) fail_to_write(name_, errno);
  }

  fs::path name_, target_, temporary_;
  bool must_flush_;
};

}  // namespace

// A rename would put a file in the place of the device, or cut the caller's own stream off from it.
bool is_stream(const fs::path& file) {
  if (file == "/dev/stdout" || file == "/dev/stderr" || file.parent_path() == "/dev/fd") return true;
  std::error_code ignored;
  return fs::is_other(fs::status(file, ignored));
}

void write_files(std::span<const OutputFile> files, Flush flush) {
  std::vector<const OutputFile*> regular;
  for (const OutputFile& file : files) {
    if (is_stream(file.path)) {
      write_stream(file);
    } else {
      regular.push_back(&file);
    }
  }
  const InterruptGuard guard;
  std::deque<StagedFile> staged;
  for (const OutputFile* file : regular) staged.emplace_front(file->path, flush).write(file->bytes);
  for (StagedFile& file : staged) file.commit();
}

void write_text(const fs::path& file, std::string_view text, Flush flush) {
  if (file == "-") return write_all(STDOUT_FILENO, bytes_of(text), "standard output");
  const OutputFile output{file, {text.begin(), text.end()}};
  write_files({&output, 1}, flush);
}

bool make_link(const fs::path& link, const fs::path& target) {
  std::error_code ignored;
  fs::create_directories(link.parent_path(), ignored);
  fs::create_symlink(target, link, ignored);
  return fs::read_symlink(link, ignored) == target;
}

void touch(const fs::path& file) { utimensat(AT_FDCWD, file.c_str(), nullptr, 0); }

void refuse_to_replace(const fs::path& output, const fs::path& input) {
  const std::optional<FileIdentity> identity = identity_of(output);
  if (!identity || identity != identity_of(input)) return;
  throw Error(Fault::usage, "the output " + output.string() + " would replace the input " + input.string() +
                                "; give it another name");
}

}  // namespace rubble
