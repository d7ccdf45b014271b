// A level that is built, changed and destroyed by calls in a random order, with its events taken late or in part.
#include "geometry/random.h"
#include "runtime/kit.h"

namespace rubble {
namespace {

using ChunkName = std::pair<const rubble_instance*, uint32_t>;

/// Each standing chunk has a path to an anchor, by a plain flood fill through the bonds and joins that hold.
void expect_nothing_in_the_air(const World& world) {
  std::set<ChunkName> held;
  std::vector<std::pair<ChunkName, ChunkName>> links;
  for (const Piece* piece : world.pieces) {
    for (const uint32_t chunk : piece->anchors()) held.insert({piece->instance, chunk});
    for (const rubble_join& join : piece->joins())
      if (join.holds) links.push_back({{piece->instance, join.chunk}, {join.other_instance, join.other_chunk}});
    for (uint32_t bond = 0; bond < piece->bundle.bonds.count; ++bond) {
      const auto [a, b] = row<rubble_bond>(piece->bundle.bonds, bond).chunks;
      if (piece->standing.contains(a) && piece->bond(a, b).holds)
        links.push_back({{piece->instance, a}, {piece->instance, b}});
    }
  }
  for (size_t before = 0; before != held.size();) {
    before = held.size();
    for (const auto& [a, b] : links)
      if (held.contains(a) || held.contains(b)) held.insert({a, b});
  }
  for (size_t index = 0; index < world.pieces.size(); ++index)
    for (const uint32_t chunk : world.pieces[index]->standing)
      ASSERT_TRUE(held.contains({world.pieces[index]->instance, chunk})) << "piece " << index << ", chunk " << chunk;
}

class RandomCalls {
 public:
  RandomCalls(const Kit& kit, const Model& house, int seed)
      : world(seed % 2 ? std::vector{kGround} : std::vector<Solid>{}),
        models_{&kit.wall, &kit.slab, &kit.post, &kit.beam, &kit.crate, &house},
        random_(seed) {}

  void call() {
    if (world.pieces.size() < 3 || (world.pieces.size() < 8 && random_.below(10) == 0)) {
      world.create(*models_[random_.below(models_.size())], any_placement());
      return;
    }
    Piece& piece = any_piece();
    const uint32_t chunk = random_.below(piece.bundle.chunks.count), kind = random_.below(10);
    const rubble_result result = kind < 3 ? harm(piece, chunk) : kind < 8 ? simulate(piece, chunk) : change(piece);
    EXPECT_THAT(result, testing::AnyOf(RUBBLE_OK, RUBBLE_ERROR_OUT_OF_RANGE));
    EXPECT_STREQ(rubble_check_world(world.handle), nullptr);
    if (random_.below(3) == 0) world.drain();
  }

  World world;

 private:
  Piece& any_piece() { return *world.pieces[random_.below(world.pieces.size())]; }
  Vec3 any_corner() { return {1.0 * random_.below(4), 1.0 * random_.below(6), 1.0 * random_.below(2)}; }

  rubble_settings any_placement() {
    rubble_settings settings = placed_at(any_corner(), random_.below(3) ? kUnturned : kQuarterTurn);
    if (random_.below(4) == 0) settings.scale = {{-1, 0.5f, 0.1f}};
    settings.sturdiness = random_.below(3) ? 1 : 0.1f;
    settings.joins = random_.below(10) > 0;
    return settings;
  }

  rubble_result harm(Piece& piece, uint32_t chunk) {
    const rubble_float3 point = piece.chunk(chunk).pose.position;
    const rubble_bullet bullet{chunk, point, {{0, 0, -8}}, 700};
    const rubble_blast blast{point, (piece.bundle.chips.count > 0 ? 4 : 2) * kBlastForce, 2};
    const rubble_contact contact = piece.contact_with(chunk, {300, 6, 0.7f});
    switch (random_.below(6)) {
      case 0:
        return rubble_shoot(piece.instance, &bullet);
      case 1:
        return rubble_explode(world.handle, &blast);
      case 2:
        return rubble_collide(world.handle, &contact, 1, nullptr);
      case 3:
        return rubble_set_load(piece.instance, chunk, point, {{0, 0, 2000.0f * random_.below(2)}});
      default:
        return rubble_damage(piece.instance, chunk, INFINITY);
    }
  }

  rubble_result simulate(Piece& piece, uint32_t chunk) {
    const uint32_t body = piece.chunk(chunk).body;
    const rubble_motion motion{{as_floats(any_corner()), kUnturned}, {{0, -8.0f * random_.below(2), 0}}};
    rubble_contact contact = piece.floor_under(chunk);
    contact.speed = random_.below(3) ? 0 : 8;
    if (const Piece& other = any_piece(); random_.below(4) > 0) {
      contact.other_instance = other.instance;
      contact.other_chunk = random_.below(other.bundle.chunks.count);
    }
    switch (random_.below(12)) {
      case 0:
        return rubble_discard(piece.instance, body);
      case 1:
        return rubble_wake(world.handle, 0);
      case 2:
      case 3:
      case 4:
        return rubble_move(piece.instance, body, &motion);
      case 5:
      case 6:
      case 7:
        return rubble_advance(world.handle, random_.below(2) ? kStep : 0.6f);
      default:
        return rubble_collide(world.handle, &contact, 1, nullptr);
    }
  }

  rubble_result change(Piece& piece) {
    const rubble_motion moved{any_placement().pose, {{random_.below(4) ? 0.0f : 5.0f, 0, 0}}};
    rubble_settings settings = any_placement();
    settings.user = &piece;
    Bytes& saved = saved_[&piece.bundle];
    switch (random_.below(7)) {
      case 0:
        return rubble_place(piece.instance, &moved);
      case 1:
        return rubble_reset(piece.instance);
      case 2:
        return rubble_set_settings(piece.instance, &settings);
      case 3:
        world.settings.most_debris = world.settings.most_chips = random_.below(30);
        return rubble_set_world_settings(world.handle, &world.settings);
      case 4:
        world.remove(piece);
        return RUBBLE_OK;
      case 5:
        if (!saved.empty()) return rubble_load(piece.instance, saved.data(), saved.size());
        [[fallthrough]];
      default:
        saved = piece.snapshot();
        return RUBBLE_OK;
    }
  }

  std::array<const Model*, 6> models_;
  std::map<const rubble_bundle*, Bytes> saved_;
  Random random_;
};

TEST(RandomLevels, KeepEveryInvariantAndLeaveNothingInTheAir) {
  const Kit plain, chipped{.has_chips = true};
  const Model house(house_tables());
  for (int seed = 0; seed < 76; ++seed) {
    RandomCalls game(seed < 60 ? plain : chipped, house, seed);
    for (int call = 1; call <= 300 && !HasFailure(); ++call) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", call " << call);
      game.call();
      if (call % 30 > 0) continue;
      game.world.settle();
      expect_nothing_in_the_air(game.world);
    }
  }
}

}  // namespace
}  // namespace rubble
