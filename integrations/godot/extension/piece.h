// SPDX-License-Identifier: MIT
#pragma once

#include <set>

#include "loose_body.h"
#include "loose_chips.h"
#include "static_set.h"

namespace rubble_godot {

class World;

/// Collision layers and masks.
struct Layers {
  int64_t solid = 1, debris = 1;      ///< The second is for what is smaller than cover.
  int64_t mask = 1, debris_mask = 1;  ///< The game's, and the same with the layers of small debris.
};

/// What a skeleton was last given.
struct Posing {
  Rid skeleton;
  Transform3D from_world{};
  double time = 0;
};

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
  void set_layers(const Layers& to);
  void discard_prop(const LooseBody& prop);
  void note_motion();

  /// Gives a standing chunk the colliders that it should have by now. Returns how many shapes had to be made.
  size_t reshape(uint32_t chunk);
  /// Has a standing chunk collide as itself. The triangles of an intact part cannot push out what is inside them.
  void make_solid(uint32_t chunk);
  /// The body in the engine that is this chunk and no other static one, or the loose body that it is in.
  EngineBody* single_out(uint32_t chunk, uint32_t body);
  /// What is static, and the islands.
  void list_obstacles(std::vector<EngineBody*>& obstacles) const;
  LooseBody* find_body(uint32_t body) const;
  bool is_at_rest() const;
  /// Like is_at_rest, but it does not wait for props, or for debris that may never stop.
  bool has_settled() const;
  /// What is in a walker's way, as clockwise triangles in the world.
  std::vector<Vector3> list_solid_faces() const;
  /// Chunks' faces and chips can be used from now on.
  void open_rest() const;
  /// The tables that have all its faces. Null after a hit, until another thread has decoded them.
  std::shared_ptr<Tier> tier_to_draw() const;

  /// Whether the mesh that all instances share can draw it.
  bool is_whole() const;

  const rubble_bundle& bundle() const { return *bundle_; }
  const rubble_chunk& chunk_row(uint32_t chunk) const { return row<rubble_chunk>(bundle().chunks, chunk); }
  const rubble_part& part_row(uint32_t part) const { return row<rubble_part>(bundle().parts, part); }
  const rubble_surface& surface_of(uint32_t chunk) const;
  /// What is uneven in its scale.
  Vector3 stretch() const;
  bool stands(uint32_t chunk) const { return chunk < is_in_place_.size() && is_in_place_[chunk]; }
  /// What the runtime is to call a frozen chunk that chips lie on. No node's instance id has the highest bit.
  uint64_t thing_of(uint32_t chunk) const { return ~(node ^ uint64_t{chunk} << 44); }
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
  Layers layers;
  Bounds unsettled;  ///< Where what stands, or cover, has changed since it last settled.
  bool has_landings = true;
  bool is_touched = false;  ///< False while a new instance would be just like it.
  bool has_new_faces = false, has_new_props = false;
  std::map<uint32_t, std::unique_ptr<LooseBody>> bodies;
  LooseChips chips;
  Posing last_posing;
  std::set<uint32_t> broken;  ///< The chunks that scripts have been told of as broken.

 private:
  void clear();
  void swap_for_chunks(uint32_t part);
  void leave_place(uint32_t chunk);
  void add_body(const rubble_event& event);
  void remove_body(uint32_t id);
  void change_body(LooseBody& body, const rubble_event& event);
  void stand(uint32_t part);
  void put_frozen(const LooseBody& body);
  void remove_frozen(const LooseBody& body);
  void unsettle(uint32_t chunk, const Transform3D& to_world);
  void unsettle_all();
  bool is_in_the_way(const StaticSet& set) const { return &set != &litter_ || (layers.debris & layers.solid) != 0; }
  StaticSet& frozen_set_of(const LooseBody& body) { return body.is_small ? litter_ : cover_; }

  const rubble_bundle* bundle_ = nullptr;  ///< The runtime's, which gains rows as they are needed.
  /// Intact parts have a body to themselves, as Jolt has only 32 bits for a shape's index and a triangle's together.
  StaticSet intact_{*this}, standing_{*this}, cover_{*this}, litter_{*this, true};
  std::vector<bool> is_in_place_;  ///< For each chunk, as far as events have told.
  bool looks_intact_ = true;
};

}  // namespace rubble_godot
