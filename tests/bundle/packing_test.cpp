#include <gmock/gmock.h>
#include <tbb/task_arena.h>

#include <numbers>

#include "bundle/twins.h"
#include "export/export.h"
#include "export/rows.h"
#include "generator/blocks.h"
#include "generator/models.h"
#include "geometry/floats.h"
#include "geometry/random.h"
#include "pipeline/bake.h"
#include "settings/presets.h"

namespace rubble {
namespace {

using test_models::add_material;
using test_models::add_part;
using test_models::carved_box;
using testing::IsEmpty;

std::vector<uint8_t> bake_as(Scene scene, Settings settings, bool pack) {
  Diagnostics diagnostics;
  StageTimer timer;
  settings.pack = pack;
  return bake(std::move(scene), settings, {"model"}, diagnostics, timer).bundle;
}

/// One model in both forms, which must differ in nothing that matters.
struct Twins {
  Twins(const Scene& scene, const Settings& settings)
      : plain_bytes(bake_as(scene, settings, false)), packed_bytes(bake_as(scene, settings, true)) {
    EXPECT_EQ(plain.format_version, RUBBLE_FORMAT_PLAIN);
    EXPECT_EQ(packed.format_version, RUBBLE_FORMAT_PACKED);
    EXPECT_THAT(losses(plain, packed), IsEmpty());
    EXPECT_THAT(find_faults(packed), IsEmpty());
  }

  double packed_size() const { return static_cast<double>(packed_bytes.size() - packed.image_bytes.count); }
  double ratio() const { return static_cast<double>(plain_bytes.size() - plain.image_bytes.count) / packed_size(); }

