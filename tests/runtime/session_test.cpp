// Four peers on a network that delays, reorders, repeats and loses. Only the host, peer 0, sends corrections.
#include <list>

#include "geometry/random.h"
#include "runtime/kit.h"

namespace rubble {
namespace {

using Builder = std::function<void(World&)>;

class Session {
 public:
  Session(Builder build, int seed, double loss, uint32_t owner)
      : build_(std::move(build)), random_(seed), loss_(loss), owner_(owner) {
    for (uint32_t peer = 0; peer < 4; ++peer) peers.push_back(&join(peer));
  }

  World& join(uint32_t peer) {
    rubble_world_settings settings = peer_settings(peer, 5).world;
    settings.owner = owner_;
    build_(worlds_.emplace_back(std::vector{kGround}, settings));
    return worlds_.back();
  }

  void act(bool may_go_back) {
    World& world = *peers[random_.below(peers.size())];
    const uint32_t index = random_.below(world.pieces.size());
    Piece& piece = *world.pieces[index];
    const uint32_t chunk = random_.below(piece.bundle.chunks.count), action = random_.below(may_go_back ? 200 : 196);
    if (piece.chunk(chunk).body == RUBBLE_NONE) return;
    const rubble_float3 point = piece.chunk(chunk).pose.position;
    if (action < 90 && piece.bundle.chips.count > 0)
      piece.shoot_at(as_vec(point) + Vec3{random_.between(-0.5, 0.5), random_.between(-0.5, 0.5), 0.5}, 400);
    else if (action < 90)
      piece.shoot(chunk, random_.between(0, 900));
    else if (action < 150)
      piece.strike(chunk, {action % 2 ? 40.0f : 0.0f, static_cast<float>(random_.between(1, 12))});
    else if (action < 175)
      world.explode(as_vec(point), random_.between(0, 2 * kBlastForce), 3);
    else if (action < 183)
      rubble_set_load(owner().pieces[index]->instance, chunk, point, {{0, 0, 300}});
    else if (action < 196 && !piece.bodies.empty())
      piece.discard(std::next(piece.bodies.begin(), random_.below(piece.bodies.size()))->first);
    else if (action == 196)
      piece.reset();
    else if (action == 197)
      saved_[index] = piece.snapshot();
    else if (action == 198 && saved_.contains(index))
      piece.load(saved_[index]);
    else if (action == 199)
      broadcast(peers[0]->pieces[index]->snapshot());
    refuses_ = may_go_back && action == 0;
  }

  void tick() {
    for (World* world : peers) {
      if (has_engines) drop_debris(*world);
      if (random_.below(2))
        for (const Bytes& message : world->all_damage(RUBBLE_LEAST_CAPACITY + random_.below(200))) broadcast(message);
      world->advance(0.1f);
    }
    if (++now_ % 10 == 0)
      for (const Piece* piece : peers[0]->pieces)
        for (const Bytes& packet : piece->packets(RUBBLE_MESSAGE_CORRECTION, 300)) broadcast(packet);
    for (; !flying_.empty() && flying_.begin()->first <= now_; flying_.erase(flying_.begin())) {
      const auto& [world, message] = flying_.begin()->second;
      if (world == peers[0] && std::exchange(refuses_, false))
        rubble_refuse(world->handle, message.data(), message.size());
      else
        world->receive(message, 0.2f);
    }
  }

  void play(int acts, int ticks, bool may_go_back = true) {
    for (int done = 0; done < ticks; ++done) {
      if (done < acts) act(may_go_back);
      tick();
    }
  }

  /// The owner leaves, and each of the others hears of it in its own time.
  void hand_over(uint32_t heir) {
    std::erase(peers, &owner());
    owner_ = heir;
    for (World* world : peers) {
      world->settings.owner = heir;
      world->apply_settings();
      play(0, random_.below(4));
    }
  }

  World& owner() { return *std::next(worlds_.begin(), owner_); }

