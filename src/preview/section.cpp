#include "preview/section.h"

#include <utility>

#include "export/rows.h"
#include "geometry/mesh.h"

namespace rubble {

SectionSample section_sample(const rubble_bundle& bundle, const rubble_mesh& mesh) {
  const Rows<rubble_float3> positions(bundle.positions, mesh.vertices);
  SectionSample sample;
  std::pair best(false, -1.0);
  for (const rubble_range& range : Rows<rubble_range>(bundle.ranges, mesh.ranges)) {
    const bool interior =
        (row<rubble_material>(bundle.materials, range.material).flags & RUBBLE_MATERIAL_INTERIOR) != 0;
    uint32_t triangle = range.first;
    for (const rubble_triangle& face : triangles_of(bundle, mesh, range)) {
      const auto corner = [&](size_t k) { return vec3_of(positions[face.corners[k]].v); };
      const std::pair merit(interior, length(area_vector(corner(0), corner(1), corner(2))));
      if (merit > best) {
        best = merit;
        sample = {triangle, range.material};
      }
      ++triangle;
    }
  }
  return sample;
}

}  // namespace rubble
