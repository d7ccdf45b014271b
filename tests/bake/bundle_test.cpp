#include <meshoptimizer.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <fstream>
#include <sstream>

#include "bake/baking.h"
#include "export/export.h"
#include "generator/glb_writer.h"
#include "geometry/floats.h"
#include "geometry/random.h"
#include "pipeline/tables/draw_order.h"

namespace rubble {
namespace {

TEST(TestAssets, AreWhatTheGeneratorMakes) {
  for (const auto& [name, scene] : test_models::all_models()) {
    std::ostringstream file;
    file << std::ifstream(RUBBLE_SOURCE_DIR "/test_assets/" + name, std::ios::binary).rdbuf();
    EXPECT_TRUE(file.str() == test_models::write_glb(scene)) << name << ": see test_assets/README.md";
  }
}

TEST(Bake, GivesEachTestAssetItsCountWithNoFault) {
  for (const auto& [name, scene] : test_models::all_models()) {
    const Bake bake(scene, {});
    EXPECT_EQ(bake.chunks().size(), 250U) << name;
    EXPECT_THAT(find_faults(bake.bundle), testing::IsEmpty()) << name;
    EXPECT_THAT(bake.warnings(), testing::IsEmpty()) << name;
  }
}

TEST(Bake, GivesTheSameBytesAtAnyThreadCount) {
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, 8);
  const auto bytes_on = [](int threads, uint64_t seed) {
    return tbb::task_arena(threads).execute([&] { return Bake(test_models::building(), {.seed = seed}).baked.bundle; });
  };
  const std::vector<uint8_t> alone = bytes_on(1, 7);
  for (const int threads : {2, 3, 8}) EXPECT_TRUE(bytes_on(threads, 7) == alone) << threads << " threads";
  EXPECT_FALSE(bytes_on(1, 8) == alone);
}

TEST(Bake, FindsTheSubmeshAndSoundOfATriangle) {
  const Bake bake(test_models::submeshes(), in_chunks(20));
  rubble_hit hit{};
  const std::vector<std::string> sounds{"brick", "glass", "wood"};
  for (const auto& [triangle, submesh] :
       std::map<uint32_t, uint32_t>{{0, 0}, {69, 0}, {70, 1}, {74, 1}, {119, 1}, {120, 2}, {122, 2}, {159, 2}}) {
    ASSERT_EQ(rubble_part_hit(&bake.bundle, 0, triangle, &hit), RUBBLE_OK);
    EXPECT_EQ(hit.submesh, submesh) << triangle;
    EXPECT_EQ(bake.sound_name(hit.sound), sounds[submesh]) << triangle;
  }
  EXPECT_EQ(rubble_part_hit(&bake.bundle, 0, 160, &hit), RUBBLE_ERROR_OUT_OF_RANGE);
}

TEST(Bake, KeepsEachIntactTriangleInItsRange) {
  const Scene scene = test_models::submeshes();
  const Bake bake(scene, in_chunks(20));
  // Three times a triangle's middle, in quarter metres, is whole on this grid.
  const auto key = [](const Vec3& sum, uint32_t material) {
    return std::array<long, 4>{std::lround(sum.x * 4), std::lround(sum.y * 4), std::lround(sum.z * 4), material};
  };
  std::multiset<std::array<long, 4>> source, baked;
  const Mesh& mesh = scene.meshes[0];
  for (const Submesh& submesh : mesh.submeshes) {
    for (const Triangle& t : std::span(mesh.triangles).subspan(submesh.first, submesh.count)) {
      source.insert(key(mesh.positions[t[0]] + mesh.positions[t[1]] + mesh.positions[t[2]], submesh.material));
    }
  }
  for (const auto& [material, c] : bake.faces(bake.parts()[0]))
    baked.insert(key(c[0].position + c[1].position + c[2].position, material));
  EXPECT_EQ(baked, source);
}

TEST(Bake, OrdersAShuffledGridForTheVertexCache) {
  constexpr uint32_t kSide = 40;
  Mesh mesh{.positions = std::vector<Vec3>(kSide * kSide)};
  for (uint32_t v = 0; v < kSide * (kSide - 1); ++v) {
    if (v % kSide + 1 < kSide)
      mesh.triangles.insert(mesh.triangles.end(), {{v, v + 1, v + kSide}, {v + 1, v + kSide + 1, v + kSide}});
  }
  Random random(1);
  for (Triangle& triangle : mesh.triangles) std::swap(triangle, mesh.triangles[random.below(mesh.triangles.size())]);
  mesh.submeshes = {{0, static_cast<uint32_t>(mesh.triangles.size())}};
  const auto misses_a_triangle = [&] {
    return meshopt_analyzeVertexCache(mesh.triangles[0].data(), mesh.triangles.size() * 3, kSide * kSide, 16, 0, 0)
        .acmr;
  };
  ASSERT_GT(misses_a_triangle(), 2.5);
  const DrawOrder order = optimise_draw_order(mesh);
  EXPECT_EQ(order.vertices.size(), kSide * kSide);
  mesh.triangles = order.triangles;
  EXPECT_LT(misses_a_triangle(), 0.8);
}

TEST(Bake, KeepsTheAttributesOfOuterFaces) {
  // Attributes that are linear in position have a known value wherever a cut falls.
  Scene scene = row_of_cubes({"Cube"});
  Mesh& mesh = scene.meshes[0];
  mesh.uvs.assign(2, {});
  mesh.colours.resize(1);
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    const auto [x, y, z] = to_floats(mesh.positions[i]);
    const auto [tx, ty, tz] = to_floats(perpendicular(to_vec(mesh.normals[i])));
    mesh.uvs[0].push_back({x + z, y});
    mesh.uvs[1].push_back({2 * y, x - z});
    mesh.colours[0].push_back({x, y, z, 1});
    mesh.tangents.push_back({tx, ty, tz, -1});
  }
  const Bake bake(scene, in_chunks(30));
  std::vector<Bake::Face> faces = bake.chunk_faces(false);
  std::ranges::copy(bake.faces(bake.parts()[0]), std::back_inserter(faces));
  for (const Bake::Face& face : faces) {
    for (const auto& [vertex, p] : face.corners) {
      const Vec3 normal = to_vec(row<rubble_float3>(bake.bundle.normals, vertex).v);
      const auto& tangent = row<rubble_float4>(bake.bundle.tangents, vertex).v;
      ASSERT_NEAR(dot(normal, p - Vec3{0.5, 0.5, 0.5}), 0.5, 1e-5);
      ASSERT_NEAR(dot(to_vec(tangent), perpendicular(normal)), 1, 1e-5);
      ASSERT_EQ(tangent[3], -1);
      ASSERT_NEAR(row<rubble_float2>(bake.bundle.uvs[0], vertex).v[0], p.x + p.z, 1e-5);
      ASSERT_NEAR(row<rubble_float2>(bake.bundle.uvs[1], vertex).v[1], p.x - p.z, 1e-5);
      ASSERT_LT(length(to_vec(row<rubble_float4>(bake.bundle.colours[0], vertex).v) - p), 1e-5);
    }
  }
}

