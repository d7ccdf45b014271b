#include "platform/read_scope.h"

#include <algorithm>

#include "platform/paths.h"
#include "platform/shared_image.h"
#include "platform/text.h"

namespace rubble {
namespace {

namespace fs = std::filesystem;

fs::path joined_names(fs::path::iterator name, const fs::path::iterator& end) {
  fs::path path;
  for (; name != end; ++name) path /= *name;
  return path;
}

/// Whether `place` is where the shared images of `folder`, or of a folder above it, would be.
bool is_shared_folder_above(const fs::path& place, const fs::path& folder) {
  const std::optional<fs::path> way = way_to(place.parent_path(), folder);
  return way && (*way == "." || way->filename() == "..") && path_key(place.filename()) == path_key(kSharedImageFolder);
}

}  // namespace

bool is_image_folder(const fs::path& name) {
  const std::string lower = lower_case(path_text(name));
  return lower == "textures" || lower == "materials";
}

ReadScope::ReadScope(std::span<char* const> words) {
  for (const char* word : words) add(word + 1, static_cast<Reach>(word[0]));
}

ReadScope ReadScope::around(const fs::path& file) {
  ReadScope scope;
  scope.add(file.parent_path(), Reach::visible);
  scope.areas_.push_back(scope.areas_.back());
  scope.areas_.back().reach = Reach::images_beside;
  return scope;
}

ReadScope ReadScope::within(const fs::path& root, Reach reach, const fs::path& file) {
  ReadScope scope;
  scope.add(root, reach);
  scope.add(file.parent_path(), Reach::links);
  return scope;
}

void ReadScope::add(const fs::path& folder, Reach reach) {
  areas_.push_back({absolute_path(folder), real_path(folder), reach});
}

std::vector<std::string> ReadScope::words() const {
  std::vector<std::string> words;
  words.reserve(areas_.size());
  for (const Area& area : areas_) words.push_back(static_cast<char>(area.reach) + path_text(area.named));
  return words;
}

bool ReadScope::permits(const fs::path& place, Step step, FileUse use) const {
  return std::ranges::any_of(areas_, [&](const Area& area) {
    if (area.reach == Reach::shared_images) {
      if (use != FileUse::image) return false;
      if (step == Step::through) return is_shared_folder_above(place, area.real);
      return shared_image_hash(place) && is_shared_folder_above(place.parent_path(), area.real);
    }
    const bool is_beside = area.reach == Reach::images_beside;
    const std::optional<fs::path> way = way_to(place, is_beside ? area.real.parent_path() : area.real);
    if (!way) return false;
    const bool is_above_or_at = *way == "." || way->filename() == "..";
    if (is_above_or_at) return step != Step::read;
    if (*way->begin() == ".." || (area.reach == Reach::links && step == Step::read)) return false;
    if (is_beside && (use != FileUse::image || !is_image_folder(*way->begin()))) return false;
    if (is_beside && step == Step::read && !way->has_parent_path()) return false;
    const fs::path folders = step == Step::through ? *way : way->parent_path();
    return area.reach == Reach::everything ||
           std::none_of(folders.begin(), folders.end(), [](const fs::path& name) { return name.native()[0] == '.'; });
  });
}

std::optional<fs::path> ReadScope::take_trusted_start(fs::path& path) const {
  std::optional<fs::path> real;
  auto rest = path.begin();
  for (const Area& area : areas_) {
    for (const fs::path* folder : {&area.real, &area.named}) {
      if (!way_to(path, *folder)) continue;
      const auto [in_path, in_folder] = std::ranges::mismatch(path, *folder, {}, path_key, path_key);
      if (std::distance(path.begin(), in_path) <= std::distance(path.begin(), rest)) continue;
      rest = in_path;
      if (in_folder == folder->end()) {
        real = area.real;
      } else {
        // Not by joining the names, which would lose the first slash of //server.
        real = *folder;
        for (auto name = in_folder; name != folder->end(); ++name) real = real->parent_path();
        real = real_path(*real);
      }
    }
  }
  path = joined_names(rest, path.end());
  return real;
}

bool ReadScope::allows(const fs::path& file, FileUse use) const {
  // The system would stop reading the path there.
  if (file.native().find(fs::path::value_type()) != std::string::npos) return false;
  fs::path path = file;
  for (int links = 0; links <= kMostLinksInAPath; ++links) {
    path = absolute_path(path);
    // `place` has no link in it, and every step to it was permitted.
    std::optional<fs::path> place = take_trusted_start(path);
    if (!place) return false;
    std::optional<fs::path> target;
    auto name = path.begin();
    for (; name != path.end() && !target; ++name) {
      if (name->empty() || *name == ".") continue;
      place = *name == ".." ? place->parent_path() : *place / *name;
      if (*name == "..") continue;
      if (!permits(*place, std::next(name) == path.end() ? Step::onto : Step::through, use)) return false;
      target = link_target(*place);
    }
    if (!target) return permits(*place, Step::read, use);
    const fs::path rest = joined_names(name, path.end());
    path = rest.empty() ? *target : *target / rest;
  }
  return false;
}

}  // namespace rubble
