// When a break caused by another peer's collision is shown.
#include <algorithm>

#include "runtime/game.h"

namespace rubble {
namespace {

using testing::IsEmpty;

constexpr uint32_t kDoor = 14, kPane = 12;
constexpr float kCrashSpeed = 40;

struct Waits : testing::Test {
  Bytes throw_the_door() {
    sender.move(kDoor, {10, 1, 0});
    sender.crash(kDoor, kCrashSpeed);
    EXPECT_EQ(sender.broken(), (Chunks{14, 15}));
    return sender.damage();
  }

  Model model{house_tables()};
  Game host{model, peer_settings(0)}, sender{model, peer_settings(1)}, receiver{model, peer_settings(2)};
};

TEST_F(Waits, UntilTheBodyReachesThePlaceEvenBetweenSteps) {
  receiver.receive(throw_the_door());
  receiver.move(kDoor, {9, 1, 0});
  EXPECT_THAT(receiver.broken(), IsEmpty());
  receiver.move(kDoor, {10.5, 1, 0});
  EXPECT_EQ(receiver.broken(), (Chunks{14, 15}));
}

TEST_F(Waits, NotAtAllIfTheBodyIsThere) {
  receiver.move(kDoor, {10, 1.05, 0});
  receiver.receive(throw_the_door());
  EXPECT_EQ(receiver.broken(), (Chunks{14, 15}));
}

TEST_F(Waits, ASecondAtMostWhichARepeatNeitherEndsNorExtends) {
  const Bytes message = throw_the_door();
  receiver.receive(message);
  receiver.advance(0.95f);
  receiver.receive(message);
  EXPECT_THAT(receiver.broken(), IsEmpty());
  receiver.advance(0.06f);
  EXPECT_EQ(receiver.broken(), (Chunks{14, 15}));
}

TEST_F(Waits, UntilOtherDamageArrives) {
  const Bytes message = throw_the_door();
  host.receive(message);
  receiver.receive(message);
  host.shoot(kPane, 1);
  EXPECT_EQ(host.broken(), (Chunks{14, 15}));
  receiver.receive(host.damage());
  EXPECT_EQ(receiver.broken(), (Chunks{14, 15}));
}

TEST_F(Waits, ForTheSendersDelayIfAnotherBodyStruck) {
  sender.strike(kPane, kSmasher);
  sender.strike(0, kCracker);
  receiver.receive(sender.damage(), 0.25f);
  EXPECT_THAT(receiver.advance(0.24f), IsEmpty());
  receiver.advance(0.02f);
  EXPECT_EQ(receiver.broken(), (Chunks{12, 13}));
  EXPECT_EQ(receiver.cracked_parts, Chunks{0});
}

TEST_F(Waits, TheRestOfABatchIsNotOtherDamage) {
  sender.strike(5, {1000, 20, 3});
  std::vector<Bytes> batch;
  for (Bytes message; !(message = sender.damage(RUBBLE_LEAST_CAPACITY)).empty();) batch.insert(batch.begin(), message);
  ASSERT_GT(batch.size(), 1);
  for (const Bytes& message : batch) EXPECT_THAT(receiver.receive(message, 0.2f), IsEmpty());
  receiver.advance(0.21f);
  EXPECT_EQ(receiver.broken(), sender.broken());
}

TEST_F(Waits, CorrectionsCutNoWaitShortInAnyOrder) {
  for (const uint32_t chunk : {kDoor, kPane}) {
    Game thrower(model, peer_settings(1)), corrector(model, peer_settings(0));
    if (chunk == kDoor) thrower.move(kDoor, {10, 1, 0});
    chunk == kDoor ? thrower.crash(chunk, kCrashSpeed) : thrower.strike(chunk, kSmasher);
    std::vector<Bytes> messages{thrower.damage()};
    corrector.receive(messages[0], 0.5f);
    messages.push_back(corrector.correction());
    corrector.advance(2);
    messages.push_back(corrector.correction());
    messages.push_back(corrector.correction());

    std::array order{0, 1, 2, 3};
    do {
      SCOPED_TRACE(testing::PrintToString(order));
      Game late(model, peer_settings(2));
      float left = 0;
      for (const int index : order) {
        late.receive(messages[index], 0.9f);
        if (index == 0) left = chunk == kDoor ? 1 : 0.9f;
        late.advance(0.2f);
        left -= 0.2f;
      }
      late.advance(left - 0.01f);
      EXPECT_THAT(late.broken(), IsEmpty());
      late.advance(0.02f);
      EXPECT_EQ(late.broken(), thrower.broken());
    } while (std::next_permutation(order.begin(), order.end()));
  }
}

TEST_F(Waits, OtherDamageDoesNotShowACollisionKnownOnlyFromACorrection) {
  host.receive(throw_the_door());
  receiver.receive(host.correction());
  receiver.shoot(kPane, 1);
  receiver.advance(0.99f);
  EXPECT_THAT(receiver.broken(), IsEmpty());
  receiver.advance(0.02f);
  EXPECT_EQ(receiver.broken(), (Chunks{14, 15}));
}

TEST_F(Waits, ASnapshotTakenDuringAWaitKeepsTheBreak) {
  host.receive(throw_the_door());
  receiver.receive(host.snapshot());
  EXPECT_EQ(receiver.bodies, host.bodies);
  receiver.advance(1);
  EXPECT_EQ(receiver.broken(), (Chunks{14, 15}));
}

}  // namespace
}  // namespace rubble
