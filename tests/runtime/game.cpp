#include "runtime/game.h"

#include <rubble/drawing.h>

namespace rubble {

rubble_settings placed_at(const Vec3& position, const rubble_float4& rotation, const Vec3& scale) {
  rubble_settings settings = rubble_default_settings();
  settings.pose = {as_floats(position), rotation};
  settings.scale = as_floats(scale);
  return settings;
}

Settings peer_settings(uint32_t peer, uint32_t peer_count) {
  Settings settings;
  settings.instance.id = 40;
  settings.world.peer = peer;
  settings.world.peer_count = peer_count;
  return settings;
}

Settings with_sturdiness(float sturdiness, Settings settings) {
  settings.instance.sturdiness = sturdiness;
  return settings;
}

Piece::Piece(World& in, const Model& model, const rubble_settings& wanted)
    : world(in), bundle(model.bundle), settings(wanted) {
  settings.user = this;
  world.pieces.push_back(this);
  after(rubble_create(world.handle, &bundle, &settings, &instance));
}

void Piece::follow_new_body(const rubble_event& event) {
  EXPECT_FALSE(bodies.contains(event.body));
  Chunks& chunks = bodies[event.body];
  for (uint32_t index = event.body; index != RUBBLE_NONE; index = chunk(index).next) {
    chunks.insert(index);
    standing.erase(index);
    const uint32_t part = row<rubble_chunk>(bundle.chunks, index).part;
    if (event.type == RUBBLE_EVENT_SPAWN) intact_parts.insert(part);
    EXPECT_EQ(intact_parts.contains(part), event.type == RUBBLE_EVENT_SPAWN);
    EXPECT_EQ(chunk(index).broken, event.type == RUBBLE_EVENT_BREAK);
  }
  EXPECT_EQ(*chunks.begin(), event.body);
}

void Piece::follow(const rubble_event& event) {
  EXPECT_EQ(event.instance, instance);
  switch (event.type) {
    case RUBBLE_EVENT_CLEAR:
      standing = frozen = escaping = fading = cracked_parts = intact_parts = {};
      shapes.clear();
      chip_moves.clear();
      return bodies.clear();
    case RUBBLE_EVENT_STAND:
    case RUBBLE_EVENT_SWAP: {
      const rubble_span span = row<rubble_part>(bundle.parts, event.part).chunks;
      for (uint32_t index = span.first; index < span.first + span.count; ++index) {
        standing.erase(index);
        if (event.type == RUBBLE_EVENT_STAND || chunk(index).body == RUBBLE_STANDING) standing.insert(index);
        if (event.type == RUBBLE_EVENT_SWAP) shapes[index] = shape(index);
      }
      intact_parts.erase(event.part);
      if (event.type == RUBBLE_EVENT_STAND) intact_parts.insert(event.part);
      return;
    }
    case RUBBLE_EVENT_CRACK:
      EXPECT_TRUE(cracked_parts.insert(event.part).second);
      return;
    case RUBBLE_EVENT_REMOVE:
      frozen.erase(event.body);
      escaping.erase(event.body);
      fading.erase(event.body);
      EXPECT_EQ(bodies.erase(event.body), 1);
      return;
    case RUBBLE_EVENT_SPAWN:
    case RUBBLE_EVENT_BREAK:
    case RUBBLE_EVENT_FALL:
      return follow_new_body(event);
    case RUBBLE_EVENT_FREEZE:
      frozen.insert(event.body);
      EXPECT_TRUE(bodies.contains(event.body));
      return;
    case RUBBLE_EVENT_WAKE:
      EXPECT_EQ(frozen.erase(event.body), 1);
      return;
    case RUBBLE_EVENT_ESCAPE:
      EXPECT_TRUE(bodies.contains(event.body) && escaping.insert(event.body).second);
      return;
    case RUBBLE_EVENT_ESCAPED:
      EXPECT_EQ(escaping.erase(event.body), 1);
      return;
    case RUBBLE_EVENT_MOVE:
    case RUBBLE_EVENT_PUSH:
      EXPECT_TRUE(bodies.contains(event.body) && !frozen.contains(event.body));
      return;
    case RUBBLE_EVENT_FADE:
      EXPECT_TRUE(bodies.contains(event.body) && fading.insert(event.body).second && event.seconds >= 0);
      return;
    case RUBBLE_EVENT_PARTED:
      EXPECT_TRUE(bodies.contains(event.body));
      return;
    case RUBBLE_EVENT_DAMAGE:
      EXPECT_TRUE(event.lost > 0 && event.lost <= 1);
      return;
    case RUBBLE_EVENT_CHIP:
      EXPECT_TRUE(chunk(event.chunk).chipped > 0 && event.body != RUBBLE_NONE);
      EXPECT_FALSE(intact_parts.contains(event.part));
      return;
    case RUBBLE_EVENT_SHATTER:
      standing.erase(event.chunk);
      EXPECT_TRUE(chunk(event.chunk).chipped == 1 && !bodies.contains(event.chunk));
      return;
    case RUBBLE_EVENT_RESHAPE:
      EXPECT_TRUE(standing.contains(event.chunk) && shapes.contains(event.chunk));
      shapes[event.chunk] = shape(event.chunk);
      return;
    case RUBBLE_EVENT_CHIP_MOVE:
      EXPECT_TRUE(event.size >= 0 && event.size <= 1);
      chip_moves[event.chip] = event;
      return;
    case RUBBLE_EVENT_SOUND:
      EXPECT_TRUE(event.loudness >= 0 && event.loudness <= 1);
  }
}

void Piece::expect_up_to_date() const {
  std::vector<uint32_t> followed(bundle.chunks.count, RUBBLE_NONE), held(bundle.chunks.count);
  for (const uint32_t index : standing) followed[index] = RUBBLE_STANDING;
  for (const auto& [body, chunks] : bodies)
    for (const uint32_t index : chunks) followed[index] = body;
  for (uint32_t index = 0; index < held.size(); ++index) held[index] = chunk(index).body;
  EXPECT_EQ(followed, held);
  for (const auto& [index, colliders] : shapes) {
    if (bundle.chips.count == 0 || !standing.contains(index)) continue;
    EXPECT_EQ(colliders, shape(index)) << index;
  }
  EXPECT_EQ(status().standing, standing.size());
  EXPECT_EQ(status().bodies, bodies.size());
}

Events Piece::after(rubble_result result) {
  EXPECT_EQ(result, RUBBLE_OK);
  return world.drain();
}

Events Piece::destroy(uint32_t index) { return hurt(index, INFINITY); }

Events Piece::destroy_all() {
  for (const uint32_t index : standing) EXPECT_EQ(rubble_damage(instance, index, INFINITY), RUBBLE_OK);
  return world.drain();
}

Events Piece::hurt(uint32_t index, float joules) { return after(rubble_damage(instance, index, joules)); }

Events Piece::shoot(uint32_t index, float joules, const Vec3& impulse) {
  const rubble_bullet bullet{index, chunk(index).pose.position, as_floats(impulse), joules};
  return after(rubble_shoot(instance, &bullet));
}

Events Piece::shoot_at(const Vec3& point, float joules, const Vec3& impulse) {
  const rubble_bullet bullet{RUBBLE_NONE, as_floats(point), as_floats(impulse), joules};
  return after(rubble_shoot(instance, &bullet));
}

rubble_contact Piece::contact_with(uint32_t index, const Striker& striker) {
  const Vec3 point = as_vec(chunk(index).pose.position) - striker.direction * (0.5 * std::abs(settings.scale.v[2]));
  const float half = striker.half_size;
  rubble_contact contact{.instance = instance,
                         .chunk = index,
                         .other_chunk = RUBBLE_NONE,
                         .point = as_floats(point),
                         .normal = as_floats(striker.direction),
                         .speed = striker.speed,
                         .is_remote = striker.is_remote,
                         .other = next_striker_++,
                         .other_mass = striker.mass};
  if (half > 0) contact.other_box = {{as_floats(point - striker.direction * half), kUnturned}, {{half, half, half}}};
  return contact;
}

rubble_contact Piece::floor_under(uint32_t index) const {
  return {.instance = instance,
          .chunk = index,
          .other_chunk = RUBBLE_NONE,
          .point = as_floats(as_vec(chunk(index).pose.position) - Vec3{0, 0.5 * std::abs(settings.scale.v[1]), 0}),
          .normal = {{0, 1, 0}}};
}

Events Piece::strike(uint32_t index, const Striker& striker) { return world.collide({contact_with(index, striker)}); }

Events Piece::crash(uint32_t index, float speed) { return strike(index, {0, speed}); }

Events Piece::move(uint32_t body, const Vec3& position, const Vec3& velocity) {
  const rubble_motion motion{{as_floats(position), kUnturned}, as_floats(velocity)};
  return after(rubble_move(instance, body, &motion));
}

Events Piece::land(uint32_t body, uint32_t on_chunk, uint64_t other) {
  if (on_chunk != RUBBLE_NONE) return land_on(body, *this, on_chunk);
  rubble_contact contact = floor_under(body);
  contact.other = other;
  return world.collide({contact});
}

Events Piece::land_on(uint32_t body, const Piece& under, uint32_t on_chunk) {
  rubble_contact contact = floor_under(body);
  contact.other_instance = under.instance;
  contact.other_chunk = on_chunk;
  return world.collide({contact});
}

Events Piece::discard(uint32_t body) { return after(rubble_discard(instance, body)); }

Events Piece::set_load(uint32_t index, const Vec3& point, const Vec3& force) {
  return after(rubble_set_load(instance, index, as_floats(point), as_floats(force)));
}

Events Piece::place(const Vec3& position, const Vec3& velocity, const Vec3& spin) {
  settings.pose.position = as_floats(position);
  const rubble_motion motion{settings.pose, as_floats(velocity), as_floats(spin)};
  return after(rubble_place(instance, &motion));
}

Events Piece::apply_settings() { return after(rubble_set_settings(instance, &settings)); }

Events Piece::reset() { return after(rubble_reset(instance)); }

Events Piece::load(const Bytes& saved) { return after(rubble_load(instance, saved.data(), saved.size())); }

Bytes Piece::snapshot() const {
  size_t size = 0;
  EXPECT_EQ(rubble_write_snapshot(instance, nullptr, 0, &size), RUBBLE_ERROR_TOO_SMALL);
  Bytes bytes(size);
  EXPECT_EQ(rubble_write_snapshot(instance, bytes.data(), bytes.size(), &size), RUBBLE_OK);
  return bytes;
}

std::vector<Bytes> Piece::packets(rubble_message_type type, size_t capacity) const {
  std::vector<Bytes> messages;
  Bytes bytes(capacity);
  uint32_t cursor = 0;
  size_t size = 0;
  while (rubble_write_packet(instance, type, &cursor, bytes.data(), capacity, &size) == RUBBLE_OK && size > 0)
    messages.emplace_back(bytes.data(), bytes.data() + size);
  EXPECT_EQ(size, 0);
  return messages;
}

rubble_status Piece::status() const {
  rubble_status status{};
  EXPECT_EQ(rubble_get_status(world.handle, instance, &status), RUBBLE_OK);
  return status;
}

rubble_bond_state Piece::bond(uint32_t chunk, uint32_t higher_chunk) const {
  uint32_t index = 0;
  while (index < bundle.bonds.count &&
         std::to_array(row<rubble_bond>(bundle.bonds, index).chunks) != std::array{chunk, higher_chunk})
    ++index;
  rubble_bond_state state{};
  EXPECT_EQ(rubble_get_bond(instance, index, &state), RUBBLE_OK);
  return state;
}

rubble_chunk_state Piece::chunk(uint32_t index) const {
  rubble_chunk_state state{};
  EXPECT_EQ(rubble_get_chunk(instance, index, &state), RUBBLE_OK);
  return state;
}

Chunks Piece::chips(ChipPlace place) const {
  Chunks found;
  for (uint32_t index = 0; index < bundle.chips.count; ++index) {
    const auto told = chip_moves.find(index);
    ChipPlace own = ChipPlace::gone;
    if (told == chip_moves.end() && chunk(row<rubble_chip>(bundle.chips, index).chunk).body != RUBBLE_NONE)
      own = ChipPlace::in_chunk;
    if (told != chip_moves.end() && told->second.size > 0)
      own = told->second.rests ? ChipPlace::resting : ChipPlace::flying;
    if (own == place) found.insert(index);
  }
  return found;
}

Chunks Piece::lost_chips() const {
  Chunks found = chips(ChipPlace::gone);
  for (const auto& [index, move] : chip_moves) found.insert(index);
  return found;
}

Chunks Piece::shape(uint32_t index) const {
  size_t count = 0;
  rubble_write_standing_shape(instance, index, nullptr, 0, &count);
  std::vector<rubble_child_shape> children(count);
  EXPECT_EQ(rubble_write_standing_shape(instance, index, children.data(), count, &count), RUBBLE_OK);
  Chunks colliders;
  for (const rubble_child_shape& child : children) colliders.insert(child.collider);
  return colliders;
}

Chunks Piece::broken() const {
  Chunks chunks;
  for (uint32_t index = 0; index < bundle.chunks.count; ++index)
    if (chunk(index).broken) chunks.insert(index);
  return chunks;
}

Chunks Piece::anchors() const {
  Chunks chunks;
  for (uint32_t index = 0; index < bundle.chunks.count; ++index)
    if (chunk(index).is_anchor) chunks.insert(index);
  return chunks;
}

std::vector<rubble_join> Piece::joins() const {
  std::vector<rubble_join> found(rubble_list_joins(instance, nullptr, 0));
  EXPECT_EQ(rubble_list_joins(instance, found.data(), found.size()), found.size());
  return found;
}

void expect_same_state(const Piece& a, const Piece& b) {
  EXPECT_EQ(a.standing, b.standing);
  EXPECT_EQ(a.bodies, b.bodies);
  EXPECT_EQ(a.broken(), b.broken());
  EXPECT_EQ(a.lost_chips(), b.lost_chips());
  EXPECT_EQ(a.cracked_parts, b.cracked_parts);
  EXPECT_EQ(a.intact_parts, b.intact_parts);
  for (uint32_t chunk = 0; chunk < a.bundle.chunks.count; ++chunk)
    EXPECT_EQ(a.chunk(chunk).health, b.chunk(chunk).health);
}

void expect_same_state(const World& a, const World& b) {
  ASSERT_EQ(a.pieces.size(), b.pieces.size());
  for (size_t piece = 0; piece < a.pieces.size(); ++piece) {
    SCOPED_TRACE("piece " + std::to_string(piece));
    expect_same_state(*a.pieces[piece], *b.pieces[piece]);
  }
}

}  // namespace rubble
