#include "import/import_fixture.h"
#include "import/samples.h"

namespace rubble {
namespace {

using Stl = ImportTest;
using OtherFormats = ImportTest;

TEST_F(Stl, SolidsKeepWholeNamesUnderTheFiles) {
  const Scene scene = read("Kit_M010.stl", samples::text_stl("Old Wall_B") + samples::text_stl("Pane"));
  EXPECT_THAT(paths_of(scene), ElementsAre("Kit_M010/Old Wall_B", "Kit_M010/Pane"));
  EXPECT_EQ(scene.meshes[0].positions.size(), 8);
}

TEST_F(Stl, ReadsWhatExportersWrite) {
  std::string uncounted = samples::binary_stl();
  uncounted[80] = 0;
  const std::string text = samples::text_stl("a");
  for (const std::string& file :
       {samples::binary_stl("solid by a CAD program"), samples::binary_stl("solid") + std::string(100, '\0'), uncounted,
        samples::replaced(text, "vertex", "VERTEX"), samples::replaced(text, ".0", ",0"),
        samples::replaced(text, "\n", " ")}) {
    SCOPED_TRACE(file.substr(0, 60));
    expect_box(read("a.stl", file));
  }
}

TEST_F(Stl, AFacetsColourIsReadInBothConventions) {
  const auto first_colour = [&](const std::string& header, uint16_t first, uint16_t rest) {
    std::string file = samples::binary_stl(header);
    for (size_t at = 132; at < file.size(); at += 50) std::memcpy(&file[at], at == 132 ? &first : &rest, 2);
    return read("a.stl", file).meshes[0].colours.at(0).at(0);
  };
  const auto red = ::testing::Pointwise(::testing::FloatNear(1e-6F), Float4{1, 0, 0, 1});
  EXPECT_THAT(first_colour("", 0xfc00, 0), red);
  EXPECT_THAT(first_colour("COLOR=abcd", 0x001f, 0x8000), red);
  EXPECT_THAT(first_colour(std::string("COLOR=\xff\0\0\x80", 10), 0x83e0, 0), red);
}

TEST_F(Stl, DamageIsRefused) {
  const std::string text = samples::text_stl("a");
  EXPECT_THAT(refusal("a.stl", text.substr(0, text.rfind("facet normal"))), HasSubstr("cut short"));
  EXPECT_THAT(refusal("a.stl", samples::replaced(text, "1.0", "nan")), HasSubstr("not finite"));
  EXPECT_THAT(refusal("a.stl", samples::binary_stl("solid").substr(0, 334)), HasSubstr("5 of its 12 triangles"));
}

TEST_F(OtherFormats, ColladaGivesUnitsAxesAndMaterials) {
  const Scene scene = read("a.dae", samples::collada(R"(<unit meter="0.5"/><up_axis> Z_UP </up_axis>)"));
  expect_box(scene, {0, 0, -1.5}, {0.5, 1, 0});
  EXPECT_EQ(scene.materials[0].name, "Old Brick");
  EXPECT_EQ(material_of(scene)["pbrMetallicRoughness"]["baseColorFactor"], Json({0.5, 0.25, 0.125, 1}));
}

TEST_F(OtherFormats, AColladaPolygonWithAHoleIsRefusedByName) {
  const std::string holed = R"(<polygons count="1"><input semantic="VERTEX" source="#v" offset="0"/>
      <ph><p>0 1 3 2</p><h>4 6 7 5</h></ph></polygons></mesh>)";
  EXPECT_THAT(refusal("a.dae", samples::replaced(samples::collada(), "</mesh>", holed)), HasSubstr("with holes"));
}

TEST_F(OtherFormats, AmfGivesUnitsAxesAndNames) {
  std::string xml =
      R"(<?xml version="1.0"?><amf unit="inch"><object id="1"><metadata type="name">Nut &amp; B&#111;lt_B</metadata><mesh><vertices>)";
  for (const char* vertex : {"<x>0</x><y>0</y><z>0</z>", "<x>1</x><y>0</y><z>0</z>", "<x>0</x><y>0</y><z>2</z>"}) {
    xml += std::string("<vertex><coordinates>") + vertex + "</coordinates></vertex>";
  }
  const Scene scene = read(
      "a.amf",
      xml + "</vertices><volume><triangle><v1>0</v1><v2>1</v2><v3>2</v3></triangle></volume></mesh></object></amf>");
  EXPECT_THAT(paths_of(scene), ElementsAre("Nut & Bolt_B"));
  expect_near(measure(scene).bounds.size(), {0.0254, 0.0508, 0});
}

TEST_F(OtherFormats, UsdIsRefusedByName) {
  const auto says_so = testing::AllOf(HasSubstr("USD"), HasSubstr("glTF"));
  EXPECT_THAT(refusal("a.usdz", "PK\3\4 and so on"), says_so);
  EXPECT_THAT(refusal("a.USD", "PXR-USDC"), says_so);
  EXPECT_THAT(refusal("a.txt", "#usda 1.0\n"), says_so);
}

TEST_F(OtherFormats, AnOffFaceThatAssimpWouldDropIsRefused) {
  EXPECT_THAT(refusal("a.off", samples::replaced(samples::off(), "4 1 3 7 5", "10 0 1 2 3 4 5 6 7 0 1")),
              HasSubstr("over 9 corners"));
}

}  // namespace
}  // namespace rubble
