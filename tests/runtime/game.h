// Stands in for a game: holds an instance, follows its events, and fails the test if one makes no sense.
#pragma once

#include <gmock/gmock.h>
#include <rubble/network.h>

#include <map>
#include <set>

#include "geometry/vec.h"
#include "runtime/blocks.h"

namespace rubble {

using Bytes = std::vector<uint8_t>;
using Chunks = std::set<uint32_t>;
using Events = std::vector<rubble_event>;

inline Vec3 as_vec(const rubble_float3& a) { return {a.v[0], a.v[1], a.v[2]}; }
inline rubble_float3 as_floats(const Vec3& a) { return {{float(a.x), float(a.y), float(a.z)}}; }

MATCHER_P(IsAt, expected, "") { return length(as_vec(arg) - expected) < 1e-3; }
inline auto is_at(double x, double y, double z) { return IsAt(Vec3{x, y, z}); }

Events only(const Events& events, rubble_event_type type);
rubble_settings peer_settings(uint32_t peer, uint32_t peer_count = 4);

class Game {
 public:
  explicit Game(const rubble_bundle& opened, const rubble_settings& settings = rubble_default_settings());
  /// With the model's options.
  explicit Game(const Model& model, const rubble_settings& settings = rubble_default_settings());
  Game(const Game&) = delete;

  /// Takes every event, and checks that what they built is what the runtime holds.
  Events drain();

  // Each of these drains.
  Events destroy(uint32_t chunk);
  Events shoot(uint32_t chunk, float joules, const Vec3& impulse = {0, 0, -8});
  Events collide(uint32_t chunk, float impulse, rubble_cause cause = RUBBLE_CAUSE_STRUCK, float radius = 0.1f);
  Events explode(const Vec3& centre, float force, float radius);
  Events move(uint32_t body, const Vec3& position, const Vec3& velocity = {});
  /// Flat on its lowest face, on a chunk or on the game's own thing number `other`.
  Events land(uint32_t body, uint32_t chunk = RUBBLE_NONE, uint64_t other = 0);
  Events advance(float seconds);
  /// Advances until the loads have been worked out.
  Events settle();
  Events receive(const Bytes& message, float delay = 0);

  /// Empty when there is nothing to send.
  Bytes damage(size_t capacity = 1200);
  Bytes correction() const { return whole_state(rubble_write_correction); }
  Bytes snapshot() const { return whole_state(rubble_write_snapshot); }
  /// All that rubble_write_damage has to give.
  std::vector<Bytes> all_damage(size_t capacity = 1200);
  std::vector<Bytes> packets(rubble_message_type type, size_t capacity = 1200) const;

  rubble_status status() const;
  rubble_bond_state bond(uint32_t chunk, uint32_t higher_chunk) const;
  rubble_chunk_state chunk(uint32_t index) const;
  Chunks broken() const;

  const rubble_bundle& bundle;
  rubble_instance* instance = nullptr;
  Chunks standing, frozen, escaping, cracked_parts, intact_parts;
  std::map<uint32_t, Chunks> bodies;

 private:
  void follow(const rubble_event& event);
  void follow_new_body(const rubble_event& event);
  Bytes whole_state(decltype(rubble_write_snapshot) write) const;

  std::vector<uint64_t> memory_;
};

void expect_same_state(const Game& a, const Game& b);

}  // namespace rubble
