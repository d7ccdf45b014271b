// Ways to break any model in Bullet, each of which gives a figure of what a player would see.
#pragma once

#include <algorithm>
#include <numbers>
#include <set>

#include "bullet/trials.h"

namespace rubble {

inline void run(Level& level, float seconds) {
  for (long step = std::lround(seconds / Level::kStep); step > 0; --step) level.step();
}

inline btVector3 position_of(const Destructible& model, uint32_t chunk) {
  return to_bullet(state_of(model, chunk).pose.position.v);
}

/// Of one destructible or, without it, of all.
inline rubble_status status_of(Level& level, const Destructible* model = nullptr) {
  rubble_status status{};
  rubble_get_status(level.world(), model ? model->instance : nullptr, &status);
  return status;
}

inline uint32_t broken_chunks_of(const Destructible& model) {
  uint32_t broken = 0;
  for (uint32_t chunk = 0; chunk < model.bundle.chunks.count; ++chunk) broken += state_of(model, chunk).broken;
  return broken;
}

inline bool is_clear(Level& level, const btVector3& from, const btVector3& to) {
  btCollisionWorld::ClosestRayResultCallback ray(from, to);
  ray.m_flags = Level::kExactRay;
  level.physics().rayTest(from, to, ray);
  return !ray.hasHit();
}

inline rubble_settings with_lasting_debris(rubble_settings settings = rubble_default_settings()) {
  settings.lifetime_scale = 0;
  return settings;
}

/// A model on the ground, whose debris stays.
struct Site {
  explicit Site(const rubble_bundle& opened, const rubble_world_settings& settings = rubble_default_world_settings())
      : bundle(opened), level(settings), model(level.add(opened, with_lasting_debris())) {
    level.add_ground(low.y());
  }

  /// A blow along -Z from a cube that Bullet knows nothing of.
  void strike(uint32_t chunk, const btVector3& point, float mass, float speed, float side) {
    const rubble_contact contact{
        .instance = model.instance,
        .chunk = chunk,
        .point = to_rubble(point),
        .normal = {{0, 0, -1}},
        .speed = speed,
        .other_mass = mass,
        .other_box = {to_rubble(point + btVector3(0, 0, side / 2), btQuaternion::getIdentity()),
                      {{side / 2, side / 2, side / 2}}}};
    require(rubble_collide(level.world(), &contact, 1, nullptr));
    level.apply_events();
  }

  const rubble_chunk& baked(uint32_t chunk) const { return row<rubble_chunk>(bundle.chunks, chunk); }
  btVector3 home(uint32_t chunk) const { return to_bullet(baked(chunk).body.centre); }
  float standing_share() { return static_cast<float>(status_of(level).standing) / bundle.chunks.count; }

  /// Of the centre of mass of the chunks that began in the upper half, over its height then.
  float height_of_the_top() const {
    float now = 0, before = 0;
    for (uint32_t chunk = 0; chunk < bundle.chunks.count; ++chunk) {
      if (home(chunk).y() < middle.y()) continue;
      before += baked(chunk).body.mass * (home(chunk).y() - low.y());
      now += baked(chunk).body.mass * (position_of(model, chunk).y() - low.y());
    }
    return now / before;
  }

