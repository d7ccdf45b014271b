// SPDX-License-Identifier: MIT
#include "static_set.h"

#include "world.h"

namespace rubble_godot {
namespace {

int64_t mode_of(bool is_carried) { return is_carried ? physics::kKinematicMode : physics::kStaticMode; }

}  // namespace

void StaticSet::move(const Transform3D& to, bool is_carried) {
  std::vector<EngineBody*> bodies;
  list_bodies(bodies);
  for (const EngineBody* body : bodies) {
    if (is_carried != is_carried_) physics::body_set_mode(body->rid, mode_of(is_carried));
    body->set_state(physics::kTransform, to);
  }
  to_world_ = to;
  is_carried_ = is_carried;
}

void StaticSet::put(Owner owner, std::vector<PlacedShape> shapes, const Transform3D& place) {
  remove(owner);
  if (shapes.empty()) return;
  ++present_;
  Member& member = members_[owner];
  member = {std::move(shapes), place, std::move(member.slots), true, false};
  stale_.insert(owner);
  if (!body_) body_ = make_body();
}

void StaticSet::put_alone(Owner owner, std::vector<PlacedShape> shapes, const Transform3D& place) {
  remove(owner);
  ++present_;
  members_[owner] = {std::move(shapes), place, {}, true, true};
  set_apart(owner);
}

void StaticSet::reshape(Owner owner, std::vector<PlacedShape> shapes) {
  const Member& member = members_.at(owner);
  if (std::ranges::equal(shapes, member.shapes, [](const auto& a, const auto& b) { return a.rid.id == b.rid.id; }))
    return;
  if (const auto apart = apart_.find(owner); apart != apart_.end())
    for (const EngineBody* passing : apart->second->ignored_by())
      if (passing->loose) piece_.world.filter.refresh(*passing->loose);
  put(owner, std::move(shapes), Transform3D(member.place));
}

bool StaticSet::has(Owner owner) const {
  const auto entry = members_.find(owner);
  return entry != members_.end() && entry->second.is_present;
}

void StaticSet::remove(Owner owner) {
  if (!has(owner)) return;
  Member& member = members_.at(owner);
  member.is_present = false;
  --present_;
  if (apart_.erase(owner) == 0) stale_.insert(owner);
  piece_.world.vacate(to_world_ * member.place.origin, piece_.radius_of(owner));
}

void StaticSet::clear() {
  vacate();
  apart_.clear();
  members_.clear();
  stale_.clear();
  body_.reset();
  present_ = 0;
  is_in_space_ = false;
}

EngineBody* StaticSet::set_apart(Owner owner) {
  if (!has(owner)) return nullptr;
  std::unique_ptr<EngineBody>& body = apart_[owner];
  if (!body) {
    const Member& member = members_.at(owner);
    stale_.insert(owner);
    body = make_body();
    body->add_shapes(owner, member.shapes, member.place);
    physics::body_set_space(body->rid, piece_.world.level.space);
  }
  return body.get();
}

void StaticSet::commit() {
  std::erase_if(apart_, [this](const auto& entry) {
    if (members_.at(entry.first).is_alone || !entry.second->ignored_by().empty()) return false;
    stale_.insert(entry.first);
    return true;
  });
  for (const Owner owner : std::exchange(stale_, {})) update_shapes(owner, members_.at(owner));
  if (is_in_space_ || present_ == apart_.size()) return;
  physics::body_set_space(body_->rid, piece_.world.level.space);
  is_in_space_ = true;
  // Jolt has forgotten where it was going.
  if (is_carried_) body_->set_state(physics::kTransform, to_world_);
}

void StaticSet::list_bodies(std::vector<EngineBody*>& bodies) const {
  if (body_) bodies.push_back(body_.get());
  for (const auto& [owner, body] : apart_) bodies.push_back(body.get());
}

std::vector<std::pair<Owner, Transform3D>> StaticSet::list_members() const {
  std::vector<std::pair<Owner, Transform3D>> members;
  for (const auto& [owner, member] : members_)
    if (member.is_present) members.emplace_back(owner, to_world_ * member.place);
  return members;
}

void StaticSet::vacate() const {
  for (const auto& [owner, place] : list_members()) piece_.world.vacate(place.origin, piece_.radius_of(owner));
}

std::unique_ptr<EngineBody> StaticSet::make_body() const {
  auto body = std::make_unique<EngineBody>(piece_, nullptr, is_small_);
  physics::body_set_mode(body->rid, mode_of(is_carried_));
  body->set_parameter(physics::kFriction, piece_.surface_of(0).friction);
  if (piece_.carrier.id) physics::body_add_collision_exception(body->rid, piece_.carrier);
  body->set_state(physics::kTransform, to_world_);
  piece_.world.filter.note_obstacle();
  return body;
}

void StaticSet::update_shapes(Owner owner, Member& member) {
  const bool is_shared = member.is_present && !apart_.contains(owner);
  const std::span<const PlacedShape> wanted(member.shapes.data(), is_shared ? member.shapes.size() : 0);
  for (auto& [rid, slot] : member.slots) {
    const auto shape = std::ranges::find(wanted, rid, [](const PlacedShape& placed) { return placed.rid.id; });
    const bool is_wanted = shape != wanted.end();
    if (!is_wanted && !slot.is_enabled) continue;
    begin_edit();
    if (is_wanted) physics::body_set_shape_transform(body_->rid, slot.index, member.place * shape->place);
    physics::body_set_shape_disabled(body_->rid, slot.index, !is_wanted);
    slot.is_enabled = is_wanted;
  }
  for (const PlacedShape& shape : wanted) {
    if (!member.slots.try_emplace(shape.rid.id, Slot{std::ssize(body_->owners), true}).second) continue;
    begin_edit();
    body_->add_shapes(owner, {&shape, 1}, member.place);
  }
}

/// Jolt builds the whole compound again at each change, unless the body is outside its space.
void StaticSet::begin_edit() {
  if (!is_in_space_ || !piece_.world.is_jolt) return;
  physics::body_set_space(body_->rid, {});
  is_in_space_ = false;
}

}  // namespace rubble_godot
