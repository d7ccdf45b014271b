// SPDX-License-Identifier: MIT
#pragma once

#include <unordered_map>

#include "contact_filter.h"
#include "cues.h"
#include "piece.h"

namespace rubble_godot {

/// What only a script can say of the game's own bodies. internal/level.gd has each one's contract.
struct Level {
  Callable touches, shields, mass_of;
};

/// A rubble_world in one physics space. It outlives its pieces.
class World {
 public:
  World() = default;
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World() { rubble_destroy_world(runtime); }

  rubble_result create(uint32_t peer, uint32_t peer_count);
  rubble_result configure(const Vector3& gravity, uint32_t most_debris);

  /// Call it after each step of the engine, and then apply_events.
  void step(float seconds);
  /// Chunks that break off let `passer` through.
  void apply_events(const Passer& passer);

  /// For the scripts, which may do anything in reply, and so are told once the engine is up to date.
  Array take_notices() { return Array::of(std::exchange(notices_, {})); }
  PackedInt64Array take_changed_nodes();
  /// The bounds of what has gone from its place, which are empty if nothing has.
  Aabb take_vacated();

  /// It may need drawing again.
  void note_change(Piece& piece) { changed_.emplace(piece.node, &piece); }
  /// Its static sets must be committed.
  void note_edit(Piece& piece) { edited_.emplace(piece.node, &piece); }
  void note_fading(Piece& piece, float seconds) { fading_until_[&piece] = time + seconds; }
  void vacate(const Vector3& centre, float radius);
  void forget(Piece& piece);

  EngineBody* find_body(Rid rid) const;
  Vector3 up() const { return -unit(settings_.gravity); }

  rubble_world* runtime = nullptr;  ///< The runtime refuses null, so a call before `create` is harmless.
  Rid space;
  bool is_jolt = false;
  Level level;
  double time = 0;
  std::unordered_map<const rubble_instance*, Piece*> pieces;
  std::unordered_map<uint64_t, EngineBody*> bodies;  ///< By RID.
  std::vector<LooseBody*> moving;                    ///< Those that have a rigid body.
  std::unordered_set<uint64_t> supports;             ///< The game's things that debris may be frozen on.
  ContactFilter filter{*this};
  Cues cues;

 private:
  struct Bounds {
    Vector3 low, high;
  };

  void notice(const Piece& piece, const rubble_event& event);

  rubble_world_settings settings_ = rubble_default_world_settings();
  std::map<int64_t, Piece*> changed_, edited_;  ///< By node, for an order that is the same in each run.
  std::unordered_map<Piece*, double> fading_until_;
  std::vector<Array> notices_;
  std::optional<Bounds> vacated_;
};

}  // namespace rubble_godot
