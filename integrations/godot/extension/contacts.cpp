// SPDX-License-Identifier: MIT
#include "contacts.h"

namespace rubble_godot {
namespace {

/// A striker this many times as heavy as some debris sweeps it aside. Left to the engine, the debris would jam between
/// it and the next wall, and stop it with no harm to the wall.
constexpr float kSweepingMassRatio = 4;
constexpr float kLeastSweepingSpeed = 1;  ///< m/s
constexpr float kMostSweepingCosine =
    0.7F;  ///< From the vertical. What it lands on, or what falls on it, is not swept.

Vector3 velocity_at(const rubble_motion& motion, const Vector3& point) {
  return motion.velocity + cross(motion.spin, point - motion.pose.position);
}

struct Contacts {
  std::vector<rubble_contact> rows;
  std::unordered_map<int64_t, float> masses;  ///< By the instance id of a thing of the game's.
};

/// Returns false if the thing is of no account.
bool describe_thing(World& world, int64_t object, Rid body, bool moves, Contacts& contacts, rubble_contact& contact) {
  const auto [known, is_new] = contacts.masses.try_emplace(object);
  if (is_new) known->second = world.level.mass_of.call<double>(object);
  contact.other = object ? object : body.id;
  contact.other_mass = known->second == 0 && moves ? INFINITY : known->second;
  if (contact.other_mass == 0) world.supports.insert(contact.other);
  return contact.other_mass >= 0;
}

void add_contact(World& world, const LooseBody& body, GDExtensionObjectPtr state, int64_t index, Contacts& contacts) {
  const Rid collider = body_state::get_contact_collider.on(state, index);
  const EngineBody* other = world.find_body(collider);
  const LooseBody* loose = other ? other->loose : nullptr;
  // Most contacts in a heap are between single chunks, which neither hold nor harm each other.
  if (loose && loose->chunks.size() == 1 && body.chunks.size() == 1) return;

  const Vector3 point = body_state::get_contact_local_position.on(state, index);
  const Vector3 normal = body_state::get_contact_local_normal.on(state, index);
  const Vector3 other_point = body_state::get_contact_collider_position.on(state, index);
  const Vector3 other_velocity = loose ? velocity_at(loose->before, point)
                                       : body_state::get_contact_collider_velocity_at_position.on(state, index);
  rubble_contact contact{.instance = body.piece.instance,
                         .chunk = body.engine->chunk_at(body_state::get_contact_local_shape.on(state, index), point),
                         .other_chunk = RUBBLE_NONE,
                         .point = point,
                         .normal = normal,
                         .depth = dot(normal, other_point - point),
                         .speed = dot(normal, other_velocity - velocity_at(body.before, point))};
  if (!std::isfinite(contact.depth + contact.speed)) return;
  if (other) {
    contact.other_instance = other->piece.instance;
    contact.other_chunk = other->chunk_at(body_state::get_contact_collider_shape.on(state, index), other_point);
  } else if (!describe_thing(world, body_state::get_contact_collider_id.on(state, index), collider,
                             length(other_velocity) > 0, contacts, contact)) {
    return;
  }
  contacts.rows.push_back(contact);
}

/// The engine has seen nothing of this one.
void add_catch(World& world, const LooseBody& body, Contacts& contacts) {
  const Level::Hit& hit = *body.caught_by;
  rubble_contact contact{.instance = body.piece.instance,
                         .chunk = body.caught_chunk,
                         .other_chunk = RUBBLE_NONE,
                         .point = hit.position,
                         .normal = hit.normal,
                         .speed = -dot(hit.normal, body.before.velocity)};
  if (const EngineBody* other = world.find_body(hit.body)) {
    contact.other_instance = other->piece.instance;
    contact.other_chunk = other->chunk_at(hit.shape, hit.position);
  } else if (!describe_thing(world, hit.object, hit.body, false, contacts, contact)) {
    return;
  }
  contacts.rows.push_back(contact);
}

/// Nothing if the striker is gone from its space.
Passer passer_of(const Strike& strike, const EngineBody* prop) {
  GDExtensionObjectPtr state = physics::body_get_direct_state(strike.striker);
  if (!state) return {};
  if (prop) return {strike.striker, prop->loose->radius + length(strike.travel)};
  const rubble_box& box = strike.contact.other_box;
  return {strike.striker,
          length(box.pose.position - body_state::get_transform.on(state).origin) + length(box.half_extents)};
}

bool is_swept_aside(const World& world, const LooseBody* debris, const Strike& strike) {
  return debris && debris->engine && !debris->is_prop && !strike.contact.other_instance &&
         strike.contact.other_mass >= kSweepingMassRatio * debris->mass() &&
         strike.contact.speed >= kLeastSweepingSpeed && std::abs(dot(strike.normal, world.up())) < kMostSweepingCosine;
}

}  // namespace

void report_contacts(World& world, std::span<const GDExtensionObjectPtr> states) {
  Contacts contacts;
  for (size_t i = 0; i < states.size(); ++i) {
    // A prop's collisions are found before they happen, as any rigid body's are. And debris must not freeze inside
    // what is passing through it.
    if (!states[i] || world.moving[i]->is_prop || world.moving[i]->is_being_passed()) continue;
    // The engine's contacts are of where it was before it was put back.
    if (world.moving[i]->caught_by) {
      add_catch(world, *world.moving[i], contacts);
      continue;
    }
    const int64_t count = body_state::get_contact_count.on(states[i]);
    for (int64_t index = 0; index < count; ++index) add_contact(world, *world.moving[i], states[i], index, contacts);
  }
  rubble_collide(world.runtime, contacts.rows.data(), contacts.rows.size(), nullptr);
}

std::optional<Vector3> report_strike(World& world, Strike strike) {
  const EngineBody *prop = world.find_body(strike.striker), *struck = world.find_body(strike.struck);
  const Vector3 point_on_prop = strike.point - strike.travel;
  rubble_contact& contact = strike.contact;
  rubble_outcome outcome{};
  contact.other_chunk = prop ? prop->chunk_at(-1, point_on_prop) : RUBBLE_NONE;
  if (!struck) {
    if (!prop) return {};
    contact.instance = prop->piece.instance;
    contact.chunk = std::exchange(contact.other_chunk, RUBBLE_NONE);
    contact.point = point_on_prop;
    contact.normal = strike.normal;
    rubble_collide(world.runtime, &contact, 1, &outcome);
    world.apply_events({});
    return {};
  }
  const Piece& piece = struck->piece;
  const bool is_static = !struck->loose;
  contact.instance = piece.instance;
  contact.other_instance = prop ? prop->piece.instance : nullptr;
  contact.chunk = struck->chunk_at(strike.struck_shape, strike.point);
  contact.point = strike.point;
  contact.normal = -strike.normal;
  const bool stood = is_static && piece.state_of(contact.chunk).body == RUBBLE_STANDING;
  const Passer passer = passer_of(strike, prop);
  rubble_collide(world.runtime, &contact, 1, &outcome);
  const bool passes = outcome.passes_through && outcome.is_other;
  world.apply_events(passes ? passer : Passer());
  if (LooseBody* debris = piece.find_body(piece.state_of(contact.chunk).body);
      !stood && is_swept_aside(world, debris, strike)) {
    debris->let_pass(passer);
    if (!passes) {
      const float share = debris->mass() / (debris->mass() + contact.other_mass);
      debris->push(strike.normal * (-contact.speed * (1 - share) * debris->mass()), {});
      return strike.normal * (contact.speed * share);
    }
  }
  if (passes) return outcome.velocity_change;
  // It has spent all that it had on what gave way, which is no longer there to stop it.
  if (stood && piece.state_of(contact.chunk).body != RUBBLE_STANDING) return strike.normal * contact.speed;
  return {};
}

}  // namespace rubble_godot