  std::vector<uint8_t> plain_bytes, packed_bytes;
  OpenedBundle plain{plain_bytes}, packed{packed_bytes};
};

Settings under(Preset preset, uint32_t chunks, uint32_t chips = 0) {
  Settings settings{.preset = preset, .chunks = chunks, .chips = ChipCount{chips}};
  Diagnostics diagnostics;
  apply_preset(settings, {"chunks", "chips"}, diagnostics);
  return settings;
}

Scene scene_of(Mesh mesh, const Vec3& place = {}) {
  Scene scene;
  add_material(scene, "Stone");
  add_part(scene, {"Thing"}, std::move(mesh), place);
  return scene;
}

/// A smooth surface with tangents, colours and two sets of UVs. A whole turn closes it into a ring.
Mesh tube(uint32_t segments, double turn) {
  constexpr uint32_t kSides = 10;
  Mesh mesh;
  mesh.uvs.resize(2);
  mesh.colours.resize(1);
  for (uint32_t i = 0; i <= segments; ++i) {
    for (uint32_t j = 0; j <= kSides; ++j) {
      const double around = 2 * std::numbers::pi * turn * i / segments, side = 2 * std::numbers::pi * turn * j / kSides;
      const Vec3 out{std::cos(around), 0, std::sin(around)};
      const Vec3 normal = out * std::cos(side) + Vec3{0, std::sin(side), 0};
      const float u = static_cast<float>(i) / static_cast<float>(segments), v = static_cast<float>(j) / kSides;
      mesh.positions.push_back(out + normal * 0.4 + Vec3{0, 1, 0});
      mesh.normals.push_back(to_floats(normal));
      mesh.tangents.push_back({static_cast<float>(-out.z), 0, static_cast<float>(out.x), -1});
      mesh.uvs[0].push_back({8 * u, 3 * v});
      mesh.uvs[1].push_back({v, u * u});
      mesh.colours[0].push_back({u, v, 0.25F, 1});
      const uint32_t a = i * (kSides + 1) + j, b = a + kSides + 1;
      if (i < segments && j < kSides) mesh.triangles.insert(mesh.triangles.end(), {{a, a + 1, b + 1}, {a, b + 1, b}});
    }
  }
  mesh.submeshes = {{0, static_cast<uint32_t>(mesh.triangles.size()), 0}};
  return mesh;
}

TEST(Packing, MakesAWallTwentyTimesSmaller) { EXPECT_GT(Twins(test_models::wall(), {}).ratio(), 20); }

TEST(Packing, KeepsAHollowHouseWithItsLiningsAndRaisedCaps) {
  EXPECT_GT(Twins(test_models::cottage(), under(Preset::building, 60)).ratio(), 15);
}

TEST(Packing, KeepsPartsGroupsAndTheHullsOfAProp) {
  const Twins house(test_models::building(), {.chunks = 40});
  const Twins prop(test_models::tower(), under(Preset::prop, 12));
  EXPECT_GT(rubble_part_colliders(&prop.packed, 0).count, 1);
}

TEST(Packing, KeepsChipsInUnder150BytesEach) {
  const Twins without(test_models::wall(), under(Preset::wall, 30)),
      with(test_models::wall(), under(Preset::wall, 30, 300));
  ASSERT_GT(with.packed.chips.count, 200);
  EXPECT_LT((with.packed_size() - without.packed_size()) / with.packed.chips.count, 150);
  const Twins house(test_models::cottage(), under(Preset::building, 20, 120));
}

TEST(Packing, KeepsWoodGrainForNextToNothing) {
  Settings settings = under(Preset::wall, 60);
  settings.surface = "wood";
  settings.grain = Vec3{1, 2, 0.5};
  EXPECT_GT(Twins(test_models::wall(), settings).ratio(), 15);
}

TEST(Packing, KeepsAnAtlasInterior) {
  const Twins twins(test_models::wall(), {.chunks = 30, .interior = {.atlas = Float4{0.5, 0.25, 0.75, 0.5}}});
  int inside = 0;
  for (uint32_t triangle = 0; triangle < twins.packed.triangles.count; ++triangle)
    inside += row<uint32_t>(twins.packed.triangle_neighbours, triangle) != RUBBLE_NONE ? 1 : 0;
  EXPECT_GT(inside, 200);
}

TEST(Packing, KeepsEveryAttributeOfASmoothSolidAndOfTheBackOfASheet) {
  EXPECT_GT(Twins(scene_of(tube(24, 1)), {.chunks = 40}).ratio(), 15);
  const Twins sheet(scene_of(tube(12, 0.3)), {.chunks = 20});
}

TEST(Packing, KeepsEachPatternAndRoughness) {
  for (const Pattern pattern : {Pattern::impact, Pattern::glass, Pattern::wood, Pattern::brick, Pattern::shards}) {
    SCOPED_TRACE(static_cast<int>(pattern));
    const Twins twins(test_models::wall(), {.chunks = 25, .pattern = pattern});
  }
  const Twins rough(test_models::wall(), {.chunks = 6, .roughness = 0.05});
  const Twins boxes(test_models::pane(), {.chunks = 25, .collider = ColliderChoice::box});
}

TEST(Packing, PicksThePrecisionThatAModelNeeds) {
  for (const double size : {0.001, 1000.0}) {
    SCOPED_TRACE(size);
    const Twins twins(scene_of(carved_box({{0, 0, 0}, {size, size, size / 3}})), {.chunks = 12});
  }
  const Twins far(scene_of(carved_box({{0, 0, 0}, {1, 1, 1}}), {3e5, 20, -7e4}), {.chunks = 12});
  Scene street = scene_of(carved_box({{0, 0, 0}, {200, 3, 1}}));
  add_part(street, {"Pane"}, carved_box({{0, 0, 0}, {1, 1, 0.001}}), {190.3, 3, 0.4321});
  const Twins pane(street, {.chunks = 20});
}

TEST(Packing, KeepsRandomPilesOfCrossingBoxes) {
  for (int seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Scene scene;
    for (const char* name : {"Stone", "Wood", "Glass"}) add_material(scene, name);
    test_models::Pile pile;
    for (int i = 0; i < 6; ++i) {
      const Vec3 low = random.direction() * 0.5, lean = random.direction() * (seed % 2 * 0.3);
      const Vec3 size{random.between(0.02, 1.5), random.between(0.1, 1.5), random.between(0.1, 1.5)};
      pile.add(random.below(3), {low, low + size}, [&](const Vec3& p) { return p + cross(lean, p); });
    }
    add_part(scene, {"Pile"}, pile.mesh());
    const Twins twins(scene, seed < 4 ? Settings{.chunks = 15} : under(Preset::wall, 8, 10 * (seed % 3) * 2));
  }
}

TEST(Packing, LeavesPlainWhatItCouldNotKeep) {
  Mesh mesh = carved_box({{0, 0, 0}, {1, 1, 1}});
  mesh.uvs[0][0] = {1e12F, 0};
  const Scene scene = scene_of(std::move(mesh));
  EXPECT_EQ(bake_as(scene, {.chunks = 5}, true), bake_as(scene, {.chunks = 5}, false));
}

TEST(Packing, FillsOutAFileThatWouldGrowTooMuchToBeTrusted) {
  Scene scene;
  add_material(scene, "Stone");
  test_models::Grid grid;
  for (std::vector<double>& planes : grid) {
    for (int i = 0; i <= 16; ++i) planes.push_back(i / 16.0);
  }
  Mesh mesh = test_models::grid_solid(grid, [](const Vec3&) { return true; });
  mesh.uvs.assign(8, std::vector<Float2>(mesh.positions.size()));
  mesh.colours.assign(8, std::vector<Float4>(mesh.positions.size(), {1, 1, 1, 0.5}));
  add_part(scene, {"Cube"}, std::move(mesh));
  const Twins twins(scene, {.chunks = 1});
  EXPECT_THAT(std::string(twins.packed_bytes.begin(), twins.packed_bytes.end()), testing::HasSubstr("FILL"));
}

TEST(Packing, GivesTheSameBytesOnAnyNumberOfThreads) {
  const auto bake_on = [](int threads) {
    return tbb::task_arena(threads).execute(
        [] { return bake_as(test_models::cottage(), under(Preset::wall, 30, 90), true); });
  };
  EXPECT_EQ(bake_on(1), bake_on(2));
}

TEST(Packing, SaysWhereEveryByteGoes) {
  const std::vector<uint8_t> bytes = bake_as(test_models::wall(), {.chunks = 50}, true);
  std::map<std::string, uint64_t> shares;
  uint64_t sum = 0;
  for (const auto& [what, size] : byte_shares(bytes)) sum += shares[what] = size;
  EXPECT_EQ(sum, bytes.size());
  for (const char* what : {"bonds", "colliders", "chunk meshes", "parts and chunks"})
    EXPECT_GT(shares[what], 500) << what;
  EXPECT_LT(shares["other"], 800);
}

}  // namespace
}  // namespace rubble
