#include "bundle_file.h"

#include "batch/console.h"
#include "bundle/view.h"
#include "export/images.h"
#include "import/import.h"
#include "platform/paths.h"
#include "platform/reading.h"
#include "platform/writing.h"
#include "settings/configuration.h"

namespace rubble::cli {
namespace {

OpenedBundle open_with_advice(const std::vector<uint8_t>& bytes, const std::filesystem::path& file) {
  try {
    return OpenedBundle(bytes);
  } catch (const Error& error) {
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    if (text.starts_with("version https://git-lfs"))
      throw Error(Fault::input, "is a Git LFS pointer; run `git lfs pull`");
    if (is_model_file(file)) throw Error(Fault::input, "is a model, not a bundle; `rubble bake` makes one of it");
    throw;
  }
}

}  // namespace

void with_bundle(const std::filesystem::path& file,
                 const std::function<void(const rubble_bundle&, std::span<const uint8_t>)>& use) {
  try {
    const std::vector<uint8_t> bytes = read_whole_file<std::vector<uint8_t>>(file);
    use(open_with_advice(bytes, file), bytes);
  } catch (const Error& error) {
    throw Error(error.fault(), path_text(file) + ": " + error.what());
  }
}

std::string contents_of(const rubble_bundle& bundle) {
  return counted_pieces(bundle.chunks.count, bundle.chips.count, bundle.parts.count);
}

void add_root_option(Command& command) {
  command.add_value("--root", "FOLDER",
                    "The bundle's linked images may be anywhere below this folder, and nowhere else");
}

BundleFolder bundle_folder_of(const Command& command, const std::filesystem::path& bundle) {
  ReadScope scope = scope_of_bundle(bundle, command.text("--root"));
  // Only one who has an image can name it by its content, so this gives nothing away.
  if (!command.has("--root")) scope.add(bundle.parent_path(), ReadScope::Reach::shared_images);
  return {bundle.parent_path(), std::move(scope)};
}

BundleFolder bundle_folder_of(const Command& command) { return bundle_folder_of(command, command.text("BUNDLE")); }

void warn_of_lost_links(const Command& command, const rubble_bundle& bundle) {
  if (command.has("--quiet")) return;
  const BundleFolder folder = bundle_folder_of(command);
  for (uint32_t i = 0; i < bundle.images.count; ++i) {
    const auto& image = row<rubble_image>(bundle.images, i);
    const std::filesystem::path linked = folder.path / rubble_text(&bundle, image.path);
    if (image.bytes.count == 0 && folder.may_read(linked) && image_file(bundle, image, folder).empty())
      say("warning: the texture " + path_text(linked) + " is missing or damaged [texture-missing]");
  }
}

void write_from_bundle(const Command& command,
                       const std::function<std::vector<OutputFile>(const rubble_bundle&)>& make) {
  const std::filesystem::path input = command.text("BUNDLE");
  refuse_to_replace(command.text("--output"), input);
  const BundleFolder folder = bundle_folder_of(command);
  with_bundle(input, [&](const rubble_bundle& bundle, std::span<const uint8_t>) {
    const std::vector<OutputFile> files = make(bundle);
    for (const OutputFile& file : files) {
      refuse_to_replace(file.path, input);
      for (uint32_t i = 0; i < bundle.images.count; ++i) {
        const auto& image = row<rubble_image>(bundle.images, i);
        const std::filesystem::path linked = folder.path / rubble_text(&bundle, image.path);
        // Nothing is asked about a file outside the scope, so there only its name can protect it.
        if (image.bytes.count == 0 &&
            (folder.may_read(linked) || path_key(full_path(linked)) == path_key(full_path(file.path))))
          refuse_to_replace(file.path, linked);
      }
    }
    write_files(files);
    if (command.has("--quiet")) return;
    const std::string others = files.size() > 1 ? " and " + counted(files.size() - 1, "file") + " beside it" : "";
    say("wrote " + path_text(files[0].path) + others + ": " + contents_of(bundle));
  });
}

}  // namespace rubble::cli
