#include "fracture/cutting/cut.h"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "fracture/breaking.h"
#include "fracture/cells/voronoi.h"
#include "fracture/oracle/boolean.h"
#include "geometry/disjoint_sets.h"
#include "solid/make_solid.h"

namespace rubble::shapes {
namespace {

Shape clean_shape(Random& random) {
  const std::array<Shape, 3> kinds{block({}, {3, 2, 1}), ring(2, 0.7, 14, 7),
                                   heap({block({}, {3, 3, 3}), inside_out(block({1, 0.5, 1}, {2, 2.5, 2}))})};
  return moved(kinds[random.below(3)], {random_turn(random), random.direction() * 10});
}

TEST(Cut, GivesTheCountAndKeepsVolumeAndSkin) {
  for (uint64_t seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const double scale = std::ldexp(1.0, static_cast<int>(random.below(24)) - 12);
    const Shape shape = moved(clean_shape(random), {Mat3{} * scale});
    const uint32_t count = 1 + random.below(60);
    const Broken broken(recipe_for(shape, count, seed));
    const Extent source = extent_of(shape.points, shape.triangles);
    EXPECT_EQ(broken.chunks.size(), count);
    EXPECT_NEAR(broken.volume / source.volume, 1, 1e-7);
    EXPECT_NEAR(broken.area(FaceRole::outer) / source.area, 1, 1e-6);
  }
}

TEST(Cut, AgreesWithExactBooleansInEveryCell) {
  for (uint64_t seed = 0; seed < 8; ++seed) {
    Random random(seed);
    const Shape shape = clean_shape(random);
    const Mesh mesh = mesh_of(shape);
    const SolidRequest request{&mesh, {}, 0};
    const Body body = make_solids({&request, 1})[0].bodies[0];
    std::vector<Vec3> sites(20);
    for (Vec3& site : sites) site = body.bounds.centre() + random.direction() * random.between(0, 1.4);
    const std::vector<Cell> cells = voronoi_cells(sites, {}, body.bounds);
    std::vector<double> volumes = boolean_volumes(shape, cells);
    for (const Piece& piece : cut_body(body, cells, 0).pieces)
      volumes[piece.cell] -= enclosed_volume(piece.points, piece.triangles);
    for (const double difference : volumes) EXPECT_NEAR(difference, 0, 1e-8 * body.volume) << "seed " << seed;
  }
}

Shape random_heap(Random& random) {
  std::vector<Shape> shells(2 + random.below(14));
  for (Shape& shell : shells) {
    const std::array<Shape, 6> kinds{cube(),
                                     without(cube(), {static_cast<int>(random.below(6))}),
                                     ring(0.5, 0.2, 7, 4),
                                     sail(),
                                     heap({sail(), inside_out(sail())}),
                                     ring(0.3, 0.45, 7, 5)};
    shell = kinds[random.below(kinds.size())];
    if (random.uniform() < 0.2) shell = inside_out(shell);
    if (random.uniform() < 0.2) shell.triangles.erase(shell.triangles.begin() + random.below(shell.triangles.size()));
    // Shells on a coarse grid have faces in one plane, and share edges and corners.
    const bool on_grid = random.uniform() < 0.5;
    const Vec3 place{0.5 * random.below(3), 0.5 * random.below(3), 0.5 * random.below(3)};
    shell = moved(shell, {on_grid ? Mat3{} : random_turn(random), place});
  }
  return heap(shells);
}

TEST(Cut, BreaksRandomHeapsOfOpenTurnedOverlappingShapes) {
  for (uint64_t seed = 0; seed < rounds_or(40); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Pattern pattern = std::array{Pattern::uniform, Pattern::impact, Pattern::wood, Pattern::brick}[seed % 4];
    Recipe recipe = recipe_for(random_heap(random), 40, seed, pattern);
    if (seed % 5 == 4) recipe.nodes[0].roughness = 0.02;
    const Broken broken(recipe);
    EXPECT_NEAR(broken.chunks.size(), 40, pattern == Pattern::brick ? 4 : 0);
  }
}

TEST(Cut, GivesTheSameChunksOnAnyNumberOfThreads) {
  Random random(3);
  const Recipe recipe = recipe_for(heap({ring(2, 0.9, 80, 40), random_heap(random)}), 100);
  const Broken one = tbb::task_arena(1).execute([&] { return Broken(recipe); });
  const tbb::global_control allow(tbb::global_control::max_allowed_parallelism, 4);
  const Broken four = tbb::task_arena(4).execute([&] { return Broken(recipe); });
  ASSERT_EQ(one.chunks.size(), four.chunks.size());
  for (size_t i = 0; i < one.chunks.size(); ++i) {
    EXPECT_TRUE(one.chunks[i].mesh.positions == four.chunks[i].mesh.positions);
    EXPECT_TRUE(one.chunks[i].mesh.triangles == four.chunks[i].mesh.triangles);
  }
}

TEST(Cut, TakesPlanesThroughFacesEdgesAndCorners) {
  // The planes between these sites lie at whole numbers, where the steps have their faces.
  std::vector<Vec3> grid, diagonal;
  for (int i = 0; i < 64; ++i) {
    const int x = i % 4, y = i / 4 % 4, z = i / 16;
    grid.push_back({x - 0.5, y - 0.5, z - 0.5});
    if ((x + y + z) % 2 == 0) diagonal.push_back({1.0 * x, 1.0 * y, 1.0 * z});
  }
  const Shape steps = heap({block({}, {1, 2, 2}), block({1, 0, 0}, {2, 1, 2})});
  for (uint64_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Transform turn{seed < 2 ? Mat3{} : random_turn(random)};
    Shape shape = moved(steps, turn);
    for (Vec3& point : shape.points) point = to_vec(to_floats(point));
    Recipe recipe = recipe_for(shape, 250);
    for (const Vec3& site : seed % 2 == 0 ? grid : diagonal) recipe.sites.push_back(turn * site);
    const Broken broken(recipe);
    EXPECT_NEAR(broken.volume, 6, 1e-5);
    EXPECT_NEAR(broken.area(FaceRole::outer), 26, 1e-4);
    if (seed % 2 == 0) {
      EXPECT_EQ(broken.chunks.size(), 6U);
    }
  }
}

TEST(Cut, DropsAShellThatIsBuriedInAnother) {
  const Broken broken(recipe_for(heap({block({}, {3, 3, 3}), block({1, 1, 1}, {2, 2, 2})}), 30));
  EXPECT_NEAR(broken.volume, 27, 1e-6);
}

TEST(Cut, LeavesANailWithTheChunkThatItTouches) {
  const Broken broken(recipe_for(heap({block({}, {3, 3, 1}), block({1.5, 1.5, 0.98}, {1.51, 1.51, 1.1})}), 20));
  for (const Chunk& chunk : broken.chunks) EXPECT_GT(volume_of(chunk), 0.05);
}

TEST(Cut, KeepsTheSourcesAttributesAndMapsCapsEvenly) {
  const Broken broken(recipe_for(ring(2, 0.7, 12, 6), 25));
  const auto expect_flat_normals = [](const Mesh& mesh, const Triangle& t) {
    const Vec3 area = area_vector(mesh.positions[t[0]], mesh.positions[t[1]], mesh.positions[t[2]]);
    for (const uint32_t vertex : t) EXPECT_NEAR(dot(to_vec(mesh.normals[vertex]), area), length(area), 1e-6);
  };
  broken.for_each_triangle(FaceRole::outer, [&](const Mesh& mesh, const Triangle& t) {
    expect_flat_normals(mesh, t);
    for (const uint32_t vertex : t) {
      EXPECT_NEAR(mesh.uvs[0][vertex][0], mesh.positions[vertex].x + mesh.positions[vertex].z, 1e-5);
      EXPECT_NEAR(mesh.uvs[0][vertex][1], mesh.positions[vertex].y - mesh.positions[vertex].z, 1e-5);
    }
  });
  broken.for_each_triangle(FaceRole::cut, [&](const Mesh& mesh, const Triangle& t) {
    expect_flat_normals(mesh, t);
    const Float2 a = mesh.uvs[0][t[0]], b = mesh.uvs[0][t[1]];
    EXPECT_NEAR(std::hypot(a[0] - b[0], a[1] - b[1]), length(mesh.positions[t[0]] - mesh.positions[t[1]]), 1e-5);
  });
}

TEST(Bonds, CoverEveryCapAndHoldTheBodyTogether) {
  const Broken broken(recipe_for(ring(2, 0.7, 14, 7), 60));
  DisjointSets held(broken.chunks.size());
  double area = 0;
  for (const Bond& bond : broken.bonds) {
    area += bond.area;
    held.join(bond.chunks[0], bond.chunks[1]);
  }
  std::vector<uint32_t> labels;
  EXPECT_EQ(held.label(labels), 1U);
  EXPECT_NEAR(2 * area, broken.area(FaceRole::cut), 1e-6);
}

}  // namespace
}  // namespace rubble::shapes
