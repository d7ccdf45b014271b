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
  if (shapes.empty()) return;
  remove(owner);
  if (!body_) body_ = make_body();
  begin_edit();
  ++present_;
  const auto [entry, is_new] = members_.try_emplace(owner);
  Member& member = entry->second;
  member = {std::move(shapes), place, is_new ? std::ssize(body_->owners) : member.first_shape, true};
  if (is_new) return body_->add_shapes(owner, member.shapes, place);
  for (int64_t i = 0; i < std::ssize(member.shapes); ++i)
    physics::body_set_shape_transform(body_->rid, member.first_shape + i, place * member.shapes[i].place);
  enable(member, true);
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
  if (apart_.erase(owner) == 0) enable(member, false);
  piece_.world.vacate(to_world_ * member.place.origin, piece_.radius_of(owner));
}

void StaticSet::clear() {
  vacate();
  apart_.clear();
  members_.clear();
  body_.reset();
  present_ = 0;
  is_in_space_ = false;
}

EngineBody* StaticSet::set_apart(Owner owner) {
  if (!has(owner)) return nullptr;
  std::unique_ptr<EngineBody>& body = apart_[owner];
  if (!body) {
    const Member& member = members_.at(owner);
    enable(member, false);
    body = make_body();
    body->add_shapes(owner, member.shapes, member.place);
    physics::body_set_space(body->rid, piece_.world.space);
  }
  return body.get();
}

void StaticSet::commit() {
  std::erase_if(apart_, [this](const auto& entry) {
    if (!entry.second->ignored_by().empty()) return false;
    enable(members_.at(entry.first), true);
    return true;
  });
  if (is_in_space_ || present_ == apart_.size()) return;
  physics::body_set_space(body_->rid, piece_.world.space);
  is_in_space_ = true;
  // Jolt has forgotten where it was going.
  if (is_carried_) body_->set_state(physics::kTransform, to_world_);
}

void StaticSet::list_bodies(std::vector<EngineBody*>& bodies) const {
  if (body_) bodies.push_back(body_.get());
  for (const auto& [owner, body] : apart_) bodies.push_back(body.get());
}

void StaticSet::vacate() const {
  for (const auto& [owner, member] : members_)
    if (member.is_present) piece_.world.vacate(to_world_ * member.place.origin, piece_.radius_of(owner));
}

std::unique_ptr<EngineBody> StaticSet::make_body() const {
  auto body = std::make_unique<EngineBody>(piece_, nullptr);
  physics::body_set_mode(body->rid, mode_of(is_carried_));
  body->set_parameter(physics::kFriction, piece_.surface_of(0).friction);
  if (piece_.carrier.id) physics::body_add_collision_exception(body->rid, piece_.carrier);
  body->set_state(physics::kTransform, to_world_);
  piece_.world.filter.note_obstacle();
  return body;
}

void StaticSet::enable(const Member& member, bool is_enabled) {
  begin_edit();
  for (int64_t i = 0; i < std::ssize(member.shapes); ++i)
    physics::body_set_shape_disabled(body_->rid, member.first_shape + i, !is_enabled);
}

/// Jolt builds the whole compound again at each change, unless the body is outside its space.
void StaticSet::begin_edit() {
  if (!is_in_space_ || !piece_.world.is_jolt) return;
  physics::body_set_space(body_->rid, {});
  is_in_space_ = false;
}

}  // namespace rubble_godot
