#include <set>

#include "baking.h"
#include "geometry/disjoint_sets.h"

namespace rubble {
namespace {

/// One part of the given boxes, each a shell of its own.
Scene kit_of(const std::vector<std::pair<std::string, Bounds>>& boxes) {
  Scene scene;
  Mesh all;
  for (const auto& [material, box] : boxes) {
    const Mesh mesh = carved_box(box);
    const auto first = static_cast<uint32_t>(all.positions.size());
    all.submeshes.push_back({static_cast<uint32_t>(all.triangles.size()), static_cast<uint32_t>(mesh.triangles.size()),
                             add_material(scene, material)});
    all.positions.insert(all.positions.end(), mesh.positions.begin(), mesh.positions.end());
    for (const auto& [a, b, c] : mesh.triangles) all.triangles.push_back({first + a, first + b, first + c});
  }
  add_part(scene, {"Kit"}, all);
  return scene;
}

Settings split_by(Split split, uint32_t chunks) {
  return {.chunks = chunks, .split = split, .mass_mode = MassMode::density, .split_chooses_pattern = true};
}

std::set<std::string> skin_of(const Bake& bake, const rubble_chunk& chunk) {
  std::set<std::string> names;
  for (const Bake::Face& face : bake.faces(chunk)) {
    if (!bake.is_interior(face.material)) names.insert(bake.text(bake.materials()[face.material].name));
  }
  return names;
}

std::string surface_of(const Bake& bake, const rubble_chunk& chunk) {
  return bake.text(row<rubble_surface>(bake.bundle.surfaces, chunk.surface).name);
}

Bounds bounds_of(const Bake& bake, const rubble_chunk& chunk) {
  Bounds bounds;
  for (const Bake::Face& face : bake.faces(chunk)) {
    for (const Bake::Corner& corner : face.corners) bounds.add(corner.position);
  }
  return bounds;
}

Scene wall_with_a_beam_a_pane_and_a_nail() {
  return kit_of({{"Stone", {{0, 0, 0}, {4, 3, 0.4}}},
                 {"Wood", {{0, 2.5, 0.3}, {4, 2.7, 0.5}}},
                 {"Glass", {{1, 1, 0.4}, {1.6, 1.6, 0.41}}},
                 {"Iron", {{2, 2.59, 0.49}, {2.02, 2.61, 0.51}}}});
}

TEST(Split, EachSurfaceBreaksAloneAndANailStaysInItsBeam) {
  const Bake bake(wall_with_a_beam_a_pane_and_a_nail(), split_by(Split::surfaces, 80));
  EXPECT_EQ(bake.chunks().size(), 80U);
  std::map<std::string, int> counts;
  for (const rubble_chunk& chunk : bake.chunks()) {
    const std::string surface = surface_of(bake, chunk);
    ++counts[surface];
    const std::map<std::string, std::set<std::string>> allowed{
        {"stone", {"Stone"}}, {"wood", {"Iron", "Wood"}}, {"glass", {"Glass"}}};
    EXPECT_THAT(skin_of(bake, chunk), testing::IsSubsetOf(allowed.at(surface)));
    const double density = row<rubble_surface>(bake.bundle.surfaces, chunk.surface).density;
    EXPECT_NEAR(chunk.body.mass, chunk.body.volume * density, 0.06 + 1e-4 * chunk.body.mass);  // For the iron nail.
  }
  EXPECT_GE(counts["wood"], 3);
  EXPECT_GE(counts["glass"], 8);
  EXPECT_THAT(bake.warnings(), testing::Not(testing::Contains("no-anchor-path")));
  EXPECT_NEAR(bake.parts()[0].body.volume, 4.8 + 4 * 0.2 * 0.1 + 0.36 * 0.01, 0.02);
}

TEST(Split, TheCountIsExactHoweverFewOrMany) {
  for (const Split split : {Split::surfaces, Split::shells}) {
    for (const uint32_t count : {1, 2, 3, 7, 40, 150}) {
      Settings settings = split_by(split, count);
      settings.hollow = WallThickness{0.3};
      EXPECT_EQ(Bake(test_models::cottage(), settings).chunks().size(), count) << static_cast<int>(split);
    }
  }
}

TEST(Split, OnlyLargeShellsAreCutAndEachAlongItsOwnGrain) {
  const Bake bake(kit_of({{"Wood", {{0, 0, 0}, {0.3, 2, 0.3}}},
                          {"Wood", {{0, 1.95, 0}, {2, 2.25, 0.3}}},
                          {"Wood", {{0.25, 1.7, 0.05}, {0.5, 2, 0.25}}}}),
                  split_by(Split::shells, 13));
  std::array<int, 3> counts{};
  std::array<Vec3, 3> sizes{};
  for (const rubble_chunk& chunk : bake.chunks()) {
    const Bounds bounds = bounds_of(bake, chunk);
    const int shell = bounds.low.y > 1.949 ? 1 : bounds.high.x < 0.301 ? 0 : 2;
    ++counts[shell];
    sizes[shell] += bounds.size();
  }
  EXPECT_THAT(counts, ElementsAre(6, 6, 1));
  EXPECT_GT(sizes[0].y, 3 * sizes[0].x);
  EXPECT_GT(sizes[1].x, 3 * sizes[1].y);
}

TEST(Split, AMaterialRuleMakesEachWindowABulletGroup) {
  Settings settings = split_by(Split::surfaces, 250);
  settings.materials = {{.match = "Glass", .tags = {.bullet = true, .mass = 2.0, .group = MaterialGroup{0, true}}}};
  const Bake bake(test_models::cottage(), settings);
  std::map<uint32_t, Bounds> groups;
  for (const rubble_chunk& chunk : bake.chunks()) {
    const bool is_glass = surface_of(bake, chunk) == "glass";
    EXPECT_EQ((chunk.flags & RUBBLE_BULLET) != 0, is_glass);
    ASSERT_EQ(chunk.group != RUBBLE_NONE, is_glass);
    if (!is_glass) continue;
    EXPECT_EQ(chunk.body.mass, 2);
    groups[chunk.group].add(bounds_of(bake, chunk));
  }
  EXPECT_EQ(groups.size(), 7U);
  for (const auto& [group, bounds] : groups) EXPECT_NEAR(bounds.size().y, 0.9, 1e-4);
}

std::vector<uint32_t> clusters_of(const Bake& bake) {
  const Rows<uint32_t> rows(rubble_get_section(&bake.bundle, RUBBLE_SECTION_CHUNK_CLUSTERS));
  std::vector<uint32_t> clusters;
  for (const uint32_t cluster : rows) clusters.push_back(cluster);
  return clusters;
}

TEST(Clusters, AreAsManyAsAskedConnectedAndMostlyOfOneSurface) {
  for (uint64_t seed = 0; seed < 3; ++seed) {
    SCOPED_TRACE(seed);
    Settings settings = split_by(Split::surfaces, 250);
    settings.seed = seed;
    settings.hollow = WallThickness{0.25};
    settings.clusters = 24;
    const Bake bake(test_models::cottage(), settings);
    const std::vector<uint32_t> clusters = clusters_of(bake);
    ASSERT_EQ(clusters.size(), 250U);
    DisjointSets joined(clusters.size());
    for (const rubble_bond& bond : Rows<rubble_bond>(bake.bundle.bonds)) {
      if (clusters[bond.chunks[0]] == clusters[bond.chunks[1]]) joined.join(bond.chunks[0], bond.chunks[1]);
    }
    std::vector<uint32_t> connected;
    EXPECT_EQ(joined.label(connected), 24U);
    EXPECT_EQ(connected, clusters);

    std::vector<std::map<uint32_t, double>> volumes(24);
    for (size_t i = 0; i < clusters.size(); ++i)
      volumes[clusters[i]][bake.chunks()[i].surface] += bake.chunks()[i].body.volume;
    double own = 0;
    for (const auto& cluster : volumes)
      own += std::ranges::max_element(cluster, {}, [](const auto& entry) { return entry.second; })->second;
    EXPECT_GT(own, 0.9 * bake.parts()[0].body.volume);
  }
}

TEST(Clusters, OfAWallAreCompactAndOfLikeSize) {
  Settings settings = in_chunks(240);
  settings.clusters = 12;
  const Bake bake(test_models::wall(), settings);
  const std::vector<uint32_t> clusters = clusters_of(bake);
  std::vector<Bounds> bounds(12);
  for (size_t i = 0; i < clusters.size(); ++i) bounds[clusters[i]].add(bounds_of(bake, bake.chunks()[i]));
  for (uint32_t cluster = 0; cluster < 12; ++cluster) {
    EXPECT_THAT(std::ranges::count(clusters, cluster), testing::AllOf(testing::Ge(8), testing::Le(40)));
    EXPECT_LT(bounds[cluster].diagonal(), 2.7);
  }
}

TEST(Clusters, APartMayHaveItsOwnOrNoneAndAMissedCountIsAWarning) {
  Settings settings = in_chunks(30);
  EXPECT_TRUE(clusters_of(Bake(row_of_cubes({"A"}), settings)).empty());
  settings.clusters = 2;
  settings.parts = {{.match = "B", .clusters = 3}, {.match = "C", .clusters = 0}};
  const std::vector<uint32_t> clusters = clusters_of(Bake(row_of_cubes({"A", "B", "C"}), settings));
  EXPECT_THAT(std::set(clusters.begin(), clusters.begin() + 10), ElementsAre(0, 1));
  EXPECT_THAT(std::set(clusters.begin() + 10, clusters.begin() + 20), ElementsAre(2, 3, 4));
  EXPECT_THAT(std::set(clusters.begin() + 20, clusters.end()), ElementsAre(RUBBLE_NONE));

  settings = in_chunks(5);
  settings.clusters = 6;
  EXPECT_THAT(Bake(row_of_cubes({"A"}), settings).warnings(), ElementsAre("clusters-missed"));
}

}  // namespace
}  // namespace rubble
