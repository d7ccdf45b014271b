#include "runtime/game.h"

namespace rubble {

Events only(const Events& events, rubble_event_type type) {
  Events chosen;
  for (const rubble_event& event : events)
    if (event.type == type) chosen.push_back(event);
  return chosen;
}

rubble_settings peer_settings(uint32_t peer, uint32_t peer_count) {
  rubble_settings settings = rubble_default_settings();
  settings.id = 40;
  settings.peer = peer;
  settings.peer_count = peer_count;
  return settings;
}

Game::Game(const rubble_bundle& opened, const rubble_settings& settings)
    : bundle(opened), memory_(rubble_instance_size(&opened, &settings) / 8, ~uint64_t{0}) {
  EXPECT_EQ(rubble_create(&instance, &bundle, &settings, memory_.data(), memory_.size() * 8), RUBBLE_OK);
  drain();
}

Game::Game(const Model& model, const rubble_settings& settings)
    : bundle(model.bundle), memory_(rubble_instance_size_with(&bundle, &settings, &model.options) / 8, ~uint64_t{0}) {
  EXPECT_EQ(rubble_create_with(&instance, &bundle, &settings, &model.options, memory_.data(), memory_.size() * 8),
            RUBBLE_OK);
  drain();
}

void Game::follow_new_body(const rubble_event& event) {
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

void Game::follow(const rubble_event& event) {
  switch (event.type) {
    case RUBBLE_EVENT_CLEAR:
      standing = frozen = escaping = cracked_parts = intact_parts = {};
      return bodies.clear();
    case RUBBLE_EVENT_STAND:
    case RUBBLE_EVENT_SWAP: {
      const rubble_span span = row<rubble_part>(bundle.parts, event.part).chunks;
      for (uint32_t index = span.first; index < span.first + span.count; ++index) {
        standing.erase(index);
        if (event.type == RUBBLE_EVENT_STAND || chunk(index).body == RUBBLE_STANDING) standing.insert(index);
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
    case RUBBLE_EVENT_DAMAGE:
    case RUBBLE_EVENT_SOUND:
      EXPECT_TRUE(event.volume >= 0 && event.volume <= 1);
  }
}

Events Game::drain() {
  Events events;
  for (rubble_event event; rubble_next_event(instance, &event);) follow(events.emplace_back(event));
  if (events.empty()) return events;
  std::vector<uint32_t> followed(bundle.chunks.count, RUBBLE_NONE), held(bundle.chunks.count);
  for (const uint32_t index : standing) followed[index] = RUBBLE_STANDING;
  for (const auto& [body, chunks] : bodies)
    for (const uint32_t index : chunks) followed[index] = body;
  for (uint32_t index = 0; index < held.size(); ++index) held[index] = chunk(index).body;
  EXPECT_EQ(followed, held);
  EXPECT_EQ(status().standing, standing.size());
  EXPECT_EQ(status().bodies, bodies.size());
  return events;
}

Events Game::destroy(uint32_t index) {
  EXPECT_EQ(rubble_damage(instance, index, INFINITY), RUBBLE_OK);
  return drain();
}

Events Game::shoot(uint32_t index, float joules, const Vec3& impulse) {
  const rubble_bullet bullet{index, chunk(index).pose.position, as_floats(impulse), joules};
  EXPECT_EQ(rubble_shoot(instance, &bullet), RUBBLE_OK);
  return drain();
}

Events Game::collide(uint32_t index, float impulse, rubble_cause cause, float radius) {
  const rubble_impact impact{index, cause, chunk(index).pose.position, {{0, 0, -impulse}}, radius};
  EXPECT_EQ(rubble_collide(instance, &impact, nullptr), RUBBLE_OK);
  return drain();
}

Events Game::explode(const Vec3& centre, float force, float radius) {
  const rubble_blast blast{as_floats(centre), force, radius};
  EXPECT_EQ(rubble_explode(instance, &blast), RUBBLE_OK);
  return drain();
}

Events Game::move(uint32_t body, const Vec3& position, const Vec3& velocity) {
  const rubble_motion motion{{as_floats(position), {{0, 0, 0, 1}}}, as_floats(velocity)};
  EXPECT_EQ(rubble_move(instance, body, &motion), RUBBLE_OK);
  return drain();
}

Events Game::land(uint32_t body, uint32_t on_chunk, uint64_t other) {
  const Vec3 below = as_vec(chunk(body).pose.position) - Vec3{0, 0.5, 0};
  const rubble_contact contact{as_floats(below), {{0, 1, 0}}, 0, on_chunk, other};
  EXPECT_EQ(rubble_touch(instance, body, &contact, 1), RUBBLE_OK);
  return drain();
}

Events Game::advance(float seconds) {
  EXPECT_EQ(rubble_advance(instance, seconds), RUBBLE_OK);
  return drain();
}

Events Game::settle() {
  for (int step = 0; step < 600 && status().is_settling; ++step) rubble_advance(instance, 1.0f / 60);
  EXPECT_FALSE(status().is_settling);
  return drain();
}

Events Game::receive(const Bytes& message, float delay) {
  EXPECT_EQ(rubble_receive(instance, message.data(), message.size(), delay), RUBBLE_OK);
  return drain();
}

Bytes Game::damage(size_t capacity) {
  Bytes bytes(capacity);
  size_t size = 0;
  EXPECT_EQ(rubble_write_damage(instance, bytes.data(), bytes.size(), &size), RUBBLE_OK);
  return {bytes.data(), bytes.data() + size};
}

std::vector<Bytes> Game::all_damage(size_t capacity) {
  std::vector<Bytes> messages;
  for (Bytes message; !(message = damage(capacity)).empty();) messages.push_back(message);
  return messages;
}

std::vector<Bytes> Game::packets(rubble_message_type type, size_t capacity) const {
  std::vector<Bytes> messages;
  Bytes bytes(capacity);
  uint32_t cursor = 0;
  size_t size = 0;
  while (rubble_write_packet(instance, type, &cursor, bytes.data(), capacity, &size) == RUBBLE_OK && size > 0)
    messages.emplace_back(bytes.data(), bytes.data() + size);
  EXPECT_EQ(size, 0);
  return messages;
}

rubble_status Game::status() const {
  rubble_status status{.size = sizeof status};
  EXPECT_EQ(rubble_get_status(instance, &status), RUBBLE_OK);
  return status;
}

rubble_bond_state Game::bond(uint32_t chunk, uint32_t higher_chunk) const {
  uint32_t index = 0;
  while (index < bundle.bonds.count &&
         std::to_array(row<rubble_bond>(bundle.bonds, index).chunks) != std::array{chunk, higher_chunk})
    ++index;
  rubble_bond_state state{.size = sizeof state};
  EXPECT_EQ(rubble_get_bond(instance, index, &state), RUBBLE_OK);
  return state;
}

Bytes Game::whole_state(decltype(rubble_write_snapshot) write) const {
  size_t size = 0;
  EXPECT_EQ(write(instance, nullptr, 0, &size), RUBBLE_ERROR_TOO_SMALL);
  Bytes bytes(size);
  EXPECT_EQ(write(instance, bytes.data(), bytes.size(), &size), RUBBLE_OK);
  return bytes;
}

rubble_chunk_state Game::chunk(uint32_t index) const {
  rubble_chunk_state state{};
  EXPECT_EQ(rubble_get_chunk(instance, index, &state), RUBBLE_OK);
  return state;
}

Chunks Game::broken() const {
  Chunks chunks;
  for (uint32_t index = 0; index < bundle.chunks.count; ++index)
    if (chunk(index).broken) chunks.insert(index);
  return chunks;
}

void expect_same_state(const Game& a, const Game& b) {
  EXPECT_EQ(a.standing, b.standing);
  EXPECT_EQ(a.bodies, b.bodies);
  EXPECT_EQ(a.broken(), b.broken());
  EXPECT_EQ(a.cracked_parts, b.cracked_parts);
  EXPECT_EQ(a.intact_parts, b.intact_parts);
  for (uint32_t chunk = 0; chunk < a.bundle.chunks.count; ++chunk)
    EXPECT_EQ(a.chunk(chunk).health, b.chunk(chunk).health);
}

}  // namespace rubble
