#include "export/export.h"

#include "diagnostics/diagnostics.h"
#include "export/gltf/document.h"
#include "export/names.h"
#include "export/obj/obj.h"
#include "export/validate/numbers.h"
#include "platform/paths.h"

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

}  // namespace rubble
