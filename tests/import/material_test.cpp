#include "import/import_fixture.h"
#include "import/samples.h"

namespace rubble {
namespace {

class WrittenMaterial : public ImportTest {
 protected:
  WrittenMaterial() { write("map.png", samples::png({1, 1, {55, 55, 55, 255}})); }

  /// `map` is the property that map.png is connected to.
  Json from_fbx(const std::string& writer, const std::map<std::string, std::string>& values,
                const std::string& map = "") {
    std::string properties = "Properties70: {\n";
    for (const auto& [name, value] : values) properties += samples::fbx_vector(name, value);
    std::string text = samples::fbx({{"Wall"}}, "", map.empty() ? "" : "map.png");
    text = samples::replaced(text, "\"DiffuseColor\"", '"' + map + '"');
    text = samples::replaced(text, "ShadingModel:", properties + "}\nShadingModel:");
    scene = read("a.fbx", samples::replaced(text, "FBXVersion:", "Creator: \"" + writer + "\"\nFBXVersion:"));
    return material_of(scene)["pbrMetallicRoughness"];
  }

  Json from_mtl(const std::string& heading, const std::string& lines) {
    write("a.mtl", heading + "\nnewmtl m\n" + lines);
    scene = read("a.obj", "mtllib a.mtl\nusemtl m\n" + samples::obj());
    return material_of(scene)["pbrMetallicRoughness"];
  }

  static Json plain(const Json& colour, double metallic, double roughness) {
    return {{"baseColorFactor", colour}, {"metallicFactor", metallic}, {"roughnessFactor", roughness}};
  }

  /// Roughness and metalness at the first texel, out of 255.
  std::array<double, 2> mapped(const Json& pbr) const {
    const Texture& texture = scene.textures.at(pbr.at("metallicRoughnessTexture").at("index"));
    const Pixels pixels = decode_image(scene.images.at(texture.image).bytes).value_or(Pixels{});
    return {pixels.rgba.at(1) * pbr.at("roughnessFactor").get<double>(),
            pixels.rgba.at(2) * pbr.at("metallicFactor").get<double>()};
  }

