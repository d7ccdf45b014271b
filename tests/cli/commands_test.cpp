#include <algorithm>

#include "sandbox.h"

namespace rubble::testing {
namespace {

using Commands = Sandbox;

TEST_F(Commands, BakeWritesBesideTheModelAndSumsUpInOneLine) {
  copy_asset("wall.glb", "art/wall.glb");
  const Ended ended = rubble("bake art/wall.glb");
  EXPECT_EQ(ended.status, 0);
  EXPECT_EQ(ended.out, "");
  EXPECT_THAT(ended.err, AllOf(HasSubstr("art/wall.rubble"), HasSubstr("250 chunks"), HasSubstr("8,640 kg")));
  EXPECT_EQ(std::ranges::count(ended.err, '\n'), 1);
  EXPECT_EQ(rubble("validate art/wall.rubble").status, 0);
  EXPECT_EQ(rubble("bake art/wall.glb --force --quiet").err, "");
}

TEST_F(Commands, ExportOfAPlainBundleWritesWhatFractureWrites) {
  write_textured_box("box");
  for (const std::string textures : {"embed", "reference"}) {
    const std::string bake = " box.obj --chunks 6 --textures " + textures;
    const std::string fracture = "fracture" + bake + " -o fractured/x";
    ASSERT_EQ(rubble("bake" + bake + " -o deep/down/box.rubble --no-pack").status, 0);
    for (const std::string flags : {".glb", ".obj", ".glb --physics khr --dynamic --intact"}) {
      ASSERT_EQ(rubble("export deep/down/box.rubble -o exported/x" + flags).status, 0);
      ASSERT_EQ(rubble(fracture + flags).status, 0);
      for (const std::string& file : visible_files("exported")) {
        EXPECT_TRUE(read("exported/" + file) == read("fractured/" + file)) << textures << " " << flags << " " << file;
      }
    }
  }
  EXPECT_THAT(read("fractured/x.glb"), AllOf(HasSubstr("KHR_physics_rigid_bodies"), HasSubstr("\"../box.png\"")));
}

TEST_F(Commands, TheBundleIsTheSameAtAnyThreadCountAndFromAnyFolder) {
  copy_asset("building.glb", "art/house.glb");
  ASSERT_EQ(rubble("bake art/house.glb -o one.rubble --threads 1").status, 0);
  ASSERT_EQ(shell("cd art && rubble bake \"$PWD/house.glb\" -o ../far/five.rubble --threads 5").status, 0);
  EXPECT_TRUE(read("one.rubble") == read("far/five.rubble"));
}

TEST_F(Commands, InspectGivesATableOrAHit) {
  copy_asset("submeshes.glb", "block.glb");
  ASSERT_EQ(rubble("bake block.glb --chunks 7").status, 0);
  EXPECT_EQ(inspect("block.rubble --table chunks").size(), 7);
  EXPECT_EQ(inspect("block.rubble --part Block --triangle 74")["submesh"], 1);
  EXPECT_EQ(inspect("block.rubble --part Block --triangle 122")["submesh"], 2);
  const Ended past = rubble("inspect block.rubble --part Block --triangle 160");
  EXPECT_NE(past.status, 0);
  EXPECT_EQ(past.out, "");
  EXPECT_EQ(rubble("inspect block.rubble --part Block").status, 2);
  EXPECT_EQ(rubble("inspect block.rubble >/dev/full").status, 3);
}

TEST_F(Commands, PreviewWritesAPictureOrAPage) {
  write_box("box.obj");
  ASSERT_EQ(rubble("bake box.obj --chunks 5").status, 0);
  ASSERT_EQ(rubble("preview box.rubble -o a.png --width 64 --height 48 --yaw -20 --color-by chunk").status, 0);
  EXPECT_EQ(read("a.png").substr(12, 12), std::string("IHDR\0\0\0\x40\0\0\0\x30", 12));
  ASSERT_EQ(rubble("preview box.rubble -o a.html").status, 0);
  EXPECT_THAT(read("a.html"), HasSubstr("<canvas"));
  EXPECT_EQ(rubble("preview box.rubble -o a.gif").status, 2);
}

TEST_F(Commands, ABadBundleIsNamed) {
  write_box("box.obj");
  ASSERT_EQ(rubble("bake box.obj --chunks 5").status, 0);
  write("short.rubble", read("box.rubble").substr(0, 500));
  for (const std::string file : {"short.rubble", "absent.rubble", "box.obj"}) {
    for (const std::string command : {"validate box.rubble ", "inspect ", "export -o x.glb ", "preview -o x.png "}) {
      const Ended ended = rubble(command + file);
      EXPECT_EQ(ended.status, 1) << command << file;
      EXPECT_THAT(ended.err, HasSubstr("error: " + file));
    }
  }
  EXPECT_FALSE(exists("x.glb") || exists("x.png"));
}

TEST_F(Commands, EachSettingFlagReachesTheBundle) {
  write_box("box.obj", 2, "Thing_B");
  write("sites.txt", "0.5 0.5 0.5\n1.5 0.5 0.5\n");
  const auto bake_with = [&](const std::string& flags) {
    EXPECT_EQ(rubble("bake box.obj " + flags).status, 0) << flags;
    return read("box.rubble");
  };
  const std::string plain = bake_with("--chunks 12");
  for (const std::string flags :
       {"--seed 18446744073709551615", "--keep-parts", "--pattern impact --impact -0.5,1,0", "--roughness 0.02",
        "--box-below 10", "--hull-vertices 4", "--mass-mode volume", "--total-mass 5", "--surface wood",
        "--anchor none", "--no-tags", "--scale 2", "--up z", "--collider box", "--chunks 13"}) {
    EXPECT_TRUE(bake_with("--chunks 12 " + flags) != plain) << flags;
  }
  EXPECT_TRUE(bake_with("--chunks=12 --no-tags --tags --no-keep-parts") == plain);
  EXPECT_EQ(report_of("bake box.obj --sites sites.txt")["models"][0]["chunks"], 2);
  EXPECT_NEAR(report_of("bake box.obj --chunk-size 0.5")["models"][0]["chunks"].get<int>(), 16, 8);
}

TEST_F(Commands, AWrongCommandLineIsRefusedByName) {
  write_box("box.obj");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"bak box.obj", "\"bake\""},
      {"box.obj", "rubble bake box.obj"},
      {"--quiet bake box.obj", "after the command"},
      {"bake", "INPUT"},
      {"bake box.obj --chunk 5", "--chunks?"},
      {"bake box.obj --chunks", "--chunks"},
      {"bake box.obj --chunks 0", "from 1 to 100000"},
      {"bake box.obj --chunks -3", "--chunks"},
      {"bake box.obj --chunks 2.5", "whole number"},
      {"bake box.obj --chunks 4294967297", "--chunks"},
      {"bake box.obj --chunks 5 --chunk-size 1", "together"},
      {"bake box.obj --seed 18446744073709551616", "--seed"},
      {"bake box.obj --scale nan", "--scale"},
      {"bake box.obj --total-mass 0", "above 0"},
      {"bake box.obj --hull-vertices 3", "from 4 to 255"},
      {"bake box.obj --impact 1,2", "three numbers"},
      {"bake box.obj --pattern glas", "\"glass\""},
      {"bake box.obj --surface woood", "\"wood\""},
      {"bake box.obj --allow too-dens", "\"too-dense\""},
      {"bake box.obj --threads 0", "--threads"},
      {"bake box.obj --shard 0/2", "--shard"},
      {"bake box.obj --shard 3/2", "--shard"},
      {"bake box.obj --shard 11", "--shard"},
      {"bake box.obj --config absent.json", "absent.json"},
      {"bake box.obj --sites absent.txt", "absent.txt"},
      {"bake box.obj -o ''", "empty"},
      {"bake box.obj -o box.glb", "fracture"},
      {"bake box.obj --physics omi", "--physics"},
      {"fracture box.obj", "--output"},
      {"fracture box.obj -o box.fbx", ".glb"},
      {"fracture box.obj -o box.glb --dynamic", "--physics"},
      {"inspect a.rubble b.rubble", "b.rubble"},
  };
  for (const auto& [arguments, words] : cases) {
    const Ended ended = rubble(arguments);
    EXPECT_EQ(ended.status, 2) << arguments;
    EXPECT_THAT(ended.err, HasSubstr(words)) << arguments;
  }
  EXPECT_THAT(visible_files("."), ElementsAre("box.obj"));
}

