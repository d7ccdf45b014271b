#include "preview/cover.h"

#include <algorithm>

#include "export/rows.h"

namespace rubble {
namespace {

/// The share of a chunk's size by which a corner may miss the plane of a bond: far above a float's rounding.
constexpr double kPlaneSlack = 1e-3;

void cover_faces_at_bond(const rubble_bundle& bundle, const rubble_bond& bond, size_t side,
                         std::vector<FaceCover>& cover) {
  const auto& chunk = row<rubble_chunk>(bundle.chunks, bond.chunks[side]);
  const auto& mesh = row<rubble_mesh>(bundle.meshes, chunk.mesh);
  const Rows<rubble_float3> positions(bundle.positions, mesh.vertices);
  const Vec3 centre = vec3_of(bond.centre) - vec3_of(chunk.body.centre);
  const double slack = kPlaneSlack * length(vec3_of(mesh.bounds_max) - vec3_of(mesh.bounds_min));
  const auto is_in_plane = [&](uint32_t corner) {
    return std::abs(dot(vec3_of(positions[corner].v) - centre, vec3_of(bond.normal))) <= slack;
  };
  for (const rubble_range& range : Rows<rubble_range>(bundle.ranges, mesh.ranges)) {
    if ((row<rubble_material>(bundle.materials, range.material).flags & RUBBLE_MATERIAL_INTERIOR) == 0) continue;
    uint32_t triangle = mesh.triangles.first + range.first;
    for (const auto& [corners] : triangles_of(bundle, mesh, range)) {
      if (std::ranges::all_of(corners, is_in_plane)) cover[triangle] = FaceCover::chunks;
      ++triangle;
    }
  }
}

}  // namespace

std::vector<FaceCover> covers_of_faces(const rubble_bundle& bundle) {
  std::vector<FaceCover> cover(bundle.triangles.count, FaceCover::none);
  for (uint32_t chunk = 0; chunk < bundle.chunks.count; ++chunk) {
    const auto [first, count] = mesh_of(bundle, chunk).triangles;
    for (uint32_t triangle = first; triangle < first + count; ++triangle)
      cover[triangle] = cover_of(bundle, chunk, triangle);
  }
  if (rubble_get_section(&bundle, RUBBLE_SECTION_TRIANGLE_NEIGHBOURS).count > 0) return cover;

  const Rows<rubble_chunk> chunks(bundle.chunks);
  for (const rubble_bond& bond : Rows<rubble_bond>(bundle.bonds)) {
    // Another part may cover only some of a face.
    if (chunks[bond.chunks[0]].part != chunks[bond.chunks[1]].part) continue;
    for (const size_t side : {0, 1}) cover_faces_at_bond(bundle, bond, side, cover);
  }
  return cover;
}

}  // namespace rubble
