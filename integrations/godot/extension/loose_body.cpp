// SPDX-License-Identifier: MIT
#include "loose_body.h"

#include "solid_faces.h"
#include "world.h"

namespace rubble_godot {
namespace {

constexpr int64_t kMostContacts = 8;
/// In rad/s. Godot Physics has no limit of its own, and loses a small body that spins faster.
constexpr float kMostSpin = 30;
/// Debris that slept would never be seen to rest and freeze. What has not frozen by now lies on a loose thing.
constexpr float kSecondsAwake = 5;
/// After a contact: the runtime judges a landing a step after it began.
constexpr int kStepsOfALanding = 2;
constexpr float kUnmovedMetres = 1e-5F;
/// Of its speed along a floor and of its spin: what a body keeps when it is put back on that.
constexpr float kShareKeptWhenCaught = 0.5F;

}  // namespace

LooseBody::LooseBody(Piece& of_piece, const rubble_event& event)
    : piece(of_piece),
      id(event.body),
      is_prop(event.type == RUBBLE_EVENT_SPAWN || (event.body_flags & RUBBLE_BODY_PROP) != 0),
      is_whole(event.type == RUBBLE_EVENT_SPAWN),
      is_small(!is_prop && !(event.body_flags & RUBBLE_BODY_COVER)),
      motion(event.motion),
      before(event.motion),
      mass_(event.mass),
      centre_(for_script(event.mass.centre) * piece.scale),
      principal_axes_(transform_of({0, 0, 0}, event.mass.inertia_rotation)),
      engine_axes_(is_prop ? translation({}) : principal_axes_),
      steps_untouched_(kStepsOfALanding) {
  for (uint32_t chunk = id; chunk != RUBBLE_NONE; chunk = piece.state_of(chunk).next) {
    chunks.push_back(chunk);
    radius = std::max(radius, length(piece.centre_of(chunk) - centre_) + piece.radius_of(chunk));
  }
  push(event.impulse, event.angular_impulse);
}

std::vector<std::pair<Owner, rubble_span>> LooseBody::list_colliders() const {
  std::vector<std::pair<Owner, rubble_span>> colliders;
  for (const uint32_t chunk : chunks) {
    const uint32_t part = piece.chunk_row(chunk).part;
    if (!is_whole)
      colliders.emplace_back(chunk, piece.chunk_row(chunk).colliders);
    else if (chunk == piece.part_row(part).chunks.first)
      colliders.emplace_back(~part, rubble_part_colliders(&piece.bundle(), part));
  }
  return colliders;
}

void LooseBody::enter(Rid prop_rid) {
  stop();
  engine = std::make_unique<EngineBody>(piece, this, is_small, prop_rid);
  place_in_moving = piece.world.moving.size();
  piece.world.moving.push_back(this);
  piece.world.filter.refresh(*this);
  if (is_island()) piece.world.filter.note_obstacle();
  seconds_moving_ = 0;
}

void LooseBody::start_debris() {
  enter({});
  for (const auto& [owner, colliders] : list_colliders())
    engine->add_shapes(owner, piece.shapes->colliders(piece.bundle(), colliders),
                       inverse(engine_axes_) * translation(piece.centre_of(owner) - centre_));
  engine->set_parameter(physics::kMass, mass_.mass);
  engine->set_parameter(physics::kCentreOfMass, Vector3{});
  engine->set_parameter(physics::kInertia, mass_.inertia);
  engine->set_parameter(physics::kFriction, piece.surface_of(id).friction);
  engine->set_parameter(physics::kBounce, piece.surface_of(id).restitution);
  if (!is_island()) {
    engine->set_parameter(physics::kLinearDamp, piece.chunk_row(id).hints.linear_drag);
    engine->set_parameter(physics::kAngularDamp, piece.chunk_row(id).hints.angular_drag);
  }
  physics::body_set_max_contacts_reported(engine->rid, kMostContacts);
  engine->set_state(physics::kCanSleep, false);
  jump(motion);
  physics::body_set_space(engine->rid, piece.world.level.space);
}

Dictionary LooseBody::describe_prop() const {
  std::vector<Dictionary> shapes;
  bool is_continuous = false;
  for (const auto& [owner, colliders] : list_colliders()) {
    const rubble_part& part = piece.part_row(owner < 0 ? ~owner : piece.chunk_row(owner).part);
    is_continuous = is_continuous || (part.flags & RUBBLE_CONTINUOUS) != 0;
    for (uint32_t i = 0; i < colliders.count; ++i) {
      const ScaledCollider collider = piece.shapes->scaled(piece.bundle(), colliders.first + i);
      shapes.push_back(Dictionary()
                           .with("points", PackedVector3Array(collider.points))
                           .with("size", collider.half_extents * 2)
                           .with("transform", translation(piece.centre_of(owner) - centre_) * collider.place));
    }
  }
  return Dictionary()
      .with("body", id)
      .with("name", rubble_text(&piece.bundle(), piece.part_row(piece.chunk_row(id).part).name))
      .with("shapes", Array::of(shapes))
      .with("continuous", is_continuous)
      .with("mass", mass_.mass)
      .with("friction", piece.surface_of(id).friction)
      .with("bounce", piece.surface_of(id).restitution)
      .with("transform", transform_of(motion.pose))
      .with("velocity", motion.velocity)
      .with("spin", motion.spin);
}

void LooseBody::start_prop(Rid rid) {
  enter(rid);
  for (const auto& [owner, colliders] : list_colliders())
    engine->owners.insert(engine->owners.end(), colliders.count, owner);
}

void LooseBody::stop() {
  if (!engine) return;
  piece.world.filter.forget(*this);
  std::vector<LooseBody*>& moving = piece.world.moving;
  moving.back()->place_in_moving = place_in_moving;
  moving[place_in_moving] = moving.back();
  moving.pop_back();
  engine.reset();
  is_escaping = false;
  passer_ = {};
}

void LooseBody::jump(const rubble_motion& to) {
  motion = before = to;
  if (engine) engine->set_state(physics::kTransform, transform_of(motion.pose) * engine_axes_);
  set_velocities(to.velocity, to.spin);
}

void LooseBody::set_velocities(const Vector3& velocity, const Vector3& spin) {
  motion.velocity = velocity;
  motion.spin = spin;
  if (!engine) return;
  engine->set_state(physics::kVelocity, velocity);
  engine->set_state(physics::kSpin, spin);
}

/// By its velocities, since Godot Physics would treat an impulse on a new body as if it weighed 1 kg.
void LooseBody::push(const Vector3& impulse, const Vector3& angular_impulse) {
  // A script may have set those of a prop since the last step.
  if (GDExtensionObjectPtr state = engine ? physics::body_get_direct_state(engine->rid) : nullptr) {
    motion.velocity = body_state::get_linear_velocity.on(state);
    motion.spin = body_state::get_angular_velocity.on(state);
  }
  const Transform3D axes = transform_of(motion.pose) * principal_axes_;
  Vector3 turn = turned(inverse(axes), angular_impulse);
  for (int axis = 0; axis < 3; ++axis) turn.v[axis] /= mass_.inertia[axis];
  const Vector3 spin = std::isfinite(length(turn)) ? motion.spin + turned(axes, turn) : motion.spin;
  set_velocities(motion.velocity + impulse * (1 / mass_.mass), spin * (kMostSpin / std::max(length(spin), kMostSpin)));
}

GDExtensionObjectPtr LooseBody::follow(float seconds) {
  GDExtensionObjectPtr state = physics::body_get_direct_state(engine->rid);
  if (!state) return nullptr;
  before = motion;
  caught_by.reset();
  const Transform3D transform = body_state::get_transform.on(state) * inverse(engine_axes_);
  const bool has_moved = !is_near(transform, transform_of(before.pose), kUnmovedMetres);
  if (has_moved) piece.note_motion();
  if (is_whole && !has_moved && length(motion.velocity) == 0 && body_state::is_sleeping.on(state)) return state;

  if (seconds_moving_ < kSecondsAwake && (seconds_moving_ += seconds) >= kSecondsAwake && !is_prop)
    engine->set_state(physics::kCanSleep, true);
  // A prop that stops with nothing touching it is the game's doing, such as a catch.
  steps_untouched_ = body_state::get_contact_count.on(state) > 0 ? 0 : std::min(steps_untouched_, kStepsOfALanding) + 1;
  motion = {has_moved ? pose_of(transform) : before.pose, body_state::get_linear_velocity.on(state),
            body_state::get_angular_velocity.on(state),
            !piece.has_landings || (is_prop && steps_untouched_ > kStepsOfALanding)};
  if (has_moved && !is_prop) catch_if_through();
  rubble_move(piece.instance, id, &motion);
  if (is_being_passed()) {
    GDExtensionObjectPtr passer = physics::body_get_direct_state(passer_.rid);
    if (!passer || length(body_state::get_transform.on(passer).origin - motion.pose.position) > passer_.radius + radius)
      let_pass({});
  }
  return state;
}

/// A floor of triangles holds a body only while its middle is in front of them, and a thin or fast one gets past that
/// in a step. Neither engine's continuous detection stops them all, so a ray follows the middle of a chunk: of an
/// island, the lowest and the foremost.
void LooseBody::catch_if_through() {
  const auto farthest = [this](const Vector3& direction) {
    if (chunks.size() == 1) return id;
    const Vector3 local = turned(inverse(transform_of(motion.pose)), direction);
    return uint32_t(std::ranges::max(chunks, {}, [&](Owner chunk) { return dot(piece.centre_of(chunk), local); }));
  };
  const uint32_t lowest = farthest(-piece.world.up()), foremost = farthest(motion.pose.position - before.pose.position);
  if (!catch_by(lowest) && foremost != lowest) catch_by(foremost);
}

bool LooseBody::catch_by(uint32_t chunk) {
  const Transform3D place = to_world(motion.pose) * translation(piece.centre_of(chunk));
  const Vector3 from = to_world(before.pose) * piece.centre_of(chunk);
  const float volume =
      piece.chunk_row(chunk).body.volume * std::abs(piece.scale.v[0] * piece.scale.v[1] * piece.scale.v[2]);
  const float reach = piece.radius_of(chunk), half_thickness = volume / (4 * reach * reach);
  if (length(place.origin - from) + kEngineSlop < half_thickness) return false;
  const World& world = piece.world;
  caught_by = world.level.cast(from, place.origin, piece.layers.mask, [&](const Level::Hit& hit) {
    const bool is_ignored = std::ranges::binary_search(engine->ignored(), world.find_body(hit.body));
    return !is_ignored && hit.body.id != passer_.rid.id && world.is_firm(hit);
  });
  if (!caught_by) return false;
  caught_chunk = chunk;

  const Vector3 normal = caught_by->normal;
  float depth = dot(caught_by->position - place.origin, normal);
  const rubble_span colliders = piece.chunk_row(chunk).colliders;
  for (uint32_t i = colliders.first; i < colliders.first + colliders.count; ++i)
    for (const Vector3& corner : corners_of(piece.bundle(), row<rubble_collider>(piece.bundle().colliders, i)))
      depth = std::max(depth, dot(caught_by->position - place * (corner * piece.scale), normal));
  motion.pose.position = motion.pose.position + normal * depth;
  engine->set_state(physics::kTransform, transform_of(motion.pose) * engine_axes_);
  const Vector3 sliding = motion.velocity - normal * std::min(dot(motion.velocity, normal), 0.0F);
  set_velocities(sliding * kShareKeptWhenCaught, motion.spin * kShareKeptWhenCaught);
  return true;
}

bool LooseBody::may_sleep() const { return is_prop || seconds_moving_ >= kSecondsAwake; }

void LooseBody::let_pass(const Passer& passer) {
  if (!engine || is_prop) return;
  if (is_being_passed()) physics::body_remove_collision_exception(engine->rid, passer_.rid);
  passer_ = passer;
  if (is_being_passed()) physics::body_add_collision_exception(engine->rid, passer_.rid);
}

bool LooseBody::is_asleep() const {
  GDExtensionObjectPtr state = engine ? physics::body_get_direct_state(engine->rid) : nullptr;
  return !state || body_state::is_sleeping.on(state);
}

}  // namespace rubble_godot