TEST_F(Commands, HelpAndVersionGoToStandardOutput) {
  EXPECT_THAT(rubble("--help").out, AllOf(HasSubstr("fracture"), HasSubstr("Exit status")));
  EXPECT_THAT(rubble("--version").out, HasSubstr("rubble 2."));
  EXPECT_THAT(rubble("bake --help").out, AllOf(HasSubstr("--chunks N"), HasSubstr("default: 250")));
  EXPECT_EQ(rubble("help bake").out, rubble("bake --help").out);
  EXPECT_EQ(rubble("").status, 2);
}

TEST_F(Commands, StrictFailsOnWarningsThatAreNotAllowedCachedOrNot) {
  write_textured_box("box");
  std::filesystem::remove(path("box.png"));
  const Ended refused = rubble("bake box.obj --chunks 4 --strict --quiet");
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, AllOf(HasSubstr("box.png"), HasSubstr("--allow texture-missing")));
  EXPECT_FALSE(exists("box.rubble"));

  EXPECT_THAT(statuses_of("bake --allow texture-missing --allow too-dense box.obj --chunks 4 --strict"),
              ElementsAre("baked"));
  EXPECT_THAT(statuses_of("bake box.obj --chunks 4 --strict --allow too-dense", 1), ElementsAre("failed"));
  EXPECT_THAT(rubble("bake box.obj --chunks 4").err, AllOf(HasSubstr("cached"), HasSubstr("[texture-missing]")));
}

