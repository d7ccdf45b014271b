#include "platform/paths.h"

#include <algorithm>

#include "platform/open_file.h"
#include "platform/reading.h"
#include "platform/text.h"
#include "platform/windows/win32.h"

// It needs windows.h first.
#include <winioctl.h>

namespace rubble {
namespace {

namespace fs = std::filesystem;

void make_upper_case(std::span<wchar_t> text) {
  const auto size = static_cast<int>(text.size());
  LCMapStringW(LOCALE_INVARIANT, LCMAP_UPPERCASE, std::wstring(text.data(), size).c_str(), size, text.data(), size);
}

/// Undoes system_path(), and drops a final separator.
fs::path usual_path(std::wstring text) {
  if (text.starts_with(LR"(\\?\UNC\)")) text.erase(2, 6);
  if (text.starts_with(LR"(\\?\)") && text.size() > 5 && text[5] == ':') text.erase(0, 4);
  if (text.size() > 1 && text[1] == ':') make_upper_case({text.data(), 1});
  while (text.size() > 3 && text.ends_with('\\')) text.pop_back();
  return text;
}

/// `C:` or `//SERVER/SHARE`, of a full path.
std::string drive_of(const fs::path& path) {
  const std::string key = path_key(path);
  return key.substr(0, key.starts_with("//") ? key.find('/', key.find('/', 2) + 1) : 2);
}

uint64_t joined(DWORD high, DWORD low) { return uint64_t{high} << 32 | low; }

std::optional<BY_HANDLE_FILE_INFORMATION> facts_of_open(const Handle& file) {
  BY_HANDLE_FILE_INFORMATION facts{};
  if (!file || GetFileType(file.get()) != FILE_TYPE_DISK || !GetFileInformationByHandle(file.get(), &facts)) return {};
  return facts;
}

std::optional<BY_HANDLE_FILE_INFORMATION> facts_of(const fs::path& path) {
  return facts_of_open(open_shared(path, FILE_READ_ATTRIBUTES));
}

bool has_folder_flag(const BY_HANDLE_FILE_INFORMATION& facts) {
  return facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
}

/// Where a symbolic link or a junction points, read from the link itself.
std::optional<fs::path> reparse_target(const fs::path& link) {
  const HANDLE opened =
      CreateFileW(system_path(link).c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                  OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT, nullptr);
  if (opened == INVALID_HANDLE_VALUE) return std::nullopt;
  const Handle handle(opened);
  // REPARSE_DATA_BUFFER, which only the headers for drivers have.
  struct {
    DWORD tag;
    WORD size, reserved, name_offset, name_bytes, shown_offset, shown_bytes;
    wchar_t rest[MAXIMUM_REPARSE_DATA_BUFFER_SIZE / 2];
  } data{};
  DWORD size = 0;
  if (!DeviceIoControl(opened, FSCTL_GET_REPARSE_POINT, nullptr, 0, &data, sizeof data, &size, nullptr))
    return std::nullopt;
  if (data.tag != IO_REPARSE_TAG_SYMLINK && data.tag != IO_REPARSE_TAG_MOUNT_POINT) return std::nullopt;
  // A symbolic link has four bytes of flags before its names.
  const size_t first = (data.tag == IO_REPARSE_TAG_SYMLINK ? 2 : 0) + data.name_offset / 2;
  std::wstring name(std::wstring_view(data.rest, std::size(data.rest)).substr(first, data.name_bytes / 2));
  if (!name.starts_with(LR"(\??\)")) return link.parent_path() / name;
  name[1] = '\\';
  return usual_path(name);
}

}  // namespace

std::string path_text(const fs::path& path) {
  std::string text = to_utf8(path.native());
  std::ranges::replace(text, '\\', '/');
  return text;
}

std::string path_for_c(const fs::path& path) { return to_utf8(system_path(path)); }

fs::path path_from_text(std::string_view text) { return to_utf16(as_utf8(text)); }

std::string path_key(const fs::path& path) {
  std::wstring text = path.native();
  make_upper_case(text);
  return path_text(text);
}

fs::path full_path(const fs::path& path) { return usual_path(system_path(path.empty() ? "." : path)); }

fs::path absolute_path(const fs::path& path) { return full_path(path); }

fs::path real_path(const fs::path& path) {
  const fs::path full = full_path(path);
  if (const Handle file = open_shared(full, FILE_READ_ATTRIBUTES)) {
    const std::wstring found =
        filled_text([&](wchar_t* text, DWORD size) { return GetFinalPathNameByHandleW(file.get(), text, size, 0); });
    // Some virtual drives cannot tell.
    return found.empty() ? full : usual_path(found);
  }
  return path_key(full.parent_path()).size() < drive_of(full).size() || !full.has_relative_path()
             ? full
             : real_path(full.parent_path()) / full.filename();
}

std::optional<fs::path> way_to(const fs::path& target, const fs::path& folder) {
  if (drive_of(target) != drive_of(folder)) return std::nullopt;
  auto [down, up] = std::ranges::mismatch(target, folder, {}, path_key, path_key);
  fs::path way;
  for (; up != folder.end(); ++up) way /= "..";
  for (; down != target.end(); ++down) way /= *down;
  return way.empty() ? "." : way;
}

bool is_link(const fs::path& path) {
  const DWORD attributes = GetFileAttributesW(system_path(path).c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0;
}

std::optional<fs::path> link_target(const fs::path& entry) {
  if (std::optional<fs::path> target = is_link(entry) ? reparse_target(entry) : std::nullopt) return target;
  // A short name is an alias too: GIT~1 is .git.
  const fs::path real = real_path(entry);
  return path_key(real) == path_key(entry) ? std::nullopt : std::optional(real);
}

bool path_exists(const fs::path& path) { return open_shared(path, FILE_READ_ATTRIBUTES) != nullptr; }

bool is_folder(const fs::path& path) {
  const auto facts = facts_of(path);
  return facts && has_folder_flag(*facts);
}

std::optional<uint64_t> size_of_file(const fs::path& file) {
  const auto facts = facts_of(file);
  if (!facts || has_folder_flag(*facts)) return std::nullopt;
  return joined(facts->nFileSizeHigh, facts->nFileSizeLow);
}

bool is_spelt_as_on_disk(const fs::path& folder, const fs::path& relative) {
  fs::path path = folder;
  for (const fs::path& name : relative) {
    path /= name;
    if (name == "." || name == "..") continue;
    WIN32_FIND_DATAW entry;
    const HANDLE search = FindFirstFileW(system_path(path).c_str(), &entry);
    if (search == INVALID_HANDLE_VALUE) return true;
    FindClose(search);
    if (name.native() != entry.cFileName) return false;
  }
  return true;
}

std::vector<FolderEntry> list_folder(const fs::path& folder, std::error_code& error) {
  std::vector<FolderEntry> entries;
  WIN32_FIND_DATAW entry;
  const HANDLE search = FindFirstFileW(system_path(folder / "*").c_str(), &entry);
  for (bool found = search != INVALID_HANDLE_VALUE; found; found = FindNextFileW(search, &entry)) {
    const std::wstring_view name = entry.cFileName;
    if (name != L"." && name != L"..")
      entries.push_back({name, (entry.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0});
  }
  const DWORD cause = GetLastError();
  error = cause == ERROR_NO_MORE_FILES || cause == ERROR_FILE_NOT_FOUND ? std::error_code() : last_error();
  if (search != INVALID_HANDLE_VALUE) FindClose(search);
  return entries;
}

std::optional<FileIdentity> identity_of(const fs::path& file) {
  const auto facts = facts_of(file);
  if (!facts || has_folder_flag(*facts)) return std::nullopt;
  const uint64_t index = joined(facts->nFileIndexHigh, facts->nFileIndexLow);
  // Some network drives number no file.
  const bool has_index = index != 0 && index != UINT64_MAX;
  return FileIdentity{facts->dwVolumeSerialNumber,
                      has_index ? index : content_hash(bytes_of(path_key(real_path(file))))};
}

std::string change_stamp(const fs::path& file) {
  const Handle handle = open_shared(file, FILE_READ_ATTRIBUTES);
  const auto facts = facts_of_open(handle);
  if (!facts) return {};
  FILE_BASIC_INFO times{};
  GetFileInformationByHandleEx(handle.get(), FileBasicInfo, &times, sizeof times);
  return std::to_string(joined(facts->nFileIndexHigh, facts->nFileIndexLow)) + " " +
         std::to_string(joined(facts->nFileSizeHigh, facts->nFileSizeLow)) + " " +
         std::to_string(times.ChangeTime.QuadPart) + " " +
         std::to_string(joined(facts->ftLastWriteTime.dwHighDateTime, facts->ftLastWriteTime.dwLowDateTime));
}

}  // namespace rubble
