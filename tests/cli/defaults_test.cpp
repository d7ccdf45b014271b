#include "sandbox.h"

namespace rubble::testing {
namespace {

using Defaults = Sandbox;

TEST_F(Defaults, ATwinFileOfAnyFormatMakesAVariantAndTheCacheAndMakeFollow) {
  write_box("art/hut_B_red.obj", 2, "hut_B_red");
  write("Makefile", "a.rubble: art/hut_B_red.obj\n\trubble bake $< -o $@ --chunks 2 --depfile a.d\n-include a.d\n");
  const auto is_breakable_after = [&](const std::string& change) {
    // The next change must get a later time than the bundle.
    EXPECT_EQ(shell("sleep 0.02 && " + change + " && sleep 0.02 && make && make -q").status, 0) << change;
    return inspect("a.rubble")["chunks"][0]["bullet"] == true;
  };
  EXPECT_TRUE(is_breakable_after("touch art/hut_A_red.txt"));
  EXPECT_FALSE(is_breakable_after("touch art/hut_A_red.FBX"));
  EXPECT_THAT(rubble("bake art/hut_B_red.obj --chunks 2").err, HasSubstr("[variant-name]"));
  EXPECT_TRUE(is_breakable_after("rm art/hut_A_red.FBX"));
}

TEST_F(Defaults, ALossFailsTheModelUnlessItIsAllowedAlsoWhenCached) {
  write_box("a.obj");
  write("a.obj", read("a.obj") + "o Roof\nv 0 2 0\nv 1 2 0\nv 0 2 1\nv 0 3 0\nf 9 10 11\nf 9 1");
  const auto expect_failure = [&] {
    const Ended ended = rubble("bake a.obj --chunks 2 --quiet");
    EXPECT_EQ(ended.status, 1);
    EXPECT_THAT(ended.err, HasSubstr("--allow cut-short"));
  };
  expect_failure();
  EXPECT_FALSE(exists("a.rubble"));
  EXPECT_THAT(statuses_of("bake a.obj --chunks 2 --allow cut-short"), ElementsAre("baked"));
  expect_failure();
  write("rubble.json", R"({"allow": ["cut-short"]})");
  EXPECT_THAT(statuses_of("bake a.obj --chunks 2"), ElementsAre("cached"));
}

TEST_F(Defaults, OnlyAModelsOwnFileOverrulesItsUpAxis) {
  copy_asset("wall.glb", "a.glb");
  const auto summary = [&] { return rubble("bake a.glb --chunks 2").err; };
  write("rubble.json", R"({"up": "z"})");
  EXPECT_THAT(summary(), AllOf(HasSubstr("4 x 3 x 0.3 m"), HasSubstr("[up-ignored]")));
  write("a.glb.rubble.json", R"({"up": "z"})");
  EXPECT_THAT(summary(), AllOf(HasSubstr("4 x 0.3 x 3 m"), Not(HasSubstr("[up-ignored]"))));
  EXPECT_THAT(rubble("bake a.glb --chunks 2 --up y").err, HasSubstr("4 x 3 x 0.3 m"));
  write("a.glb.rubble.json", R"({"up": "y"})");
  EXPECT_THAT(summary(), HasSubstr("4 x 3 x 0.3 m"));
}

TEST_F(Defaults, ASitesRowWithAnErrorCellIsRefused) {
  write_box("a.obj");
  write("sites.csv", "name,x,y,z\nleft,#DIV/0!,0.5,0.5\nright,1.5,0.5,0.5\n");
  const Ended ended = rubble("bake a.obj --sites sites.csv");
  EXPECT_EQ(ended.status, 2);
  EXPECT_THAT(ended.err, HasSubstr("sites.csv:2: a cell holds the error #DIV/0!"));
}

}  // namespace
}  // namespace rubble::testing
