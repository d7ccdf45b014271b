#include <random>

#include "import/import_fixture.h"
#include "import/samples.h"

namespace rubble {
namespace {

struct Sample {
  std::string extension;
  std::string bytes;
  bool is_text;
  bool has_names;
};

class EveryFormat : public ImportTest {
 protected:
  EveryFormat() { write("box.bin", gltf.buffer); }

  const samples::Gltf gltf;
  const std::string old_fbx = samples::fbx6(samples::fbx6_node("Wall_B_M050", "Mesh", "", samples::fbx6_mesh()), "");
  const std::vector<Sample> boxes{{"glb", gltf.glb(), false, true},
                                  {"gltf", gltf.text("box.bin"), true, true},
                                  {"obj", samples::obj(), true, true},
                                  {"fbx", samples::fbx({{"Wall_B_M050"}}), true, true},
                                  {"fbx", samples::binary_fbx(samples::fbx({{"Wall_B_M050"}})), false, true},
                                  {"fbx", samples::binary_fbx(samples::fbx({{"Wall_B_M050"}}), true), false, true},
                                  {"fbx", old_fbx, true, true},
                                  {"fbx", samples::binary_fbx(old_fbx), false, true},
                                  {"dae", samples::collada(), true, true},
                                  {"stl", samples::text_stl(""), true, false},
                                  {"stl", samples::binary_stl(), false, false},
                                  {"ply", samples::text_ply(), true, false},
                                  {"ply", samples::binary_ply(false), false, false},
                                  {"ply", samples::binary_ply(true), false, false},
                                  {"off", samples::off(), true, false}};
};

TEST_F(EveryFormat, GivesTheSameBoxAndName) {
  for (const Sample& box : boxes) {
    SCOPED_TRACE(box.extension);
    std::string upper = box.extension;
    for (char& c : upper) c = static_cast<char>(std::toupper(c));
    const Scene scene = read((box.has_names ? "Mur brisé 壁 100%." : "Wall_B_M050.") + upper, box.bytes);
    expect_box(scene);
    EXPECT_THAT(paths_of(scene), ElementsAre("Wall_B_M050"));
    EXPECT_EQ(scene.meshes[0].positions.size(), 8);
    EXPECT_THAT(warnings(), IsEmpty());
    EXPECT_TRUE(is_model_file("a." + upper));
  }
}

TEST_F(EveryFormat, TextIsReadHoweverItWasSaved) {
  for (const Sample& box : boxes) {
    if (!box.is_text) continue;
    for (const std::string& text :
         {"\xef\xbb\xbf" + box.bytes, samples::as_utf16(box.bytes), samples::replaced(box.bytes, "\n", "\r\n"),
          samples::replaced(box.bytes, "\n", "\r"), "\n" + box.bytes + "\n\n"}) {
      SCOPED_TRACE(box.extension + ": " + testing::PrintToString(text.substr(0, 30)));
      const Scene scene = read("a." + box.extension, text);
      expect_box(scene);
      EXPECT_THAT(paths_of(scene), ElementsAre(box.has_names ? "Wall_B_M050" : "a"));
    }
  }
}

TEST_F(EveryFormat, KeepsDoublePrecisionFarFromTheOrigin) {
  const auto moved = [](const std::string& text, const std::string& before, const std::string& zero,
                        const std::string& one) {
    return samples::replaced(samples::replaced(text, before + zero, before + "5000000.1 "), before + one,
                             before + "5000000.4 ");
  };
  const std::string far =
      "5000000.1,0,0,5000000.4,0,0,5000000.1,3,0,5000000.4,3,0,5000000.1,0,2,5000000.4,0,2,5000000.1,3,2,5000000.4,3,2";
  const std::string fbx =
      samples::replaced(samples::fbx({{"Wall"}}), "0,0,0,1,0,0,0,3,0,1,3,0,0,0,2,1,0,2,0,3,2,1,3,2", far);
  const std::string placed = samples::fbx({{"Wall", samples::fbx_vector("Lcl Translation", "5000000.1,0,0") +
                                                        samples::fbx_vector("Lcl Scaling", "0.3,1,1")}});
  for (const auto& [name, bytes] : {std::pair{"a.stl", moved(samples::text_stl("a"), "vertex ", "0.0 ", "1.0 ")},
                                    {"a.obj", moved(samples::obj(), "v ", "0.0 ", "1.0 ")},
                                    {"a.ply", moved(samples::text_ply(), "\n", "0.0 ", "1.0 ")},
                                    {"a.fbx", fbx},
                                    {"b.fbx", samples::binary_fbx(fbx)},
                                    {"c.fbx", placed}}) {
    const Bounds bounds = measure(read(name, bytes)).bounds;
    EXPECT_NEAR(bounds.low.x, 5000000.1, 1e-8) << name;
    EXPECT_NEAR(bounds.size().x, 0.3, 1e-8) << name;
  }
}

TEST_F(EveryFormat, AModelsOwnUpAxisOverrulesItsFile) {
  const std::string z_up = samples::fbx_setting("UnitScaleFactor", 100) + samples::fbx_setting("UpAxis", 2) +
                           samples::fbx_setting("FrontAxis", 1) + samples::fbx_setting("FrontAxisSign", -1);
  for (const auto& [name, bytes] : {std::pair{"a.fbx", samples::fbx({{"Wall"}}, z_up)},
                                    {"b.fbx", samples::fbx({{"Wall"}})},
                                    {"a.dae", samples::collada("<up_axis>Z_UP</up_axis>")},
                                    {"b.dae", samples::collada()}}) {
    SCOPED_TRACE(name);
    expect_box(read(name, bytes, {.own_z_up = false}));
    expect_box(read(name, bytes, {.own_z_up = true}), {0, 0, -3}, {1, 2, 0});
  }
}

// OBJ is left out: it has no count or end marker, so a cut between two faces can leave a valid file.
TEST_F(EveryFormat, NoPrefixGivesAnotherModel) {
  for (const Sample& box : boxes) {
    if (box.extension == "obj") continue;
    const double volume = measure(read("a." + box.extension, box.bytes)).volume;
    for (size_t size = 0; size < box.bytes.size(); size += 1 + box.bytes.size() / 200) {
      if (refusal("a." + box.extension, box.bytes.substr(0, size)) != "accepted") continue;
      ASSERT_EQ(measure(read("a." + box.extension, box.bytes.substr(0, size))).volume, volume)
          << box.extension << " cut at " << size;
    }
  }
}

TEST_F(EveryFormat, RubblesOwnReadersSurviveChangedBytes) {
  for (const Sample& box : boxes) {
    if (box.extension == "dae" || box.extension == "off") continue;
    for (uint32_t seed = 0; seed < 200; ++seed) {
      std::mt19937 random(seed);
      std::string bytes = box.bytes;
      const size_t at = random() % bytes.size();
      bytes[at] = seed % 2 == 0 ? static_cast<char>(random()) : "0123456789-"[random() % 11];
      if (refusal("a." + box.extension, bytes) != "accepted") continue;
      ASSERT_TRUE(std::isfinite(measure(read("a." + box.extension, bytes)).area)) << box.extension << " seed " << seed;
    }
  }
}

TEST_F(EveryFormat, WhatStandsInForAModelIsNamed) {
  for (const Sample& box : boxes) {
    const std::string name = "a." + box.extension;
    EXPECT_THAT(refusal(name, ""), HasSubstr("empty"));
    EXPECT_THAT(refusal(name, std::string(500, '\0')), HasSubstr("only zeros"));
    EXPECT_THAT(refusal(name, "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"), HasSubstr("LFS"));
    EXPECT_THAT(refusal(name, "<!DOCTYPE html><html></html>"), HasSubstr("web page"));
    EXPECT_NE(refusal(name, samples::png()), "accepted") << name;
  }
  EXPECT_THAT(refusal("a.max", "something else"), HasSubstr("no format that can be read"));
}

TEST_F(EveryFormat, ASignatureOutranksTheExtension) {
  expect_box(read("a.gltf", gltf.glb()));
  expect_box(read("a.obj", samples::binary_ply(false)));
}

TEST_F(EveryFormat, OptionsScaleAndTurnWhatDoesNotSay) {
  expect_box(read("a.stl", samples::binary_stl(), {.scale = 2, .z_up = true}), {0, 0, -6}, {2, 4, 0});
  expect_box(read("a.glb", gltf.glb(), {.scale = 2, .z_up = true}), {}, {2, 6, 4});
}

TEST(ModelFiles, AreToldFromTheirCompanions) {
  for (const char* name : {"a.mtl", "a.bin", "a.png", "a.blend", "a.xml", "a.glb.rubble.json", "._a.obj", "obj"}) {
    EXPECT_FALSE(is_model_file(name)) << name;
  }
}

}  // namespace
}  // namespace rubble
