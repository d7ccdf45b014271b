#include "import/reading/source_files.h"

#include <algorithm>
#include <utility>

#include "import/reading/limits.h"
#include "import/reading/text.h"
#include "platform/paths.h"
#include "platform/reading.h"

namespace rubble::import {
namespace {

namespace fs = std::filesystem;

/// How many folders of a foreign path may be matched below the model's: `C:/art/maps/a.png` finds `maps/a.png`.
constexpr int kMostMatchedFolders = 2;

bool has_drive(const fs::path& path) {
  const std::string text = path_text(path);
  return text.size() > 2 && text[1] == ':' && text[2] == '/';
}

}  // namespace

std::optional<fs::path> SourceFiles::entry_in_any_case(const fs::path& folder, const std::string& name) {
  if (path_exists(folder / name) && is_spelt_as_on_disk(folder, name)) return folder / name;
  const std::optional<std::string> entry = observer_.entry_like(folder, name);
  return entry ? std::optional(folder / *entry) : std::nullopt;
}

std::optional<std::string> SourceFiles::read(const fs::path& path, Use use) {
  const auto [known, is_new] = reported_.try_emplace(path, use);
  const bool first_time = is_new || (use == Use::data && std::exchange(known->second, use) == Use::image);
  const auto report = [&](std::optional<uint64_t> hash) {
    if (first_time) observer_.looked_at({path, hash, use == Use::image});
  };

  // Opening a pipe or a device could block for ever.
  const std::optional<uint64_t> size = size_of_file(path);
  if (!size) {
    report(std::nullopt);
    return std::nullopt;
  }
  observer_.about_to_read(path);
  if (first_time) observer_.expect_work(*size);
  try {
    auto bytes = read_whole_file<std::string>(path, kMostFileBytes);
    report(content_hash(bytes_of(bytes)));
    return bytes;
  } catch (const Error& cause) {
    report(std::nullopt);
    throw Error(Fault::input, (path == model_ ? "the file" : in_quotes(path.filename().string())) + " " + cause.what());
  }
}

std::optional<FoundFile> SourceFiles::read_in_any_case(const fs::path& folder, const fs::path& relative, Use use) {
  fs::path path = folder / relative;
  // A bundle may hold the name, which must be the one on disk on every system.
  std::optional<std::string> bytes = is_spelt_as_on_disk(folder, relative) ? read(path, use) : std::nullopt;
  if (!bytes) {
    path = folder;
    for (const fs::path& name : relative) {
      const std::optional<fs::path> entry = entry_in_any_case(path, as_utf8(name.string()));
      if (!entry) return std::nullopt;
      path = *entry;
    }
    bytes = read(path, use);
  }
  if (!bytes) return std::nullopt;
  return FoundFile{path, std::move(*bytes)};
}

std::optional<FoundFile> SourceFiles::find(std::string_view name, const fs::path& folder, Use use) {
  const fs::path path = portable_path(name);
  if (!path.has_filename()) return std::nullopt;
  if (!path.has_root_directory() && !has_drive(path)) {
    if (auto found = read_in_any_case(folder, path, use)) return found;
  }
  // What lies by the model comes before an absolute path, so that every checkout gives the same result.
  std::vector<fs::path> tails{path.filename()};
  for (fs::path above = path.parent_path(); tails.size() <= kMostMatchedFolders; above = above.parent_path()) {
    const fs::path step = above.filename();
    if (step.empty() || step == "." || step == ".." || step.string().ends_with(':')) break;
    tails.push_back(step / tails.back());
  }
  for (auto tail = tails.rbegin(); tail != tails.rend(); ++tail) {
    if (auto found = read_in_any_case(folder, *tail, use)) return found;
  }
  if (!path.has_root_directory()) return std::nullopt;
  std::optional<std::string> bytes = read(path, use);
  if (!bytes) return std::nullopt;
  return FoundFile{path, std::move(*bytes)};
}

std::optional<FoundFile> SourceFiles::find_texture(std::string_view name, const fs::path& folder) {
  if (auto found = find(name, folder, Use::image)) return found;
  const fs::path file = portable_path(name).filename();
  if (file.empty()) return std::nullopt;
  for (const std::string& usual :
       {std::string(), std::string("textures"), model_.stem().string() + ".fbm", std::string("../textures")}) {
    if (auto found = read_in_any_case(this->folder(), usual / file, Use::image)) return found;
  }
  return std::nullopt;
}

std::string extension_of(const fs::path& file) { return lower_case(file.extension().string()); }

fs::path portable_path(std::string_view name) {
  name = trimmed(name.substr(0, name.find('\0')));
  if (name.size() > 1 && name.front() == '"' && name.back() == '"') name = name.substr(1, name.size() - 2);
  std::string text = name.starts_with("file://") ? percent_decoded(name.substr(7)) : std::string(name);
  std::ranges::replace(text, '\\', '/');
  while (text.starts_with("./")) text.erase(0, text.find_first_not_of('/', 1));
  return path_from_text(text);
}

}  // namespace rubble::import
