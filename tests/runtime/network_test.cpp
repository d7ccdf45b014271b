#include <algorithm>

#include "runtime/game.h"

namespace rubble {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

struct Peers : testing::Test {
  Model model{house_tables()};
  Game host{model.bundle, peer_settings(0)}, sender{model.bundle, peer_settings(1)},
      receiver{model.bundle, peer_settings(2)};
};

TEST_F(Peers, DamageIsBatchedAndAddsUpAcrossPeersOnce) {
  EXPECT_THAT(sender.damage(), IsEmpty());
  rubble_damage(sender.instance, 0, 200);
  rubble_damage(sender.instance, 0, 200);
  rubble_damage(receiver.instance, 0, 100);
  const Bytes message = sender.damage();
  EXPECT_LT(message.size(), 40);
  EXPECT_THAT(sender.damage(), IsEmpty());
  host.receive(message);
  for (const Bytes& repeat : {host.correction(), message, message}) receiver.receive(repeat);
  EXPECT_NEAR(receiver.chunk(0).health, 500, 0.1);
}

TEST_F(Peers, ABreakFliesTheSameWayOnEveryPeer) {
  const Events here = only(sender.shoot(12, 1e6f, {10, 20, 30}), RUBBLE_EVENT_BREAK);
  const Events there = only(receiver.receive(sender.damage()), RUBBLE_EVENT_BREAK);
  ASSERT_THAT(here, SizeIs(2));
  ASSERT_THAT(there, SizeIs(2));
  for (const int i : {0, 1}) {
    EXPECT_LT(length(as_vec(here[i].impulse) - as_vec(there[i].impulse)), 0.1);
    EXPECT_NEAR(here[i].volume, there[i].volume, 0.005);
  }
}

TEST_F(Peers, ABulletPushTravelsInLocalSpaceAndCountsOnce) {
  const rubble_motion turned{{{{50, 0, 0}}, {{0, 1, 0, 0}}}};
  rubble_move(receiver.instance, 14, &turned);
  const rubble_bullet bullet{15, {{4.5, 2, 1}}, {{0, 0, -8}}, 1};
  rubble_shoot(sender.instance, &bullet);
  const Bytes message = sender.damage();
  const Events events = receiver.receive(message);
  EXPECT_THAT(only(events, RUBBLE_EVENT_PUSH).at(0).impulse, is_at(0, 0, 8));
  EXPECT_THAT(only(events, RUBBLE_EVENT_PUSH).at(0).angular_impulse, is_at(8, 0, 0));
  EXPECT_THAT(only(events, RUBBLE_EVENT_SOUND).at(0).motion.pose.position, is_at(50, 1, -0.5));
  EXPECT_THAT(receiver.receive(message), IsEmpty());
}

TEST_F(Peers, AResetReachesOthersAndOutdatesEarlierDamage) {
  sender.destroy(0);
  const Bytes before = sender.damage();
  receiver.receive(before);
  rubble_reset(host.instance);
  receiver.receive(host.damage());
  receiver.receive(before);
  receiver.receive(sender.correction());
  receiver.advance(2);
  EXPECT_THAT(receiver.broken(), IsEmpty());
}

TEST_F(Peers, ALateJoinerGetsTheStateAndTheDebrisAndLosesNothingItHeardFirst) {
  host.collide(3, kCrackImpulse);
  for (const uint32_t chunk : {4, 5, 6, 7}) host.destroy(chunk);
  host.move(8, {7, 1, 2}, {0, -2, 0});
  rubble_discard(host.instance, 5);
  const Bytes snapshot = host.snapshot();
  sender.destroy(0);
  const Bytes meanwhile = sender.damage();
  host.receive(meanwhile);
  receiver.receive(meanwhile);
  const Events events = receiver.receive(snapshot);
  expect_same_state(receiver, host);
  EXPECT_THAT(receiver.chunk(11).pose.position, IsAt(as_vec(host.chunk(11).pose.position)));
  EXPECT_THAT(only(events, RUBBLE_EVENT_FALL).at(0).motion.velocity, is_at(0, -2, 0));
  for (const rubble_event& event : events) EXPECT_EQ(event.volume + length(as_vec(event.impulse)), 0);
}

TEST_F(Peers, APlayerWhoRejoinsGoesOnFromItsEarlierDamage) {
  rubble_damage(sender.instance, 0, 600);
  host.receive(sender.damage());
  Game rejoined(model.bundle, peer_settings(1));
  rejoined.receive(host.snapshot());
  rejoined.shoot(14, 0);
  rubble_damage(rejoined.instance, 0, 300);
  EXPECT_THAT(only(host.receive(rejoined.damage()), RUBBLE_EVENT_PUSH), SizeIs(1));
  EXPECT_NEAR(host.chunk(0).health, 100, 0.1);
}

TEST_F(Peers, ASavedGameReplacesTheStateWithAnyNumberOfPlayers) {
  for (Game* game : {&sender, &host}) rubble_damage(game->instance, 2, 300);
  host.receive(sender.damage());
  host.shoot(12, 1e6f);
  const Bytes saved = host.snapshot();
  Game alone(model.bundle);
  alone.destroy(0);
  ASSERT_EQ(rubble_load(alone.instance, saved.data(), saved.size()), RUBBLE_OK);
  alone.drain();
  expect_same_state(alone, host);
}

TEST_F(Peers, ABreakKnownOnlyFromACorrectionIsPushedOut) {
  host.collide(5, kBreakImpulse);
  receiver.receive(host.correction());
  const Vec3 impulse = as_vec(only(receiver.advance(1), RUBBLE_EVENT_BREAK).at(0).impulse);
  EXPECT_GT(std::abs(impulse.z), 1.5 * kBlockMass);
}

TEST_F(Peers, WhatTheHostNeverHeardIsSentAgainAfterItsCorrection) {
  sender.destroy(5);
  sender.collide(0, kCrackImpulse);
  sender.all_damage();
  sender.receive(host.correction());
  for (const Bytes& message : sender.all_damage()) host.receive(message);
  host.advance(1);
  expect_same_state(host, sender);
  EXPECT_THAT(host.damage(), IsEmpty()) << "an answer is not answered";
  sender.receive(host.correction());
  EXPECT_THAT(sender.damage(), IsEmpty());
}

TEST_F(Peers, ALoadReachesTheOthersWhoCannotUndoIt) {
  host.destroy(8);
  host.move(8, {7, 1, 2});
  const Bytes saved = host.snapshot();
  sender.destroy(0);
  host.receive(sender.damage());
  const Bytes stale = sender.correction();
  ASSERT_EQ(rubble_load(host.instance, saved.data(), saved.size()), RUBBLE_OK);
  host.receive(stale);
  for (const Bytes& message : host.all_damage(RUBBLE_LEAST_CAPACITY)) sender.receive(message);
  host.advance(2);
  EXPECT_EQ(host.broken(), Chunks{8});
  expect_same_state(sender, host);
  EXPECT_THAT(sender.chunk(8).pose.position, is_at(7, 1, 2));
}

TEST_F(Peers, ASnapshotsDebrisLiesByTheInstanceThatLoadsIt) {
  host.destroy(8);
  host.move(8, {7, 1, 2}, {1, 0, 0});
  const Bytes saved = host.snapshot();
  rubble_settings elsewhere = rubble_default_settings();
  elsewhere.pose = {{{100, 0, 0}}, {{0, 1, 0, 0}}};
  Game moved(model.bundle, elsewhere);
  ASSERT_EQ(rubble_load(moved.instance, saved.data(), saved.size()), RUBBLE_OK);
  const rubble_motion motion = only(moved.drain(), RUBBLE_EVENT_BREAK).at(0).motion;
  EXPECT_THAT(motion.pose.position, is_at(93, 1, -2));
  EXPECT_THAT(motion.velocity, is_at(-1, 0, 0));
  EXPECT_NEAR(std::abs(motion.pose.rotation.v[1]), 1, 1e-4);
}

TEST_F(Peers, AHostCanJudgeAndRefuseDamage) {
  host.destroy(8);
  for (const Bytes& message : host.all_damage()) sender.receive(message);
  for (const uint32_t chunk : {1, 6}) sender.destroy(chunk);
  rubble_damage(sender.instance, 2, 100);
  const Bytes cheat = sender.damage();
  receiver.receive(cheat);
  for (const Bytes& message : {cheat, sender.correction()}) {
    rubble_claim claim{.size = sizeof claim};
    ASSERT_EQ(rubble_preview(host.instance, message.data(), message.size(), &claim), RUBBLE_OK);
    EXPECT_EQ(claim.damaged, 3);
    EXPECT_NEAR(claim.energy, 2100, 1);
    EXPECT_THAT(claim.bounds_min, is_at(1.5, 0.5, 0.5));
    EXPECT_THAT(claim.bounds_max, is_at(2.5, 1.5, 0.5));
  }
  ASSERT_EQ(rubble_refuse(host.instance, cheat.data(), cheat.size()), RUBBLE_OK);
  EXPECT_THAT(host.receive(cheat), IsEmpty());
  for (const Bytes& message : host.all_damage())
    for (Game* game : {&sender, &receiver}) game->receive(message);
  EXPECT_EQ(host.broken(), Chunks{8});
  for (const Game* game : {&sender, &receiver}) expect_same_state(*game, host);

  rubble_reset(sender.instance);
  const Bytes reset = sender.damage();
  rubble_claim claim{.size = sizeof claim};
  rubble_preview(host.instance, reset.data(), reset.size(), &claim);
  EXPECT_TRUE(claim.resets);
}

TEST_F(Peers, WithoutOptionsDamageAndCorrectionsAreWhatRelease1Reads) {
  sender.shoot(12, 1e6f);
  rubble_discard(sender.instance, 12);
  EXPECT_EQ(sender.damage()[2], 1);
  EXPECT_EQ(sender.correction()[2], 1);
}

struct PeersWithOptions : testing::Test {
  Model model{house_tables()};
  Game owner{model, peer_settings(0)}, client{model, peer_settings(1)};
};

TEST_F(PeersWithOptions, ACorrectionTellsHowAChunkBroke) {
  const Vec3 here = as_vec(only(owner.collide(5, kBreakImpulse), RUBBLE_EVENT_BREAK).at(0).impulse);
  client.receive(owner.correction());
  const rubble_event there = only(client.advance(1), RUBBLE_EVENT_BREAK).at(0);
  EXPECT_LT(length(as_vec(there.impulse) + as_vec(there.motion.velocity) * kBlockMass - here), 0.01 * length(here));
}

TEST_F(PeersWithOptions, CoverFollowsItsOwnerAndOnlyItsOwnerMovesIt) {
  const auto tell = [](Game& from, Game& to) {
    for (const Bytes& message : from.all_damage()) to.receive(message);
  };
  owner.destroy(8);
  tell(owner, client);
  owner.move(8, {9, 3, 0}, {1, 0, 0});
  const Bytes in_flight = owner.damage();
  EXPECT_THAT(only(client.receive(in_flight), RUBBLE_EVENT_MOVE).at(0).motion.pose.position, is_at(9, 3, 0));
  owner.move(8, {10, 0.5, 0});
  owner.land(8);
  tell(owner, client);
  client.receive(in_flight);
  EXPECT_EQ(client.frozen, Chunks{8});
  EXPECT_THAT(client.chunk(8).pose.position, is_at(10, 0.5, 0));

  client.collide(8, 50);
  rubble_limit_debris(&client.instance, 1, 0);
  EXPECT_EQ(client.frozen, Chunks{8});
  tell(client, owner);
  tell(owner, client);
  EXPECT_TRUE(owner.frozen.empty() && client.frozen.empty() && client.bodies.contains(8));
}

TEST(Network, ALargeStateSplitsIntoPacketsThatMayComeInAnyOrder) {
  Model model(wall_of(30, 20));
  model.options.sturdiness = 0.1f;
  Game host(model, peer_settings(0));
  host.explode({12, 2, 0}, 1e6f, 12);
  host.settle();
  for (const auto& [body, chunks] : std::map(host.bodies)) host.move(body, {body * 1.0, 1, 5});
  for (const auto type : {RUBBLE_MESSAGE_CORRECTION, RUBBLE_MESSAGE_SNAPSHOT}) {
    Game joiner(model, peer_settings(1));
    std::vector<Bytes> packets = host.packets(type);
    ASSERT_GT(packets.size(), 3);
    std::ranges::reverse(packets);
    for (const Bytes& packet : packets) joiner.receive(packet);
    if (type == RUBBLE_MESSAGE_CORRECTION) joiner.advance(1);
    expect_same_state(joiner, host);
    for (const auto& [body, chunks] : host.bodies)
      EXPECT_THAT(joiner.chunk(body).pose.position, IsAt(as_vec(host.chunk(body).pose.position)));
    EXPECT_EQ(rubble_load(joiner.instance, packets[0].data(), packets[0].size()), RUBBLE_ERROR_ARGUMENT);
  }
}

TEST(Network, SnapshotsAreCompact) {
  const Model model(wall_of(25, 10));
  Game game(model.bundle, peer_settings(0));
  EXPECT_LT(game.snapshot().size(), 40);
  game.explode({12, 5, 0}, 1e9f, 100);
  EXPECT_LT(game.snapshot().size(), 250 * 35);
  for (uint32_t body = 0; body < 250; ++body) rubble_discard(game.instance, body);
  EXPECT_LT(game.snapshot().size(), 40);
}

}  // namespace
}  // namespace rubble
