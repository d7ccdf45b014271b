#include "runtime/world.h"

#include <algorithm>
#include <cstring>

#include "runtime/game.h"

namespace rubble {
namespace {

/// Exact for pieces that are square to the axes, and generous for others.
int touches_a_solid(void* user, const rubble_instance* /*instance*/, const rubble_float3* points, uint32_t count) {
  World& world = *static_cast<World*>(user);
  ++world.questions;
  Vec3 low = as_vec(points[0]), high = low;
  for (const rubble_float3& point : std::span(points, count)) {
    low = min(low, as_vec(point));
    high = max(high, as_vec(point));
  }
  return std::ranges::any_of(world.solids, [&](const Solid& solid) {
    const Vec3 shared = min(high, solid.high) - max(low, solid.low);
    return std::min({shared.x, shared.y, shared.z}) >= 0;
  });
}

/// Each solid is the thing whose number is its place in the list.
int stops_at_a_solid(void* user, rubble_float3 from, rubble_float3 to, rubble_ray_hit* hit) {
  World& world = *static_cast<World*>(user);
  ++world.questions;
  double nearest = 1;
  for (const Solid& solid : world.solids) {
    double enters = 0, leaves = nearest;
    Vec3 normal{0, 1, 0};
    for (int axis = 0; axis < 3; ++axis) {
      const double run = to.v[axis] - from.v[axis] + 1e-12;
      const double at_low = (solid.low[axis] - from.v[axis]) / run, at_high = (solid.high[axis] - from.v[axis]) / run;
      if (std::min(at_low, at_high) > enters) normal = Vec3{1.0 * (axis == 0), 1.0 * (axis == 1), 1.0 * (axis == 2)};
      enters = std::max(enters, std::min(at_low, at_high));
      leaves = std::min(leaves, std::max(at_low, at_high));
    }
    if (enters >= leaves) continue;
    nearest = enters;
    *hit = {as_floats(as_vec(from) + (as_vec(to) - as_vec(from)) * enters), as_floats(normal),
            uint64_t(&solid - world.solids.data())};
  }
  return nearest < 1;
}

int crosses_a_solid(void* user, rubble_float3 from, rubble_float3 to) {
  rubble_ray_hit hit;
  return stops_at_a_solid(user, from, to, &hit);
}

}  // namespace

Events only(const Events& events, rubble_event_type type) {
  Events chosen;
  for (const rubble_event& event : events)
    if (event.type == type) chosen.push_back(event);
  return chosen;
}

rubble_allocator Heap::allocator() {
  const auto allocate = [](void* user, size_t size) -> void* {
    Heap& heap = *static_cast<Heap*>(user);
    if (heap.requests++ == heap.failing_request) return nullptr;
    heap.bytes += size;
    return heap.sizes_.emplace(std::memset(::operator new(size), 0xa5, size), size).first->first;
  };
  const auto release = [](void* user, void* memory, size_t size) {
    Heap& heap = *static_cast<Heap*>(user);
    EXPECT_EQ(heap.sizes_.at(memory), size);
    heap.sizes_.erase(memory);
    heap.bytes -= size;
    ::operator delete(memory);
  };
  return {allocate, release, this};
}

World::World(std::vector<Solid> level, const rubble_world_settings& wanted)
    : solids(std::move(level)), settings(wanted) {
  if (settings.allocator.allocate == nullptr) settings.allocator = heap.allocator();
  if (!solids.empty()) settings.level = {touches_a_solid, crosses_a_solid, stops_at_a_solid, nullptr, this};
  EXPECT_EQ(rubble_create_world(&handle, &settings), RUBBLE_OK);
}

World::~World() { rubble_destroy_world(handle); }

Events World::drain() {
  EXPECT_STREQ(rubble_check_world(handle), nullptr);
  Events events;
  std::set<Piece*> changed;
  for (rubble_event event; rubble_next_event(handle, &event);) {
    Piece* piece = *changed.insert(static_cast<Piece*>(event.user)).first;
    piece->follow(events.emplace_back(event));
  }
  for (const Piece* piece : changed) piece->expect_up_to_date();
  if (!events.empty()) {
    EXPECT_STREQ(rubble_check_world(handle), nullptr);
  }
  return events;
}

Piece& World::create(const Model& model, const rubble_settings& piece_settings) {
  return *owned_.emplace_back(std::make_unique<Piece>(*this, model, piece_settings));
}

Piece& World::place(const Model& model, const Vec3& position) { return create(model, placed_at(position)); }

void World::remove(Piece& piece) {
  rubble_destroy(std::exchange(piece.instance, nullptr));
  std::erase(pieces, &piece);
  drain();
}

Events World::apply_settings() {
  EXPECT_EQ(rubble_set_world_settings(handle, &settings), RUBBLE_OK);
  return drain();
}

Events World::explode(const Vec3& centre, float force, float radius, const Piece* alone) {
  const rubble_blast blast{as_floats(centre), force, radius, alone != nullptr ? alone->instance : nullptr};
  EXPECT_EQ(rubble_explode(handle, &blast), RUBBLE_OK);
  return drain();
}

Events World::collide(const std::vector<rubble_contact>& contacts) {
  outcomes.assign(contacts.size(), {-1, -1});
  EXPECT_EQ(rubble_collide(handle, contacts.data(), contacts.size(), outcomes.data()), RUBBLE_OK);
  return drain();
}

Events World::advance(float seconds) {
  EXPECT_EQ(rubble_advance(handle, seconds), RUBBLE_OK);
  return drain();
}

Events World::settle() {
  Events events;
  for (int step = 0; step == 0 || (step < 600 && status().is_settling); ++step)
    std::ranges::copy(advance(), std::back_inserter(events));
  EXPECT_FALSE(status().is_settling);
  return events;
}

Events World::receive(const Bytes& message, float delay) {
  EXPECT_EQ(rubble_receive(handle, message.data(), message.size(), delay), RUBBLE_OK);
  return drain();
}

void World::tell(World& other) {
  for (const Bytes& message : all_damage()) other.receive(message);
}

Bytes World::damage(size_t capacity) const {
  Bytes bytes(capacity);
  size_t size = 0;
  EXPECT_EQ(rubble_write_damage(handle, bytes.data(), bytes.size(), &size), RUBBLE_OK);
  EXPECT_STREQ(rubble_check_world(handle), nullptr);
  return {bytes.data(), bytes.data() + size};
}

std::vector<Bytes> World::all_damage(size_t capacity) const {
  std::vector<Bytes> messages;
  for (Bytes message; !(message = damage(capacity)).empty();) messages.push_back(message);
  return messages;
}

rubble_status World::status() const {
  rubble_status status{};
  EXPECT_EQ(rubble_get_status(handle, nullptr, &status), RUBBLE_OK);
  return status;
}

}  // namespace rubble
