// Memory comes from the game, and running out changes nothing. Every test's World also checks for leaks.
#include "geometry/random.h"
#include "runtime/kit.h"

namespace rubble {
namespace {

using testing::IsEmpty;

constexpr size_t kUntouchedBytes = 2000;

TEST(Memory, AnUntouchedInstanceTakesUnder2kB) {
  const Model building(solid_of(10, 6, 5)), prop(solid_of(10, 6, 5), true), with_a_door(house_tables());
  const Model chipped(with_chips(tables_of(solid_of(10, 6, 5)), 2));
  for (const Model* model : {&building, &prop, &with_a_door, &chipped}) {
    World host({kGround}, peer_settings(0).world), client({kGround}, peer_settings(1).world);
    constexpr int kCopies = 20;
    size_t with_one = 0;
    for (int copy = 0; copy <= kCopies; ++copy) {
      for (World* peer : {&host, &client}) {
        Piece& piece = peer->place(*model, {20.0 * copy, 0, 0});
        for (const auto& [body, chunks] : std::map(piece.bodies)) {
          piece.move(body, {20.0 * copy, 3, 7});
          piece.land(body);
        }
        peer->advance();
      }
      client.receive(host.pieces.back()->correction());
      if (copy == 0) with_one = client.heap.bytes;
    }
    client.explode({0, 100, 0}, 1e6f, 5);
    client.advance(2);
    EXPECT_LT((client.heap.bytes - with_one) / kCopies, kUntouchedBytes);
    for (const World* peer : {&host, &client}) {
      for (const Piece* piece : peer->pieces) EXPECT_LT(piece->status().bytes, kUntouchedBytes);
      EXPECT_EQ(peer->status().bytes, peer->heap.bytes);
    }
  }
}

void build_demolish_and_unload(World& world, const Kit& kit) {
  kit.build_house(world);
  world.explode({2, 0.5, 2}, 1e6f, 2);
  world.settle();
  EXPECT_EQ(world.status().standing, 0);
  while (!world.pieces.empty()) world.remove(*world.pieces.back());
  world.advance();
}

TEST(Memory, DoesNotGrowAsLevelsComeAndGo) {
  const Kit kit;
  World world({kGround});
  build_demolish_and_unload(world, kit);
  const size_t bytes = world.heap.bytes;
  for (int round = 0; round < 5; ++round) build_demolish_and_unload(world, kit);
  EXPECT_EQ(world.heap.bytes, bytes);
}

TEST(Memory, ComesFromTheCLibraryByDefault) {
  const Kit kit;
  const rubble_world_settings settings = rubble_default_world_settings();
  const rubble_settings placement = rubble_default_settings();
  rubble_world* world = nullptr;
  rubble_instance* wall = nullptr;
  ASSERT_EQ(rubble_create_world(&world, &settings), RUBBLE_OK);
  ASSERT_EQ(rubble_create(world, &kit.wall.bundle, &placement, &wall), RUBBLE_OK);
  EXPECT_EQ(rubble_damage(wall, 0, INFINITY), RUBBLE_OK);
  rubble_destroy_world(world);
  rubble_destroy_world(nullptr);
  rubble_destroy(nullptr);
}

TEST(Arena, GivesAlignedBlocksThatNeverOverlapAndJoinsThemAgain) {
  Bytes memory(1 << 16);
  const rubble_allocator arena = rubble_arena(memory.data() + 1, memory.size() - 1);
  Random random(0);
  std::map<uint8_t*, size_t> blocks;
  int refusals = 0;
  const auto release = [&](auto block) {
    EXPECT_EQ(std::count(block->first, block->first + block->second, uint8_t(block->second)), block->second);
    arena.release(arena.user, block->first, block->second);
    blocks.erase(block);
  };
  for (int step = 0; step < 3000; ++step) {
    if (!blocks.empty() && random.below(5) < 2) release(std::next(blocks.begin(), random.below(blocks.size())));
    const size_t size = 1 + random.below(random.below(2) ? 30 : 3000);
    auto* block = static_cast<uint8_t*>(arena.allocate(arena.user, size));
    refusals += block == nullptr;
    if (block == nullptr) continue;
    ASSERT_TRUE(block > memory.data() && block + size <= memory.data() + memory.size());
    ASSERT_EQ(reinterpret_cast<uintptr_t>(block) % 8, 0);
    std::fill_n(block, size, uint8_t(size));
    blocks[block] = size;
  }
  EXPECT_GT(refusals, 100);
  while (!blocks.empty()) release(std::next(blocks.begin(), random.below(blocks.size())));
  EXPECT_EQ(arena.allocate(arena.user, SIZE_MAX), nullptr);
  EXPECT_NE(arena.allocate(arena.user, memory.size() - 256), nullptr);
}

TEST(Arena, HoldsAWholeGameOverAndOver) {
  const Kit kit;
  Bytes memory(1 << 20);
  rubble_world_settings settings = rubble_default_world_settings();
  settings.allocator = rubble_arena(memory.data(), memory.size());
  World world({kGround}, settings);
  for (int round = 0; round < 20; ++round) build_demolish_and_unload(world, kit);
  EXPECT_EQ(world.heap.requests, 0);
}

TEST(Arena, TooSmallForTheLoadsSaysSoOnceAndTheLevelGoesOn) {
  const Model model(wall_of(30, 30));
  Bytes memory(3 << 19);
  rubble_world_settings settings = rubble_default_world_settings();
  settings.allocator = rubble_arena(memory.data(), memory.size());
  const rubble_settings placement = rubble_default_settings();
  rubble_world* world = nullptr;
  rubble_instance* wall = nullptr;
  ASSERT_EQ(rubble_create_world(&world, &settings), RUBBLE_OK);
  ASSERT_EQ(rubble_create(world, &model.bundle, &placement, &wall), RUBBLE_OK);
  ASSERT_EQ(rubble_damage(wall, 899, INFINITY), RUBBLE_OK);
  EXPECT_EQ(rubble_advance(world, 1), RUBBLE_ERROR_OUT_OF_MEMORY);
  settings.most_debris = 0;
  rubble_set_world_settings(world, &settings);
  for (int step = 0; step < 4; ++step) {
    EXPECT_EQ(rubble_advance(world, 1), RUBBLE_OK);
    for (rubble_event event; rubble_next_event(world, &event);) continue;
  }
  rubble_status status;
  rubble_get_status(world, nullptr, &status);
  EXPECT_EQ(status.bodies, 0);
  EXPECT_TRUE(status.is_settling);
  EXPECT_STREQ(rubble_check_world(world), nullptr);
  rubble_destroy_world(world);
}

TEST(Arena, OfAnySizeGivesAWorldOrAClearError) {
  const Kit kit;
  const rubble_settings placement = rubble_default_settings();
  std::set<int> reached;
  for (size_t size = 0; size < 1 << 18; size += 1 + size / 8) {
    Bytes memory(size);
    rubble_world_settings settings = rubble_default_world_settings();
    settings.allocator = rubble_arena(memory.data(), size);
    rubble_world* world = nullptr;
    rubble_instance* wall = nullptr;
    int calls = 0;
    const auto succeeds = [&](rubble_result result) {
      EXPECT_THAT(result, testing::AnyOf(RUBBLE_OK, RUBBLE_ERROR_OUT_OF_MEMORY)) << size;
      calls += result == RUBBLE_OK;
      return result == RUBBLE_OK;
    };
    if (succeeds(rubble_create_world(&world, &settings))) {
      if (succeeds(rubble_create(world, &kit.wall.bundle, &placement, &wall))) succeeds(rubble_damage(wall, 0, 1e6f));
      EXPECT_STREQ(rubble_check_world(world), nullptr);
      rubble_destroy_world(world);
    }
    reached.insert(calls);
  }
  EXPECT_EQ(reached, (std::set{0, 1, 2, 3}));
}

/// A seeded game of every call that may allocate, in which one request for memory fails and that call is made again.
class ShortOfMemory {
 public:
  ShortOfMemory(const Kit& kit, int seed, size_t failing_request) : random_(seed) {
    const size_t before = world_.heap.requests;
    world_.heap.failing_request = failing_request == SIZE_MAX ? SIZE_MAX : before + failing_request;
    for (const Vec3& corner : {Vec3{0, 0, 0}, {0, 2, 0}, {3, 0, 0}, {0, 0, 2}})
      create(corner.z > 0 ? kit.crate : kit.wall, corner);
    for (int step = 0; step < 24; ++step) {
      act(step);
      call([&] { return rubble_advance(world_.handle, 0.1f); });
    }
    requests = world_.heap.requests - before;
  }

