#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "import/import_fixture.h"
#include "import/samples.h"

namespace rubble {
namespace {

using samples::bytes_of;

class Gltf : public ImportTest {
 protected:
  Scene read_glb() { return read("a.glb", file.glb()); }
  std::string glb_refusal() { return refusal("a.glb", file.glb()); }
  void set(const char* key, const char* json) { file.json[key] = Json::parse(json); }

  samples::Gltf file;
};

TEST_F(Gltf, KeepsHierarchyAndSharesInstances) {
  set("nodes", R"([{"name": "House_M200", "children": [1, 3], "translation": [10, 0, 0]},
                   {"name": "Wall", "mesh": 0, "children": [2], "rotation": [0, 0.70710678, 0, 0.70710678]},
                   {"name": "Tür", "mesh": 0, "translation": [1, 0, 0]}, {"name": "Wall", "mesh": 0}])");
  const Scene scene = read_glb();
  ASSERT_THAT(paths_of(scene), ElementsAre("House_M200/Wall", "House_M200/Wall/Tür", "House_M200/Wall"));
  EXPECT_EQ(scene.meshes.size(), 1);
  EXPECT_EQ(scene.parts[1].parent, 0);
  EXPECT_EQ(scene.parts[2].parent, kNone);
  EXPECT_EQ(scene.parts[1].transform.translation, (Vec3{10, 0, -1}));
}

TEST_F(Gltf, AMirroredNodeKeepsItsSign) {
  file.json["nodes"][0]["scale"] = {-1, 1, 1};
  expect_box(read_glb(), {-1, 0, 0}, {0, 3, 2});
}

TEST_F(Gltf, AFlatScaleLeavesASheetAndAZeroScaleNothing) {
  set("nodes", R"([{"name": "Flat", "mesh": 0, "scale": [1, 1, 0], "children": [1]},
                   {"name": "Hidden", "mesh": 0, "scale": [0, 0, 0]}])");
  const Scene scene = read_glb();
  ASSERT_THAT(paths_of(scene), ElementsAre("Flat"));
  EXPECT_NE(determinant(scene.parts[0].transform.linear), 0);
  expect_near(measure(scene).bounds.size(), {1, 3, 0});
  EXPECT_THAT(notes(), ElementsAre("zero-scale"));
}

TEST_F(Gltf, QuantizedPositionsKeepTheNameAndPivotAboveThem) {
  std::vector<uint16_t> rows;
  for (size_t at = 0; at < samples::kPositions.size(); ++at) {
    rows.push_back(static_cast<uint16_t>(samples::kPositions[at] * 21845));
    if (at % 3 == 2) rows.push_back(0);
  }
  const size_t accessor = file.add_accessor(bytes_of(rows), 5123, "VEC3", 8);
  file.json["accessors"][accessor]["normalized"] = true;
  file.json["bufferViews"].back()["byteStride"] = 8;
  file.primitive()["attributes"]["POSITION"] = accessor;
  set("extensionsRequired", R"(["KHR_mesh_quantization"])");
  set("nodes", R"([{"name": "Door_B", "children": [1]}, {"mesh": 0, "scale": [3, 3, 3], "translation": [-1, 0, 0]}])");
  const Scene scene = read_glb();
  expect_box(scene, {-1, 0, 0}, {0, 3, 2});
  EXPECT_THAT(paths_of(scene), ElementsAre("Door_B"));
  EXPECT_EQ(scene.parts[0].transform.translation, Vec3{});
}

TEST_F(Gltf, DecodesMeshoptCompression) {
  const auto compress = [&](size_t view, std::vector<uint8_t> bytes, size_t size, const char* mode, int count,
                            int stride) {
    bytes.resize(size);
    const size_t packed = file.add_view(bytes_of(bytes));
    Json compression = file.json["bufferViews"][packed];
    compression.update({{"mode", mode}, {"count", count}, {"byteStride", stride}});
    file.json["bufferViews"][view] = {
        {"buffer", 1}, {"byteLength", count * stride}, {"extensions", {{"EXT_meshopt_compression", compression}}}};
  };
  std::vector<uint8_t> bytes(4096);
  size_t size = meshopt_encodeVertexBuffer(bytes.data(), bytes.size(), samples::kPositions.data(), 8, 12);
  compress(0, bytes, size, "ATTRIBUTES", 8, 12);
  size = meshopt_encodeIndexBuffer(bytes.data(), bytes.size(), samples::corners().data(), 36);
  compress(1, bytes, size, "TRIANGLES", 36, 4);
  file.json["buffers"].push_back({{"byteLength", 240}});
  expect_box(read_glb());

  file.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["byteStride"] = 7;
  EXPECT_THAT(glb_refusal(), HasSubstr("meshopt"));
  file.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = 10'000'000;
  EXPECT_THAT(glb_refusal(), HasSubstr("limit of 100 times its size"));
}

