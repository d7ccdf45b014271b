#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace rubble {

struct CloseWin32Handle {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, CloseWin32Handle>;

std::wstring to_utf16(std::string_view utf8);
std::string to_utf8(std::wstring_view utf16);

/// The form of a path that may be of any length, which starts with `\\?\`. For a device, it starts with `\\.\`.
std::wstring system_path(const std::filesystem::path& path);

/// Opens a file or a folder, and leaves other programs free to write, replace or remove it. Null if it fails.
Handle open_shared(const std::filesystem::path& path, DWORD access, DWORD disposition = OPEN_EXISTING);

/// A console is given the text as UTF-16, so that its code page does not matter. Anything else gets the bytes.
bool write_to_handle(HANDLE handle, std::span<const uint8_t> bytes);

/// Calls a function of Windows that fills a buffer and returns the length, or else the size that it needs.
template <class Fill>
std::wstring filled_text(const Fill& fill) {
  for (std::wstring text(MAX_PATH, 0);;) {
    const size_t length = fill(text.data(), static_cast<DWORD>(text.size()));
    if (length < text.size()) return text.substr(0, length);
    text.resize(2 * length);
  }
}

}  // namespace rubble
