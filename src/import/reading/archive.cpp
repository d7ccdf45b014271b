#include "import/reading/archive.h"

#include <unzip.h>

#include <algorithm>
#include <array>

#include "import/reading/limits.h"
#include "import/reading/reading.h"
#include "import/reading/text.h"
#include "platform/paths.h"

namespace rubble::import {
namespace {

/// Writers differ on slashes, and on whether they escape a name.
std::string archive_key(std::string_view name) {
  std::string key = lower_case(percent_decoded(name));
  std::ranges::replace(key, '\\', '/');
  return std::string(trimmed(key, "/"));
}

void* open_zip(const std::filesystem::path& file) {
  void* zip = unzOpen64(path_for_c(file).c_str());
  if (zip == nullptr) refuse("the file is cut short or damaged: it is not a whole ZIP archive");
  return zip;
}

}  // namespace

Archive::Archive(SourceFiles& files)
    : zip_(open_zip(files.model()), unzClose),
      packed_bytes_(std::filesystem::file_size(files.model())),
      unpacking_(files, packed_bytes_) {
  for (int status = unzGoToFirstFile(zip_.get()); status == UNZ_OK; status = unzGoToNextFile(zip_.get())) {
    std::array<char, 4096> name{};
    unz_file_info64 info{};
    unzGetCurrentFileInfo64(zip_.get(), &info, name.data(), name.size() - 1, nullptr, 0, nullptr, 0);
    entries_.emplace(archive_key(name.data()), Entry{unzGetOffset64(zip_.get()), info.uncompressed_size});
  }
}

std::optional<std::string> Archive::read(std::string_view name) {
  const auto [first, end] = entries_.equal_range(archive_key(name));
  return first == end ? std::nullopt : std::optional(read(std::string(name), first->second));
}

void Archive::check_all() {
  for (const auto& [name, entry] : entries_) read(name, entry);
}

std::string Archive::read(const std::string& name, const Entry& entry) {
  constexpr size_t kBlockBytes = 1 << 16;
  // Each reading counts, since a package can name one file in many ways and keeps each copy.
  unpacking_.admit(nullptr, entry.size);
  std::string bytes;
  int count = -1;
  if (unzSetOffset64(zip_.get(), entry.offset) == UNZ_OK && unzOpenCurrentFile(zip_.get()) == UNZ_OK) {
    bytes.reserve(entry.size);
    std::string block(kBlockBytes, '\0');
    while ((count = unzReadCurrentFile(zip_.get(), block.data(), block.size())) > 0) {
      marks_ += std::count_if(block.begin(), block.begin() + count, [](char c) { return c == '<' || c == '='; });
      check_limit(marks_, kSpareMarks + kMostMarksPerByte * packed_bytes_,
                  "XML tags and attributes for an archive of its size");
      bytes.append(block, 0, count);
    }
  }
  if (count < 0 || unzCloseCurrentFile(zip_.get()) != UNZ_OK) {
    refuse("the file is damaged: " + in_quotes(name) + " cannot be unpacked");
  }
  return bytes;
}

std::string Archive::name_ending(std::string_view ending) const {
  const auto found = std::ranges::find_if(entries_, [&](const auto& entry) { return entry.first.ends_with(ending); });
  return found == entries_.end() ? "" : found->first;
}

}  // namespace rubble::import
