#include "import/reading/source_files.h"

#include <algorithm>
#include <functional>
#include <numeric>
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

/// The ends of a path, the longest first.
std::vector<fs::path> tails_of(const fs::path& path) {
  std::vector<fs::path> tails{path.filename()};
  for (fs::path above = path.parent_path(); tails.size() <= kMostMatchedFolders; above = above.parent_path()) {
    const fs::path step = above.filename();
    if (step.empty() || step == "." || step == ".." || step.string().ends_with(':')) break;
    tails.insert(tails.begin(), step / tails.front());
  }
  return tails;
}

}  // namespace

std::optional<fs::path> SourceFiles::entry_in_any_case(const fs::path& folder, const std::string& name) {
  if (path_exists(folder / name) && is_spelt_as_on_disk(folder, name)) return folder / name;
  const std::optional<std::string> entry = observer_.entry_like(folder, name);
  return entry ? std::optional(folder / *entry) : std::nullopt;
}

void SourceFiles::report(const FileRead& file) {
  if (reported_.emplace(file.path, file.use).second) observer_.looked_at(file);
}

bool SourceFiles::may_read(const fs::path& path, FileUse use) {
  if (scope_.allows(path, use)) return true;
  ++barred_count_;
  report({path, std::nullopt, use, true});
  return false;
}

std::optional<std::string> SourceFiles::read(const fs::path& path, FileUse use) {
  // Opening a pipe or a device could block for ever.
  const std::optional<uint64_t> size = size_of_file(path);
  if (!size) {
    report({path, std::nullopt, use});
    return std::nullopt;
  }
  if (!reported_.contains({path, use})) observer_.expect_work(std::min(*size, kMostFileBytes));
  try {
    auto bytes = read_whole_file<std::string>(path, kMostFileBytes);
    report({path, content_hash(bytes_of(bytes)), use});
    return bytes;
  } catch (const Error& cause) {
    report({path, std::nullopt, use});
    throw Error(Fault::input, (path == model_ ? "the file" : in_quotes(path.filename().string())) + " " + cause.what());
  }
}

std::optional<FoundFile> SourceFiles::read_in_any_case(const fs::path& folder, const fs::path& relative, FileUse use) {
  fs::path path = folder / relative;
  if (!may_read(path, use)) return std::nullopt;
  // A bundle may hold the name, which must be the one on disk on every system.
  std::optional<std::string> bytes = is_spelt_as_on_disk(folder, relative) ? read(path, use) : std::nullopt;
  if (!bytes) {
    path = folder;
    for (auto name = relative.begin(); name != relative.end(); ++name) {
      const std::optional<fs::path> entry = entry_in_any_case(path, as_utf8(name->string()));
      if (!entry) return std::nullopt;
      path = *entry;
      // The entry that is spelt otherwise may be a link.
      if (path.filename() != *name &&
          !may_read(std::accumulate(std::next(name), relative.end(), path, std::divides()), use))
        return std::nullopt;
    }
    bytes = read(path, use);
  }
  if (!bytes) return std::nullopt;
  return FoundFile{path, std::move(*bytes)};
}

std::optional<FoundFile> SourceFiles::find(std::string_view name, const fs::path& folder, FileUse use) {
  const fs::path path = portable_path(name);
  if (!path.has_filename()) return std::nullopt;
  if (!path.has_root_directory() && !has_drive(path)) {
    const size_t barred_before = barred_count_;
    if (auto found = read_in_any_case(folder, path, use)) return found;
    // Other data of the same name would give a wrong shape.
    if (use == FileUse::data && barred_count_ > barred_before) return std::nullopt;
  }
  // What lies by the model comes before an absolute path, so that every checkout gives the same result.
  for (const fs::path& tail : tails_of(path)) {
    if (auto found = read_in_any_case(folder, tail, use)) return found;
  }
  if (!path.has_root_directory() || !may_read(path, use)) return std::nullopt;
  std::optional<std::string> bytes = read(path, use);
  if (!bytes) return std::nullopt;
  return FoundFile{path, std::move(*bytes)};
}

std::optional<FoundFile> SourceFiles::find(std::string_view name, const fs::path& folder) {
  const size_t barred_before = barred_count_;
  std::optional<FoundFile> found = find(name, folder, FileUse::data);
  if (!found && barred_count_ > barred_before && !barred_data_) barred_data_ = name;
  return found;
}

void SourceFiles::refuse_barred_data() const {
  if (barred_data_) throw Error(Fault::input, "it needs " + in_quotes(*barred_data_) + ", which " + kOutsideScope);
}

std::optional<FoundFile> SourceFiles::find_texture(std::string_view name, const fs::path& folder) {
  if (auto found = find(name, folder, FileUse::image)) return found;
  const fs::path path = portable_path(name), file = path.filename();
  if (file.empty()) return std::nullopt;
  std::vector<fs::path> places;
  for (const fs::path& tail : tails_of(path)) {
    if (tail != file && is_image_folder(*tail.begin())) places.push_back(".." / tail);
  }
  const std::string media = model_.stem().string() + ".fbm";
  for (const char* usual : {"", "textures", media.c_str(), "materials", "materials/textures", "../textures",
                            "../materials", "../materials/textures"})
    places.push_back(usual / file);
  for (const fs::path& place : places) {
    if (auto found = read_in_any_case(this->folder(), place, FileUse::image)) return found;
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
