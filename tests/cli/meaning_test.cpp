// What names, textures and colours say of a model: its parts, tags, surfaces and masses.
#include <sstream>

#include "images/pixels.h"
#include "sandbox.h"

namespace rubble::testing {
namespace {

using ::testing::Contains;

class Meaning : public Sandbox {
 protected:
  /// OBJ text of a box from `left` to `right` along x, and 1 by 1. It shows the one texel at `u`.
  static std::string block(double left, double right, const std::string& material = "Paint", double u = 0) {
    std::ostringstream text;
    text << "usemtl " << material << "\nvt " << u << " 0.5\n";
    for (int corner = 0; corner < 8; ++corner)
      text << "v " << ((corner & 1) != 0 ? right : left) << " " << (corner >> 1 & 1) << " " << (corner >> 2) << "\n";
    for (const std::string face : {"1342", "5687", "1265", "3784", "1573", "2486"}) {
      text << "f";
      for (const char corner : face) text << " " << corner - '9' << "/-1";
      text << "\n";
    }
    return text.str();
  }

  /// Unit cubes that stand apart.
  static std::string blocks(const Names& parts) {
    std::string text;
    for (size_t i = 0; i < parts.size(); ++i) {
      const auto left = static_cast<double>(2 * i);
      text += "o " + parts[i] + "\n" + block(left, left + 1);
    }
    return text;
  }

  void write_model(const std::string& stem, const std::string& body, const std::string& more_materials = "") {
    write(stem + ".obj", "mtllib shared.mtl\n" + body);
    write("shared.mtl", "newmtl Paint\nnewmtl Oak\nnewmtl Steel\nnewmtl clip\n" + more_materials);
  }

  /// A model of one part: a brown block, a darker brown one and a grey one, all of one atlas.
  void write_atlas_model() {
    const std::vector<uint8_t> png =
        encode_png({3, 1, {0xb5, 0x65, 0x4a, 255, 0x90, 0x50, 0x38, 255, 0x8a, 0x90, 0x97, 255}});
    write("atlas.png", {png.begin(), png.end()});
    write_model("m", "o Thing\n" + block(0, 3, "Atlas", 0.1) + block(3, 4, "Atlas", 0.5) + block(4, 6, "Atlas", 0.9),
                "newmtl Atlas\nKd 1 1 1\nmap_Kd atlas.png\n");
  }

  Json baked(const std::string& arguments) { return report_of("bake -o out.rubble " + arguments)["models"][0]; }
  double mass_of(const std::string& arguments) { return baked(arguments)["mass"]; }
  std::string surface_of(const std::string& arguments) {
    return baked("--chunks 1 " + arguments)["parts"][0]["surface"];
  }

  static Names column(const Json& rows, const std::string& field) {
    Names values;
    for (const Json& row : rows) values.push_back(row[field]);
    return values;
  }

