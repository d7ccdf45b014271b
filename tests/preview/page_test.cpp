#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "export/cubes.h"
#include "generator/models.h"
#include "pipeline/bake.h"
#include "preview/preview.h"

namespace rubble {
namespace {

namespace fs = std::filesystem;

constexpr const char* kMarkupName = R"(</script><!--<img src=x onerror="throw 1"><b>&amp; '${1}`)";
constexpr const char* kDesktop = "--window-size=900,700";
constexpr const char* kTouchScreen = "--blink-settings=primaryPointerType=2,availablePointerTypes=2 --window-size=";

std::string contents(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

std::string page_of(BundleTables tables, double yaw = 0) {
  const Opened opened(std::move(tables));
  return text_of(make_preview(opened.bundle, "a.html", {.explode = 0, .yaw = yaw, .pitch = 0}));
}

std::string marked_up_page() { return page_of(three_cubes(kMarkupName, kMarkupName)); }

/// The cubes one behind the other, with chunk 0 in front. Only the last is anchored.
BundleTables stacked_cubes() {
  BundleTables tables = three_cubes();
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

  /// The document once it has loaded.
  std::string load(const std::string& page, const std::string& device = kDesktop) const {
    std::ofstream(folder_ / "page.html") << page;
    setenv("PAGE_FOLDER", folder_.c_str(), 1);
    std::string command = R"(cd "$PAGE_FOLDER" && "${CHROMIUM:-chromium}" --headless --disable-gpu --no-first-run)"
                          " --disable-background-networking --disable-component-update --disable-sync --disable-quic"
                          " --user-data-dir=profile " +
                          device;
    command += GetParam() ? " --enable-unsafe-swiftshader" : " --disable-3d-apis";
    if (geteuid() == 0) command += " --no-sandbox";
    EXPECT_EQ(std::system((command + " --dump-dom page.html >dom.txt 2>log.txt").c_str()), 0)
        << contents(folder_ / "log.txt");
    return contents(folder_ / "dom.txt");
  }

  /// What one of the routines of page_driver.js saw.
  json drive(const std::string& routine, const std::string& page, const std::string& device = kDesktop) const {
    const std::string driver = contents(RUBBLE_SOURCE_DIR "/tests/preview/page_driver.js");
    const std::string dom = load(page + "<script id=" + routine + ">" + driver + "</script>", device);
    json seen;
    std::istringstream(dom.substr(dom.find("SEEN{") + 4)) >> seen;
    EXPECT_EQ(seen["errors"], json::array());
    return seen;
  }

 private:
  fs::path folder_;
};

TEST_P(PageInChromium, EveryControlWorksAndNamesStayText) {
  json seen = drive("row", marked_up_page());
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
  EXPECT_EQ(seen["legends"]["load"].size(), 3);
  EXPECT_THAT(seen["help"].get<std::string>(), HasSubstr("Click"));
  EXPECT_THAT(seen["helpForKeys"].get<std::string>(), HasSubstr("Shift-arrows pan"));
  EXPECT_EQ(seen["underTheRing"], json::array({"Chunk 1", "Chunk 2"}));
  EXPECT_EQ(seen["ringOffCentre"], json::array({0, 0}));
  EXPECT_EQ(seen["huesBesideThePick"], json::array({"", "rb", ""})) << "only the picked chunk is bright";
  EXPECT_EQ(seen["cutOpen"], "Chunk 1");
  EXPECT_EQ(seen["fromTheSide"]["title"], "Chunk 0");
  EXPECT_EQ(seen["fromTheSide"]["Material"], "Brick_Interior (interior)");
}

class PageWithWebGl : public PageInChromium {};

TEST_P(PageWithWebGl, AClickPassesThroughACutOutAndAWallHidesAnAnchor) {
  BundleTables tables = stacked_cubes();
  json seen = drive("stack", page_of(tables));
  EXPECT_EQ(seen["anchors"], 0);
  EXPECT_EQ(seen["picks"], json::array({"Chunk 0", "Chunk 0", "Chunk 1"}));

  std::vector<uint8_t> texels(16, 255);
  texels[3] = 0;
  tables.image_bytes = encode_png({2, 2, texels});
  tables.images[0].bytes.count = tables.image_bytes.size();
  tables.materials[kBrick].gltf =
      tables.add_string(R"({"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
  seen = drive("stack", page_of(tables));
  EXPECT_GT(seen["anchors"], 50);
  EXPECT_EQ(seen["picks"], json::array({"Chunk 2", "Chunk 0", "Chunk 1"}));
}

TEST_P(PageWithWebGl, TheNearPaneIsDrawnOverTheFarOne) {
  json seen = drive("panes", page_of(layered_panes(), 40));
  EXPECT_EQ(seen["blueFromTheFront"], 0);
  EXPECT_GT(seen["blueFromBehind"], 2000);
}

TEST_P(PageWithWebGl, AssembledGlassLooksLikeTheIntactPane) {
  const auto pixels_of = [&](uint32_t chunks) {
    Diagnostics diagnostics;
    StageTimer timer;
    const Baked baked = bake(test_models::pane(), {.chunks = chunks}, {"pane"}, diagnostics, timer);
    return drive("pixels", text_of(make_preview(open_bundle(baked.bundle), "a.html", {.explode = 0})),
                 "--window-size=720,480");
  };
  json intact = pixels_of(1), broken = pixels_of(40);
  const std::vector<int> whole = intact["assembled"];
  const size_t width = intact["width"];
  const auto differing = [&](const std::vector<int>& pixels) {
    int count = 0;
    for (size_t i = width; i + width < whole.size(); ++i) {
      // On the pane's own edges, rounding moves a few samples.
      const auto [least, most] =
          std::minmax({whole[i - width], whole[i - 1], whole[i], whole[i + 1], whole[i + width]});
      count += most - least < 4 && std::abs(pixels.at(i) - whole[i]) > 4 ? 1 : 0;
    }
    return count;
  };
  EXPECT_EQ(differing(broken["assembled"]), 0);
  EXPECT_GT(differing(broken["parted"]), 200) << "a model that has come apart shows its cracks";
}

TEST_P(PageWithWebGl, ATextureThatIsMissingDamagedOrTooLargeIsNamed) {
  constexpr uint32_t kWiderThanAnyCardTakes = 40000;
  BundleTables tables = three_cubes();
  tables.image_bytes =
      encode_png({kWiderThanAnyCardTakes, 1, std::vector<uint8_t>(size_t{4} * kWiderThanAnyCardTakes, 255)});
  const uint32_t png = tables.add_string("image/png");
  tables.images = {{tables.add_string("wide"), png, 0, {0, static_cast<uint32_t>(tables.image_bytes.size())}},
                   {tables.add_string("torn"), png, 0, {0, 20}},
                   {0, png, tables.add_string("gone.png"), {}}};
  tables.textures = {{0}, {1}, {2}};
  tables.materials[kBrick].gltf = tables.add_string(
      R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "normalTexture": {"index": 1},
          "emissiveTexture": {"index": 2}})");
  EXPECT_THAT(drive("panes", page_of(tables))["notices"].get<std::string>(),
              testing::AllOf(HasSubstr("wide” is too large"), HasSubstr("torn” is damaged"),
                             HasSubstr("gone.png” could not be read")));
}

class PageWithoutWebGl : public PageInChromium {};

TEST_P(PageWithoutWebGl, OneThatIsCutShortSaysSo) {
  const std::string page = marked_up_page();
  for (const size_t length : {page.find(R"("geometry")"), page.rfind("</script>") - 1}) {
    const std::string dom = load(page.substr(0, length));
    EXPECT_THAT(dom.substr(0, dom.find("<script")), HasSubstr("the file was cut short")) << length;
  }
}

TEST_P(PageWithoutWebGl, OnAPhoneTheHelpNamesFingersAndTheAnswerToATapIsInView) {
  for (const char* size : {"390,800", "844,450"}) {
    json seen = drive("tap", marked_up_page(), std::string(kTouchScreen) + size);
    EXPECT_EQ(seen["help"], "Drag to orbit · Two fingers pan and zoom · Tap a chunk");
    EXPECT_EQ(seen["inView"], json::array({"Chunk 1", "Mass"})) << size;
  }
}

INSTANTIATE_TEST_SUITE_P(Only, PageWithWebGl, testing::Values(true));
INSTANTIATE_TEST_SUITE_P(Only, PageWithoutWebGl, testing::Values(false));
INSTANTIATE_TEST_SUITE_P(WithAndWithoutWebGl, PageInChromium, testing::Bool());

}  // namespace
}  // namespace rubble