TEST_F(Gltf, DecodesDracoCompression) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(12);
  const int attribute = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  const std::vector<uint32_t> corners = samples::corners();
  const auto at = [&](size_t corner) { return &samples::kPositions[3 * corners[corner]]; };
  for (uint32_t face = 0; face < 12; ++face) {
    builder.SetAttributeValuesForFace(attribute, draco::FaceIndex(face), at(3 * face), at(3 * face + 1),
                                      at(3 * face + 2));
  }
  draco::EncoderBuffer packed;
  const std::unique_ptr<draco::Mesh> mesh = builder.Finalize();
  ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*mesh, &packed).ok());
  const size_t view = file.add_view({packed.data(), packed.size()});
  file.primitive()["extensions"]["KHR_draco_mesh_compression"] = {{"bufferView", view},
                                                                  {"attributes", {{"POSITION", 0}}}};
  for (Json& accessor : file.json["accessors"]) accessor.erase("bufferView");
  expect_box(read_glb());

  file.json["bufferViews"][view]["byteLength"] = packed.size() / 2;
  EXPECT_THAT(glb_refusal(), HasSubstr("Draco"));

  for (const auto& [method, face_count_at] :
       {std::pair{draco::MESH_SEQUENTIAL_ENCODING, 11}, {draco::MESH_EDGEBREAKER_ENCODING, 13}}) {
    draco::Encoder encoder;
    encoder.SetEncodingMethod(method);
    packed.Clear();
    ASSERT_TRUE(encoder.EncodeMeshToBuffer(*mesh, &packed).ok());
    std::string bytes(packed.data(), packed.size());
    ASSERT_EQ(bytes[face_count_at], 12);
    const std::string eight_million = "\x80\x80\x80\x04";
    const size_t claim = file.add_view(bytes.replace(face_count_at, 1, eight_million));
    file.primitive()["extensions"]["KHR_draco_mesh_compression"]["bufferView"] = claim;
    EXPECT_THAT(glb_refusal(), HasSubstr("limit of 100 times its size"));
  }
}

TEST_F(Gltf, AnAccessorWithNoDataCannotClaimGigabytes) {
  file.json["accessors"][0].erase("bufferView");
  file.json["accessors"][0]["count"] = 50'000'000;
  EXPECT_THAT(glb_refusal(), HasSubstr("limit of 100 times its size"));
}

TEST_F(Gltf, AppliesSparseMorphTargetsAtTheirDefaultWeight) {
  const size_t places = file.add_view(bytes_of<uint8_t>({1, 3, 5, 7}));
  const size_t shifts = file.add_view(bytes_of<float>({2, 0, 0, 2, 0, 0, 2, 0, 0, 2, 0, 0}));
  const Json sparse{{"count", 4},
                    {"indices", {{"bufferView", places}, {"componentType", 5121}}},
                    {"values", {{"bufferView", shifts}}}};
  file.json["accessors"].push_back({{"componentType", 5126}, {"type", "VEC3"}, {"count", 8}, {"sparse", sparse}});
  file.primitive()["targets"][0]["POSITION"] = 2;
  file.json["meshes"][0]["weights"] = {0.5};
  expect_box(read_glb(), {}, {2, 3, 2});
}

TEST_F(Gltf, ASkinPlacesItsMesh) {
  const size_t joints = file.add_accessor(std::string(32, '\0'), 5121, "VEC4", 8);
  const size_t weights = file.add_floats(std::vector<float>(32, 0.25F), "VEC4", 4);
  const size_t binds = file.add_floats({2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1}, "MAT4", 16);
  file.primitive()["attributes"].update({{"JOINTS_0", joints}, {"WEIGHTS_0", weights}});
  file.json["skins"][0] = {{"joints", {1}}, {"inverseBindMatrices", binds}};
  set("nodes", R"([{"mesh": 0, "skin": 0, "scale": [9, 9, 9]}, {"translation": [1, 0, 0]}])");
  expect_box(read_glb(), {1, 0, 0}, {3, 6, 4});
}

