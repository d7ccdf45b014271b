// SPDX-License-Identifier: MIT
#include "world.h"

#include "contacts.h"

namespace rubble_godot {
namespace {

/// Jolt takes some 40 microseconds over a hull, and the rim of a breach has hundreds of chips. Until its turn comes a
/// chunk keeps its one hull, which has all its chips in it. A bullet's hole has more to spend, so as to open at once.
constexpr size_t kMostChipShapesAStep = 24, kMostChipShapesForABullet = 160;

}  // namespace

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
  settings_.level.stops = [](void* user, Vector3 from, Vector3 to, rubble_ray_hit* hit) {
    return int{static_cast<World*>(user)->stops(from, to, *hit)};
  };
  settings_.level.open_whole = [](void* user, const rubble_instance* instance) -> const rubble_bundle* {
    World& world = *static_cast<World*>(user);
    const std::shared_ptr<Tier> whole = world.pieces.at(instance)->opened->take_whole();
    // The runtime then decodes what is hit, which takes the time that the rim of the breach would have had.
    if (!whole) world.shapes_to_make_ = 0;
    return whole ? &whole->tables : nullptr;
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
  has_stepped_ = true;
  shapes_to_make_ = kMostChipShapesAStep;
  std::vector<GDExtensionObjectPtr> states(moving.size());
  for (size_t i = 0; i < moving.size(); ++i) states[i] = moving[i]->follow(seconds);
  report_contacts(*this, states);
  rubble_advance(runtime, seconds);
  std::erase_if(fading_until_, [this](const auto& entry) {
    note_change(*entry.first);
    return time > entry.second;
  });
}

void World::take_events(const Passer& passer) {
  const Piece* last_with_chips = nullptr;
  for (rubble_event event; rubble_next_event(runtime, &event);) {
    Piece& piece = *static_cast<Piece*>(event.user);
    // There may be thousands of these in a step.
    if (event.type == RUBBLE_EVENT_CHIP_MOVE) {
      piece.chips.follow(event, piece.bundle(), piece.scale, time);
      if (std::exchange(last_with_chips, &piece) != &piece) note_change(piece);
      continue;
    }
    piece.apply(event);
    notice(piece, event);
    cues.note(piece.node, piece.bundle(), piece.scale, event);
    if (event.type == RUBBLE_EVENT_SOUND && event.material != RUBBLE_NONE) shapes_to_make_ = kMostChipShapesForABullet;
    if (event.type == RUBBLE_EVENT_SOUND || event.type == RUBBLE_EVENT_DAMAGE) continue;
    note_edit(piece);
    note_change(piece);
    if (event.type == RUBBLE_EVENT_BREAK) piece.find_body(event.body)->let_pass(passer);
  }
}

void World::apply_events(const Passer& passer) {
  take_events(passer);
  reshape_some();
  filter.commit();
  for (const auto& [node, piece] : std::exchange(edited_, {})) piece->commit();
  if (std::exchange(has_stepped_, false)) notice_settled();
}

void World::note_reshaped(Piece& piece, uint32_t chunk) {
  if (piece.state_of(chunk).chipped > 0)
    reshaped_.emplace_front(&piece, chunk);
  else
    reshaped_.emplace_back(&piece, chunk);
}

void World::reshape_some() {
  for (; !reshaped_.empty() && shapes_to_make_ > 0; reshaped_.pop_front()) {
    const auto [piece, chunk] = reshaped_.front();
    shapes_to_make_ -= std::min(piece->reshape(chunk), shapes_to_make_);
    note_edit(*piece);
  }
}

void World::add_notice(const Piece& piece, uint32_t type, const auto&... arguments) {
  Array& notice = notices_.emplace_back(2 + sizeof...(arguments));
  int64_t index = 0;
  notice.set(index++, piece.node);
  notice.set(index++, type);
  (notice.set(index++, arguments), ...);
}

void World::notice_settled() {
  std::erase_if(unsettled_, [this](const auto& entry) {
    Piece& piece = *entry.second;
    if (!piece.has_settled()) return false;
    add_notice(piece, kSettledNotice, std::exchange(piece.unsettled, {}).aabb());
    return true;
  });
}

void World::notice(Piece& piece, const rubble_event& event) {
  const auto add = [&](rubble_event_type type, const auto&... arguments) { add_notice(piece, type, arguments...); };
  const Vector3& position = event.motion.pose.position;
  if (event.type == RUBBLE_EVENT_CLEAR) add(event.type);
  if (event.type == RUBBLE_EVENT_CRACK) add(event.type, rubble_text(&piece.bundle(), piece.part_row(event.part).name));
  if (event.type == RUBBLE_EVENT_DAMAGE) add(event.type, event.chunk, position, event.lost);
  const bool shatters = event.type == RUBBLE_EVENT_SHATTER, breaks = shatters || event.type == RUBBLE_EVENT_BREAK;
  if ((shatters || event.type == RUBBLE_EVENT_CHIP) && event.mass.volume > 0)
    add(RUBBLE_EVENT_CHIP, event.chunk, position);
  if (const uint32_t chunk = shatters ? event.chunk : event.body; breaks && piece.broken.insert(chunk).second)
    add(RUBBLE_EVENT_BREAK, chunk, position);
  if (event.type == RUBBLE_EVENT_FALL) add(event.type, PackedInt32Array(piece.find_body(event.body)->chunks), position);
  const bool sounds = event.type == RUBBLE_EVENT_SOUND || (breaks && event.loudness > 0);
  if (sounds && *event.clip) add(RUBBLE_EVENT_SOUND, event.clip, position, event.loudness);
}

PackedInt64Array World::take_changed_nodes() {
  std::vector<int64_t> nodes;
  for (const auto& [node, piece] : std::exchange(changed_, {})) nodes.push_back(node);
  return PackedInt64Array(nodes);
}

/// Jolt lets a body sleep on in mid-air when the shape under it goes.
Aabb World::take_vacated() {
  if (vacated_.is_empty()) return {};
  for (const LooseBody* body : moving)
    if (body->may_sleep() && vacated_.reaches(body->motion.pose.position, body->radius) && body->is_asleep())
      body->engine->set_state(physics::kSleeping, false);
  return std::exchange(vacated_, {}).aabb();
}

void World::forget(Piece& piece) {
  pieces.erase(piece.instance);
  changed_.erase(piece.node);
  edited_.erase(piece.node);
  unsettled_.erase(piece.node);
  std::erase_if(reshaped_, [&](const auto& entry) { return entry.first == &piece; });
  fading_until_.erase(&piece);
}

EngineBody* World::find_body(Rid rid) const {
  const auto entry = bodies.find(rid.id);
  return entry == bodies.end() ? nullptr : entry->second;
}

bool World::stops(const Vector3& from, const Vector3& to, rubble_ray_hit& hit) {
  // The chunk that it came from may have lain a little way inside the floor.
  const Vector3 start = dot(to - from, up()) < 0 ? from + up() * (2 * kEngineSlop) : from;
  const std::optional<Level::Hit> found = level.cast(start, to, mask, [this](const Level::Hit& met) {
    // The runtime knows what stands. An intact part's owner is negative.
    if (const EngineBody* ours = find_body(met.body))
      return !ours->loose && ours->owners.at(met.shape) >= 0 && !ours->piece.stands(ours->owners[met.shape]);
    return supports.contains(met.object) || level.mass_of.call<double>(met.object) == 0;
  });
  if (!found) return false;
  hit = {found->position, found->normal, found->object ? found->object : found->body.id};
  if (const EngineBody* ours = find_body(found->body)) hit.other = ours->piece.thing_of(ours->owners[found->shape]);
  supports.insert(hit.other);
  return true;
}

void World::wake(uint64_t thing) {
  if (supports.erase(thing)) rubble_wake(runtime, thing);
}

bool World::is_firm(const Level::Hit& hit) const {
  if (const EngineBody* ours = find_body(hit.body)) return !ours->loose;
  if (supports.contains(hit.object)) return true;
  const double mass = level.mass_of.call<double>(hit.object);
  return mass == 0 || std::isinf(mass);
}

}  // namespace rubble_godot
