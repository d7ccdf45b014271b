#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "export/cubes.h"

namespace rubble {
namespace {

namespace fs = std::filesystem;

constexpr const char* kMarkupName = R"(</script><!--<img src=x onerror="throw 1"><b>&amp; '${1}`)";

std::string contents(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

std::string page_of(BundleTables tables) {
  const Opened opened(std::move(tables));
  return text_of(make_preview(opened.bundle, "a.html", {.explode = 0, .yaw = 0, .pitch = 0}));
}

std::string marked_up_page() { return page_of(three_cubes(kMarkupName, kMarkupName)); }

/// The cubes one behind the other, with chunk 0 in front. Only the last is anchored.
BundleTables stacked_cubes() {
  BundleTables tables = three_cubes("Stack");
  for (rubble_chunk& chunk : tables.chunks) chunk.body.centre[2] = -1.1F * std::exchange(chunk.body.centre[0], 0);
  std::swap(tables.chunks[0].flags, tables.chunks[2].flags);
  return tables;
}

TEST(Page, HoldsNoMarkupFromTheModelAndNoAddress) {
  const std::string page = marked_up_page();
  EXPECT_EQ(page.find("<img"), std::string::npos);
  EXPECT_EQ(page.find("<!--"), std::string::npos);
  EXPECT_EQ(page.find("://"), std::string::npos);
}

TEST(Page, SaysThatItIsCutShortUntilItsScriptHasRun) {
  const std::string page = marked_up_page();
  EXPECT_LT(page.find("the file was cut short"), page.find("<script"));
}

/// The parameter is whether the browser has WebGL.
class PageInChromium : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    if (std::system("command -v \"${CHROMIUM:-chromium}\" >/dev/null") != 0) {
      GTEST_SKIP() << "install chromium, or name it in the variable CHROMIUM";
    }
    std::string pattern = fs::temp_directory_path() / "rubble-page-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder_ = pattern;
  }

  void TearDown() override {
    std::error_code ignored;  // The browser's helpers may still be writing.
    if (!folder_.empty()) fs::remove_all(folder_, ignored);
  }

  /// What page_driver.js saw.
  json drive(const std::string& page) const {
    std::ofstream(folder_ / "page.html") << page << "<script>"
                                         << contents(RUBBLE_SOURCE_DIR "/tests/export/page_driver.js") << "</script>";
    setenv("PAGE_FOLDER", folder_.c_str(), 1);
    std::string command = R"(cd "$PAGE_FOLDER" && "${CHROMIUM:-chromium}" --headless --disable-gpu --no-first-run)"
                          " --disable-background-networking --disable-component-update --disable-sync --disable-quic"
                          " --user-data-dir=profile --window-size=900,700";
    command += GetParam() ? " --enable-unsafe-swiftshader" : " --disable-3d-apis";
    if (geteuid() == 0) command += " --no-sandbox";
    EXPECT_EQ(std::system((command + " --dump-dom page.html >dom.txt 2>log.txt").c_str()), 0)
        << contents(folder_ / "log.txt");
    const std::string dom = contents(folder_ / "dom.txt");
    json seen;
    std::istringstream(dom.substr(dom.find("SEEN{") + 4)) >> seen;
    return seen;
  }

 private:
  fs::path folder_;
};

TEST_P(PageInChromium, EveryControlWorksAndNamesStayText) {
  json seen = drive(marked_up_page());
  ASSERT_EQ(seen["errors"], json::array());
  EXPECT_EQ(seen["notices"].get<std::string>().empty(), GetParam()) << seen["notices"];
  EXPECT_EQ(seen["name"], kMarkupName);
  EXPECT_EQ(seen["elements"], 0);
  if (GetParam()) {
    EXPECT_EQ(seen["quarters"], "r g b rgb");
  }

  json &wall = seen["clicks"][0], &pane = seen["clicks"][1];
  EXPECT_EQ(wall["title"], "Chunk 0");
  EXPECT_EQ(wall["Part"], std::string("House/") + kMarkupName);
  EXPECT_EQ(wall["Material"], kMarkupName);
  EXPECT_EQ(wall["Triangle"], "1, in submesh 0");
  EXPECT_EQ(wall["Sound"], "stone");
  EXPECT_EQ(wall["On impact"], "sfx/stone_hit");
  EXPECT_EQ(pane["Triangle"], "0, in submesh 0");
  EXPECT_EQ(pane["Sound"], "glass");
  EXPECT_EQ(pane["row"], json::parse(inspect_tables(Opened().bundle, "chunks"))[2]);
  EXPECT_EQ(seen["clicks"][2]["row"], nullptr);

  EXPECT_EQ(seen["changed"]["nothing"], 0);
  seen["changed"].erase("nothing");
  EXPECT_EQ(seen["changed"].size(), 16);
  for (const auto& control : seen["changed"].items()) EXPECT_GT(control.value(), 50) << control.key();
  EXPECT_EQ(seen["legends"]["group"], json::array({"Group 0", "No group"}));
  EXPECT_EQ(seen["legends"]["mass"], json::array({"0.1 kg", "50 kg", "100 kg"}));
  EXPECT_EQ(seen["sight"], "block");
  EXPECT_EQ(seen["cutOpen"], "Chunk 1");
  EXPECT_EQ(seen["fromTheSide"]["title"], "Chunk 0");
  EXPECT_EQ(seen["fromTheSide"]["Material"], "Brick_Interior (interior)");
}

class PageWithWebGl : public PageInChromium {};

TEST_P(PageWithWebGl, AClickPassesThroughACutOutAndAWallHidesAnAnchor) {
  BundleTables tables = stacked_cubes();
  json seen = drive(page_of(tables));
  EXPECT_EQ(seen["anchors"], 0);
  EXPECT_EQ(seen["picks"], json::array({"Chunk 0", "Chunk 0", "Chunk 1"}));

  std::vector<uint8_t> texels(16, 255);
  texels[3] = 0;
  tables.image_bytes = encode_png({2, 2, texels});
  tables.images[0].bytes.count = tables.image_bytes.size();
  tables.materials[kBrick].gltf =
      tables.add_string(R"({"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
  seen = drive(page_of(tables));
  EXPECT_GT(seen["anchors"], 50);
  EXPECT_EQ(seen["picks"], json::array({"Chunk 2", "Chunk 0", "Chunk 1"}));
}

TEST_P(PageWithWebGl, TheNearPaneIsDrawnOverTheFarOneAndALostTextureIsNamed) {
  BundleTables tables = stacked_cubes();
  for (const auto& [material, glow] : {std::pair{kBrick, "[1, 0, 0]"}, {kGlass, "[0, 0, 1]"}}) {
    tables.materials[material].gltf = tables.add_string(std::string(R"({"alphaMode": "BLEND", "emissiveFactor": )") +
                                                        glow + R"(, "pbrMetallicRoughness":
      {"baseColorFactor": [0, 0, 0, 0.9], "baseColorTexture": {"index": 0}}})");
  }
  tables.images[0].bytes = {};
  tables.images[0].path = tables.add_string("gone.png");
  json seen = drive(page_of(tables));
  EXPECT_EQ(seen["hue"], "r");
  EXPECT_THAT(seen["notices"].get<std::string>(), HasSubstr("gone.png"));
}

INSTANTIATE_TEST_SUITE_P(Only, PageWithWebGl, testing::Values(true));
INSTANTIATE_TEST_SUITE_P(WithAndWithoutWebGl, PageInChromium, testing::Bool());

}  // namespace
}  // namespace rubble
