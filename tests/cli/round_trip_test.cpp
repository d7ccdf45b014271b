#include <cstring>
#include <set>

#include "import/image_samples.h"
#include "sandbox.h"

namespace rubble::testing {
namespace {

class RoundTrip : public Sandbox {
 protected:
  Json fracture_to_json(const std::string& arguments) {
    const Ended ended = rubble("fracture -o seen.glb " + arguments);
    EXPECT_EQ(ended.status, 0) << ended.err;
    const std::string glb = read("seen.glb");
    uint32_t size = 0;
    std::memcpy(&size, &glb.at(12), sizeof size);
    return Json::parse(glb.substr(20, size));
  }

  std::set<std::string> materials_of(const std::string& arguments) {
    std::set<std::string> names;
    const Json gltf = fracture_to_json(arguments);
    for (const Json& material : gltf["materials"]) names.insert(material["name"].get<std::string>());
    return names;
  }
};

TEST_F(RoundTrip, BreakingOurOwnOutputAddsNoMaterial) {
  write_textured_box("a");
  for (const std::string look : {"", "--interior textured --hollow 0.2", "--config red.json", "--config tile.json"}) {
    write("red.json", R"({"interior": {"colour": "#ff0000"}})");
    write("tile.json", R"({"interior": {"texture": "a.png"}})");
    const std::set<std::string> first = materials_of("a.obj --chunks 3 " + look);
    for (const std::string output : {"once.glb ", "once.obj "}) {
      const std::string with_look = output + look;
      ASSERT_EQ(rubble("fracture a.obj --chunks 3 -o " + with_look).status, 0);
      EXPECT_EQ(materials_of(with_look + " --chunks 20"), first) << with_look;
    }
  }
}

TEST_F(RoundTrip, AnotherLookOrAnArtistsInteriorStillGetsItsOwn) {
  write_textured_box("a");
  rubble("fracture a.obj --chunks 3 -o once.glb");
  EXPECT_THAT(materials_of("once.glb --chunks 20 --interior textured"), ::testing::Contains("Stone_Interior_2"));
  write("b.obj", "usemtl Wall_Interior\n" + read("a.obj").substr(read("a.obj").find("\no ") + 1));
  EXPECT_THAT(materials_of("b.obj --chunks 3"), ElementsAre("Wall_Interior", "Wall_Interior_Interior"));
}

TEST_F(RoundTrip, DdsAndKtx2ReachEveryOutput) {
  write_textured_box("a");
  for (const auto& [name, bytes, extension] :
       {std::tuple<std::string, std::string, std::string>{"b.dds", samples::dds(), "MSFT_texture_dds"},
        {"b.ktx2", samples::ktx2(), "KHR_texture_basisu"}}) {
    write(name, bytes);
    write("a.mtl", "newmtl Stone\nmap_Kd " + name + "\n");
    EXPECT_THAT(rubble("bake a.obj --chunks 2 --strict").err, HasSubstr("[texture-not-decoded]"));
    EXPECT_EQ(rubble("validate a.rubble").status, 0);
    EXPECT_THAT(rubble("preview a.rubble -o shown.png --width 16 --height 16").err, HasSubstr(name));
    rubble("export a.rubble -o once.obj");
    EXPECT_EQ(read("once_" + name), bytes);
    EXPECT_THAT(read("once.mtl"), HasSubstr("map_Kd once_" + name));

    rubble("export a.rubble -o once.glb");
    Json gltf = fracture_to_json("once.glb --chunks 4");
    EXPECT_THAT(read("seen.glb"), HasSubstr(bytes));
    EXPECT_EQ(gltf["extensionsUsed"], Json::array({extension}));
    EXPECT_EQ(gltf["images"][gltf["textures"][0]["source"].get<size_t>()]["mimeType"], "image/png");
    gltf = fracture_to_json("a.obj --chunks 2 --textures reference");
    EXPECT_EQ(gltf["images"][gltf["textures"][0]["extensions"][extension]["source"].get<size_t>()]["uri"], name);
  }
}

}  // namespace
}  // namespace rubble::testing
