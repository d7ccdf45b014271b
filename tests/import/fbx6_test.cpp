#include "import/import_fixture.h"
#include "import/samples.h"

namespace rubble {
namespace {

using samples::fbx6;
using samples::fbx6_link;
using samples::fbx6_mesh;
using samples::fbx6_node;
using samples::fbx6_property;

class Fbx6 : public ImportTest {
 protected:
  /// Checks the file as text and in both binary encodings.
  void in_each_encoding(const std::string& text, const std::function<void(const Scene&)>& check) {
    for (const std::string& file : {text, samples::binary_fbx(text), samples::binary_fbx(text, true)}) {
      SCOPED_TRACE(testing::PrintToString(file.substr(0, 24)));
      check(read("a.fbx", file));
      EXPECT_THAT(warnings(), IsEmpty());
    }
  }

  static std::string material(const std::string& name, const std::string& properties = "") {
    return "Material: \"Material::" + name + "\", \"\" {\nProperties60: {\n" + properties + "}\n}\n";
  }
  static std::string texture(const std::string& name) {
    return "Texture: \"Texture::" + name + "\", \"\" {\nRelativeFilename: \"" + name + ".png\"\n}\n";
  }
  static std::string layer(const std::string& name, const std::string& mapping, const std::string& array) {
    return "LayerElement" + name + ": 0 {\nMappingInformationType: \"" + mapping + "\"\n" + array + "\n}\n";
  }
  static std::string image_of(const Scene& scene, const Json& map) {
    return scene.images.at(scene.textures.at(map.at("index")).image).path;
  }
};

TEST_F(Fbx6, NamesAreIdsAndANodeHoldsItsMesh) {
  const std::string objects = fbx6_node("House", "Null", fbx6_property("Lcl Translation", "10,0,0")) +
                              fbx6_node("Wall_B_ncl1_1", "Mesh", fbx6_property("Lcl Scaling", "2,1,1"), fbx6_mesh()) +
                              fbx6_node("Producer Top", "Camera") + fbx6_node("Sun", "Light");
  const std::string links =
      fbx6_link("Model::House", "Model::Scene") + fbx6_link("Model::Wall_B_ncl1_1", "Model::House");
  in_each_encoding(fbx6(objects, links), [&](const Scene& scene) {
    expect_box(scene, {10, 0, 0}, {12, 3, 2});
    EXPECT_THAT(paths_of(scene), ElementsAre("House/Wall_B"));
    EXPECT_EQ(diagnostics.notes.at(0).text, "skipped 1 light");
  });
}

TEST_F(Fbx6, ANodeMayBeCalledScene) {
  const std::string links = fbx6_link("Model::Scene", "Model::Scene") + fbx6_link("Material::Oak", "Model::Scene");
  in_each_encoding(fbx6(fbx6_node("Scene", "Mesh", "", fbx6_mesh()) + material("Oak"), links), [](const Scene& scene) {
    expect_box(scene);
    EXPECT_EQ(scene.materials.at(0).name, "Oak");
  });
}

TEST_F(Fbx6, InstancesShareAMeshWhetherTheyRepeatItOrNot) {
  const std::string name = "NodeAttributeName: \"Geometry::Box\"\n";
  const std::string objects = fbx6_node("A", "Mesh", "", fbx6_mesh() + name) +
                              fbx6_node("B", "Mesh", fbx6_property("Lcl Translation", "5,0,0"), fbx6_mesh() + name) +
                              fbx6_node("C", "Mesh", fbx6_property("Lcl Translation", "9,0,0"), name) +
                              fbx6_node("D", "Mesh", "", samples::replaced(fbx6_mesh(), ",3,2\n", ",4,2\n") + name);
  in_each_encoding(fbx6(objects, ""), [](const Scene& scene) {
    EXPECT_THAT(paths_of(scene), ElementsAre("A", "B", "C", "D"));
    EXPECT_EQ(scene.meshes.size(), 2);
    expect_near(measure(scene).bounds.high, {10, 4, 2});
  });
}

TEST_F(Fbx6, FacesPickTheirMaterialsAndTextures) {
  write("bark.png", samples::png());
  write("rings.png", samples::png({1, 1, {1, 2, 3, 255}}));
  const std::string layers = layer("UV", "ByPolygon", "UV: 0,0,0.5,0.25\nUVIndex: 1,0,0,0,0,0") +
                             layer("Material", "ByPolygon", "Materials: 0,0,0,0,0,1") +
                             layer("Texture", "ByPolygon", "TextureId: 0,0,0,1,1,-1") +
                             layer("Emissive_Textures", "ByPolygon", "TextureId: -1,-1,-1,-1,-1,1");
  std::string links;
  for (const char* source : {"Material::Oak", "Material::Ember", "Texture::bark", "Texture::rings"}) {
    links += fbx6_link(source, "Model::Log");
  }
  const std::string objects = fbx6_node("Log", "Mesh", "", fbx6_mesh() + layers) + material("Oak") +
                              material("Ember", fbx6_property("Diffuse", "0.5,0.25,0")) + texture("bark") +
                              texture("rings");
  in_each_encoding(fbx6(objects, links), [](const Scene& scene) {
    ASSERT_EQ(scene.materials.size(), 3);
    EXPECT_EQ(scene.meshes[0].uvs.at(0).front(), (Float2{0.5, 0.75}));
    EXPECT_EQ(scene.meshes[0].submeshes.at(1).count, 4);
    EXPECT_EQ(scene.materials[1].name, "Oak");
    EXPECT_EQ(image_of(scene, material_of(scene, 0)["pbrMetallicRoughness"]["baseColorTexture"]), "bark.png");
    EXPECT_EQ(image_of(scene, material_of(scene, 1)["pbrMetallicRoughness"]["baseColorTexture"]), "rings.png");
    EXPECT_EQ(material_of(scene, 2)["pbrMetallicRoughness"]["baseColorFactor"], Json({0.5, 0.25, 0, 1}));
    EXPECT_EQ(image_of(scene, material_of(scene, 2)["emissiveTexture"]), "rings.png");
  });
}

TEST_F(Fbx6, ATextureNeedsNoMaterial) {
  write("bark.png", samples::png());
  const std::string log = fbx6_node("Log", "Mesh", "", fbx6_mesh() + layer("Texture", "AllSame", "TextureId: 0"));
  in_each_encoding(fbx6(log + texture("bark"), fbx6_link("Texture::bark", "Model::Log")), [](const Scene& scene) {
    EXPECT_EQ(scene.materials.at(0).name, "bark");
    EXPECT_EQ(scene.images.size(), 1);
  });
}

TEST_F(Fbx6, BlendersOldMaterialsAreNoMetal) {
  const std::string objects =
      fbx6_node("Wall", "Mesh", "", fbx6_mesh()) + material("Oak", fbx6_property("ReflectionFactor", "1"));
  const std::string text =
      fbx6(objects, fbx6_link("Material::Oak", "Model::Wall")) + "Creator: \"Blender version 2.79\"\n";
  EXPECT_EQ(material_of(read("a.fbx", text))["pbrMetallicRoughness"]["metallicFactor"], 0);
}

TEST_F(Fbx6, AShapeThatIsWrittenTwiceCountsOnce) {
  const std::string shape = "Shape: \"Tall\" {\nIndexes: 2,3,6,7\nVertices: 0,2,0,0,2,0,0,2,0,0,2,0\n}\n";
  in_each_encoding(fbx6(fbx6_node("Wall", "Mesh", fbx6_property("Tall", "50"), fbx6_mesh() + shape + shape), ""),
                   [](const Scene& scene) {
                     expect_box(scene, {}, {1, 4, 2});
                   });
}

TEST_F(Fbx6, ASkinIsConnectedToTheNode) {
  const std::string objects = fbx6_node("Wall", "Mesh", "", fbx6_mesh()) +
                              fbx6_node("Top", "Limb", fbx6_property("Lcl Translation", "0,5,0")) +
                              "Deformer: \"Deformer::Skin\", \"Skin\" {\n}\n"
                              "Deformer: \"SubDeformer::Top\", \"Cluster\" {\nIndexes: 2,3,6,7\nWeights: 1,1,1,1\n"
                              "Transform: 1,0,0,0,0,1,0,0,0,0,1,0,0,-3,0,1\n}\n";
  const std::string links = fbx6_link("Deformer::Skin", "Model::Wall") +
                            fbx6_link("SubDeformer::Top", "Deformer::Skin") +
                            fbx6_link("Model::Top", "SubDeformer::Top");
  in_each_encoding(fbx6(objects, links), [](const Scene& scene) { expect_box(scene, {}, {1, 5, 2}); });
}

TEST_F(Fbx6, NurbsAreLostUnlessTheyAreHidden) {
  const std::string wall = fbx6_node("Wall", "Mesh", "", fbx6_mesh());
  for (const char* type : {"Nurb", "NurbsSurface", "TrimNurbsSurface", "Patch"}) {
    read("a.fbx", fbx6(wall + fbx6_node("Dome", type), ""));
    EXPECT_THAT(warnings(), ElementsAre("nurbs-skipped"));
    EXPECT_THAT(refusal("a.fbx", fbx6(fbx6_node("Dome", type), "")), HasSubstr("NURBS"));
    read("a.fbx", fbx6(wall + fbx6_node("Dome", type, fbx6_property("Visibility", "0")), ""));
    EXPECT_THAT(warnings(), IsEmpty());
  }
}

TEST_F(Fbx6, ArraysRunOverLinesWithTheCommaAtEitherEnd) {
  const std::string text = fbx6(fbx6_node("Wall", "Mesh", "", fbx6_mesh() + "Shading: Y\nKey: 0,L,1,*,n\n"), "");
  expect_box(read("a.fbx", samples::replaced(text, ",2,", ",2\n\t,")));
  expect_box(read("a.fbx", samples::replaced(text, ",2,", ",2,\n\t")));
}

}  // namespace
}  // namespace rubble
