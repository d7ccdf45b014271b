// SPDX-License-Identifier: MIT
#pragma once

#include "loose_body.h"
#include "static_set.h"

namespace rubble_godot {

class World;

/// One instance in the engine: does there what the runtime's events say.
class Piece {
 public:
  /// `settings` need no `user`. Afterwards `instance` is null unless `result` is RUBBLE_OK.
  Piece(World& in_world, std::shared_ptr<OpenedBundle> of_bundle, int64_t of_node, Rid on_carrier,
        rubble_settings settings, rubble_result& result);
  Piece(const Piece&) = delete;
  Piece& operator=(const Piece&) = delete;
  ~Piece();

  void apply(const rubble_event& event);
  /// Ends a run of events.
  void commit();
  /// If it is carried, its bodies go `ahead` in the next step. If not, they jump to its pose.
  rubble_result place(const rubble_motion& to, std::optional<Transform3D> ahead);
  void set_layers(int64_t new_layer, int64_t new_mask);
  void discard_prop(const LooseBody& prop);
  void note_motion();

  /// Has a standing chunk collide as itself. The triangles of an intact part cannot push out what is inside them.
  void make_solid(uint32_t chunk);
  /// The body in the engine that is this chunk and no other static one, or the loose body that it is in.
  EngineBody* single_out(uint32_t chunk, uint32_t body);
  /// What is static, and the islands.
  void list_obstacles(std::vector<EngineBody*>& obstacles) const;
  LooseBody* find_body(uint32_t body) const;
  bool is_at_rest() const;

  /// Whether the mesh that all instances share can draw it.
  bool is_whole() const;
  /// The bones of SurfaceBuilder::skinned_arrays, `share` of the way through the last step.
  std::vector<Transform3D> bones(const Transform3D& from_world, float share) const;

  const rubble_bundle& bundle() const { return opened->bundle; }
  const rubble_chunk& chunk_row(uint32_t chunk) const { return row<rubble_chunk>(bundle().chunks, chunk); }
  const rubble_part& part_row(uint32_t part) const { return row<rubble_part>(bundle().parts, part); }
  const rubble_surface& surface_of(uint32_t chunk) const;
  /// In scaled model space.
  Vector3 centre_of(Owner owner) const;
  float radius_of(Owner owner) const;
  rubble_chunk_state state_of(uint32_t chunk) const;
  rubble_status status() const;
  uint32_t find_chunk(uint32_t part, const Vector3& point) const;

  World& world;
  const std::shared_ptr<OpenedBundle> opened;
  const int64_t node;  ///< The instance id of its Destructible3D.
  const Rid carrier;   ///< The game's body that it is fixed to, and does not collide with.
  const Vector3 scale;
  std::shared_ptr<Shapes> shapes;
  rubble_instance* instance = nullptr;
  rubble_motion motion{};  ///< Of model space.
  int64_t layer = 1, mask = 1;
  bool has_landings = true;
  bool is_touched = false;  ///< False while a new instance would be just like it.
  bool has_new_faces = false, has_new_props = false;
  std::map<uint32_t, std::unique_ptr<LooseBody>> bodies;

 private:
  void clear();
  void swap_for_chunks(uint32_t part);
  void add_body(const rubble_event& event);
  void remove_body(uint32_t id);
  void change_body(LooseBody& body, const rubble_event& event);
  void put_frozen(const LooseBody& body);

  /// Intact parts have a body to themselves, as Jolt has only 32 bits for a shape's index and a triangle's together.
  StaticSet intact_{*this}, standing_{*this}, frozen_{*this};
  bool looks_intact_ = true;
};

}  // namespace rubble_godot