  Names parts_with_bullet(const std::string& model) {
    baked(model + " --keep-parts");
    const Json tables = inspect("out.rubble");
    Names names;
    for (const Json& part : tables["parts"]) {
      if (part["tags"]["bullet"] == true) names.push_back(part["name"]);
    }
    return names;
  }
};

TEST_F(Meaning, MassGoesByDensityUnlessATagOrARuleGivesOne) {
  write_model("m", "o A\n" + block(0, 1, "Oak") + "o C\n" + block(2, 3, "Oak"));
  EXPECT_NEAR(mass_of("m.obj --strict"), 1200, 0.1);
  EXPECT_NEAR(mass_of("m.obj --keep-parts --mass-mode tag"), 200, 0.1);
  for (
      const auto& [rules, mass] : std::map<std::string, double>{
          {R"({"parts": [{"match": "A", "tags": {"mass": 5}}]})", 105},
          {R"({"materials": [{"match": "Oak", "tags": {"mass": 5}}]})", 10},
          {R"({"materials": [{"match": "Steel", "tags": {"mass": 5}}], "parts": [{"match": "Z", "tags": {"mass": 5}}]})",
           1200},
          {R"({"mass_mode": "tag"})", 200}}) {
    write("rubble.json", rules);
    EXPECT_NEAR(mass_of("m.obj --keep-parts"), mass, 0.1) << rules;
  }
  write("rubble.json", "{}");
  write_model("m", "o A_M005\n" + block(0, 1, "Oak") + "o C\n" + block(2, 3, "Oak"));
  EXPECT_NEAR(mass_of("m.obj --keep-parts"), 105, 0.1);
  EXPECT_NEAR(mass_of("m.obj --keep-parts --no-tags"), 1200, 0.1);
  EXPECT_NEAR(mass_of("m.obj --keep-parts --preset wall"), 605, 0.1);
}

TEST_F(Meaning, AChunkOfSeveralSurfacesHasTheirMassCentreAndInertia) {
  write_model("m", "o Thing\n" + block(0, 2, "Oak") + block(2, 3, "Steel"));
  const double oak = 1200, steel = 7800, mass = oak + steel, centre = (oak * 1 + steel * 2.5) / mass;
  const double across = oak * 5 / 12 + steel * 2 / 12 + oak * steel / mass * 1.5 * 1.5;
  for (const char* count : {"1", "3", "40"}) {
    baked(std::string("m.obj --chunks ") + count);
    const Json part = inspect("out.rubble")["parts"][0];
    EXPECT_NEAR(part["mass"].get<double>(), mass, 1) << count;
    EXPECT_NEAR(part["centre"][0].get<double>(), centre, 1e-3) << count;
    EXPECT_NEAR(part["inertia"][0].get<double>(), across, 2) << count;
    EXPECT_NEAR(part["inertia"][2].get<double>(), mass / 6, 1) << count;
  }
}

TEST_F(Meaning, SharedSpaceWeighsAsTheThinnerSurface) {
  write_model("m", "o Thing\n" + block(0, 3, "Oak") + block(2.8, 3.3, "Steel"));
  for (const char* options : {"--chunks 1", "--chunks 30", "--chunks 30 --split surfaces"})
    EXPECT_NEAR(mass_of(std::string("m.obj ") + options), 2.8 * 600 + 0.5 * 7800, 110) << options;
}

TEST_F(Meaning, TheCottageWeighsTheSameHoweverItIsCut) {
  copy_asset("cottage.glb", "c.glb");
  for (const std::string options : {"c.glb", "c.glb --preset building"}) {
    const double mass = mass_of(options);
    for (const char* count : {" --chunks 1", " --chunks 6"})
      EXPECT_NEAR(mass_of(options + count) / mass, 1, 0.04) << options << count;
  }
}

TEST_F(Meaning, OnlyTagsMakeASpreadOfMassesAWarning) {
  write_model("m", "o A\n" + block(0, 0.1, "Oak") + "o C\n" + block(2, 3, "Steel"));
  EXPECT_THAT(column(baked("m.obj --keep-parts --strict")["notes"], "code"), Contains("mass-spread"));
  write_model("m", blocks({"A_M2", "C_M900"}));
  EXPECT_THAT(column(baked("m.obj --keep-parts")["warnings"], "code"), ElementsAre("mass-ratio"));
}

TEST_F(Meaning, ALoneBBesideANodeWithAIsAVariant) {
  write_model("m", blocks({"wall_A", "wall_B.001", "wall_B_top", "hut_A_red", "hut_B_red", "Pane_A_M5", "Pane_B_M5",
                           "Window_B"}));
  EXPECT_THAT(parts_with_bullet("m.obj"), ElementsAre("Pane_B_M5", "Window_B"));
  write_model("m", blocks({"rock_a", "rock_b", "tree_A2", "tree_B2"}));
  EXPECT_THAT(column(baked("m.obj --keep-parts --strict")["notes"], "code"), Contains("variant-name"));
  write("rubble.json", R"({"parts": [{"match": "rock_b", "tags": {"bullet": true}}]})");
  EXPECT_THAT(parts_with_bullet("m.obj"), ElementsAre("rock_b"));
}

TEST_F(Meaning, HelpersAndLowerDetailAreSkippedInTheirUsualSpellings) {
  const Names drawn{"Rock_LOD0", "Wall-col", "Wall-occ", "Navmesh", "Floor-navmesh-source", "Clod1", "Lodge2"};
  Names parts{"A-navmesh", "A_NavMesh.001", "A$occonly_far", "A-occonly2", "A-noimp",   "A_NOIMP_2", "A_colonly",
              "Rock-LOD1", "Rock.lod2",     "Rock_LOD_1",    "RockLOD3",   "LOD1_Rock", "LOD2",      "Rock(LOD1)"};
  parts.insert(parts.end(), drawn.begin(), drawn.end());
  write_model("m", blocks(parts));
  const Json model = baked("m.obj --keep-parts");
  EXPECT_EQ(column(model["parts"], "path"), drawn);
  EXPECT_THAT(column(model["notes"], "code"), AllOf(Contains("skipped-helper"), Contains("skipped-lod")));
  write("rubble.json", R"({"parts": [{"match": "A-noimp", "action": "keep"}]})");
  EXPECT_THAT(column(baked("m.obj --keep-parts")["parts"], "path"), Contains("A-noimp"));
}

TEST_F(Meaning, ARuleSkipsTheFacesOfAMaterial) {
  write_model("m", "o A\n" + block(0, 1, "Oak") + block(1, 9, "clip") + "o Trigger\n" + block(10, 11, "clip"));
  write("rubble.json", R"({"materials": [{"match": "*", "action": "skip"}, {"match": "Oak", "action": "fracture"}]})");
  const Json model = baked("m.obj --chunks 5 --strict");
  EXPECT_THAT(column(model["parts"], "path"), ElementsAre("A"));
  EXPECT_NEAR(model["mass"].get<double>(), 600, 0.1);
  EXPECT_THAT(inspect("out.rubble")["materials"].dump(), Not(HasSubstr("clip")));
  write("rubble.json", R"({"materials": [{"match": "*", "action": "skip"}]})");
  EXPECT_THAT(rubble("bake m.obj").err, HasSubstr("there is no part to bake"));
}

TEST_F(Meaning, ATexturesNameSaysWhatNoSurerNameDoes) {
  write_png("stone/red_brick_03_diff.png", 200);
  const std::string material = "newmtl Material.001\nmap_Kd stone/red_brick_03_diff.png\n";
  write_model("wooden_hut", "o Table\n" + block(0, 1, "Material.001"), material);
  EXPECT_EQ(surface_of("wooden_hut.obj"), "brick");
  EXPECT_EQ(surface_of("wooden_hut.obj --surface ice"), "ice");
  write_model("m", "o Glass\n" + block(0, 1, "Material.001"), material);
  EXPECT_EQ(surface_of("m.obj"), "glass");
}

TEST_F(Meaning, WordsForObjectsGiveASurface) {
  for (const auto& [name, surface] : std::map<std::string, std::string>{{"Wardrobe", "wood"},
                                                                        {"benches", "wood"},
                                                                        {"wall_shelves", "stone"},
                                                                        {"floor_lamp", "metal"},
                                                                        {"loungeSofaLong", "fabric"},
                                                                        {"table_steel", "metal"},
                                                                        {"Box001", "default"},
                                                                        {"m_door", "wood"},
                                                                        {"Lawn", "earth"}}) {
    write_model("m", blocks({name}));
    EXPECT_EQ(surface_of("m.obj"), surface) << name;
  }
  write_model("wall", blocks({"wall_door"}));
  EXPECT_EQ(surface_of("wall.obj"), "wood");
}

TEST_F(Meaning, ASolidModelOfAFridgeIsNoBlockOfSteel) {
  write_model("m", blocks({"Fridge"}));
  EXPECT_EQ(surface_of("m.obj"), "metal");
  EXPECT_NEAR(mass_of("m.obj --chunks 1"), 390, 0.1);
  EXPECT_NEAR(mass_of("m.obj --chunks 1 --surface metal"), 7800, 0.1);
}

TEST_F(Meaning, APresetGivesASurfaceWhereNothingElseDoes) {
  write_model("m", blocks({"Thing"}));
  for (const auto& [preset, surface] : std::map<std::string, std::string>{
           {"building", "stone"}, {"wall", "stone"}, {"prop", "wood"}, {"container", "wood"}})
    EXPECT_EQ(surface_of("m.obj --preset " + preset), surface) << preset;
  EXPECT_THAT(column(baked("m.obj --preset prop")["notes"], "code"), Contains("preset-surface"));
  write_model("m", blocks({"Vase"}));
  EXPECT_EQ(surface_of("m.obj --preset container"), "ceramic");
}

TEST_F(Meaning, InspectListsTheMainColours) {
  write_atlas_model();
  for (const char* options : {"", " --textures reference"}) {
    baked(std::string("m.obj --chunks 2") + options);
    const Json colours = Json::parse(rubble("inspect out.rubble --table colours").out);
    ASSERT_GE(colours.size(), 2);
    EXPECT_EQ(colours[0]["colour"], "#b5654a");
    EXPECT_EQ(colours[1]["colour"], "#8a9097");
    EXPECT_NEAR(colours[1]["share"].get<double>(), 10.0 / 30, 1e-3);
    EXPECT_EQ(colours[1]["material_name"], "Atlas");
  }
  EXPECT_EQ(schema_faults("inspect", inspect("out.rubble")), "");
}

TEST_F(Meaning, ColoursDivideAnAtlasIntoSurfaces) {
  write_atlas_model();
  write("rubble.json", R"({"materials": [{"match": "Atlas", "colours": {"#B5654A": "wood", "#8a9097": "stone"}}]})");
  EXPECT_EQ(schema_faults("config", Json::parse(read("rubble.json"))), "");
  EXPECT_NEAR(mass_of("m.obj --chunks 1"), 4 * 600 + 2 * 2600, 5);
  Names hit_sounds;
  for (const char* triangle : {"0", "23", "24", "35"})
    hit_sounds.push_back(
        Json::parse(rubble(std::string("inspect out.rubble --part Thing --triangle ") + triangle).out)["sound_name"]);
  EXPECT_THAT(hit_sounds, ElementsAre("wood", "wood", "stone", "stone"));

  baked("m.obj --preset wall --chunks 12");
  const Json tables = inspect("out.rubble");
  for (const Json& chunk : tables["chunks"]) {
    EXPECT_EQ(tables["sounds"][chunk["sound"].get<size_t>()]["name"], chunk["centre"][0] < 4 ? "wood" : "stone");
    for (const Json& range : chunk["ranges"])
      EXPECT_EQ(tables["materials"][range["material"].get<size_t>()]["surface"], chunk["surface"]);
  }
  EXPECT_THAT(column(tables["images"], "name"), AllOf(Contains(HasSubstr("wood")), Contains(HasSubstr("stone"))));
}

TEST_F(Meaning, AWrongPaletteSaysWhy) {
  write_atlas_model();
  for (const auto& [palette, cause] :
       std::map<std::string, std::string>{{R"({"brown": "wood"})", "#rrggbb"},
                                          {R"(["#b5654a"])", "#rrggbb"},
                                          {R"({"#b5654a": "wod"})", "did you mean \"wood\""}}) {
    write("rubble.json", R"({"materials": [{"match": "Other", "colours": )" + palette + "}]}");
    const Ended ended = rubble("bake m.obj");
    EXPECT_EQ(ended.status, 2) << palette;
    EXPECT_THAT(ended.err, AllOf(HasSubstr("rubble.json:1"), HasSubstr(cause)));
  }
}

TEST_F(Meaning, TheHelpListsOnlyWarningsUnderWarnings) {
  const std::string help = rubble("bake --help").out;
  EXPECT_LT(help.find("  --interior "), help.find("\nWarnings"));
}

}  // namespace
}  // namespace rubble::testing
