#include <thread>

#include "images/pixels.h"
#include "import/image_samples.h"
#include "sandbox.h"

namespace rubble::testing {
namespace {

using ::testing::Each;
using ::testing::MatchesRegex;
using ::testing::SizeIs;

/// Three models at three depths, whose images have different names and the same content.
class SharedTextures : public Sandbox {
 protected:
  SharedTextures() {
    write("art/rubble.json", R"({"chunks": 2, "textures": "shared"})");
    for (const char* stem : {"art/a", "art/props/b", "art/props/old/c"}) write_textured_box(stem);
  }

  std::string only_texture() const {
    const Names names = visible_files("out/textures");
    EXPECT_THAT(names, SizeIs(1));
    return "out/textures/" + names.at(0);
  }

  Names orphans(const std::string& flags = "") { return report_of("bake art -o out " + flags)["orphans"]; }
};

TEST_F(SharedTextures, EachImageIsWrittenOnceAndEveryCommandFindsIt) {
  ASSERT_EQ(rubble("bake art -o out").status, 0);
  const std::string texture = only_texture();
  EXPECT_THAT(texture, MatchesRegex("out/textures/rubble_[0-9a-f]{16}\\.png"));
  EXPECT_TRUE(read(texture) == read("art/a.png"));
  const std::string deep = "out/props/old/c.rubble";
  const Json image = inspect(deep + " --table images").at(0);
  EXPECT_EQ(image["path"], "../../" + texture.substr(4));
  EXPECT_EQ(image["bytes"], 0);

  ASSERT_EQ(rubble("bake art -o embedded --textures embed").status, 0);
  const std::string twin = "embedded/props/old/c.rubble", view = " --width 32 --height 32 -o ";
  EXPECT_EQ(inspect(deep + " --table colours"), inspect(twin + " --table colours"));
  EXPECT_THAT(rubble("preview " + deep + view + "shared.png").err, Not(HasSubstr("warning")));
  ASSERT_EQ(rubble("preview " + twin + view + "embedded.png").status, 0);
  EXPECT_TRUE(read("shared.png") == read("embedded.png"));
  ASSERT_EQ(rubble("export " + deep + " -o c.glb").status, 0);
  EXPECT_THAT(read("c.glb"), HasSubstr("\"uri\":\"" + texture + "\""));

  EXPECT_EQ(shell("cd out/props/old && rubble validate c.rubble ../../a.rubble").status, 0);
  write_png(texture, 1);
  EXPECT_THAT(rubble("validate " + deep).err, HasSubstr("has changed"));
  std::filesystem::remove(path(texture));
  const Ended ended = rubble("validate " + deep);
  EXPECT_EQ(ended.status, 1);
  EXPECT_THAT(ended.err, HasSubstr("is not there"));
}

TEST_F(SharedTextures, EveryCommandThatNeedsOneSaysWhenItHasChangedOrIsGone) {
  ASSERT_EQ(rubble("bake art -o out").status, 0);
  const std::string texture = only_texture();
  const auto count_warnings = [&] {
    const Names commands{"export out/a.rubble -o a.glb", "inspect out/a.rubble --table colours",
                         "preview out/a.rubble --width 32 --height 32 -o a.png"};
    return std::ranges::count_if(commands, [&](const std::string& command) {
      return rubble(command).err.find("[texture-missing]") != std::string::npos;
    });
  };
  EXPECT_EQ(count_warnings(), 0);
  write_png(texture, 1);
  EXPECT_EQ(count_warnings(), 3);
  std::filesystem::remove(path(texture));
  EXPECT_EQ(count_warnings(), 3);
}

TEST_F(SharedTextures, ConvertedImagesAndBuiltInInteriorsAreSharedToo) {
  write("art/a.mtl", "newmtl Stone\nmap_Kd a.tga\n");
  write("art/a.tga", samples::grey_images_to_convert()["plain.tga"]);
  ASSERT_EQ(rubble("bake art -o out --interior textured").status, 0);
  EXPECT_THAT(visible_files("out/textures"), SizeIs(4));
  const Json images = inspect("out/a.rubble --table images");
  EXPECT_THAT(images, SizeIs(3));
  for (const Json& image : images) EXPECT_TRUE(exists("out/" + image["path"].get<std::string>())) << image;
}

TEST_F(SharedTextures, FractureLinksToThem) {
  ASSERT_EQ(rubble("fracture art -o out").status, 0);
  ASSERT_EQ(rubble("fracture art -o out --format obj").status, 0);
  const std::string way = "../" + only_texture().substr(4);
  EXPECT_THAT(read("out/props/b.glb"), HasSubstr("\"uri\":\"" + way + "\""));
  EXPECT_THAT(read("out/props/b.mtl"), HasSubstr("map_Kd " + way + "\n"));
  // The output then has its own input among its textures.
  EXPECT_EQ(rubble("bake out/a.glb --keep-parts --textures shared --strict").status, 0);
}

TEST_F(SharedTextures, OneThatIsLostOrDamagedIsWrittenAgainAndOneThatIsWholeIsLeftAlone) {
  const std::string bake = "bake art -o out --threads 1";
  ASSERT_EQ(rubble(bake).status, 0);
  const std::string texture = only_texture();
  for (const std::string change : {"rm ", "printf x >> ", ": > "}) {
    shell(change + texture);
    EXPECT_THAT(statuses_of(bake), ElementsAre("baked", "cached", "cached")) << change;
    EXPECT_TRUE(read(texture) == read("art/a.png")) << change;
  }
  shell("touch -t 200001010000 " + texture);
  const auto date = std::filesystem::last_write_time(path(texture));
  EXPECT_THAT(statuses_of(bake + " --force"), Each("baked"));
  EXPECT_TRUE(std::filesystem::last_write_time(path(texture)) == date);

  // The bundle names its textures from where it lies in the output folder.
  EXPECT_THAT(statuses_of("bake art/props/b.obj -o out/props/b.rubble"), ElementsAre("baked"));
  EXPECT_THAT(visible_files("out/props/textures"), SizeIs(1));
}

TEST_F(SharedTextures, OneThatNoOutputUsesIsAnOrphan) {
  write_png("art/a.png", 1);
  write_png("out/textures/mine.png", 2);
  EXPECT_THAT(orphans(), IsEmpty());
  const std::string old = "out/" + inspect("out/a.rubble --table images")[0]["path"].get<std::string>();
  ASSERT_EQ(rubble("bake art/a.obj -o out/unity.bytes").status, 0);
  write_png("art/a.png", 200);
  EXPECT_THAT(orphans(), IsEmpty()) << "another run's output uses it";
  std::filesystem::remove(path("out/unity.bytes"));
  EXPECT_THAT(orphans(), ElementsAre(old));
  EXPECT_THAT(orphans("--include b.obj"), ElementsAre(old));
  EXPECT_THAT(orphans("--shard 1/2"), IsEmpty());
  std::filesystem::remove_all(path("out/.rubble-cache"));
  EXPECT_THAT(orphans("--include b.obj"), IsEmpty()) << "nothing says what a.rubble uses";

  write_png("art/a.png", 1);
  EXPECT_THAT(orphans(), IsEmpty());
  std::filesystem::remove(path("art/a.obj"));
  EXPECT_THAT(orphans(), ElementsAre("out/a.rubble", old));
}

TEST_F(SharedTextures, ShardsAndRunsAtOnceGiveWhatOneRunDoes) {
  ASSERT_EQ(rubble("bake art -o alone").status, 0);
  const Ended ended = shell(
      "for flags in '--shard 1/2' '--shard 2/2' --force; do rubble bake art -o out -q $flags || echo failed & done; "
      "wait");
  EXPECT_EQ(ended.out + ended.err, "");
  EXPECT_TRUE(tree("out") == tree("alone"));
}

TEST_F(SharedTextures, MakeWritesOneAgain) {
  write("Makefile",
        "all: out/a.rubble out/props/b.rubble\n"
        "out/%.rubble: art/%.obj\n\t@rubble bake $< --base art -o out/ --depfile $@.d -q && echo $*\n"
        "-include out/a.rubble.d out/props/b.rubble.d\n");
  EXPECT_EQ(shell("make -s").out, "a\nprops/b\n");
  EXPECT_EQ(shell("make -s").out, "");
  const std::string texture = only_texture();
  for (const std::string change : {"rm ", "printf x >> "}) {
    // Time stamps are coarser than the clock.
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    shell(change + texture);
    EXPECT_THAT(shell("make -s").out, HasSubstr("a\n")) << change;
    EXPECT_TRUE(read(texture) == read("art/a.png")) << change;
    EXPECT_EQ(shell("make -s").out, "") << change;
  }
}

TEST_F(SharedTextures, AWatchWritesOneAgain) {
  start("bake art -o out --watch");
  ASSERT_TRUE(eventually([&] { return read("log").find("Watching") != std::string::npos; }));
  const std::string texture = only_texture();
  for (const std::string change : {"rm ", "printf x >> "}) {
    shell(change + texture);
    EXPECT_TRUE(eventually([&] { return read(texture) == read("art/a.png"); })) << change;
  }
}

TEST_F(SharedTextures, NothingElseAboveABundleMayBeRead) {
  write("art/props/old/c.mtl", "newmtl Stone\nmap_Kd ../../textures/plain.png\n");
  write_png("art/textures/plain.png", 3);
  ASSERT_EQ(rubble("bake art -o out").status, 0);
  const std::string view = " --width 16 --height 16 -o view.png";
  EXPECT_THAT(rubble("preview out/props/b.rubble --root out/props" + view).err, HasSubstr("--root"));
  ASSERT_EQ(shell("rubble bake art/props/old/c.obj --textures reference && rm art/rubble.json").status, 0);
  EXPECT_THAT(rubble("preview art/props/old/c.rubble" + view).err, HasSubstr("--root"));
}

TEST_F(SharedTextures, NoBundleIsWrittenWithoutThem) {
  write("out/textures", "a file in the folder's place");
  EXPECT_EQ(rubble("bake art -o out").status, 3);
  EXPECT_THAT(visible_files("out"), ElementsAre("textures"));
  if (is_under_wine()) return;
  const Ended ended = rubble("bake art/a.obj -o /dev/null");
  EXPECT_EQ(ended.status, 2);
  EXPECT_THAT(ended.err, HasSubstr("needs a folder"));
}

TEST_F(SharedTextures, AnAtlasGivesTheSameColoursInABatchAsAlone) {
  Pixels atlas{16, 16};
  for (uint32_t byte = 0; byte < 1024; ++byte) atlas.rgba.push_back(byte % 4 == 3 ? 255 : byte * 7 % 251);
  const std::vector<uint8_t> png = encode_png(atlas);
  for (const char* name : {"art/a.png", "art/props/b.png", "art/props/old/c.png"})
    write(name, {png.begin(), png.end()});
  ASSERT_EQ(rubble("bake art -o out").status, 0);
  for (const char* model : {"a", "props/b", "props/old/c"})
    ASSERT_EQ(rubble(std::string("bake --base art -o alone/ art/") + model + ".obj").status, 0);
  EXPECT_TRUE(tree("out") == tree("alone"));
}

}  // namespace
}  // namespace rubble::testing
