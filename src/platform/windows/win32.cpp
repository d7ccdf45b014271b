#include "platform/windows/win32.h"

#include <algorithm>

namespace rubble {

std::wstring to_utf16(std::string_view utf8) {
  std::wstring text(utf8.size(), 0);
  const auto size = static_cast<int>(utf8.size());
  text.resize(MultiByteToWideChar(CP_UTF8, 0, utf8.data(), size, text.data(), size));
  return text;
}

std::string to_utf8(std::wstring_view utf16) {
  std::string text(3 * utf16.size(), 0);
  const auto size = static_cast<int>(utf16.size());
  text.resize(WideCharToMultiByte(CP_UTF8, 0, utf16.data(), size, text.data(), 3 * size, nullptr, nullptr));
  return text;
}

std::wstring system_path(const std::filesystem::path& path) {
  const std::wstring full =
      filled_text([&](wchar_t* text, DWORD size) { return GetFullPathNameW(path.c_str(), size, text, nullptr); });
  if (full.empty() || full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)")) return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

Handle open_shared(const std::filesystem::path& path, DWORD access, DWORD disposition) {
  // Only a question about attributes may be put to a folder.
  const DWORD flags = (access & (GENERIC_READ | GENERIC_WRITE)) == 0 ? FILE_FLAG_BACKUP_SEMANTICS : 0;
  const std::wstring name = system_path(path);
  const HANDLE handle = CreateFileW(name.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                    nullptr, disposition, flags, nullptr);
  return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

bool write_to_handle(HANDLE handle, std::span<const uint8_t> bytes) {
  DWORD count = 0;
  if (DWORD mode = 0; GetConsoleMode(handle, &mode)) {
    const std::wstring text = to_utf16({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    return WriteConsoleW(handle, text.data(), static_cast<DWORD>(text.size()), &count, nullptr);
  }
  // A network drive refuses a write of many tens of megabytes.
  constexpr size_t kLargestWrite = 16 << 20;
  for (; !bytes.empty(); bytes = bytes.subspan(count)) {
    const auto size = static_cast<DWORD>(std::min(bytes.size(), kLargestWrite));
    if (!WriteFile(handle, bytes.data(), size, &count, nullptr)) return false;
  }
  return true;
}

}  // namespace rubble
