// What chips cost a game, beside the same building with none, in Bullet.
#include <benchmark/benchmark.h>
#include <rubble/drawing.h>

#include <chrono>

#include "bullet/demolitions.h"

namespace rubble {
namespace {

constexpr int kCollapseSteps = 240;

template <class Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// A building whose ground floor has been blown out. A step also writes all that a renderer needs.
class Collapse {
 public:
  Collapse(const rubble_bundle& bundle, int grenades, float turn)
      : site_(bundle),
        poses_(bundle.chunks.count + bundle.parts.count + bundle.chips.count),
        indices_(3 * size_t{bundle.triangles.count}),
        lists_(bundle.materials.count) {
    site_.model.on_event = [this](const rubble_event& event) { has_new_faces_ |= rubble_changes_indices(&event) != 0; };
    site_.level.step();
    for (int grenade = 0; grenade < grenades; ++grenade) {
      const float angle = turn + 2 * std::numbers::pi_v<float> * grenade / grenades;
      const btVector3 outside = site_.middle + site_.size * btVector3(std::cos(angle), 0, std::sin(angle));
      rubble_spot wall;
      rubble_find_chunk(site_.model.instance, RUBBLE_NONE, {{outside.x(), site_.low.y() + 1, outside.z()}}, &wall);
      site_.level.explode({{{wall.position.v[0], site_.low.y() + 1, wall.position.v[2]}}, 90000, 3});
    }
    for (uint32_t chunk = 0; chunk < bundle.chunks.count; ++chunk)
      if (site_.home(chunk).y() < site_.low.y() + 2) rubble_damage(site_.model.instance, chunk, INFINITY);
  }

  void step() {
    site_.level.step();
    rubble_write_poses(site_.model.instance, poses_.data(), poses_.size());
    if (std::exchange(has_new_faces_, false))
      rubble_write_indices(site_.model.instance, indices_.data(), indices_.size(), lists_.data(), lists_.size());
  }

  rubble_status status() { return status_of(site_.level); }

 private:
  Site site_;
  std::vector<rubble_matrix> poses_;
  std::vector<uint32_t> indices_;
  std::vector<rubble_span> lists_;
  bool has_new_faces_ = true;
};

/// The two fall side by side, a step of each in turn, so that a busy machine slows both alike.
void collapse(benchmark::State& state, const std::string& chips, int grenades) {
  const BundleFile plain(BUNDLE_FOLDER "cottage_chips_0.rubble"),
      chipped(BUNDLE_FOLDER "cottage_chips_" + chips + ".rubble");
  double with = 0, without = 0, loose = 0, bodies = 0, plain_bodies = 0;
  for (float turn = 0; state.KeepRunning(); turn += 0.3f) {
    Collapse first(plain.bundle, grenades, turn), second(chipped.bundle, grenades, turn);
    for (int step = 0; step < kCollapseSteps; ++step) {
      without += seconds_of([&] { first.step(); });
      with += seconds_of([&] { second.step(); });
    }
    loose += second.status().chips;
    bodies += second.status().bodies;
    plain_bodies += first.status().bodies;
  }
  const auto runs = static_cast<double>(state.iterations());
  state.counters["chips"] = chipped.bundle.chips.count;
  state.counters["loose"] = loose / runs;
  state.counters["bodies"] = bodies / runs;
  state.counters["bodies_without"] = plain_bodies / runs;
  state.counters["step_us"] = with / runs / kCollapseSteps * 1e6;
  state.counters["with/without"] = with / without;
}

/// From the ray to the engine's new colliders.
void rifle_round(benchmark::State& state) {
  const BundleFile file(BUNDLE_FOLDER "cottage_chips_auto.rubble");
  Site site(file.bundle);
  const auto fire = [&](int round) {
    const btVector3 at(site.middle.x() + 0.4f * (round % 10 - 4.5f), 0.5f + 0.02f * round, site.high.z() + 1);
    site.level.shoot(at, at - btVector3(0, 0, site.size.z()), 3000, 10);
  };
  fire(0);
  for (int round = 1; state.KeepRunning(); ++round) fire(round);
  state.counters["loose"] = status_of(site.level).chips;
}

BENCHMARK_CAPTURE(collapse, 2000_chips, "2000", 0)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(collapse, auto_chips_and_20_grenades, "auto", 20)->Iterations(3)->Unit(benchmark::kSecond);
BENCHMARK(rifle_round)->Iterations(100)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace rubble
