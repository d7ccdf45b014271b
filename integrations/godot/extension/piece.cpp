// SPDX-License-Identifier: MIT
#include "piece.h"

#include <cfloat>

#include "solid_faces.h"
#include "world.h"

namespace rubble_godot {
namespace {

constexpr float kUntouchedMetres = 1e-3F;  ///< A prop this near to where it was placed has not been moved.
/// Jolt needs up to 16 bits to name one of this many triangles, which leaves as many for the parts that share a body.
constexpr uint32_t kMostSharingTriangles = 1024;

bool has_cracked_materials(const rubble_bundle& bundle) {
  for (uint32_t i = 0; i < bundle.materials.count; ++i)
    if (row<rubble_material>(bundle.materials, i).cracked != i) return true;
  return false;
}

}  // namespace

Piece::Piece(World& in_world, std::shared_ptr<OpenedBundle> of_bundle, int64_t of_node, Rid on_carrier,
             rubble_settings settings, rubble_result& result)
    : world(in_world), opened(std::move(of_bundle)), node(of_node), carrier(on_carrier), scale(settings.scale) {
  settings.user = this;
  result = rubble_create(world.runtime, &opened->first->tables, &settings, &instance);
  if (result != RUBBLE_OK) return;
  world.pieces[instance] = this;
  bundle_ = status().bundle;
  shapes = Shapes::of(*opened, scale, world.is_jolt);
  motion.pose = settings.pose;
  intact_.move(transform_of(motion.pose), false);
  standing_.move(transform_of(motion.pose), false);
}

Piece::~Piece() {
  clear();
  world.forget(*this);
  rubble_destroy(instance);
}

void Piece::apply(const rubble_event& event) {
  // What has shrunk away can stay in the mesh.
  const LooseBody* removed = event.type == RUBBLE_EVENT_REMOVE ? find_body(event.body) : nullptr;
  has_new_faces = has_new_faces || (rubble_changes_indices(&event) && !(removed && removed->fades_at));
  is_touched = is_touched || (event.type != RUBBLE_EVENT_CLEAR && event.type != RUBBLE_EVENT_STAND &&
                              event.type != RUBBLE_EVENT_SPAWN);
  switch (event.type) {
    case RUBBLE_EVENT_CLEAR:
      unsettle_all();
      return clear();
    case RUBBLE_EVENT_STAND:
      return stand(event.part);
    case RUBBLE_EVENT_CRACK:
      looks_intact_ = looks_intact_ && !has_cracked_materials(bundle());
      return;
    case RUBBLE_EVENT_SWAP:
      looks_intact_ = false;
      return swap_for_chunks(event.part);
    case RUBBLE_EVENT_SPAWN:
    case RUBBLE_EVENT_BREAK:
    case RUBBLE_EVENT_FALL:
      return add_body(event);
    case RUBBLE_EVENT_REMOVE:
      return remove_body(event.body);
    case RUBBLE_EVENT_SHATTER:
      leave_place(event.chunk);
      [[fallthrough]];
    case RUBBLE_EVENT_CHIP:
      looks_intact_ = false;
      return;
    case RUBBLE_EVENT_RESHAPE:
      return world.note_reshaped(*this, event.chunk);
    default:
      if (LooseBody* body = find_body(event.body)) change_body(*body, event);
  }
}

void Piece::commit() {
  for (StaticSet* set : {&intact_, &standing_, &cover_, &litter_}) set->commit();
}

void Piece::clear() {
  while (!bodies.empty()) remove_body(bodies.begin()->first);
  for (StaticSet* set : {&intact_, &standing_, &cover_, &litter_}) set->clear();
  is_in_place_.assign(bundle().chunks.count, false);
  chips = {};
  broken.clear();
  looks_intact_ = true;
}

void Piece::stand(uint32_t part) {
  std::fill_n(is_in_place_.begin() + part_row(part).chunks.first, part_row(part).chunks.count, true);
  const bool is_large = row<rubble_mesh>(bundle().meshes, part_row(part).mesh).triangles.count > kMostSharingTriangles;
  (intact_.*(is_large ? &StaticSet::put_alone : &StaticSet::put))(~part, shapes->faces(bundle(), part),
                                                                  translation(centre_of(~part)));
}

void Piece::swap_for_chunks(uint32_t part) {
  intact_.remove(~part);
  const rubble_span chunks = part_row(part).chunks;
  for (uint32_t chunk = chunks.first; chunk < chunks.first + chunks.count; ++chunk)
    if (state_of(chunk).body == RUBBLE_STANDING && !standing_.has(chunk)) {
      is_in_place_[chunk] = true;
      standing_.put(chunk, shapes->colliders(bundle(), row<rubble_span>(bundle().standing_colliders, chunk)),
                    translation(centre_of(chunk)));
      if (bundle().chips.count > 0) world.note_reshaped(*this, chunk);
    }
}

size_t Piece::reshape(uint32_t chunk) {
  size_t count = 0;
  rubble_write_standing_shape(instance, chunk, nullptr, 0, &count);
  // One that no longer stands keeps its place until its own event.
  if (count == 0 || !standing_.has(chunk)) return 0;
  std::vector<rubble_child_shape> children(count);
  rubble_write_standing_shape(instance, chunk, children.data(), children.size(), &count);
  const size_t made = shapes->count_made();
  std::vector<PlacedShape> placed;
  placed.reserve(count);
  for (const rubble_child_shape& child : children)
    placed.push_back(shapes->colliders(bundle(), {child.collider, 1}).front());
  standing_.reshape(chunk, std::move(placed));
  return shapes->count_made() - made;
}

void Piece::leave_place(uint32_t chunk) {
  if (!is_in_place_[chunk]) return;
  is_in_place_[chunk] = false;
  unsettle(chunk, transform_of(motion.pose));
  standing_.remove(chunk);
}

void Piece::add_body(const rubble_event& event) {
  LooseBody& body = *(bodies[event.body] = std::make_unique<LooseBody>(*this, event));
  for (const Owner chunk : body.chunks) leave_place(chunk);
  if (body.is_prop)
    has_new_props = true;
  else
    body.start_debris();
}

void Piece::remove_body(uint32_t id) {
  const LooseBody* body = find_body(id);
  if (!body) return;
  remove_frozen(*body);
  world.vacate(body->motion.pose.position, body->radius);
  has_new_props = has_new_props || body->is_prop;
  looks_intact_ = false;
  bodies.erase(id);
}

void Piece::change_body(LooseBody& body, const rubble_event& event) {
  switch (event.type) {
    case RUBBLE_EVENT_FREEZE:
      body.stop();
      [[fallthrough]];
    case RUBBLE_EVENT_MOVE:
      remove_frozen(body);
      body.jump(event.motion);
      if (!body.engine && !body.is_prop) put_frozen(body);
      return;
    case RUBBLE_EVENT_WAKE:
      remove_frozen(body);
      body.motion = event.motion;
      return body.start_debris();
    case RUBBLE_EVENT_PUSH:
      return body.push(event.impulse, event.angular_impulse);
    case RUBBLE_EVENT_FADE:
      body.fades_at = world.time;
      body.fade_seconds = std::max(event.seconds, FLT_MIN);
      return world.note_fading(*this, event.seconds);
    case RUBBLE_EVENT_ESCAPE:
    case RUBBLE_EVENT_ESCAPED:
      if (!body.engine) return;
      body.is_escaping = event.type == RUBBLE_EVENT_ESCAPE;
      body.engine->apply_layers();
      return world.filter.refresh(body);
    case RUBBLE_EVENT_PARTED:
      return world.filter.refresh_with_partners(body);
    default:
      return;
  }
}

void Piece::put_frozen(const LooseBody& body) {
  const Transform3D to_world = body.to_world(body.motion.pose);
  for (const Owner chunk : body.chunks) {
    frozen_set_of(body).put(chunk, shapes->colliders(bundle(), chunk_row(chunk).colliders),
                            to_world * translation(centre_of(chunk)));
    if (is_in_the_way(frozen_set_of(body))) unsettle(chunk, to_world);
  }
}

void Piece::remove_frozen(const LooseBody& body) {
  if (!frozen_set_of(body).has(body.id)) return;
  for (const Owner chunk : body.chunks) {
    frozen_set_of(body).remove(chunk);
    world.wake(thing_of(chunk));
    if (is_in_the_way(frozen_set_of(body))) unsettle(chunk, body.to_world(body.motion.pose));
  }
}

/// `to_world` is from scaled model space.
void Piece::unsettle(uint32_t chunk, const Transform3D& to_world) {
  const auto& mesh = row<rubble_mesh>(bundle().meshes, chunk_row(chunk).mesh);
  unsettled.add(to_world * translation(centre_of(chunk)) * scaling(scale), for_script(mesh.bounds_min),
                for_script(mesh.bounds_max));
  world.note_unsettled(*this);
}

/// Before a reset or a load. What a load then breaks off is told by its own events.
void Piece::unsettle_all() {
  if (looks_intact_) return;
  for (uint32_t chunk = 0; chunk < bundle().chunks.count; ++chunk)
    if (!stands(chunk)) unsettle(chunk, transform_of(motion.pose));
}

/// Props come along until something has moved them. Debris stays where it is.
rubble_result Piece::place(const rubble_motion& to, std::optional<Transform3D> ahead) {
  if (const rubble_result result = rubble_place(instance, &to); result != RUBBLE_OK) return result;
  const Transform3D from = transform_of(motion.pose), carry = transform_of(to.pose) * inverse(from);
  motion = to;
  for (StaticSet* set : {&intact_, &standing_}) {
    if (!ahead) set->vacate();
    set->move(ahead.value_or(transform_of(to.pose)), ahead.has_value());
  }
  for (const auto& [id, body] : bodies) {
    if (!body->is_whole || !is_near(body->to_world(body->motion.pose), from, kUntouchedMetres)) continue;
    body->jump({pose_of(carry * transform_of(body->motion.pose)), body->motion.velocity, body->motion.spin, true});
    rubble_move(instance, id, &body->motion);
  }
  if (!bodies.empty()) world.note_change(*this);
  return RUBBLE_OK;
}

void Piece::set_layers(const Layers& to) {
  layers = to;
  world.mask |= layers.mask;
  std::vector<EngineBody*> all;
  list_obstacles(all);
  for (const auto& [id, body] : bodies)
    if (body->engine) all.push_back(body->engine.get());
  for (const EngineBody* body : all) body->apply_layers();
}

void Piece::discard_prop(const LooseBody& prop) {
  rubble_discard(instance, prop.id);
  remove_body(prop.id);
}

void Piece::note_motion() {
  is_touched = true;
  world.note_change(*this);
}

void Piece::make_solid(uint32_t chunk) {
  if (!intact_.has(~chunk_row(chunk).part)) return;
  swap_for_chunks(chunk_row(chunk).part);
  world.note_edit(*this);
}

EngineBody* Piece::single_out(uint32_t chunk, uint32_t body) {
  const LooseBody* loose = find_body(body);
  if (loose && loose->engine) return loose->engine.get();
  world.note_edit(*this);
  return (loose ? frozen_set_of(*loose) : standing_).set_apart(chunk);
}

void Piece::list_obstacles(std::vector<EngineBody*>& obstacles) const {
  for (const StaticSet* set : {&intact_, &standing_, &cover_, &litter_}) set->list_bodies(obstacles);
  for (const auto& [id, body] : bodies)
    if (body->engine && body->is_island()) obstacles.push_back(body->engine.get());
}

LooseBody* Piece::find_body(uint32_t body) const {
  const auto entry = bodies.find(body);
  return entry == bodies.end() ? nullptr : entry->second.get();
}

bool Piece::is_at_rest() const {
  return !status().is_settling && !chips.has_any_flying() &&
         std::ranges::all_of(bodies, [](const auto& body) { return body.second->is_asleep(); });
}

bool Piece::has_settled() const {
  const auto is_still = [](const auto& body) { return !body.second->engine || body.second->may_sleep(); };
  return std::ranges::all_of(bodies, is_still) && !status().is_settling;
}

std::vector<Vector3> Piece::list_solid_faces() const {
  std::vector<Vector3> corners;
  for (const auto& [part, place] : intact_.list_members())
    add_part_faces(bundle(), ~part, place * scaling(scale), corners);
  for (const auto& [chunk, place] : standing_.list_members())
    add_collider_faces(bundle(), row<rubble_span>(bundle().standing_colliders, chunk), place * scaling(scale), corners);
  for (const StaticSet* set : {&cover_, &litter_})
    if (is_in_the_way(*set))
      for (const auto& [chunk, place] : set->list_members())
        add_collider_faces(bundle(), chunk_row(chunk).colliders, place * scaling(scale), corners);
  return corners;
}

/// The runtime asks for it at the first harm, and no energy does none. Nothing is gone before that but a freed prop.
void Piece::open_rest() const {
  for (uint32_t part = 0; part < bundle().parts.count && bundle().tier == RUBBLE_TIER_INTACT; ++part)
    rubble_damage(instance, part_row(part).chunks.first, 0);
}

std::shared_ptr<Tier> Piece::tier_to_draw() const {
  return bundle().tier == RUBBLE_TIER_INTACT ? opened->first : opened->take_whole();
}

bool Piece::is_whole() const {
  const bool stands = !intact_.is_empty() || !standing_.is_empty();
  return looks_intact_ && bodies.size() + stands == 1;
}

const rubble_surface& Piece::surface_of(uint32_t chunk) const {
  return row<rubble_surface>(bundle().surfaces, chunk_row(chunk).surface);
}

Vector3 Piece::stretch() const { return {{1, std::abs(scale.v[1] / scale.v[0]), std::abs(scale.v[2] / scale.v[0])}}; }

Vector3 Piece::centre_of(Owner owner) const {
  return for_script((owner < 0 ? part_row(~owner).body : chunk_row(owner).body).centre) * scale;
}

float Piece::radius_of(Owner owner) const {
  const auto& mesh = row<rubble_mesh>(bundle().meshes, owner < 0 ? part_row(~owner).mesh : chunk_row(owner).mesh);
  Vector3 farthest;
  for (int axis = 0; axis < 3; ++axis) farthest.v[axis] = std::max(-mesh.bounds_min[axis], mesh.bounds_max[axis]);
  return length(farthest * scale);
}

rubble_chunk_state Piece::state_of(uint32_t chunk) const {
  rubble_chunk_state state{.body = RUBBLE_NONE, .next = RUBBLE_NONE, .pose = {.rotation = {{0, 0, 0, 1}}}};
  rubble_get_chunk(instance, chunk, &state);
  return state;
}

rubble_status Piece::status() const {
  rubble_status result{};
  rubble_get_status(world.runtime, instance, &result);
  return result;
}

uint32_t Piece::find_chunk(uint32_t part, const Vector3& point) const {
  rubble_spot spot{.chunk = RUBBLE_NONE};
  rubble_find_chunk(instance, part, point, &spot);
  return spot.chunk;
}

}  // namespace rubble_godot
