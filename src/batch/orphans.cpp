#include "batch/orphans.h"

#include <algorithm>
#include <set>

#include "batch/cache.h"
#include "platform/folder_walk.h"
#include "platform/paths.h"
#include "platform/shared_image.h"
#include "platform/text.h"

namespace rubble {
namespace {

bool is_orphan(const std::filesystem::path& output, const Request& request, const JobList& list) {
  if (output.extension() != request.extension || list.wanted.contains(output)) return false;
  // Another run may fill this folder from other models. Without a record, only a bundle is surely an output.
  const std::optional<std::filesystem::path> model = recorded_model(output);
  if (!model) return !request.export_options;
  const std::optional<FileIdentity> identity = identity_of(*model);
  return !identity || (list.models.contains(*identity) && list.outputs.contains(output));
}

/// Takes from `unused` the images that a file in the output folder names, or all of them if that cannot be told.
void spare_images_of(const std::filesystem::path& file, std::set<std::filesystem::path>& unused) {
  if (const std::optional<std::vector<std::string>> names = recorded_shared_images(file)) {
    for (const std::string& name : *names) unused.erase(name);
    return;
  }
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".rubble" || extension == ".glb" || extension == ".obj" || recorded_model(file)) unused.clear();
}

}  // namespace

OrphanSearch::OrphanSearch(const Request& request, const JobList& list) : request_(request), list_(list) {
  // Another shard may be about to use any image.
  if (!list.searched_folder || request.shard.count > 1) return;
  std::error_code ignored;
  for (const FolderEntry& entry : list_folder(list.output_folder / kSharedImageFolder, ignored)) {
    if (!entry.is_folder && shared_image_hash(kSharedImageFolder / entry.name)) earlier_images_.insert(entry.name);
  }
}

std::vector<std::string> OrphanSearch::finish() const {
  std::vector<std::string> orphans;
  if (!list_.searched_folder) return orphans;
  std::set<std::filesystem::path> unused = earlier_images_;
  const FolderContents contents = walk_folder(request_.output);
  if (!contents.unreadable.empty()) unused.clear();
  for (const std::filesystem::path& file : contents.files) {
    const std::filesystem::path output = request_.output / file;
    if (is_orphan(output, request_, list_)) {
      orphans.push_back(path_text(output));
    } else if (!unused.empty()) {
      spare_images_of(output, unused);
    }
  }
  for (const std::filesystem::path& name : unused)
    orphans.push_back(path_text(list_.output_folder / kSharedImageFolder / name));
  std::ranges::sort(orphans);
  return orphans;
}

}  // namespace rubble
