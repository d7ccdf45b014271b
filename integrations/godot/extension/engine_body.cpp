// SPDX-License-Identifier: MIT
#include "engine_body.h"

#include "world.h"

namespace rubble_godot {

EngineBody::EngineBody(Piece& of_piece, LooseBody* of_loose, bool is_small, Rid prop_rid)
    : piece(of_piece),
      loose(of_loose),
      rid(prop_rid.id ? prop_rid : physics::body_create()),
      is_small_(is_small),
      is_prop_(prop_rid.id) {
  piece.world.bodies[rid.id] = this;
  if (is_prop_) return;
  physics::body_attach_object_instance_id(rid, piece.node);
  apply_layers();
}

EngineBody::~EngineBody() {
  for (EngineBody* other : ignored_) std::erase(other->ignored_by_, this);
  for (EngineBody* other : ignored_by_) std::erase(other->ignored_, this);
  piece.world.bodies.erase(rid.id);
  if (!is_prop_) physics::free_rid(rid);
}

void EngineBody::add_shapes(Owner owner, std::span<const PlacedShape> shapes, const Transform3D& place) {
  for (const PlacedShape& shape : shapes) {
    physics::body_add_shape(rid, shape.rid, place * shape.place, false);
    owners.push_back(owner);
  }
}

void EngineBody::apply_layers() const {
  if (is_prop_) return;
  const int64_t layer = is_small_ ? piece.layers.debris : piece.layers.solid;
  // Chunks that leave their holes together start interlocked, and their contacts would cost more than all the rest.
  physics::body_set_collision_layer(rid, loose && loose->is_escaping ? 0 : layer);
  // What keeps still has no need to look for anything, and small debris is not to be felt by what does not look for it.
  physics::body_set_collision_mask(rid, is_small_ && !loose ? 0 : piece.layers.debris_mask);
}

uint32_t EngineBody::chunk_at(int64_t shape, const Vector3& point) const {
  if (shape < 0 || shape >= std::ssize(owners)) return piece.find_chunk(RUBBLE_NONE, point);
  return owners[shape] >= 0 ? owners[shape] : piece.find_chunk(~owners[shape], point);
}

void EngineBody::ignore(std::vector<EngineBody*> others) {
  std::ranges::sort(others);
  others.erase(std::unique(others.begin(), others.end()), others.end());
  for (EngineBody* other : ignored_) {
    if (std::ranges::binary_search(others, other)) continue;
    physics::body_remove_collision_exception(rid, other->rid);
    std::erase(other->ignored_by_, this);
  }
  for (EngineBody* other : others) {
    if (std::ranges::binary_search(ignored_, other)) continue;
    physics::body_add_collision_exception(rid, other->rid);
    other->ignored_by_.push_back(this);
  }
  ignored_ = std::move(others);
}

}  // namespace rubble_godot
