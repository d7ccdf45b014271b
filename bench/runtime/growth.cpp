// How a world's costs grow with its chunks and its instances.
#include "bullet/kit_house.h"
#include "timing.h"

namespace rubble {
namespace {

struct CottageSeconds {
  double create = INFINITY, loads = INFINITY, blast = INFINITY;
};

/// Keeps the least time of each, since the machine only ever adds to it.
void time_cottage(const rubble_bundle& bundle, std::span<uint8_t> memory, CottageSeconds& least) {
  const BareWorld level(rubble_arena(memory.data(), memory.size()));
  rubble_instance* cottage = nullptr;
  least.create = std::min(least.create, seconds_of([&] {
                            cottage = level.add(bundle);
                            level.step();
                          }));
  least.loads = std::min(least.loads, seconds_of([&] { work_out_loads(cottage); }));
  const rubble_blast wide{{{0, 1.5f, 3}}, 90000, 10};
  least.blast = std::min(least.blast, seconds_of([&] {
                           require(rubble_explode(level.world, &wide));
                           level.take_events();
                         }));
}

void ten_times_the_chunks(benchmark::State& state) {
  const BundleFile few(BUNDLE_FOLDER "cottage_3000.rubble"), many(BUNDLE_FOLDER "cottage_30000.rubble");
  // Already mapped. From malloc only the larger cottage would get fresh pages each time, and pay to fault them in.
  std::vector<uint8_t> memory(size_t{512} << 20, 1);
  CottageSeconds small, large;
  while (state.KeepRunning()) {
    time_cottage(few.bundle, memory, small);
    time_cottage(many.bundle, memory, large);
  }
  const auto report = [&](const std::string& name, double at_3000, double at_30000) {
    state.counters[name + "_ms_at_3000"] = at_3000 * 1e3;
    state.counters[name + "_30000/3000"] = at_30000 / at_3000;
  };
  report("create", small.create, large.create);
  report("loads", small.loads, large.loads);
  report("set_up", small.create + small.loads, large.create + large.loads);
  report("blast", small.blast, large.blast);
}

void cottage_settles(benchmark::State& state, rubble_blast blast) {
  const BundleFile file(BUNDLE_FOLDER "cottage_3000.rubble");
  while (state.KeepRunning()) {
    const BareWorld level;
    level.add(file.bundle);
    require(rubble_explode(level.world, &blast));
    double steps = 0, longest = 0;
    for (; steps == 0 || level.status().is_settling; ++steps)
      longest = std::max(longest, seconds_of([&] { level.step(); }));
    state.counters["steps"] = steps;
    state.counters["longest_step_ms"] = longest * 1e3;
    state.counters["standing"] = level.status().standing;
  }
}

void untouched_instances(benchmark::State& state) {
  constexpr int kSide = 100, kSteps = 10000;
  const BundleFile file(BUNDLE_FOLDER "cottage.rubble");
  const BareWorld one, many;
  const rubble_instance* first = one.add(file.bundle);
  for (int x = 0; x < kSide; ++x)
    for (int z = 0; z < kSide; ++z) many.add(file.bundle, placed_at(btVector3(x, 0, z) * 12));
  const auto seconds_of_steps = [](const BareWorld& level) {
    level.step();
    return seconds_of([&] {
      for (int step = 0; step < kSteps; ++step) level.step();
    });
  };
  double of_one = INFINITY, of_many = INFINITY;
  while (state.KeepRunning()) {
    of_one = std::min(of_one, seconds_of_steps(one));
    of_many = std::min(of_many, seconds_of_steps(many));
  }
  state.counters["step_ns"] = of_one / kSteps * 1e9;
  state.counters["10000/1"] = of_many / of_one;
  state.counters["own_bytes"] = static_cast<double>(one.status(first).bytes);
  state.counters["world_bytes_for_each_more"] =
      static_cast<double>(many.status().bytes - one.status().bytes) / (kSide * kSide - 1);
}

/// One building of four storeys, which grows along X. Each cell has two walls and a ceiling.
double seconds_to_join(const Kit& kit, int pieces, double& joins) {
  constexpr int kStoreys = 4, kDepth = 3;
  const std::array<KitPlacement, 3> cell{{{&kit.window.bundle, {0, 0, 1.5f}, 0},
                                          {&kit.wall.bundle, {1.5f, 0, 0}, 90},
                                          {&kit.floor.bundle, {0, 2.8f, 0}, 0}}};
  const BareWorld level;
  std::vector<rubble_instance*> placed(pieces);
  const double seconds = seconds_of([&] {
    for (int i = 0; i < pieces; ++i) {
      const int index = i / 3, x = index / kStoreys / kDepth, y = index % kStoreys, z = index / kStoreys % kDepth;
      const KitPlacement& piece = cell[i % 3];
      placed[i] = level.add(*piece.bundle, placed_at(piece.position + btVector3(x, y, z) * 3, piece.degrees));
    }
    level.step();
  });
  joins = 0;
  for (const rubble_instance* piece : placed) joins += rubble_list_joins(piece, nullptr, 0) / 2.0;
  return seconds;
}

void joining_a_kit(benchmark::State& state) {
  const Kit kit;
  double few = INFINITY, many = INFINITY;
  while (state.KeepRunning()) {
    few = std::min(few, seconds_to_join(kit, 100, state.counters["joins_of_100"].value));
    many = std::min(many, seconds_to_join(kit, 1000, state.counters["joins_of_1000"].value));
  }
  state.counters["ms_for_100"] = few * 1e3;
  state.counters["1000/100"] = many / few;
}

BENCHMARK(ten_times_the_chunks)->Iterations(5);
BENCHMARK_CAPTURE(cottage_settles, grenade, rubble_blast{{{0, 1, 2.6f}}, 30000, 2})->Iterations(1);
BENCHMARK_CAPTURE(cottage_settles, front, rubble_blast{{{0, 1.5f, 2.6f}}, 50000, 3})->Iterations(1);
BENCHMARK_CAPTURE(cottage_settles, front_hard, rubble_blast{{{0, 1, 2.5f}}, 90000, 3})->Iterations(1);
BENCHMARK_CAPTURE(cottage_settles, corner, rubble_blast{{{3.5f, 0.5f, 2.4f}}, 60000, 3})->Iterations(1);
BENCHMARK_CAPTURE(cottage_settles, inside, rubble_blast{{{0, 1, 0}}, 60000, 4})->Iterations(1);
BENCHMARK(untouched_instances)->Iterations(20);
BENCHMARK(joining_a_kit)->Iterations(5);

}  // namespace
}  // namespace rubble
