// SPDX-License-Identifier: MIT
#include "skeleton.h"

#include "poses.h"
#include "world.h"

namespace rubble_godot {
namespace {

uint32_t bone_of_chip(const rubble_bundle& bundle, uint32_t chip) {
  return std::min(bundle.chunks.count + 1 + chip, kLastBone);
}

/// Near enough for the turn of one step.
Transform3D blend(Transform3D from, const Transform3D& to, float share) {
  for (int i = 0; i < 3; ++i)
    for (int j = 0; j < 3; ++j) from.basis_rows[i][j] += (to.basis_rows[i][j] - from.basis_rows[i][j]) * share;
  from.origin = from.origin + (to.origin - from.origin) * share;
  return from;
}

}  // namespace

std::vector<uint16_t> list_bones(const Piece& piece) {
  const rubble_bundle& bundle = piece.bundle();
  std::vector<uint16_t> bones(count_poses(bundle));
  for (uint32_t pose = 0; pose < bones.size(); ++pose) bones[pose] = chunk_of_pose(bundle, pose);
  for (uint32_t part = 0; part < bundle.parts.count; ++part) {
    const rubble_span chunks = piece.part_row(part).chunks;
    bones[bundle.chunks.count + part] = chunks.count > 0 ? chunks.first : bundle.chunks.count;
  }
  for (const LooseChips::Chip& chip : piece.chips.all())
    bones[first_chip_pose(bundle) + chip.number] = bone_of_chip(bundle, chip.number);
  return bones;
}

PosedBones pose_bones(Piece& piece, const Transform3D& from_world, float share, double since) {
  const rubble_bundle& bundle = piece.bundle();
  const World& world = piece.world;
  // The vertices are stretched already, so that bones need not stretch their normals.
  const float size = std::abs(piece.scale.v[0]);
  const Transform3D even_scale =
      scaling({{piece.scale.v[0], std::copysign(size, piece.scale.v[1]), std::copysign(size, piece.scale.v[2])}});
  const Vector3 stretch = piece.stretch();

  PosedBones posed;
  posed.bounds.add(for_script(bundle.model->bounds_min) * stretch);
  posed.bounds.add(for_script(bundle.model->bounds_max) * stretch);
  const Transform3D unstretch = scaling({{1, 1 / stretch.v[1], 1 / stretch.v[2]}});
  const auto bone_for = [&](const Transform3D& mesh_to_world, uint32_t chunk) {
    return from_world * mesh_to_world * translation(-origin_of_pose(bundle, chunk)) * unstretch;
  };
  posed.bones.reserve(bundle.chunks.count + 1 + piece.chips.all().size());
  for (uint32_t chunk = 0; chunk <= bundle.chunks.count; ++chunk) posed.bones.emplace_back(chunk, translation({}));
  std::vector<bool> is_in_a_body(bundle.chunks.count);
  for (const auto& [id, body] : piece.bodies) {
    rubble_pose pose = between(body->before.pose, body->motion.pose, share);
    const float faded =
        body->fades_at ? std::min<float>((world.time - *body->fades_at) / body->fade_seconds, 0.99F) : 0;
    // It shrinks towards what it lies on.
    if (faded > 0)
      pose.position = pose.position - world.up() * (faded * std::cbrt(piece.chunk_row(id).body.volume) * size / 2);
    const Transform3D at_origin = body->to_world({{}, pose.rotation});
    const Transform3D bone =
        from_world * translation(pose.position) * scaling(Vector3{{1, 1, 1}} * (1 - faded)) * at_origin * even_scale;
    for (const Owner chunk : body->chunks) {
      posed.bones[chunk].second = bone;
      is_in_a_body[chunk] = true;
    }
    posed.bounds.add(from_world * pose.position, body->radius / size);
  }
  // The mesh may be a little old. A chunk that has gone has no size, and one that has just shattered follows its chips.
  for (uint32_t chunk = 0; chunk < bundle.chunks.count; ++chunk) {
    if (piece.stands(chunk) || is_in_a_body[chunk]) continue;
    const rubble_chunk_state state = piece.state_of(chunk);
    posed.bones[chunk].second =
        state.chipped >= 1 ? bone_for(transform_of(state.pose) * scaling(piece.scale), chunk) : Transform3D{};
  }
  for (const LooseChips::Chip& chip : piece.chips.all()) {
    if (chip.moved_at < since || bone_of_chip(bundle, chip.number) == kLastBone) continue;
    const Transform3D pose = chip.moved_at == world.time && share < 1 ? blend(chip.before, chip.now, share) : chip.now;
    posed.bones.emplace_back(bone_of_chip(bundle, chip.number),
                             bone_for(pose, row<rubble_chip>(bundle.chips, chip.number).chunk));
  }
  if (const Bounds& flown = piece.chips.bounds(); !flown.is_empty())
    posed.bounds.add(from_world, flown.low, flown.high);
  return posed;
}

}  // namespace rubble_godot