  /// All that the runtime said: for each call its result, its events, and the state that it left.
  std::vector<Bytes> story{{}};
  size_t requests = 0, refusals = 0;

 private:
  void create(const Model& model, const Vec3& corner) {
    const rubble_settings settings = placed_at(corner);
    remote_.create(model, settings);
    call([&] {
      rubble_instance* made = nullptr;
      const rubble_result result = rubble_create(world_.handle, &model.bundle, &settings, &made);
      if (result == RUBBLE_OK) instances_.push_back(made);
      return result;
    });
  }

  void act(int step) {
    const uint32_t index = random_.below(4);
    Piece& twin = *remote_.pieces[index];
    rubble_instance* instance = instances_[index];
    const uint32_t chunk = random_.below(twin.bundle.chunks.count);
    const rubble_float3 point = twin.chunk(chunk).pose.position;
    const rubble_bullet bullet{chunk, point, {{0, 0, -8}}, 1200};
    const rubble_blast blast{point, 2 * kBlastForce, 3};
    const rubble_motion moved{{{{0.25f * random_.below(3), 2, 0}}, kUnturned}};
    const rubble_motion falling{{point, kUnturned}, {{0, -12, 0}}}, stopped{{point, kUnturned}};
    rubble_contact contact = twin.contact_with(chunk, {400, 8, 0.8f});
    contact.instance = instance;
    rubble_bond_state bond;
    rubble_claim claim;
    if (step % 3 == 0) twin.destroy(chunk);
    const Bytes message = random_.below(2) ? twin.snapshot() : twin.correction(), saved = twin.snapshot();
    const std::function<rubble_result()> calls[] = {
        [&] { return rubble_shoot(instance, &bullet); },
        [&] { return rubble_damage(instance, chunk, 1e6f); },
        [&] { return rubble_explode(world_.handle, &blast); },
        [&] { return rubble_collide(world_.handle, &contact, 1, nullptr); },
        [&] {
          return rubble_set_load(instance, chunk, point, {{0, 0, 1e5f}});
        },
        [&] { return rubble_get_bond(instance, 0, &bond); },
        [&] { return rubble_place(instances_[1], &moved); },
        [&] { return rubble_reset(instance); },
        [&] { return rubble_discard(instance, chunk); },
        [&] { return rubble_preview(world_.handle, message.data(), message.size(), &claim); },
        [&] { return rubble_receive(world_.handle, message.data(), message.size(), 0); },
        [&] { return rubble_refuse(world_.handle, message.data(), message.size()); },
        [&] { return rubble_load(instance, saved.data(), saved.size()); }};
    call(calls[random_.below(std::size(calls))]);
    for (const rubble_motion& motion : {falling, falling, stopped, stopped})
      if (step % 4 == 0) call([&] { return rubble_move(instance, 0, &motion); });
  }

