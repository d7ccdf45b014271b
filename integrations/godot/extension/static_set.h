// SPDX-License-Identifier: MIT
#pragma once

#include <set>

#include "engine_body.h"

namespace rubble_godot {

/// Chunks or intact parts that keep still, as one static body. Godot can let a body pass only through whole bodies, so
/// a member that something must pass through is set apart for that long, as a body of its own.
///
/// Shapes are disabled and never removed, so the index in a ray's result or a contact keeps its meaning.
class StaticSet {
 public:
  explicit StaticSet(Piece& piece, bool is_small = false) : piece_(piece), is_small_(is_small) {}

  /// While it is carried it is kinematic, and gets there in the next step, so that what it touches feels its speed.
  void move(const Transform3D& to, bool is_carried);
  /// Adds a member, or moves it.
  void put(Owner owner, std::vector<PlacedShape> shapes, const Transform3D& place);
  /// Adds a member that is apart for good.
  void put_alone(Owner owner, std::vector<PlacedShape> shapes, const Transform3D& place);
  /// Gives a member other shapes, where it is.
  void reshape(Owner owner, std::vector<PlacedShape> shapes);
  void remove(Owner owner);
  void clear();
  bool has(Owner owner) const;
  bool is_empty() const { return present_ == 0; }

  /// Null if it is no member.
  EngineBody* set_apart(Owner owner);
  /// Makes a run of changes to the shared body, and takes back the members that nothing passes through any more.
  void commit();

  void list_bodies(std::vector<EngineBody*>& bodies) const;
  /// Each member, and where it is in the world.
  std::vector<std::pair<Owner, Transform3D>> list_members() const;
  /// Tells the world that every member has gone from where it is.
  void vacate() const;

 private:
  struct Slot {
    int64_t index;
    bool is_enabled;
  };

  struct Member {
    std::vector<PlacedShape> shapes;
    Transform3D place;
    std::map<uint64_t, Slot> slots;  ///< Of each shape that it has had in the shared body, by RID.
    bool is_present = false, is_alone = false;
  };

  std::unique_ptr<EngineBody> make_body() const;
  void update_shapes(Owner owner, Member& member);
  void begin_edit();

  Piece& piece_;
  const bool is_small_;
  Transform3D to_world_ = translation({});
  bool is_carried_ = false;
  std::unique_ptr<EngineBody> body_;
  std::map<Owner, Member> members_;
  std::map<Owner, std::unique_ptr<EngineBody>> apart_;
  std::set<Owner> stale_;  ///< Those whose shapes in the shared body are not yet as they should be.
  size_t present_ = 0;
  bool is_in_space_ = false;
};

}  // namespace rubble_godot