  /// Returns how many bodies of cover lie in the same place for all.
  size_t expect_agreement() {
    size_t cover = 0;
    for (const World* world : peers) {
      SCOPED_TRACE(testing::Message() << "peer " << world->settings.peer << ", owner " << owner_);
      expect_same_state(*world, owner());
      for (size_t index = 0; index < world->pieces.size(); ++index) {
        const Piece &piece = *world->pieces[index], &owners = *owner().pieces[index];
        for (const uint32_t body : owners.frozen)
          EXPECT_THAT(piece.chunk(body).pose.position, IsAt(as_vec(owners.chunk(body).pose.position)))
              << "piece " << index << ", body " << body;
        if (world == &owner()) cover += piece.frozen.size();
      }
    }
    return cover;
  }

  std::vector<World*> peers;
  bool has_engines = true;

 private:
  /// Each peer's engine lands a body somewhere else.
  void drop_debris(World& world) {
    for (Piece* piece : world.pieces) {
      for (const auto& [body, chunks] : std::map(piece->bodies)) {
        const auto is_falling = [piece, id = body] {
          return piece->bodies.contains(id) && !piece->frozen.contains(id);
        };
        if (!is_falling() || random_.below(4) > 0) continue;
        const Vec3 place{random_.between(-9, 9), 0.5, random_.between(-9, 9)};
        const double speed = random_.between(0, 8);
        for (const double rise : {-speed, -speed, 0.0, 0.0})
          if (is_falling()) piece->move(body, place, {0, rise, 0});
        world.advance(0.25f);
        if (is_falling()) piece->move(body, place);
        rubble_contact floor = piece->floor_under(body);
        floor.point = as_floats(place);
        world.collide({floor});
      }
    }
  }

  void broadcast(const Bytes& message) {
    for (World* world : peers)  // The sender too, as a relay might.
      for (uint32_t copies = random_.uniform() < loss_ ? 0 : 1 + random_.below(2); copies > 0; --copies)
        flying_.insert({now_ + random_.between(0, 15), {world, message}});
  }

  Builder build_;
  Random random_;
  double loss_;
  uint32_t owner_;
  int now_ = 0;
  bool refuses_ = false;
  std::map<uint32_t, Bytes> saved_;
  std::list<World> worlds_;
  std::multimap<double, std::pair<World*, Bytes>> flying_;
};

struct Sessions : testing::Test {
  static std::vector<Block> wall_with_a_group() {
    std::vector<Block> blocks = wall_of(8, 6, RUBBLE_BULLET);
    for (Block& block : blocks) {
      block.part = block.y / 2;
      if (block.x == 3 && block.y >= 3) block.group = 7;
    }
    return blocks;
  }

  Builder wall_with(float sturdiness) const {
    return [this, sturdiness](World& world) { world.create(wall, with_sturdiness(sturdiness).instance); };
  }

