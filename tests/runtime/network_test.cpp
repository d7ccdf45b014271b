#include <algorithm>

#include "runtime/game.h"

namespace rubble {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

struct Peers : testing::Test {
  Model model{house_tables()};
  Game host{model, peer_settings(0)}, sender{model, peer_settings(1)}, receiver{model, peer_settings(2)};
};

TEST_F(Peers, DamageIsBatchedAndAddsUpAcrossPeersOnce) {
  EXPECT_THAT(sender.damage(), IsEmpty());
  sender.hurt(0, 200);
  sender.hurt(0, 200);
  receiver.hurt(0, 100);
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
    EXPECT_NEAR(here[i].loudness, there[i].loudness, 0.005);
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
  host.reset();
  receiver.receive(host.damage());
  receiver.receive(before);
  receiver.receive(sender.correction());
  receiver.advance(2);
  EXPECT_THAT(receiver.broken(), IsEmpty());
}

TEST_F(Peers, ALateJoinerGetsTheStateAndTheDebrisAndLosesNothingItHeardFirst) {
  host.strike(3, kCracker);
  for (const uint32_t chunk : {4, 5, 6, 7}) host.destroy(chunk);
  host.move(8, {7, 1, 2}, {0, -2, 0});
  host.discard(5);
  const Bytes snapshot = host.snapshot();
  sender.destroy(0);
  const Bytes meanwhile = sender.damage();
  host.receive(meanwhile);
  receiver.receive(meanwhile);
  const Events events = receiver.receive(snapshot);
  expect_same_state(receiver, host);
  EXPECT_THAT(receiver.chunk(11).pose.position, IsAt(as_vec(host.chunk(11).pose.position)));
  EXPECT_THAT(only(events, RUBBLE_EVENT_FALL).at(0).motion.velocity, is_at(0, -2, 0));
  for (const rubble_event& event : events) EXPECT_EQ(event.loudness + length(as_vec(event.impulse)), 0);
}

TEST_F(Peers, APlayerWhoRejoinsGoesOnFromItsEarlierDamage) {
  sender.hurt(0, 600);
  host.receive(sender.damage());
  Game rejoined(model, peer_settings(1));
  rejoined.receive(host.snapshot());
  rejoined.shoot(14, 0);
  rejoined.hurt(0, 300);
  EXPECT_THAT(only(host.receive(rejoined.damage()), RUBBLE_EVENT_PUSH), SizeIs(1));
  EXPECT_NEAR(host.chunk(0).health, 100, 0.1);
}

TEST_F(Peers, ASavedGameReplacesTheStateWithAnyNumberOfPlayers) {
  for (Game* game : {&sender, &host}) game->hurt(2, 300);
  host.receive(sender.damage());
  host.shoot(12, 1e6f);
  const Bytes saved = host.snapshot();
  Game alone(model);
  alone.destroy(0);
  alone.load(saved);
  expect_same_state(alone, host);
}

TEST_F(Peers, ABreakKnownOnlyFromACorrectionIsPushedOut) {
  sender.strike(5, kSmasher);
  sender.advance(11);  // Too long ago for a correction to say how.
  receiver.receive(sender.correction());
  const Vec3 impulse = as_vec(only(receiver.advance(1), RUBBLE_EVENT_BREAK).at(0).impulse);
  EXPECT_GT(std::abs(impulse.z), 1.5 * kBlockMass);
}

TEST_F(Peers, WhatTheHostNeverHeardIsSentAgainAfterItsCorrection) {
  sender.destroy(5);
  sender.strike(0, kCracker);
  sender.all_damage();
  sender.receive(host.correction());
  for (const Bytes& message : sender.all_damage()) host.receive(message);
  host.advance(1);
  expect_same_state(host, sender);
  for (const Bytes& message : host.all_damage()) {
    rubble_message_header header;
    ASSERT_EQ(rubble_read_header(message.data(), message.size(), &header), RUBBLE_OK);
    EXPECT_EQ(header.type, RUBBLE_MESSAGE_DAMAGE) << "it says where the cover is, but sends no correction back";
  }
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
  host.load(saved);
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
  Game moved(model, {.instance = placed_at({100, 0, 0}, kHalfTurn)});
  const rubble_motion motion = only(moved.load(saved), RUBBLE_EVENT_BREAK).at(0).motion;
  EXPECT_THAT(motion.pose.position, is_at(93, 1, -2));
  EXPECT_THAT(motion.velocity, is_at(-1, 0, 0));
  EXPECT_NEAR(std::abs(motion.pose.rotation.v[1]), 1, 1e-4);
}

TEST_F(Peers, AHostCanJudgeAndRefuseDamage) {
  host.destroy(8);
  for (const Bytes& message : host.all_damage()) sender.receive(message);
  for (const uint32_t chunk : {1, 6}) sender.destroy(chunk);
  sender.hurt(2, 100);
  const Bytes cheat = sender.damage();
  receiver.receive(cheat);
  for (const Bytes& message : {cheat, sender.correction()}) {
    rubble_claim claim{};
    ASSERT_EQ(rubble_preview(host.world.handle, message.data(), message.size(), &claim), RUBBLE_OK);
    EXPECT_EQ(claim.damaged, 3);
    EXPECT_NEAR(claim.energy, 2100, 1);
    EXPECT_THAT(claim.bounds_min, is_at(1.5, 0.5, 0.5));
    EXPECT_THAT(claim.bounds_max, is_at(2.5, 1.5, 0.5));
  }
  ASSERT_EQ(rubble_refuse(host.world.handle, cheat.data(), cheat.size()), RUBBLE_OK);
  EXPECT_THAT(host.receive(cheat), IsEmpty());
  for (const Bytes& message : host.all_damage())
    for (Game* game : {&sender, &receiver}) game->receive(message);
  EXPECT_EQ(host.broken(), Chunks{8});
  for (const Game* game : {&sender, &receiver}) expect_same_state(*game, host);

  sender.reset();
  const Bytes reset = sender.damage();
  rubble_claim claim{};
  rubble_preview(host.world.handle, reset.data(), reset.size(), &claim);
  EXPECT_TRUE(claim.resets);
}

TEST_F(Peers, EveryMessageIsOfTheLatestVersion) {
  sender.shoot(12, 1e6f);
  sender.discard(12);
  for (const Bytes& message : {sender.damage(), sender.correction(), sender.snapshot()})
    EXPECT_EQ(message.at(2), RUBBLE_MESSAGE_VERSION);
}

struct OwnerAndClient : testing::Test {
  Model model{house_tables()};
  Game owner{model, peer_settings(0)}, client{model, peer_settings(1)};
};

TEST_F(OwnerAndClient, ACorrectionTellsHowAChunkBroke) {
  const Vec3 here = as_vec(only(owner.strike(5, kSmasher), RUBBLE_EVENT_BREAK).at(0).impulse);
  client.receive(owner.correction());
  const rubble_event there = only(client.advance(1), RUBBLE_EVENT_BREAK).at(0);
  EXPECT_LT(length(as_vec(there.impulse) + as_vec(there.motion.velocity) * kBlockMass - here), 0.01 * length(here));
}

TEST_F(OwnerAndClient, CoverFollowsItsOwnerAndOnlyItsOwnerMovesIt) {
  owner.destroy(8);
  owner.world.tell(client.world);
  owner.move(8, {9, 3, 0}, {1, 0, 0});
  const Bytes in_flight = owner.damage();
  EXPECT_THAT(only(client.receive(in_flight), RUBBLE_EVENT_MOVE).at(0).motion.pose.position, is_at(9, 3, 0));
  owner.move(8, {10, 0.5, 0});
  owner.land(8);
  owner.world.tell(client.world);
  client.receive(in_flight);
  EXPECT_EQ(client.frozen, Chunks{8});
  EXPECT_THAT(client.chunk(8).pose.position, is_at(10, 0.5, 0));

  client.strike(8, {10, 10});
  client.world.settings.most_debris = 0;
  client.world.apply_settings();
  client.advance(kStep);
  EXPECT_THAT(client.fading, IsEmpty());
  EXPECT_EQ(client.frozen, Chunks{8});
  client.world.tell(owner.world);
  owner.world.tell(client.world);
  EXPECT_TRUE(owner.frozen.empty() && client.frozen.empty() && client.bodies.contains(8));
}

TEST_F(OwnerAndClient, NoPeerStaysBusyAfterTheOwnerLeaves) {
  Game other(model, peer_settings(2));
  for (const uint32_t chunk : {8, 11}) owner.destroy(chunk);
  owner.move(8, {9, 3, 0}, {1, 0, 0});
  owner.discard(11);
  // One peer hears of it all, and the other only by a correction.
  for (const Bytes& message : owner.all_damage()) client.receive(message);
  other.receive(owner.correction());
  for (Game* game : {&client, &other}) {
    game->world.settings.owner = 1;
    game->world.apply_settings();
  }
  for (int step = 0; step < 30; ++step) {
    for (Game* game : {&client, &other}) {
      game->advance(0.1f);
      if (!game->bodies.contains(8) || game->frozen.contains(8)) continue;
      game->move(8, {game == &client ? 9.0 : 7.0, 0.5, 0});
      game->land(8);
    }
    client.world.tell(other.world);
    other.world.tell(client.world);
  }
  for (Game* game : {&client, &other}) {
    EXPECT_TRUE(game->world.status().is_idle);
    EXPECT_THAT(game->damage(), IsEmpty());
    EXPECT_THAT(game->chunk(8).pose.position, is_at(9, 0.5, 0));
  }
  expect_same_state(client, other);
}

TEST(Network, AWorldRoutesEachMessageToItsInstance) {
  const Model wall(wall_of(3, 1)), house(house_tables());
  World here({}, peer_settings(0).world), there({}, peer_settings(1).world);
  std::vector<uint64_t> ids{7, 0x123456789abcdef0, 0, 1 << 20};
  const auto place = [&](World& world, size_t index) -> Piece& {
    rubble_settings settings = placed_at({10.0 * index, 0, 0});
    settings.id = ids[index];
    return world.create(index % 2 ? house : wall, settings);
  };
  for (const size_t index : {0, 1, 2, 3}) place(here, index);
  for (const size_t index : {3, 2, 1, 0}) place(there, index);
  std::ranges::reverse(there.pieces);
  for (const uint32_t index : {0, 1, 2}) here.pieces[index]->destroy(index);
  const std::vector<Bytes> messages = here.all_damage();
  std::set<uint64_t> addressed;
  for (const Bytes& message : messages) {
    rubble_message_header header;
    rubble_claim claim;
    ASSERT_EQ(rubble_read_header(message.data(), message.size(), &header), RUBBLE_OK);
    ASSERT_EQ(rubble_preview(there.handle, message.data(), message.size(), &claim), RUBBLE_OK);
    EXPECT_EQ(claim.instance, there.pieces.at(std::ranges::find(ids, header.instance) - ids.begin())->instance);
    addressed.insert(header.instance);
    there.receive(message);
  }
  EXPECT_EQ(addressed, std::set(ids.begin(), ids.end() - 1));
  expect_same_state(here, there);

  here.pieces[0]->destroy(2);
  const Bytes late = here.damage();
  there.remove(*there.pieces[0]);
  EXPECT_EQ(rubble_receive(there.handle, late.data(), late.size(), 0), RUBBLE_ERROR_OTHER_INSTANCE);
  here.pieces[1]->destroy(2);
  here.remove(*here.pieces[1]);
  EXPECT_THAT(here.damage(), IsEmpty());
}

TEST(Network, ALargeStateSplitsIntoPacketsThatMayComeInAnyOrder) {
  const Model model(wall_of(30, 20));
  Settings settings = with_sturdiness(0.1f, peer_settings(0));
  settings.world.most_debris = 600;
  Game host(model, settings);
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
  Game game(model, peer_settings(0));
  EXPECT_LT(game.snapshot().size(), 48);
  game.explode({12, 5, 0}, 1e9f, 100);
  EXPECT_LT(game.snapshot().size(), 250 * 35);
  for (uint32_t body = 0; body < 250; ++body) game.discard(body);
  EXPECT_LT(game.snapshot().size(), 48);
}

}  // namespace
}  // namespace rubble
