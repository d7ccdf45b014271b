#include <zip.h>

#include <sstream>

#include "import/import_fixture.h"
#include "import/samples.h"

namespace rubble {
namespace {

class ThreeMf : public ImportTest {
 protected:
  static constexpr const char* kMain = "3D/3dmodel.model";

  std::string zipped(const std::map<std::string, std::string>& entries) {
    const std::filesystem::path path = write("scratch.zip", "");
    zipFile zip = zipOpen(path.c_str(), APPEND_STATUS_CREATE);
    for (const auto& [name, bytes] : entries) {
      zipOpenNewFileInZip(zip, name.c_str(), nullptr, nullptr, 0, nullptr, 0, nullptr, Z_DEFLATED, 1);
      zipWriteInFileInZip(zip, bytes.data(), bytes.size());
      zipCloseFileInZip(zip);
    }
    zipClose(zip, nullptr);
    return {std::istreambuf_iterator<char>(std::ifstream(path, std::ios::binary).rdbuf()), {}};
  }

  /// The box's triangles, `copies` times over.
  static std::string box(const std::string& attributes, int copies = 1) {
    std::ostringstream xml;
    xml << "<object " << attributes << "><mesh><vertices>";
    for (auto at = samples::kPositions.begin(); at != samples::kPositions.end(); at += 3) {
      xml << "<vertex x='" << at[0] << "' y='" << -at[2] << "' z='" << at[1] << "'/>";
    }
    xml << "</vertices><triangles>";
    const std::vector<uint32_t> corners = samples::corners();
    for (size_t at = 0; at < copies * corners.size(); at += 3) {
      const uint32_t* v = &corners[at % corners.size()];
      xml << "<triangle v1='" << v[0] << "' v2='" << v[1] << "' v3='" << v[2] << "'/>";
    }
    return xml.str() + "</triangles></mesh></object>";
  }

  static std::string model(const std::string& resources, const std::string& build = "<item objectid='1'/>") {
    return "<model unit='meter' xmlns:p='http://schemas.microsoft.com/3dmanufacturing/production/2015/06' "
           "requiredextensions='p'><resources>" +
           resources + "</resources><build>" + build + "</build></model>";
  }

  static std::string assembly(const std::string& components) {
    return "<object id='1'><components>" + components + "</components></object>";
  }
};

TEST_F(ThreeMf, GivesUnitsAxesAndNames) {
  const std::string inches = samples::replaced(model(box("id='1' name='Wall_B'")), "meter", "inch");
  const Scene scene = read("a.3mf", zipped({{kMain, inches}}));
  expect_box(scene, {}, Vec3{1, 3, 2} * 0.0254);
  EXPECT_THAT(paths_of(scene), ElementsAre("Wall_B"));
}

TEST_F(ThreeMf, ObjectsMayLieInFilesOfTheirOwn) {
  const std::string main =
      model(assembly("<component p:path='/3D/Objects/a b.model' objectid='1' transform='1 0 0 0 1 0 0 0 1 5 0 0'/>"),
            "<item objectid='1' transform='2 0 0 0 1 0 0 0 1 0 0 1'/>");
  expect_box(read("a.3mf", zipped({{kMain, main}, {"3D/objects/a%20b.model", model(box("id='1'"), "")}})), {10, 1, 0},
             {12, 4, 2});
  EXPECT_THAT(refusal("a.3mf", zipped({{kMain, main}})), HasSubstr("a b.model"));
}

TEST_F(ThreeMf, BambusModifiersAreHidden) {
  const std::string main =
      model(box("id='2'") + box("id='3'") + assembly("<component objectid='2'/><component objectid='3'/>"));
  const std::string settings = R"(<config><object id="1"><metadata key="name" value="Crate"/>
      <part id="2" subtype="normal_part"><metadata key="name" value="Crate"/></part>
      <part id="3" subtype="modifier_part"><metadata key="name" value="Infill"/></part></object></config>)";
  const Scene scene = read("a.3mf", zipped({{kMain, main}, {"Metadata/model_settings.config", settings}}));
  EXPECT_THAT(paths_of(scene), ElementsAre("Crate", "Crate/Infill"));
  EXPECT_THAT(hidden_in(scene), ElementsAre("Infill"));
}

TEST_F(ThreeMf, PrusasNegativeVolumeIsHiddenWithAWarning) {
  const std::string settings = R"(<config><object id="1"><metadata type="object" key="name" value="Crate"/>
      <volume firstid="0" lastid="11"><metadata key="volume_type" value="ModelPart"/></volume>
      <volume firstid="12" lastid="23"><metadata key="name" value="Hole"/>
      <metadata key="volume_type" value="NegativeVolume"/></volume></object></config>)";
  Scene scene =
      read("a.3mf", zipped({{kMain, model(box("id='1'", 2))}, {"Metadata/Slic3r_PE_model.config", settings}}));
  EXPECT_THAT(hidden_in(scene), ElementsAre("Hole"));
  EXPECT_THAT(warnings(), ElementsAre("negative-volume"));
  scene.parts.pop_back();
  expect_box(scene);
}

TEST_F(ThreeMf, MaterialsColoursAndTexturesAreKept) {
  const auto painted = [&](const std::string& group) {
    return read("a.3mf",
                zipped({{kMain, model(group + box("id='1' pid='5' pindex='1'"))}, {"3D/t.png", samples::png()}}));
  };
  const Scene glass =
      painted("<basematerials id='5'><base name='Oak'/><base name='Glass' displaycolor='#00FF0033'/></basematerials>");
  EXPECT_EQ(glass.materials.at(0).name, "id5_Glass");
  EXPECT_EQ(material_of(glass)["pbrMetallicRoughness"]["baseColorFactor"], Json({0, 1, 0, 0.2}));
  const Scene red = painted("<m:colorgroup id='5'><m:color color='#000000'/><m:color color='#FF0000'/></m:colorgroup>");
  EXPECT_THAT(red.meshes.at(0).colours.at(0).at(0), testing::Pointwise(testing::FloatNear(1e-6F), Float4{1, 0, 0, 1}));
  const Scene textured = painted(
      "<m:texture2d id='4' path='/3D/t.png'/><m:texture2dgroup id='5' texid='4'>"
      "<m:tex2coord u='0' v='0'/><m:tex2coord u='0.5' v='0.25'/></m:texture2dgroup>");
  EXPECT_EQ(textured.images.size(), 1);
  EXPECT_EQ(textured.meshes.at(0).uvs.at(0).at(0), (Float2{0.5, 0.75}));
  expect_box(painted(""));
}

TEST_F(ThreeMf, DamageIsNamed) {
  const auto cause = [&](const std::string& main) { return refusal("a.3mf", zipped({{kMain, main}})); };
  const std::string whole = model(box("id='1'"));
  EXPECT_THAT(cause(model(box("id='2'"))), HasSubstr("object \"1\""));
  EXPECT_THAT(cause(model(assembly("<component objectid='1'/>"))), HasSubstr("component of itself"));
  EXPECT_THAT(cause(samples::replaced(whole, "v1='0'", "v1='8'")), HasSubstr("vertex that it does not have"));
  EXPECT_THAT(cause(samples::replaced(whole, "production", "booleanoperations")), HasSubstr("booleanoperations"));
  EXPECT_THAT(cause(whole.substr(0, whole.size() / 2)), HasSubstr("damaged"));
  EXPECT_THAT(refusal("a.3mf", zipped({{kMain, whole}}).substr(0, 200)), HasSubstr("cut short"));
}

}  // namespace
}  // namespace rubble
