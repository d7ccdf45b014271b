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

}  // namespace

Archive::Archive(SourceFiles& files) : files_(files), zip_(unzOpen64(path_for_c(files.model()).c_str()), unzClose) {
  if (!zip_) refuse("the file is cut short or damaged: it is not a whole ZIP archive");
  for (int status = unzGoToFirstFile(zip_.get()); status == UNZ_OK; status = unzGoToNextFile(zip_.get())) {
    std::array<char, 4096> name{};
    unzGetCurrentFileInfo64(zip_.get(), nullptr, name.data(), name.size() - 1, nullptr, 0, nullptr, 0);
    offsets_.try_emplace(archive_key(name.data()), unzGetOffset64(zip_.get()));
  }
}

std::optional<std::string> Archive::read(std::string_view name) {
  const auto found = offsets_.find(archive_key(name));
  if (found == offsets_.end()) return std::nullopt;
  std::string bytes;
  int count = -1;
  if (unzSetOffset64(zip_.get(), found->second) == UNZ_OK && unzOpenCurrentFile(zip_.get()) == UNZ_OK) {
    std::string block(size_t{1} << 20, '\0');
    while ((count = unzReadCurrentFile(zip_.get(), block.data(), block.size())) > 0) {
      files_.expect_work(count / 4);
      check_limit(bytes.append(block, 0, count).size(), kMostFileBytes, "bytes once unpacked");
    }
  }
  if (count < 0 || unzCloseCurrentFile(zip_.get()) != UNZ_OK) {
    refuse("the file is damaged: " + in_quotes(name) + " cannot be unpacked");
  }
  return bytes;
}

std::string Archive::name_ending(std::string_view ending) const {
  const auto found = std::ranges::find_if(offsets_, [&](const auto& entry) { return entry.first.ends_with(ending); });
  return found == offsets_.end() ? "" : found->first;
}

}  // namespace rubble::import
