#include <benchmark/benchmark.h>
#include <tbb/task_arena.h>

#include "awkward_models.h"
#include "fracture/cells/scatter.h"
#include "fracture/cells/voronoi.h"
#include "fracture/cutting/cut.h"
#include "fracture/oracle/boolean.h"
#include "generated_models.h"
#include "heap_meter.h"
#include "pipeline/bake.h"
#include "platform/heap.h"
#include "settings/presets.h"
#include "solid/make_solid.h"
#include "solid/meshes.h"

namespace rubble {
namespace {

Scene scene_of(const std::vector<Shape>& parts) {
  Scene scene{.materials = {{"stone"}}};
  for (const Shape& part : parts) {
    scene.parts.push_back(
        {{"part" + std::to_string(scene.parts.size())}, kNone, static_cast<uint32_t>(scene.meshes.size())});
    scene.meshes.push_back(smooth_mesh(part));
  }
  return scene;
}

/// A wall of bricks that have no underside and are pushed into each other.
std::vector<Shape> open_bricks(int64_t count) {
  std::vector<Shape> bricks = brick_wall(count, {0.44, 0.22, 0.3});
  for (Shape& brick : bricks) brick = shapes::without(brick, {shapes::kBottom});
  return bricks;
}

/// Times the whole bake less import, and gives each stage's milliseconds and the peak memory as counters.
void time_bake(benchmark::State& state, const Scene& scene, const Settings& settings, int threads = 1) {
  prepare_heap();
  tbb::task_arena arena(threads);
  Baked baked;
  const auto run = [&] {
    Diagnostics diagnostics;
    Scene copy = scene;
    StageTimer timer;
    baked = arena.execute([&] { return bake(std::move(copy), settings, {"bench"}, diagnostics, timer); });
    return timer;
  };
  state.counters["peak_MB"] = peak_heap_bytes(run) / 1e6;
  while (state.KeepRunning()) {
    const StageTimer timer = run();
    double total = 0;
    for (const auto& [stage, seconds] : timer.stages()) {
      state.counters[stage] = {state.counters[stage] + 1000 * seconds, benchmark::Counter::kAvgIterations};
      total += seconds;
    }
    state.SetIterationTime(total);
  }
  state.counters["triangles_out"] = static_cast<double>(baked.triangles);
}

Settings building_preset() {
  Settings settings{.preset = Preset::building};
  Diagnostics unused;
  apply_preset(settings, {}, unused);
  return settings;
}

void triangles(benchmark::State& state) { time_bake(state, scene_of({ring_of(state.range(0))}), {}); }
void threads(benchmark::State& state) {
  time_bake(state, scene_of({ring_of(100'000)}), {}, static_cast<int>(state.range(0)));
}
void chunks(benchmark::State& state) {
  time_bake(state, scene_of({ring_of(5000)}), {.chunks = static_cast<uint32_t>(state.range(0))});
}
void chips(benchmark::State& state) {
  const ChipCount count{static_cast<uint32_t>(state.range(0))};
  time_bake(state, scene_of({shapes::block({}, {7, 5, 6})}), {.chips = count, .hollow = WallThickness{0.3}});
}
void shells(benchmark::State& state) { time_bake(state, scene_of({shapes::heap(open_bricks(state.range(0)))}), {}); }
void parts(benchmark::State& state) { time_bake(state, scene_of(open_bricks(state.range(0))), {}); }
/// Each is a part, and together they are a block with a core to take out.
void building_parts(benchmark::State& state) {
  const int64_t side = std::lround(std::cbrt(state.range(0)));
  std::vector<Shape> blocks;
  for (int64_t i = 0; i < state.range(0); ++i) {
    const int64_t row = i / side, course = row / side;
    const Vec3 low{1.0 * (i % side), 1.0 * course, 1.0 * (row % side)};
    blocks.push_back(shapes::block(low, low + Vec3{1, 1, 1}));
  }
  time_bake(state, scene_of(blocks), building_preset());
}
/// Houses on one piece of ground, each with a count of its own.
void village(benchmark::State& state) {
  std::vector<Shape> all{shapes::block({-50, -1, -50}, {150, 0, 150})};
  for (int64_t i = 0; i < state.range(0); ++i) {
    const int64_t street = i / 8;
    const Vec3 low{12.0 * (i % 8), 0, 12.0 * street};
    all.push_back(shapes::block(low, low + Vec3{7, 5, 6}));
  }
  time_bake(state, scene_of(all), building_preset());
}
void grown(benchmark::State& state, Shape (*make)(uint32_t)) {
  time_bake(state, scene_of({make(static_cast<uint32_t>(state.range(0)))}), {});
}
void wall(benchmark::State& state, Pattern pattern, double roughness) {
  time_bake(state, scene_of({shapes::block({}, {4, 3, 0.3})}), {.pattern = pattern, .roughness = roughness});
}

/// The cut alone, by Rubble's cutter and by one CGAL Boolean for each of the same cells.
void cut(benchmark::State& state, bool by_booleans) {
  const Shape shape = ring_of(5000);
  const Mesh mesh = smooth_mesh(shape);
  const SolidRequest request{&mesh, {}, 0};
  const Body body = make_solids({&request, 1})[0].bodies[0];
  Random random(0);
  const std::vector<Cell> cells = voronoi_cells(scatter_sites(body, 250, {}, random), {}, body.bounds);
  tbb::task_arena arena(1);
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(arena.execute(
        [&] { return by_booleans ? boolean_volumes(shape, cells).size() : cut_body(body, cells, 0).pieces.size(); }));
  }
}

void by_stages(benchmark::internal::Benchmark* benchmark) { benchmark->UseManualTime()->Unit(benchmark::kMillisecond); }

BENCHMARK(triangles)->Arg(10'000)->Arg(100'000)->Arg(1'000'000)->Apply(by_stages);
BENCHMARK(threads)->Arg(1)->Arg(2)->Apply(by_stages);
BENCHMARK(chunks)->Arg(250)->Arg(2500)->Apply(by_stages);
BENCHMARK(chips)->Arg(0)->Arg(2000)->Arg(20'000)->Apply(by_stages);
BENCHMARK(shells)->Arg(1000)->Arg(10'000)->Apply(by_stages);
BENCHMARK(parts)->Arg(200)->Arg(2000)->Apply(by_stages);
BENCHMARK(building_parts)->Arg(1000)->Arg(10'000)->Apply(by_stages);
BENCHMARK(village)->Arg(5)->Arg(50)->Apply(by_stages);
BENCHMARK_CAPTURE(grown, holes, holed_ring)->Arg(2000)->Arg(20'000)->Apply(by_stages);
BENCHMARK_CAPTURE(grown, thin, pole)->Arg(2000)->Arg(20'000)->Apply(by_stages);
BENCHMARK_CAPTURE(grown, rim, open_drum)->Arg(1000)->Arg(10'000)->Apply(by_stages);
BENCHMARK_CAPTURE(grown, decals, postered_wall)->Arg(500)->Arg(5000)->Apply(by_stages);
BENCHMARK_CAPTURE(wall, uniform, Pattern::uniform, 0)->Apply(by_stages);
BENCHMARK_CAPTURE(wall, impact, Pattern::impact, 0)->Apply(by_stages);
BENCHMARK_CAPTURE(wall, glass, Pattern::glass, 0)->Apply(by_stages);
BENCHMARK_CAPTURE(wall, wood, Pattern::wood, 0)->Apply(by_stages);
BENCHMARK_CAPTURE(wall, brick, Pattern::brick, 0)->Apply(by_stages);
BENCHMARK_CAPTURE(wall, rough, Pattern::uniform, 0.02)->Apply(by_stages);
BENCHMARK_CAPTURE(cut, rubble, false)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(cut, cgal_booleans, true)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace rubble
