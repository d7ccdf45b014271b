// SPDX-License-Identifier: MIT
// Loads a bundle, shoots it, blows it up, and writes what happens as an animated GLB.
#include <algorithm>
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>

#include "animated_glb.h"
#include "level.h"

namespace {

constexpr int kShots = 8, kStepsBetweenShots = 10, kGrenadeStep = 120, kLastStep = 480;

const rubble_chunk& chunk_of(const rubble_bundle& bundle, size_t chunk) {
  return *RUBBLE_ROW(rubble_chunk, bundle.chunks, chunk);
}

/// Fires a rifle at the front of the model, at chunks that bullets break if there are any.
void shoot(Level& level, const rubble_bundle& bundle, int shot) {
  std::vector<uint32_t> targets;
  for (uint32_t chunk = 0; chunk < bundle.chunks.count; ++chunk)
    if (chunk_of(bundle, chunk).flags & RUBBLE_BULLET) targets.push_back(chunk);
  const size_t chunk = targets.empty() ? bundle.chunks.count * shot / kShots : targets[targets.size() * shot / kShots];
  const btVector3 target = to_bullet(chunk_of(bundle, chunk).body.centre);
  level.shoot({target.x(), target.y(), bundle.model->bounds_max[2] + 1},
              {target.x(), target.y(), bundle.model->bounds_min[2] - 1}, 3500, 8);
}

/// A charge near the base, sized to the model and to what it is made of.
rubble_blast grenade_for(const rubble_bundle& bundle) {
  const btVector3 low = to_bullet(bundle.model->bounds_min), size = to_bullet(bundle.model->bounds_max) - low;
  float strength = 0;
  for (uint32_t chunk = 0; chunk < bundle.chunks.count; ++chunk)
    strength =
        std::max(strength, RUBBLE_ROW(rubble_surface, bundle.surfaces, chunk_of(bundle, chunk).surface)->blast_force);
  const float width = std::max(size.x(), size.z());
  const btVector3 centre = low + btVector3(size.x() * 0.6f, std::min(size.y(), width) * 0.2f, size.z() / 2 + width / 8);
  return {.centre = to_rubble(centre), .force = 16 * strength, .radius = std::min(size.length() * 0.4f, width * 1.5f)};
}

void demolish(const std::string& bytes, const char* output) {
  rubble_bundle bundle;
  require(rubble_open(&bundle, bytes.data(), bytes.size()));
  const std::unique_ptr<rubble_bundle, void (*)(rubble_bundle*)> closer(&bundle, rubble_close);
  if (bundle.chunks.count == 0) throw std::runtime_error("it has no chunks");

  std::map<rubble_event_type, int> events;
  Level level;
  level.add_ground(bundle.model->bounds_min[1]);
  Destructible& model = level.add(bundle);
  Recording recording(bundle);
  model.on_event = [&](const rubble_event& event) {
    ++events[event.type];
    recording.follow(event);
  };

  for (int step = 0; step <= kLastStep; ++step) {
    if (step % 2 == 0) recording.add_frame(model.instance, static_cast<float>(step) * Level::kStep);
    if (step % kStepsBetweenShots == 0 && step / kStepsBetweenShots < kShots)
      shoot(level, bundle, step / kStepsBetweenShots);
    if (step == kGrenadeStep) level.explode(grenade_for(bundle));
    level.step();
  }
  if (!(std::ofstream(output, std::ios::binary) << recording.glb() << std::flush))
    throw std::runtime_error(std::string("cannot write ") + output);
  rubble_status status;
  rubble_get_status(level.world(), nullptr, &status);
  std::cerr << output << ": " << events[RUBBLE_EVENT_BREAK] + events[RUBBLE_EVENT_SHATTER] << " of "
            << bundle.chunks.count << " chunks broke off, " << events[RUBBLE_EVENT_FALL] << " islands fell, "
            << events[RUBBLE_EVENT_FREEZE] << " bodies froze, " << status.chips << " chips lie about\n";
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "Usage: demolish BUNDLE OUT.glb\n";
    return 2;
  }
  try {
    std::ifstream file(argv[1], std::ios::binary);
    if (!file) throw std::runtime_error("cannot be read");
    demolish({std::istreambuf_iterator<char>(file), {}}, argv[2]);
  } catch (const std::exception& error) {
    std::cerr << argv[1] << ": " << error.what() << '\n';
    return 1;
  }
}
