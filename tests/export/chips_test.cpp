#include "export/glb_file.h"
#include "export/validate/closure.h"

namespace rubble {
namespace {

size_t count_of(const std::string& text, const std::string& word) {
  size_t count = 0;
  for (size_t at = 0; (at = text.find(word, at)) != std::string::npos; ++at) ++count;
  return count;
}

TEST(Chips, AChunkIsExportedAsOneClosedMeshWithoutTheFacesBetweenThem) {
  const Opened opened(cubes_with_chips());
  const GlbFile glb(opened.bundle);
  ASSERT_EQ(glb.root["nodes"].size(), 3);
  const std::vector<Vec3> corners = glb.corners(glb.root["nodes"][1]["mesh"]);
  EXPECT_EQ(corners.size(), 3 * 20);
  EXPECT_NEAR(closed_volume(corners), 1, 1e-12);
  EXPECT_EQ(count_of(text_of(export_model(opened.bundle, "a.obj", {})[0]), "\nf "), 12 + 20 + 12);
}

TEST(Chips, AHiddenFaceThatHasNoOtherSideStaysInTheExport) {
  BundleTables tables = cubes_with_chips();
  const uint32_t first = tables.meshes[tables.chunks[1].mesh].triangles.first;
  for (const uint32_t triangle : {18, 19})
    tables.triangle_chips[first + triangle] = tables.triangle_neighbours[first + triangle] = RUBBLE_NONE;
  const GlbFile glb(Opened(tables).bundle);
  EXPECT_NEAR(closed_volume(glb.corners(glb.root["nodes"][1]["mesh"])), 1, 1e-12);
}

TEST(Chips, AnExportIsClosedWhereOneHasACornerOnAnEdgeOfTheOther) {
  BundleTables t = cubes_with_chips();
  // The right chip gets a corner in the middle of its top left edge.
  const rubble_mesh mesh = t.meshes.back();
  t.positions.push_back({{0, 0.5F, 0}});
  t.normals.push_back({{0, 1, 0}});
  t.uvs[0].emplace_back();
  for (uint32_t triangle = mesh.triangles.first + 12; triangle < mesh.triangles.first + 24; ++triangle) {
    rubble_triangle half = t.triangles[triangle];
    std::vector<int> ends;
    for (int k = 0; k < 3; ++k) {
      const float* p = t.positions[mesh.vertices.first + half.corners[k]].v;
      if (p[0] == 0 && p[1] == 0.5F) ends.push_back(k);
    }
    if (ends.size() != 2) continue;
    t.triangles[triangle].corners[ends[0]] = half.corners[ends[1]] = 48;
    t.triangles.push_back(half);
    t.triangle_chips.push_back(uint32_t{t.triangle_chips[triangle]});
    t.triangle_neighbours.push_back(uint32_t{t.triangle_neighbours[triangle]});
  }
  ++t.chips[1].vertices.count;
  ++t.meshes.back().vertices.count;
  t.meshes.back().triangles.count += 2;
  t.ranges.back().count += 2;
  const GlbFile glb(Opened(t).bundle);
  const std::vector<Vec3> corners = glb.corners(glb.root["nodes"][1]["mesh"]);
  EXPECT_EQ(corners.size(), 3 * 22);
  EXPECT_NEAR(closed_volume(corners), 1, 1e-12);
}

TEST(Chips, AreNodesBelowTheirChunkOnRequest) {
  const Opened opened(cubes_with_chips());
  const GlbFile glb(opened.bundle, {.physics = PhysicsFormat::khr, .chip_nodes = true});
  const json& chunk = glb.root["nodes"][1];
  EXPECT_FALSE(chunk.contains("mesh"));
  EXPECT_EQ(chunk["extras"]["chunk"], 1);
  EXPECT_TRUE(glb.root["nodes"][0].contains("mesh")) << "a chunk without chips shows itself";
  ASSERT_EQ(chunk["children"].size(), 3) << "two chips and a collider";
  const json& right = glb.at("nodes", chunk["children"][1]);
  EXPECT_EQ(right["name"], "Wall_chunk_001_chip_01");
  EXPECT_EQ(right["translation"], json::array({0.25, 0, 0}));
  EXPECT_EQ(right["extras"], json::parse(R"({"chip": 1, "volume": 0.5, "mass": 25, "links": [0]})"));
  const std::vector<Vec3> corners = glb.corners(right["mesh"]);
  EXPECT_NEAR(closed_volume(corners), 0.5, 1e-12);
  for (const Vec3& corner : corners) EXPECT_EQ(std::abs(corner.x), 0.25);

  const std::string obj = text_of(export_model(opened.bundle, "a.obj", {.chip_nodes = true})[0]);
  EXPECT_EQ(count_of(obj, "\no "), 4);
  EXPECT_EQ(count_of(obj, "\no Wall_chunk_001_chip_0"), 2);
  EXPECT_EQ(count_of(obj, "\nv "), 4 * 8);
}

TEST(Chips, InspectListsThem) {
  const json tables = json::parse(inspect_tables(Opened(cubes_with_chips()).bundle, std::nullopt));
  EXPECT_FALSE(tables["chunks"][0].contains("chips"));
  EXPECT_EQ(tables["chunks"][1]["chips"], json::parse(R"({"first": 0, "count": 2})"));
  const json& left = tables["chips"].at(0);
  EXPECT_EQ(left["chunk"], 1);
  EXPECT_EQ(left["volume"], 0.5);
  EXPECT_EQ(left["centre"], json::array({-0.25, 0, 0}));
  EXPECT_EQ(left["links"], json::array({1}));
  EXPECT_EQ(left["collider"]["points"].size(), 4);
}

TEST(Chips, ValidateNamesEachKindOfFault) {
  EXPECT_THAT(find_faults(Opened(cubes_with_chips()).bundle), testing::IsEmpty());
  using Tables = BundleTables&;
  // The chunk with chips has the last mesh.
  static constexpr auto kFace = [](auto& rows, size_t triangle) -> auto& { return rows[rows.size() - 24 + triangle]; };
  const std::pair<const char*, void (*)(Tables)> cases[] = {
      {"chip 1 in chunk 1 of part \"Wall\" is open", [](Tables t) { t.positions.back().v[0] += 1e-6F; }},
      {"chip 0 in chunk 1 of part \"Wall\" is inside out",
       [](Tables t) {
         std::for_each_n(&kFace(t.triangles, 0), 12, [](rubble_triangle& f) { std::swap(f.corners[0], f.corners[1]); });
       }},
      {"a triangle that joins two chips", [](Tables t) { kFace(t.triangles, 0).corners[2] = 30; }},
      {"do not add up to its own", [](Tables t) { t.chips[0].volume = 0.49F; }},
      {"chip 0 in chunk 1 of part \"Wall\" has no volume", [](Tables t) { t.chips[0].volume = 0; }},
      {"row 1 of the chips holds a number that is not finite", [](Tables t) { t.chips[1].centre[2] = NAN; }},
      {"has its centre outside its bounds", [](Tables t) { t.chips[0].centre[0] = 0.25F; }},
      {"has a flat collider", [](Tables t) { t.hull_points.back() = t.hull_points.end()[-2]; }},
      {"chip 1 in chunk 1 of part \"Wall\" has a collider that lies away",
       [](Tables t) { std::for_each(t.hull_points.end() - 4, t.hull_points.end(), [](auto& p) { p.v[1] += 2; }); }},
      {"is linked to chip 1, which is not linked to it", [](Tables t) { t.chips[1].links.count = 0; }},
      {"is linked to itself", [](Tables t) { t.chip_links[0] = 0; }},
      {"not in rising order",
       [](Tables t) {
         t.chip_links.push_back(0);
         ++t.chips[1].links.count;
       }},
      {"hidden by a chip which it is not linked to", [](Tables t) { t.chips[0].links = t.chips[1].links = {}; }},
      {"a face that a chip hides, and that chip's chunk does not",
       [](Tables t) { kFace(t.triangle_neighbours, 4) = 0; }},
      {"hides a face of its own that is not buried in it",
       [](Tables t) { kFace(t.triangle_chips, 0) = kFace(t.triangle_neighbours, 0) = 1; }},
      {"an intact face that a chunk hides",
       [](Tables t) { t.triangle_chips[t.meshes[t.parts[0].mesh].triangles.first] = 0; }},
  };
  for (const auto& [message, spoil] : cases) {
    BundleTables tables = cubes_with_chips();
    spoil(tables);
    EXPECT_THAT(find_faults(Opened(tables).bundle), testing::Contains(HasSubstr(message)));
  }
}

TEST(BuriedFaces, ALobeThatIsInsideOutIsNoCavity) {
  Shape shape{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {{0, 1, 2}, {0, 3, 1}, {0, 2, 3}, {1, 3, 2}}};
  const auto add_solid = [&](const Vec3& corner, double size) {
    const auto at = static_cast<uint32_t>(shape.points.size());
    for (const Vec3& step : {Vec3{}, Vec3{size, 0, 0}, Vec3{0, size, 0}, Vec3{0, 0, size}})
      shape.points.push_back(corner + step);
    shape.triangles.insert(
        shape.triangles.end(),
        {{at, at + 2, at + 1}, {at, at + 1, at + 3}, {at, at + 3, at + 2}, {at + 1, at + 2, at + 3}});
  };
  add_solid({-1, -1, -1}, 9);
  const std::array<uint32_t, 1> face{0};
  EXPECT_EQ(count_exposed(shape, face), 1U);

  add_solid({1, 0, 0}, 2);
  for (Triangle& triangle : shape.triangles) std::ranges::replace(triangle, 8U, 1U);
  EXPECT_EQ(count_exposed(shape, face), 0U);
}

TEST(Chips, ATriangleThatJoinsTwoIsRefused) {
  BundleTables tables = cubes_with_chips();
  tables.triangles.back().corners[1] = 0;
  const Opened opened(tables);
  EXPECT_THAT(refusal(Fault::input, [&] { export_model(opened.bundle, "a.glb", {.chip_nodes = true}); }),
              HasSubstr("joins two chips"));
}

}  // namespace
}  // namespace rubble
