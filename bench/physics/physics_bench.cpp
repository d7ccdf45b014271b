#include <benchmark/benchmark.h>
#include <tbb/task_arena.h>

#include "fracture/fracture.h"
#include "generated_models.h"

namespace rubble {
namespace {

NodeRecipe node_from(const Shape& shape) {
  NodeRecipe node{.path = "part", .mesh = smooth_mesh(shape)};
  node.mesh.normals.assign(shape.points.size(), {0, 1, 0});
  return node;
}

/// Breaks the recipe once, and times the physics stage alone.
void time_physics(benchmark::State& state, const Recipe& recipe, const NodePhysicsOptions& options = {},
                  int threads = 1) {
  Diagnostics diagnostics;
  const Fracture broken = fracture(recipe, repair(recipe), diagnostics);
  std::vector<ChunkGeometry> chunks;
  chunks.reserve(broken.chunks.size());
  for (const Chunk& chunk : broken.chunks)
    chunks.push_back({chunk.node, &chunk.mesh, &chunk.shape, chunk.cell, chunk.region});
  const std::vector<NodePhysicsOptions> nodes(recipe.nodes.size(), options);
  tbb::task_arena arena(threads);
  Physics physics;
  while (state.KeepRunning()) physics = arena.execute([&] { return build_physics(chunks, nodes, broken.bonds); });
  state.counters["chunks"] = static_cast<double>(chunks.size());
  state.counters["overlaps"] = static_cast<double>(physics.overlaps.size());
}

void ring(benchmark::State& state) {
  const Recipe recipe{{node_from(ring_of(state.range(0)))}, static_cast<uint32_t>(state.range(1))};
  time_physics(state, recipe, {}, static_cast<int>(state.range(2)));
}

void wall_of_boxes(benchmark::State& state) {
  const Recipe recipe{{node_from(shapes::block({}, {4, 3, 0.3}))}, static_cast<uint32_t>(state.range(0))};
  time_physics(state, recipe, {.collider = ColliderChoice::box});
}

/// Each brick is as large as `reach` times its place.
std::vector<Shape> bricks(int64_t count, double reach) { return brick_wall(count, Vec3{0.4, 0.2, 0.3} * reach); }

void crossing_shells(benchmark::State& state) {
  time_physics(state, {{node_from(shapes::heap(bricks(state.range(0), 1.1)))}});
}

void split_shells(benchmark::State& state) {
  NodeRecipe node = node_from(shapes::heap(bricks(state.range(0), 1.1)));
  node.split = Split::shells;
  node.materials = {{}};
  time_physics(state, {{node}});
}

void touching_parts(benchmark::State& state) {
  Recipe recipe;
  for (const Shape& brick : bricks(state.range(0), 1)) recipe.nodes.emplace_back(node_from(brick)).whole = true;
  time_physics(state, recipe, {.assembly = 0});
}

BENCHMARK(ring)
    ->ArgNames({"triangles", "chunks", "threads"})
    ->Args({5'000, 250, 1})
    ->Args({100'000, 250, 1})
    ->Args({100'000, 250, 2})
    ->Args({100'000, 2500, 1})
    ->Args({1'000'000, 250, 1})
    ->Args({100'000, 1, 1})
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK(wall_of_boxes)->Arg(250)->Arg(2500)->Unit(benchmark::kMillisecond);
BENCHMARK(crossing_shells)->Arg(1000)->Arg(10'000)->Unit(benchmark::kMillisecond);
BENCHMARK(split_shells)->Arg(200)->Unit(benchmark::kMillisecond);
BENCHMARK(touching_parts)->Arg(200)->Arg(2000)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace rubble
