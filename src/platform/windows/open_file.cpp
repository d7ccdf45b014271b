#include "platform/open_file.h"

#include <utility>

#include "platform/paths.h"
#include "platform/windows/win32.h"
#include "platform/writing.h"

namespace rubble {
namespace {

namespace fs = std::filesystem;

HANDLE handle_of(intptr_t number) { return reinterpret_cast<HANDLE>(number); }

Handle open_in_mode(const fs::path& path, OpenFile::Mode mode) {
  switch (mode) {
    case OpenFile::Mode::read:
      return open_shared(path, GENERIC_READ);
    case OpenFile::Mode::read_if_writable:
      return open_shared(path, GENERIC_READ | GENERIC_WRITE);
    case OpenFile::Mode::append:
      return open_shared(path, GENERIC_WRITE);
    case OpenFile::Mode::create:
      return open_shared(path, GENERIC_WRITE, CREATE_NEW);
    default:
      return nullptr;
  }
}

}  // namespace

std::error_code last_error() {
  const DWORD code = GetLastError();
  const std::error_code error(static_cast<int>(code), std::system_category());
  // The words are those of other systems, but for a file in use, which they would call a lack of permission.
  const std::error_condition usual = error.default_error_condition();
  const bool is_in_use = code == ERROR_SHARING_VIOLATION || code == ERROR_LOCK_VIOLATION;
  return is_in_use || code == ERROR_INVALID_NAME ? error : std::error_code(usual.value(), usual.category());
}

OpenFile::OpenFile(const fs::path& path, Mode mode) {
  if (Handle file = open_in_mode(path, mode)) handle_ = reinterpret_cast<intptr_t>(file.release());
}

uint64_t OpenFile::size() const {
  LARGE_INTEGER size{};
  return GetFileSizeEx(handle_of(handle_), &size) ? size.QuadPart : 0;
}

std::optional<size_t> OpenFile::read(std::span<uint8_t> block) const {
  DWORD count = 0;
  if (ReadFile(handle_of(handle_), block.data(), static_cast<DWORD>(block.size()), &count, nullptr)) return count;
  return GetLastError() == ERROR_BROKEN_PIPE ? std::optional<size_t>(0) : std::nullopt;
}

void OpenFile::reserve(uint64_t /*bytes*/) const {}

bool OpenFile::write(std::span<const uint8_t> bytes) const { return write_to_handle(handle_of(handle_), bytes); }

bool OpenFile::flush() const {
  if (FlushFileBuffers(handle_of(handle_))) return true;
  return GetLastError() == ERROR_INVALID_FUNCTION || GetLastError() == ERROR_NOT_SUPPORTED;
}

bool OpenFile::give_name(const fs::path& /*name*/) const {
  SetLastError(ERROR_NOT_SUPPORTED);
  return false;
}

bool OpenFile::close() { return handle_ == -1 || CloseHandle(handle_of(std::exchange(handle_, -1))); }

bool write_to_stdout(std::span<const uint8_t> bytes) { return write_to_handle(GetStdHandle(STD_OUTPUT_HANDLE), bytes); }

fs::path end_of_links(fs::path file, std::error_code& /*error*/) { return real_path(file); }

std::error_code make_folders(const fs::path& folder) {
  if (is_folder(folder)) return {};
  if (path_exists(folder)) return std::make_error_code(std::errc::not_a_directory);
  const fs::path full = full_path(folder);
  if (CreateDirectoryW(system_path(full).c_str(), nullptr)) return {};
  if (GetLastError() == ERROR_PATH_NOT_FOUND && full.has_relative_path()) {
    if (const std::error_code error = make_folders(full.parent_path())) return error;
    if (CreateDirectoryW(system_path(full).c_str(), nullptr)) return {};
  }
  // Another thread may have made it meanwhile.
  const std::error_code error = last_error();
  return is_folder(full) ? std::error_code() : error;
}

bool replace_file(const fs::path& target, const fs::path& replacement) {
  const std::wstring from = system_path(replacement), to = system_path(target);
  // Windows refuses while a virus scanner, an indexer or an engine has either file open, which is seldom for long.
  constexpr DWORD kLongestWaitInMilliseconds = 1024;
  for (DWORD wait = 1;; wait *= 2) {
    if (MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING)) return true;
    if (GetLastError() != ERROR_ACCESS_DENIED && GetLastError() != ERROR_SHARING_VIOLATION) return false;
    if (wait > kLongestWaitInMilliseconds) return false;
    Sleep(wait);
  }
}

void remove_file(const fs::path& file) { DeleteFileW(system_path(file).c_str()); }

uint64_t process_number() { return GetCurrentProcessId(); }

// NUL, CON and named pipes.
bool is_stream(const fs::path& file) { return system_path(file).starts_with(LR"(\\.\)"); }

// Only an administrator or a developer may make one.
bool make_link(const fs::path& /*link*/, const fs::path& /*target*/) { return false; }

void touch(const fs::path& file) {
  FILETIME now;
  GetSystemTimePreciseAsFileTime(&now);
  if (const Handle handle = open_shared(file, FILE_WRITE_ATTRIBUTES)) SetFileTime(handle.get(), nullptr, &now, &now);
}

}  // namespace rubble
