#include "export/glb_file.h"

namespace rubble {
namespace {

TEST(Glb, EachChunkIsOneClosedNodeAtItsCentreOfMass) {
  const GlbFile glb(Opened().bundle);
  ASSERT_EQ(glb.root["nodes"].size(), 3);
  EXPECT_EQ(glb.root["scenes"][0]["nodes"], json({0, 1, 2}));
  for (int chunk = 0; chunk < 3; ++chunk) {
    const json& node = glb.root["nodes"][chunk];
    EXPECT_EQ(node["translation"], json({chunk - 1, 0, 0}));
    EXPECT_NEAR(closed_volume(glb.corners(node["mesh"])), 1, 1e-12);
  }
  EXPECT_FALSE(glb.root.contains("extensionsUsed"));
}

TEST(Glb, ExtrasLetAScriptBreakTheModel) {
  const GlbFile glb(Opened().bundle);
  EXPECT_EQ(glb.root["nodes"][2]["extras"], R"({"chunk": 2, "part": "Pane", "part_id": 202, "volume": 1, "mass": 0.1,
    "bullet": true, "group": 0, "custom": {"L": 10}, "sound": "glass", "unbreakable": false, "anchored": false,
    "cosmetic": true, "neighbours": [1]})"_json);
  EXPECT_EQ(glb.root["nodes"][1]["extras"]["neighbours"], json({0, 2}));
  EXPECT_EQ(glb.root["nodes"][0]["extras"]["anchored"], true);
  EXPECT_FALSE(glb.root["nodes"][0]["extras"].contains("group"));
}

TEST(Glb, ExtrasNameTheCluster) {
  const GlbFile glb(Opened(cubes_with_sections()).bundle);
  EXPECT_EQ(glb.root["nodes"][1]["extras"]["cluster"], 0);
  EXPECT_FALSE(glb.root["nodes"][2]["extras"].contains("cluster"));
}

TEST(Glb, OnlyAStaticChunkHasItsStandingColliders) {
  const auto last_shape = [](bool dynamic) {
    const GlbFile glb(Opened(cubes_with_sections()).bundle, {PhysicsFormat::omi, dynamic});
    return glb.root["extensions"]["OMI_physics_shape"]["shapes"].back()["type"];
  };
  EXPECT_EQ(last_shape(false), "convex");
  EXPECT_EQ(last_shape(true), "box");
}

TEST(Glb, MillimetreChunksStayWholeFarFromTheOrigin) {
  BundleTables tables = three_cubes();
  tables.model.origin[0] = 6'400'000.0625;
  for (rubble_float3& position : tables.positions) {
    for (float& coordinate : position.v) coordinate *= 0.001F;
  }
  const GlbFile glb(Opened(tables).bundle);
  const json& node = glb.root["nodes"][2];
  EXPECT_EQ(node["translation"][0], 6'400'001.0625);
  EXPECT_NEAR(closed_volume(glb.corners(node["mesh"], node["translation"])), 1e-9, 1e-14);
}

TEST(Glb, MaterialsKeepTheirNamesTexturesAndExtensions) {
  BundleTables tables = three_cubes();
  json source = R"({"doubleSided": true, "extras": {"index": 7}, "occlusionTexture": {"index": 1, "texCoord": 1},
    "extensions": {"KHR_materials_clearcoat": {"clearcoatTexture":
      {"index": 1, "extensions": {"KHR_texture_transform": {"scale": [2, 2]}}}}}})"_json;
  tables.textures.push_back({0, 9729, 9987, 33648, 33071});
  tables.materials[kBrick].gltf = tables.add_string(source.dump());
  const GlbFile glb(Opened(tables).bundle);

  source["name"] = "Brick";
  source["occlusionTexture"]["index"] = source["extensions"]["KHR_materials_clearcoat"]["clearcoatTexture"]["index"] =
      0;
  EXPECT_EQ(glb.root["materials"][0], source);
  EXPECT_EQ(glb.root["materials"][1]["extras"], R"({"interior": true})"_json);
  EXPECT_EQ(glb.root["extensionsUsed"], json::array({"KHR_materials_clearcoat", "KHR_texture_transform"}));
  EXPECT_EQ(glb.root["samplers"], R"([{"magFilter": 9729, "minFilter": 9987, "wrapS": 33648, "wrapT": 33071}])"_json);
  EXPECT_EQ(glb.file(glb.root["images"][0]["bufferView"]), tables.image_bytes);
  EXPECT_TRUE(glb.root["meshes"][0]["primitives"][0]["attributes"].contains("TEXCOORD_1"));
}

