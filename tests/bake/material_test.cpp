#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "bake/baking.h"
#include "geometry/bounds.h"
#include "geometry/closure.h"
#include "geometry/floats.h"
#include "geometry/random.h"
#include "images/pixels.h"
#include "materials/substances.h"

namespace rubble {
namespace {

constexpr Vec3 kRed{1, 0, 0}, kGrey{0.2158, 0.2158, 0.2158}, kBlue{0, 0, 1};

/// Red, sRGB 128 grey, blue and green, from left to right.
std::vector<uint8_t> palette_png() {
  return encode_png({4, 1, {255, 0, 0, 255, 128, 128, 128, 255, 0, 0, 255, 255, 0, 255, 0, 255}});
}

/// A cube for each of `columns` of the palette.
Scene atlas_cubes(const std::vector<int>& columns, const std::string& texture_info = R"({"index": 0})") {
  Scene scene;
  scene.images = {{"palette", "image/png", "maps/palette.png", palette_png()}};
  scene.textures = {{}};
  scene.materials = {{"texture", R"({"pbrMetallicRoughness": {"baseColorTexture": )" + texture_info + "}}"}};
  for (const int column : columns) {
    Mesh cube = unit_cube();
    std::ranges::fill(cube.uvs[0], Float2{(static_cast<float>(column) + 0.5F) / 4, 0.5});
    add_part(scene, {"Cube"}, cube, {static_cast<double>(scene.parts.size()), 0, 0});
  }
  return scene;
}

Vec3 colour_factor(const Bake& bake, uint32_t material) {
  return to_vec(bake.gltf(material)["pbrMetallicRoughness"]["baseColorFactor"].get<Float4>());
}

/// As a glTF viewer would show the cut faces of one part.
void expect_inside_colour(const Bake& bake, uint32_t part, const Vec3& expected) {
  const rubble_chunk& chunk = bake.chunks_of(part)[0];
  size_t seen = 0;
  for (const Bake::Face& face : bake.faces(chunk)) {
    if (!bake.is_interior(face.material)) continue;
    ++seen;
    ASSERT_FALSE(bake.gltf(face.material)["pbrMetallicRoughness"].contains("baseColorTexture"));
    ASSERT_LT(length(colour_factor(bake, face.material) - expected), 0.005);
  }
  EXPECT_GT(seen, 0U);
}

TEST(Interiors, FollowAPlainMaterial) {
  const Bake bake(test_models::pane(), in_chunks(4));
  ASSERT_THAT(bake.material_names(), ElementsAre("Glass", "Glass_Interior"));
  EXPECT_EQ(std::pair(bake.is_interior(0), bake.is_interior(1)), std::pair(false, true));
  EXPECT_EQ(bake.materials()[1].sound, bake.materials()[0].sound);
  EXPECT_EQ(bake.gltf(1)["alphaMode"], "BLEND");
  expect_inside_colour(bake, 0, {0.45, 0.7, 0.8});
}

TEST(Interiors, TakeThePartOfAnAtlasThatTheObjectUses) {
  const Bake bake(atlas_cubes({1}), in_chunks(4));
  expect_inside_colour(bake, 0, kGrey);
  EXPECT_EQ(bake.bundle.colours[0].count, 0U);
}

TEST(Interiors, FollowATextureTransform) {
  const std::string shifted = R"({"index": 0, "extensions": {"KHR_texture_transform": {"offset": [1.5, 0]}}})";
  expect_inside_colour(Bake(atlas_cubes({0}, shifted), in_chunks(4)), 0, kBlue);
}

TEST(Interiors, HaveAMaterialForEachColourAndNoVertexColours) {
  const Bake bake(atlas_cubes({0, 1, 2, 0, 1, 2}), in_chunks(24));
  EXPECT_THAT(bake.material_names(),
              ElementsAre("texture", "texture_Interior", "texture_Interior_2", "texture_Interior_3"));
  for (uint32_t part = 0; part < 6; ++part) expect_inside_colour(bake, part, std::array{kRed, kGrey, kBlue}[part % 3]);
  EXPECT_EQ(bake.bundle.colours[0].count, 0U);
}

TEST(Interiors, ShareAFewMaterialsAmongManyColours) {
  Scene scene = row_of_cubes(std::vector<std::string>(40, "Cube"));
  Random random(1);
  for (Mesh& mesh : scene.meshes) {
    Float4 colour{0, 0, 0, 1};
    store(colour, {random.uniform(), random.uniform(), random.uniform()});
    mesh.colours = {std::vector(mesh.positions.size(), colour)};
  }
  const Bake bake(scene, in_chunks(80));
  EXPECT_EQ(bake.materials().size(), 1U + 8U);
  for (const Bake::Face& face : bake.chunk_faces(true))
    ASSERT_THAT(row<rubble_float4>(bake.bundle.colours[0], face.corners[0].vertex).v, testing::Each(1));
}

/// The first two cubes as one part, the second pushed into the first.
Scene joined_cubes(Scene scene, uint32_t second_material) {
  Mesh &mesh = scene.meshes[0], &second = scene.meshes[1];
  for (const Vec3& point : second.positions) mesh.positions.push_back(point * 0.8 + Vec3{0.7, 0.1, 0.1});
  std::ranges::copy(second.normals, std::back_inserter(mesh.normals));
  std::ranges::copy(second.uvs[0], std::back_inserter(mesh.uvs[0]));
  for (const auto& [a, b, c] : second.triangles) mesh.triangles.push_back({a + 24, b + 24, c + 24});
  mesh.submeshes.push_back({12, 12, second_material});
  scene.parts.resize(1);
  return scene;
}

std::vector<Vec3> level_cut() { return {{0.5, 0.25, 0.5}, {0.5, 0.75, 0.5}}; }

TEST(Interiors, LookAlikeWhereTheyWouldFlicker) {
  const auto looks_on_cut = [](Scene scene) {
    const Bake bake(std::move(scene), {.sites = level_cut()});
    std::set<uint32_t> looks;
    for (const Bake::Face& face : bake.chunk_faces(true)) looks.insert(face.material);
    return looks.size();
  };
  Scene plain = row_of_cubes({"A", "B"}, "Brick");
  add_material(plain, "Wood");
  EXPECT_EQ(looks_on_cut(joined_cubes(atlas_cubes({0, 2}), 0)), 1U);
  EXPECT_EQ(looks_on_cut(joined_cubes(plain, 1)), 1U);
}

TEST(Interiors, TakeTheMainColourAndNotAMixture) {
  Scene scene = atlas_cubes({1});
  std::fill_n(scene.meshes[0].uvs[0].begin(), 8, Float2{0.1F, 0.5F});
  expect_inside_colour(Bake(scene, in_chunks(4)), 0, kGrey);
}

TEST(Interiors, FollowVertexColours) {
  Scene scene = row_of_cubes({"Painted", "Bare"});
  scene.meshes[0].colours = {std::vector<Float4>(scene.meshes[0].positions.size(), {0.2F, 0.6F, 0.1F, 1})};
  const Bake bake(scene, in_chunks(8));
  expect_inside_colour(bake, 0, {0.2, 0.6, 0.1});
  expect_inside_colour(bake, 1, {1, 1, 1});
}

TEST(Interiors, TakeAColourFromARule) {
  const Bake bake(atlas_cubes({1, 1}),
                  {.chunks = 8, .parts = {{.match = "Cube#2", .interior = {.colour = Float4{0, 0, 1, 1}}}}});
  EXPECT_THAT(bake.material_names(), ElementsAre("texture", "texture_Interior", "texture_Interior_2"));
  expect_inside_colour(bake, 0, kGrey);
  expect_inside_colour(bake, 1, kBlue);
}

TEST(Interiors, TakeAnotherMaterialByName) {
  Scene scene = row_of_cubes({"Wall"}, "Plaster");
  add_material(scene, "Brick", {1, 0, 0, 1});
  const Bake bake(scene, {.chunks = 4, .interior = {.material = "Brick"}});
  ASSERT_THAT(bake.material_names(), ElementsAre("Plaster", "Brick"));
  EXPECT_EQ(bake.sound_name(bake.materials()[1].sound), "brick");
  expect_inside_colour(bake, 0, kRed);

  const Bake missing(scene, {.chunks = 4, .interior = {.material = "Cob"}});
  EXPECT_THAT(missing.material_names(), ElementsAre("Plaster", "Cob"));
  EXPECT_THAT(missing.warnings(), ElementsAre("unknown-material"));
}

TEST(Interiors, TakeATextureAtAnEvenScale) {
  const std::filesystem::path file =
      std::filesystem::path(testing::TempDir()) / ("rubble-inside-" + std::to_string(getpid()) + ".png");
  const Settings settings{.chunks = 6, .interior = {.texture = file, .uv_scale = 3}};
  std::ofstream(file) << "not an image";
  EXPECT_THAT(failure_of(row_of_cubes({"Cube"}), settings), HasSubstr(file.string()));
  const std::vector<uint8_t> png = palette_png();
  std::ofstream(file, std::ios::binary) << std::string(png.begin(), png.end());
  const Bake bake(row_of_cubes({"Cube"}), settings);
  std::filesystem::remove(file);

  EXPECT_EQ(bake.gltf(1)["pbrMetallicRoughness"]["baseColorTexture"]["index"], 0);
  EXPECT_EQ(bake.bundle.image_bytes.count, png.size());
  for (const auto& [material, corners] : bake.chunk_faces(true)) {
    const auto &a = row<rubble_float2>(bake.bundle.uvs[0], corners[0].vertex).v,
               &b = row<rubble_float2>(bake.bundle.uvs[0], corners[1].vertex).v;
    ASSERT_NEAR(std::hypot(a[0] - b[0], a[1] - b[1]), 3 * length(corners[0].position - corners[1].position), 1e-4);
  }
}

Pixels map_of(const Bake& bake, const nlohmann::json& texture_info) {
  const auto& texture = row<rubble_texture>(bake.bundle.textures, texture_info.at("index").get<uint32_t>());
  const rubble_span bytes = row<rubble_image>(bake.bundle.images, texture.image).bytes;
  return decode_image({&row<uint8_t>(bake.bundle.image_bytes, bytes.first), bytes.count}).value_or(Pixels{});
}

/// The mean difference in green between texels `step` apart, over the rectangle from `first` to the last texel.
double change_along(const Pixels& pixels, std::array<uint32_t, 2> step, std::array<uint32_t, 2> first = {}) {
  const auto green = [&](uint32_t x, uint32_t y) {
    return pixels.rgba[4 * (y % pixels.height * pixels.width + x % pixels.width) + 1];
  };
  double sum = 0;
  for (uint32_t y = first[1]; y < pixels.height; ++y) {
    for (uint32_t x = first[0]; x < pixels.width; ++x) sum += std::abs(green(x, y) - green(x + step[0], y + step[1]));
  }
  return sum / ((pixels.width - first[0]) * (pixels.height - first[1]));
}

TEST(Textured, EachSubstanceHasMapsOfItsOwnThatTile) {
  std::set<std::vector<uint8_t>> seen;
  for (const std::string name : {"Paint", "Stone", "Concrete", "Brick", "Plaster", "Wood"}) {
    SCOPED_TRACE(name);
    const Bake bake(row_of_cubes({"Cube"}, name), {.chunks = 2, .interior = {.textured = true}});
    EXPECT_LT(bake.bundle.image_bytes.count, 32'000U);
    const nlohmann::json gltf = bake.gltf(1);
    for (const Pixels& map :
         {map_of(bake, gltf["pbrMetallicRoughness"]["baseColorTexture"]), map_of(bake, gltf["normalTexture"])}) {
      ASSERT_EQ(map.width, 128U);
      EXPECT_TRUE(seen.insert(map.rgba).second);
      EXPECT_LT(change_along(map, {1, 0}, {127, 0}), 2.5 * change_along(map, {1, 0}));
      EXPECT_LT(change_along(map, {0, 1}, {0, 127}), 5 * change_along(map, {0, 1}));
      EXPECT_EQ(change_along(map, {0, 3}) > 3 * change_along(map, {3, 0}), name == "Wood");
    }
  }
}

TEST(Textured, KeepsTheHueAndStandsOutFromTheOutside) {
  for (const Float4& outside : {Float4{0.02F, 0.05F, 0.2F, 1}, Float4{0.7F, 0.8F, 0.95F, 1}}) {
    Scene scene;
    add_material(scene, "Paint", outside);
    add_part(scene, {"Cube"}, unit_cube());
    const Vec3 inside = colour_factor(Bake(scene, {.chunks = 2, .interior = {.textured = true}}), 1) * kMeanShade;
    EXPECT_TRUE(inside.x < inside.y && inside.y < inside.z);
    EXPECT_GT(std::max(inside.y / outside[1], outside[1] / inside.y), 1.5);
  }
}

TEST(Textured, LeavesGlassSmooth) {
  EXPECT_EQ(Bake(test_models::pane(), {.chunks = 4, .interior = {.textured = true}}).bundle.images.count, 0U);
}

TEST(Textured, HasTangentsThatFollowTheUvs) {
  const Bake bake(row_of_cubes({"Cube"}, "Stone"), {.chunks = 6, .interior = {.textured = true}});
  for (const auto& [material, corners] : bake.chunk_faces(true)) {
    const auto& tangent = row<rubble_float4>(bake.bundle.tangents, corners[0].vertex).v;
    const Vec3 normal = to_vec(row<rubble_float3>(bake.bundle.normals, corners[0].vertex).v);
    const auto &from = row<rubble_float2>(bake.bundle.uvs[0], corners[0].vertex).v,
               &to = row<rubble_float2>(bake.bundle.uvs[0], corners[1].vertex).v;
    const Vec3 up = cross(normal, to_vec(tangent)) * tangent[3];
    const Vec3 edge = to_vec(tangent) * (to[0] - from[0]) - up * (to[1] - from[1]);
    ASSERT_GT(dot(unit(edge), unit(corners[1].position - corners[0].position)), 0.999);
  }
}

TEST(Textured, ABeamInAWallShowsItsOwnCutInFront) {
  Scene scene = row_of_cubes({"A", "B"}, "Plaster");
  add_material(scene, "Wood");
  const Bake bake(joined_cubes(scene, 1), {.sites = level_cut(), .interior = {.textured = true}});
  std::map<std::string, double> tops;
  Shape shape;
  for (const auto& [material, corners] : bake.faces(bake.chunks()[0])) {
    shape.append({corners[0].position, corners[1].position, corners[2].position}, {{0, 1, 2}});
    double& top = tops[bake.material_names()[material]];
    for (const Bake::Corner& corner : corners) top = std::max(top, corner.position.y);
  }
  EXPECT_TRUE(is_closed(shape.points, shape.triangles));
  EXPECT_NEAR(tops["Plaster_Interior"], 0.5, 1e-6);
  EXPECT_NEAR(tops["Wood"], 0.5, 1e-6);
  EXPECT_NEAR(tops["Wood_Interior"], 0.5002, 5e-5);
}

TEST(Atlas, HoldsCutFacesInItsRegionWithNoSecondMaterial) {
  const std::string halved =
      R"({"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0.25, 0], "scale": [0.5, 1]}}})";
  for (const float uv_scale : {0.5F, 10.0F}) {
    const Bake bake(atlas_cubes({0}, halved),
                    {.chunks = 6, .interior = {.uv_scale = uv_scale, .atlas = Float4{0.5F, 0.2F, 0.75F, 0.4F}}});
    EXPECT_THAT(bake.material_names(), ElementsAre("texture"));
    Bounds used;
    for (const auto& [material, corners] : bake.chunk_faces(false)) {
      for (const Bake::Corner& corner : corners) {
        const auto& uv = row<rubble_float2>(bake.bundle.uvs[0], corner.vertex).v;
        if (std::abs(uv[0] - 0.125) > 1e-6) used.add(Vec3{0.25 + uv[0] / 2, uv[1], 0});
      }
    }
    EXPECT_TRUE((Bounds{{0.5, 0.2, 0}, {0.75, 0.4, 0}}.grown(1e-6).contains(used)));
    EXPECT_GT(used.size().x, 0.15);
  }
}