  Scene scene;
};

TEST_F(WrittenMaterial, BlenderPutsItsValuesIntoPhong) {
  const std::map<std::string, std::string> values{
      {"DiffuseColor", "1,0.5,0"}, {"ReflectionFactor", "0.75"}, {"ShininessExponent", "36"}};
  EXPECT_EQ(from_fbx("Blender (stable FBX IO)", values), plain({1, 0.5, 0, 1}, 0.75, 0.4));
  EXPECT_EQ(from_fbx("FBX SDK", values), plain({1, 0.5, 0, 1}, 0, 0.4));
  EXPECT_THAT(mapped(from_fbx("Blender", {}, "ShininessExponent")), ElementsAre(55, 0));
  EXPECT_EQ(mapped(from_fbx("Blender", {}, "ReflectionFactor"))[1], 55);
  EXPECT_THAT(mapped(from_fbx("FBX SDK", {}, "ShininessExponent")), ElementsAre(200, 0));
}

TEST_F(WrittenMaterial, MayasShadersAreRead) {
  EXPECT_EQ(from_fbx("", {{"Maya|base", "0.5"},
                          {"Maya|baseColor", "1,0.5,0"},
                          {"Maya|metalness", "0.25"},
                          {"Maya|specularRoughness", "0.4"},
                          {"Maya|opacity", "0.5,0.5,0.5"},
                          {"Maya|emission", "0"},
                          {"Maya|emissionColor", "1,1,1"}}),
            plain({0.5, 0.25, 0, 0.5}, 0.25, 0.4));
  EXPECT_FALSE(material_of(scene).contains("emissiveFactor"));
  EXPECT_EQ(from_fbx("", {{"Maya|base", "0.5"}, {"Maya|baseColor", "0,0,0"}}, "Maya|baseColor")["baseColorFactor"],
            Json({0.5, 0.5, 0.5, 1}));

  std::map<std::string, std::string> stingray{
      {"Maya|base_color", "1,0,0"}, {"Maya|metallic", "1"}, {"Maya|roughness", "0.3"}, {"Maya|use_color_map", "0"}};
  EXPECT_EQ(from_fbx("", stingray, "Maya|TEX_color_map"), plain({1, 0, 0, 1}, 1, 0.3));
  EXPECT_THAT(notes(), IsEmpty());
  stingray["Maya|use_color_map"] = "1";
  EXPECT_TRUE(from_fbx("", stingray, "Maya|TEX_color_map").contains("baseColorTexture"));
}

TEST_F(WrittenMaterial, MaxMayMeanGlossByRoughness) {
  const std::map<std::string, std::string> physical{{"3dsMax|Parameters|base_color", "0,1,0,1"},
                                                    {"3dsMax|Parameters|metalness", "0.5"},
                                                    {"3dsMax|Parameters|roughness", "0.25"},
                                                    {"3dsMax|Parameters|roughness_inv", "1"}};
  EXPECT_EQ(from_fbx("", physical), plain({0, 1, 0, 1}, 0.5, 0.75));
  EXPECT_EQ(mapped(from_fbx("", physical, "3dsMax|Parameters|roughness_map"))[0], 200);
  const std::map<std::string, std::string> pbr{
      {"3dsMax|main|basecolor", "0,1,0,1"}, {"3dsMax|main|roughness", "0.25"}, {"3dsMax|main|useGlossiness", "2"}};
  EXPECT_EQ(from_fbx("", pbr), plain({0, 1, 0, 1}, 0, 0.25));
  EXPECT_EQ(mapped(from_fbx("", pbr, "3dsMax|main|Roughness_Map"))[0], 55);
  EXPECT_EQ(from_fbx("3ds Max", {{"ShininessExponent", "128"}})["roughnessFactor"], 0.3);
}

TEST_F(WrittenMaterial, WhatIsDroppedIsNamed) {
  from_fbx("", {{"Maya|baseColor", "1,1,1"}, {"Maya|coat", "1"}}, "Maya|specularColor");
  ASSERT_THAT(notes(), ElementsAre("material-simplified"));
  EXPECT_THAT(diagnostics.notes[0].text, testing::AllOf(HasSubstr("coat"), HasSubstr("specularColor")));
  from_mtl("", "map_Ks shine.png\nrefl -type sphere sky.png\n");
  ASSERT_THAT(notes(), ElementsAre("material-simplified"));
  EXPECT_THAT(diagnostics.notes[0].text, testing::AllOf(HasSubstr("map_ks"), HasSubstr("refl")));
  from_mtl("", "map_Ka map.png\nmap_Kd map.png\n");
  EXPECT_THAT(notes(), IsEmpty());
}

TEST_F(WrittenMaterial, AnMtlFileIsReadAsItsWriterMeantIt) {
  const std::string blender = "# Blender 4.2.0 MTL File: 'None'";
  const std::string max = "# 3ds Max Wavefront OBJ Exporter v0.97b";
  EXPECT_EQ(from_mtl(blender, "Ka 0.7 0.7 0.7\nillum 3\n")["metallicFactor"], 0.7);
  EXPECT_EQ(from_mtl(blender, "Ka 1 1 1\nillum 2\n")["metallicFactor"], 0);
  EXPECT_EQ(from_mtl("", "Ka 1 1 1\nillum 3\n")["metallicFactor"], 0);
  EXPECT_THAT(mapped(from_mtl(blender, "map_Ns map.png\nmap_refl map.png\n")), ElementsAre(55, 55));
  EXPECT_THAT(mapped(from_mtl(max, "map_Ns map.png\nmap_refl map.png\n")), ElementsAre(200, 0));
  EXPECT_EQ(from_mtl(max, "Ns 70\n")["roughnessFactor"], 0.3);

  write("normal.png", samples::png({1, 1, {128, 128, 255, 255}}));
  const Json maya = from_mtl("", "illum 4\nKd 1 0 0\nTf 0.25 0.25 0.25\nbump normal.png -bm 0.5\nNi 1.00\n");
  EXPECT_EQ(maya["baseColorFactor"], Json({1, 0, 0, 0.25}));
  EXPECT_EQ(material_of(scene)["normalTexture"]["scale"], 0.5);
}

TEST_F(WrittenMaterial, AGltfGlossMapBecomesARoughnessMap) {
  samples::Gltf gltf;
  gltf.primitive()["material"] = 0;
  gltf.json["materials"][0]["extensions"]["KHR_materials_pbrSpecularGlossiness"]["specularGlossinessTexture"]["index"] =
      0;
  gltf.json["textures"][0]["source"] = 0;
  gltf.json["images"][0]["uri"] = "map.png";
  EXPECT_EQ(material_of(read("a.glb", gltf.glb()))["pbrMetallicRoughness"]["roughnessFactor"], 0.8);
  write("map.png", samples::png({1, 1, {9, 9, 9, 55}}));
  scene = read("a.glb", gltf.glb());
  EXPECT_THAT(mapped(material_of(scene)["pbrMetallicRoughness"]), ElementsAre(200, 0));
}

}  // namespace
}  // namespace rubble
