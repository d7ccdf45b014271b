// Four peers on a network that delays, reorders, repeats and loses. Only the host sends corrections.
#include <list>

#include "geometry/random.h"
#include "runtime/game.h"

namespace rubble {
namespace {

class Session {
 public:
  Session(const Model& model, bool has_options, int seed, double loss)
      : random_(seed), loss_(loss), has_options_(has_options) {
    for (uint32_t peer = 0; peer < 4; ++peer)
      peers.push_back(has_options ? &games_.emplace_back(model, peer_settings(peer))
                                  : &games_.emplace_back(model.bundle, peer_settings(peer)));
  }

  void act() {
    Game& game = *peers[random_.below(4)];
    const uint32_t chunk = random_.below(game.bundle.chunks.count), action = random_.below(200);
    if (game.chunk(chunk).body == RUBBLE_NONE) return;
    if (action < 90)
      game.shoot(chunk, random_.between(0, 900));
    else if (action < 150)
      game.collide(chunk, random_.between(50, 400), action % 2 ? RUBBLE_CAUSE_STRUCK : RUBBLE_CAUSE_THROWN);
    else if (action < 175)
      game.explode(as_vec(game.chunk(chunk).pose.position), random_.between(0, 2 * kBlastForce), 3);
    else if (action < 183)
      rubble_set_load(peers[0]->instance, chunk, game.chunk(chunk).pose.position, {{0, 0, 300}});
    else if (action < 196 && has_options_ && !game.bodies.empty())
      rubble_discard(game.instance, std::next(game.bodies.begin(), random_.below(game.bodies.size()))->first);
    else if (action == 196)
      rubble_reset(game.instance);
    else if (action == 197)
      saved_ = game.snapshot();
    else if (action == 198)
      rubble_load(game.instance, saved_.data(), saved_.size());
    else if (action == 199)
      broadcast(peers[0]->snapshot());
    game.drain();
    refuses_ = action == 0;
  }

  void tick() {
    for (Game* game : peers) {
      if (has_options_) drop_debris(*game);
      if (random_.below(2))
        for (const Bytes& message : game->all_damage(RUBBLE_LEAST_CAPACITY + random_.below(200))) broadcast(message);
      game->advance(0.1f);
    }
    if (++now_ % 10 == 0 && !has_options_) broadcast(peers[0]->correction());
    if (now_ % 10 == 0 && has_options_)
      for (const Bytes& packet : peers[0]->packets(RUBBLE_MESSAGE_CORRECTION, 300)) broadcast(packet);
    for (; !flying_.empty() && flying_.begin()->first <= now_; flying_.erase(flying_.begin())) {
      const auto& [game, message] = flying_.begin()->second;
      if (game == peers[0] && std::exchange(refuses_, false))
        rubble_refuse(game->instance, message.data(), message.size());
      else
        game->receive(message, 0.2f);
    }
  }

  std::vector<Game*> peers;

 private:
  /// Each peer's engine lands a body somewhere else.
  void drop_debris(Game& game) {
    const auto is_falling = [&](uint32_t body) { return game.bodies.contains(body) && !game.frozen.contains(body); };
    for (const auto& [body, chunks] : std::map(game.bodies)) {
      if (!is_falling(body) || random_.below(4) > 0) continue;
      const Vec3 place{random_.between(-9, 9), 0.5, random_.between(-9, 9)};
      const double speed = random_.between(0, 8);
      for (const double rise : {-speed, -speed, 0.0, 0.0})
        if (is_falling(body)) game.move(body, place, {0, rise, 0});
      game.advance(0.25f);
      if (is_falling(body)) game.move(body, place);
      const rubble_contact floor{as_floats(place), {{0, 1, 0}}, 0, RUBBLE_NONE};
      rubble_touch(game.instance, body, &floor, 1);
      game.drain();
    }
  }

  void broadcast(const Bytes& message) {
    for (Game* game : peers)  // The sender too, as a relay might.
      for (uint32_t copies = random_.uniform() < loss_ ? 0 : 1 + random_.below(2); copies > 0; --copies)
        flying_.insert({now_ + random_.between(0, 15), {game, message}});
  }

  Random random_;
  double loss_;
  int now_ = 0;
  bool has_options_, refuses_ = false;
  Bytes saved_;
  std::list<Game> games_;
  std::multimap<double, std::pair<Game*, Bytes>> flying_;
};

std::vector<Block> wall_with_a_group() {
  std::vector<Block> blocks = wall_of(8, 6, RUBBLE_BULLET);
  for (Block& block : blocks) {
    block.part = block.y / 2;
    if (block.x == 3 && block.y >= 3) block.group = 7;
  }
  return blocks;
}

void play(Session& session) {
  for (int tick = 0; tick < 250; ++tick) {
    if (tick < 50) session.act();
    session.tick();
  }
  for (const Game* game : session.peers) expect_same_state(*game, *session.peers[0]);
}

TEST(Sessions, AgreeWithoutOptions) {
  const Model model(wall_with_a_group());
  size_t broken = 0, standing = 0;
  for (int seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Session session(model, false, seed, seed % 2 ? 0.2 : 0.05);
    play(session);
    broken += session.peers[0]->broken().size();
    standing += session.peers[0]->standing.size();
  }
  EXPECT_GT(broken, 200);
  EXPECT_GT(standing, 200);
}

TEST(Sessions, AgreeOnCollapsesDiscardsAndWhereCoverLies) {
  Model model(wall_with_a_group());
  model.options.sturdiness = 0.1f;
  size_t failed = 0, discarded = 0, cover = 0;
  for (int seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Session session(model, true, seed, 0.2);
    play(session);
    const Game& host = *session.peers[0];
    for (uint32_t index = 0; index < model.bundle.bonds.count; ++index) {
      const auto [a, b] = row<rubble_bond>(model.bundle.bonds, index).chunks;
      for (const Game* game : session.peers) EXPECT_EQ(game->bond(a, b).holds, host.bond(a, b).holds);
      failed += !host.bond(a, b).holds && !host.chunk(a).broken && !host.chunk(b).broken;
    }
    for (uint32_t chunk = 0; chunk < model.bundle.chunks.count; ++chunk)
      discarded += host.chunk(chunk).body == RUBBLE_NONE;
    for (const uint32_t body : host.frozen)
      for (const Game* game : session.peers)
        EXPECT_THAT(game->chunk(body).pose.position, IsAt(as_vec(host.chunk(body).pose.position))) << body;
    cover += host.frozen.size();
  }
  EXPECT_GT(failed, 100);
  EXPECT_GT(discarded, 50);
  EXPECT_GT(cover, 200);
}

}  // namespace
}  // namespace rubble