TEST(Lining, HasADarkerMaterialOfItsOwn) {
  Settings settings{.chunks = 8};
  settings.hollow = WallThickness{0.1};
  const Bake bake(row_of_cubes({"Cube"}), settings);
  ASSERT_THAT(bake.material_names(), ElementsAre("Paint", "Paint_Interior", "Paint_Lining"));
  EXPECT_TRUE(bake.is_interior(2));
  EXPECT_LT(colour_factor(bake, 2).y, 0.5 * colour_factor(bake, 1).y);
}

TEST(Materials, TheBackOfASheetLooksLikeItsFront) {
  Scene scene = atlas_cubes({2});
  Mesh& sheet = scene.meshes[0];
  sheet.positions.resize(4);
  sheet.normals.resize(4);
  sheet.uvs[0].resize(4);
  sheet.triangles.resize(2);
  sheet.submeshes[0].count = 2;
  const Bake bake(scene, in_chunks(4));
  const std::vector<std::string> names = bake.material_names();
  const uint32_t back = std::ranges::find(names, "texture_Back") - names.begin();
  ASSERT_LT(back, names.size());
  EXPECT_TRUE(bake.is_interior(back));
  EXPECT_EQ(bake.gltf(back), bake.gltf(0));
  for (const Bake::Face& face : bake.chunk_faces(true)) {
    if (face.material != back) continue;
    EXPECT_FLOAT_EQ(row<rubble_float2>(bake.bundle.uvs[0], face.corners[0].vertex).v[0], 0.625);
  }
}

