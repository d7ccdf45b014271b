#include "preview/preview.h"

#include <nlohmann/json.hpp>

#include "bundle/view.h"
#include "export/images.h"
#include "export/json_text.h"
#include "export/material_look.h"
#include "export/names.h"
#include "export/validate/numbers.h"
#include "images/gpu_image.h"
#include "platform/paths.h"
#include "preview/page/page.h"
#include "preview/picture/picture.h"

namespace rubble {

OutputFile make_preview(const rubble_bundle& bundle, const std::filesystem::path& output,
                        const PreviewOptions& options) {
  const std::string extension = extension_of(output);
  require_finite(bundle);
  if (extension == ".png") return {output, encode_png(draw_picture(bundle, options))};
  if (extension == ".html") {
    const std::string page = write_page(bundle, options);
    return {output, {page.begin(), page.end()}};
  }
  throw Error(Fault::usage, "the output " + in_quotes(path_text(output)) + " must end in .png or .html");
}

std::vector<std::string> missing_images(const rubble_bundle& bundle, const PreviewOptions& options) {
  const std::vector<bool> shown = images_shown(bundle, material_looks(bundle));
  std::vector<std::string> paths;
  for (uint32_t index = 0; index < bundle.images.count; ++index) {
    const auto& image = row<rubble_image>(bundle.images, index);
    if (!shown[index]) continue;
    if (const GpuFormat* format = gpu_format_of(rubble_text(&bundle, image.mime_type))) {
      paths.push_back(rubble_text(&bundle, image.name) + std::string(format->file_extension));
    } else if (image.bytes.count == 0 && load_image(bundle, image, options.bundle_folder).empty()) {
      paths.push_back(path_text(options.bundle_folder.path / rubble_text(&bundle, image.path)));
    }
  }
  return paths;
}

std::set<std::string> lost_textures(const rubble_bundle& bundle) {
  std::set<std::string> names;
  for (uint32_t material = 0; material < bundle.materials.count; ++material) {
    ExportJson json = material_json(bundle, material);
    if (!json["extras"].is_object()) continue;
    for (const ExportJson& name : json["extras"]["lost_textures"]) {
      if (name.is_string()) names.insert(name.get<std::string>());
    }
  }
  return names;
}

}  // namespace rubble
