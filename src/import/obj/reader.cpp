#include "import/obj/reader.h"

#include <algorithm>
#include <map>

#include "import/obj/ending.h"
#include "import/obj/materials.h"
#include "import/obj/meshes.h"
#include "import/obj/parts.h"
#include "import/obj/smoothing.h"
#include "import/reading/text.h"

namespace rubble::import {

void read_obj(std::string bytes, Reading& reading) {
  ObjFile file = parse_obj(decode_text(std::move(bytes)), reading.skipped);
  if (!file.free_forms.empty()) {
    std::ranges::replace(file.free_forms, std::string(), reading.model_name());
    reading.diagnostics.warn("nurbs-skipped", "the NURBS or other free-form surfaces of " +
                                                  quoted_names(file.free_forms) +
                                                  " cannot be read; convert them to polygons");
  }
  check_obj_ending(file, reading.diagnostics);
  if (file.faces.empty()) {
    if (file.loose_positions.empty()) reading.skipped.points = file.positions.size();
    return;
  }
  add_smooth_normals(file);

  std::vector<ObjPart> parts = parts_of(file, reading.model_name());
  // An object's own part comes before the parts of its groups.
  std::map<std::string, uint32_t> objects;
  std::stable_partition(parts.begin(), parts.end(), [](const ObjPart& part) { return part.lineage.size() == 1; });
  ObjMeshes meshes(file);
  for (ObjPart& part : parts) {
    const auto object = objects.find(part.lineage.front());
    const uint32_t parent = part.lineage.size() > 1 && object != objects.end() ? object->second : kNone;
    const uint32_t index =
        reading.add_part({part.lineage, parent, reading.add_mesh(meshes.make(std::move(part.faces)))});
    if (part.lineage.size() == 1) objects.try_emplace(part.lineage.front(), index);
  }
  read_obj_materials(file, reading);
}

}  // namespace rubble::import
