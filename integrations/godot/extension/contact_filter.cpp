// SPDX-License-Identifier: MIT
#include "contact_filter.h"

#include "world.h"

namespace rubble_godot {
namespace {

/// Of the angle from the vertical within which one thing lies on another.
constexpr float kLeastStackedCosine = 0.5F;

/// The cosine from the vertical of a chunk's surface, where that is nearest to the centre of another.
float slope_towards(const Piece& piece, uint32_t chunk, const Piece& other, uint32_t other_chunk) {
  rubble_spot spot{};
  rubble_closest_point(piece.instance, chunk, other.state_of(other_chunk).pose.position, &spot);
  return dot(spot.normal, piece.world.up());
}

}  // namespace

void ContactFilter::refresh(LooseBody& body) {
  // A whole prop collides as its parts, of whose overlaps the runtime knows nothing.
  if (body.engine && !body.is_whole) stale_.insert(&body);
}

void ContactFilter::refresh_with_partners(LooseBody& body) {
  refresh(body);
  if (body.engine) {
    for (const auto* partners : {&body.engine->ignored(), &body.engine->ignored_by()})
      for (EngineBody* partner : *partners)
        if (partner->loose) refresh(*partner->loose);
    return;
  }
  for (LooseBody* other : world_.moving)
    if (std::ranges::any_of(other->engine->ignored(),
                            [&](EngineBody* ignored) { return &ignored->piece == &body.piece; }))
      refresh(*other);
}

void ContactFilter::forget(LooseBody& body) {
  refresh_with_partners(body);
  stale_.erase(&body);
  for (EngineBody* ignored : body.engine->ignored()) world_.note_edit(ignored->piece);
}

void ContactFilter::commit() {
  if (world_.moving.empty()) slopes_.clear();
  if (stale_.empty() && !has_new_obstacle_) return;
  const auto ignore = [this](const LooseBody& body, std::vector<EngineBody*> others) {
    for (EngineBody* ignored : body.engine->ignored()) world_.note_edit(ignored->piece);
    body.engine->ignore(std::move(others));
  };
  // These come first, since they set chunks apart, which are new obstacles for the rest.
  for (LooseBody* body : world_.moving)
    if (!body->is_escaping && stale_.contains(body)) ignore(*body, find_overlapped(*body));

  std::unordered_map<const Piece*, std::vector<EngineBody*>> obstacles;
  for (LooseBody* body : world_.moving) {
    if (!body->is_escaping || !(has_new_obstacle_ || stale_.contains(body))) continue;
    const auto [known, is_new] = obstacles.try_emplace(&body->piece);
    if (is_new) known->second = find_obstacles(body->piece);
    std::vector<EngineBody*> others = find_overlapped(*body);
    others.insert(others.end(), known->second.begin(), known->second.end());
    ignore(*body, std::move(others));
  }
  stale_.clear();
  has_new_obstacle_ = false;
}

/// An exception is between whole bodies. It is exact between two chunks, but would let a body fall through a floor or a
/// slab that it lies on. So those keep their contact, and the engine lifts the one out of the other.
std::vector<EngineBody*> ContactFilter::find_overlapped(const LooseBody& body) {
  const auto list = [&] { return rubble_list_overlaps(body.piece.instance, body.id, pairs_.data(), pairs_.size()); };
  const size_t count = list();
  if (count > pairs_.size()) {
    pairs_.resize(count);
    list();
  }
  // A moving body is one thing to the engine, and each static chunk can be one.
  const auto thing_of = [this](const rubble_overlapped& pair) {
    const Piece* piece = world_.pieces.at(pair.instance);
    const LooseBody* loose = piece->find_body(pair.body);
    return std::tuple(piece->node, loose && loose->engine ? loose : nullptr,
                      loose && loose->engine ? RUBBLE_NONE : pair.other_chunk);
  };
  const std::span<rubble_overlapped> pairs(pairs_.data(), count);
  std::ranges::sort(pairs, {}, thing_of);

  std::vector<EngineBody*> others;
  for (auto first = pairs.begin(), last = first; first != pairs.end(); first = last) {
    const auto thing = thing_of(*first);
    while (last != pairs.end() && thing_of(*last) == thing) ++last;
    const LooseBody* moving = std::get<const LooseBody*>(thing);
    if (!moving && body.is_escaping) continue;
    const bool is_exact = moving && moving->chunks.size() == 1 && body.chunks.size() == 1;
    Piece& piece = *world_.pieces.at(first->instance);
    if (first->body == RUBBLE_STANDING) piece.make_solid(first->other_chunk);
    if (!is_exact && is_stacked(body, {first, last})) continue;
    if (EngineBody* other = piece.single_out(first->other_chunk, first->body)) others.push_back(other);
  }
  return others;
}

float ContactFilter::slope_between(const Piece& piece, const rubble_overlapped& pair) {
  const Piece& other = *world_.pieces.at(pair.instance);
  const auto [known, is_new] = slopes_.try_emplace({piece.node, pair.chunk, other.node, pair.other_chunk});
  if (is_new) {
    // A beam's side is nearest to the middle of the tile on it, so each is asked about the other.
    const float over = slope_towards(other, pair.other_chunk, piece, pair.chunk);
    const float under = slope_towards(piece, pair.chunk, other, pair.other_chunk);
    known->second = std::abs(over) > std::abs(under) ? over : -under;
    slopes_[{other.node, pair.other_chunk, piece.node, pair.chunk}] = -known->second;
  }
  return known->second;
}

bool ContactFilter::is_stacked(const LooseBody& body, std::span<const rubble_overlapped> pairs) {
  float cosines = 0;
  for (const rubble_overlapped& pair : pairs) cosines += slope_between(body.piece, pair);
  // A body may drop away from what stands over it.
  const LooseBody* other = world_.pieces.at(pairs[0].instance)->find_body(pairs[0].body);
  return (other && other->engine ? std::abs(cosines) : cosines) > kLeastStackedCosine * pairs.size();
}

std::vector<EngineBody*> ContactFilter::find_obstacles(const Piece& piece) const {
  std::vector<rubble_join> joins(rubble_list_joins(piece.instance, nullptr, 0));
  rubble_list_joins(piece.instance, joins.data(), joins.size());
  std::unordered_set<const rubble_instance*> instances{piece.instance};
  for (const rubble_join& join : joins) instances.insert(join.other_instance);
  std::vector<EngineBody*> obstacles;
  for (const rubble_instance* instance : instances)
    if (const auto entry = world_.pieces.find(instance); entry != world_.pieces.end())
      entry->second->list_obstacles(obstacles);
  return obstacles;
}

}  // namespace rubble_godot
