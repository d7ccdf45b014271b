#include "plan/plan.h"

#include <numbers>

#include "bake/baking.h"
#include "geometry/floats.h"
#include "plan/normals.h"
#include "plan/pattern_index.h"
#include "plan/rules.h"
#include "plan/stable_ids.h"

namespace rubble {
namespace {

Plan plan_for(Scene scene, const Settings& settings = {}, const std::string& file = "model") {
  Diagnostics ignored;
  return make_plan(std::move(scene), settings, file, ignored);
}

std::string surface_given(const std::string& material, const std::string& part = "Thing",
                          const std::string& file = "model", const Settings& settings = {}) {
  const Plan plan = plan_for(row_of_cubes({part}, material), settings, file);
  return plan.catalogue.surfaces[plan.parts[0].node.main.surface].name;
}

std::vector<std::string> paths_in(const Plan& plan) {
  std::vector<std::string> paths(plan.parts.size());
  std::ranges::transform(plan.parts, paths.begin(), [](const PlannedPart& part) { return part.node.path; });
  return paths;
}

TEST(Surfaces, ComeFromWordsInAnyCaseAndSpelling) {
  const std::map<std::string, std::string> expected{
      {"GLASS", "glass"},     {"gLaSs.001", "glass"}, {"M_OakPlanks_01", "wood"},
      {"stonewall", "stone"}, {"Bricks2", "brick"},   {"MI_RustyMetal", "metal"},
      {"WindowWood", "wood"}, {"Window", "glass"},    {"WindowFrame", "wood"},
      {"Rocket", "default"},  {"Office", "default"},  {"Painting", "default"},
      {"texture", "default"}, {"", "default"}};
  for (const auto& [material, surface] : expected) EXPECT_EQ(surface_given(material), surface) << material;
}

TEST(Surfaces, ComeFromTheFirstSourceThatSays) {
  Settings settings;
  EXPECT_EQ(surface_given("texture", "Thing", "brick_wall", settings), "brick");
  EXPECT_EQ(surface_given("texture", "Stone", "brick_wall", settings), "stone");
  settings.surface = "metal";
  EXPECT_EQ(surface_given("texture", "Stone", "brick_wall", settings), "metal");
  EXPECT_EQ(surface_given("Wood", "Stone", "brick_wall", settings), "wood");
  settings.materials = {{.match = "W*", .surface = "ice"}};
  EXPECT_EQ(surface_given("Wood", "Stone", "brick_wall", settings), "ice");
  settings.parts = {{.match = "Stone", .surface = "glass"}};
  EXPECT_EQ(surface_given("Wood", "Stone", "brick_wall", settings), "glass");
}

TEST(Surfaces, OneAtlasSoundsLikeEachPartThatUsesIt) {
  const Bake bake(row_of_cubes({"Wood_Door", "Stone_Step"}, "texture"), in_chunks(2));
  for (const uint32_t part : {0, 1}) {
    rubble_hit hit{};
    ASSERT_EQ(rubble_part_hit(&bake.bundle, part, 0, &hit), RUBBLE_OK);
    EXPECT_EQ(bake.sound_name(hit.sound), part == 0 ? "wood" : "stone");
  }
}

TEST(Surfaces, CanBeAddedWithTheirOwnWordsAndSound) {
  const Bake bake(row_of_cubes({"Wedge"}, "Old_Gouda"),
                  {.chunks = 1,
                   .surfaces = {{"cheese", {.words = {"gouda"}, .sound = "squish", .friction = 0.25}}},
                   .sounds = {{"squish", {.id = 42, .impact = "event:/squish"}}}});
  const auto& sound = row<rubble_sound>(bake.bundle.sounds, bake.chunks()[0].sound);
  EXPECT_EQ(sound.id, 42U);
  EXPECT_EQ(bake.text(sound.impact), "event:/squish");
  EXPECT_EQ(row<rubble_surface>(bake.bundle.surfaces, bake.chunks()[0].surface).friction, 0.25);
}

TEST(Surfaces, TheDefaultIsReportedAndAnUnknownOneRefused) {
  EXPECT_THAT(codes_of(Bake(row_of_cubes({"Thing"}), in_chunks(1)).diagnostics.notes),
              testing::Contains("default-surface"));
  EXPECT_THAT(failure_of(row_of_cubes({"Thing"}), {.surface = "wod"}), testing::MatchesRegex("2: .*\"wod\".*wood.*"));
}

TEST(Surfaces, ChooseTheAutoPattern) {
  const Plan plan = plan_for(test_models::building(), {.pattern = std::nullopt});
  const std::vector<NodeRecipe>& parts = plan.recipe.nodes;
  EXPECT_THAT((std::array{parts[0].pattern, parts[1].pattern, parts[2].pattern, parts[4].pattern}),
              ElementsAre(Pattern::brick, Pattern::uniform, Pattern::wood, Pattern::glass));
}

TEST(Ids, DependOnThePathAlone) {
  EXPECT_EQ(plan_for(row_of_cubes({"foobar"})).parts[0].node.id, 0xbf9cf968U);  // FNV's published value.
  EXPECT_EQ(plan_for(row_of_cubes({"New", "foobar"})).parts[1].node.id, 0xbf9cf968U);
}

TEST(Ids, NeverCollide) {
  const std::vector<std::string> same_hash{"costarring", "liquid"};
  EXPECT_EQ(stable_ids(std::span(same_hash).first(1)), stable_ids(std::span(same_hash).last(1)));
  EXPECT_NE(stable_ids(same_hash)[0], stable_ids(same_hash)[1]);
  EXPECT_THAT(paths_in(plan_for(row_of_cubes({"A", "A", "A#2"}))), ElementsAre("A", "A#3", "A#2"));
}

TEST(Selection, SkipsStandInsAndLowerDetail) {
  EXPECT_THAT(paths_in(plan_for(row_of_cubes({"Rock_LOD0", "Rock_LOD1", "UCX_Rock", "Rock-colonly"}))),
              ElementsAre("Rock_LOD0"));
  EXPECT_THAT(paths_in(plan_for(row_of_cubes({"Rock_LOD2", "Rock_LOD1"}))), ElementsAre("Rock_LOD1"));
  EXPECT_THAT(failure_of(row_of_cubes({"UCX_Rock"}), {}), testing::MatchesRegex("1: .*UCX_Rock.*"));
}

TEST(Selection, SkipsAHiddenPartUnlessItIsNamedOrAllThatIsLeft) {
  Scene scene = row_of_cubes({"Rock", "Proxy"});
  scene.parts[1].hidden = true;
  const auto taken = [&](const PartRule& rule) { return paths_in(plan_for(scene, {.parts = {rule}})); };
  EXPECT_THAT(codes_of(Bake(scene, in_chunks(1)).diagnostics.notes), testing::Contains("skipped-hidden"));
  EXPECT_THAT(taken({.match = "*", .action = PartAction::keep}), ElementsAre("Rock"));
  EXPECT_THAT(taken({.match = "Proxy", .chunks = 2}), ElementsAre("Rock", "Proxy"));
  EXPECT_THAT(taken({.match = "Rock", .action = PartAction::skip}), ElementsAre("Proxy"));
  EXPECT_THAT(taken({.match = "Rock", .original = "Prox*"}), ElementsAre("Proxy"));
  EXPECT_TRUE(plan_for(scene, {.parts = {{.match = "Prox*", .original = "Rock"}}}).parts.at(0).original);
}

TEST(Selection, SkipsAPartWithNoAreaUnlessNothingIsLeft) {
  Scene scene = row_of_cubes({"Line", "Cube"});
  for (Vec3& point : scene.meshes[0].positions) point = Vec3{0.1, 0.2, 0.3} * (point.x + 2 * point.y + 4 * point.z);
  const Bake bake(scene, in_chunks(4));
  EXPECT_EQ(bake.chunks_of(0).size(), 4U);
  EXPECT_THAT(codes_of(bake.diagnostics.notes), testing::Contains("skipped-empty"));
  scene.parts.pop_back();
  EXPECT_THAT(failure_of(scene, {}), testing::MatchesRegex("1: .*\"Line\".*area.*"));
}

TEST(Selection, ABadTagFailsUnlessTagsAreOffOrARuleSetsIt) {
  const Scene scene = row_of_cubes({"Wall_B_M1500"});
  EXPECT_THAT(failure_of(scene, {}), testing::MatchesRegex("1: .*Wall_B_M1500.*--no-tags.*"));
  EXPECT_EQ(plan_for(scene, {.tags = false}).parts[0].node.tags, Tags{});
  EXPECT_EQ(plan_for(scene, {.parts = {{.match = "*", .mass = 1500}}}).parts[0].node.tags, (Tags{true, 1500}));
  EXPECT_THAT(Bake(row_of_cubes({"Wall_m050"}), in_chunks(1)).warnings(), ElementsAre("tag-lookalike"));
}

TEST(Rules, LaterOnesWinAndCanCancelTags) {
  const Settings settings{.parts = {{.match = "*", .chunks = 5, .group = 9},
                                    {.match = "A*",
                                     .chunk_size = 0.5,
                                     .bullet = false,
                                     .group = std::optional<uint32_t>(),
                                     .custom_tags = {{'L', std::nullopt}}}}};
  const Plan plan = plan_for(row_of_cubes({"A_B_G1_L2", "C"}), settings);
  EXPECT_EQ(plan.parts[0].node.tags, Tags{});
  EXPECT_EQ(plan.parts[1].node.tags.group, 9U);
  EXPECT_EQ(plan.recipe.nodes[0].chunks, std::nullopt);
  EXPECT_EQ(plan.recipe.nodes[0].chunk_size, 0.5);
  EXPECT_EQ(plan.recipe.nodes[1].chunks, 5U);
}

TEST(Rules, TheIndexMissesNoPatternThatFits) {
  const std::vector<std::string_view> patterns{
      "*",     "**/Door", "***/Door", "House/**/Door", "H*/D??r", "[A-H]oor", "Wall[1]",
      "Wall[", "[]]x",    "*é",       "House/Door",    "Door#2",  "oo",       ""};
  const PatternIndex index(patterns);
  for (const std::string path :
       {"Door", "House/Door", "House/Top/Door", "Wall[1]", "Wall1", "Wall[", "]x", "Café", "Door#2"}) {
    const std::string name = path.substr(path.rfind('/') + 1);
    for (uint32_t i = 0; i < patterns.size(); ++i) {
      if (!part_matches(std::string(patterns[i]), name, path)) continue;
      EXPECT_THAT(index.candidates(path), testing::Contains(i)) << patterns[i] << " on " << path;
    }
  }
}

TEST(Rules, APartMeetsFewOfManyRules) {
  std::vector<std::string> patterns(5000);
  for (size_t i = 0; i < patterns.size(); ++i) patterns[i] = "TheWholeCity/**/*_" + std::to_string(i);
  EXPECT_THAT(PatternIndex({patterns.begin(), patterns.end()}).candidates("TheWholeCity/Brick_4321"),
              ElementsAre(4, 43, 432, 4321));
}

TEST(Rules, ThatMatchNothingGetAWarningUnlessAFolderSharesThem) {
  Settings settings{.chunks = 1, .parts = {{.match = "Wal"}}};
  EXPECT_THAT(Bake(row_of_cubes({"Wall"}), settings).warnings(), ElementsAre("unmatched-rule"));
  settings.parts[0].shared = true;
  EXPECT_THAT(Bake(row_of_cubes({"Wall"}), settings).warnings(), testing::IsEmpty());
}

TEST(Placement, AMirroredPartStillFacesOutwards) {
  Scene scene = row_of_cubes({"Cube"});
  scene.parts[0].transform.linear = {{-2, 0, 0}, {0.5, 1, 0}, {0, 0, 1}};
  const Mesh mesh = plan_for(scene).recipe.nodes[0].mesh;
  double volume = 0;
  for (const Triangle& t : mesh.triangles) {
    const Vec3 area = area_vector(mesh.positions[t[0]], mesh.positions[t[1]], mesh.positions[t[2]]);
    volume += dot(area, mesh.positions[t[0]]) / 3;
    EXPECT_NEAR(dot(unit(area), to_vec(mesh.normals[t[0]])), 1, 1e-6);
  }
  EXPECT_NEAR(volume, 2, 1e-12);
}

TEST(Normals, AreSmoothRoundAPostAndHardAtItsCap) {
  constexpr uint32_t kSides = 16;
  Mesh post;
  for (uint32_t i = 0; i < kSides; ++i) {
    const double angle = i * 2 * std::numbers::pi / kSides;
    const uint32_t here = 2 * i, next = 2 * ((i + 1) % kSides);
    for (const double y : {0, 1}) post.positions.push_back({std::cos(angle), y, -std::sin(angle)});
    post.triangles.insert(post.triangles.end(),
                          {{here, next, here + 1}, {next, next + 1, here + 1}, {here + 1, next + 1, 2 * kSides}});
  }
  post.positions.push_back({0, 1, 0});
  fill_in_normals(post);
  for (size_t i = 0; i < post.triangles.size(); ++i) {
    for (const uint32_t vertex : post.triangles[i]) {
      const Vec3& p = post.positions[vertex];
      EXPECT_GT(dot(to_vec(post.normals[vertex]), i % 3 == 2 ? Vec3{0, 1, 0} : Vec3{p.x, 0, p.z}), 0.995);
    }
  }
  EXPECT_EQ(post.positions.size(), 3 * kSides + 1);
}

}  // namespace
}  // namespace rubble
