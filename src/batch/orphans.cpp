#include "batch/orphans.h"

#include <algorithm>

#include "batch/cache.h"
#include "platform/folder_walk.h"
#include "platform/paths.h"

namespace rubble {

std::vector<std::string> find_orphans(const Request& request, const JobList& list) {
  std::vector<std::string> orphans;
  if (!list.searched_folder) return orphans;
  for (const std::filesystem::path& file : walk_folder(request.output).files) {
    const std::filesystem::path output = request.output / file;
    if (file.extension() != request.extension || list.wanted.contains(output)) continue;
    // Another run may fill this folder from other models. Without a record, only a bundle is surely an output.
    const std::optional<std::filesystem::path> model = recorded_model(output);
    const std::optional<FileIdentity> identity = model ? identity_of(*model) : std::nullopt;
    const bool is_skipped = identity && list.models.contains(*identity) && list.outputs.contains(output);
    if (model ? !identity || is_skipped : !request.export_options) orphans.push_back(path_text(output));
  }
  std::ranges::sort(orphans);
  return orphans;
}

}  // namespace rubble
