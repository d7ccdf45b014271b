// What bullets, blasts, crashes and landings take from blocks of 4 x 4 x 4 chips.
#include "geometry/random.h"
#include "runtime/chipped.h"

namespace rubble {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

TEST(Bullets, KnockOutChipsAsDeepAsTheirEnergyReaches) {
  const Model model(chipped_wall(3, 3));
  for (int depth = 0; depth <= 4; ++depth) {
    Game game(model);
    const float joules =
        depth == 4 ? 2.6f * kChipJoules + kLastChipJoules : std::max(depth - 0.25f, 0.25f) * kChipJoules;
    const Events events = game.shoot_at({1.4, 1.6, 1}, joules);
    Chunks expected;
    for (int z = 3; z > 3 - depth; --z) expected.insert(chip_at(4, 1, 2, z));
    EXPECT_EQ(game.lost_chips(), expected) << depth;
    EXPECT_TRUE(game.is_whole());
    EXPECT_LT(game.chunk(4).health, kBlockHealth);
    EXPECT_FLOAT_EQ(game.chunk(4).chipped, depth / 64.0f);
    ASSERT_THAT(only(events, RUBBLE_EVENT_CHIP), SizeIs(depth > 0));
    if (depth == 0) continue;
    const rubble_event event = only(events, RUBBLE_EVENT_CHIP)[0];
    EXPECT_THAT(event.motion.pose.position, is_at(1.375, 1.625, 1 - depth / 8.0));
    EXPECT_FLOAT_EQ(event.mass.mass, kBlockMass * depth / 64);
    EXPECT_EQ(event.motion.velocity.v[2] < 0, depth == 4) << "they follow only a bullet that goes through";
  }
}

TEST(Bullets, TakeTheSameChipsFromAPointShortOfTheSurface) {
  const Model model(chipped_wall(3, 3));
  for (const double short_by : {0.0, 0.03, 0.4}) {
    Game game(model);
    game.shoot_at({1.4, 1.6, 1 + short_by}, 1.75f * kChipJoules);
    EXPECT_THAT(game.lost_chips(), testing::UnorderedElementsAre(chip_at(4, 1, 2, 3), chip_at(4, 1, 2, 2))) << short_by;
  }
  Game from_afar(model);
  from_afar.shoot_at({1.4, 1.6, 6}, 20 * kChipJoules);
  EXPECT_THAT(from_afar.lost_chips(), SizeIs(1));
}

TEST(Bullets, NeedABurstToPierceAThickChip) {
  BundleTables tables = with_chips(tables_of(wall_of(1, 1, RUBBLE_BULLET)), 4);
  tables.chunks[0].health = 40000;
  const Model model(tables);
  Game game(model);
  int rounds = 0;
  for (; game.lost_chips().size() < 3; ++rounds) game.shoot_at({0.4, 0.6, 1 - 0.25 * game.lost_chips().size()}, 2000);
  for (rounds = 0; game.lost_chips().size() < 4; ++rounds) game.shoot_at({0.4, 0.6, 0.25}, 2000);
  EXPECT_GE(rounds, 3) << "a chip of this size that opens no way through costs 1,250 J";
  EXPECT_LE(rounds, 5);
}

TEST(Bullets, GoOnThroughTheNextChunkButNotAcrossOpenSpace) {
  std::vector<Block> blocks;
  for (const int z : {0, 2, 3}) blocks.push_back({0, 0, z, 0, RUBBLE_BULLET});
  const Model model(with_chips(tables_of(blocks), 4));
  Game game(model);
  game.shoot_at({0.4, 0.6, 4}, 5000);
  EXPECT_THAT(game.lost_chips(), SizeIs(8));
  EXPECT_EQ(game.chunk(0).chipped, 0);
}

TEST(Bullets, FollowTheirLineThroughAScaledAndMirroredInstance) {
  const Model model(chipped_wall(1, 1));
  Settings settings;
  settings.instance = placed_at({10, 0, 0}, kQuarterTurn, {-2, 1, 0.5});
  Game game(model, settings);
  game.shoot_at({10.2, 0.6, 2}, 5000);
  EXPECT_THAT(game.lost_chips(),
              ElementsAre(chip_at(0, 0, 2, 1), chip_at(0, 1, 2, 1), chip_at(0, 2, 2, 1), chip_at(0, 3, 2, 1)));
}

TEST(Bullets, MakeAHoleAsWideAsAFistAmongSmallChips) {
  const Model model(chipped_wall(3, 3));
  Settings settings;
  settings.instance.scale = {{0.16f, 0.16f, 0.01f}};
  Game game(model, settings);
  game.shoot_at({0.23, 0.25, 0.01}, 3000);
  EXPECT_NEAR(game.lost_chips().size() * 0.04 * 0.04 / 4, 0.008, 0.0005);
  EXPECT_TRUE(game.is_whole());
}

TEST(Bullets, TakeAChunkOfOneChipAsAChipOnlyIfItIsSmall) {
  const Model model(with_chips(tables_of(wall_of(3, 3, RUBBLE_BULLET)), 1));
  for (const float size : {0.1f, 1.0f}) {
    Settings settings;
    settings.instance.scale = {{size, size, size}};
    Game game(model, settings);
    game.shoot(7, 3000);
    EXPECT_THAT(game.broken(), ElementsAre(7));
    EXPECT_EQ(game.chunk(7).body, size < 1 ? RUBBLE_NONE : 7);
  }
}

TEST(Bullets, ThatAreTooWeakAddUpEvenFromDifferentPlayers) {
  const Model model(chipped_wall(1, 1));
  Game first(model, peer_settings(0)), second(model, peer_settings(1));
  first.shoot_at({0.4, 0.6, 1}, 0.3f * kChipJoules);
  first.world.tell(second.world);
  EXPECT_THAT(second.lost_chips(), IsEmpty());
  second.shoot_at({0.4, 0.6, 1}, 0.3f * kChipJoules);
  EXPECT_THAT(second.lost_chips(), ElementsAre(chip_at(0, 1, 2, 3)));
}

TEST(Bullets, LeaveOtherChunksAlone) {
  for (const uint32_t flags : {0u, RUBBLE_BULLET | RUBBLE_UNBREAKABLE}) {
    const Model model(with_chips(tables_of(wall_of(2, 2, flags)), 4));
    Game game(model);
    EXPECT_THAT(game.shoot_at({0.4, 0.6, 1}, 5000), SizeIs(1)) << "only a sound";
    EXPECT_THAT(game.lost_chips(), IsEmpty());
  }
}

TEST(Bullets, ThatAreShellsOrHitAGroupBreakTheWholeChunkOff) {
  std::vector<Block> blocks = wall_of(4, 2, RUBBLE_BULLET);
  blocks[6].group = blocks[7].group = 1;
  const Model model(with_chips(tables_of(blocks), 4));
  Game game(model);
  game.shoot(4, INFINITY);
  game.shoot(7, kBlockHealth);
  EXPECT_THAT(game.broken(), ElementsAre(4, 6, 7));
}

TEST(Bullets, LeaveAHoleThatQueriesSee) {
  const Model model(chipped_wall(1, 1));
  Game game(model);
  game.shoot_at({0.4, 0.6, 1}, 5000);
  rubble_spot spot;
  ASSERT_EQ(rubble_find_chunk(game.instance, RUBBLE_NONE, {{0.3f, 0.6f, 0.6f}}, &spot), RUBBLE_OK);
  EXPECT_THAT(spot.position, is_at(0.25, 0.6, 0.6)) << "the side of the hole";
  ASSERT_EQ(rubble_find_chunk(game.instance, RUBBLE_NONE, {{0.76f, 0.26f, 0.9f}}, &spot), RUBBLE_OK);
  EXPECT_THAT(spot.position, is_at(0.76, 0.26, 1)) << "and no face between two chips";
}

TEST(Chips, AChunkAtAHoleCollidesAsTheChipsThatItHasLeft) {
  const Model model(chipped_wall(4, 1));
  Game game(model);
  game.shoot_at({1.1, 0.6, 1}, 5000);
  EXPECT_THAT(game.shapes[0], SizeIs(64));
  EXPECT_THAT(game.shapes[1], SizeIs(60));
  EXPECT_THAT(game.shapes[2], SizeIs(1));
  for (const uint32_t chip : game.lost_chips())
    EXPECT_FALSE(game.shapes[1].contains(row<rubble_chip>(model.bundle.chips, chip).collider));
  game.destroy(3);
  EXPECT_THAT(game.shapes[2], SizeIs(64));
  EXPECT_THAT(game.shape(3), IsEmpty());
}

TEST(Chips, AChunkBreaksOffOnceHalfIsGoneAndShattersAtThreeQuarters) {
  const Model model(chipped_wall(3, 1));
  Game game(model, with_sturdiness(kNoLoads));
  for (int column = 0; column < 12; ++column) {
    EXPECT_EQ(game.chunk(1).broken, column >= 8) << column;
    EXPECT_NE(game.chunk(1).body, RUBBLE_NONE) << column;
    const Events events = game.shoot_at({1.1 + 0.25 * (column % 4), 0.9 - 0.25 * std::floor(column / 4.0), 1}, 5000);
    EXPECT_THAT(only(events, RUBBLE_EVENT_SHATTER), SizeIs(column == 11));
  }
  EXPECT_EQ(game.chunk(1).body, RUBBLE_NONE);
  EXPECT_THAT(game.chips(ChipPlace::flying), SizeIs(64));
}

void shoot_row(Piece& piece, double left, double y) {
  for (int column = 0; column < 4; ++column) piece.shoot_at({left + 0.1 + 0.25 * column, y, 1}, 5000);
}

TEST(Chips, ThatAreCutOffFromTheirChunkFall) {
  const Model model(chipped_wall(1, 1));
  Game game(model);
  for (const auto& [x, y] : {std::pair{0.6, 0.9}, {0.9, 0.6}}) game.shoot_at({x, y, 1}, 5000);
  EXPECT_THAT(game.lost_chips(), SizeIs(12));
  EXPECT_TRUE(game.lost_chips().contains(chip_at(0, 3, 3, 0)));
}

TEST(Chips, AChunkFallsWhenTheLastThatTouchedItsNeighbourGoes) {
  const Model model(chipped_wall(1, 2));
  Game game(model, with_sturdiness(kNoLoads));
  shoot_row(game, 0, 0.9);
  EXPECT_THAT(game.standing, ElementsAre(0));
  EXPECT_THAT(game.broken(), IsEmpty());
}

TEST(Chips, AChunkFallsWhenTheLastThatStoodOnSomethingGoes) {
  const Model model(chipped_wall(1, 1));
  for (const std::string base : {"its anchors", "the level", "another instance"}) {
    SCOPED_TRACE(base);
    World world(base == "its anchors" ? std::vector<Solid>{} : std::vector{kGround});
    const double y = base == "another instance";
    if (y > 0) world.place(model);
    Piece& block = world.place(model, {0, y, 0});
    for (int column = 0; column < 4; ++column) {
      world.settle();
      EXPECT_TRUE(block.is_whole());
      block.shoot_at({0.1 + 0.25 * column, y + 0.1, 1}, 5000);
    }
    world.settle();
    EXPECT_THAT(block.standing, IsEmpty());
    EXPECT_FALSE(block.chunk(0).broken);
  }
}

TEST(Chips, APropThatLosesOneIsStillAProp) {
  const Model model(with_chips(tables_of(wall_of(2, 1, RUBBLE_BULLET), true), 4));
  Game game(model);
  const Events events = game.shoot_at({0.4, 0.6, 1}, kChipJoules);
  EXPECT_THAT(game.lost_chips(), SizeIs(1));
  ASSERT_THAT(only(events, RUBBLE_EVENT_FALL), SizeIs(1));
  EXPECT_EQ(only(events, RUBBLE_EVENT_FALL)[0].body_flags, RUBBLE_BODY_PROP);
  EXPECT_THAT(game.bodies[0], ElementsAre(0, 1));
}

TEST(Blasts, ShatterTheirHeartAndChipTheirRim) {
  const Model model(chipped_wall(9, 9));
  Game game(model, with_sturdiness(kNoLoads));
  const Events events = game.explode({4.5, 4.5, 1.1}, 5 * kBlastForce, 2.5f);
  ASSERT_THAT(only(events, RUBBLE_EVENT_SHATTER), SizeIs(1));
  EXPECT_EQ(only(events, RUBBLE_EVENT_SHATTER)[0].chunk, 40);
  EXPECT_FLOAT_EQ(only(events, RUBBLE_EVENT_SHATTER)[0].mass.mass, kBlockMass);
  EXPECT_THAT(game.bodies, SizeIs(8));
  for (const uint32_t chunk : game.standing) {
    const int distance = std::max(std::abs(int(chunk % 9) - 4), std::abs(int(chunk / 9) - 4));
    const bool is_beside = distance == 2 && (chunk % 9 == 4 || chunk / 9 == 4);
    EXPECT_TRUE(is_beside ? game.chunk(chunk).chipped > 0 : distance < 3 || game.chunk(chunk).chipped == 0) << chunk;
    EXPECT_LT(game.chunk(chunk).chipped, 0.4);
  }
}

TEST(Blasts, TakeOnlyTheNearEdgeOfALargeChunkThatHasChips) {
  const Model plain(wall_of(1, 1)), chipped(chipped_wall(1, 1));
  Game without(plain), with(chipped);
  for (Game* game : {&without, &with}) game->explode({1.1, 1.1, 1.1}, 2 * kBlastForce, 2);
  EXPECT_TRUE(without.chunk(0).broken);
  EXPECT_TRUE(with.is_whole());
  EXPECT_TRUE(with.lost_chips().contains(chip_at(0, 3, 3, 3)));
}

TEST(Blasts, ThatAreHugeLeaveMostOfTheBulk) {
  const Model model(chipped_wall(9, 9));
  Game game(model);
  game.explode({4.5, 4.5, 1.1}, 1e9f, 100);
  EXPECT_THAT(game.bodies, SizeIs(testing::Gt(65)));
}

TEST(Blasts, PassThroughABulletHole) {
  std::vector<Block> blocks{{0, 0, 0, 0, 0, RUBBLE_NONE, kGlass}, {0, 0, 2, 1, RUBBLE_BULLET}};
  const Model model(with_chips(tables_of(blocks), 4));
  for (const bool has_hole : {false, true}) {
    Game game(model);
    if (has_hole) game.shoot_at({0.4, 0.6, 3}, 5000);
    game.explode({0.4, 0.6, 3.5}, kBlastForce / 5, 100);
    EXPECT_EQ(game.chunk(0).broken, has_hole);
  }
}

TEST(Crashes, ShatterWhatTheyMeetOnlyWhenFastAndChipOnlyWhatIsNoTougher) {
  std::vector<Block> blocks = wall_of(3, 3);
  for (const uint32_t pane : {4, 5}) blocks[pane].surface = kGlass;
  const Model model(with_chips(tables_of(blocks), 4));
  for (const float speed : {4, 12}) {
    Game game(model, with_sturdiness(kNoLoads));
    game.strike(4, {100, speed});
    EXPECT_THAT(game.broken(), ElementsAre(4));
    EXPECT_EQ(game.chunk(4).body == RUBBLE_NONE, speed > 6);
    EXPECT_GT(game.chunk(5).chipped, 0);
  }
  BundleTables framed = with_chips(tables_of(blocks), 4);
  framed.surfaces[kGlass].toughness /= 10;
  const Model with_a_frame(framed);
  Game game(with_a_frame, with_sturdiness(kNoLoads));
  game.strike(4, {100, 12});
  for (const uint32_t stone : {1, 3, 7}) EXPECT_EQ(game.chunk(stone).chipped, 0);
}

TEST(Landings, KnockOffMoreChipsTheHarderTheyAreButNeverTheBulk) {
  const Model model(chipped_wall(1, 2));
  std::vector<float> shares;
  for (const float speed : {2, 6, 10, 100}) {
    Game game(model);
    game.destroy(1);
    rubble_contact floor = game.floor_under(1);
    floor.speed = speed;
    for (int repeat = 0; repeat < 3; ++repeat) game.world.collide({floor, floor});
    shares.push_back(game.chunk(1).chipped);
  }
  EXPECT_EQ(shares[0], 0);
  EXPECT_TRUE(shares[1] > 0 && shares[2] > shares[1]) << shares[1] << ' ' << shares[2];
  EXPECT_EQ(shares[3], 0.25);
}

TEST(Landings, OfAnIslandFrayItWhereItBreaks) {
  const Model model(chipped_wall(6, 5));
  Game game(model);
  for (uint32_t anchor = 0; anchor < 6; ++anchor) rubble_damage(game.instance, anchor, INFINITY);
  game.drain();
  for (const double speed : {-12, -12, 0, 0}) game.move(6, {3, 2, 0.5}, {0, speed, 0});
  EXPECT_THAT(game.lost_chips(), SizeIs(testing::Gt(40)));
  for (uint32_t chunk = 0; chunk < 30; ++chunk) EXPECT_LT(game.chunk(chunk).chipped, 0.3);
}

TEST(Landings, ThatAScriptDrivesKnockNoneOff) {
  const Model model(chipped_wall(1, 2));
  Game game(model);
  game.destroy(1);
  const rubble_motion driven{game.chunk(1).pose, {{0, -20, 0}}, {}, 1};
  ASSERT_EQ(rubble_move(game.instance, 1, &driven), RUBBLE_OK);
  rubble_contact floor = game.floor_under(1);
  floor.speed = 20;
  game.world.collide({floor});
  EXPECT_THAT(game.lost_chips(), IsEmpty());
}

TEST(Chips, AnIslandThatLosesABondAndHoldsTogetherIsTheSameBody) {
  const Model model(chipped_wall(2, 3));
  Game game(model, with_sturdiness(kNoLoads));
  for (const uint32_t anchor : {0, 1}) game.destroy(anchor);
  for (const double x : {0.1, 0.35, 0.6, 0.85})
    EXPECT_THAT(only(game.shoot_at({x, 1.9, 1}, 5000), RUBBLE_EVENT_REMOVE), IsEmpty());
  EXPECT_FALSE(game.bond(2, 4).holds);
  EXPECT_THAT(game.bodies[2], SizeIs(4));
}

TEST(Chips, AreSavedInAFewBytesForEachChunkAndComeBackWithoutFlying) {
  const Model model(chipped_wall(6, 6));
  Game game(model, with_sturdiness(kNoLoads)), loaded(model, with_sturdiness(kNoLoads));
  const size_t whole = game.snapshot().size();
  for (uint32_t chunk = 0; chunk < 36; ++chunk)
    game.shoot_at({chunk % 6 + 0.4, std::floor(chunk / 6.0) + 0.6, 1}, 2 * kChipJoules);
  EXPECT_LE(game.snapshot().size() - whole, 8 * 36);
  for (const rubble_event& event : only(loaded.load(game.snapshot()), RUBBLE_EVENT_CHIP))
    EXPECT_EQ(event.mass.volume, 0);
  expect_same_state(game, loaded);
  EXPECT_THAT(loaded.chips(ChipPlace::gone), SizeIs(72));
  EXPECT_EQ(loaded.shapes, game.shapes);
  loaded.reset();
  EXPECT_THAT(loaded.lost_chips(), IsEmpty());
}

TEST(Chips, AreWrittenAsTheFormatSays) {
  const Model model(chipped_wall(3, 1));
  Game game(model);
  game.shoot_at({2.4, 0.6, 1}, 2 * kChipJoules);  // Chips 169 and 185, which is 16 later.
  EXPECT_THAT(game.lost_chips(), ElementsAre(169, 185));
  const auto holds = [](const Bytes& message, const Bytes& run) {
    return std::search(message.begin(), message.end(), run.begin(), run.end()) != message.end();
  };
  EXPECT_TRUE(holds(game.damage(), {8, 0xa9, 1, 0x80, 0x80, 2, 0, 0, 0, 0, 250, 0}));
  EXPECT_TRUE(holds(game.snapshot(), {0xaa, 1, 0x80, 0x80, 2, 0, 0}));
}

TEST(Chips, ThatAHostNeverHeardOfAreSentAgainAndAHostCanJudgeThem) {
  const Model model(chipped_wall(3, 3));
  Game host(model, peer_settings(0)), client(model, peer_settings(1));
  client.shoot_at({1.4, 1.6, 1}, 5000);
  const Bytes message = client.damage();
  rubble_claim claim;
  ASSERT_EQ(rubble_preview(host.world.handle, message.data(), message.size(), &claim), RUBBLE_OK);
  EXPECT_TRUE(claim.chips == 4 && claim.damaged == 1);
  client.receive(host.correction());
  client.world.tell(host.world);
  expect_same_state(host, client);
  EXPECT_THAT(host.chips(ChipPlace::flying), SizeIs(4));
  client.receive(host.correction());
  EXPECT_THAT(client.all_damage(), IsEmpty());
}

TEST(Chips, OfARemoteCrashWaitWithItsBreak) {
  const Model model(chipped_wall(3, 3));
  Game host(model, peer_settings(0)), client(model, peer_settings(1));
  client.strike(4, {100, 12});
  for (const Bytes& message : client.all_damage()) host.receive(message, 0.2f);
  EXPECT_EQ(host.chunk(4).chipped, 0);
  EXPECT_THAT(only(host.advance(0.25f), RUBBLE_EVENT_SHATTER), SizeIs(1));
  expect_same_state(host, client);
}

TEST(Chips, NoneFloatsWhereverBulletsGo) {
  const Model model(chipped_wall(3, 3));
  for (int seed = 0; seed < 6; ++seed) {
    Game game(model, with_sturdiness(kNoLoads));
    Random random(seed);
    for (int shot = 0; shot < 120 && !game.standing.empty(); ++shot)
      game.shoot_at({random.between(0, 3), random.between(0, 1.5), 1}, 400, {random.between(-4, 4), 0, -8});
    game.settle();
    std::vector<uint32_t> held;
    Chunks left;
    for (const uint32_t chip : game.chips(ChipPlace::in_chunk)) {
      if (!game.standing.contains(chip / 64)) continue;
      if (chip / 64 < 3 && chip / 4 % 4 == 0)
        held.push_back(chip);
      else
        left.insert(chip);
    }
    for (size_t i = 0; i < held.size(); ++i) {
      const rubble_span links = row<rubble_chip>(model.bundle.chips, held[i]).links;
      for (uint32_t link = links.first; link < links.first + links.count; ++link)
        if (left.erase(row<uint32_t>(model.bundle.chip_links, link)))
          held.push_back(row<uint32_t>(model.bundle.chip_links, link));
    }
    EXPECT_THAT(left, IsEmpty()) << "seed " << seed;
  }
}

}  // namespace
}  // namespace rubble
