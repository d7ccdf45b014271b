// SPDX-License-Identifier: MIT
// One placed bundle: turns the runtime's events into Bullet bodies.
#pragma once

#include <functional>

#include "actor.h"

class Destructible {
 public:
  Destructible(btDynamicsWorld& world, const rubble_bundle& opened, const rubble_settings& settings,
               const rubble_options& options);
  Destructible(const Destructible&) = delete;
  ~Destructible() { clear(); }

  /// Tells the runtime where Bullet has moved each body.
  void report_motion(float seconds);
  /// `passing` has just smashed through, and is not to be stopped by the shards.
  void apply_events(const btCollisionObject* passing = nullptr);

  const rubble_bundle& bundle;
  rubble_instance* instance = nullptr;
  std::vector<std::unique_ptr<Actor>> bodies;  ///< By the runtime's name for them.

  std::function<void(const rubble_event&)> on_event;  ///< For the renderer and the sound engine.
  std::function<void(const Actor&)> on_leaving;       ///< An actor or a chunk of it is going, or is static no longer.

 private:
  void apply(const rubble_event& event, const btCollisionObject* passing);
  void add_standing_chunks(uint32_t part);
  void remove_standing_chunk(uint32_t chunk);
  void add_body(const rubble_event& event);
  void add_to_world(Actor& actor, uint32_t surface, const rubble_pose& pose);
  void set_mass(Actor& actor, const rubble_event& event);
  void remove(std::unique_ptr<Actor>& actor);
  void clear();

  btDynamicsWorld& world_;
  std::vector<uint64_t> memory_;
  float scale_;
  std::vector<std::unique_ptr<Actor>> intact_parts_;
  std::unique_ptr<Actor> standing_;  ///< The standing chunks of the parts that have broken.
  std::vector<bool> is_in_standing_;
  bool standing_has_shrunk_ = false;
};
