#include <set>

#include "baking.h"
#include "export/export.h"
#include "geometry/closure.h"
#include "geometry/disjoint_sets.h"
#include "physics/separation.h"
#include "settings/presets.h"

namespace rubble {
namespace {

using test_models::Pile;
using testing::AllOf;

Scene slab_of(const std::string& material, const Vec3& size) {
  Scene scene;
  add_part(scene, {"Slab"}, carved_box({{0, 0, 0}, size}, {}, add_material(scene, material)));
  return scene;
}

Settings under(Preset preset, Settings settings = {}) {
  Diagnostics unused;
  settings.preset = preset;
  apply_preset(settings, {}, unused);
  return settings;
}

/// The chips of a bake, in model space.
struct Chips {
  explicit Chips(const Bake& bake) : bundle(bake.bundle), rows(bundle.chips), shapes(rows.size()) {
    for (uint32_t i = 0; i < bake.chunks().size(); ++i) {
      const rubble_chunk& chunk = bake.chunks()[i];
      const auto& mesh = row<rubble_mesh>(bundle.meshes, chunk.mesh);
      std::vector<uint32_t> chip_of_vertex;
      for (uint32_t chip = of_chunk(i).first; chip < of_chunk(i).first + of_chunk(i).count; ++chip)
        chip_of_vertex.insert(chip_of_vertex.end(), rows[chip].vertices.count, chip);
      if (chip_of_vertex.empty()) continue;
      for (const Bake::Face& face : bake.faces(chunk)) {
        const auto& [a, b, c] = face.corners;
        shapes[chip_of_vertex[a.vertex - mesh.vertices.first]].append({a.position, b.position, c.position},
                                                                      {{0, 1, 2}});
      }
    }
  }

  rubble_span of_chunk(uint32_t chunk) const { return row<rubble_span>(bundle.chunk_chips, chunk); }
  Rows<uint32_t> links(uint32_t chip) const { return {bundle.chip_links, rows[chip].links}; }
  Vec3 size(uint32_t chip) const { return bounds_of(shapes[chip].points).size(); }

  template <class Measure>
  double median(const Measure& measure) const {
    std::vector<double> values;
    values.reserve(rows.size());
    for (uint32_t chip = 0; chip < rows.size(); ++chip) values.push_back(measure(chip));
    std::ranges::sort(values);
    return values[values.size() / 2];
  }

