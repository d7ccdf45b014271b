#include <fcntl.h>
#include <unistd.h>

#include "sandbox.h"

namespace rubble::testing {
namespace {

class Batch : public Sandbox {
 protected:
  Batch() {
    write("rubble.json", R"({"chunks": 3})");
    write_box("art/a.obj", 1);
    write_box("art/props/b.OBJ", 2);
    write_box("art/props/old/c d.obj", 3);
    write("art/notes.txt", "no model");
    write("art/._a.obj", "what a Mac leaves on a share");
  }

  Names outputs_of(const std::string& arguments) {
    std::filesystem::remove_all(path("out"));
    EXPECT_EQ(rubble(arguments + " -o out").status, 0) << arguments;
    return visible_files("out");
  }
};

TEST_F(Batch, KeepsRelativePaths) {
  EXPECT_THAT(outputs_of("bake art"), ElementsAre("a.rubble", "props/b.rubble", "props/old/c d.rubble"));
  EXPECT_THAT(outputs_of("fracture ./art/"), ElementsAre("a.glb", "props/b.glb", "props/old/c d.glb"));
  EXPECT_THAT(outputs_of("bake art/a.obj art/props/old"), ElementsAre("a.rubble", "props/old/c d.rubble"));
  EXPECT_THAT(outputs_of("bake art/props art/props/b.OBJ"), ElementsAre("b.rubble", "old/c d.rubble"));
  EXPECT_THAT(outputs_of("bake art/props/b.OBJ"), ElementsAre("b.rubble"));
  EXPECT_THAT(outputs_of("bake art/props/b.OBJ --base art"), ElementsAre("props/b.rubble"));
  EXPECT_THAT(outputs_of("fracture art/props/old --format obj"), ::testing::Contains("c d.obj"));
  EXPECT_EQ(rubble("bake art").status, 2);
  EXPECT_EQ(rubble("bake art -o all.rubble").status, 2);
  EXPECT_EQ(rubble("bake art --base art/props -o out").status, 2);
}

TEST_F(Batch, PatternsPickModels) {
  EXPECT_THAT(outputs_of("bake --exclude old art"), ElementsAre("a.rubble", "props/b.rubble"));
  EXPECT_THAT(outputs_of("bake art --include 'props/**' --exclude 'c*'"), ElementsAre("props/b.rubble"));
  EXPECT_THAT(outputs_of("bake art --include a.obj --include 'b.obj'"), ElementsAre("a.rubble", "props/b.rubble"));
  EXPECT_THAT(outputs_of("bake art --exclude art/props"), ElementsAre("a.rubble"));
  EXPECT_EQ(rubble("bake art -o out --include '*.fbx'").status, 1);
  EXPECT_EQ(shell("mkdir empty && rubble bake empty -o out").status, 1);
}

TEST_F(Batch, IsNotLedAstrayByLinksOrItsOwnOutputs) {
  write_box("shared/e.obj");
  ASSERT_EQ(shell("ln -s .. art/props/up && ln -s .. art/top && ln -s ../shared art/more").status, 0);
  EXPECT_EQ(statuses_of("fracture art -o art/broken --root ."), Names(4, "baked"));
  EXPECT_EQ(statuses_of("fracture art -o art/broken --root ."), Names(4, "cached"));
}

TEST_F(Batch, ABadModelStopsNoOtherAndIsListedAtTheEnd) {
  write("art/0.glb", "rubbish");
  const Ended ended = rubble("bake art art/absent.fbx -o out");
  EXPECT_EQ(ended.status, 1);
  EXPECT_EQ(visible_files("out").size(), 3);
  const size_t summary = ended.err.find("5 models: 3 baked, 0 cached, 2 failed");
  ASSERT_NE(summary, std::string::npos) << ended.err;
  EXPECT_THAT(ended.err.substr(summary), AllOf(HasSubstr("error: art/0.glb"), HasSubstr("error: art/absent.fbx")));

  write("art/props/rubble.json", R"({"chunks": -1})");
  EXPECT_THAT(statuses_of("bake art -o out", 2), ElementsAre("failed", "cached", "failed", "failed"));
}

TEST_F(Batch, TwoModelsWithOneOutputBothFailInAnyShard) {
  copy_asset("wall.glb", "art/a.glb");
  const Ended ended = rubble("bake art -o out");
  EXPECT_EQ(ended.status, 1);
  EXPECT_THAT(ended.err, HasSubstr("art/a.obj: it and art/a.glb would both write out/a.rubble"));
  for (int i = 1; i <= 4; ++i) rubble("bake art -o out --shard " + std::to_string(i) + "/4");
  EXPECT_THAT(visible_files("out"), ElementsAre("props/b.rubble", "props/old/c d.rubble"));
  EXPECT_EQ(rubble("bake art -o out --exclude '*.glb'").status, 0);
}

TEST_F(Batch, TheReportListsOnlyOutputsWhoseModelIsGone) {
  write_box("elsewhere/e.obj");
  ASSERT_EQ(shell("rubble bake art -o out && rubble bake elsewhere -o out && rm art/props/b.OBJ").status, 0);
  for (const std::string flags : {"", "--exclude old", "--shard 1/2"}) {
    EXPECT_EQ(report_of("bake art -o out " + flags)["orphans"], Json::array({"out/props/b.rubble"})) << flags;
  }
  EXPECT_TRUE(exists("out/props/b.rubble"));
}

TEST_F(Batch, TheOutputOfAModelThatIsNowSkippedIsAnOrphan) {
  ASSERT_EQ(shell("rubble bake art -o out && rubble fracture art -o out").status, 0);
  write("rubble.json",
        R"({"chunks": 3, "files": [{"match": "b.OBJ", "skip": true}, {"match": "*.glb", "skip": true}]})");
  copy_asset("wall.glb", "art/a.glb");  // It is skipped, but a.obj still makes a.rubble.
  for (const std::string flags : {"", "--exclude props", "--shard 1/2"}) {
    EXPECT_EQ(report_of("bake art -o out " + flags)["orphans"], Json::array({"out/props/b.rubble"})) << flags;
  }
  EXPECT_EQ(report_of("fracture art -o out")["orphans"], Json::array({"out/props/b.glb"}));
  EXPECT_EQ(report_of("bake art art/props/b.OBJ -o out")["orphans"], Json::array());
  std::filesystem::remove_all(path("out/props/.rubble-cache"));
  EXPECT_EQ(report_of("bake art -o out")["orphans"], Json::array({"out/props/b.rubble"}));
}

TEST_F(Batch, ShardsAreEvenAndTogetherGiveTheBytesOfOneRun) {
  for (int i = 0; i < 5; ++i) write_box("art/kit/" + std::to_string(i) + ".obj", 1.5 + i);
  ASSERT_EQ(rubble("bake art -o whole").status, 0);
  EXPECT_EQ(statuses_of("bake art -o split --shard 1/3"), Names(3, "baked"));
  EXPECT_EQ(statuses_of("bake art -o split --shard 2/3 --threads 1"), Names(3, "baked"));
  EXPECT_EQ(statuses_of("bake ./art/ -o split --shard 3/3"), Names(2, "baked"));
  EXPECT_TRUE(tree("whole") == tree("split"));
  EXPECT_THAT(statuses_of("bake art -o split --shard 20/20"), IsEmpty());
}

TEST_F(Batch, ShowsABarOnATerminalAndLinesInALog) {
  EXPECT_THAT(rubble("bake art -o out").err,
              AllOf(HasSubstr("[3/3] baked"), Not(HasSubstr("\r")), Not(HasSubstr("\033"))));

  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  ASSERT_TRUE(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
  ASSERT_EQ(shell(std::string("TERM=xterm rubble bake art -o out 2>") + ptsname(terminal)).status, 0);
  std::string shown;
  for (char letter = 0; ::read(terminal, &letter, 1) == 1;) shown += letter;
  close(terminal);
  EXPECT_THAT(shown, AllOf(HasSubstr("###] 3/3"), HasSubstr("3 cached"), Not(HasSubstr("a.obj"))));
}

}  // namespace
}  // namespace rubble::testing
