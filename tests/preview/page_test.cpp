#include "generator/models.h"
#include "pipeline/bake.h"
#include "preview/preview.h"
#include "preview_folder.h"

namespace rubble {
namespace {

constexpr const char* kMarkupName = R"(</script><!--<img src=x onerror="throw 1"><b>&amp; '${1}`)";
constexpr const char* kDesktop = "--window-size=900,700";
constexpr const char* kTouchScreen = "--blink-settings=primaryPointerType=2,availablePointerTypes=2 --window-size=";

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

class PageInChromium : public PreviewFolder {
 protected:
  void SetUp() override {
    if (std::system("command -v \"${CHROMIUM:-chromium}\" >/dev/null") != 0) {
      GTEST_SKIP() << "install chromium, or name it in the variable CHROMIUM";
    }
    PreviewFolder::SetUp();
  }

  /// The document once it has loaded.
  std::string load(const std::string& page, const std::string& device = kDesktop) const {
    write("page.html", page);
    shell(R"("${CHROMIUM:-chromium}" --headless --disable-gpu --enable-unsafe-swiftshader --no-first-run)"
          " --disable-background-networking --disable-component-update --disable-sync --disable-quic"
          " --user-data-dir=profile " +
          device + (geteuid() == 0 ? " --no-sandbox" : "") + " --dump-dom page.html >dom.txt");
    return read("dom.txt");
  }

