#include <numbers>

#include "runtime/game.h"

namespace rubble {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

TEST(Damage, BulletsBreakOnlyBulletChunksAndAddUp) {
  std::vector<Block> blocks = wall_of(2, 1);
  blocks[1].flags = RUBBLE_BULLET;
  const Model model(blocks);
  Game game(model);
  game.shoot(0, 1e9f);
  EXPECT_EQ(game.chunk(0).health, kBlockHealth);
  game.shoot(1, 400);
  game.shoot(1, 400);
  EXPECT_NEAR(game.chunk(1).health, 200, 0.1);
  EXPECT_EQ(game.intact_parts, Chunks{0});
  game.shoot(1, 200);
  EXPECT_EQ(game.broken(), Chunks{1});
  EXPECT_THAT(game.intact_parts, IsEmpty());
}

TEST(Damage, ABlastFadesWithDistanceAndWeakOnesAddUp) {
  const Model model(wall_of(12, 1));
  Game game(model);
  // Chunk n is n + 0.5 m away, and the force falls to the threshold at 5 m.
  game.explode({-0.5, 0.5, 0.5}, 4 * kBlastForce, 10);
  EXPECT_EQ(game.broken(), (Chunks{0, 1, 2, 3, 4}));
  EXPECT_NEAR(game.chunk(5).health, kBlockHealth * (1 - 0.81 * 0.81), 0.1);
  EXPECT_EQ(game.chunk(10).health, kBlockHealth);
  game.explode({-0.5, 0.5, 0.5}, 4 * kBlastForce, 10);
  EXPECT_EQ(game.broken(), (Chunks{0, 1, 2, 3, 4, 5}));
}

TEST(Damage, ABlastThrowsChunksOutwardAndPushesDebris) {
  const Model model(wall_of(3, 1));
  Game game(model);
  game.destroy(2);
  game.land(2);
  const Events events = game.explode({1.5, 0.5, 3}, 36000, 4);
  ASSERT_THAT(only(events, RUBBLE_EVENT_BREAK), SizeIs(2));
  for (const rubble_event& event : only(events, RUBBLE_EVENT_BREAK)) {
    EXPECT_LT(event.impulse.v[2], 0);
    if (event.chunk == 1) {
      EXPECT_NEAR(length(as_vec(event.impulse)), 36000 * 0.25 / 60, 0.5);
    }
  }
  ASSERT_THAT(only(events, RUBBLE_EVENT_PUSH), SizeIs(1));
  EXPECT_GT(only(events, RUBBLE_EVENT_PUSH)[0].impulse.v[0], 0);
  EXPECT_THAT(game.frozen, IsEmpty());
}

TEST(Damage, AGroupBreaksTogetherAcrossParts) {
  const Model model({{0, 0, 0, 0, RUBBLE_BULLET, 0}, {1, 0}, {2, 0, 0, 1, 0, 0}, {3, 0, 0, 1, 0, 1}});
  Game game(model);
  const Events breaks = only(game.shoot(0, kBlockHealth), RUBBLE_EVENT_BREAK);
  EXPECT_EQ(game.broken(), (Chunks{0, 2}));
  for (const rubble_event& event : breaks) EXPECT_LT(event.impulse.v[2], -15);
}

TEST(Damage, NothingBreaksAnUnbreakableChunk) {
  const Model model({{0, 0, 0, 0, RUBBLE_BULLET | RUBBLE_UNBREAKABLE, 1}, {1, 0, 0, 0, 0, 1}});
  Game game(model);
  game.shoot(0, 1e9f);
  game.strike(0, {1e6f, 1000});
  game.explode({1, 0.5, 3}, 1e9f, 10);
  game.destroy(0);
  EXPECT_EQ(game.broken(), Chunks{1});
}

TEST(Damage, ABreakGivesMassPoseSoundAndAnImpulseTurnedByUpTo20Degrees) {
  const Model model(wall_of(200, 1, RUBBLE_BULLET));
  Settings settings;
  settings.world.gravity = {};  // Or it is thrown upwards too, so as not to sink in its hole.
  settings.world.break_sounds = 200;
  Game game(model, settings), same_seed(model, settings);
  settings.world.seed = 1;
  Game other_seed(model, settings);
  double widest = 0;
  Vec3 sum{};
  for (uint32_t chunk = 0; chunk < 200; ++chunk) {
    const auto shoot = [&](Game& in) { return only(in.shoot(chunk, 1e6f, {0, 0, -50}), RUBBLE_EVENT_BREAK).at(0); };
    const rubble_event event = shoot(game);
    const Vec3 impulse = as_vec(event.impulse);
    EXPECT_EQ(event.mass.mass, kBlockMass);
    EXPECT_THAT(event.motion.pose.position, is_at(chunk + 0.5, 0.5, 0.5));
    EXPECT_STREQ(event.clip, "stone/break");
    EXPECT_NEAR(length(impulse), 50, 1e-3);
    EXPECT_EQ(as_vec(shoot(same_seed).impulse), impulse);
    EXPECT_NE(as_vec(shoot(other_seed).impulse), impulse);
    widest = std::max(widest, std::acos(-unit(impulse).z) * 180 / std::numbers::pi);
    sum += impulse;
  }
  EXPECT_GT(widest, 3);
  EXPECT_LE(widest, 20);
  EXPECT_GT(-unit(sum).z, 0.99);
}

TEST(Damage, BreakSpeedIsKeptWithinTheSettings) {
  const Model model(wall_of(2, 1, RUBBLE_BULLET));
  Settings settings;
  settings.world.gravity = {};
  settings.world.least_break_speed = 6;
  Game game(model, settings);
  for (const auto& [chunk, impulse, speed] : {std::tuple{0, 0.01, 6}, {1, 1e6, 20}}) {
    const rubble_event event = only(game.shoot(chunk, 1e6f, {0, 0, impulse}), RUBBLE_EVENT_BREAK).at(0);
    EXPECT_NEAR(length(as_vec(event.impulse)), speed * kBlockMass, 1e-3);
  }
}

TEST(Damage, EveryBulletSoundsWithALoudnessFromItsForce) {
  const Model model(wall_of(1, 1));
  Game game(model);
  for (const auto& [impulse, loudness] : {std::pair{0.5, 0.0}, {26, 0.25}, {26, 0.25}, {500, 1}}) {
    const Events sounds = only(game.shoot(0, 1, {impulse, 0, 0}), RUBBLE_EVENT_SOUND);
    ASSERT_THAT(sounds, SizeIs(1));
    EXPECT_NEAR(sounds[0].loudness, loudness, 1e-5);
    EXPECT_STREQ(sounds[0].clip, "stone/bullet");
    EXPECT_THAT(sounds[0].motion.pose.position, is_at(0.5, 0.5, 0.5));
  }
}

TEST(Damage, ContactSoundsAreRateLimited) {
  const Model model(wall_of(2, 1));
  Game game(model);
  size_t sounds = 0;
  for (uint32_t step = 0; step < 100; ++step) {
    sounds += only(game.strike(step % 2, {10, 2}), RUBBLE_EVENT_SOUND).size();
    game.advance(0.01f);
  }
  EXPECT_EQ(sounds, 7);
  EXPECT_STREQ(only(game.strike(0, kCracker), RUBBLE_EVENT_SOUND).at(0).clip, "stone/impact");
}

TEST(Damage, ABulletFindsItsChunkAndSoundsAsTheVeryTriangleDoes) {
  const Model model(wall_of(3, 1, RUBBLE_BULLET));
  Game game(model);
  for (const auto& [point, material] : {std::pair{Vec3{2.5, 0.5, 1}, kStone}, {Vec3{2.5, 1, 0.5}, kGlass}}) {
    const rubble_bullet bullet{RUBBLE_NONE, as_floats(point), {{0, 0, -8}}, 100};
    ASSERT_EQ(rubble_shoot(game.instance, &bullet), RUBBLE_OK);
    const rubble_event sound = only(game.drain(), RUBBLE_EVENT_SOUND).at(0);
    EXPECT_EQ(std::tuple(sound.chunk, sound.material, sound.sound), std::tuple(2, material, material));
    EXPECT_STREQ(sound.clip, material == kStone ? "stone/bullet" : "glass/bullet");
  }
  EXPECT_NEAR(game.chunk(2).health, kBlockHealth - 200, 0.1);
}

TEST(Damage, ToughnessMultipliesWhatItTakesByEveryMeans) {
  const Model model(wall_of(1, 1, RUBBLE_BULLET));
  // Each breaks a plain block at a strength of 1.
  const std::map<std::string, std::function<void(Game&, float)>> means{
      {"bullet", [](Game& game, float strength) { game.shoot(0, strength * kBlockHealth); }},
      {"script", [](Game& game, float strength) { game.hurt(0, strength * kBlockHealth); }},
      {"blast",
       [](Game& game, float strength) {
         game.explode({0.5, 0.5, 1}, strength * kBlastForce, 5);
       }},
      {"impact", [](Game& game, float strength) {
         game.strike(0, {strength * 34.4f, 8});
       }}};
  for (const auto& [name, attack] : means) {
    for (const float toughness : {0.25f, 1.0f, 4.0f}) {
      for (const float share : {0.85f, 1.15f}) {
        Game game(model);
        game.settings.toughness = toughness;
        game.apply_settings();
        attack(game, share * toughness);
        EXPECT_EQ(game.chunk(0).broken, share > 1) << name << " at a toughness of " << toughness;
      }
    }
  }
}

TEST(Damage, ToughnessResistsLoadsAndLandingsToo) {
  const Model model(wall_of(4, 13));
  for (const float toughness : {1.0f, 100.0f}) {
    Settings settings;
    settings.instance.toughness = toughness;
    Game pulled(model, settings), dropped(model, settings);
    pulled.set_load(51, {3.5, 13, 0.5}, {0, 50000, 0});
    pulled.settle();
    EXPECT_EQ(pulled.is_whole(), toughness > 1);
    for (const uint32_t chunk : {0, 1, 2, 3}) dropped.destroy(chunk);
    for (const double rise : {-6, -6, 0, 0}) dropped.move(4, {2, 6, 0.5}, {0, rise, 0});
    EXPECT_EQ(dropped.bodies.size() == 5, toughness > 1);
  }
}

TEST(Damage, ToughnessKeepsTheShareOfHealthThatIsLost) {
  const Model model(wall_of(1, 1));
  Settings settings;
  settings.instance.toughness = 3;
  Game game(model, settings);
  EXPECT_NEAR(only(game.hurt(0, 1500), RUBBLE_EVENT_DAMAGE).at(0).lost, 0.5, 1e-3);
  game.settings.toughness = 1;
  game.apply_settings();
  EXPECT_NEAR(game.chunk(0).health, 500, 0.1);
}

TEST(Damage, BadArgumentsAreRefused) {
  const Model model(wall_of(1, 1, RUBBLE_BULLET));
  Game game(model);
  const rubble_bullet astray{1, {}, {}, 1e6f}, nowhere{0, {{NAN, 0, 0}}, {}, 1e6f};
  const rubble_blast endless{{}, INFINITY, 1};
  EXPECT_EQ(rubble_shoot(game.instance, &astray), RUBBLE_ERROR_OUT_OF_RANGE);
  EXPECT_EQ(rubble_shoot(game.instance, &nowhere), RUBBLE_ERROR_ARGUMENT);
  EXPECT_EQ(rubble_explode(game.world.handle, &endless), RUBBLE_ERROR_ARGUMENT);
  EXPECT_EQ(rubble_collide(game.world.handle, nullptr, 1, nullptr), RUBBLE_ERROR_ARGUMENT);
  EXPECT_EQ(rubble_damage(game.instance, 0, -1), RUBBLE_ERROR_ARGUMENT);
  EXPECT_EQ(rubble_advance(game.world.handle, NAN), RUBBLE_ERROR_ARGUMENT);
  EXPECT_EQ(rubble_discard(game.instance, 0), RUBBLE_ERROR_OUT_OF_RANGE);
  EXPECT_THAT(game.drain(), IsEmpty());
}

}  // namespace
}  // namespace rubble