TEST(Materials, GetACrackedLookByNameOrByRule) {
  Scene scene = test_models::pane();
  EXPECT_EQ(Bake(scene, in_chunks(1)).materials()[0].cracked, 0U);
  add_material(scene, "Glass_Cracked");
  add_material(scene, "Frosted");
  const auto cracked_name = [&](const Settings& settings) {
    const Bake bake(scene, settings);
    return bake.material_names()[bake.materials()[0].cracked];
  };
  EXPECT_EQ(cracked_name(in_chunks(1)), "Glass_Cracked");
  EXPECT_EQ(cracked_name({.chunks = 1, .materials = {{.match = "Glass", .cracked = "Frosted"}}}), "Frosted");
}

TEST(Images, ThatCannotBeDecodedGetAWarning) {
  Scene scene = atlas_cubes({1});
  std::fill_n(scene.images[0].bytes.begin() + 41, 8, 255);
  EXPECT_THAT(Bake(scene, in_chunks(2)).warnings(), ElementsAre("texture-unusable"));
}

TEST(VertexColours, GetANoteUntilTheyAreKeptOrDropped) {
  const auto painted = [](const Float4& colour) {
    Scene scene = row_of_cubes({"Stone"});
    scene.materials[0].gltf = R"({"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}})";
    scene.meshes[0].colours = {std::vector(scene.meshes[0].positions.size(), colour)};
    return scene;
  };
  const Scene masked = painted({0, 0, 0, 1});
  EXPECT_THAT(Bake(painted({1, 1, 1, 1}), in_chunks(2)).diagnostics.notes, testing::IsEmpty());
  EXPECT_THAT(Bake(masked, in_chunks(2)).diagnostics.notes.at(0).text, HasSubstr("turn \"Stone\" black"));

  const Bake kept(masked, {.chunks = 2, .keep_vertex_colours = true});
  EXPECT_THAT(kept.diagnostics.notes, testing::IsEmpty());
  expect_inside_colour(kept, 0, {0, 0, 0});
  const Bake dropped(masked, {.chunks = 2, .keep_vertex_colours = false});
  EXPECT_EQ(dropped.bundle.colours[0].count, 0U);
  expect_inside_colour(dropped, 0, kRed);
}

TEST(Images, AreEmbeddedOrNamedAndOnlyIfUsed) {
  Scene scene = atlas_cubes({1}, R"({"index": 1})");
  scene.images.insert(scene.images.begin(), {"unused", "image/png", "unused.png", palette_png()});
  scene.textures = {{0}, {1}};
  const Bake embedded(scene, in_chunks(2));
  EXPECT_EQ(embedded.bundle.image_bytes.count, palette_png().size());
  EXPECT_EQ(embedded.gltf(0)["pbrMetallicRoughness"]["baseColorTexture"]["index"], 0);

  const Bake named(scene, {.chunks = 2, .textures = TextureMode::reference}, {"model", "../art/"});
  EXPECT_EQ(named.bundle.image_bytes.count, 0U);
  EXPECT_EQ(named.text(row<rubble_image>(named.bundle.images, 0).path), "../art/maps/palette.png");
  EXPECT_EQ(named.bundle.model->layout_hash, embedded.bundle.model->layout_hash);
}

}  // namespace
}  // namespace rubble
