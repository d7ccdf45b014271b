#include <algorithm>

#include "sandbox.h"

namespace rubble::testing {
namespace {

class Windows : public Sandbox {
 protected:
  void SetUp() override {
    if (!is_under_wine()) GTEST_SKIP() << "scripts/test-windows runs this";
  }

  /// Wine's drive Z: is the whole file system.
  std::string on_drive(const std::string& name) const {
    std::string text = "Z:" + path(name).string();
    std::ranges::replace(text, '/', '\\');
    return "'" + text + "'";
  }

  Names inputs_of(const std::string& arguments) {
    const Json report = report_of(arguments + " --chunks 2");
    Names inputs;
    for (const Json& model : report.at("models")) inputs.push_back(model.at("input"));
    return inputs;
  }
};

TEST_F(Windows, BakesTheBytesThatLinuxDoes) {
  for (const std::string asset : {"wall.glb", "cottage.glb", "pane.glb"}) copy_asset(asset, "art/" + asset);
  write_textured_box("art/props/box");
  write("art/pyramid.off", "OFF\n4 4 0\n0 0 0\n1.1 0 0\n0 1.2 0\n0 0 1.3\n3 0 2 1\n3 0 1 3\n3 0 3 2\n3 1 2 3\n");
  for (const std::string flags : {"--textures reference", "--preset building --chunks 60"}) {
    ASSERT_EQ(shell("'" RUBBLE_EXECUTABLE "' bake art -o linux " + flags).status, 0);
    const Ended ended = rubble("bake art -o windows --threads 2 " + flags);
    ASSERT_EQ(ended.status, 0) << ended.err;
    ASSERT_EQ(visible_files("windows").size(), 5);
    for (const std::string& bundle : visible_files("linux"))
      EXPECT_TRUE(read("windows/" + bundle) == read("linux/" + bundle)) << bundle << " " << flags;
  }
}

TEST_F(Windows, TakesDrivesAndBackslashes) {
  write_textured_box("art/props/a");
  write_box("art/old/b.obj");
  const std::string flags = " --chunks 3 --exclude 'old\\*' --depfile d --textures reference";
  ASSERT_EQ(rubble("bake " + on_drive("art/") + " -o " + on_drive("out") + flags).status, 0);
  EXPECT_THAT(visible_files("out"), ElementsAre("props/a.rubble"));
  EXPECT_THAT(read("out/props/a.rubble"), HasSubstr("../../art/props/a.png"));
  EXPECT_THAT(read("d"), HasSubstr("  Z:" + path("art/props/a.png").string()));
  EXPECT_THAT(statuses_of("bake 'ART\\' -o '.\\out\\'" + flags), ElementsAre("cached"));
}

TEST_F(Windows, ExpandsWildcards) {
  for (const std::string name : {"a.obj", "[b].OBJ", ".hidden.obj", "c.objx", "one/d.obj", "two/e.obj"})
    write_box(name);
  EXPECT_THAT(inputs_of("bake '*.obj' -o out"), ElementsAre("[b].OBJ", "a.obj"));
  EXPECT_THAT(inputs_of("bake '[b]*' 't?o\\*.obj' -o out"), ElementsAre("[b].OBJ", "two/e.obj"));
  EXPECT_THAT(inputs_of("bake . -o out --include '*e.obj'"), ElementsAre("./two/e.obj"));
  EXPECT_THAT(rubble("validate 'out\\*\\*.rubble'").err, HasSubstr("out/two/e.rubble is valid"));
  EXPECT_EQ(rubble("bake '*.fbx'").status, 1);
}

TEST_F(Windows, OutputsThatDifferOnlyInCaseCollide) {
  write_box("art/wall.obj");
  copy_asset("wall.glb", "art/Wall.glb");
  EXPECT_THAT(statuses_of("bake art -o out", 1), ElementsAre("failed", "failed"));
}

TEST_F(Windows, AShareIsJudgedLikeAnyOtherPlace) {
  // Wine takes this folder for the share \\mock\art, so no network is involved.
  const std::filesystem::path shares = std::filesystem::path(std::getenv("WINEPREFIX")) / "dosdevices/unc/mock";
  write_textured_box("share/kit/a");
  std::filesystem::remove_all(shares);
  std::filesystem::create_directories(shares);
  std::filesystem::create_directory_symlink(path("share"), shares / "art");
  write_box("upload/a.obj");
  write("upload/a.obj", "mtllib \\\\mock\\art\\kit\\a.mtl\nusemtl Stone\n" + read("upload/a.obj"));
  const Ended ended = rubble("bake upload/a.obj --chunks 2");
  EXPECT_EQ(ended.status, 1);
  EXPECT_THAT(ended.err, HasSubstr("--root"));

  write("upload/a.mtl", "newmtl Stone\nmap_Kd \\\\mock\\art\\kit\\a.png\n");
  EXPECT_THAT(rubble("bake upload/a.obj --chunks 2").err, HasSubstr("[texture-missing]"));
  EXPECT_EQ(rubble("bake '\\\\mock\\art\\kit\\a.obj' -o a.rubble --chunks 2 --strict").status, 0);
  std::filesystem::remove_all(shares);
}

TEST_F(Windows, ReadsUtf16AndWindows1252) {
  write_box("a.obj", 2, "T\xfcr\x80");
  write("rubble.json", std::string("\xff\xfe{\0}\0", 6));
  ASSERT_EQ(rubble("bake a.obj --chunks 2").status, 0);
  EXPECT_THAT(read("a.rubble"), HasSubstr("T\u00fcr\u20ac"));
}

TEST_F(Windows, WritesToNul) {
  write_box("a.obj");
  EXPECT_EQ(rubble("bake a.obj --chunks 2 --report NUL").status, 0);
  EXPECT_THAT(visible_files("."), ElementsAre("a.obj", "a.rubble"));
}

}  // namespace
}  // namespace rubble::testing