  void call(const std::function<rubble_result()>& function) {
    rubble_result result = function();
    if (result == RUBBLE_ERROR_OUT_OF_MEMORY) {
      ++refusals;
      EXPECT_STREQ(rubble_check_world(world_.handle), nullptr);
      EXPECT_THAT(events(), IsEmpty()) << "call " << story.size();
      EXPECT_EQ(chunks(), last_chunks_) << "call " << story.size();
      result = function();
    }
    EXPECT_STREQ(rubble_check_world(world_.handle), nullptr);
    last_chunks_ = chunks();
    Bytes told = events();
    std::ranges::copy(snapshots(), std::back_inserter(told));
    told.push_back(result);
    story.push_back(told);
  }

  Bytes events() const {
    Bytes told;
    for (rubble_event event; rubble_next_event(world_.handle, &event);)
      told.insert(told.end(), {uint8_t(event.type), uint8_t(event.chunk), uint8_t(event.body)});
    return told;
  }

  std::vector<float> chunks() const {
    std::vector<float> all;
    rubble_chunk_state state;
    for (const rubble_instance* instance : instances_)
      for (uint32_t chunk = 0; rubble_get_chunk(instance, chunk, &state) == RUBBLE_OK; ++chunk)
        all.insert(all.end(), {float(state.body), state.health, state.chipped, state.pose.position.v[0],
                               state.pose.position.v[1]});
    return all;
  }

  Bytes snapshots() const {
    Bytes all;
    for (const rubble_instance* instance : instances_) {
      std::array<uint8_t, 1000> bytes;
      size_t size = 0;
      EXPECT_EQ(rubble_write_snapshot(instance, bytes.data(), bytes.size(), &size), RUBBLE_OK);
      all.insert(all.end(), bytes.data(), bytes.data() + size);
    }
    return all;
  }

  Random random_;
  World world_{{kGround}, peer_settings(0).world}, remote_{{kGround}, peer_settings(1).world};
  std::vector<rubble_instance*> instances_;
  std::vector<float> last_chunks_;
};

TEST(Memory, ACallThatRunsOutChangesNothingWhicheverRequestFails) {
  const Kit plain, chipped{.has_chips = true};
  for (int seed = 0; seed < 10; ++seed) {
    const Kit& kit = seed < 8 ? plain : chipped;
    const ShortOfMemory plenty(kit, seed, SIZE_MAX);
    EXPECT_GT(plenty.requests, 10);
    for (size_t request = 0; request < plenty.requests; ++request) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", request " << request);
      const ShortOfMemory game(kit, seed, request);
      ASSERT_EQ(game.refusals, 1);
      ASSERT_EQ(std::ranges::mismatch(game.story, plenty.story).in1 - game.story.begin(), plenty.story.size());
      ASSERT_FALSE(HasFailure());
    }
  }
}

}  // namespace
}  // namespace rubble
