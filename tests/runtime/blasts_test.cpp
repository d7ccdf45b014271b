#include "runtime/kit.h"

namespace rubble {
namespace {

TEST(Blasts, AWallShieldsAPaneOfAnyInstanceUnlessItBreaks) {
  const Model wall(wall_of(3, 3)), pane({{.x = 0, .y = 0, .surface = kGlass}});
  for (const auto& [x, force, breaks] :
       {std::tuple{1.0f, kBlastForce * 0.9f, false}, {1.0f, kBlastForce * 2, true}, {8.0f, kBlastForce * 0.9f, true}}) {
    World world;
    const Piece &window = world.place(pane, {x, 0, -2}), &shield = world.place(wall);
    world.explode({1.5, 0.6, 3}, force, 50);
    EXPECT_EQ(window.chunk(0).broken, breaks) << x << ' ' << force;
    for (uint32_t chunk = 0; chunk < 9; ++chunk)
      EXPECT_LT(shield.chunk(chunk).health, kBlockHealth) << "it does not shield its own face";
  }
}

TEST(Blasts, TheLevelShieldsChunksPropsAndDebris) {
  const Kit kit;
  World world({kGround, {{-10, 0, 2}, {5, 10, 2.2}}});
  Piece &hidden = world.place(kit.wall), &exposed = world.place(kit.wall, {12, 0, 0});
  const Piece& crate = world.place(kit.crate, {0, 0, -2});
  hidden.destroy(7);
  hidden.land(7);
  for (const rubble_event& event : world.explode({4, 1, 5}, 1e6f, 30)) EXPECT_EQ(event.instance, exposed.instance);
  EXPECT_EQ(exposed.broken().size(), 8);
  EXPECT_EQ(hidden.chunk(0).health, kBlockHealth);
  EXPECT_EQ(crate.chunk(0).health, kBlockHealth);
}

TEST(Blasts, CanBeForOneInstanceAlone) {
  const Kit kit;
  World world;
  const Piece &spared = world.place(kit.wall), &target = world.place(kit.wall, {5, 0, 0});
  world.explode({4.5, 1, 2}, 1e6f, 30, &target);
  EXPECT_TRUE(spared.is_whole());
  EXPECT_EQ(target.broken().size(), 8);
}

TEST(Blasts, ReachAPropAndDebrisFarFromWhereTheyWerePlaced) {
  const Kit kit;
  World world;
  Piece &crate = world.place(kit.crate), &wall = world.place(kit.wall, {0, 0, 10});
  wall.destroy(7);
  crate.move(0, {500, 0.5, 0});
  wall.move(7, {500, 0.5, 4});
  wall.land(7);
  world.advance();
  EXPECT_EQ(only(world.explode({500, 0.5, 2}, kBlastForce / 2, 5), RUBBLE_EVENT_PUSH).size(), 2);
}

std::multiset<std::string> break_clips(const Events& events) {
  std::multiset<std::string> clips;
  for (const rubble_event& event : only(events, RUBBLE_EVENT_BREAK)) {
    EXPECT_EQ(event.loudness > 0, event.clip[0] != 0);
    clips.insert(event.clip);
  }
  return clips;
}

TEST(Blasts, MakeAFewBreakSoundsOfEachMaterial) {
  std::vector<Block> blocks = wall_of(25, 10);
  blocks.back().surface = kGlass;
  const Model model(blocks);
  const auto clips = break_clips(Game(model).explode({12, 5, 0}, 1e9f, 100));
  EXPECT_EQ(clips.count("stone/break"), 3);
  EXPECT_EQ(clips.count("glass/break"), 1);
  EXPECT_EQ(clips.count(""), 246);
}

TEST(Blasts, AllInstancesShareOneBudgetOfSounds) {
  const Kit kit;
  const Model pane({{.x = 0, .y = 0, .surface = kGlass}});
  World world;
  world.settings.break_sounds = 6;
  world.apply_settings();
  for (int copy = 0; copy < 10; ++copy) world.place(kit.wall, {5.0 * copy, 0, 0});
  world.place(pane, {60, 0, 0});
  Piece& later = world.place(kit.wall, {500, 0, 0});
  const auto clips = break_clips(world.explode({25, 1, 5}, 1e9f, 100));
  EXPECT_EQ(clips.count("stone/break"), 5);
  EXPECT_EQ(clips.count("glass/break"), 1);
  EXPECT_EQ(break_clips(later.shoot(7, 1e6f)).count(""), 1) << "the budget is spent";
  world.advance(world.settings.sound_interval * 1.1f);
  EXPECT_EQ(break_clips(later.shoot(6, 1e6f)).count("stone/break"), 1);
}

}  // namespace
}  // namespace rubble
