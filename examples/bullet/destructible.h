// SPDX-License-Identifier: MIT
// One placed bundle: turns the runtime's events into Bullet bodies.
#pragma once

#include <functional>
#include <map>

#include "actor.h"

/// Throws unless it is RUBBLE_OK.
void require(rubble_result result);

class Destructible {
 public:
  Destructible(btDynamicsWorld& physics, rubble_world* world, const rubble_bundle& opened, rubble_settings settings);
  Destructible(const Destructible&) = delete;
  ~Destructible();

  /// Moves what stands. To carry it, as a train does, call this each step with its velocity and spin.
  void place(const rubble_motion& motion);
  void apply(const rubble_event& event);

  const rubble_bundle& bundle;
  rubble_instance* instance = nullptr;
  std::map<uint32_t, std::unique_ptr<Actor>> bodies;  ///< By the runtime's name for them.
  int striker = -1;                                   ///< For the chunks that break off in this step: see Actor.
  std::function<void(const rubble_event&)> on_event;  ///< For the renderer and the sound engine.

 private:
  Actor& add_standing(uint32_t key, uint32_t surface);
  void add_standing_chunks(const rubble_part& part);
  /// Gives a chunk the colliders that it stands with now, which may be none.
  void reshape(Actor& standing, uint32_t chunk);
  void add_body(const rubble_event& event);
  void add_to_world(Actor& actor, uint32_t surface, const rubble_motion& motion);
  void set_mass(Actor& actor, const rubble_event& event);
  void wake_sleepers_near(const Actor& actor);
  void remove(std::map<uint32_t, std::unique_ptr<Actor>>& actors, uint32_t key);
  void clear();

  btDynamicsWorld& physics_;
  rubble_pose pose_;
  btVector3 scale_;
  /// Each intact part by its row and, as RUBBLE_STANDING, the standing chunks of the others.
  std::map<uint32_t, std::unique_ptr<Actor>> standing_;
};
