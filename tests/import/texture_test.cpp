#include <sys/stat.h>
#include <webp/encode.h>

#include "import/image_samples.h"
#include "import/import_fixture.h"
#include "import/samples.h"

namespace rubble {
namespace {

class Textures : public ImportTest {
 protected:
  Scene read_with(const std::string& mtl) {
    write("models/a.mtl", "newmtl Brick\n" + mtl + "\n");
    return read("models/a.obj", "mtllib a.mtl\nusemtl Brick\n" + samples::obj());
  }

  /// The pixels of the texture at a place in the material's JSON.
  static std::vector<uint8_t> pixels_at(const Scene& scene, const std::string& place) {
    const size_t texture = material_of(scene).at(Json::json_pointer(place + "/index"));
    return decode_image(scene.images[scene.textures[texture].image].bytes).value_or(Pixels{}).rgba;
  }
};

TEST_F(Textures, APngKeepsItsBytesAndIsStoredOnce) {
  write("models/maps/old brick.png", samples::png());
  const Scene scene = read_with("map_Kd -s 2 4 1 -clamp on maps\\old brick.png\nmap_Ke ./maps/old brick.png");
  ASSERT_EQ(scene.images.size(), 1);
  EXPECT_EQ(samples::bytes_of(scene.images[0].bytes), samples::png());
  EXPECT_EQ(scene.images[0].path, "maps/old brick.png");
  EXPECT_EQ(scene.textures[0].wrap_t, 33071);
  EXPECT_EQ(material_of(scene)["pbrMetallicRoughness"]["baseColorTexture"]["extensions"]["KHR_texture_transform"],
            Json::parse(R"({"offset": [0, -3], "scale": [2, 4]})"));
}

TEST_F(Textures, AreFoundWhereKitsKeepThem) {
  for (const auto& [named, stored] : {std::pair{"/Users/art/maps/a.png", "maps/a.png"},
                                      {"D:\\art\\b.png", "Textures/B.png"},
                                      {"c.png", "../textures/c.png"},
                                      {"file:///C:/art/d%20e.png", "d e.png"},
                                      {"f.psd", "f.png"}}) {
    write(std::string("models/") + stored, samples::png());
    EXPECT_EQ(read_with(std::string("map_Kd ") + named).images.at(0).path, stored);
    EXPECT_THAT(warnings(), IsEmpty());
  }
}

TEST_F(Textures, OtherFormatsBecomePng) {
  const std::vector<uint8_t> pixel{200, 100, 50, 255};
  write("models/a.tga",
        samples::bytes_of<uint8_t>({0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 50, 100, 200}));
  uint8_t* webp = nullptr;
  const size_t size = WebPEncodeLosslessRGBA(pixel.data(), 1, 1, 4, &webp);
  write("models/a.webp", {webp, webp + size});
  WebPFree(webp);
  for (const std::string name : {"a.tga", "a.webp"}) {
    const Scene scene = read_with("map_Kd " + name);
    EXPECT_EQ(scene.images.at(0).mime_type, "image/png");
    EXPECT_EQ(pixels_at(scene, "/pbrMetallicRoughness/baseColorTexture"), pixel);
  }
}

TEST_F(Textures, WhatIsNoImageIsNeverCopied) {
  for (const std::string name : {"notes.txt", "notes.png", "notes.tga"}) {
    for (const std::string& content :
         {std::string("a private note"), "\x89PNG\r\n\x1a\n" + std::string("a private note"),
          samples::png().substr(0, 40), samples::dds().substr(0, 130), samples::ktx2().substr(0, 110)}) {
      write("models/" + name, content);
      const Scene scene = read_with("map_Kd " + name);
      EXPECT_THAT(scene.images, IsEmpty());
      EXPECT_THAT(scene.materials[0].gltf, testing::Not(HasSubstr("Texture")));
      EXPECT_THAT(warnings(), ElementsAre("texture-unusable"));
    }
  }
}

TEST_F(Textures, ADdsIsKeptUnlessItNeedsRepackingOrHasAPngTwin) {
  write("models/a.dds", samples::dds());
  write("models/b.png", samples::png());
  Scene scene = read_with("map_Kd a.dds\nmap_d a.dds\nmap_Bump a.dds");
  EXPECT_EQ(samples::bytes_of(scene.images.at(0).bytes), samples::dds());
  EXPECT_TRUE(material_of(scene).contains("normalTexture"));
  EXPECT_THAT(warnings(), IsEmpty());

  scene = read_with("map_Kd a.dds\nmap_d b.png");
  EXPECT_EQ(material_of(scene)["pbrMetallicRoughness"]["baseColorTexture"]["index"], 0);
  EXPECT_THAT(warnings(), ElementsAre("texture-unusable"));
  write("models/a.png", samples::png());
  EXPECT_EQ(read_with("map_Kd a.dds").images.at(0).path, "a.png");
}

TEST_F(Textures, APipeIsNotOpened) {
  create_directories(folder / "models");
  ASSERT_EQ(mkfifo((folder / "models/pipe.png").c_str(), 0600), 0);
  read_with("map_Kd pipe.png");
  EXPECT_THAT(warnings(), ElementsAre("texture-missing"));
}

TEST_F(Textures, SeparateMapsArePackedAsGltfWantsThem) {
  write("models/colour.png", samples::png());
  write("models/dark.png", samples::png({1, 1, {10, 10, 10, 255}}));
  write("models/light.png", samples::png({2, 1, {90, 90, 90, 255, 99, 99, 99, 255}}));
  const Scene scene = read_with("map_Kd colour.png\nmap_d dark.png\nmap_Pr light.png\nmap_Pm dark.png");
  EXPECT_THAT(pixels_at(scene, "/pbrMetallicRoughness/baseColorTexture"), ElementsAre(200, 100, 50, 10));
  EXPECT_THAT(pixels_at(scene, "/pbrMetallicRoughness/metallicRoughnessTexture"),
              ElementsAre(255, 90, 10, 255, 255, 99, 10, 255));
  EXPECT_EQ(material_of(scene)["alphaMode"], "BLEND");
  EXPECT_FALSE(material_of(read_with("map_Kd colour.png\nmap_d colour.png")).contains("alphaMode"));
}

TEST_F(Textures, ABumpMapIsKeptOnlyIfItHoldsNormals) {
  write("models/normals.png", samples::png({1, 1, {128, 128, 255, 255}}));
  write("models/heights.png", samples::png({1, 1, {128, 128, 128, 255}}));
  EXPECT_TRUE(material_of(read_with("map_Bump -bm 1.0 normals.png")).contains("normalTexture"));
  EXPECT_FALSE(material_of(read_with("map_Bump heights.png")).contains("normalTexture"));
  EXPECT_THAT(notes(), ElementsAre("height-map-skipped"));
}

}  // namespace
}  // namespace rubble
