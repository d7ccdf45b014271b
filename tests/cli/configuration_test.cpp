#include "sandbox.h"

namespace rubble::testing {
namespace {

class Configured : public Sandbox {
 protected:
  int chunks_of(const std::string& arguments) { return report_of("bake " + arguments)["models"][0]["chunks"]; }

  Json with_comments(const std::string& file) const { return Json::parse(read(file), nullptr, true, true); }

  static Json row_named(const Json& table, const std::string& name) {
    for (const Json& row : table) {
      if (row["name"] == name) return row;
    }
    return {};
  }
};

TEST_F(Configured, FlagsOverrideTheSidecarWhichOverridesTheNearestFile) {
  write_box("kit/walls/box.obj");
  write("rubble.json", R"({"chunks": 2})");
  EXPECT_EQ(chunks_of("kit/walls/box.obj"), 2);
  write("kit/rubble.json", R"({"chunks": 3, "anchor": "none"})");
  EXPECT_EQ(chunks_of("kit/walls/box.obj"), 3);
  EXPECT_THAT(shell("cd kit/walls && rubble bake box.obj").err, HasSubstr("3 chunks"));
  write("other.json", R"({"chunks": 4})");
  EXPECT_EQ(chunks_of("kit/walls/box.obj --config other.json"), 4);
  write("kit/walls/box.obj.rubble.json", R"({"chunks": 5})");
  EXPECT_EQ(chunks_of("kit/walls/box.obj --config other.json"), 5);
  write("kit/walls/box.obj.rubble.json", R"({"chunk_size": 0.1})");
  EXPECT_EQ(chunks_of("kit/walls/box.obj --chunks 6"), 6);
  EXPECT_EQ(inspect("kit/walls/box.rubble").dump().find("\"anchored\":true"), std::string::npos);
}

TEST_F(Configured, TheConfigurationOfVersion1StillMeansTheSame) {
  copy_asset("building.glb", "house.glb");
  write_png("inside.png", 9);
  write("rubble.json", read_file(RUBBLE_SOURCE_DIR "/tests/fixtures/v1/rubble.json"));
  const Json model = report_of("bake house.glb")["models"][0];
  EXPECT_NEAR(model["mass"].get<double>(), 5000, 0.01);
  std::map<std::string, Json> parts;
  for (const Json& part : model["parts"]) parts[part["path"]] = part;
  EXPECT_EQ(parts["House/Roof_M150"]["chunks"], 7);
  EXPECT_EQ(parts["House/Roof_M150"]["surface"], "slab");
  EXPECT_EQ(parts["House/Door_B_M020_L10"]["chunks"], 1);
  const Json tables = inspect("house.rubble");
  EXPECT_EQ(row_named(tables["parts"], "Roof_M150")["tags"],
            Json::parse(R"({"bullet": true, "mass": 9, "group": 7, "custom": {"K": 3}})"));
  EXPECT_EQ(row_named(tables["sounds"], "thud")["id"], 3);
}

TEST_F(Configured, FileRulesPickModelsByPath) {
  for (const char* name : {"a.obj", "props/b.obj", "props/small/c.obj", "old/d.obj"})
    write_box(std::string("kit/") + name);
  write("kit/rubble.json", R"({"chunks": 2, "files": [{"match": "props/**", "chunks": 3}, {"match": "c.*", "chunks": 4},
                                                     {"match": "old/", "skip": true}]})");
  const Json models = report_of("bake kit -o out")["models"];
  ASSERT_EQ(models.size(), 3);
  for (int i = 0; i < 3; ++i) EXPECT_EQ(models[i]["chunks"], 2 + i);
  EXPECT_EQ(chunks_of("kit/props/b.obj"), 3);
  EXPECT_EQ(chunks_of("kit/old/d.obj"), 2);
}

TEST_F(Configured, RulesForPartsMaterialsSurfacesAndSoundsReachTheBundle) {
  copy_asset("building.glb", "house.glb");
  write_png("inside.png", 9);
  write("rubble.json", R"({
    "chunks": 40,
    "parts": [{"match": "Roof*", "action": "skip"},
              {"match": "Frame*", "action": "unbroken"},
              {"match": "Walls", "chunks": 11, "surface": "gingerbread", "collider": "hull",
               "tags": {"bullet": true, "mass": 7, "custom": {"K": 3}}, "interior": {"texture": "inside.png"}},
              {"match": "Door*", "most_chunks": 2, "movable": true, "tags": {"bullet": false, "custom": {"L": null}}}],
    "materials": [{"match": "Glass*", "surface": "ice"}],
    "surfaces": {"gingerbread": {"density": 500, "friction": 0.25, "sound": "crunch"}},
    "sounds": {"crunch": {"id": 77, "break": "event:/crunch", "force_range": [1, 50]}}})");
  EXPECT_EQ(schema_faults("config", Json::parse(read("rubble.json"))), "");
  ASSERT_EQ(rubble("bake house.glb").status, 0);
  const Json tables = inspect("house.rubble");
  const Json walls = row_named(tables["parts"], "Walls"), door = row_named(tables["parts"], "Door_B_M020_L10");
  EXPECT_TRUE(row_named(tables["parts"], "Roof_M150").is_null());
  EXPECT_EQ(row_named(tables["parts"], "Frame_M010")["unbreakable"], true);
  EXPECT_EQ(walls["chunks"]["count"], 11);
  EXPECT_EQ(walls["tags"], Json::parse(R"({"bullet": true, "mass": 7, "group": null, "custom": {"K": 3}})"));
  EXPECT_EQ(door["tags"], Json::parse(R"({"bullet": false, "mass": 20, "group": null, "custom": {}})"));
  EXPECT_LE(door["chunks"]["count"], 2);
  EXPECT_EQ(tables["surfaces"][walls["surface"].get<size_t>()]["friction"], 0.25);
  const Json& sound = tables["sounds"][walls["sound"].get<size_t>()];
  EXPECT_EQ(sound["id"], 77);
  EXPECT_EQ(sound["break"], "event:/crunch");
  EXPECT_EQ(sound["loud_force"], 50);
  EXPECT_EQ(tables["sounds"][row_named(tables["parts"], "Pane")["sound"].get<size_t>()]["name"], "ice");
  EXPECT_THAT(read("house.rubble"), HasSubstr(read("inside.png")));
}

TEST_F(Configured, ARuleThatMissesWarnsOnlyInTheModelsOwnFile) {
  write_box("box.obj");
  write("rubble.json", R"({"chunks": 2, "strict": true, "parts": [{"match": "Door", "movable": true}]})");
  EXPECT_EQ(rubble("bake box.obj").status, 0);
  std::filesystem::rename(path("rubble.json"), path("box.obj.rubble.json"));
  EXPECT_THAT(rubble("bake box.obj").err, HasSubstr("--allow unmatched-rule"));
  EXPECT_EQ(rubble("bake box.obj --no-strict").status, 0);
}

TEST_F(Configured, InitWritesDefaultsThatChangeNothing) {
  copy_asset("building.glb", "house.glb");
  ASSERT_EQ(rubble("bake house.glb -o plain.rubble").status, 0);
  ASSERT_EQ(rubble("init").status, 0);
  const Json defaults = with_comments("rubble.json");
  EXPECT_THAT(read("rubble.json"), HasSubstr("\n  // \"chunks\": 250,\n"));
  EXPECT_EQ(defaults["surfaces"]["glass"]["density"], 2500);
  EXPECT_EQ(schema_faults("config", defaults), "");
  ASSERT_EQ(rubble("bake house.glb").status, 0);
  EXPECT_TRUE(read("house.rubble") == read("plain.rubble"));

  write("rubble.json", "{}");
  EXPECT_EQ(rubble("init").status, 3);
  EXPECT_EQ(read("rubble.json"), "{}");
  ASSERT_EQ(rubble("init --force --schema").status, 0);
  EXPECT_EQ(schema_faults("config", with_comments("rubble.json")), "");
  EXPECT_TRUE(read("rubble.schema.json") == read_file(RUBBLE_SOURCE_DIR "/schemas/config.schema.json"))
      << "Copy what `rubble init --schema` writes to schemas/config.schema.json";
}

TEST_F(Configured, InitOverridesNoPresetAndNoSplit) {
  write_box("box.obj", 2, "Wood");
  for (const std::string options :
       {"--preset building", "--preset wall", "--preset prop", "--preset container", "--split shells"}) {
    const std::string bake_box = "rubble bake box.obj " + options;
    ASSERT_EQ(shell("rm -f rubble.json && " + bake_box + " -o plain.rubble && rubble init").status, 0) << options;
    const Ended ended = shell(bake_box + " && cmp plain.rubble box.rubble");
    EXPECT_EQ(ended.status, 0) << options;
    EXPECT_THAT(ended.err, Not(HasSubstr("preset-overridden")));
  }
}

TEST_F(Configured, TheToolAndTheSchemaRefuseTheSameFaults) {
  write_box("box.obj");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"("chunsk": 5)", "did you mean \"chunks\""},
      {R"("chunks": 0)", "chunks: expected a whole number from 1"},
      {R"("chunks": "5")", "Leave out the quotes"},
      {R"("pattern": "wodo")", "did you mean \"wood\""},
      {R"("parts": [{"chunks": 5}])", "parts[0]: a rule needs \"match\""},
      {R"("parts": [{"match": "A", "tags": {"bulet": true}}])", "parts[0].tags: unknown key \"bulet\""},
      {R"("files": [{"match": "absent", "anchor": "floor"}])", "files[0].anchor"},
      {R"("sounds": {"glass": {"force_range": [1]}})", "sounds.glass.force_range"},
      {R"("interior": {"color": "#ffffff"})", "did you mean \"colour\""},
  };
  for (const auto& [member, words] : cases) {
    write("rubble.json", "{\n  \"seed\": 1,\n  " + member + "\n}");
    const Ended ended = rubble("bake box.obj");
    EXPECT_EQ(ended.status, 2) << member;
    EXPECT_THAT(ended.err, AllOf(HasSubstr("rubble.json:3: "), HasSubstr(words)));
    EXPECT_NE(schema_faults("config", Json::parse(read("rubble.json"))), "") << member;
  }
  EXPECT_FALSE(exists("box.rubble"));
}

TEST_F(Configured, JsonIsReadAsPeopleSaveIt) {
  write_box("box.obj", 2, "Tür");
  const std::u16string text = u"\uFEFF// Doors\r\n{\"parts\": [{\"match\": \"Tür\", /* few */ \"chunks\": 3,},],}\r\n";
  std::string little, big;
  for (const char16_t unit : text) {
    little += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
    big += {static_cast<char>(unit >> 8), static_cast<char>(unit)};
  }
  const std::string utf8 = "\uFEFF{\"parts\": [{\"match\": \"Tür\", \"chunks\": 3}]}";
  for (const std::string& bytes : {little, big, little.substr(2), big.substr(2), utf8}) {
    write("rubble.json", bytes);
    EXPECT_EQ(chunks_of("box.obj --force"), 3);
  }
}

}  // namespace
}  // namespace rubble::testing
