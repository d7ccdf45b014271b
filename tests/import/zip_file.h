#pragma once

#include <zip.h>

#include <filesystem>
#include <map>
#include <string>

namespace rubble::samples {

/// `entries` gives the bytes for each name.
inline void write_zip(const std::filesystem::path& path, const std::map<std::string, std::string>& entries) {
  zipFile zip = zipOpen(path.c_str(), APPEND_STATUS_CREATE);
  for (const auto& [name, bytes] : entries) {
    zipOpenNewFileInZip(zip, name.c_str(), nullptr, nullptr, 0, nullptr, 0, nullptr, Z_DEFLATED, 1);
    zipWriteInFileInZip(zip, bytes.data(), bytes.size());
    zipCloseFileInZip(zip);
  }
  zipClose(zip, nullptr);
}

}  // namespace rubble::samples