TEST_F(Gltf, EachGpuInstanceIsAPart) {
  const size_t shifts = file.add_floats({0, 0, 0, 5, 0, 0}, "VEC3", 3);
  file.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = shifts;
  const Scene scene = read_glb();
  ASSERT_EQ(scene.parts.size(), 2);
  EXPECT_EQ(scene.parts[1].transform.translation, (Vec3{5, 0, 0}));
}

TEST_F(Gltf, StripsAndFansKeepTheirWinding) {
  for (const auto& [mode, order] : {std::pair{5, std::vector<uint8_t>{4, 5, 6, 7}}, {6, {4, 5, 7, 6}}}) {
    const size_t indices = file.add_accessor(bytes_of(order), 5121, "SCALAR", 4);
    file.primitive().update({{"mode", mode}, {"indices", indices}});
    EXPECT_DOUBLE_EQ(measure(read_glb()).volume, 2) << "a pyramid from the origin to the front face";
  }
}

TEST_F(Gltf, KeepsEveryAttribute) {
  std::vector<float> rows;
  for (int vertex = 0; vertex < 8; ++vertex) rows.insert(rows.end(), {0, 0.5F, 0, -1});
  const size_t wide = file.add_floats(rows, "VEC4", 4);
  const size_t uvs = file.add_floats(std::vector<float>(16, 0.25F), "VEC2", 2);
  const size_t colours = file.add_accessor(std::string(24, '\x33'), 5121, "VEC3", 8);
  file.json["accessors"][colours]["normalized"] = true;
  file.primitive()["attributes"].update(
      {{"NORMAL", wide}, {"TANGENT", wide}, {"TEXCOORD_0", uvs}, {"TEXCOORD_1", uvs}, {"COLOR_0", colours}});
  const Mesh mesh = read_glb().meshes[0];
  EXPECT_EQ(mesh.normals.at(7), (Float3{0, 1, 0}));
  EXPECT_EQ(mesh.tangents.at(7), (Float4{0, 1, 0, -1}));
  EXPECT_EQ(mesh.uvs.at(1).at(7), (Float2{0.25F, 0.25F}));
  EXPECT_EQ(mesh.colours.at(0).at(7), (Float4{0.2F, 0.2F, 0.2F, 1}));
}

TEST_F(Gltf, KeepsAMaterialWhole) {
  write("my wall.png", samples::png());
  set("images", R"([{"uri": "gone.png"}, {"uri": "my%20wall.png"}])");
  set("samplers", R"([{"magFilter": 9728, "wrapS": 33071}])");
  set("textures", R"([{"source": 0}, {"source": 1, "sampler": 0}])");
  set("materials", R"([{"name": "Glass", "extras": {"index": 7}, "normalTexture": {"index": 0}, "extensions": {
      "KHR_materials_ior": {"ior": 1.4}, "KHR_materials_transmission": {"transmissionTexture": {"index": 1,
      "extensions": {"KHR_texture_transform": {"scale": [2, 3], "texCoord": 1}}}}}}])");
  file.primitive()["material"] = 0;
  const Scene scene = read_glb();

  Json wanted = file.json["materials"][0];
  wanted.erase("name");
  wanted.erase("normalTexture");
  wanted["extensions"]["KHR_materials_transmission"]["transmissionTexture"]["index"] = 0;
  wanted["extras"]["lost_textures"] = {"gone.png"};
  EXPECT_EQ(material_of(scene), wanted);
  EXPECT_THAT(warnings(), ElementsAre("texture-missing"));
  EXPECT_EQ(scene.textures.at(0).mag_filter, 9728);
  EXPECT_EQ(scene.textures.at(0).wrap_s, 33071);
  EXPECT_EQ(scene.images.at(0).path, "my wall.png");
  EXPECT_EQ(scene.meshes[0].uvs.size(), 2);
}

