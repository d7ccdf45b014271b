#include "geometry/random.h"
#include "runtime/game.h"

namespace rubble {
namespace {

using testing::IsEmpty;

/// An anchor, the block on it, and `length` more along X. `is_propped` adds a second anchor under the far end.
std::vector<Block> beam_of(int length, bool is_propped = false) {
  std::vector<Block> blocks{{0, 0}};
  for (int x = 0; x <= length; ++x) blocks.push_back({x, 1});
  if (is_propped) blocks.push_back({length, 0});
  return blocks;
}

TEST(Loads, TheRootOfACantileverBearsWhatStaticsSays) {
  for (const int span : {1, 5, 40}) {
    const Model model(beam_of(span));
    Game game(model);
    expect_within_a_hundredth(as_vec(game.bond(1, 2).force), {0, -span * kBlockWeight, 0});
    expect_within_a_hundredth(as_vec(game.bond(1, 2).moment), {0, 0, -span * kBlockWeight * span / 2});
    game.destroy(span + 1);
    game.settle();
    if (span == 1) continue;
    expect_within_a_hundredth(as_vec(game.bond(1, 2).moment), {0, 0, -(span - 1) * kBlockWeight * (span - 1) / 2});
  }
}

TEST(Loads, TheBaseOfAColumnBearsItsWeightAndWhatIsPutOnIt) {
  const Model model(wall_of(3, 30));
  Game game(model);
  const auto on_base = [&] {
    return as_vec(game.bond(0, 3).force) + as_vec(game.bond(1, 4).force) + as_vec(game.bond(2, 5).force);
  };
  expect_within_a_hundredth(on_base(), {0, -87 * kBlockWeight, 0});
  ASSERT_EQ(rubble_set_load(game.instance, 88, {{1.5f, 30, 0.5f}}, {{0, -1000, 0}}), RUBBLE_OK);
  game.settle();
  expect_within_a_hundredth(on_base(), {0, -87 * kBlockWeight - 1000, 0});
}

TEST(Loads, TwoBondsShareALoadByTheirAreas) {
  BundleTables tables = tables_of(wall_of(1, 2));
  tables.bonds.push_back(tables.bonds[0]);
  tables.bonds[1].area = 3;
  const Model model(tables);
  expect_within_a_hundredth(as_vec(Game(model).bond(0, 1).force), {0, -kBlockWeight / 4, 0});
}

TEST(Loads, EveryChunkOfARandomHeapIsInBalanceAndItStands) {
  for (int seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::vector<Block> blocks;
    for (int cell = 0; cell < 120; ++cell)
      if (random.below(10) < 7) blocks.push_back({cell % 5, cell / 20, cell / 5 % 4});
    BundleTables tables = tables_of(blocks);
    for (rubble_bond& bond : tables.bonds) bond.area = std::pow(10.0f, static_cast<float>(random.between(-4, 0)));
    const Model model(tables);
    Game game(model, with_sturdiness(0.1f));
    rubble_set_load(game.instance, 0, {}, {{0, -1, 0}});  // On an anchor, only to have it solved again.
    EXPECT_THAT(game.settle(), IsEmpty());

    std::vector<Vec3> held_by(blocks.size());
    for (const rubble_bond& bond : tables.bonds) {
      const Vec3 force = as_vec(game.bond(bond.chunks[0], bond.chunks[1]).force);
      held_by[bond.chunks[0]] += force;
      held_by[bond.chunks[1]] -= force;
    }
    for (size_t chunk = 0; chunk < blocks.size(); ++chunk)
      if (blocks[chunk].y > 0 && length(held_by[chunk]) > 0)
        expect_within_a_hundredth(held_by[chunk], {0, kBlockWeight, 0});
  }
}

TEST(Loads, AnUntouchedModelHasNothingToDoHoweverItIsPlaced) {
  const Model model(beam_of(40));
  Game game(model, {.instance = placed_at({}, {{0.6f, 0, 0, 0.8f}}, {30, 30, 30})});
  EXPECT_THAT(game.advance(kStep), IsEmpty());
  EXPECT_TRUE(game.status().is_idle);
  EXPECT_THAT(game.advance(60), IsEmpty());
  EXPECT_NEAR(length(as_vec(game.bond(1, 2).force)) / (40 * kBlockWeight * 27000), 1, 0.01);
  EXPECT_LT(game.bond(1, 2).strain, 0.5);
}

TEST(Loads, AnOverhangSnapsAtItsRootAndAShortOneHolds) {
  for (const auto& [span, sturdiness, snaps] :
       {std::tuple{3, 1.0f, false}, {10, 1.0f, true}, {10, 20.0f, false}, {3, 0.05f, true}}) {
    const Model model(beam_of(span, true));
    Game game(model, with_sturdiness(sturdiness));
    EXPECT_THAT(only(game.destroy(span + 2), RUBBLE_EVENT_FALL), IsEmpty()) << "not before a step";
    game.settle();
    EXPECT_EQ(game.standing.contains(span + 1), !snaps) << span << ' ' << sturdiness;
    EXPECT_EQ(game.bond(0, 1).holds && game.bond(1, 2).holds, !snaps);
    EXPECT_TRUE(game.standing.contains(0));
  }
}

TEST(Loads, ASmallOverhangSnapsHoweverLargeTheRestIs) {
  std::vector<Block> blocks = beam_of(10, true);
  for (Block block : solid_of(6, 40, 3)) blocks.push_back({block.x, block.y, block.z + 2});
  const Model model(blocks);
  Game game(model);
  game.destroy(12);
  game.settle();
  EXPECT_FALSE(game.standing.contains(11));
}

TEST(Loads, GoWithTheChunkThatBoreThem) {
  const Model model(wall_of(1, 3));
  Game game(model);
  rubble_set_load(game.instance, 2, {{0.5f, 3, 0.5f}}, {{1e7f, 0, 0}});
  game.destroy(2);
  rubble_set_load(game.instance, 2, {{0.5f, 3, 0.5f}}, {{1e7f, 0, 0}});
  rubble_reset(game.instance);
  game.drain();
  game.settle();
  EXPECT_EQ(game.standing.size(), 3);
}

TEST(Loads, AStrongerSurfaceOrALargerBondBearsMore) {
  const auto strain_under_a_pull = [](uint32_t surface, float area) {
    BundleTables tables = tables_of({{.x = 0, .y = 0, .surface = surface}, {.x = 0, .y = 1, .surface = surface}});
    tables.surfaces[kStone].toughness *= 10;
    tables.bonds[0].area = area;
    const Model model(tables);
    Game game(model, with_sturdiness(100));
    rubble_set_load(game.instance, 1, {{0.5f, 2, 0.5f}}, {{0, 5000, 0}});
    game.settle();
    return game.bond(0, 1).strain;
  };
  EXPECT_NEAR(strain_under_a_pull(kGlass, 1) / strain_under_a_pull(kStone, 1), 10, 0.1);
  EXPECT_NEAR(strain_under_a_pull(kStone, 0.5f) / strain_under_a_pull(kStone, 1), 2, 0.02);
}

TEST(Loads, BondsFailInTensionShearBendingAndCrushing) {
  const Model model(wall_of(1, 2));
  const auto outcome = [&](const Vec3& point, const Vec3& force) {
    Game game(model);
    rubble_set_load(game.instance, 1, as_floats(point), as_floats(force));
    game.settle();
    return game.bond(0, 1).holds ? 'h' : game.broken().empty() ? 'p' : 'c';  // holds, parts, is crushed
  };
  const Vec3 bond{0.5, 1, 0.5};
  const double strength = 10 * kBlockHealth * std::sqrt(6.0) / 6;  // Of a model of this size.
  for (const auto& [share, fails] : {std::pair{0.9, false}, {1.1, true}}) {
    EXPECT_EQ(outcome(bond, {0, share * strength, 0}), fails ? 'p' : 'h');
    EXPECT_EQ(outcome(bond, {share * strength * 1.5, 0, 0}), fails ? 'p' : 'h');
    EXPECT_EQ(outcome(bond + Vec3{0, 10, 0}, {share * strength / 60, 0, 0}), fails ? 'p' : 'h');
    EXPECT_EQ(outcome(bond, {0, -share * strength * 5, 0}), fails ? 'c' : 'h');
  }
}

TEST(Loads, ATankStrainsABridgeAndAHeavierOneBreaksIt) {
  const Model model(beam_of(8, true));
  Game game(model);
  const float unloaded = game.bond(4, 5).strain;
  const auto drive_on = [&](float newtons) {
    rubble_set_load(game.instance, 5, {{4.5f, 2, 0.5f}}, {{0, -newtons, 0}});
    game.settle();
    return game.bond(4, 5).strain;
  };
  EXPECT_GT(drive_on(500), 1.5 * unloaded);
  EXPECT_NEAR(drive_on(0), unloaded, 0.01);
  EXPECT_EQ(game.standing.size(), 11);
  drive_on(20000);
  EXPECT_FALSE(game.standing.contains(5));
}

TEST(Loads, ClustersComeApartFirst) {
  for (const uint32_t seam : {2, 4}) {
    BundleTables tables = tables_of(wall_of(1, 6));
    for (uint32_t chunk = 0; chunk < 6; ++chunk) tables.chunk_clusters.push_back(chunk >= seam);
    const Model model(tables);
    Game game(model);
    for (float pull = 1000; game.bodies.empty() && pull < 1e5f; pull *= 1.1f) {
      rubble_set_load(game.instance, 5, {{0.5f, 6, 0.5f}}, {{0, pull, 0}});
      game.settle();
    }
    EXPECT_EQ(game.standing.size(), seam);
    EXPECT_EQ(game.bodies.size(), 1);
  }
}

TEST(Loads, AreNothingToAHugeSturdinessOrWithoutGravityAndAreLeftToTheOwner) {
  const Model model(beam_of(10, true));
  Settings in_orbit;
  in_orbit.world.gravity = {};
  Game sturdy(model, with_sturdiness(kNoLoads)), weightless(model, in_orbit), client(model, peer_settings(1));
  for (Game* game : {&sturdy, &weightless, &client}) {
    game->destroy(12);
    game->settle();
    EXPECT_EQ(game->standing.size(), 12);
  }
  client.world.settings.owner = 1;
  client.world.apply_settings();
  sturdy.settings.sturdiness = 1;
  sturdy.apply_settings();
  for (Game* game : {&sturdy, &client}) {
    game->settle();
    EXPECT_LT(game->standing.size(), 5);
  }
}

TEST(Loads, WeightActsAlongTheWorldsGravity) {
  const Model model(wall_of(1, 4));
  Game game(model, {.instance = placed_at({}, {{0, 0, -0.70710678f, 0.70710678f}})});  // It sticks out along +X.
  expect_within_a_hundredth(as_vec(game.bond(0, 1).force), {0, -3 * kBlockWeight, 0});
  expect_within_a_hundredth(as_vec(game.bond(0, 1).moment), {0, 0, -4.5 * kBlockWeight});
}

}  // namespace
}  // namespace rubble
