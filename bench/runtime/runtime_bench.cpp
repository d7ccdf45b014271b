// Usage: runtime_bench [Google Benchmark flags] [BUNDLE...]
// Each figure is a ratio of processor times taken in turn within one run.
#include <benchmark/benchmark.h>

#include <cstring>
#include <ctime>
#include <filesystem>

#include "bullet/demolitions.h"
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

/// An instance with the default options, and no engine.
class LoadTimer {
 public:
  explicit LoadTimer(const std::string& path) : file_(path), structure_(rubble_structure_size(&file_.bundle)) {
    rubble_structure* structure = nullptr;
    structure_seconds =
        seconds_of([&] { rubble_create_structure(&structure, &file_.bundle, structure_.data(), structure_.size()); });
    const rubble_settings settings = rubble_default_settings();
    rubble_options options = Level::default_options();
    options.structure = structure;
    memory_.resize(rubble_instance_size_with(&file_.bundle, &settings, &options));
    rubble_create_with(&instance_, &file_.bundle, &settings, &options, memory_.data(), memory_.size());
  }

  const rubble_bundle& bundle() const { return file_.bundle; }

  double seconds_of_an_idle_step() {
    constexpr int kSteps = 10000;
    rubble_reset(instance_);
    step();
    return seconds_of([&] {
             for (int i = 0; i < kSteps; ++i) step();
           }) /
           kSteps;
  }

  /// The hit's own step counts, with its events, and so does each step until the loads have settled.
  void hit(HitKind kind) {
    rubble_reset(instance_);
    step();
    const uint32_t chunk = random_.below(bundle().chunks.count);
    const rubble_float3 point = to_rubble(to_bullet(row<rubble_chunk>(bundle().chunks, chunk).body.centre));
    const rubble_impact impact{chunk, RUBBLE_CAUSE_STRUCK, point, {{0, 0, 750}}};
    const rubble_blast blast{point, 30000, 2};
    rubble_status status{.size = sizeof status};
    double longest = seconds_of([&] {
      kind == HitKind::impact ? rubble_strike(instance_, &impact, nullptr) : rubble_detonate(&instance_, 1, &blast);
      step();
    });
    total += longest;
    for (++steps; rubble_get_status(instance_, &status) == RUBBLE_OK && status.is_settling; ++steps) {
      const double seconds = seconds_of([&] { step(); });
      total += seconds;
      longest = std::max(longest, seconds);
    }
    longest_step = std::max(longest_step, longest);
  }

  double structure_seconds = 0, total = 0, longest_step = 0, steps = 0;

 private:
  void step() {
    rubble_advance(instance_, Level::kStep);
    for (rubble_event event; rubble_next_event(instance_, &event);) benchmark::DoNotOptimize(event);
  }

  BundleFile file_;
  std::vector<uint8_t> structure_, memory_;
  rubble_instance* instance_ = nullptr;
  Random random_{0};
};

void settling_against_step(benchmark::State& state, HitKind kind) {
  LoadTimer small(BUNDLE_FOLDER "building_300.rubble"), large(BUNDLE_FOLDER "building_3000.rubble");
  const double step = seconds_of_a_step(small.bundle());
  while (state.KeepRunning()) {
    small.hit(kind);
    large.hit(kind);
  }
  const auto hits = static_cast<double>(state.iterations());
  state.counters["step_us"] = step * 1e6;
  state.counters["settle/step"] = small.total / hits / step;
  state.counters["longest_at_3000/settle"] = large.longest_step / (small.total / hits);
  state.counters["steps_at_300"] = small.steps / hits;
  state.counters["steps_at_3000"] = large.steps / hits;
  state.counters["idle_ns_at_300"] = small.seconds_of_an_idle_step() * 1e9;
  state.counters["idle_ns_at_3000"] = large.seconds_of_an_idle_step() * 1e9;
  state.counters["structure_ms_at_300"] = small.structure_seconds * 1e3;
  state.counters["structure_ms_at_3000"] = large.structure_seconds * 1e3;
}

void untouched(benchmark::State& state, const std::string& path) {
  while (state.KeepRunning()) state.counters["stands"] = stands_for_a_minute(BundleFile(path).bundle);
}

/// The trials of tests/bullet/collapse_test.cpp, on any model.
void demolished(benchmark::State& state, const std::string& path) {
  const BundleFile file(path);
  const std::vector<uint32_t> anchors = anchors_of(file.bundle);
  if (anchors.empty()) return state.SkipWithError("it has no anchors");
  while (state.KeepRunning()) {
    const ShotChunks shot = shoot_chunks_singly(file.bundle, 32);
    state.counters["shot_left_of_32"] = shot.left;
    state.counters["shot_fell_through"] = shot.fell_through;
    Site holed(file.bundle), undermined(file.bundle), blasted(file.bundle), knocked(file.bundle);
    state.counters["rays_pass"] = rays_through_a_blast_hole(holed);
    break_every_anchor_but(undermined, anchors[anchors.size() / 2]);
    run(undermined.level, 3);
    state.counters["stands_on_one_anchor"] = undermined.standing_share();
    blast_the_base(blasted);
    run(blasted.level, 5);
    state.counters["top_height_after_base_blast"] = blasted.height_of_the_top();
    const Landing landing = drop_the_top(file.bundle, 9);
    state.counters["landing_chunks"] = landing.chunks;
    state.counters["landing_broken"] = landing.broken;
    state.counters["landing_slabs"] = landing.slabs;
    state.counters["knocked_m"] = distance_that_frozen_debris_is_knocked(knocked);
    state.counters["broken_by_750"] = chunks_broken_by(file.bundle, 750);
  }
}

BENCHMARK_CAPTURE(settling_against_step, impact, HitKind::impact)->Iterations(30);
BENCHMARK_CAPTURE(settling_against_step, grenade, HitKind::grenade)->Iterations(30);
BENCHMARK_CAPTURE(hit_against_step, impact, HitKind::impact)->Iterations(20);
BENCHMARK_CAPTURE(hit_against_step, grenade, HitKind::grenade)->Iterations(20);

}  // namespace
}  // namespace rubble

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  std::vector<std::string> paths(argv + 1, argv + argc);
  for (const std::string& path : paths) {
    const std::string name = std::filesystem::path(path).stem().string();
    benchmark::RegisterBenchmark(("untouched/" + name).c_str(), rubble::untouched, path)->Iterations(1);
    benchmark::RegisterBenchmark(("demolished/" + name).c_str(), rubble::demolished, path)->Iterations(1);
  }
  if (paths.empty()) paths.emplace_back(BUNDLE_FOLDER "building_3000.rubble");
  for (const std::string& path : paths) {
    const std::string name = std::filesystem::path(path).stem().string();
    benchmark::RegisterBenchmark(("open/" + name).c_str(), rubble::open_against_copy, path);
    benchmark::RegisterBenchmark(("freed/" + name).c_str(), rubble::freed_at_zero_gravity, path)->Iterations(1);
  }
  benchmark::RunSpecifiedBenchmarks();
}