TEST_F(Gltf, ReadsABufferInBase64) {
  file.json["bufferViews"][1] = {{"buffer", 1}, {"byteLength", 3}};
  file.json["accessors"][1].update({{"componentType", 5121}, {"count", 3}});
  file.json["buffers"][1] = {{"byteLength", 3}, {"uri", "data:application/octet-stream;base64,BAUH"}};
  EXPECT_THAT(read_glb().meshes[0].positions, ElementsAre(Vec3{0, 0, 2}, Vec3{1, 0, 2}, Vec3{1, 3, 2}));
}

TEST_F(Gltf, CamerasLinesAndAnimationAreSkippedWithANote) {
  file.json["meshes"][0]["primitives"].push_back({{"attributes", {{"POSITION", 0}}}, {"mode", 1}});
  set("cameras", "[{}]");
  set("animations", "[{}, {}]");
  expect_box(read_glb());
  EXPECT_EQ(diagnostics.notes.at(0).text, "skipped 4 lines, 1 camera, 2 animations");
}

TEST_F(Gltf, ABadBufferFileIsNamed) {
  EXPECT_THAT(refusal("a.gltf", file.text("a.bin")), HasSubstr("\"a.bin\" was not found"));
  write("a.bin", file.buffer.substr(0, 100));
  EXPECT_THAT(refusal("a.gltf", file.text("a.bin")), HasSubstr("\"a.bin\" is cut short"));
  write("a.bin", "version https://git-lfs.github.com/spec/v1\n");
  EXPECT_THAT(refusal("a.gltf", file.text("a.bin")), HasSubstr("LFS"));
}

TEST_F(Gltf, WhatCannotBeReadRightIsRefusedByName) {
  const Json whole = file.json;
  for (const auto& [place, value, cause] : {std::tuple{"/extensionsRequired", R"(["ACME_voxels"])", "ACME_voxels"},
                                            {"/asset/version", R"("3.0")", "version"},
                                            {"/nodes/0/children", "[0]", "its own ancestor"},
                                            {"/nodes/0/mesh", "4", "meshes[4]"},
                                            {"/nodes/0/translation", "[null, 0, 0]", "not finite"},
                                            {"/nodes/0/translation", "[1e30, 0, 0]", "limit"},
                                            {"/accessors/0/count", "9", "past the end"},
                                            {"/accessors/0/count", "7", "a vertex that it does not have"},
                                            {"/accessors/1/count", "4000000000", "limit"}}) {
    file.json = whole;
    file.json[Json::json_pointer(place)] = Json::parse(value);
    EXPECT_THAT(glb_refusal(), HasSubstr(cause)) << place;
  }
  file.json = whole;
  file.buffer.replace(0, 4, bytes_of<float>({NAN}));
  EXPECT_THAT(glb_refusal(), HasSubstr("part \"Wall_B_M050\" has a vertex whose position is not finite"));
}

TEST_F(Gltf, DepthIsLimited) {
  for (int depth = 1; depth <= 1000; ++depth) {
    if (depth == 1000) {
      EXPECT_EQ(glb_refusal(), "accepted");
    }
    file.json["nodes"].push_back({{"children", {depth - 1}}});
    file.json["scenes"][0]["nodes"][0] = depth;
  }
  EXPECT_THAT(glb_refusal(), HasSubstr("limit of 1000 levels"));
}

TEST_F(Gltf, InstancesCountTowardsTheTriangleLimit) {
  const size_t indices = file.add_accessor(std::string(30'000, '\0'), 5121, "SCALAR", 30'000);
  file.primitive()["indices"] = indices;
  file.json["scenes"][0]["nodes"] = std::vector<int>(2001, 0);
  EXPECT_THAT(glb_refusal(), HasSubstr("limit of 20000000 triangles"));
}

TEST_F(Gltf, AHiddenNodeHidesThoseBelowIt) {
  samples::Gltf model;
  model.json["nodes"] = Json::parse(R"([
      {"name": "Proxy", "mesh": 0, "children": [1], "extensions": {"KHR_node_visibility": {"visible": false}}},
      {"name": "Child", "mesh": 0, "extensions": {"KHR_node_visibility": {"visible": true}}},
      {"name": "Seen", "mesh": 0, "extensions": {"KHR_node_visibility": {}}}])");
  model.json["scenes"][0]["nodes"] = {0, 2};
  EXPECT_THAT(hidden_in(read("a.glb", model.glb())), ElementsAre("Proxy", "Child"));
}

}  // namespace
}  // namespace rubble
