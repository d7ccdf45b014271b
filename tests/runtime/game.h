// What a game holds of one instance, and what it does to it.
#pragma once

#include "runtime/world.h"

namespace rubble {

/// A thing of the game's that flies at a chunk.
struct Striker {
  float mass, speed;
  float half_size = 0;  ///< Of its box. At 0 it is a point.
  Vec3 direction{0, 0, -1};
  bool is_remote = false;
};

constexpr Striker kCracker{20, 6};  // 120 N s and 360 J: it cracks a stone block.
constexpr Striker kSmasher{40, 8};  // 320 N s and 1,280 J: it breaks one off.
constexpr float kNoLoads = 1e9f;    // A sturdiness.

constexpr rubble_float4 kUnturned{{0, 0, 0, 1}}, kHalfTurn{{0, 1, 0, 0}};
constexpr rubble_float4 kQuarterTurn{{0, 0.70710678f, 0, 0.70710678f}};  // From +X to -Z.

rubble_settings placed_at(const Vec3& position, const rubble_float4& rotation = kUnturned,
                          const Vec3& scale = {1, 1, 1});

enum class ChipPlace : uint8_t { in_chunk, flying, resting, gone };

class Piece {
 public:
  Piece(World& in, const Model& model, const rubble_settings& wanted);
  Piece(const Piece&) = delete;

  // Each of these drains the world.
  Events destroy(uint32_t chunk);
  Events destroy_all();
  Events hurt(uint32_t chunk, float joules);
  Events shoot(uint32_t chunk, float joules, const Vec3& impulse = {0, 0, -8});
  Events shoot_at(const Vec3& point, float joules, const Vec3& impulse = {0, 0, -8});
  Events strike(uint32_t chunk, const Striker& striker);
  /// The chunk's own body flies along +Z into something of the game's that stays still.
  Events crash(uint32_t chunk, float speed);
  Events move(uint32_t body, const Vec3& position, const Vec3& velocity = {});
  /// Flat on its lowest face, on a chunk or on the game's own thing number `other`.
  Events land(uint32_t body, uint32_t chunk = RUBBLE_NONE, uint64_t other = 0);
  Events land_on(uint32_t body, const Piece& under, uint32_t chunk);
  Events discard(uint32_t body);
  Events set_load(uint32_t chunk, const Vec3& point, const Vec3& force);
  Events place(const Vec3& position, const Vec3& velocity = {}, const Vec3& spin = {});
  /// Makes a change to `settings` take effect.
  Events apply_settings();
  Events reset();
  Events load(const Bytes& snapshot);

  /// On the face of the chunk that the striker flies at. Each has a number of its own, so none is taken for a repeat.
  rubble_contact contact_with(uint32_t chunk, const Striker& striker);
  /// Under the middle of a chunk.
  rubble_contact floor_under(uint32_t chunk) const;

  Bytes correction() const { return packets(RUBBLE_MESSAGE_CORRECTION, 1 << 16).at(0); }
  Bytes snapshot() const;
  std::vector<Bytes> packets(rubble_message_type type, size_t capacity = 1200) const;

  rubble_status status() const;
  rubble_bond_state bond(uint32_t chunk, uint32_t higher_chunk) const;
  std::vector<rubble_join> joins() const;
  rubble_chunk_state chunk(uint32_t index) const;
  /// Those that are in this place.
  Chunks chips(ChipPlace place) const;
  /// Those that their chunks have lost.
  Chunks lost_chips() const;
  /// The colliders that a chunk stands with.
  Chunks shape(uint32_t chunk) const;
  Chunks broken() const;
  Chunks anchors() const;
  bool is_whole() const { return standing.size() == bundle.chunks.count; }
  bool ignores(uint32_t chunk, const Piece& other, uint32_t other_chunk) const {
    return rubble_ignores_contact(instance, chunk, other.instance, other_chunk) != 0;
  }

  void follow(const rubble_event& event);
  void expect_up_to_date() const;

  World& world;
  const rubble_bundle& bundle;
  rubble_settings settings;
  rubble_instance* instance = nullptr;
  Chunks standing, frozen, escaping, fading, cracked_parts, intact_parts;
  std::map<uint32_t, Chunks> bodies;
  std::map<uint32_t, rubble_event> chip_moves;  ///< The last of each chip that is out of its chunk.
  std::map<uint32_t, Chunks> shapes;            ///< As last told, of chunks whose parts are not intact.

 private:
  void follow_new_body(const rubble_event& event);
  Events after(rubble_result result);

  uint64_t next_striker_ = 1000;
};

struct Settings {
  rubble_world_settings world = rubble_default_world_settings();
  rubble_settings instance = rubble_default_settings();
};

/// For instance 40, as the stored messages are.
Settings peer_settings(uint32_t peer, uint32_t peer_count = 4);
Settings with_sturdiness(float sturdiness, Settings settings = {});

struct OwnWorld {
  World own_world;
};

/// One piece, alone in a world.
class Game : OwnWorld, public Piece {
 public:
  explicit Game(const Model& model, const Settings& wanted = {})
      : OwnWorld{World({}, wanted.world)}, Piece(own_world, model, wanted.instance) {}

  Events drain() { return world.drain(); }
  Events explode(const Vec3& centre, float force, float radius) { return world.explode(centre, force, radius); }
  Events advance(float seconds) { return world.advance(seconds); }
  Events settle() { return world.settle(); }
  Events receive(const Bytes& message, float delay = 0) { return world.receive(message, delay); }
  Bytes damage(size_t capacity = 1200) { return world.damage(capacity); }
  std::vector<Bytes> all_damage(size_t capacity = 1200) { return world.all_damage(capacity); }
};

void expect_same_state(const Piece& a, const Piece& b);
void expect_same_state(const World& a, const World& b);

}  // namespace rubble
