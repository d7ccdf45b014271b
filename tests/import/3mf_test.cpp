#include <sstream>

#include "import/import_fixture.h"
#include "import/samples.h"
#include "import/zip_file.h"

namespace rubble {
namespace {

class ThreeMf : public ImportTest {
 protected:
  static constexpr const char* kMain = "3D/3dmodel.model";

  std::string zipped(const std::map<std::string, std::string>& entries) {
    const std::filesystem::path path = write("scratch.zip", "");
    samples::write_zip(path, entries);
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

  /// The box in layers: 1 is a blue base material, 2 and 3 are textures, and 4 is red, half clear.
  Scene layered(const std::string& attributes, const std::string& sampling = "") {
    const auto texture = [&](const std::string& id, const std::string& name) {
      return "<m:texture2d id='1" + id + "' path='/" + name + "' " + sampling + "/><m:texture2dgroup id='" + id +
             "' texid='1" + id + "'><m:tex2coord u='0.5' v='0.25'/></m:texture2dgroup>";
    };
    const std::string resources = "<basematerials id='1'><base name='Oak' displaycolor='#0000FF'/></basematerials>" +
                                  texture("2", "opaque.png") + texture("3", "decal.png") +
                                  "<m:colorgroup id='4'><m:color color='#FF000033'/></m:colorgroup>"
                                  "<m:multiproperties id='5' " +
                                  attributes + "><m:multi pindices='0'/></m:multiproperties>";
    return read("a.3mf", zipped({{kMain, model(resources + box("id='9' pid='5' pindex='0'"), "<item objectid='9'/>")},
                                 {"opaque.png", samples::png()},
                                 {"decal.png", samples::png({2, 1, {9, 9, 9, 255, 9, 9, 9, 0}})}}));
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
  expect_box(read("a.3mf", zipped({{kMain, model(box("id='1'"))}}), {.own_z_up = false}), {0, -2, 0}, {1, 0, 3});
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

TEST_F(ThreeMf, ATextureKeepsItsFilter) {
  EXPECT_EQ(layered("pids='2'", "filter='nearest'").textures.at(0).mag_filter, 9728);
  EXPECT_EQ(layered("pids='2'", "filter='linear'").textures.at(0).mag_filter, 9729);
  EXPECT_EQ(layered("pids='2'", "filter='auto'").textures.at(0).mag_filter, 0);
}

TEST_F(ThreeMf, AMissingTextureIsNamedInItsMaterial) {
  const std::string group =
      "<m:texture2d id='4' path='/3D/gone.png'/><m:texture2dgroup id='5' texid='4'><m:tex2coord/></m:texture2dgroup>";
  const Scene scene = read("a.3mf", zipped({{kMain, model(group + box("id='1' pid='5' pindex='0'"))}}));
  EXPECT_THAT(warnings(), ElementsAre("texture-missing"));
  EXPECT_THAT(scene.materials.at(0).gltf, HasSubstr("gone.png"));
}

TEST_F(ThreeMf, LayersAreFoldedIntoOneMaterialThatTheFirstNames) {
  const auto near = [](const Float4& colour) { return testing::Pointwise(testing::FloatNear(1e-6F), colour); };
  const auto shown = [](const Scene& scene) {
    const Json pbr = material_of(scene)["pbrMetallicRoughness"];
    EXPECT_EQ(pbr["baseColorFactor"], Json({1, 1, 1, 1}));
    return decode_image(scene.images.at(scene.textures.at(pbr.at("baseColorTexture").at("index")).image).bytes)->rgba;
  };
  const Scene covered = layered("pids='1 3 2'");
  EXPECT_EQ(covered.materials.at(0).name, "id1_Oak");
  EXPECT_THAT(shown(covered), ElementsAre(200, 100, 50, 255));
  EXPECT_EQ(covered.meshes.at(0).uvs.at(0).at(0), (Float2{0.5, 0.75}));
  EXPECT_THAT(covered.meshes[0].colours, IsEmpty());

  EXPECT_THAT(shown(layered("pids='1 3'")), ElementsAre(9, 9, 9, 255, 0, 0, 255, 255));
  const Scene tinted = layered("pids='2 4' blendmethods='multiply'");
  EXPECT_THAT(shown(tinted), ElementsAre(200, 100, 50, 255));
  EXPECT_THAT(tinted.meshes.at(0).colours.at(0).at(0), near({1, 0, 0, 1}));
  const Scene painted = layered("pids='1 4'");
  EXPECT_THAT(painted.meshes.at(0).colours.at(0).at(0), near({0.2F, 0, 0.8F, 1}));
  EXPECT_EQ(material_of(painted)["pbrMetallicRoughness"]["baseColorFactor"], Json({1, 1, 1, 1}));
  EXPECT_THAT(notes(), IsEmpty());

  EXPECT_THAT(shown(layered("pids='2 3'")), ElementsAre(200, 100, 50, 255));
  EXPECT_THAT(notes(), ElementsAre("material-simplified"));
}

TEST_F(ThreeMf, GeometryThatCannotBeReadIsNamed) {
  const auto losses = [&](const std::string& main) {
    expect_box(read("a.3mf", zipped({{kMain, main}})));
    return warnings();
  };
  const std::string whole = model(box("id='1'"));
  const std::string lattice = "<b:beamlattice><b:beams><b:beam v1='0' v2='1'/></b:beams></b:beamlattice></mesh>";
  EXPECT_THAT(losses(samples::replaced(whole, "</mesh>", lattice)), ElementsAre("beam-lattice"));
  EXPECT_THAT(losses(samples::replaced(whole, "production", "beamlattice")), IsEmpty());
  for (const std::string& main :
       {samples::replaced(whole, "production", "volumetric"), samples::replaced(whole, "mesh>", "displacementmesh>"),
        model(box("id='1' s:meshresolution='lowres'")),
        model(box("id='2'") + "<object id='1'><bo:booleanshape objectid='2'/></object>")}) {
    EXPECT_THAT(losses(main), ElementsAre("extension-skipped")) << main;
  }
  const std::string only_beams = samples::replaced(model(box("id='1' name='Truss'", 0)), "</mesh>", lattice);
  EXPECT_THAT(refusal("a.3mf", zipped({{kMain, only_beams}})), HasSubstr("beam lattice of \"Truss\""));
}

TEST_F(ThreeMf, KeepsDoublePrecisionFarFromTheOrigin) {
  const std::string far = samples::replaced(model(box("id='1'")), "x='0'", "x='5000000.1'");
  const Scene scene = read("a.3mf", zipped({{kMain, samples::replaced(far, "x='1'", "x='5000000.4'")}}));
  EXPECT_NEAR(measure(scene).bounds.size().x, 0.3, 1e-8);
}

TEST_F(ThreeMf, AnArchiveThatExpandsTooFarIsRefused) {
  // Archives that Assimp unpacks are held to the same limits.
  const std::string tags = zipped({{kMain, std::string(5'000'000, '<')}});
  for (const char* name : {"a.3mf", "a.zae", "a.amf"}) {
    EXPECT_THAT(refusal(name, tags), HasSubstr("XML tags")) << name;
  }
  constexpr size_t kSizeInDirectory = 24;
  std::string claim = zipped({{kMain, model(box("id='1'"))}});
  claim.replace(claim.find("PK\1\2") + kSizeInDirectory, 4, samples::bytes_of<uint32_t>({40'000'000}));
  EXPECT_THAT(refusal("a.3mf", claim), HasSubstr("limit of 100 times its size"));
}

TEST_F(ThreeMf, DamageIsNamed) {
  const auto cause = [&](const std::string& main) { return refusal("a.3mf", zipped({{kMain, main}})); };
  const std::string whole = model(box("id='1'"));
  EXPECT_THAT(cause(model(box("id='2'"))), HasSubstr("object \"1\""));
  EXPECT_THAT(cause(model(assembly("<component objectid='1'/>"))), HasSubstr("component of itself"));
  EXPECT_THAT(cause(samples::replaced(whole, "v1='0'", "v1='8'")), HasSubstr("vertex that it does not have"));
  EXPECT_THAT(cause(whole.substr(0, whole.size() / 2)), HasSubstr("damaged"));
  EXPECT_THAT(refusal("a.3mf", zipped({{kMain, whole}}).substr(0, 200)), HasSubstr("cut short"));
}

}  // namespace
}  // namespace rubble