  const rubble_bundle& bundle;
  Rows<rubble_chip> rows;
  std::vector<Shape> shapes;
};

/// Chips are closed, add up to their chunk and hang together, and each bond has a link.
void expect_sound_chips(const Bake& bake) {
  EXPECT_THAT(find_faults(bake.bundle), testing::IsEmpty());
  const Chips chips(bake);
  DisjointSets together(chips.rows.size());
  std::set<std::array<uint32_t, 2>> linked_chunks;
  for (uint32_t chip = 0; chip < chips.rows.size(); ++chip) {
    ASSERT_TRUE(is_closed(chips.shapes[chip].points, chips.shapes[chip].triangles)) << chip;
    for (const uint32_t other : chips.links(chip)) {
      linked_chunks.insert({chips.rows[chip].chunk, chips.rows[other].chunk});
      if (chips.rows[chip].chunk == chips.rows[other].chunk) together.join(chip, other);
    }
  }
  for (uint32_t i = 0; i < bake.chunks().size(); ++i) {
    const rubble_span span = chips.of_chunk(i);
    double volume = 0;
    for (uint32_t chip = span.first; chip < span.first + span.count; ++chip) {
      volume += chips.rows[chip].volume;
      ASSERT_EQ(together.root(chip), span.first) << "chunk " << i;
    }
    ASSERT_NEAR(volume / bake.chunks()[i].body.volume, 1, 1e-4) << "chunk " << i;
  }
  for (const rubble_bond& bond : Rows<rubble_bond>(bake.bundle.bonds))
    ASSERT_TRUE(linked_chunks.contains({bond.chunks[0], bond.chunks[1]}));
}

std::vector<Vec3> hull_of(const Bake& bake, uint32_t chunk, rubble_span colliders) {
  std::vector<Vec3> points;
  const auto& collider = row<rubble_collider>(bake.bundle.colliders, colliders.first);
  for (const rubble_float3& point : Rows<rubble_float3>(bake.bundle.hull_points, collider.points))
    points.push_back(vec3_of(bake.chunks()[chunk].body.centre) + vec3_of(point.v));
  return points;
}

size_t count_hidden_by_own_chunk(const Bake& bake) {
  size_t count = 0;
  for (uint32_t i = 0; i < bake.chunks().size(); ++i) {
    const rubble_span triangles = row<rubble_mesh>(bake.bundle.meshes, bake.chunks()[i].mesh).triangles;
    for (const uint32_t by : Rows<uint32_t>(bake.bundle.triangle_neighbours, triangles)) count += by == i ? 1 : 0;
  }
  return count;
}

size_t count_for_bullets(const Scene& scene, Settings settings) {
  settings.chips = ChipCount{};
  const Bake bake(scene, settings);
  size_t count = 0;
  for (const rubble_chunk& chunk : bake.chunks()) count += (chunk.flags & RUBBLE_BULLET) != 0 ? 1 : 0;
  return count;
}

TEST(Chips, FillAnExactCountOfChunksInEveryPattern) {
  for (const Pattern pattern :
       {Pattern::uniform, Pattern::impact, Pattern::glass, Pattern::wood, Pattern::brick, Pattern::shards}) {
    const auto seed = static_cast<uint64_t>(pattern);
    SCOPED_TRACE(seed);
    const Bake bake(slab_of("Paint", {3, 2, 0.2}),
                    {.chunks = 37, .chips = ChipCount{400}, .seed = seed, .pattern = pattern});
    EXPECT_EQ(bake.chunks().size(), pattern == Pattern::shards ? 12U : 37U);
    EXPECT_NEAR(bake.bundle.chips.count, 400, 80);
    EXPECT_NEAR(bake.parts()[0].body.volume, 1.2, 1e-4);
    expect_sound_chips(bake);
  }
}

TEST(Chips, WorkWithHollowingSplitsRoughnessAndSites) {
  const ChipCount count{200};
  const Scene block = slab_of("Paint", {2, 2, 2});
  const std::vector<Vec3> sites{{0.5, 1, 1}, {1.5, 1, 1}, {1, 2, 1}};
  expect_sound_chips(Bake(block, {.chunks = 20, .chips = count, .roughness = 0.03}));
  expect_sound_chips(
      Bake(block, {.chunks = 20, .chips = count, .pattern = Pattern::brick, .hollow = WallThickness{0.2}}));
  const Bake at_sites(block, {.chips = count, .sites = sites});
  EXPECT_EQ(at_sites.chunks().size(), 3U);
  EXPECT_GT(at_sites.bundle.chips.count, 150U);
  expect_sound_chips(at_sites);
  const Bake split(test_models::cottage(), {.chunks = 80, .chips = ChipCount{600}, .split = Split::surfaces});
  EXPECT_EQ(split.chunks().size(), 80U);
  expect_sound_chips(split);
}

TEST(Chips, TooFewLeaveTheChunksAsTheyWere) {
  const Bake plain(test_models::wall(), in_chunks(30)), few(test_models::wall(), {.chunks = 30, .chips = ChipCount{5}});
  EXPECT_EQ(plain.bundle.chips.count, 0U);
  ASSERT_EQ(few.bundle.chips.count, 30U);
  const auto volumes = [](const Bake& bake) {
    std::vector<float> list;
    for (const rubble_chunk& chunk : bake.chunks()) list.push_back(chunk.body.volume);
    std::ranges::sort(list);
    return list;
  };
  EXPECT_THAT(volumes(few), testing::Pointwise(testing::FloatNear(1e-5), volumes(plain)));
}

TEST(Chips, APartCanHaveItsOwnCountOrNone) {
  const Bake bake(row_of_cubes({"Own", "Shared", "None", "Whole"}),
                  {.chunks = 16,
                   .chips = ChipCount{60},
                   .parts = {{.match = "Own", .chips = ChipCount{300}},
                             {.match = "None", .chips = ChipCount{}},
                             {.match = "Whole", .action = PartAction::unbroken}}});
  std::array<int, 4> counts{};
  for (const rubble_chip& chip : Rows<rubble_chip>(bake.bundle.chips)) ++counts[bake.chunks()[chip.chunk].part];
  EXPECT_NEAR(counts[0], 300, 45);
  EXPECT_NEAR(counts[1], 60, 12);
  EXPECT_EQ(counts[2] + counts[3], 0);
  EXPECT_THAT(failure_of(row_of_cubes({"A", "B"}), {.parts = {{.match = "*", .chips = ChipCount{150'000}}}}),
              HasSubstr("limit of 200000 chips"));
}

TEST(Chips, AreSmallEnoughForABulletHoleAndGoThroughAThinWall) {
  const Bake bake(slab_of("Plaster", {2, 2, 0.1}), under(Preset::wall));
  const Chips chips(bake);
  EXPECT_LT(chips.median([&](uint32_t chip) { return chips.rows[chip].volume / 0.1; }), 0.0085);
  EXPECT_NEAR(chips.median([&](uint32_t chip) { return chips.size(chip).z; }), 0.1, 1e-4);
}

TEST(Chips, AreSmallerAtTheSkinThanInTheCore) {
  const Bake bake(slab_of("Stone", {2, 2, 2}), {.chunks = 8, .chips = ChipCount{800}});
  const Chips chips(bake);
  std::array<double, 2> volumes{}, counts{};
  for (uint32_t chip = 0; chip < chips.rows.size(); ++chip) {
    const bool in_core = Bounds{{0, 0, 0}, {2, 2, 2}}.grown(-1e-3).contains(bounds_of(chips.shapes[chip].points));
    volumes[in_core] += chips.rows[chip].volume;
    ++counts[in_core];
  }
  EXPECT_GT(volumes[1] / counts[1], 2 * volumes[0] / counts[0]);
}

TEST(Chips, AreBricksSplintersOrSliversAsTheSurfaceAsks) {
  const Bake brick(slab_of("Brick", {2, 1.5, 0.2}), under(Preset::wall));
  const Chips bricks(brick);
  const auto boxiness = [&](uint32_t chip) {
    const Vec3 size = bricks.size(chip);
    return bricks.rows[chip].volume / (size.x * size.y * size.z);
  };
  EXPECT_NEAR(bricks.median(boxiness), 1, 1e-3);
  EXPECT_NEAR(bricks.median([&](uint32_t chip) { return bricks.size(chip).x; }), 0.22, 0.06);
  EXPECT_NEAR(bricks.median([&](uint32_t chip) { return bricks.size(chip).y; }), 0.08, 0.03);
  EXPECT_NEAR(bricks.median([&](uint32_t chip) { return bricks.size(chip).z; }), 0.1, 1e-3) << "two leaves";

  const Bake wood(slab_of("Oak", {3, 0.6, 0.04}), under(Preset::wall));
  const Chips splinters(wood);
  EXPECT_GT(splinters.median([&](uint32_t chip) { return splinters.size(chip).x / splinters.size(chip).y; }), 4);

  const Bake glass(slab_of("Glass", {2, 1.5, 0.01}), under(Preset::wall));
  const Chips slivers(glass);
  const auto slenderness = [&](uint32_t chip) {
    return length_squared(slivers.size(chip)) / (slivers.rows[chip].volume / 0.01);
  };
  EXPECT_GT(slivers.median(slenderness), 5);
}

TEST(Chips, MakeJaggedChunksThatAreClearOfTheirNeighboursOnceFreed) {
  const Bake bake(slab_of("Plaster", {3, 2, 0.1}), {.chunks = 20, .chips = ChipCount{600}});
  EXPECT_EQ(bake.bundle.overlaps.count, 0U);
  const auto standing = [&](uint32_t i) { return hull_of(bake, i, standing_colliders_of(bake.bundle, i)); };
  uint32_t interlocked = 0;
  for (const rubble_bond& bond : Rows<rubble_bond>(bake.bundle.bonds)) {
    const auto [a, b] = bond.chunks;
    const Vec3 normal = vec3_of(bond.normal);
    interlocked += separating_direction(standing(a), standing(b), -0.005, normal) ? 0 : 1;
    EXPECT_TRUE(separating_direction(hull_of(bake, a, bake.chunks()[a].colliders), standing(b), 0, normal));
    EXPECT_TRUE(separating_direction(standing(a), hull_of(bake, b, bake.chunks()[b].colliders), 0, normal));
  }
  EXPECT_GT(interlocked, 3 * bake.bundle.bonds.count / 4);
}

TEST(Chips, ChangeTheLayoutHash) {
  const auto hash_with = [](uint32_t chips) {
    return Bake(test_models::wall(), {.chunks = 1, .chips = ChipCount{chips}}).bundle.model->layout_hash;
  };
  EXPECT_NE(hash_with(0), hash_with(1));
}

TEST(BuriedFaces, AreHiddenUnlessTheyStickOutLieFlushOrCanBeSeenThrough) {
  const auto hidden_with = [](const Bounds& beam, const std::string& wall_look = "{}") {
    Scene scene;
    Pile pile;
    pile.add(add_material(scene, "Wall"), {{0, 0, 0}, {2, 2, 1}});
    pile.add(add_material(scene, "Beam"), beam);
    scene.materials[0].gltf = wall_look;
    add_part(scene, {"Kit"}, pile.mesh());
    return count_hidden_by_own_chunk(Bake(scene, in_chunks(1)));
  };
  const Bounds sunk{{0.5, 0.5, 0.5}, {1, 1, 1.5}};
  EXPECT_EQ(hidden_with(sunk), 2U) << "the beam's end";
  EXPECT_EQ(hidden_with({{0.5, 0.5, 1}, {1, 1, 1.5}}), 2U) << "the same, back to back with the wall";
  EXPECT_EQ(hidden_with({{0.5, 0.5, 0}, {1, 1, 1.5}}), 0U) << "it shows on the far side";
  EXPECT_EQ(hidden_with(sunk, R"({"alphaMode": "BLEND"})"), 0U);
}

TEST(PresetCounts, GoBySize) {
  const auto count = [](Scene scene, Preset preset) {
    return Bake(std::move(scene), under(preset, {.chips = ChipCount{}})).chunks().size();
  };
  for (const Preset preset : {Preset::wall, Preset::building})
    EXPECT_THAT(count(slab_of("Stone", {3, 3, 0.3}), preset), AllOf(testing::Ge(24U), testing::Le(45U)));
  EXPECT_EQ(count(slab_of("Stone", {40, 6, 0.5}), Preset::wall), 250U);
  EXPECT_EQ(count(slab_of("Stone", {1, 1, 1}), Preset::building), 250U);

  const Bake cottage(test_models::cottage(), under(Preset::building, {.chips = ChipCount{}}));
  EXPECT_EQ(cottage.chunks().size(), 250U);
  int glass = 0;
  for (const rubble_chunk& chunk : cottage.chunks())
    glass += cottage.text(row<rubble_surface>(cottage.bundle.surfaces, chunk.surface).name) == "glass" ? 1 : 0;
  EXPECT_THAT(glass, AllOf(testing::Ge(8), testing::Le(30)));
}

TEST(PresetCounts, NumberNeighboursAlike) {
  const Bake bake(slab_of("Stone", {40, 3, 0.3}), under(Preset::wall, {.chips = ChipCount{}}));
  double apart = 0;
  for (const rubble_bond& bond : Rows<rubble_bond>(bake.bundle.bonds)) apart += bond.chunks[1] - bond.chunks[0];
  EXPECT_LT(apart / bake.bundle.bonds.count, 15) << "in random order it is a third of the 250";
}

TEST(PresetBullets, BreakGlassAndCeramicUnlessSomethingSaysOtherwise) {
  const Scene pane = slab_of("Glass", {1, 1, 0.01});
  for (const Preset preset : {Preset::wall, Preset::building}) {
    EXPECT_GT(count_for_bullets(pane, under(preset)), 20U);
    EXPECT_GT(count_for_bullets(slab_of("Porcelain", {1, 1, 0.01}), under(preset)), 20U);
    EXPECT_EQ(count_for_bullets(slab_of("Stone", {1, 1, 0.01}), under(preset)), 0U);
  }
  EXPECT_EQ(count_for_bullets(pane, in_chunks(10)), 0U);
  EXPECT_EQ(count_for_bullets(pane, under(Preset::wall, {.bullet = false})), 0U);
  EXPECT_EQ(count_for_bullets(pane, under(Preset::wall, {.parts = {{.match = "Slab", .bullet = false}}})), 0U);
  EXPECT_EQ(
      count_for_bullets(pane, under(Preset::wall, {.materials = {{.match = "Glass", .tags = {.bullet = false}}}})), 0U);
}

}  // namespace
}  // namespace rubble
