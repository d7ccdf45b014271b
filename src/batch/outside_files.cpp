#include "batch/outside_files.h"

#include "platform/paths.h"

namespace rubble {

void check_outside_files(const Job& job, const std::vector<FileRead>& imported, const std::filesystem::path& root,
                         Diagnostics& diagnostics) {
  // In the sandbox of a build system, the model and each of its files are links into one other folder.
  const std::filesystem::path real_model = real_path(job.input);
  for (const FileRead& file : imported) {
    if (!file.hash) continue;
    if (const std::optional<std::string> breach = breach_of_root(file.path, root)) throw Error(Fault::input, *breach);
    if (file.path == job.input || lies_within(file.path, job.input.parent_path()) ||
        lies_within(file.path, real_model.parent_path()) ||
        (!job.searched_folder.empty() && lies_within(file.path, job.searched_folder))) {
      continue;
    }
    const std::string cause = "\"" + path_text(file.path) + "\" lies or leads outside " +
                              (job.searched_folder.empty() ? "the model's folder" : path_text(job.searched_folder));
    if (file.is_image) {
      diagnostics.note("outside-image", "the image " + cause);
    } else {
      diagnostics.warn("outside-data",
                       "the file " + cause + ", and what it holds may reach the output; --root refuses such files");
    }
  }
}

}  // namespace rubble
