// What the Bullet tests and the benchmark share.
#pragma once

#include <fstream>
#include <iterator>

#include "bundle/view.h"
#include "level.h"

namespace rubble {

struct BundleFile {
  explicit BundleFile(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    bytes.assign(std::istreambuf_iterator<char>(file), {});
    bundle = OpenedBundle(bytes);
  }
  BundleFile(const BundleFile&) = delete;

  std::vector<uint8_t> bytes;
  OpenedBundle bundle;
};

inline rubble_chunk_state state_of(const Destructible& model, uint32_t chunk) {
  rubble_chunk_state state{};
  rubble_get_chunk(model.instance, chunk, &state);
  return state;
}

inline rubble_world_settings weightless() {
  rubble_world_settings settings = rubble_default_world_settings();
  settings.gravity = {};
  return settings;
}

inline rubble_settings placed_at(const btVector3& position, float degrees = 0) {
  rubble_settings settings = rubble_default_settings();
  settings.pose = to_rubble(position, btQuaternion({0, 1, 0}, btRadians(degrees)));
  return settings;
}

inline void free_every_chunk(Level& level, const Destructible& model) {
  for (uint32_t chunk = 0; chunk < model.bundle.chunks.count; ++chunk) rubble_damage(model.instance, chunk, INFINITY);
  level.apply_events();
}

/// The top speed of any chunk in the second after all are freed at zero gravity. Bullet mends a deep overlap by moving
/// bodies without giving them a velocity, so the distance moved in a step counts too.
inline float top_speed_when_freed(const rubble_bundle& bundle) {
  Level level(weightless());
  Destructible& model = level.add(bundle);
  free_every_chunk(level, model);
  std::vector<btVector3> before(bundle.chunks.count);
  float top = 0;
  for (int step = 0; step <= 60; ++step) {
    for (const auto& [body, actor] : model.bodies) {
      const btVector3& position = actor->getCenterOfMassPosition();
      if (step > 0)
        top = std::max({top, actor->getLinearVelocity().length(), position.distance(before[body]) / Level::kStep});
      before[body] = position;
    }
    level.step();
  }
  return top;
}

}  // namespace rubble
