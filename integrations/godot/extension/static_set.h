// SPDX-License-Identifier: MIT
#pragma once

#include "engine_body.h"

namespace rubble_godot {

/// Chunks or intact parts that keep still, as one static body. Godot can let a body pass only through whole bodies, so
/// a member that something must pass through is set apart for that long, as a body of its own.
///
/// Shapes are disabled and never removed, so the index in a ray's result or a contact keeps its meaning.
class StaticSet {
 public:
  explicit StaticSet(Piece& piece) : piece_(piece) {}

  /// While it is carried it is kinematic, and gets there in the next step, so that what it touches feels its speed.
  void move(const Transform3D& to, bool is_carried);
  /// Adds a member, or moves it. It has the same shapes each time.
  void put(Owner owner, std::vector<PlacedShape> shapes, const Transform3D& place);
  void remove(Owner owner);
  void clear();
  bool has(Owner owner) const;
  bool is_empty() const { return present_ == 0; }

  /// Null if it is no member.
  EngineBody* set_apart(Owner owner);
  /// Ends a run of changes, and takes back the members that nothing passes through any more.
  void commit();

  void list_bodies(std::vector<EngineBody*>& bodies) const;
  /// Tells the world that every member has gone from where it is.
  void vacate() const;

 private:
  struct Member {
    std::vector<PlacedShape> shapes;
    Transform3D place;
    int64_t first_shape;
    bool is_present;
  };

  std::unique_ptr<EngineBody> make_body() const;
  void enable(const Member& member, bool is_enabled);
  void begin_edit();

  Piece& piece_;
  Transform3D to_world_ = translation({});
  bool is_carried_ = false;
  std::unique_ptr<EngineBody> body_;
  std::map<Owner, Member> members_;
  std::map<Owner, std::unique_ptr<EngineBody>> apart_;
  size_t present_ = 0;
  bool is_in_space_ = false;
};

}  // namespace rubble_godot
