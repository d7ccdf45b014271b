#include "export/cubes.h"
#include "geometry/random.h"
#include "preview/preview.h"

namespace rubble {
namespace {

void turn_over(rubble_triangle& triangle) { std::swap(triangle.corners[0], triangle.corners[1]); }

TEST(Validate, PassesASoundBundle) {
  EXPECT_THAT(find_faults(Opened().bundle), testing::IsEmpty());
  EXPECT_THAT(find_faults(Opened(cubes_with_sections()).bundle), testing::IsEmpty());
}

TEST(Validate, PassesAnOpenIntactMeshBecauseItIsTheSourcesOwn) {
  BundleTables tables = three_cubes();
  turn_over(tables.triangles.back());
  EXPECT_THAT(find_faults(Opened(tables).bundle), testing::IsEmpty());
}

TEST(Validate, NamesEachKindOfFault) {
  using Tables = BundleTables&;
  const std::pair<const char*, void (*)(Tables)> cases[] = {
      {"chunk 1 of part \"Wall\" is open", [](Tables t) { t.positions[24].v[0] += 1e-6F; }},
      {"chunk 0 of part \"Wall\" is open: 6 edges", [](Tables t) { turn_over(t.triangles[0]); }},
      {"is inside out", [](Tables t) { std::for_each_n(t.triangles.begin(), 12, turn_over); }},
      {"row 2 of the chunks holds a number that is not finite", [](Tables t) { t.chunks[2].body.mass = NAN; }},
      {"row 5 of the UVs of set 0", [](Tables t) { t.uvs[0][5].v[1] = INFINITY; }},
      {"has no mass", [](Tables t) { t.chunks[0].body.mass = 0; }},
      {"more volume than its bounds", [](Tables t) { t.chunks[0].body.volume = 2; }},
      {"an inertia that no solid can have", [](Tables t) { t.chunks[0].body.inertia[0] = 9; }},
      {"normals that are not of unit length", [](Tables t) { t.normals[0].v[0] = 1; }},
      {"a flat box", [](Tables t) { t.colliders[0].half_extents[1] = 0; }},
      {"lies away from its mesh", [](Tables t) { t.colliders[0].centre[0] = 5; }},
      {"an open hull", [](Tables t) { t.colliders[1].faces.count = 3; }},
      {"a hull that is inside out or flat", [](Tables t) { t.hull_points[0] = t.hull_points[1]; }},
      {"a hull that is not convex",
       [](Tables t) {
         t.hull_points.push_back({{-0.5F, -0.5F, -0.5F}});
         ++t.colliders[1].points.count;
       }},
      {"has the same id as part 0", [](Tables t) { t.parts[1].id = t.parts[0].id; }},
      {"cluster 1 has no chunks", [](Tables t) { t.chunk_clusters[2] = 2; }},
      {"hides a face of its own", [](Tables t) { t.triangle_neighbours[4] = 0; }},
      {"an intact face that a chunk hides", [](Tables t) { t.triangle_neighbours.back() = 0; }},
      {"a standing collider that lies away",
       [](Tables t) {
         t.colliders.push_back({RUBBLE_COLLIDER_BOX, {5, 0, 0}, {1, 1, 1}, {0, 0, 0, 1}});
         t.standing_colliders[0] = {2, 1};
       }},
      {"bond 1 has no area", [](Tables t) { t.bonds[1].area = 0; }},
      {"the same chunks as an earlier one", [](Tables t) { t.bonds[1] = t.bonds[0]; }},
      {"\"Glass\" is not a glTF material", [](Tables t) { t.materials[kGlass].gltf = t.add_string("{"); }},
      {"\"Brick\" uses a missing texture", [](Tables t) { t.textures.clear(); }},
      {"is not a PNG or JPEG", [](Tables t) { std::fill(t.image_bytes.begin(), t.image_bytes.end(), 'x'); }},
  };
  for (const auto& [message, spoil] : cases) {
    BundleTables tables = cubes_with_sections();
    spoil(tables);
    EXPECT_THAT(find_faults(Opened(tables).bundle), testing::Contains(HasSubstr(message)));
  }
}

TEST(Validate, NoReaderTrustsTheFloatsOfABundleThatOpens) {
  constexpr float kOdd[] = {NAN, INFINITY, 3e38F, -3e38F, 1e-44F, 0};
  for (uint64_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Random random(seed);
    BundleTables tables = three_cubes();
    const float odd = kOdd[seed % 6];
    for (float* value : {tables.positions[random.below(72)].v, tables.normals[random.below(72)].v,
                         tables.uvs[0][random.below(4)].v, tables.chunks[random.below(3)].body.centre}) {
      if (seed < 6 || random.below(2) == 0) value[random.below(2)] = odd;
    }
    tables.chunks[0].body.mass = odd;
    const Opened opened(tables);
    EXPECT_TRUE(json::accept(inspect_tables(opened.bundle, std::nullopt)));
    const auto write_all = [&] {
      for (const char* path : {"a.glb", "a.obj"}) export_model(opened.bundle, path, {PhysicsFormat::unreal});
      for (const char* path : {"a.png", "a.html"}) make_preview(opened.bundle, path, {40, 30});
    };
    EXPECT_THAT(refusal(Fault::input, write_all), HasSubstr(std::isfinite(odd) ? "nothing was thrown" : "not finite"));
  }
}

}  // namespace
}  // namespace rubble
