// SPDX-License-Identifier: MIT
#include "loose_chips.h"

#include "poses.h"

namespace rubble_godot {
namespace {

/// In metres. What sits in a pock is about as near to the chip that left it as to those round it.
constexpr float kAsNear = 0.01F;
/// In metres, from the middle of a chip to its farthest corner.
constexpr float kChipReach = 1;

float distance_to_triangle(const Vector3& point, const std::array<Vector3, 3>& corners) {
  const Vector3 normal = unit(cross(corners[1] - corners[0], corners[2] - corners[0]));
  float nearest_edge = INFINITY;
  for (int i = 0; i < 3; ++i) {
    const Vector3 edge = corners[(i + 1) % 3] - corners[i], offset = point - corners[i];
    if (dot(cross(edge, offset), normal) > 0) continue;
    const float along = dot(edge, edge) > 0 ? std::clamp(dot(offset, edge) / dot(edge, edge), 0.0F, 1.0F) : 0;
    nearest_edge = std::min(nearest_edge, length(offset - edge * along));
  }
  return std::isinf(nearest_edge) ? std::abs(dot(point - corners[0], normal)) : nearest_edge;
}

}  // namespace

void LooseChips::follow(const rubble_event& event, const rubble_bundle& bundle, const Vector3& scale, double time) {
  const Transform3D pose = transform_of(event.motion.pose) * scaling(scale * event.size);
  places_.resize(bundle.chips.count, RUBBLE_NONE);
  uint32_t& place = places_.at(event.chip);
  if (place == RUBBLE_NONE) {
    place = chips_.size();
    chips_.push_back({event.chip, pose, pose, time, false});
  }
  Chip& chip = chips_[place];
  chip = {chip.number, chip.moved_at == time ? chip.before : chip.now, pose, time, event.size > 0 && !event.rests};
  if (event.size > 0) bounds_.add(pose * for_script(row<rubble_chip>(bundle.chips, event.chip).centre), kChipReach);
}

bool LooseChips::have_left(const rubble_bundle& bundle, uint32_t chunk, const Vector3& point) const {
  if (chips_.empty()) return false;
  const rubble_mesh& mesh = mesh_of_pose(bundle, chunk);
  const rubble_span chips = row<rubble_span>(bundle.chunk_chips, chunk);
  std::vector<bool> is_lost(mesh.vertices.count);
  for (uint32_t chip = chips.first; chip < chips.first + chips.count; ++chip) {
    const rubble_span vertices = row<rubble_chip>(bundle.chips, chip).vertices;
    std::fill_n(is_lost.begin() + vertices.first, vertices.count, places_[chip] != RUBBLE_NONE);
  }
  float to_kept = INFINITY, to_lost = INFINITY;
  for_each_triangle(bundle, mesh, [&](uint32_t, const auto& corners) {
    const auto position = [&](int corner) { return row<Vector3>(bundle.positions, corners[corner]); };
    float& nearest = is_lost[corners[0] - mesh.vertices.first] ? to_lost : to_kept;
    nearest = std::min(nearest, distance_to_triangle(point, {position(0), position(1), position(2)}));
  });
  return to_lost + kAsNear < to_kept;
}

}  // namespace rubble_godot
