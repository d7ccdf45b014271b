// SPDX-License-Identifier: MIT
// RubbleFaces: what RubbleTables or RubbleInstance has listed, as the surfaces of a mesh. For one thread at a time.
#include "classes.h"
#include "faces.h"

namespace rubble_godot {
namespace {

/// An empty one where a script's index is outside them.
const Surface& surface_at(const Faces& faces, int64_t index) {
  static const Surface kMissing;
  return index >= 0 && index < std::ssize(faces.surfaces) ? faces.surfaces[index] : kMissing;
}

void add_level(Faces& faces, int64_t index, float edge_length, PackedInt32Array level) {
  const std::span<int32_t> corners = level.elements();
  const auto is_vertex = [&](int32_t corner) { return size_t(corner) < surface_at(faces, index).positions.size(); };
  if (!corners.empty() && std::ranges::all_of(corners, is_vertex))
    faces.surfaces[index].levels.push_back({edge_length, {corners.begin(), corners.end()}});
}

}  // namespace

void register_faces() {
  ScriptClass<Faces> faces;
  // Returns the material of each.
  faces.method("make_surfaces", [](Faces& self) {
    self.make_surfaces();
    std::vector<int32_t> materials;
    materials.reserve(self.surfaces.size());
    for (const Surface& surface : self.surfaces) materials.push_back(surface.material);
    return PackedInt32Array(materials);
  });
  faces.method("get_arrays", [](Faces& self, int64_t surface) { return surface_at(self, surface).arrays(); });
  faces.method("add_level", [](Faces& self, int64_t surface, double edge_length, const PackedInt32Array& corners) {
    add_level(self, surface, edge_length, corners);
  });
  faces.method("pack", [](Faces& self, int64_t surface) { return surface_at(self, surface).packed(); });
  faces.method("pack_shadow", [](Faces& self, int64_t surface) { return surface_at(self, surface).shadow().packed(); });
}

}  // namespace rubble_godot