TEST_F(Commands, TheReportTellsOfEachPartAndFitsItsSchema) {
  write_box("art/open.obj", 2, "Oak");
  const std::string base = "f 1/1 2/2 6/3 5/4\n";
  std::string model_text = read("art/open.obj");
  write("art/open.obj", model_text.erase(model_text.find(base), base.size()));
  write("art/rotten.glb", "");
  const Json report = report_of("bake art -o out --chunks 9", 1);
  EXPECT_EQ(schema_faults("report", report), "");
  EXPECT_EQ(schema_faults("report", report_of("bake art -o out --chunks 9", 1)), "");
  EXPECT_NE(schema_faults("report", Json::parse(R"({"models": [{"status": "done"}]})")), "");

  const Json& model = report["models"][0];
  EXPECT_EQ(model["input"], "art/open.obj");
  EXPECT_EQ(model["output"], "out/open.rubble");
  EXPECT_EQ(model["parts"][0]["surface"], "wood");
  EXPECT_EQ(model["parts"][0]["chunks"], 9);
  EXPECT_EQ(model["parts"][0]["repairs"]["patched_holes"], 1);
  double stages = 0;
  for (const auto& entry : model["seconds"].items()) stages += entry.key() == "total" ? 0 : entry.value().get<double>();
  EXPECT_NEAR(stages, model["seconds"]["total"].get<double>(), 1e-4);
  EXPECT_THAT(report["models"][1]["error"].get<std::string>(), HasSubstr("art/rotten.glb"));
}

TEST_F(Commands, NoNameForgesALineOrBreaksTheReport) {
  write_box("art/a\nerror: \033[31m\"\xe9.obj");
  const Ended ended = rubble("bake art -o out --chunks 2 --report report.json");
  EXPECT_EQ(ended.status, 0);
  EXPECT_THAT(ended.err, AllOf(Not(HasSubstr("\nerror")), Not(HasSubstr("\033"))));
  EXPECT_EQ(Json::parse(read("report.json"))["models"][0]["input"], "art/a\nerror: \033[31m\"\uFFFD.obj");
  EXPECT_THAT(statuses_of("bake art -o out --chunks 2"), ElementsAre("cached"));
}

TEST_F(Commands, ProgressCountsUpToTheEndOfABake) {
  write_box("steps.obj");
  const std::string lines = rubble("bake steps.obj --chunks 2 --progress --quiet").err;
  EXPECT_THAT(lines, ::testing::StartsWith("progress: 1/8 import steps.obj\n"));
  EXPECT_THAT(lines, ::testing::EndsWith("progress: 8/8 write steps.obj\n"));
  EXPECT_EQ(std::ranges::count(lines, '\n'), 8);
  EXPECT_THAT(rubble("bake missing.obj --progress").err, Not(HasSubstr("progress")));
}

}  // namespace
}  // namespace rubble::testing