TEST(Bake, KeepsTagsAndPivots) {
  const Bake bake(test_models::building(), {});
  const rubble_part &door = bake.parts()[2], &pane = bake.parts()[4];
  EXPECT_THAT(door.transform, ElementsAre(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -0.5, 0, 1.875, 1));
  ASSERT_EQ(door.tags.count, 1U);
  EXPECT_THAT(row<rubble_tag>(bake.bundle.tags, door.tags.first), testing::FieldsAre('L', 10));
  EXPECT_EQ(bake.text(pane.path), "House/Window_B_M005_G01/Pane");
  EXPECT_GT(pane.chunks.count, 1U);
  for (const rubble_chunk& shard : bake.chunks_of(4)) {
    EXPECT_EQ(std::tuple(shard.flags & RUBBLE_BULLET, shard.group, shard.body.mass), std::tuple(RUBBLE_BULLET, 1, 5));
    EXPECT_EQ(bake.sound_name(shard.sound), "glass");
  }
  for (const rubble_chunk& brick : bake.chunks_of(0)) {
    EXPECT_EQ(std::tuple(brick.flags & RUBBLE_BULLET, brick.group, brick.body.mass), std::tuple(0, RUBBLE_NONE, 100));
  }
}

TEST(Bake, KeepsAFarModelSharp) {
  Scene scene = row_of_cubes({"Cube"});
  const Vec3 place{500'000.125, 30.5, -4'000'000.25};
  scene.parts[0].transform.translation = place;
  const Bake bake(scene, {.chunks = 10, .mass_mode = MassMode::volume});
  EXPECT_LT(length(placed_centre(bake.bundle, bake.parts()[0].body) - place - Vec3{0.5, 0.5, 0.5}), 1e-6);
  EXPECT_EQ(origin_of(bake.bundle).x + bake.parts()[0].transform[12], place.x);
  EXPECT_EQ(origin_of(Bake(row_of_cubes({"Cube"}), in_chunks(2)).bundle), Vec3{});
}

TEST(Bake, RefusesAModelThatNoFloatCanHold) {
  for (const double scale : {1e-12, 1e15}) {
    Scene scene = row_of_cubes({"Cube"});
    scene.parts[0].transform.linear = Mat3{} * scale;
    EXPECT_THAT(failure_of(scene, {}), testing::MatchesRegex("1: .*--scale.*"));
  }
}

}  // namespace
}  // namespace rubble
