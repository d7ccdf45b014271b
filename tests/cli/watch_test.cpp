#include <csignal>

#include "sandbox.h"

namespace rubble::testing {
namespace {

class Watch : public Sandbox {
 protected:
  Watch() {
    write("rubble.json", R"({"chunks": 3})");
    write_textured_box("art/t");
  }

  /// Runs a command after the first bundle is written and before its pass ends: the pass waits to write to a pipe.
  void during_the_first_pass(const std::string& command) {
    ASSERT_EQ(shell("touch -t 200001010000 rubble.json art/* && mkfifo report").status, 0);
    start("bake art -o out --watch --report report");
    ASSERT_TRUE(eventually([&] { return exists("out/t.rubble"); }));
    ASSERT_EQ(shell(command + " && cat report && rm report").status, 0);
  }

  bool bundle_holds(const std::string& bytes) const { return read("out/t.rubble").find(bytes) != std::string::npos; }
};

TEST_F(Watch, BakesWhatChangesAndOutlivesMistakes) {
  write_box("art/a.obj", 1);
  write_box("art/props/b.OBJ", 2);
  write_box("art/props/old/c d.obj", 3);
  const auto has_chunks = [&](const std::string& bundle, size_t count) {
    return eventually([&] { return exists(bundle) && inspect(bundle + " --table chunks").size() == count; });
  };
  const auto has_said = [&](const std::string& words) {
    return eventually([&] { return read("log").find(words) != std::string::npos; });
  };
  start("bake art -o out --watch --force --report report.json");
  ASSERT_TRUE(has_said("Watching"));
  const auto baked_at = std::filesystem::last_write_time(path("out/a.rubble"));

  write_png("art/t.png", 1);
  EXPECT_TRUE(eventually([&] { return read("out/t.rubble").find(read("art/t.png")) != std::string::npos; }));
  write("art/props/rubble.json", R"({"chunk": 4})");
  EXPECT_TRUE(has_said("unknown key"));
  write("art/props/rubble.json", R"({"chunks": 4})");
  EXPECT_TRUE(has_chunks("out/props/b.rubble", 4));
  std::filesystem::remove(path("out/props/b.rubble"));
  EXPECT_TRUE(has_chunks("out/props/b.rubble", 4));
  write_box("art/new/n.obj");
  EXPECT_TRUE(has_chunks("out/new/n.rubble", 3));
  EXPECT_TRUE(eventually([&] { return Json::parse(read("report.json"))["models"].size() == 5; }));

  EXPECT_TRUE(std::filesystem::last_write_time(path("out/a.rubble")) == baked_at);
  EXPECT_EQ(stop(SIGINT).status, status_after(SIGINT));
}

TEST_F(Watch, RestoresABundleRemovedDuringAPass) {
  during_the_first_pass("rm out/t.rubble");
  EXPECT_TRUE(eventually([&] { return exists("out/t.rubble"); }));
}

TEST_F(Watch, SeesATextureRemovedDuringAPass) {
  const std::string texture = read("art/t.png");
  during_the_first_pass("cp out/t.rubble first && rm art/t.png");
  EXPECT_THAT(read("first"), HasSubstr(texture));
  EXPECT_TRUE(eventually([&] { return !bundle_holds(texture); }));
}

TEST_F(Watch, SeesAnOldTextureMovedInDuringAPass) {
  write_png("art/other.png", 1);
  during_the_first_pass("mv art/other.png art/t.png");
  EXPECT_TRUE(eventually([&] { return bundle_holds(read("art/t.png")); }));
}

TEST_F(Watch, SeesSettingsRemovedDuringAPass) {
  write("art/t.obj.rubble.json", R"({"chunks": 5})");
  during_the_first_pass("rm art/t.obj.rubble.json");
  EXPECT_TRUE(eventually([&] { return inspect("out/t.rubble --table chunks").size() == 3; }));
}

TEST_F(Watch, FollowsATwinThatComesAndGoes) {
  write_box("art/hut_B.obj", 2, "hut_B");
  start("bake art/hut_B.obj -o hut.rubble --chunks 2 --watch");
  ASSERT_TRUE(eventually([&] { return exists("hut.rubble"); }));
  const std::string alone = read("hut.rubble");
  write_box("art/hut_A.obj");
  EXPECT_TRUE(eventually([&] { return read("hut.rubble") != alone; }));
  shell("rm art/hut_A.obj");
  EXPECT_TRUE(eventually([&] { return read("hut.rubble") == alone; }));
}

}  // namespace
}  // namespace rubble::testing
