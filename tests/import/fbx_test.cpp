#include <zlib.h>

#include "import/import_fixture.h"
#include "import/samples.h"

namespace rubble {
namespace {

using Fbx = ImportTest;
using samples::fbx;
using samples::fbx_setting;
using samples::fbx_vector;
using samples::fbx_with;

std::string fbx_with_layer(const std::string& records) {
  return samples::replaced(fbx({{"Wall"}}), "Layer: 0 {", records + "Layer: 0 {");
}

TEST_F(Fbx, UnitsBecomeMetres) {
  expect_box(read("a.fbx", fbx({{"Wall"}}, fbx_setting("UnitScaleFactor", 1))), {}, {0.01, 0.03, 0.02});
}

TEST_F(Fbx, AxesAreTurnedOnce) {
  const std::string z_up = fbx({{"Wall"}}, fbx_setting("UnitScaleFactor", 100) + fbx_setting("UpAxis", 2) +
                                               fbx_setting("FrontAxis", 1) + fbx_setting("FrontAxisSign", -1));
  expect_box(read("a.fbx", z_up), {0, 0, -3}, {1, 2, 0});
  expect_box(read("a.fbx", z_up, {.z_up = true}), {0, 0, -3}, {1, 2, 0});
  EXPECT_THAT(notes(), ElementsAre("up-ignored"));
}

TEST_F(Fbx, APartKeepsItsPivotAndGainsNoAncestors) {
  const std::string hinged = fbx_vector("RotationPivot", "1,0,0") + fbx_vector("Lcl Rotation", "0,180,0") +
                             fbx_vector("Lcl Translation", "10,0,0");
  const Scene scene = read("a.fbx", fbx({{"House_M200", "", -1, false}, {"Door_B", hinged, 0}}));
  ASSERT_THAT(paths_of(scene), ElementsAre("House_M200/Door_B"));
  expect_box(scene, {11, 0, -2}, {12, 3, 0});
  expect_near(scene.parts[0].transform.translation, {11, 0, 0});
}

TEST_F(Fbx, AGeometricTransformMovesNeitherPivotNorChildren) {
  const std::string offset = fbx_vector("GeometricTranslation", "0,5,0") + fbx_vector("Lcl Translation", "10,0,0");
  const Scene scene = read("a.fbx", fbx({{"Wall", offset}, {"Pane", "", 0}}));
  ASSERT_THAT(paths_of(scene), ElementsAre("Wall", "Wall/Pane"));
  for (const Part& part : scene.parts) expect_near(part.transform.translation, {10, 0, 0});
  expect_near(measure(scene).bounds.low, {10, 0, 0});
  expect_near(measure(scene).bounds.high, {11, 8, 2});
}

TEST_F(Fbx, KeepsShearAndMirroring) {
  const Scene scene = read("a.fbx", fbx({{"Group", fbx_vector("Lcl Scaling", "-2,1,1"), -1, false},
                                         {"Wall", fbx_vector("Lcl Rotation", "0,0,45"), 0}}));
  const double half = std::sqrt(0.5);
  EXPECT_NEAR(measure(scene).volume, 12, 1e-5);
  expect_near(scene.parts[0].transform.linear.x, {-2 * half, half, 0});
  expect_near(scene.parts[0].transform.linear.y, {2 * half, half, 0});
}

TEST_F(Fbx, RepeatedNamesKeepTheirTagsAndShareTheirMesh) {
  const std::string text = fbx({{"Pane_M005"}, {"Pane_M005"}, {"Box"}, {"Box001"}});
  for (const std::string& file : {text, samples::binary_fbx(text)}) {
    const Scene scene = read("a.fbx", file);
    EXPECT_THAT(paths_of(scene), ElementsAre("Pane_M005", "Pane_M005", "Box", "Box001"));
    EXPECT_EQ(scene.meshes.size(), 1);
  }
}

TEST_F(Fbx, FindsATextureNamedOnAnotherMachine) {
  write("Brick.PNG", samples::png());
  const Scene scene = read("a.fbx", fbx({{"Wall"}}, "", R"(C:\Users\Zoë\My Art\brick.png)"));
  EXPECT_EQ(scene.images.at(0).path, "Brick.PNG");
  EXPECT_EQ(scene.materials[0].name, "Old Brick");
  EXPECT_EQ(material_of(scene)["pbrMetallicRoughness"]["baseColorTexture"]["index"], 0);
}

TEST_F(Fbx, AGeometricRotationIsAlwaysXyz) {
  const std::string zyx = fbx_setting("RotationOrder", 5);
  expect_box(read("a.fbx", fbx({{"Wall", zyx + fbx_vector("GeometricRotation", "90,90,0")}})), {0, -2, -1}, {3, 0, 0});
  expect_box(read("a.fbx", fbx({{"Wall", zyx + fbx_vector("Lcl Rotation", "90,90,0")}})), {}, {2, 1, 3});
}

TEST_F(Fbx, APreRotationCountsUnlessItIsSwitchedOff) {
  const std::string turn = fbx_vector("PreRotation", "0,0,90");
  expect_box(read("a.fbx", fbx({{"Wall", turn + fbx_setting("RotationActive", 1)}})), {-3, 0, 0}, {0, 1, 2});
  expect_box(read("a.fbx", fbx({{"Wall", turn + fbx_setting("RotationActive", 0)}})));
  expect_box(read("a.fbx", fbx({{"Wall", fbx_vector("PostRotation", "0,0,90")}})), {0, -1, 0}, {3, 0, 2});
}

TEST_F(Fbx, InheritTypeDecidesHowAParentsScaleArrives) {
  const samples::FbxNode wide{"Group", fbx_vector("Lcl Scaling", "5,1,1"), -1, false};
  const std::string placed = fbx_vector("Lcl Translation", "2,0,0") + fbx_vector("Lcl Rotation", "0,0,90");
  const auto child = [&](int type) { return fbx({wide, {"Wall", placed + fbx_setting("InheritType", type), 0}}); };
  expect_box(read("a.fbx", child(0)), {7, 0, 0}, {10, 5, 2});
  expect_box(read("a.fbx", child(1)), {-5, 0, 0}, {10, 1, 2});
  expect_box(read("a.fbx", child(2)), {7, 0, 0}, {10, 1, 2});

  // Only the parent's own scale is left out.
  const samples::FbxNode tall{"Joint", fbx_vector("Lcl Scaling", "1,7,1") + fbx_setting("InheritType", 0), 0, false};
  expect_box(read("a.fbx", fbx({wide, tall, {"Wall", fbx_setting("InheritType", 2), 1}})), {}, {5, 3, 2});
}

TEST_F(Fbx, ATemplateGivesWhatANodeDoesNotSay) {
  const std::string doubled =
      "Definitions: {\nObjectType: \"Model\" {\nPropertyTemplate: \"FbxNode\" {\nProperties70: {\n" +
      fbx_vector("Lcl Scaling", "2,2,2") + "}\n}\n}\n}\nObjects: {";
  expect_box(read("a.fbx", samples::replaced(fbx({{"Wall"}}), "Objects: {", doubled)), {}, {2, 6, 4});
}

TEST_F(Fbx, EachInstanceHasItsOwnMaterials) {
  const std::string text =
      fbx_with(fbx({{"A"}, {"B", "", -1, false}, {"C"}}), "Material: 9, \"Material::Glass\", \"\" {\n}\n",
               "C: \"OO\",1,101\nC: \"OO\",9,101\n");
  const Scene scene = read("a.fbx", text);
  const auto material = [&](int part) {
    return scene.materials.at(scene.meshes.at(scene.parts.at(part).mesh).submeshes.at(0).material).name;
  };
  EXPECT_THAT((std::array{material(0), material(1), material(2)}), ElementsAre("Old Brick", "Glass", "Old Brick"));
  EXPECT_EQ(scene.meshes.size(), 2);
}

TEST_F(Fbx, NodesAreHiddenByThemselvesTheirParentsOrTheirLayer) {
  const std::string layer = "CollectionExclusive: 9, \"DisplayLayer::Proxies\", \"DisplayLayer\" {\nProperties70: {\n" +
                            fbx_setting("Show", 0) + "}\n}\n";
  const std::string text = fbx_with(fbx({{"Seen"},
                                         {"Proxy", fbx_setting("Visibility", 0)},
                                         {"Child", "", 1},
                                         {"Free", fbx_setting("Visibility Inheritance", 0), 1},
                                         {"Layered"}}),
                                    layer, "C: \"OO\",104,9\n");
  for (const std::string& file : {text, samples::binary_fbx(text)}) {
    EXPECT_THAT(hidden_in(read("a.fbx", file)), ElementsAre("Proxy", "Child", "Layered"));
  }
}

TEST_F(Fbx, OnlyTheFirstLevelOfALodGroupIsShown) {
  const std::string text = fbx({{"Rock", "", -1, false},
                                {"Fine", fbx_setting("Visibility", 0), 0},
                                {"Level", "", 0, false},
                                {"Coarse", "", 2},
                                {"Other"}});
  const Scene scene =
      read("a.fbx", fbx_with(text, "NodeAttribute: 9, \"NodeAttribute::\", \"LodGroup\" {\n}\n", "C: \"OO\",9,100\n"));
  EXPECT_THAT(hidden_in(scene), ElementsAre("Coarse"));
  EXPECT_THAT(notes(), ElementsAre("skipped-lod"));
}

TEST_F(Fbx, BlendShapesApplyAtTheirSavedWeights) {
  const auto shape = [](const std::string& id, const std::string& rise) {
    const std::string offset = "0," + rise + ",0";
    return "Geometry: " + id +
           ", \"Geometry::\", \"Shape\" {\nIndexes: *4 {\na: 2,3,6,7\n}\nVertices: *12 {\na: " + offset + "," + offset +
           "," + offset + "," + offset + "\n}\n}\n";
  };
  const auto height_at = [&](const std::string& percent) {
    const std::string deformers =
        "Deformer: 10, \"Deformer::\", \"BlendShape\" {\n}\n"
        "Deformer: 11, \"SubDeformer::\", \"BlendShapeChannel\" {\nDeformPercent: " +
        percent + "\nFullWeights: *2 {\na: 50,100\n}\n}\n";
    const std::string links = "C: \"OO\",10,1\nC: \"OO\",11,10\nC: \"OO\",12,11\nC: \"OO\",13,11\n";
    return measure(read("a.fbx", fbx_with(fbx({{"Wall"}}), deformers + shape("12", "1") + shape("13", "5"), links)))
        .bounds.high.y;
  };
  EXPECT_THAT((std::array{height_at("0"), height_at("25"), height_at("75"), height_at("100")}),
              ElementsAre(3, 3.5, 6, 8));
}

TEST_F(Fbx, ALayerIsReadByItsSizeWhereItsMappingIsMissing) {
  const Scene scene =
      read("a.fbx",
           fbx_with_layer("LayerElementUV: 0 {\nUV: *4 {\na: 0,0,0.5,0.25\n}\nUVIndex: *6 {\na: 1,0,0,0,0,0\n}\n}\n"));
  expect_box(scene);
  EXPECT_EQ(scene.meshes[0].uvs.at(0).front(), (Float2{0.5, 0.75}));
  EXPECT_EQ(scene.meshes[0].uvs.at(0).back(), (Float2{0, 1}));
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(Fbx, ADamagedLayerCostsOnlyItself) {
  expect_box(read("a.fbx", fbx_with_layer("LayerElementUV: 0 {\nUV: *2 {\na: 0,0\n}\nUVIndex: *1 {\na: 7\n}\n}\n")));
  EXPECT_THAT(warnings(), ElementsAre("attribute-damaged"));
}

TEST_F(Fbx, NoMeshVanishesUnmentioned) {
  expect_box(read("a.fbx", samples::replaced(fbx({{"Wall"}}), "C: \"OO\",100,0\n", "")));
  const std::string two = fbx({{"Wall"}, {"Lost", "", -1, false}});
  read("a.fbx", fbx_with(two, "Geometry: 9, \"Geometry::\", \"Mesh\" {\n}\n", "C: \"OO\",9,101\n"));
  EXPECT_THAT(diagnostics.notes.at(0).text, HasSubstr("Lost"));
  read("a.fbx", fbx_with(two, "Geometry: 9, \"Geometry::\", \"NurbsSurface\" {\n}\n", "C: \"OO\",9,101\n"));
  EXPECT_THAT(warnings(), ElementsAre("nurbs-skipped"));
  EXPECT_THAT(refusal("a.fbx", fbx({{"Wall"}, {"Loop", "", 1}})), HasSubstr("its own ancestor"));
}

TEST_F(Fbx, ACageGetsANote) {
  expect_box(read("a.fbx", fbx_with_layer("Smoothness: 2\nPreviewDivisionLevels: 2\n")));
  EXPECT_THAT(notes(), ElementsAre("not-subdivided"));
  read("a.fbx", fbx_with_layer("Smoothness: 0\nPreviewDivisionLevels: 2\n"));
  EXPECT_THAT(notes(), IsEmpty());
}

TEST_F(Fbx, WhatIsNotNeededIsNotDecoded) {
  const std::string file = samples::binary_fbx(
      fbx_with(fbx({{"Wall"}}), "Audio: 9, \"Audio::Bang\", \"Clip\" {\nContent: *1 {\na: 0\n}\n}\n", ""));
  for (const char* type : {"Contentc", "Contentb", "Content?"})
    expect_box(read("a.fbx", samples::replaced(file, "Contenti", type)));
}

TEST_F(Fbx, CompressedArraysAreUnpacked) {
  const std::string plain =
      samples::bytes_of(std::vector<double>(samples::kPositions.begin(), samples::kPositions.end()));
  std::string packed(plain.size(), '\0');
  uLongf size = packed.size();
  ASSERT_EQ(compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(plain.data()),
                     plain.size()),
            Z_OK);
  const auto with_array = [&](uint32_t count) {
    return samples::replaced(samples::binary_fbx(fbx({{"Wall"}})), samples::bytes_of<uint32_t>({24, 0, 192}) + plain,
                             samples::bytes_of<uint32_t>({count, 1, 192}) + packed);
  };
  expect_box(read("a.fbx", with_array(24)));
  EXPECT_THAT(refusal("a.fbx", with_array(27)), HasSubstr("damaged"));
  EXPECT_THAT(refusal("a.fbx", with_array(10'000'000)), HasSubstr("limit of 100 times its size"));
}

TEST_F(Fbx, FilesOlderThanFbx6AreRefusedAsThat) {
  EXPECT_THAT(refusal("a.fbx", "; FBX 5.0.0 project file\nModel: \"Wall\" {\n}\n"), HasSubstr("FBX 5 or older"));
  const std::string header = samples::binary_fbx(fbx({{"Wall"}})).substr(0, 23);
  EXPECT_THAT(refusal("a.fbx", header + samples::bytes_of<uint32_t>({3000, 99})), HasSubstr("FBX 5 or older"));
}

TEST_F(Fbx, AnArrayMayHoldComments) {
  for (const char* comment : {"; plain", "; a: 1,2 } {", ";;}}"}) {
    const std::string line = comment + std::string("\n");
    const std::string opening = "*24 { " + line + "a: 0";
    const std::string text = samples::replaced(fbx({{"Wall"}}), "*24 {\na: 0,", opening + line + ",");
    expect_box(read("a.fbx", samples::replaced(text, "1,3,2\n", "1,3,2 " + line)));
  }
}

TEST_F(Fbx, TheLastOfARepeatedPropertyCounts) {
  const std::string properties = fbx_vector("Lcl Scaling", "5,5,5") + fbx_vector("Lcl Scaling", "2,1,1");
  expect_box(read("a.fbx", fbx({{"Wall", properties}})), {}, {2, 3, 2});
  EXPECT_THAT(hidden_in(read("a.fbx", fbx({{"Wall", fbx_setting("Show", 1) + fbx_setting("show", 0)}}))), IsEmpty());
}

TEST_F(Fbx, AQuarterTurnIsExactDespiteItsWritersRounding) {
  const Scene scene = read("a.fbx", fbx({{"Wall", fbx_vector("Lcl Rotation", "-90.0000093,0,0")}}));
  EXPECT_EQ(scene.parts[0].transform.linear.z, (Vec3{0, 1, 0}));
}

TEST_F(Fbx, FindsTheBitmapOfAnOslShader) {
  write("brick.png", samples::png());
  const std::string shaders =
      "Texture: 8, \"Texture::Output\", \"\" {\n}\nTexture: 9, \"Texture::Bitmap\", \"\" {\nProperties70: {\n"
      R"(P: "3dsMax|OSLBitmap2|Filename", "KString", "", "A", "D:\art\brick.png")"
      "\n}\nFileName: \"\"\n}\n";
  const std::string links = "C: \"OP\",8,2,\"DiffuseColor\"\nC: \"OP\",9,8,\"3dsMax|parameters|sourceMap\"\n";
  EXPECT_EQ(read("a.fbx", fbx_with(fbx({{"Wall"}}), shaders, links)).images.at(0).path, "brick.png");
  EXPECT_THAT(notes(), IsEmpty());
}

/// The wall was bound at the origin, to one bone there and one at its top. The weights are those of its top corners.
std::string skinned_fbx(const std::string& wall, const std::string& top_bone, const std::string& foot_weight,
                        const std::string& method = "Linear") {
  const auto cluster = [](const std::string& id, const std::string& weight, const std::string& drop) {
    return "Deformer: " + id +
           ", \"SubDeformer::\", \"Cluster\" {\nIndexes: *4 {\na: 2,3,6,7\n}\nWeights: *4 {\na: " + weight + "," +
           weight + "," + weight + "," + weight + "\n}\nTransform: *16 {\na: 1,0,0,0,0,1,0,0,0,0,1,0,0," + drop +
           ",0,1\n}\n}\n";
  };
  return fbx_with(fbx({{"Wall", wall}, {"Foot", "", -1, false}, {"Top", top_bone, 1, false}}),
                  "Deformer: 10, \"Deformer::\", \"Skin\" {\nSkinningType: \"" + method + "\"\n}\n" +
                      cluster("11", foot_weight, "0") + cluster("12", "0.25", "-3"),
                  "C: \"OO\",10,1\nC: \"OO\",11,10\nC: \"OO\",12,10\nC: \"OO\",101,11\nC: \"OO\",102,12\n");
}

TEST_F(Fbx, ASkinTakesThePoseOfItsBones) {
  const std::string raised = fbx_vector("Lcl Translation", "0,7,0");
  expect_box(read("a.fbx", skinned_fbx("", fbx_vector("Lcl Translation", "0,3,0"), "0.25")));
  expect_box(read("a.fbx", skinned_fbx("", raised, "0")), {}, {1, 7, 2});
  expect_box(read("a.fbx", samples::binary_fbx(skinned_fbx("", raised, "0.25"))), {}, {1, 5, 2});
  // The node moves only the vertices that have no weight. Its geometric transform comes before the bones.
  expect_box(read("a.fbx", skinned_fbx(fbx_vector("Lcl Translation", "0,1,0"), raised, "0")), {0, 1, 0}, {1, 7, 2});
  expect_box(read("a.fbx", skinned_fbx(fbx_vector("GeometricScaling", "2,2,2"), raised, "0")), {}, {2, 10, 4});
}

TEST_F(Fbx, DualQuaternionsKeepATwistedJointsWidth) {
  const std::string twisted = fbx_vector("Lcl Translation", "0,5,0") + fbx_vector("Lcl Rotation", "0,90,0");
  const auto reach = [&](const std::string& method) {
    return measure(read("a.fbx", skinned_fbx("", twisted, "0.25", method))).bounds.high;
  };
  expect_near(reach("Linear"), {1.5, 4, 2});
  expect_near(reach("DualQuaternion"), {3 * std::sqrt(0.5), 4, 2});
}

}  // namespace
}  // namespace rubble
