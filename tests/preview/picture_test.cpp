#include <tbb/task_arena.h>

#include "export/cubes.h"
#include "generator/models.h"
#include "pipeline/bake.h"
#include "preview/chunk_colours.h"
#include "preview/loads.h"
#include "preview/preview.h"
#include "preview_folder.h"

namespace rubble {
namespace {

/// Seen from the front and assembled, each cube is 88 pixels square, and the middle one is centred at (150, 100).
PreviewOptions front_view(const char* colour_by = "material") { return {300, 200, 0, 0, 0, colour_by}; }

Pixels drawn(BundleTables tables, const PreviewOptions& options) {
  return decode_image(make_preview(Opened(std::move(tables)).bundle, "a.png", options).bytes).value_or(Pixels{});
}

Vec3 colour_at(const Pixels& picture, size_t x, size_t y) {
  const uint8_t* p = &picture.rgba.at(4 * (y * picture.width + x));
  return {double(p[0]), double(p[1]), double(p[2])};
}

/// The channels that are bright, as in "rg" for yellow.
std::string hue_at(const Pixels& picture, size_t x, size_t y) {
  std::string hue;
  for (int channel = 0; channel < 3; ++channel) {
    if (colour_at(picture, x, y)[channel] > 150) hue += "rgb"[channel];
  }
  return hue;
}

std::string quarters(const Pixels& p) {
  return hue_at(p, 128, 78) + " " + hue_at(p, 172, 78) + " " + hue_at(p, 128, 122) + " " + hue_at(p, 172, 122);
}

TEST(Picture, ShowsTheTextureTheRightWayRound) {
  const Pixels picture = drawn(three_cubes(), front_view());
  EXPECT_EQ(picture.width, 300);
  EXPECT_EQ(picture.height, 200);
  EXPECT_EQ(quarters(picture), "r g b rgb");
}

TEST(Picture, FollowsTextureTransformsAndVertexColours) {
  BundleTables tables = three_cubes();
  tables.materials[kBrick].gltf = tables.add_string(R"({"pbrMetallicRoughness": {"baseColorTexture":
    {"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0, 0.5]}}}}})");
  EXPECT_EQ(quarters(drawn(tables, front_view())), "b rgb r g");
  tables.colours.emplace_back(tables.positions.size(), rubble_float4{{1, 1, 0, 1}});
  tables.meshes[1].colour_sets = 1;
  EXPECT_EQ(quarters(drawn(tables, front_view())), " rg r g");
}

TEST(Picture, ChipsHaveShadesOfTheirOwnAndComeApartOnRequest) {
  const auto step_across_the_middle = [](const PreviewOptions& options) {
    const Pixels picture = drawn(cubes_with_chips(), options);
    return length(colour_at(picture, 135, 102) - colour_at(picture, 165, 102));
  };
  PreviewOptions by_chunk = front_view("chunk"), by_chip = front_view("chip");
  for (const double cut_away : {0.0, 0.5}) {
    by_chunk.cut_away = by_chip.cut_away = cut_away;
    EXPECT_LT(step_across_the_middle(by_chunk), 15) << cut_away;
    EXPECT_GT(step_across_the_middle(by_chip), 30) << cut_away;
  }

  BundleTables without = cubes_with_chips();
  for (rubble_range& range : std::span(without.ranges).last(4)) range.material = kGlass;
  BundleTables whole = three_cubes();
  whole.ranges[2].material = whole.ranges[3].material = kGlass;
  const PreviewOptions turned{300, 200, 0.35, 20, 0};
  EXPECT_LT(length(colour_at(drawn(without, turned), 143, 100) - colour_at(drawn(whole, turned), 143, 100)), 3)
      << "the faces between chips do not show through glass";

  PreviewOptions apart = front_view("chunk");
  const Vec3 middle = colour_at(drawn(cubes_with_chips(), apart), 150, 100);
  apart.explode_chips = 1;
  const Pixels picture = drawn(cubes_with_chips(), apart);
  EXPECT_GT(length(colour_at(picture, 150, 100) - middle), 50);
  EXPECT_LT(length(colour_at(picture, 176, 100) - middle), 30);
}

TEST(Picture, GlassShowsWhatIsBehindIt) {
  BundleTables tables = three_cubes();
  tables.chunks[2].body.centre[0] = 0;
  tables.chunks[2].body.centre[2] = 0.05F;
  tables.chunks[0].body.centre[0] = 0;
  tables.chunks[0].body.centre[2] = -1;
  const Pixels picture = drawn(tables, front_view());
  const Vec3 through = colour_at(picture, 110, 60);
  EXPECT_GT(through.x, through.y + 80) << "the red behind shows";
  EXPECT_GT(through.y, 50) << "and so does the glass";
}

TEST(Picture, TheNearPaneIsDrawnOverTheFarOne) {
  const auto blue_pixels = [](double yaw) {
    const Pixels picture = drawn(layered_panes(), {120, 90, 0, yaw, 0});
    int count = 0;
    for (size_t i = 0; i < picture.rgba.size(); i += 4) count += picture.rgba[i + 2] > picture.rgba[i] + 100 ? 1 : 0;
    return count;
  };
  EXPECT_EQ(blue_pixels(40), 0);
  EXPECT_GT(blue_pixels(220), 200);
}

TEST(Picture, TheMassLegendNamesOnlyRealChunks) {
  BundleTables tables = three_cubes();
  const auto labels = [&](std::array<float, 3> masses) {
    for (size_t i = 0; i < 3; ++i) tables.chunks[i].body.mass = masses[i];
    std::string text;
    for (const auto& key : colour_chunks(Opened(tables).bundle, "mass").legend) text += key.label + ";";
    return text;
  };
  EXPECT_EQ(labels({100, 100, 100}), "100 kg;");
  EXPECT_EQ(labels({123456, 0.25, 0.25}), "0.25 kg;123500 kg;");
}

TEST(Picture, ExplodingOpensGaps) {
  PreviewOptions options = front_view("mass");
  const auto gap = [&] {
    const Pixels picture = drawn(three_cubes(), options);
    return length(colour_at(picture, 203, 100) - colour_at(picture, 203, 40)) < 30;
  };
  EXPECT_FALSE(gap());
  options.explode = 1;
  EXPECT_TRUE(gap());
}

TEST(Picture, EachSchemeTellsTheRightChunksApart) {
  const auto alike = [](const char* scheme) {
    const Pixels picture = drawn(cubes_with_sections(), front_view(scheme));
    const auto same = [&](size_t a, size_t b) {
      return length(colour_at(picture, a, 100) - colour_at(picture, b, 100)) < 12;
    };
    return std::string(same(62, 150) ? "01" : "") + (same(150, 238) ? "12" : "") + (same(62, 238) ? "02" : "");
  };
  EXPECT_EQ(alike("chunk"), "");
  EXPECT_EQ(alike("mass"), "");
  EXPECT_EQ(alike("group"), "01");
  EXPECT_EQ(alike("cluster"), "01");
  EXPECT_EQ(alike("collider"), "02");
}

TEST(Picture, LoadIsTheMassThatAChunkCarries) {
  BundleTables tower = three_cubes();
  for (rubble_chunk& chunk : tower.chunks) std::swap(chunk.body.centre[0], chunk.body.centre[1]);
  for (rubble_bond& bond : tower.bonds) {
    std::swap(bond.centre[0], bond.centre[1]);
    std::swap(bond.normal[0], bond.normal[1]);
  }
  EXPECT_THAT(carried_masses(Opened(tower).bundle), testing::Pointwise(testing::DoubleNear(0.5), {150.1, 50.1, 0.1}));
}

class PictureCommand : public PreviewFolder {
 protected:
  /// Of a.rubble, from the front unless `view` says otherwise.
  Pixels picture(const std::string& options, const std::string& view = "--explode 0 --yaw 0 --pitch 0") {
    said = rubble("preview a.rubble -o a.png --width 300 --height 200 " + view + " " + options);
    const std::string file = read("a.png");
    return decode_image(std::vector<uint8_t>(file.begin(), file.end())).value_or(Pixels{});
  }

  std::string said;
};

bool is_brown(const Vec3& colour) { return colour.x > colour.y + 15 && colour.y > colour.z + 15; }

TEST_F(PictureCommand, CuttingAwayOpensALargeChunkAndDrawsItsSectionSolid) {
  write_tables(hollow_cube());
  // The section is 176 pixels square, and the cavity in it 70.
  const Pixels opened = picture("--cut-away 0.5");
  int wrong = 0;
  for (int y = -85; y <= 85; ++y) {
    for (int x = -85; x <= 85; ++x) {
      const int from_middle = std::max(std::abs(x), std::abs(y));
      if (from_middle < 33) wrong += hue_at(opened, 150 + x, 100 + y) == "b" ? 0 : 1;
      if (from_middle > 37) wrong += is_brown(colour_at(opened, 150 + x, 100 + y)) ? 0 : 1;
    }
  }
  EXPECT_EQ(wrong, 0);
  for (const std::string share : {"0.1", "0.9", "1"}) {
    EXPECT_TRUE(is_brown(colour_at(picture("--cut-away " + share), 150, 100))) << share;
  }
}

TEST_F(PictureCommand, ACutBetweenTwoChunksOpensTheOneBehind) {
  write_tables(cubes_with_sections());
  const auto middle = [&](const std::string& share) {
    const Vec3 colour =
        colour_at(picture("--colour-by collider --cut-away " + share, "--explode 0 --yaw 90 --pitch 0"), 150, 100);
    return colour.x > colour.z + 30 ? "box" : colour.z > colour.x + 30 ? "hull" : "nothing";
  };
  EXPECT_STREQ(middle("0.25"), "box");
  EXPECT_STREQ(middle("0.3333333333333333"), "hull");
  EXPECT_STREQ(middle("1"), "box");
}

TEST_F(PictureCommand, AFaceThatIsPartlyCutAwayKeepsItsTexture) {
  write_tables(three_cubes());
  // From this side the plane takes the right end of the row.
  // The left cube's front is red and green, and the middle one's keeps just its red half.
  const Pixels seen = picture("--cut-away 0.375", "--explode 0 --yaw 45 --pitch 0");
  std::string stripes;
  for (size_t x = 0; x < 300; ++x) {
    const Vec3 c = colour_at(seen, x, 80);
    const std::string stripe = c.x > c.y + 120 ? "r" : c.y > c.x + 120 ? "g" : "";
    if (!stripes.ends_with(stripe)) stripes += stripe;
  }
  EXPECT_EQ(stripes, "rgr");
}

TEST_F(PictureCommand, WithNoAnchorsLoadIsGreyAndSaysWhy) {
  BundleTables tables = three_cubes();
  const auto greys = [&] {
    write_tables(tables);
    const Pixels seen = picture("--colour-by load");
    std::string chunks;
    for (const size_t x : {62, 150, 238}) {
      const Vec3 c = colour_at(seen, x, 100);
      chunks += std::max({c.x, c.y, c.z}) - std::min({c.x, c.y, c.z}) < 15 ? "grey " : "load ";
    }
    return chunks;
  };
  EXPECT_EQ(greys(), "load load load ");
  tables.bonds.pop_back();
  EXPECT_EQ(greys(), "load load grey ");
  tables.chunks[0].flags = 0;
  EXPECT_EQ(greys(), "grey grey grey ");
  EXPECT_THAT(said, HasSubstr("Nothing is anchored"));
}

TEST_F(PictureCommand, TouchingClustersDifferWithOrWithoutABond) {
  BundleTables tables = three_cubes();
  tables.chunk_clusters = {0, 1, 2};
  for (const bool bonded : {true, false}) {
    if (!bonded) tables.bonds.clear();
    write_tables(tables);
    const Pixels seen = picture("--colour-by cluster");
    for (const size_t x : {62, 238}) EXPECT_GT(length(colour_at(seen, x, 100) - colour_at(seen, 150, 100)), 80);
  }
}

TEST_F(PictureCommand, NamesTheTexturesThatTheBakeLost) {
  bake_without_textures();
  picture("");
  EXPECT_THAT(said, testing::AllOf(HasSubstr("gone.png was missing or unusable"), HasSubstr("torn.png was")));
  EXPECT_THAT(read("a.rubble"), testing::Not(HasSubstr("private")));
}

TEST(Picture, AnAssembledModelLooksLikeTheIntactOne) {
  const auto picture_of = [](const Scene& scene, const Settings& settings, double explode) {
    Diagnostics diagnostics;
    StageTimer timer;
    const Baked baked = bake(scene, settings, {"model"}, diagnostics, timer);
    const OutputFile png = make_preview(OpenedBundle(baked.bundle), "a.png", {120, 90, explode});
    return decode_image(png.bytes).value_or(Pixels{}).rgba;
  };
  const auto differing = [&](const Scene& scene, const Settings& settings, double explode) {
    const auto intact = picture_of(scene, {.chunks = 1}, 0), broken = picture_of(scene, settings, explode);
    int count = 0;
    for (size_t i = 0; i < intact.size(); ++i) count += std::abs(intact[i] - broken.at(i)) > 4 ? 1 : 0;
    return count;
  };
  EXPECT_EQ(differing(test_models::pane(), {.chunks = 40}, 0), 0);
  EXPECT_EQ(differing(test_models::pane(), {.chunks = 12, .roughness = 0.05}, 0), 0);
  EXPECT_EQ(differing(test_models::wall(), {.chunks = 40, .pattern = Pattern::brick}, 0), 0);
  EXPECT_GT(differing(test_models::pane(), {.chunks = 40}, 1e-6), 100)
      << "a model that has come apart shows its cracks";
}

TEST(Picture, EdgesAreSmoothed) {
  PreviewOptions options = front_view("mass");
  options.yaw = 20;
  const Pixels picture = drawn(three_cubes(), options);
  int blended = 0;
  for (size_t x = 60; x < 120; ++x) {
    const auto darkens = [&](size_t y) { return colour_at(picture, x, y + 1).z < colour_at(picture, x, y).z - 4; };
    size_t y = 0;
    while (!darkens(y)) ++y;
    if (darkens(y + 1)) ++blended;
  }
  EXPECT_GT(blended, 30) << "of 60 pixels along a sloping edge";
}

TEST(Picture, IsTheSameOnOneThreadAndAtAnyPlace) {
  const Pixels usual = drawn(three_cubes(), {130, 70});
  BundleTables far = three_cubes();
  far.model.origin[2] = 1e7;
  tbb::task_arena(1).execute([&] { EXPECT_TRUE(drawn(far, {130, 70}).rgba == usual.rgba); });
}

TEST(Picture, DrawsWithoutAnImageThatIsGone) {
  BundleTables tables = three_cubes();
  tables.images[0].bytes = {};
  tables.images[0].path = tables.add_string("gone.png");
  EXPECT_EQ(quarters(drawn(tables, front_view())), "rgb rgb rgb rgb");
  EXPECT_THAT(missing_images(Opened(tables).bundle, {}), testing::ElementsAre("gone.png"));
  EXPECT_THAT(missing_images(Opened().bundle, {}), testing::IsEmpty());
}

TEST(Picture, WarnsOfAnImageThatItCannotDecode) {
  Diagnostics diagnostics;
  const PreviewOptions options{.width = 16, .height = 16, .diagnostics = &diagnostics};
  BundleTables tables = three_cubes();
  drawn(tables, options);
  EXPECT_THAT(diagnostics.warnings, testing::IsEmpty());
  tables.images[0].bytes.count = 40;
  drawn(tables, options);
  ASSERT_EQ(diagnostics.warnings.size(), 1);
  EXPECT_THAT(diagnostics.warnings[0].text, HasSubstr(R"("Brick", is damaged)"));
}

TEST(Preview, RefusesWhatItCannotDraw) {
  const Opened cubes;
  const auto message = [&](const char* path, const PreviewOptions& options) {
    return refusal(Fault::usage, [&] { make_preview(cubes.bundle, path, options); });
  };
  EXPECT_THAT(message("a.jpg", {}), HasSubstr(".png or .html"));
  EXPECT_THAT(message("a.png", {0, 10}), HasSubstr("from 1 to"));
  EXPECT_THAT(message("a.html", front_view("size")), HasSubstr("material, chunk, mass"));
}

}  // namespace
}  // namespace rubble
