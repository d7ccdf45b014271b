// Where loose chips go, and how they are drawn.
#include <rubble/drawing.h>

#include "runtime/chipped.h"

namespace rubble {
namespace {

Vec3 posed(const rubble_matrix& pose, const float (&at)[3]) {
  const auto along = [&](const float* row) { return row[0] * at[0] + row[1] * at[1] + row[2] * at[2] + row[3]; };
  return {along(pose.rows[0]), along(pose.rows[1]), along(pose.rows[2])};
}

std::vector<rubble_matrix> poses_of(const Piece& piece) {
  std::vector<rubble_matrix> poses(pose_count(piece.bundle));
  EXPECT_EQ(rubble_write_poses(piece.instance, poses.data(), poses.size()), RUBBLE_OK);
  return poses;
}

/// Of the chips in one place, as drawn.
std::vector<Vec3> centres_of(const Piece& piece, ChipPlace place) {
  const std::vector<rubble_matrix> poses = poses_of(piece);
  std::vector<Vec3> centres;
  for (const uint32_t chip : piece.chips(place))
    centres.push_back(posed(poses[poses.size() - piece.bundle.chips.count + chip],
                            row<rubble_chip>(piece.bundle.chips, chip).centre));
  return centres;
}

struct DrawnSums {
  double area = 0, volume = 0;
};

DrawnSums drawn_sums(const Piece& piece) {
  const rubble_bundle& bundle = piece.bundle;
  std::vector<uint32_t> indices(3 * size_t{bundle.triangles.count});
  std::vector<rubble_span> lists(bundle.materials.count);
  EXPECT_EQ(rubble_write_indices(piece.instance, indices.data(), indices.size(), lists.data(), lists.size()),
            RUBBLE_OK);
  std::vector<uint32_t> rows(bundle.positions.count);
  EXPECT_EQ(rubble_write_pose_indices(&bundle, rows.data(), rows.size()), RUBBLE_OK);
  const std::vector<rubble_matrix> poses = poses_of(piece);
  const auto corner = [&](size_t i) {
    return posed(poses[rows[indices[i]]], row<rubble_float3>(bundle.positions, indices[i]).v);
  };
  DrawnSums sums;
  for (size_t i = 0; i < lists.back().first + lists.back().count; i += 3) {
    const Vec3 facing = cross(corner(i + 1) - corner(i), corner(i + 2) - corner(i)) * 0.5;
    sums.area += length(facing);
    sums.volume += dot(corner(i), facing) / 3;
  }
  return sums;
}

void run_for(World& world, float seconds) {
  for (int step = 0; step * 0.05f < seconds; ++step) world.advance(0.05f);
}

/// Shatters a block in the air, from above, so that its chips fly down.
Piece& burst(World& world, const Model& block, const Vec3& corner) {
  Piece& piece = world.place(block, corner);
  world.explode(corner + Vec3{0.5, 1.1, 0.5}, 10 * kBlastForce, 2, &piece);
  return piece;
}

TEST(LooseChips, ComeToRestOnTheLevelAndThenCostNothing) {
  const Model block(chipped_wall(1, 1));
  World world({kGround});
  const Piece& piece = burst(world, block, {0, 3, 0});
  EXPECT_EQ(piece.status().chips, 64);
  EXPECT_FALSE(piece.status().is_idle);
  for (int step = 0; step < 180; ++step) {
    world.advance();
    for (const Vec3& centre : centres_of(piece, ChipPlace::flying)) ASSERT_GT(centre.y, 0) << step;
  }
  EXPECT_EQ(piece.chips(ChipPlace::resting).size(), 64);
  for (const Vec3& centre : centres_of(piece, ChipPlace::resting)) EXPECT_TRUE(centre.y > 0.09 && centre.y < 0.18);
  EXPECT_LT(world.questions, 64 * 15);
  EXPECT_TRUE(piece.status().is_idle);
  const size_t questions = world.questions;
  EXPECT_TRUE(world.advance(100).empty());
  EXPECT_EQ(world.questions, questions);
}

TEST(LooseChips, OfABodyThatHasSunkIntoTheFloorComeOutOnTop) {
  const Model block(chipped_wall(1, 1));
  World world({Solid{{-50, -0.001, -50}, {50, 0, 50}}});
  Piece& piece = world.create(block, placed_at({0, 3, 0}, kUnturned, {0.2, 0.2, 0.2}));
  piece.destroy(0);
  piece.move(0, {0, -0.05, 0}, {0, -10, 0});
  world.explode({0, 0.1, 0}, 10 * kBlastForce, 2);
  run_for(world, 4);
  EXPECT_EQ(piece.chips(ChipPlace::resting).size(), 64);
  for (const Vec3& centre : centres_of(piece, ChipPlace::resting)) EXPECT_GT(centre.y, 0);
}

TEST(LooseChips, LieOnTheirFlatSide) {
  const Model block(chipped_wall(1, 1));
  World world({kGround});
  Piece& pane = world.create(block, placed_at({0, 1, 0}, kQuarterTurn, {1, 1, 0.02}));
  world.explode({0.2, 1.5, -0.5}, 10 * kBlastForce, 2);
  run_for(world, 3);
  ASSERT_EQ(pane.chips(ChipPlace::resting).size(), 64);
  const std::vector<rubble_matrix> poses = poses_of(pane);
  for (size_t chip = 2; chip < poses.size(); ++chip) EXPECT_NEAR(std::abs(poses[chip].rows[1][2]), 0.02, 1e-4);
  for (const Vec3& centre : centres_of(pane, ChipPlace::resting)) EXPECT_NEAR(centre.y, 0.002, 0.001);
}

TEST(LooseChips, LieOnWhatStandsUntilThatGoes) {
  const Model block(chipped_wall(1, 1)), floor(wall_of(1, 1));
  for (const std::string way : {"broken", "removed", "moved", "the game's"}) {
    SCOPED_TRACE(way);
    World world({kGround});
    if (way == "the game's") world.solids.push_back({{-50, 0, -50}, {50, 1, 50}});
    Piece& slab = world.create(floor, placed_at({way == "the game's" ? 500.0 : -50, 0, -50}, kUnturned, {100, 1, 100}));
    const Piece& piece = burst(world, block, {0, 3, 0});
    run_for(world, 3);
    ASSERT_EQ(piece.chips(ChipPlace::resting).size(), 64);
    for (const Vec3& centre : centres_of(piece, ChipPlace::resting)) EXPECT_NEAR(centre.y, 1.13, 0.05);
    if (way == "broken") slab.destroy(0);
    if (way == "removed") world.remove(slab);
    if (way == "moved") slab.place({500, 0, 0});
    world.solids.resize(1);
    rubble_wake(world.handle, 1);
    run_for(world, 3);
    ASSERT_EQ(piece.chips(ChipPlace::resting).size(), 64);
    for (const Vec3& centre : centres_of(piece, ChipPlace::resting)) EXPECT_NEAR(centre.y, 0.13, 0.05);
  }
}

TEST(LooseChips, OverTheBudgetTheOldestShrinkAndNonePops) {
  const Model block(chipped_wall(1, 1));
  rubble_world_settings settings = rubble_default_world_settings();
  settings.most_chips = 80;
  World world({kGround}, settings);
  const Piece &first = burst(world, block, {0, 1, 0}), &second = burst(world, block, {20, 1, 0});
  std::vector<float> sizes(64, 1);
  for (int step = 0; step < 60; ++step) {
    world.advance();
    for (uint32_t chip = 0; chip < 64; ++chip) {
      const float size = first.chip_moves.at(chip).size;
      ASSERT_TRUE(size <= sizes[chip] && size > sizes[chip] - 0.05f);
      sizes[chip] = size;
    }
  }
  EXPECT_EQ(first.status().chips, 16);
  EXPECT_EQ(second.status().chips, 64);
  EXPECT_NEAR(drawn_sums(first).volume, 0.25, 1e-3);
}

TEST(LooseChips, ThatFindNothingToLieOnGo) {
  const Model block(chipped_wall(1, 1));
  World world;
  const Piece& piece = burst(world, block, {});
  for (int second = 0; second < 15; ++second) world.advance(1);
  EXPECT_EQ(piece.status().chips, 0);
  EXPECT_TRUE(piece.status().is_idle);
}

TEST(LooseChips, AskTheGameABoundedNumberOfQuestionsInAStep) {
  const Model wall(with_chips(tables_of(wall_of(3, 3)), 8));
  World world({kGround});
  world.place(wall);
  world.explode({1.5, 1.5, 1.1}, 1e9f, 100);
  ASSERT_EQ(world.status().chips, 9 * 512);
  for (int step = 0; step < 10; ++step) {
    world.questions = 0;
    world.advance();
    EXPECT_LE(world.questions, 64 + 200);
  }
}

TEST(LooseChips, KeepTheVelocityOfWhatCarriedThemAndTheirChunkFollowsThem) {
  const Model block(chipped_wall(1, 1));
  World world;
  Piece& piece = world.place(block);
  piece.place({}, {30, 0, 0});
  world.explode({0.5, 0.5, 1.1}, 10 * kBlastForce, 2);
  EXPECT_THAT(piece.chunk(0).pose.position, is_at(0.5, 0.5, 0.5));
  run_for(world, 0.49f);
  Vec3 mean;
  for (const Vec3& centre : centres_of(piece, ChipPlace::flying)) mean = mean + centre * (1.0 / 64);
  EXPECT_THAT(piece.chunk(0).pose.position, IsAt(mean));
  EXPECT_NEAR(mean.x, 15.5, 0.5);
}

TEST(DrawnChips, ShowJustTheFacesThatAHoleLaysBare) {
  const Model wall(chipped_wall(2, 1));
  Game game(wall);
  game.shoot_at({0.9, 0.6, 1}, 5000);
  EXPECT_NEAR(drawn_sums(game).volume, 2, 1e-4);
  const double hole = (16 - 2) / 16.0, chips = 4 * 6 / 16.0;
  EXPECT_NEAR(drawn_sums(game).area, 10 + hole + chips, 1e-4);
  game.explode({1.5, 0.5, 1.1}, 10 * kBlastForce, 2);
  run_for(game.world, 0.3f);
  EXPECT_NEAR(drawn_sums(game).volume, 2, 1e-3) << "all is closed, wherever it flies";
}

TEST(DrawnChips, NeverShowAFaceThatIsBuriedInItsOwnChipOrChunk) {
  BundleTables tables = chipped_wall(1, 1);
  const uint32_t first = tables.meshes[1].triangles.first;  // Of the back of chip 0.
  tables.triangle_neighbours[first] = tables.triangle_neighbours[first + 1] = 0;
  tables.triangle_chips[first] = 0;
  const Model block(tables);
  Game game(block);
  game.shoot_at({0.9, 0.9, 1}, kChipJoules);
  EXPECT_NEAR(drawn_sums(game).area, 6 + (6 - 1) / 16.0, 1e-4);
  game.explode({0.5, 0.5, 1.1}, 10 * kBlastForce, 2);
  EXPECT_NEAR(drawn_sums(game).area, (64 * 6 - 1) / 16.0, 1e-3);
}

TEST(DrawnChips, EventsTellWhatTheTableOfPosesHoldsHoweverSeldomTheyAreTaken) {
  const Model block(chipped_wall(1, 1));
  rubble_world_settings settings = rubble_default_world_settings();
  settings.most_chips = 40;
  World world({kGround}, settings);
  const Piece& piece = burst(world, block, {0, 1, 0});
  for (int frame = 0; frame < 80; ++frame) {
    for (int step = 0; step < frame % 4; ++step) rubble_advance(world.handle, kStep);
    world.advance();
    const std::vector<rubble_matrix> poses = poses_of(piece);
    for (const auto& [chip, move] : piece.chip_moves) {
      const Vec3 origin = posed(poses[2 + chip], {0, 0, 0});
      ASSERT_NEAR(length(posed(poses[2 + chip], {1, 0, 0}) - origin), move.size, 1e-4);
      ASSERT_TRUE(move.size == 0 || length(as_vec(move.motion.pose.position) - origin) < 1e-4);
    }
  }
  EXPECT_TRUE(piece.status().is_idle);
}

}  // namespace
}  // namespace rubble
