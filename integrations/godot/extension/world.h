// SPDX-License-Identifier: MIT
#pragma once

#include <deque>
#include <unordered_map>

#include "contact_filter.h"
#include "cues.h"
#include "level.h"
#include "piece.h"

namespace rubble_godot {

/// A notice that is no event of the runtime's.
inline constexpr uint32_t kSettledNotice = 1000;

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
  /// The first half of that, which leaves static bodies as they are. Each change to one costs as much as all its
  /// shapes.
  void take_events(const Passer& passer);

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
  /// A standing chunk may need other colliders.
  void note_reshaped(Piece& piece, uint32_t chunk);
  /// What stands of it, or its cover, has changed.
  void note_unsettled(Piece& piece) { unsettled_.emplace(piece.node, &piece); }
  void vacate(const Vector3& centre, float radius) { vacated_.add(centre, radius); }
  void forget(Piece& piece);

  EngineBody* find_body(Rid rid) const;
  /// For a loose chip: the first thing on a line that is the game's and static, or frozen debris.
  bool stops(const Vector3& from, const Vector3& to, rubble_ray_hit& hit);
  /// It has gone or moved, so what lies on it falls.
  void wake(uint64_t thing);
  /// Whether a thing that a ray has met keeps its place whatever lands on it.
  bool is_firm(const Level::Hit& hit) const;
  Vector3 up() const { return -unit(settings_.gravity); }

  rubble_world* runtime = nullptr;  ///< The runtime refuses null, so a call before `create` is harmless.
  bool is_jolt = false;
  Level level;
  int64_t mask = 0;  ///< Of all its pieces together.
  double time = 0;
  std::unordered_map<const rubble_instance*, Piece*> pieces;
  std::unordered_map<uint64_t, EngineBody*> bodies;  ///< By RID.
  std::vector<LooseBody*> moving;                    ///< Those that have a rigid body.
  std::unordered_set<uint64_t> supports;             ///< The things that debris or chips may lie on.
  ContactFilter filter{*this};
  Cues cues;

 private:
  void add_notice(const Piece& piece, uint32_t type, const auto&... arguments);
  void notice_settled();
  void reshape_some();
  void notice(Piece& piece, const rubble_event& event);

  rubble_world_settings settings_ = rubble_default_world_settings();
  std::map<int64_t, Piece*> changed_, edited_, unsettled_;  ///< By node, for an order that is the same in each run.
  std::unordered_map<Piece*, double> fading_until_;
  std::deque<std::pair<Piece*, uint32_t>> reshaped_;
  size_t shapes_to_make_ = 0;  ///< For those, in this step.
  std::vector<Array> notices_;
  Bounds vacated_;
  bool has_stepped_ = false;  ///< Since events were last applied.
};

}  // namespace rubble_godot
