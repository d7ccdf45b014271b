#include "export/export.h"

#include "bundle/view.h"
#include "diagnostics/diagnostics.h"
#include "export/gltf/document.h"
#include "export/images.h"
#include "export/material_look.h"
#include "export/names.h"
#include "export/obj/obj.h"
#include "export/page/page.h"
#include "export/picture/picture.h"
#include "export/validate/numbers.h"
#include "platform/paths.h"
#include "scene/gpu_image.h"

namespace rubble {

std::vector<OutputFile> export_model(const rubble_bundle& bundle, const std::filesystem::path& output,
                                     const ExportOptions& options) {
  const std::string extension = extension_of(output);
  require_finite(bundle);
  if (extension == ".glb") {
    std::vector<OutputFile> files;
    files.push_back({output, write_glb(bundle, output, options)});
    return files;
  }
  if (extension != ".obj")
    throw Error(Fault::usage, "the output " + in_quotes(path_text(output)) + " must end in .glb or .obj");
  if (options.physics == PhysicsFormat::omi || options.physics == PhysicsFormat::khr) {
    throw Error(Fault::usage, "OBJ cannot hold rigid bodies; write a .glb, or use --physics unreal");
  }
  return write_obj(bundle, output, options);
}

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
      paths.push_back(path_text(options.bundle_folder / rubble_text(&bundle, image.path)));
    }
  }
  return paths;
}

}  // namespace rubble
