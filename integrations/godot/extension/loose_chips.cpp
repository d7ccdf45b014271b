// SPDX-License-Identifier: MIT
#include "loose_chips.h"

#include "poses.h"

namespace rubble_godot {
namespace {

/// In metres. What sits in a pock is about as near to the chip that left it as to those round it.
constexpr float kAsNear = 0.01F;

rubble_chip_state state_of_chip(const rubble_instance* instance, uint32_t chip) {
  rubble_chip_state state{};
  rubble_get_chip(instance, chip, &state);
  return state;
}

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

void LooseChips::add_from(const rubble_instance* instance, const rubble_bundle& bundle, const Vector3& scale,
                          uint32_t chunk) {
  places_.resize(bundle.chips.count, RUBBLE_NONE);
  const rubble_span span = row<rubble_span>(bundle.chunk_chips, chunk);
  for (uint32_t chip = span.first; chip < span.first + span.count; ++chip) {
    if (places_[chip] != RUBBLE_NONE) continue;
    const rubble_chip_state state = state_of_chip(instance, chip);
    if (state.place == RUBBLE_CHIP_IN_PLACE) continue;
    const Transform3D pose = transform_of(state.pose) * scaling(scale * state.size);
    places_[chip] = chips_.size();
    chips_.push_back({chip, pose, pose, 0});
  }
}

void LooseChips::follow(const rubble_instance* instance, const rubble_bundle& bundle, double time) {
  size_t count = 0;
  moved_.resize(bundle.chips.count);
  places_.resize(bundle.chips.count, RUBBLE_NONE);
  if (rubble_write_moved_chips(instance, moved_.data(), moved_.size(), &count) != RUBBLE_OK) return;
  for (const rubble_moved_chip& moved : std::span(moved_.data(), count)) {
    const uint32_t place = places_[moved.row - first_chip_pose(bundle)];
    if (place == RUBBLE_NONE) continue;
    Chip& chip = chips_[place];
    chip = {chip.number, chip.moved_at == time ? chip.before : chip.now, transform_of(moved.pose), time};
  }
}

bool LooseChips::has_any_flying(const rubble_instance* instance) const {
  return std::ranges::any_of(
      chips_, [&](const Chip& chip) { return state_of_chip(instance, chip.number).place == RUBBLE_CHIP_FLYING; });
}

bool is_chipped_at(const rubble_instance* instance, const rubble_bundle& bundle, uint32_t chunk, const Vector3& point) {
  const rubble_mesh& mesh = mesh_of_pose(bundle, chunk);
  const rubble_span chips = row<rubble_span>(bundle.chunk_chips, chunk);
  std::vector<bool> is_lost(mesh.vertices.count);
  for (uint32_t chip = chips.first; chip < chips.first + chips.count; ++chip) {
    const rubble_span vertices = row<rubble_chip>(bundle.chips, chip).vertices;
    std::fill_n(is_lost.begin() + vertices.first, vertices.count,
                state_of_chip(instance, chip).place != RUBBLE_CHIP_IN_PLACE);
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
