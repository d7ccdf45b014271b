// SPDX-License-Identifier: MIT
#include "lightmap_spots.h"

namespace rubble_godot {
namespace {

/// What a face that looks down is worth beside others of its size. It may lie on the ground, where no light falls.
constexpr float kUndersideWorth = 0.01F;
constexpr float kLeastUndersideCosine = 0.7F;

struct Spot {
  Vector2 uv{};
  float worth = 0;
};

/// The middle of a triangle, which is well inside its chart.
Spot spot_on(const rubble_bundle& bundle, const std::array<uint32_t, 3>& corners) {
  const auto position = [&](int corner) { return row<Vector3>(bundle.positions, corners[corner]); };
  const Vector3 area = cross(position(1) - position(0), position(2) - position(0));
  Spot spot{{}, length(area) * (-unit(area).v[1] > kLeastUndersideCosine ? kUndersideWorth : 1)};
  for (const uint32_t corner : corners)
    for (int axis = 0; axis < 2; ++axis) spot.uv.v[axis] += row<Vector2>(bundle.uvs[1], corner).v[axis] / 3;
  return spot;
}

/// A chunk with no skin takes the spot of the one that is fewest bonds away.
void spread_along_bonds(const rubble_bundle& bundle, std::vector<Spot>& spots) {
  std::vector<uint32_t> lit;
  for (uint32_t chunk = 0; chunk < bundle.chunks.count; ++chunk)
    if (spots[chunk].worth > 0) lit.push_back(chunk);
  for (size_t next = 0; next < lit.size(); ++next) {
    const rubble_span bonds = row<rubble_chunk>(bundle.chunks, lit[next]).bonds;
    for (uint32_t i = bonds.first; i < bonds.first + bonds.count; ++i) {
      for (const uint32_t other : row<rubble_bond>(bundle.bonds, row<uint32_t>(bundle.chunk_bonds, i)).chunks) {
        if (spots[other].worth > 0) continue;
        spots[other] = spots[lit[next]];
        lit.push_back(other);
      }
    }
  }
}

}  // namespace

std::vector<Vector2> find_lightmap_spots(const rubble_bundle& bundle, std::span<const uint32_t> pose_of_vertex) {
  std::vector<Spot> spots(count_poses(bundle));
  for (uint32_t pose = 0; pose < first_chip_pose(bundle); ++pose) {
    for_each_triangle(bundle, mesh_of_pose(bundle, pose), [&](uint32_t material, const auto& corners) {
      if (is_interior(bundle, material)) return;
      const Spot spot = spot_on(bundle, corners);
      for (const uint32_t owner : {pose, pose_of_vertex[corners[0]]})
        if (spot.worth > spots[owner].worth) spots[owner] = spot;
    });
  }
  spread_along_bonds(bundle, spots);
  std::vector<Vector2> uvs(spots.size());
  for (uint32_t pose = 0; pose < spots.size(); ++pose) {
    const bool is_buried_chip = spots[pose].worth == 0 && pose >= first_chip_pose(bundle);
    uvs[pose] = spots[is_buried_chip ? chunk_of_pose(bundle, pose) : pose].uv;
  }
  return uvs;
}

}  // namespace rubble_godot