  Model wall{wall_with_a_group()};
};

TEST_F(Sessions, AgreeOnDamage) {
  size_t broken = 0, standing = 0;
  for (int seed = 0; seed < 40 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Session session(wall_with(kNoLoads), seed, seed % 2 ? 0.2 : 0.05, 0);
    session.has_engines = false;
    session.play(50, 250);
    session.expect_agreement();
    broken += session.owner().pieces[0]->broken().size();
    standing += session.owner().status().standing;
  }
  EXPECT_GT(broken, 200);
  EXPECT_GT(standing, 200);
}

TEST_F(Sessions, AgreeOnCollapsesDiscardsAndWhereCoverLiesWithAnyPeerAsOwner) {
  size_t failed = 0, discarded = 0, cover = 0;
  for (int seed = 0; seed < 40 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Session session(wall_with(0.1f), seed, 0.2, seed % 4);
    session.play(50, 250);
    cover += session.expect_agreement();
    const Piece& owners = *session.owner().pieces[0];
    for (uint32_t index = 0; index < wall.bundle.bonds.count; ++index) {
      const auto [a, b] = row<rubble_bond>(wall.bundle.bonds, index).chunks;
      const bool holds = owners.bond(a, b).holds;
      for (const World* world : session.peers) EXPECT_EQ(world->pieces[0]->bond(a, b).holds, holds);
      failed += !holds && !owners.chunk(a).broken && !owners.chunk(b).broken;
    }
    for (uint32_t chunk = 0; chunk < wall.bundle.chunks.count; ++chunk)
      discarded += owners.chunk(chunk).body == RUBBLE_NONE;
  }
  EXPECT_GT(failed, 100);
  EXPECT_GT(discarded, 50);
  EXPECT_GT(cover, 200);
}

TEST_F(Sessions, AgreeOnChipsAndSoDoesALateJoiner) {
  const Model chipped(with_chips(tables_of(wall_of(4, 3, RUBBLE_BULLET)), 3));
  size_t chipped_and_standing = 0, shattered = 0;
  for (int seed = 0; seed < 12 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Session session([&](World& world) { world.place(chipped); }, seed, 0.2, seed % 4);
    session.play(40, 50, seed % 2);
    World& joiner = session.join(4);
    for (const Bytes& packet : session.peers[0]->pieces[0]->packets(RUBBLE_MESSAGE_SNAPSHOT, 128))
      joiner.receive(packet);
    session.peers.push_back(&joiner);
    session.play(0, 150);
    session.expect_agreement();
    const Piece& owners = *session.owner().pieces[0];
    for (uint32_t chunk = 0; chunk < 12; ++chunk) {
      chipped_and_standing += owners.standing.contains(chunk) && owners.chunk(chunk).chipped > 0;
      shattered += owners.chunk(chunk).chipped == 1;
      for (const World* world : session.peers) EXPECT_EQ(world->pieces[0]->shape(chunk), owners.shape(chunk));
    }
  }
  EXPECT_GT(chipped_and_standing, 20);
  EXPECT_GT(shattered, 5);
}

TEST_F(Sessions, GoOnAndComeToRestAfterTheOwnerLeaves) {
  for (int seed = 0; seed < 18 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Session session(wall_with(0.1f), seed, 0.2, 3);
    session.play(40, 40 + 5 * (seed / 3));
    session.hand_over(seed % 3);
    session.play(0, 200);
    session.expect_agreement();
    for (const World* world : session.peers) EXPECT_TRUE(world->status().is_idle) << world->settings.peer;
  }
}

TEST_F(Sessions, AgreeOnTheCollapseOfAKitHouseAndSoDoesALateJoiner) {
  const Kit kit;
  for (int seed = 0; seed < 12 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Session session([&](World& world) { kit.build_house(world); }, seed, 0.2, seed % 4);
    session.play(15, 15, false);
    for (uint32_t peer = 0; peer < 4; ++peer) {  // Each player takes out one wall of the ground floor.
      session.peers[peer]->pieces[peer]->destroy_all();
      session.play(0, 4);
    }
    session.play(0, 3 * seed);
    World& joiner = session.join(4);
    for (const Piece* piece : session.peers[0]->pieces)
      for (const Bytes& packet : piece->packets(RUBBLE_MESSAGE_SNAPSHOT, 300)) joiner.receive(packet);
    session.peers.push_back(&joiner);
    session.play(0, 200);
    EXPECT_GT(session.expect_agreement(), 20);
    EXPECT_EQ(session.owner().status().standing, 0);
  }
}

TEST_F(Sessions, AgreeOnAKitHouseThroughResetsLoadsAndRefusals) {
  const Kit kit;
  for (int seed = 0; seed < 8 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Session session([&](World& world) { kit.build_house(world, 0.3f); }, seed, 0.2, seed % 4);
    session.play(120, 300);
    session.expect_agreement();
  }
}

}  // namespace
}  // namespace rubble
