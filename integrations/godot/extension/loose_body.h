// SPDX-License-Identifier: MIT
#pragma once

#include <optional>

#include "engine_body.h"
#include "level.h"

namespace rubble_godot {

/// A rigid body that goes through debris, and how far it reaches from its origin. No body has the RID 0.
struct Passer {
  Rid rid;
  float radius = 0;
};

/// One of the runtime's bodies. Debris has a rigid body unless it is frozen. A prop has that of its RubbleProp, once
/// the script has made one.
class LooseBody {
 public:
  /// From the event that adds it.
  LooseBody(Piece& of_piece, const rubble_event& event);
  LooseBody(const LooseBody&) = delete;
  LooseBody& operator=(const LooseBody&) = delete;
  ~LooseBody() { stop(); }

  void start_debris();
  /// What a script needs to make the RubbleProp.
  Dictionary describe_prop() const;
  void start_prop(Rid rid);
  void stop();

  /// Gives it a motion that the engine did not.
  void jump(const rubble_motion& to);
  void set_velocities(const Vector3& velocity, const Vector3& spin);
  void push(const Vector3& impulse, const Vector3& angular_impulse);
  /// Takes its motion from the engine after a step, and tells the runtime. Returns the engine's state of it, or null if
  /// it is in no space.
  GDExtensionObjectPtr follow(float seconds);
  bool is_asleep() const;
  /// Debris is kept awake for its first seconds.
  bool may_sleep() const;
  float mass() const { return mass_.mass; }

  /// Has this debris ignore a body until they are clear of each other.
  void let_pass(const Passer& passer);
  bool is_being_passed() const { return passer_.rid.id != 0; }

  /// From the piece's scaled model space to the world, if the body had this pose.
  Transform3D to_world(const rubble_pose& pose) const { return transform_of(pose) * translation(-centre_); }
  bool is_island() const { return chunks.size() > 1 && !is_prop; }

  Piece& piece;
  const uint32_t id;
  const bool is_prop, is_whole, is_small;
  std::vector<int32_t> chunks;
  float radius = 0;              ///< About its centre of mass.
  rubble_motion motion, before;  ///< After the last step, and before it.
  std::unique_ptr<EngineBody> engine;
  bool is_escaping = false;
  std::optional<Level::Hit> caught_by;  ///< What it had passed through in the last step, and was put back on.
  uint32_t caught_chunk = RUBBLE_NONE;
  std::optional<double> fades_at;  ///< On the world's clock.
  float fade_seconds = 0;
  size_t place_in_moving = 0;

 private:
  std::vector<std::pair<Owner, rubble_span>> list_colliders() const;
  void enter(Rid prop_rid);
  void catch_if_through();
  bool catch_by(uint32_t chunk);

  Passer passer_;
  rubble_body mass_;
  Vector3 centre_;
  Transform3D principal_axes_;
  /// Godot's inertia is along a body's own axes, so the rigid body of debris is turned to the principal ones.
  Transform3D engine_axes_;
  float seconds_moving_ = 0;
  int steps_untouched_;
};

}  // namespace rubble_godot
