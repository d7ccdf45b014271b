// What the runtime's benchmarks share.
#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <ctime>
#include <span>

#include "bullet/trials.h"

namespace rubble {

/// Processor time, which other programs disturb least.
template <class Work>
double seconds_of(Work work) {
  timespec start{}, end{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
  work();
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
  return static_cast<double>(end.tv_sec - start.tv_sec) + static_cast<double>(end.tv_nsec - start.tv_nsec) * 1e-9;
}

/// A world with no engine, whose level is the ground at y = 0.
class BareWorld {
 public:
  explicit BareWorld(const rubble_allocator& allocator = {}) {
    rubble_world_settings settings = rubble_default_world_settings();
    settings.allocator = allocator;
    settings.level.touches = [](void*, const rubble_instance*, const rubble_float3* points, uint32_t count) -> int {
      return std::ranges::any_of(std::span(points, count), [](const rubble_float3& point) { return point.v[1] <= 0; });
    };
    require(rubble_create_world(&world, &settings));
  }
  BareWorld(const BareWorld&) = delete;
  ~BareWorld() { rubble_destroy_world(world); }

  rubble_instance* add(const rubble_bundle& bundle, const rubble_settings& settings = rubble_default_settings()) const {
    rubble_instance* instance = nullptr;
    require(rubble_create(world, &bundle, &settings, &instance));
    return instance;
  }

  void take_events() const {
    for (rubble_event event; rubble_next_event(world, &event);) benchmark::DoNotOptimize(event);
  }

  void step() const {
    require(rubble_advance(world, Level::kStep));
    take_events();
  }

  rubble_status status(const rubble_instance* instance = nullptr) const {
    rubble_status found{};
    require(rubble_get_status(world, instance, &found));
    return found;
  }

  rubble_world* world = nullptr;
};

/// What the first hit does before anything else.
inline void work_out_loads(rubble_instance* instance) {
  rubble_bond_state bond;
  require(rubble_get_bond(instance, 0, &bond));
}

}  // namespace rubble
