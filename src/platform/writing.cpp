#include "platform/writing.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <memory>
#include <system_error>

#include "diagnostics/diagnostics.h"
#include "platform/interrupts.h"
#include "platform/open_file.h"
#include "platform/paths.h"
#include "platform/reading.h"

namespace rubble {
namespace {

namespace fs = std::filesystem;

constexpr size_t kComparedBytes = 1 << 16;

void check_write(const fs::path& file, const std::error_code& error) {
  if (error) throw Error(Fault::output, "cannot write " + path_text(file) + ": " + error.message());
}

void check_write(const fs::path& file, bool has_worked) {
  if (!has_worked) check_write(file, last_error());
}

void write_stream(const OutputFile& file) {
  const OpenFile stream(file.path, OpenFile::Mode::append);
  check_write(file.path, stream && stream.write(file.bytes));
}

bool has_bytes(const OpenFile& file, std::span<const uint8_t> bytes) {
  if (!file || file.size() != bytes.size()) return false;
  std::vector<uint8_t> block(kComparedBytes);
  while (!bytes.empty()) {
    const std::span<uint8_t> wanted(block.data(), std::min(block.size(), bytes.size()));
    const size_t count = file.read(wanted).value_or(0);
    if (count == 0 || !std::ranges::equal(wanted.first(count), bytes.first(count))) return false;
    bytes = bytes.subspan(count);
  }
  return true;
}

/// A whole file under a temporary name, which is removed unless it is committed. There is none if the target has the
/// same bytes.
class StagedFile {
 public:
  StagedFile(fs::path name, Flush flush) : name_(std::move(name)) {
    std::error_code error;
    target_ = end_of_links(name_, error);
    check_write(name_, error);
    must_flush_ = flush == Flush::always || (flush == Flush::if_replacing && identity_of(target_));
  }
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile() {
    if (!temporary_.empty()) remove_file(temporary_);
  }

  void write(std::span<const uint8_t> bytes) {
    const fs::path folder = target_.has_parent_path() ? target_.parent_path() : ".";
    if (is_folder(target_)) check_write(name_, std::make_error_code(std::errc::is_a_directory));
    check_write(name_, make_folders(folder));
    // Comparing takes far less time than the disk does. Whoever may write to the file may date it.
    if (const OpenFile old(target_, OpenFile::Mode::read_if_writable); has_bytes(old, bytes)) return flush(old);
    if (!write_unnamed(folder, bytes)) write_named(folder, bytes);
  }

  void commit() {
    if (temporary_.empty()) return touch(target_);
    check_write(name_, replace_file(target_, temporary_));
    temporary_.clear();
  }

 private:
  void flush(const OpenFile& file) const { check_write(name_, !must_flush_ || file.flush()); }

  /// Tries names until `create` takes one. Other processes, on other machines too, may write to this folder.
  template <class Create>
  std::error_code claim_name(const fs::path& folder, const Create& create) {
    static std::atomic<unsigned> count;
    for (;;) {
      fs::path name = folder / (".rubble-" + std::to_string(process_number()) + "-" + std::to_string(count++) + ".tmp");
      if (create(name)) {
        temporary_ = std::move(name);
        return {};
      }
      if (const std::error_code error = last_error(); error != std::errc::file_exists) return error;
    }
  }

  /// A file that gets its name only when it is whole leaves nothing behind, even after SIGKILL.
  bool write_unnamed(const fs::path& folder, std::span<const uint8_t> bytes) {
    OpenFile file(folder, OpenFile::Mode::create_unnamed);
    if (!file) return false;
    // This spares the file system a claim for each page.
    file.reserve(bytes.size());
    check_write(name_, file.write(bytes));
    flush(file);
    const bool has_name = !claim_name(folder, [&](const fs::path& name) { return file.give_name(name); });
    check_write(name_, file.close());
    return has_name;
  }

  void write_named(const fs::path& folder, std::span<const uint8_t> bytes) {
    std::unique_ptr<OpenFile> file;
    const auto create = [&](const fs::path& name) {
      file = std::make_unique<OpenFile>(name, OpenFile::Mode::create);
      return static_cast<bool>(*file);
    };
    check_write(name_, claim_name(folder, create));
    check_write(name_, file->write(bytes));
    flush(*file);
    check_write(name_, file->close());
  }

  fs::path name_, target_, temporary_;
  bool must_flush_ = false;
};

}  // namespace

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
  static const fs::path standard_output = "standard output";
  if (file == "-") return check_write(standard_output, write_to_stdout(bytes_of(text)));
  const OutputFile output{file, {text.begin(), text.end()}};
  write_files({&output, 1}, flush);
}

void refuse_to_replace(const fs::path& output, const fs::path& input) {
  const std::optional<FileIdentity> identity = identity_of(output);
  if (!identity || identity != identity_of(input)) return;
  throw Error(Fault::usage, "the output " + path_text(output) + " would replace the input " + path_text(input) +
                                "; give it another name");
}

}  // namespace rubble
