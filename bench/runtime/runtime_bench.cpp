// Usage: runtime_bench [Google Benchmark flags] [BUNDLE...]
// Each figure is a ratio of processor times taken in turn within one run.
#include <cstring>
#include <filesystem>

#include "bullet/demolitions.h"
#include "geometry/random.h"
#include "timing.h"

namespace rubble {
namespace {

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
  free_every_chunk(level, model);
  for (const auto& [body, actor] : model.bodies) actor->setUserPointer(nullptr);  // Hides it from the level.
  return seconds_of([&] {
           for (int step = 0; step < kSteps; ++step) level.physics().stepSimulation(Level::kStep, 0);
         }) /
         kSteps;
}

enum class HitKind { impact, grenade };

/// Hits on the whole building, at random chunks and with no engine.
class HitTimer {
 public:
  explicit HitTimer(const std::string& path) : file_(path), instance_(level_.add(file_.bundle)) {}

  const rubble_bundle& bundle() const { return file_.bundle; }

  void hit(HitKind kind) {
    rubble_reset(instance_);
    level_.step();
    work_out_loads(instance_);
    const rubble_chunk& target = row<rubble_chunk>(bundle().chunks, random_.below(bundle().chunks.count));
    const rubble_float3 point = to_rubble(to_bullet(target.body.centre));
    const rubble_contact ball{.instance = instance_,
                              .chunk = RUBBLE_NONE,
                              .point = point,
                              .normal = {{0, 0, 1}},
                              .speed = 30,
                              .other_mass = 30};
    const rubble_blast blast{point, 30000, 2};
    hitting += seconds_of([&] {
      require(kind == HitKind::impact ? rubble_collide(level_.world, &ball, 1, nullptr)
                                      : rubble_explode(level_.world, &blast));
      level_.take_events();
    });
    do {
      const double seconds = seconds_of([&] { level_.step(); });
      settling += seconds;
      longest_step = std::max(longest_step, seconds);
      ++steps;
    } while (level_.status().is_settling);
  }

  /// `hitting` is finding the chunk, the damage, what loses support and every event. `settling` is the steps after it.
  double hitting = 0, settling = 0, longest_step = 0, steps = 0;

 private:
  BundleFile file_;
  BareWorld level_;
  rubble_instance* instance_;
  Random random_{0};
};

void hit_against_step(benchmark::State& state, HitKind kind) {
  HitTimer small(BUNDLE_FOLDER "building_300.rubble"), large(BUNDLE_FOLDER "building_3000.rubble");
  const double step = seconds_of_a_step(small.bundle());
  while (state.KeepRunning()) {
    small.hit(kind);
    large.hit(kind);
  }
  const auto hits = static_cast<double>(state.iterations());
  state.counters["step_us"] = step * 1e6;
  state.counters["hit_us"] = small.hitting / hits * 1e6;
  state.counters["hit/step"] = small.hitting / hits / step;
  state.counters["hit_3000/300"] = large.hitting / small.hitting;
  state.counters["settle/step"] = small.settling / hits / step;
  state.counters["longest_at_3000/step"] = large.longest_step / step;
  state.counters["steps_at_300"] = small.steps / hits;
  state.counters["steps_at_3000"] = large.steps / hits;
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
    state.counters["broken_by_a_ram"] = chunks_broken_by_a_ram(file.bundle, 16);
  }
}

BENCHMARK_CAPTURE(hit_against_step, impact, HitKind::impact)->Iterations(30);
BENCHMARK_CAPTURE(hit_against_step, grenade, HitKind::grenade)->Iterations(30);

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
