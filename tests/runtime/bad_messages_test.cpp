#include "geometry/random.h"
#include "runtime/game.h"

namespace rubble {
namespace {

void seal(Bytes& body) {
  uint32_t hash = 2166136261;
  for (const uint8_t byte : body) hash = (hash ^ byte) * 16777619;
  for (int shift = 0; shift < 32; shift += 8) body.push_back(hash >> shift);
}

struct Receiver {
  bool is_owner, has_chips;
};

BundleTables house_for(const Receiver& receiver) {
  if (!receiver.has_chips) return house_tables();
  BundleTables tables = with_chips(house_tables(), 2);
  tables.tangents.resize(tables.positions.size());
  tables.uvs[0].resize(tables.positions.size());
  tables.colours[0].resize(tables.positions.size());
  return tables;
}

struct BadMessages : testing::TestWithParam<Receiver> {
  BadMessages() {
    sender.shoot(14, 100);
    sender.crash(15, 16);
    sender.strike(0, kCracker);
    sender.explode({2, 2, 1}, 5000, 2);
    messages = {sender.damage(), sender.correction(), sender.snapshot()};

    Game owner(model, peer_settings(0));
    owner.shoot(14, 100);
    for (const uint32_t chunk : {0, 1, 5}) owner.destroy(chunk);
    rubble_set_load(owner.instance, 11, {{9, 3, 0}}, {{0, -1e6f, 0}});
    owner.settle();
    owner.discard(5);
    owner.land(0);
    messages.insert(messages.end(), {owner.damage(), owner.correction(), owner.snapshot()});
    for (const auto type : {RUBBLE_MESSAGE_CORRECTION, RUBBLE_MESSAGE_SNAPSHOT})
      messages.push_back(owner.packets(type, 128).back());
  }

  static Settings receiver_settings() {
    Settings settings = peer_settings(2);
    settings.world.owner = GetParam().is_owner ? 2 : 0;
    return settings;
  }

  /// Checks too that a refused message leaves no trace.
  rubble_result offer(const Bytes& message) {
    const Bytes before = receiver.snapshot(), exact(message.begin(), message.end());
    rubble_claim claim{};
    const rubble_result foreseen = rubble_preview(receiver.world.handle, exact.data(), exact.size(), &claim);
    const rubble_result result = rubble_receive(receiver.world.handle, exact.data(), exact.size(), 0.1f);
    EXPECT_EQ(result, foreseen);
    const Events events = receiver.drain();
    if (result != RUBBLE_OK) {
      EXPECT_TRUE(events.empty() && receiver.snapshot() == before);
    }
    return result;
  }

  Model model{house_for(GetParam())};
  Game sender{model, peer_settings(1)};
  Game receiver{model, receiver_settings()};
  std::vector<Bytes> messages;
};

TEST_P(BadMessages, EveryPrefixAndEveryChangedByteIsRefused) {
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

TEST_P(BadMessages, ThoseForSomethingElseAreRefusedByName) {
  const Model recut(wall_of(4, 4));
  Settings next_door = peer_settings(1);
  next_door.instance.id = 0x123456789abcdef0;
  const Bytes other_layout = Game(recut, peer_settings(1)).snapshot();
  const Bytes other_instance = Game(model, next_door).correction();
  EXPECT_EQ(offer(other_layout), RUBBLE_ERROR_OTHER_LAYOUT);
  EXPECT_EQ(rubble_load(receiver.instance, other_layout.data(), other_layout.size()), RUBBLE_ERROR_OTHER_LAYOUT);
  EXPECT_EQ(offer(other_instance), RUBBLE_ERROR_OTHER_INSTANCE);
  EXPECT_EQ(offer(Game(model, peer_settings(4, 5)).correction()), RUBBLE_ERROR_OUT_OF_RANGE);
  messages[0][2] = RUBBLE_MESSAGE_VERSION + 1;
  EXPECT_EQ(offer(messages[0]), RUBBLE_ERROR_NEWER_VERSION);

  rubble_message_header header;
  ASSERT_EQ(rubble_read_header(other_instance.data(), other_instance.size(), &header), RUBBLE_OK);
  EXPECT_EQ(std::tuple(header.type, header.sender, header.instance),
            std::tuple(RUBBLE_MESSAGE_CORRECTION, 1, next_door.instance.id));
}

TEST_P(BadMessages, RandomChangesWithTheChecksumRepairedDoNoHarm) {
  int accepted = 0;
  for (int seed = 0; seed < 4000; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Bytes message = messages[seed % messages.size()];
    message.resize(random.below(8) ? message.size() - 4 : 1 + random.below(message.size() + 8));
    for (uint32_t changes = 1 + random.below(3); changes > 0; --changes)
      message[random.below(message.size())] = random.below(2) ? random.below(256) : random.below(20);
    seal(message);
    accepted += offer(message) == RUBBLE_OK;
    receiver.advance(0.4f);
    if (seed % 5 == 0) rubble_load(receiver.instance, message.data(), message.size());
    receiver.drain();
    receiver.all_damage(RUBBLE_LEAST_CAPACITY);
    if (seed % 7 != 0) continue;
    // A load or a changed message may have moved it to a later epoch, where it would ignore all the rest.
    std::destroy_at(&receiver);
    std::construct_at(&receiver, model, receiver_settings());
  }
  EXPECT_GT(accepted, 300);
  EXPECT_LT(accepted, 3500);
}

INSTANTIATE_TEST_SUITE_P(ClientAndOwner, BadMessages,
                         testing::Values(Receiver{false, false}, Receiver{true, false}, Receiver{true, true}),
                         [](const auto& test) {
                           return std::string(test.param.is_owner ? "Owner" : "Client") +
                                  (test.param.has_chips ? "WithChips" : "");
                         });

}  // namespace
}  // namespace rubble
