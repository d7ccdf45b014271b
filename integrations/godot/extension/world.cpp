// SPDX-License-Identifier: MIT
#include "world.h"

#include "contacts.h"

namespace rubble_godot {

rubble_result World::create(uint32_t peer, uint32_t peer_count) {
  if (runtime) return RUBBLE_ERROR_ARGUMENT;
  settings_.peer = peer;
  settings_.peer_count = peer_count;
  settings_.level.user = this;
  settings_.level.touches = [](void* user, const rubble_instance* instance, const Vector3* points, uint32_t count) {
    const World& world = *static_cast<World*>(user);
    return int{world.level.touches.call<bool>(world.pieces.at(instance)->node, PackedVector3Array({points, count}))};
  };
  settings_.level.shields = [](void* user, Vector3 from, Vector3 to) {
    return int{static_cast<World*>(user)->level.shields.call<bool>(from, to)};
  };
  return rubble_create_world(&runtime, &settings_);
}

rubble_result World::configure(const Vector3& gravity, uint32_t most_debris) {
  if (length(gravity - settings_.gravity) == 0 && most_debris == settings_.most_debris) return RUBBLE_OK;
  settings_.gravity = gravity;
  settings_.most_debris = most_debris;
  return rubble_set_world_settings(runtime, &settings_);
}

void World::step(float seconds) {
  time += seconds;
  std::vector<GDExtensionObjectPtr> states(moving.size());
  for (size_t i = 0; i < moving.size(); ++i) states[i] = moving[i]->follow(seconds);
  report_contacts(*this, states);
  rubble_advance(runtime, seconds);
  std::erase_if(fading_until_, [this](const auto& entry) {
    note_change(*entry.first);
    return time > entry.second;
  });
}

void World::apply_events(const Passer& passer) {
  for (rubble_event event; rubble_next_event(runtime, &event);) {
    Piece& piece = *static_cast<Piece*>(event.user);
    piece.apply(event);
    notice(piece, event);
    cues.note(piece.node, piece.bundle(), piece.scale, event);
    if (event.type == RUBBLE_EVENT_SOUND || event.type == RUBBLE_EVENT_DAMAGE) continue;
    note_edit(piece);
    note_change(piece);
    if (event.type == RUBBLE_EVENT_BREAK) piece.find_body(event.body)->let_pass(passer);
  }
  filter.commit();
  for (const auto& [node, piece] : std::exchange(edited_, {})) piece->commit();
}

void World::notice(const Piece& piece, const rubble_event& event) {
  const auto add = [&](rubble_event_type type, const auto&... arguments) {
    Array& notice = notices_.emplace_back(2 + sizeof...(arguments));
    int64_t index = 0;
    notice.set(index++, piece.node);
    notice.set(index++, uint32_t{type});
    (notice.set(index++, arguments), ...);
  };
  const Vector3& position = event.motion.pose.position;
  if (event.type == RUBBLE_EVENT_CLEAR) add(event.type);
  if (event.type == RUBBLE_EVENT_CRACK) add(event.type, rubble_text(&piece.bundle(), piece.part_row(event.part).name));
  if (event.type == RUBBLE_EVENT_DAMAGE) add(event.type, event.chunk, position, event.lost);
  if (event.type == RUBBLE_EVENT_BREAK) add(event.type, event.body, position);
  if (event.type == RUBBLE_EVENT_FALL) add(event.type, PackedInt32Array(piece.find_body(event.body)->chunks), position);
  const bool sounds = event.type == RUBBLE_EVENT_SOUND || (event.type == RUBBLE_EVENT_BREAK && event.loudness > 0);
  if (sounds && *event.clip) add(RUBBLE_EVENT_SOUND, event.clip, position, event.loudness);
}

PackedInt64Array World::take_changed_nodes() {
  std::vector<int64_t> nodes;
  for (const auto& [node, piece] : std::exchange(changed_, {})) nodes.push_back(node);
  return PackedInt64Array(nodes);
}

/// Jolt lets a body sleep on in mid-air when the shape under it goes.
Aabb World::take_vacated() {
  if (!vacated_) return {};
  const auto [low, high] = *std::exchange(vacated_, std::nullopt);
  for (const LooseBody* body : moving) {
    bool is_near = true;
    for (int axis = 0; axis < 3; ++axis) {
      const float centre = body->motion.pose.position.v[axis];
      is_near = is_near && centre + body->radius >= low.v[axis] && centre - body->radius <= high.v[axis];
    }
    if (is_near && body->is_asleep()) body->engine->set_state(physics::kSleeping, false);
  }
  return {low, high - low};
}

void World::vacate(const Vector3& centre, float radius) {
  if (!vacated_) vacated_ = {centre, centre};
  for (int axis = 0; axis < 3; ++axis) {
    vacated_->low.v[axis] = std::min(vacated_->low.v[axis], centre.v[axis] - radius);
    vacated_->high.v[axis] = std::max(vacated_->high.v[axis], centre.v[axis] + radius);
  }
}

void World::forget(Piece& piece) {
  pieces.erase(piece.instance);
  changed_.erase(piece.node);
  edited_.erase(piece.node);
  fading_until_.erase(&piece);
}

EngineBody* World::find_body(Rid rid) const {
  const auto entry = bodies.find(rid.id);
  return entry == bodies.end() ? nullptr : entry->second;
}

}  // namespace rubble_godot