  const rubble_bundle& bundle;
  const btVector3 low = to_bullet(bundle.model->bounds_min), high = to_bullet(bundle.model->bounds_max);
  const btVector3 middle = (low + high) / 2, size = high - low;
  Level level;
  Destructible& model;
};

/// The loads are solved again in the first step, as they would be after a hit.
inline bool stands_for_a_minute(const rubble_bundle& bundle) {
  Site site(bundle);
  const uint32_t before = status_of(site.level).standing;
  rubble_set_load(site.model.instance, 0, to_rubble(site.home(0)), {{0, -1e-6f, 0}});
  run(site.level, 60);
  return broken_chunks_of(site.model) == 0 && status_of(site.level).standing == before && status_of(site.level).is_idle;
}

struct ShotChunks {
  int left = 0, fell_through = 0, brought_down_more = 0;
};

/// Whether a loose chunk's centre lies within the colliders of one that stands.
inline bool is_inside_what_stands(const Site& site, uint32_t chunk) {
  for (uint32_t other = 0; other < site.bundle.chunks.count; ++other) {
    if (state_of(site.model, other).body != RUBBLE_STANDING) continue;
    rubble_spot spot;
    rubble_closest_point(site.model.instance, other, state_of(site.model, chunk).pose.position, &spot);
    if (spot.distance < 0) return true;
  }
  return false;
}

/// Knocks `count` chunks out of a wall that faces Z, each from a whole wall and with the least blow that breaks it.
inline ShotChunks shoot_chunks_singly(const rubble_bundle& bundle, int count) {
  ShotChunks result;
  Site site(bundle);
  for (int shot = 0; shot < count; ++shot) {
    rubble_reset(site.model.instance);
    const uint32_t chunk = (2 * shot + 1) * bundle.chunks.count / (2 * count);
    const float impulse = 1.01f * row<rubble_surface>(bundle.surfaces, site.baked(chunk).surface).break_impulse;
    const float speed = 2 * 1.11f * site.baked(chunk).health / impulse;  // A tenth of its health is taken unharmed.
    site.strike(chunk, site.home(chunk), impulse / speed, speed, 0);
    bool fell_through = false;
    for (int tenth = 0; tenth < 15; ++tenth) {
      run(site.level, 0.1f);
      fell_through |= tenth >= 4 && is_inside_what_stands(site, chunk);
    }
    result.left += position_of(site.model, chunk).distance(site.home(chunk)) > std::cbrt(site.baked(chunk).body.volume);
    result.fell_through += fell_through;
    result.brought_down_more += status_of(site.level).standing + 1 < bundle.chunks.count;
  }
  return result;
}

/// The share of rays along Z, within 0.35 m of the middle of a wall, that pass 3 s after a blast 0.2 m in front of it.
inline float rays_through_a_blast_hole(Site& site) {
  constexpr int kRays = 200;
  site.level.explode({{{site.middle.x(), site.middle.y(), site.high.z() + 0.2f}}, 30000, 2});
  run(site.level, 3);
  int passed = 0;
  for (int ray = 0; ray < kRays; ++ray) {
    const float radius = 0.35f * std::sqrt((ray + 0.5f) / kRays),
                angle = ray * 2 * std::numbers::pi_v<float> / std::numbers::phi_v<float>;
    const btVector3 through = site.middle + btVector3(std::cos(angle), std::sin(angle), 0) * radius;
    const btVector3 half(0, 0, site.size.z() / 2 + 0.5f);
    passed += is_clear(site.level, through + half, through - half);
  }
  return static_cast<float>(passed) / kRays;
}

inline std::vector<uint32_t> anchors_of(const rubble_bundle& bundle) {
  std::vector<uint32_t> anchors;
  for (uint32_t chunk = 0; chunk < bundle.chunks.count; ++chunk)
    if (row<rubble_chunk>(bundle.chunks, chunk).flags & RUBBLE_ANCHORED) anchors.push_back(chunk);
  return anchors;
}

inline void break_every_anchor_but(Site& site, uint32_t kept) {
  for (const uint32_t anchor : anchors_of(site.bundle))
    if (anchor != kept) rubble_damage(site.model.instance, anchor, INFINITY);
  site.level.apply_events();
}

/// A charge on the model's axis, just strong enough to break all of its lowest tenth.
inline void blast_the_base(Site& site) {
  float strength = 0;
  for (uint32_t surface = 0; surface < site.bundle.surfaces.count; ++surface)
    strength = std::max(strength, row<rubble_surface>(site.bundle.surfaces, surface).blast_force);
  const float reach = btVector3(site.size.x() / 2, 0, site.size.z() / 2).length();
  site.level.explode(
      {{{site.middle.x(), site.low.y() + site.size.y() / 20, site.middle.z()}}, 4 * strength, 2 * reach});
}

struct Landing {
  uint32_t chunks = 0, broken = 0, slabs = 0, largest_slab = 0;
  float height_of_the_broken = 0;  ///< Their mean in the model, as a share of its height.
};

/// Takes the lowest third of a model away, and lets the rest drop so as to land at `speed`.
inline Landing drop_the_top(const rubble_bundle& bundle, float speed) {
  Level level;
  Destructible& model = level.add(bundle, with_lasting_debris());
  const float low = bundle.model->bounds_min[1], height = bundle.model->bounds_max[1] - low;
  const auto height_of = [&](uint32_t chunk) {
    return (row<rubble_chunk>(bundle.chunks, chunk).body.centre[1] - low) / height;
  };
  for (uint32_t chunk = 0; chunk < bundle.chunks.count; ++chunk)
    if (height_of(chunk) < 1.0f / 3) rubble_damage(model.instance, chunk, INFINITY);
  level.apply_events();
  for (uint32_t chunk = 0; chunk < bundle.chunks.count; ++chunk)
    if (state_of(model, chunk).broken) rubble_discard(model.instance, chunk);
  level.apply_events();
  level.add_ground(low + height / 3 - speed * speed / (2 * level.physics().getGravity().length()));
  run(level, 3);

  Landing result;
  std::multiset<uint32_t> bodies;
  for (uint32_t chunk = 0; chunk < bundle.chunks.count; ++chunk) {
    const rubble_chunk_state state = state_of(model, chunk);
    if (state.body == RUBBLE_NONE) continue;
    ++result.chunks;
    result.broken += state.broken;
    result.height_of_the_broken += state.broken ? height_of(chunk) : 0;
    bodies.insert(state.body);
    result.slabs += bodies.count(state.body) == 3;
    result.largest_slab = std::max<uint32_t>(result.largest_slab, bodies.count(state.body));
  }
  result.height_of_the_broken /= std::max(result.broken, 1u);
  return result;
}

/// How many chunks a ram of 500 kg, a metre square, breaks in the middle of the model's front.
inline uint32_t chunks_broken_by_a_ram(const rubble_bundle& bundle, float speed) {
  Site site(bundle);
  rubble_spot spot;
  rubble_find_chunk(site.model.instance, RUBBLE_NONE, {{site.middle.x(), site.middle.y(), site.high.z()}}, &spot);
  site.strike(spot.chunk, to_bullet(spot.position.v), 500, speed, 1);
  return broken_chunks_of(site.model);
}

/// Blasts the model, and rolls a ball of 2 t at 10 m/s at the frozen debris that lies furthest out. Gives how far that
/// goes.
inline float distance_that_frozen_debris_is_knocked(Site& site) {
  site.level.explode({{{site.middle.x(), site.middle.y(), site.high.z() + 0.2f}}, 30000, 2});
  run(site.level, 4);
  const Actor* target = nullptr;
  for (const auto& [body, actor] : site.model.bodies)
    if (actor->isStaticObject() &&
        (!target || actor->getCenterOfMassPosition().x() > target->getCenterOfMassPosition().x()))
      target = actor.get();
  if (!target) return 0;
  const uint32_t chunk = target->body;
  const btVector3 before = position_of(site.model, chunk);
  site.level.add_body(std::make_unique<btSphereShape>(0.1f), 2000, before + btVector3(0.8f, 0.05f, 0))
      .setLinearVelocity({-10, 0, 0});
  run(site.level, 0.5f);
  return position_of(site.model, chunk).distance(before);
}

}  // namespace rubble