TEST(Glb, AMaterialUsedWithTwoSurfacesIsWrittenOnce) {
  BundleTables tables = three_cubes();
  tables.materials[kGlass].name = tables.materials[kBrick].name;
  tables.materials[kGlass].gltf = tables.materials[kBrick].gltf;
  EXPECT_EQ(GlbFile(Opened(tables).bundle).root["materials"].size(), 2);
}

TEST(Glb, KeepsEveryVertexAttribute) {
  BundleTables tables = three_cubes();
  const size_t count = tables.positions.size();
  tables.tangents.assign(count, {{0, 1, 0, -1}});
  tables.uvs.emplace_back(count, rubble_float2{{0.25F, 0.75F}});
  tables.colours.emplace_back(count, rubble_float4{{0.5F, 0.25F, 1, 1}});
  tables.meshes[0].uv_sets = 2;
  tables.meshes[0].colour_sets = tables.meshes[0].has_tangents = 1;
  const GlbFile glb(Opened(tables).bundle);
  const auto first = [&](const char* name, size_t width) {
    std::vector<double> values = glb.numbers(glb.root["meshes"][0]["primitives"][0]["attributes"].at(name));
    values.resize(width);
    return json(values);
  };
  EXPECT_EQ(first("NORMAL", 3), json({0, 0, 1}));
  EXPECT_EQ(first("TANGENT", 4), json({0, 1, 0, -1}));
  EXPECT_EQ(first("TEXCOORD_0", 2), json({0, 1}));
  EXPECT_EQ(first("TEXCOORD_1", 2), json({0.25, 0.75}));
  EXPECT_EQ(first("COLOR_0", 4), json({0.5, 0.25, 1, 1}));
  EXPECT_EQ(glb.root["meshes"][1]["primitives"][0]["attributes"].size(), 3);
}

TEST(Glb, ReferencedImagesAreFoundFromTheOutputsFolder) {
  BundleTables tables = three_cubes();
  tables.images[0].bytes = {};
  tables.images[0].path = tables.add_string("../art/red brick #1.png");
  const GlbFile glb(Opened(tables).bundle, {.bundle_folder = {"game/baked"}}, "game/out/deep/wall.glb");
  EXPECT_EQ(glb.root["images"][0]["uri"], "../../art/red%20brick%20%231.png");
}

TEST(Glb, IntactPartsAreNotChunks) {
  const GlbFile glb(Opened().bundle, {.intact = true});
  ASSERT_EQ(glb.root["nodes"].size(), 5);
  const json& wall = glb.root["nodes"][3];
  EXPECT_EQ(wall["name"], "Wall_intact");
  EXPECT_EQ(wall["translation"], json({-0.5, 0, 0}));
  EXPECT_FALSE(wall["extras"].contains("chunk"));
  EXPECT_NEAR(closed_volume(glb.corners(wall["mesh"])), 2, 1e-12);
}

TEST(Glb, NamesAreUniqueShortAndNoOrderToAnEngine) {
  const auto names_for = [](const std::string& wall) {
    const GlbFile glb(Opened(three_cubes(wall)).bundle);
    EXPECT_EQ(glb.root["nodes"][0]["extras"]["part"], wall);
    return std::vector<std::string>{glb.root["nodes"][1]["name"], glb.root["nodes"][2]["name"]};
  };
  using testing::ElementsAre;
  EXPECT_THAT(names_for("Cart_wheel"), ElementsAre("Cart_wheel_chunk_001", "Pane_chunk_000"));
  EXPECT_THAT(names_for("pane"), ElementsAre("pane_00000065_chunk_001", "Pane_000000ca_chunk_000"));
  EXPECT_EQ(names_for("Tür 1/\"a\".001")[0], "Tür_1__a__001_chunk_001");
  EXPECT_EQ(names_for("")[0], "Part_chunk_001");
  EXPECT_LE(names_for(std::string(300, 'x'))[0].size(), 63);
}

TEST(Export, RefusesWhatTheFormatCannotHold) {
  const Opened cubes;
  EXPECT_THAT(refusal(Fault::usage, [&] { export_model(cubes.bundle, "a.fbx", {}); }), HasSubstr(".glb or .obj"));
  EXPECT_THAT(refusal(Fault::usage, [&] { export_model(cubes.bundle, "a.obj", {PhysicsFormat::omi}); }),
              HasSubstr(".glb"));
  EXPECT_EQ(export_model(cubes.bundle, "A.GLB", {})[0].bytes, export_model(cubes.bundle, "b.glb", {})[0].bytes);
}

}  // namespace
}  // namespace rubble