  /// What the command makes of a.rubble, assembled and from the front.
  std::string written_page(const std::string& options = "") const {
    rubble("preview a.rubble -o a.html --explode 0 --yaw 0 --pitch 0 " + options);
    return read("a.html");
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
};

TEST_F(PageInChromium, EveryControlWorksAndNamesStayText) {
  json seen = drive("row", marked_up_page());
  EXPECT_EQ(seen["notices"], "");
  EXPECT_EQ(seen["name"], kMarkupName);
  EXPECT_EQ(seen["elements"], 0);
  EXPECT_EQ(seen["quarters"], "r g b rgb");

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
  EXPECT_THAT(seen["captions"]["chunk"].get<std::string>(), HasSubstr("is one chunk"));
  EXPECT_THAT(seen["captions"]["load"].get<std::string>(), HasSubstr("carries to the anchors"));
  EXPECT_EQ(seen["captions"]["cluster"], "This model has no clusters.");
  EXPECT_EQ(seen["captions"]["material"], "");
  EXPECT_THAT(seen["help"].get<std::string>(), HasSubstr("Click"));
  EXPECT_THAT(seen["helpForKeys"].get<std::string>(), HasSubstr("Shift-arrows pan"));
  EXPECT_EQ(seen["underTheRing"], json::array({"Chunk 1", "Chunk 2"}));
  EXPECT_EQ(seen["ringOffCentre"], json::array({0, 0}));
  EXPECT_EQ(seen["huesBesideThePick"], json::array({"", "rb", ""})) << "only the picked chunk is bright";
  EXPECT_EQ(seen["cutOpen"], "Chunk 1");
  EXPECT_EQ(seen["fromTheSide"]["title"], "Chunk 0");
  EXPECT_EQ(seen["fromTheSide"]["Material"], "Brick_Interior (interior)");
}

TEST_F(PageInChromium, AClickPassesThroughACutOutAndAWallHidesAnAnchor) {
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

TEST_F(PageInChromium, ChipsAreCountedShadedPickedAndPulledApart) {
  json seen = drive("chips", page_of(cubes_with_chips()));
  EXPECT_THAT(seen["summary"].get<std::string>(), HasSubstr("2\u00a0chips"));
  EXPECT_EQ(seen["left"]["title"], "Chunk 1");
  EXPECT_EQ(seen["left"]["Chip"], "0, of 0.5 m\u00b3");
  EXPECT_EQ(seen["left"]["Chips"], "2, from 0");
  EXPECT_EQ(seen["rightSection"]["Chip"], "1, of 0.5 m\u00b3");
  EXPECT_FALSE(seen["withoutChips"].contains("Chip"));
  EXPECT_GT(seen["shaded"], 1000);
  EXPECT_GT(seen["shadedSection"], 1000);
  EXPECT_EQ(seen["middle"], json::parse("[[255, true], [0, false], [255, true]]")) << "a gap opens, and closes again";
}

TEST_F(PageInChromium, TheNearPaneIsDrawnOverTheFarOne) {
  json seen = drive("panes", page_of(layered_panes(), 40));
  EXPECT_EQ(seen["blueFromTheFront"], 0);
  EXPECT_GT(seen["blueFromBehind"], 2000);
}

TEST_F(PageInChromium, AssembledGlassLooksLikeTheIntactPane) {
  const auto pixels_of = [&](uint32_t chunks) {
    Diagnostics diagnostics;
    StageTimer timer;
    const Baked baked = bake(test_models::pane(), {.chunks = chunks}, {"pane"}, diagnostics, timer);
    return drive("pixels", text_of(make_preview(OpenedBundle(baked.bundle), "a.html", {.explode = 0})),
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

TEST_F(PageInChromium, ATextureThatIsMissingDamagedOrTooLargeIsNamed) {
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

TEST_F(PageInChromium, NamesTheTexturesThatTheBakeLost) {
  bake_without_textures();
  EXPECT_EQ(drive("look", written_page())["notices"],
            "2 textures were missing or unusable when the model was baked: “gone.png”, “torn.png”.");
}

TEST_F(PageInChromium, EachOfManyClustersIsInTheLegendAndUnlikeThoseThatItTouches) {
  bake_cottage(40);
  json seen = drive("look", written_page("--colour-by cluster"));
  rubble("inspect a.rubble >tables.json");
  json tables = json::parse(read("tables.json"));
  const size_t count = tables["clusters"].size();
  ASSERT_GT(count, 30);
  EXPECT_THAT(seen["caption"].get<std::string>(), HasSubstr(std::to_string(count) + " clusters"));
  const auto colour_of = [&](const json& cluster) {
    const json& rgb = seen["legend"].at(cluster.dump());
    return Vec3{rgb[0], rgb[1], rgb[2]};
  };
  for (size_t cluster = 0; cluster < count; ++cluster) EXPECT_TRUE(seen["legend"].contains(std::to_string(cluster)));
  double least_contrast = 255;
  for (const json& bond : tables["bonds"]) {
    const auto cluster_at = [&](size_t end) { return tables["chunks"][bond["chunks"][end].get<size_t>()]["cluster"]; };
    const json one = cluster_at(0), other = cluster_at(1);
    if (one.is_null() || other.is_null() || one == other) continue;
    least_contrast = std::min(least_contrast, length(colour_of(one) - colour_of(other)));
  }
  EXPECT_GT(least_contrast, 75);
}

TEST_F(PageInChromium, WithNoAnchorsLoadShowsNoMasses) {
  BundleTables tables = three_cubes();
  tables.chunks[0].flags = 0;
  write_tables(tables);
  json seen = drive("look", written_page("--colour-by load"));
  EXPECT_THAT(seen["caption"].get<std::string>(), HasSubstr("Nothing is anchored"));
  EXPECT_EQ(seen["legend"].size(), 1);
  EXPECT_TRUE(seen["legend"].contains("No anchor holds it"));
}

TEST_F(PageInChromium, APickGoesOnEscapeOrWhenItIsCutAway) {
  json seen = drive("unpick", page_of(stacked_cubes()));
  EXPECT_EQ(seen["picked"], json::parse(R"({"at first": true, "after Escape": false, "half cut": true,
                                            "cut away": false, "back again": false})"));
  EXPECT_EQ(seen["pixelsLeftChanged"], 0);
}

TEST_F(PageInChromium, CuttingAwayOpensALargeChunkAndDrawsItsSectionSolid) {
  write_tables(hollow_cube());
  json seen = drive("section", written_page("--cut-away 0.5"));
  EXPECT_EQ(seen["across"], json::array({"clear", "brown", "blue", "brown", "clear"}));
  EXPECT_EQ(seen["cavity"]["Material"], "Glass");
  EXPECT_EQ(seen["wall"]["Material"], "Brick_Interior (interior)");
  EXPECT_EQ(seen["wall"]["Triangle"], "none: this is the section");
  EXPECT_EQ(seen["acrossTheBackWall"], json::array({"clear", "brown", "clear"}));
  EXPECT_THAT(seen["fromBehind"]["Triangle"].get<std::string>(), HasSubstr("in submesh 0"));
}

TEST_F(PageInChromium, WithoutWebGlItSaysSoAndOffersNoControls) {
  json seen = drive("look", marked_up_page(), "--disable-3d-apis");
  const std::string text = seen["text"];
  EXPECT_THAT(text, testing::AllOf(HasSubstr("needs WebGL 2"), HasSubstr("3\u00a0chunks")));
  for (const char* absent : {"Explode", "Drag", "Loading"}) EXPECT_THAT(text, testing::Not(HasSubstr(absent)));
}

TEST_F(PageInChromium, OneThatIsCutShortSaysSo) {
  const std::string page = marked_up_page();
  for (const size_t length : {page.find(R"("geometry")"), page.rfind("</script>") - 1}) {
    const std::string dom = load(page.substr(0, length), "--disable-3d-apis");
    EXPECT_THAT(dom.substr(0, dom.find("<script")), HasSubstr("the file was cut short")) << length;
  }
}

TEST_F(PageInChromium, OnASmallScreenTheHitsMaterialAndSoundAreInView) {
  const std::string touch = kTouchScreen;
  for (const std::string& device : {touch + "390,700", touch + "844,450", std::string("--window-size=1280,600")}) {
    json seen = drive("tap", marked_up_page(), device);
    EXPECT_EQ(seen["inView"], json::array({"Chunk 1", "Material", "Sound", "On impact"})) << device;
    EXPECT_THAT(seen["help"].get<std::string>(), HasSubstr(device.starts_with(touch) ? "Tap a" : "Click a"));
  }
}

TEST_F(PageInChromium, ATapMaySlipAndTheHelpReadsOverAnyModel) {
  json seen = drive("slip", marked_up_page(), std::string(kTouchScreen) + "390,700");
  EXPECT_EQ(seen["picks"], json::parse(R"({"touch 14": true, "touch 30": false, "mouse 3": true, "mouse 14": false})"));
  EXPECT_EQ(seen["movedByASlip"], 0);
  EXPECT_THAT(seen["helpBacking"].get<std::string>(), testing::StartsWith("rgb(")) << "it is opaque";
  EXPECT_GT(seen["helpContrast"], 7);
}

}  // namespace
}  // namespace rubble
