#include "geometry/random.h"
#include "runtime/game.h"

namespace rubble {
namespace {

void seal(Bytes& body) {
  uint32_t hash = 2166136261;
  for (const uint8_t byte : body) hash = (hash ^ byte) * 16777619;
  for (int shift = 0; shift < 32; shift += 8) body.push_back(hash >> shift);
}

struct BadMessages : testing::Test {
  BadMessages() {
    sender.shoot(14, 100);
    sender.collide(15, kBreakImpulse, RUBBLE_CAUSE_THROWN);
    sender.collide(0, kCrackImpulse);
    sender.explode({2, 2, 1}, 5000, 2);
    messages = {sender.damage(), sender.correction(), sender.snapshot()};
  }

  /// Checks too that a refused message leaves no trace.
  rubble_result offer(const Bytes& message) {
    const Bytes before = receiver.snapshot(), exact(message.begin(), message.end());
    const rubble_result result = rubble_receive(receiver.instance, exact.data(), exact.size(), 0.1f);
    const Events events = receiver.drain();
    if (result != RUBBLE_OK) {
      EXPECT_TRUE(events.empty() && receiver.snapshot() == before);
    }
    return result;
  }

  Model model{house_tables()};
  Game sender{model.bundle, peer_settings(1)}, receiver{model.bundle, peer_settings(2)};
  std::vector<Bytes> messages;
};

TEST_F(BadMessages, EveryPrefixAndEveryChangedByteIsRefused) {
  for (const Bytes& message : messages) {
    for (size_t size = 0; size < message.size(); ++size) {
      EXPECT_NE(offer({message.data(), message.data() + size}), RUBBLE_OK);
      Bytes changed = message;
      changed[size] ^= 1 << size % 8;
      EXPECT_NE(offer(changed), RUBBLE_OK);
    }
    EXPECT_EQ(offer(message), RUBBLE_OK);
  }
}

TEST_F(BadMessages, ThoseForSomethingElseAreRefusedByName) {
  const Model recut(wall_of(4, 4));
  rubble_settings next_door = peer_settings(1);
  next_door.id = 0x123456789abcdef0;
  const Bytes other_layout = Game(recut.bundle, peer_settings(1)).snapshot();
  const Bytes other_instance = Game(model.bundle, next_door).correction();
  EXPECT_EQ(offer(other_layout), RUBBLE_ERROR_OTHER_LAYOUT);
  EXPECT_EQ(rubble_load(receiver.instance, other_layout.data(), other_layout.size()), RUBBLE_ERROR_OTHER_LAYOUT);
  EXPECT_EQ(offer(other_instance), RUBBLE_ERROR_OTHER_INSTANCE);
  EXPECT_EQ(offer(Game(model.bundle, peer_settings(4, 5)).correction()), RUBBLE_ERROR_OUT_OF_RANGE);
  messages[0][2] = RUBBLE_MESSAGE_VERSION + 1;
  EXPECT_EQ(offer(messages[0]), RUBBLE_ERROR_NEWER_VERSION);

  rubble_message_header header;
  ASSERT_EQ(rubble_read_header(other_instance.data(), other_instance.size(), &header), RUBBLE_OK);
  EXPECT_EQ(std::tuple(header.type, header.sender, header.instance),
            std::tuple(RUBBLE_MESSAGE_CORRECTION, 1, next_door.id));
}

TEST_F(BadMessages, RandomChangesWithTheChecksumRepairedDoNoHarm) {
  int accepted = 0;
  for (int seed = 0; seed < 6000; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Bytes message = messages[seed % 3];
    message.resize(random.below(8) ? message.size() - 4 : 1 + random.below(message.size() + 8));
    for (uint32_t changes = 1 + random.below(3); changes > 0; --changes)
      message[random.below(message.size())] = random.below(2) ? random.below(256) : random.below(20);
    seal(message);
    accepted += offer(message) == RUBBLE_OK;
    receiver.advance(0.4f);
    if (seed % 4 == 0) rubble_load(receiver.instance, message.data(), message.size());
    if (seed % 8 == 0) {
      const Bytes fresh = Game(model.bundle).snapshot();
      ASSERT_EQ(rubble_load(receiver.instance, fresh.data(), fresh.size()), RUBBLE_OK);
    }
    receiver.drain();
  }
  EXPECT_GT(accepted, 500);
  EXPECT_LT(accepted, 5000);
}

}  // namespace
}  // namespace rubble
