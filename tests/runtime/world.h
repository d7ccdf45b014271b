// Stands in for a game: holds a world, follows its events, and fails the test if one makes no sense, an invariant does
// not hold, or memory is not given back.
#pragma once

#include <gmock/gmock.h>
#include <rubble/network.h>

#include <map>
#include <memory>
#include <set>

#include "geometry/vec.h"
#include "runtime/blocks.h"

namespace rubble {

using Bytes = std::vector<uint8_t>;
using Chunks = std::set<uint32_t>;
using Events = std::vector<rubble_event>;

constexpr float kStep = 1.0f / 60;

inline Vec3 as_vec(const rubble_float3& a) { return {a.v[0], a.v[1], a.v[2]}; }
inline rubble_float3 as_floats(const Vec3& a) { return {{float(a.x), float(a.y), float(a.z)}}; }

MATCHER_P(IsAt, expected, "") {
  *result_listener << "is at " << arg.v[0] << ' ' << arg.v[1] << ' ' << arg.v[2];
  return length(as_vec(arg) - expected) < 1e-3;
}
inline auto is_at(double x, double y, double z) { return IsAt(Vec3{x, y, z}); }

inline void expect_within_a_hundredth(const Vec3& found, const Vec3& expected) {
  EXPECT_LT(length(found - expected), 0.01 * length(expected)) << found.x << ' ' << found.y << ' ' << found.z;
}

Events only(const Events& events, rubble_event_type type);

/// Gives dirty memory, and checks that each block comes back with its size.
class Heap {
 public:
  Heap() = default;
  Heap(const Heap&) = delete;
  ~Heap() { EXPECT_EQ(bytes, 0) << "leaked"; }

  rubble_allocator allocator();

  size_t bytes = 0, requests = 0;
  size_t failing_request = SIZE_MAX;

 private:
  std::map<void*, size_t> sizes_;
};

/// A box of the game's own static geometry.
struct Solid {
  Vec3 low, high;
};

inline const Solid kGround{{-1000, -10, -1000}, {1000, 0, 1000}};

class Piece;

class World {
 public:
  /// With no solids the game answers no question about its level. With no allocator it uses `heap`.
  explicit World(std::vector<Solid> level = {}, const rubble_world_settings& wanted = rubble_default_world_settings());
  World(const World&) = delete;
  ~World();

  /// Takes every event, and checks that what they built is what the runtime holds.
  Events drain();

  // Each of these drains.
  Piece& create(const Model& model, const rubble_settings& piece_settings);
  Piece& place(const Model& model, const Vec3& position = {});
  void remove(Piece& piece);
  /// Makes a change to `settings` take effect.
  Events apply_settings();
  Events explode(const Vec3& centre, float force, float radius, const Piece* alone = nullptr);
  Events collide(const std::vector<rubble_contact>& contacts);
  Events advance(float seconds = kStep);
  /// Advances until joins and loads have been worked out.
  Events settle();
  Events receive(const Bytes& message, float delay = 0);
  /// Gives another peer all that this one has to send.
  void tell(World& other);

  /// Empty when there is nothing to send.
  Bytes damage(size_t capacity = 1200) const;
  /// All that rubble_write_damage has to give.
  std::vector<Bytes> all_damage(size_t capacity = 1200) const;
  rubble_status status() const;

  Heap heap;
  std::vector<Solid> solids;
  size_t questions = 0;  ///< That the runtime has asked about the level.
  rubble_world_settings settings;
  rubble_world* handle = nullptr;
  std::vector<Piece*> pieces;
  std::vector<rubble_outcome> outcomes;  ///< Of the last `collide`.

 private:
  std::vector<std::unique_ptr<Piece>> owned_;
};

}  // namespace rubble
