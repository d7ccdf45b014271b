#include "import/import_fixture.h"
#include "import/samples.h"

namespace rubble {
namespace {

using Obj = ImportTest;
using samples::obj_faces;
using samples::obj_vertices;

TEST_F(Obj, AnObjectKeepsItsWholeNameAndItsGroups) {
  const Scene scene = read(
      "a.obj", "o Old Crate_B_M020\n" + obj_vertices() + "g lid\n" + obj_faces(0, 0) + "g sides\n" + obj_faces(1, 5));
  EXPECT_THAT(paths_of(scene), ElementsAre("Old Crate_B_M020"));
  expect_box(scene);
}

TEST_F(Obj, AReopenedObjectGetsItsOwnFaces) {
  const Scene scene =
      read("a.obj", obj_vertices() + "o A\n" + obj_faces(0, 0) + "o B\n" + obj_faces(1, 1) + "o A\n" + obj_faces(2, 5));
  ASSERT_THAT(paths_of(scene), ElementsAre("A", "B"));
  EXPECT_EQ(scene.meshes[scene.parts[0].mesh].triangles.size(), 10);
}

TEST_F(Obj, AGroupWithTagsOfItsOwnIsAPartOfItsObject) {
  const Scene scene = read("a.obj", "o House_M200\ng Pane_B\n" + obj_vertices() + obj_faces() + "g House_M200_Brick\n" +
                                        obj_vertices(5) + obj_faces());
  ASSERT_THAT(paths_of(scene), ElementsAre("House_M200", "House_M200/Pane_B"));
  EXPECT_EQ(scene.parts[1].parent, 0);
}

TEST_F(Obj, WholeGroupsArePartsAndPatchesAreOne) {
  EXPECT_THAT(
      paths_of(read("a.obj", "g left\n" + obj_vertices() + obj_faces() + "g right\n" + obj_vertices(1) + obj_faces())),
      ElementsAre("left", "right"));
  std::string patches;
  for (int face = 0; face < 6; ++face)
    patches += "g side" + std::to_string(face) + "\n" + obj_vertices() + obj_faces(face, face);
  const Scene scene = read("crate.obj", patches);
  EXPECT_THAT(paths_of(scene), ElementsAre("crate"));
  expect_box(scene);
}

TEST_F(Obj, EachMaterialIsOneSubmeshInOrderOfUse) {
  const Scene scene = read("a.obj", obj_vertices() + "usemtl Red Brick\n" + obj_faces(0, 1) + "usemtl Glass\n" +
                                        obj_faces(2, 2) + "usemtl Red Brick\n" + obj_faces(3, 5));
  const std::vector<Submesh>& submeshes = scene.meshes[0].submeshes;
  ASSERT_EQ(submeshes.size(), 2);
  EXPECT_EQ(scene.materials[submeshes[0].material].name, "Red Brick");
  EXPECT_EQ(submeshes[0].count, 10);
  EXPECT_EQ(scene.materials[submeshes[1].material].name, "Glass");
  EXPECT_EQ(submeshes[1].first, 10);
}

TEST_F(Obj, IdenticalCornersAreOneVertex) {
  EXPECT_EQ(read("a.obj", samples::obj()).meshes[0].positions.size(), 8);
  const Mesh mesh = read("a.obj",
                         "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0.25\nvt 0 0.25\nvt 1 1\nvn 0 0 2\n"
                         "f 1/1/1 2/1/1 3/1/1\nf 1/2/1 3/3/1 4/1/1\n")
                        .meshes[0];
  EXPECT_EQ(mesh.positions.size(), 5);
  EXPECT_EQ(mesh.uvs[0][0], (Float2{0, 0.75F}));
  EXPECT_EQ(mesh.normals[0], (Float3{0, 0, 1}));
}

TEST_F(Obj, CornersWithoutANormalGetTheirFaces) {
  const Mesh mesh = read("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nf 1//1 2//1 3//1\nf 3 2 1\n").meshes[0];
  EXPECT_EQ(mesh.normals[mesh.triangles[1][0]], (Float3{0, 0, -1}));
}

TEST_F(Obj, SmoothingGroupsGiveNormalsWhereTheFileHasNone) {
  const std::string roof = "v 0 1 0\nv 0 1 1\nv 1 0 0\nv -1 0 0\ns 1\nf 1 2 3\n";
  const double half = std::sqrt(0.5);
  const auto ridge_normal = [&](const std::string& rest) {
    const Float3 normal = read("a.obj", roof + rest).meshes[0].normals.at(0);
    return Vec3{normal[0], normal[1], normal[2]};
  };
  expect_near(ridge_normal("f 2 1 4\n"), {0, 1, 0});
  expect_near(ridge_normal("s 2\nf 2 1 4\n"), {half, half, 0});
  EXPECT_THAT(read("a.obj", "s off\n" + samples::obj()).meshes[0].normals, IsEmpty());
}

TEST_F(Obj, ReadsWhatPeopleType) {
  const std::string plain = samples::obj();
  for (const std::string& text :
       {samples::replaced(plain, ".0", ",0"), samples::replaced(plain, " ", "\t  "),
        samples::replaced(plain, ".0\n", ".0 # a corner\n"), samples::replaced(plain, "\nf ", "\nf \\\n"),
        samples::replaced(plain, "\nv ", "\n\n  V +"), samples::replaced(plain, ".0 ", ".0e0, "),
        plain.substr(0, plain.size() - 1), plain + "\x1a"}) {
    SCOPED_TRACE(text);
    expect_box(read("a.obj", text));
    EXPECT_THAT(warnings(), IsEmpty());
  }
}

TEST_F(Obj, NamesInAnOlderEncodingBecomeUtf8) {
  EXPECT_THAT(paths_of(read("a.obj", "o T\xfcr\n" + obj_vertices() + obj_faces())), ElementsAre("Tür"));
}

TEST_F(Obj, KeepsDoublePrecisionFarFromTheOrigin) {
  EXPECT_EQ(read("a.obj", "v 5000000.001 0 0\nv 5000001 0 0\nv 5000000 1 0\nf 1 2 3\n").meshes[0].positions[0].x,
            5000000.001);
}

TEST_F(Obj, VertexColoursBecomeLinear) {
  const Scene scene = read("a.obj", "v 0 0 0 1 0.5 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  EXPECT_NEAR(scene.meshes[0].colours[0][0][1], 0.214041, 1e-6);
  EXPECT_EQ(scene.meshes[0].colours[0][1], (Float4{1, 1, 1, 1}));
}

TEST_F(Obj, LinesAndPointsAreSkippedWithANote) {
  expect_box(read("a.obj", samples::obj() + "v 9 9 9\nl 1 9\np 9\n"));
  EXPECT_THAT(warnings(), IsEmpty());
  ASSERT_THAT(notes(), ElementsAre("not-fractured"));
  EXPECT_EQ(diagnostics.notes[0].text, "skipped 1 point, 1 line");
  EXPECT_THAT(refusal("a.obj", obj_vertices()), HasSubstr("no faces to fracture, only 8 points"));
}

TEST_F(Obj, ABadLineIsNamed) {
  EXPECT_THAT(refusal("a.obj", samples::obj() + "f 1 2 9\n"), HasSubstr("line 16 uses vertex 9"));
  EXPECT_THAT(refusal("a.obj", samples::obj() + "f 0 1 2\n"), HasSubstr("line 16 has the index 0"));
  EXPECT_THAT(refusal("a.obj", "v 1 two 3\n" + samples::obj()), HasSubstr("line 1 has \"two\""));
  for (const std::string number : {"nan", "-inf", "1e999", "-1.#IND", "-nan(ind)"}) {
    EXPECT_THAT(refusal("a.obj", "v 0 0 " + number + "\n" + samples::obj()), HasSubstr("not finite")) << number;
  }
}

TEST_F(Obj, APlainCutIsToldFromSignsThatAWholeFileCanHave) {
  const std::string half = obj_vertices() + obj_faces(0, 0);
  const std::string whole = samples::obj();
  for (const std::string& text :
       {half, half + "f 5 6", half + "f 5 6 99 /", half + "f 5 6 8", whole + "v 1 2", whole + "v 1 2 3.",
        whole + obj_vertices(5) + "usemtl Oak\n", whole + obj_vertices(5) + "vt 0 0\n"}) {
    EXPECT_FALSE(read("a.obj", text).parts.empty());
    EXPECT_THAT(warnings(), testing::Contains("cut-short")) << text;
  }
  const std::string open_box = obj_vertices() + obj_faces(0, 4);
  for (const std::string& text :
       {whole + "o Ne", whole + "o Next\nv 1 2 3\n", obj_vertices(50) + open_box, obj_vertices() + open_box}) {
    read("a.obj", text);
    EXPECT_THAT(warnings(), ElementsAre("maybe-cut-short")) << text;
  }
  for (const std::string& text : {open_box, obj_vertices(2) + obj_vertices() + obj_faces()}) {
    read("a.obj", text);
    EXPECT_THAT(warnings(), IsEmpty()) << text;
  }
  EXPECT_THAT(refusal("a.obj", "v 0 0 0\nv 1 2"), HasSubstr("cut short"));
}

TEST_F(Obj, ACutInTheLastOfManyObjectsIsPlain) {
  std::string text;
  for (int box = 0; box < 20; ++box) text += obj_vertices(2 * box) + obj_faces(0, box < 19 ? 5 : 0);
  read("a.obj", text);
  EXPECT_THAT(warnings(), ElementsAre("cut-short"));
}

TEST_F(Obj, FreeFormSurfacesAreLostGeometry) {
  const std::string dome = "o Dome\n" + obj_vertices(5) + "cstype bezier\ndeg 1 1\nsurf 0 1 0 1 -1 -2 -3 -4\nend\n";
  expect_box(read("a.obj", samples::obj() + dome));
  EXPECT_THAT(warnings(), ElementsAre("nurbs-skipped"));
  EXPECT_THAT(refusal("a.obj", dome), HasSubstr("free-form surfaces of \"Dome\""));
}

TEST_F(Obj, AMissingLibraryIsAWarningAndNamesStay) {
  const Scene scene = read("a.obj", "mtllib gone.mtl\nusemtl Glass\n" + samples::obj());
  EXPECT_THAT(warnings(), ElementsAre("mtl-missing"));
  EXPECT_EQ(scene.materials[0].name, "Glass");
}

TEST_F(Obj, ReadsALibraryWithSpacesInItsNameAndKeepsItsSpareMaterials) {
  write("My Kit.MTL",
        "\xef\xbb\xbfnewmtl Old Glass\r\nKd 0.1 0.2 0.3\r\nd 0.5\r\nNs 250\r\nnewmtl Inside\r\nmap_Kd gone.png\r\n");
  const Scene scene = read("a.obj", "mtllib my kit.mtl\nusemtl Old Glass\n" + samples::obj());
  EXPECT_EQ(material_of(scene), Json::parse(R"({"alphaMode": "BLEND", "pbrMetallicRoughness":
      {"baseColorFactor": [0.1, 0.2, 0.3, 0.5], "metallicFactor": 0, "roughnessFactor": 0.5}})"));
  EXPECT_EQ(scene.materials.at(1).name, "Inside");
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(Obj, ZBrushEndsAFileWithAZero) {
  const std::string zero(1, '\0');
  for (const std::string& end : {zero, "\n" + zero + "\r\n", zero + zero})
    expect_box(read("a.obj", samples::obj() + end));
  read("a.obj", samples::obj() + std::string(4096, '\0'));
  EXPECT_THAT(warnings(), ElementsAre("cut-short"));
}

TEST_F(Obj, ZBrushsPaintColoursTheVerticesBeforeIt) {
  const std::string paint = "#MRGB 00ff000000ff000000ff0000\n#MRGB ff00ff00ff00ff00ff00ff00ff00ff00ff0000ff\n";
  const Scene scene = read("a.obj", samples::obj_vertices(5) + samples::obj_faces() + samples::obj_vertices() + paint +
                                        samples::obj_faces());
  const Mesh& mesh = scene.meshes.at(0);
  const auto colour_at = [&](const Vec3& position) {
    return mesh.colours.at(0).at(std::ranges::find(mesh.positions, position) - mesh.positions.begin());
  };
  const auto is = [](const Float4& colour) { return testing::Pointwise(testing::FloatNear(1e-6F), colour); };
  EXPECT_THAT(colour_at({5, 0, 0}), is({1, 1, 1, 1}));
  EXPECT_THAT(colour_at({0, 0, 0}), is({1, 0, 0, 1}));
  EXPECT_THAT(colour_at({1, 3, 2}), is({0, 0, 1, 1}));
}

}  // namespace
}  // namespace rubble
