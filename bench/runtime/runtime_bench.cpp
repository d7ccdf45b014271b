// Usage: runtime_bench [Google Benchmark flags] [BUNDLE...]
// Each figure is a ratio of processor times taken in turn within one run.
#include <benchmark/benchmark.h>

#include <cstring>
#include <ctime>
#include <filesystem>

#include "bullet/trials.h"
#include "geometry/random.h"

namespace rubble {
namespace {

template <class Work>
double seconds_of(Work work) {
  timespec start{}, end{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
  work();
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
  return static_cast<double>(end.tv_sec - start.tv_sec) + static_cast<double>(end.tv_nsec - start.tv_nsec) * 1e-9;
}

/// The copy goes to memory that is already mapped and warm, which is the fastest that one can be.
void open_against_copy(benchmark::State& state, const std::string& path) {
  const BundleFile file(path);
  std::vector<uint8_t> copy = file.bytes;
  double opening = 0, copying = 0;
  while (state.KeepRunning()) {
    rubble_bundle bundle;
    copying += seconds_of([&] { benchmark::DoNotOptimize(std::memcpy(copy.data(), file.bytes.data(), copy.size())); });
    opening += seconds_of([&] { benchmark::DoNotOptimize(rubble_open(&bundle, file.bytes.data(), copy.size())); });
  }
  state.counters["MB"] = static_cast<double>(copy.size()) / 1e6;
  state.counters["open_us"] = {opening * 1e6, benchmark::Counter::kAvgIterations};
  state.counters["open/memcpy"] = opening / copying;
}

void freed_at_zero_gravity(benchmark::State& state, const std::string& path) {
  const BundleFile file(path);
  while (state.KeepRunning()) state.counters["top_m/s"] = top_speed_when_freed(file.bundle);
  state.counters["overlaps"] = file.bundle.overlaps.count;
}

/// Bullet's own share of a step, over the first half second after every chunk is freed.
double seconds_of_a_step(const rubble_bundle& bundle) {
  constexpr int kSteps = 30;
  Level level;
  level.add_ground(0);
  Destructible& model = level.add(bundle);
  free_every_chunk(model);
  for (const std::unique_ptr<Actor>& actor : model.bodies) actor->setUserPointer(nullptr);  // Hides it from the level.
  return seconds_of([&] {
           for (int step = 0; step < kSteps; ++step) level.world().stepSimulation(Level::kStep, 0);
         }) /
         kSteps;
}

enum class HitKind { impact, grenade };

/// A hit on the whole building: finding the chunk, the damage, what loses support, and every event.
class HitTimer {
 public:
  explicit HitTimer(const std::string& path) : file_(path) {
    const rubble_settings settings = rubble_default_settings();
    memory_.resize(rubble_instance_size(&file_.bundle, &settings));
    rubble_create(&instance_, &file_.bundle, &settings, memory_.data(), memory_.size());
  }

  const rubble_bundle& bundle() const { return file_.bundle; }

  double seconds_of_a_hit(HitKind kind) {
    rubble_reset(instance_);
    take_events();
    const rubble_chunk& target = row<rubble_chunk>(bundle().chunks, random_.below(bundle().chunks.count));
    const rubble_float3 point = to_rubble(to_bullet(target.body.centre));
    return seconds_of([&] {
      if (kind == HitKind::impact) {
        rubble_spot spot;
        rubble_find_chunk(instance_, target.part, point, &spot);
        const rubble_impact impact{spot.chunk, RUBBLE_CAUSE_STRUCK, spot.position, {{0, 0, 5000}}, 0.01f};
        rubble_collide(instance_, &impact, nullptr);
      } else {
        const rubble_blast blast{point, 50000, 2};
        rubble_explode(instance_, &blast);
      }
      take_events();
    });
  }

 private:
  void take_events() {
    for (rubble_event event; rubble_next_event(instance_, &event);) benchmark::DoNotOptimize(event);
  }

  BundleFile file_;
  std::vector<uint8_t> memory_;
  rubble_instance* instance_ = nullptr;
  Random random_{0};
};

void hit_against_step(benchmark::State& state, HitKind kind) {
  HitTimer small(BUNDLE_FOLDER "building_300.rubble"), large(BUNDLE_FOLDER "building_3000.rubble");
  const double step = seconds_of_a_step(small.bundle());
  double on_small = 0, on_large = 0;
  while (state.KeepRunning()) {
    for (int hit = 0; hit < 100; ++hit) on_small += small.seconds_of_a_hit(kind) / 100;
    for (int hit = 0; hit < 100; ++hit) on_large += large.seconds_of_a_hit(kind) / 100;
  }
  state.counters["step_us"] = step * 1e6;
  state.counters["hit_us"] = {on_small * 1e6, benchmark::Counter::kAvgIterations};
  state.counters["hit/step"] = {on_small / step, benchmark::Counter::kAvgIterations};
  state.counters["3000/300"] = on_large / on_small;
}

BENCHMARK_CAPTURE(hit_against_step, impact, HitKind::impact)->Iterations(20);
BENCHMARK_CAPTURE(hit_against_step, grenade, HitKind::grenade)->Iterations(20);

}  // namespace
}  // namespace rubble

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  std::vector<std::string> paths(argv + 1, argv + argc);
  if (paths.empty()) paths.emplace_back(BUNDLE_FOLDER "building_3000.rubble");
  for (const std::string& path : paths) {
    const std::string name = std::filesystem::path(path).stem().string();
    benchmark::RegisterBenchmark(("open/" + name).c_str(), rubble::open_against_copy, path);
    benchmark::RegisterBenchmark(("freed/" + name).c_str(), rubble::freed_at_zero_gravity, path)->Iterations(1);
  }
  benchmark::RunSpecifiedBenchmarks();
}
