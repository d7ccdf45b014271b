// What is drawn is judged as a surface: it must enclose just the chunks that are left, and hold no buried face.
#include <gmock/gmock.h>
#include <rubble/drawing.h>

#include <fstream>
#include <iterator>
#include <map>
#include <memory>
#include <random>
#include <set>

#include "geometry/vec.h"

namespace rubble {
namespace {

constexpr const char* kStoredBuilding = RUBBLE_SOURCE_DIR "/tests/fixtures/v1/building.rubble";

struct Surface {
  double area = 0, volume = 0;
  Vec3 opening;  ///< The sum of the faces' area vectors, which is zero if the surface is closed.
};

class Drawn {
 public:
  explicit Drawn(const char* path, const rubble_float3& scale = {{1, 1, 1}}) {
    std::ifstream file(path, std::ios::binary);
    bytes_.assign(std::istreambuf_iterator<char>(file), {});
    EXPECT_EQ(rubble_open(&bundle, bytes_.data(), bytes_.size()), RUBBLE_OK);
    rubble_settings settings = rubble_default_settings();
    settings.pose = {{{3, 1, -2}}, {{0, 0.6F, 0, 0.8F}}};
    settings.scale = scale;
    const rubble_world_settings level = rubble_default_world_settings();
    rubble_world* world = nullptr;
    EXPECT_EQ(rubble_create_world(&world, &level), RUBBLE_OK);
    world_.reset(world);
    EXPECT_EQ(rubble_create(world, &bundle, &settings, &instance), RUBBLE_OK);
    take_events();
  }

  Drawn(const Drawn&) = delete;
  ~Drawn() {
    world_.reset();
    rubble_close(&bundle);
  }

  /// Writes the lists again only when an event says so, as a game would.
  void take_events() {
    bool changed = false;
    for (rubble_event event; rubble_next_event(world_.get(), &event);) changed |= rubble_changes_indices(&event) != 0;
    ASSERT_STREQ(rubble_check_world(world_.get()), nullptr);
    if (!changed) return;
    indices.resize(3 * size_t{bundle.triangles.count});
    lists.resize(bundle.materials.count);
    ASSERT_EQ(rubble_write_indices(instance, indices.data(), indices.size(), lists.data(), lists.size()), RUBBLE_OK);
    indices.resize(lists.back().first + lists.back().count);
  }

  /// Breaks a chunk off, and then moves every body somewhere else and discards a few.
  void break_at_random(std::mt19937& random) {
    rubble_damage(instance, random() % bundle.chunks.count, INFINITY);
    take_events();
    for (uint32_t body = 0; body < bundle.chunks.count; ++body) {
      const rubble_motion motion{{{{float(random() % 5), 1, float(random() % 5)}}, {{0.6F, 0, 0, 0.8F}}}};
      rubble_move(instance, body, &motion);
      if (random() % 20 == 0) rubble_discard(instance, body);
    }
    take_events();
  }

  /// As a vertex shader would.
  Vec3 posed(const rubble_matrix& pose, uint32_t vertex) const {
    const float* at = RUBBLE_ROW(rubble_float3, bundle.positions, vertex)->v;
    const auto along = [&](const float* row) {
      return double{row[0]} * at[0] + double{row[1]} * at[1] + double{row[2]} * at[2] + row[3];
    };
    return {along(pose.rows[0]), along(pose.rows[1]), along(pose.rows[2])};
  }

  Surface surface() const {
    std::vector<uint32_t> pose_indices(bundle.positions.count);
    std::vector<rubble_matrix> poses(bundle.chunks.count + bundle.parts.count + bundle.chips.count);
    EXPECT_EQ(rubble_write_pose_indices(&bundle, pose_indices.data(), pose_indices.size()), RUBBLE_OK);
    EXPECT_EQ(rubble_write_poses(instance, poses.data(), poses.size()), RUBBLE_OK);
    const auto corner = [&](size_t i) { return posed(poses[pose_indices[indices[i]]], indices[i]); };
    Surface sums;
    for (size_t i = 0; i < indices.size(); i += 3) {
      const Vec3 a = corner(i), facing = cross(corner(i + 1) - a, corner(i + 2) - a) * 0.5;
      sums.area += length(facing);
      sums.volume += dot(a, facing) / 3;
      sums.opening = sums.opening + facing;
    }
    return sums;
  }

  const rubble_chunk& chunk(uint32_t index) const { return *RUBBLE_ROW(rubble_chunk, bundle.chunks, index); }

  uint32_t body_of(uint32_t index) const {
    rubble_chunk_state state;
    rubble_get_chunk(instance, index, &state);
    return state.body;
  }

  double volume_left() const {
    double volume = 0;
    for (uint32_t i = 0; i < bundle.chunks.count; ++i) volume += body_of(i) == RUBBLE_NONE ? 0 : chunk(i).body.volume;
    return volume;
  }

  /// Of both sides of each bond within a part that has come apart.
  double area_laid_bare() const {
    double area = 0;
    for (uint32_t i = 0; i < bundle.bonds.count; ++i) {
      const rubble_bond& bond = *RUBBLE_ROW(rubble_bond, bundle.bonds, i);
      const auto [a, b] = bond.chunks;
      if (chunk(a).part == chunk(b).part && body_of(a) != body_of(b)) area += 2 * bond.area;
    }
    return area;
  }

  rubble_bundle bundle{};
  rubble_instance* instance = nullptr;
  std::vector<uint32_t> indices;
  std::vector<rubble_span> lists;

 private:
  std::vector<char> bytes_;
  std::unique_ptr<rubble_world, decltype(&rubble_destroy_world)> world_{nullptr, rubble_destroy_world};
};

struct Drawing : testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Bundles, Drawing, testing::Values(BAKED_WALL, kStoredBuilding),
                         [](const auto& test) { return test.index == 0 ? "BakedToday" : "StoredVersion1"; });

TEST_P(Drawing, AWholeModelIsItsIntactMeshes) {
  const Drawn drawn(GetParam());
  size_t triangles = 0;
  for (uint32_t part = 0; part < drawn.bundle.parts.count; ++part)
    triangles += RUBBLE_ROW(rubble_mesh, drawn.bundle.meshes, RUBBLE_ROW(rubble_part, drawn.bundle.parts, part)->mesh)
                     ->triangles.count;
  EXPECT_EQ(drawn.indices.size(), 3 * triangles);
}

TEST(DrawnSurface, EveryFaceLeftOutHasAChunkOfItsOwnBodyAgainstIt) {
  std::mt19937 random(1);
  Drawn drawn(BAKED_WALL);
  for (uint32_t hit = 0; hit <= drawn.bundle.chunks.count / 20; ++hit) drawn.break_at_random(random);
  if (drawn.body_of(0) == RUBBLE_STANDING) rubble_damage(drawn.instance, 0, INFINITY);
  drawn.take_events();
  std::set<std::array<uint32_t, 3>> listed;
  for (size_t i = 0; i < drawn.indices.size(); i += 3)
    listed.insert({drawn.indices[i], drawn.indices[i + 1], drawn.indices[i + 2]});

  const Drawn whole(BAKED_WALL);
  std::vector<rubble_matrix> poses(whole.bundle.chunks.count + whole.bundle.parts.count);
  rubble_write_poses(whole.instance, poses.data(), poses.size());
  int left_out = 0;
  for (uint32_t chunk = 0; chunk < drawn.bundle.chunks.count; ++chunk) {
    if (drawn.chunk(chunk).part != 0 || drawn.body_of(chunk) == RUBBLE_NONE) continue;
    const rubble_mesh& mesh = *RUBBLE_ROW(rubble_mesh, drawn.bundle.meshes, drawn.chunk(chunk).mesh);
    for (uint32_t t = mesh.triangles.first; t < mesh.triangles.first + mesh.triangles.count; ++t) {
      std::array<uint32_t, 3> corners = std::to_array(RUBBLE_ROW(rubble_triangle, drawn.bundle.triangles, t)->corners);
      for (uint32_t& corner : corners) corner += mesh.vertices.first;
      const Vec3 a = whole.posed(poses[chunk], corners[0]), b = whole.posed(poses[chunk], corners[1]),
                 c = whole.posed(poses[chunk], corners[2]), facing = cross(b - a, c - a);
      if (listed.contains(corners) || length(facing) < 2e-3) continue;
      ++left_out;
      const Vec3 outside = (a + b + c) * (1.0 / 3) + facing * (2e-4 / length(facing));
      rubble_spot spot{};
      rubble_find_chunk(whole.instance, 0, {{float(outside.x), float(outside.y), float(outside.z)}}, &spot);
      ASSERT_NE(spot.chunk, chunk);
      ASSERT_EQ(drawn.body_of(spot.chunk), drawn.body_of(chunk));
    }
  }
  EXPECT_GT(left_out, drawn.bundle.chunks.count / 2);
}

TEST(DrawnSurface, EnclosesTheChunksThatAreLeft) {
  for (const uint32_t seed : {1, 2, 3}) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    Drawn drawn(BAKED_WALL);
    for (int hit = 0; hit < 12; ++hit) {
      drawn.break_at_random(random);
      const Surface surface = drawn.surface();
      ASSERT_LT(length(surface.opening), 1e-3);
      ASSERT_NEAR(surface.volume, drawn.volume_left(), 2e-3);
    }
  }
}

TEST(DrawnSurface, HasEveryFaceOfABrokenPartIfTheBundleNamesNoNeighbours) {
  Drawn drawn(kStoredBuilding);
  const rubble_bundle& bundle = drawn.bundle;
  const auto triangles_of = [&](uint32_t mesh) {
    return RUBBLE_ROW(rubble_mesh, bundle.meshes, mesh)->triangles.count;
  };
  const rubble_part& part = *RUBBLE_ROW(rubble_part, bundle.parts, drawn.chunk(7).part);
  size_t triangles = drawn.indices.size() / 3 - triangles_of(part.mesh);
  for (uint32_t i = 0; i < part.chunks.count; ++i) triangles += triangles_of(drawn.chunk(part.chunks.first + i).mesh);
  rubble_damage(drawn.instance, 7, INFINITY);
  drawn.take_events();
  EXPECT_EQ(drawn.indices.size(), 3 * triangles);
  EXPECT_NEAR(drawn.surface().volume, drawn.volume_left(), 1e-3 * drawn.volume_left());
}

TEST(DrawnSurface, ABreakAddsOnlyTheFacesThatItLaysBare) {
  Drawn drawn(BAKED_WALL);
  const double whole_area = drawn.surface().area;
  for (const uint32_t chunk : {7, 8, 21}) {
    rubble_damage(drawn.instance, chunk, INFINITY);
    drawn.take_events();
    EXPECT_GT(drawn.area_laid_bare(), 0);
    EXPECT_NEAR(drawn.surface().area, whole_area + drawn.area_laid_bare(), 1e-3 * whole_area);
  }
}

TEST_P(Drawing, EachListHoldsOnlyItsOwnMaterial) {
  Drawn drawn(GetParam());
  rubble_damage(drawn.instance, 7, INFINITY);
  drawn.take_events();
  std::map<uint32_t, std::set<uint32_t>> materials_of_vertex;
  for (uint32_t m = 0; m < drawn.bundle.meshes.count; ++m) {
    const rubble_mesh& mesh = *RUBBLE_ROW(rubble_mesh, drawn.bundle.meshes, m);
    for (uint32_t r = 0; r < mesh.ranges.count; ++r) {
      const rubble_range& range = *RUBBLE_ROW(rubble_range, drawn.bundle.ranges, mesh.ranges.first + r);
      for (uint32_t t = range.first; t < range.first + range.count; ++t)
        for (const uint32_t corner :
             RUBBLE_ROW(rubble_triangle, drawn.bundle.triangles, mesh.triangles.first + t)->corners)
          materials_of_vertex[mesh.vertices.first + corner].insert(range.material);
    }
  }
  uint32_t next = 0;
  for (uint32_t material = 0; material < drawn.lists.size(); ++material) {
    ASSERT_EQ(drawn.lists[material].first, next);
    for (; next < drawn.lists[material].first + drawn.lists[material].count; ++next)
      ASSERT_TRUE(materials_of_vertex[drawn.indices[next]].contains(material));
  }
}

TEST(DrawnSurface, IsScaledStretchedAndMirroredWithTheInstance) {
  for (const rubble_float3& scale : {rubble_float3{{2, 2, 2}}, {{1, 3, 0.5F}}, {{-2, 1, 1}}}) {
    Drawn drawn(BAKED_WALL, scale);
    std::mt19937 random(1);
    drawn.break_at_random(random);
    EXPECT_NEAR(drawn.surface().volume, scale.v[0] * scale.v[1] * scale.v[2] * drawn.volume_left(), 0.02);
  }
}

TEST_P(Drawing, TheStandingShapeHasTheStandingChunksOfBrokenParts) {
  Drawn drawn(GetParam());
  size_t count = 1;
  EXPECT_EQ(rubble_write_standing_shape(drawn.instance, RUBBLE_NONE, nullptr, 0, &count), RUBBLE_OK);
  EXPECT_EQ(count, 0U);

  rubble_damage(drawn.instance, 7, INFINITY);
  ASSERT_EQ(rubble_write_standing_shape(drawn.instance, RUBBLE_NONE, nullptr, 0, &count), RUBBLE_ERROR_TOO_SMALL);
  std::vector<rubble_child_shape> children(count);
  ASSERT_EQ(rubble_write_standing_shape(drawn.instance, RUBBLE_NONE, children.data(), count, &count), RUBBLE_OK);
  std::vector<std::pair<uint32_t, uint32_t>> found, expected;
  for (const rubble_child_shape& child : children) {
    found.emplace_back(child.chunk, child.collider);
    EXPECT_THAT(child.offset.v, testing::ElementsAreArray(drawn.chunk(child.chunk).body.centre));
  }
  const rubble_table standing = rubble_get_section(&drawn.bundle, RUBBLE_SECTION_STANDING_COLLIDERS);
  for (uint32_t i = 0; i < drawn.bundle.chunks.count; ++i) {
    if (drawn.chunk(i).part != drawn.chunk(7).part || drawn.body_of(i) != RUBBLE_STANDING) continue;
    const rubble_span span = standing.count > 0 ? *RUBBLE_ROW(rubble_span, standing, i) : drawn.chunk(i).colliders;
    for (uint32_t k = 0; k < span.count; ++k) expected.emplace_back(i, span.first + k);
  }
  EXPECT_EQ(found, expected);
}

TEST_P(Drawing, TooLittleRoomIsRefused) {
  const Drawn drawn(GetParam());
  const rubble_bundle& bundle = drawn.bundle;
  std::vector<uint32_t> indices(3 * size_t{bundle.triangles.count});
  std::vector<rubble_span> lists(bundle.materials.count);
  rubble_matrix pose;
  EXPECT_THAT(
      (std::array{rubble_write_indices(drawn.instance, indices.data(), indices.size() - 1, lists.data(), lists.size()),
                  rubble_write_indices(drawn.instance, indices.data(), indices.size(), lists.data(), lists.size() - 1),
                  rubble_write_pose_indices(&bundle, indices.data(), bundle.positions.count - 1),
                  rubble_write_poses(drawn.instance, &pose, bundle.chunks.count)}),
      testing::Each(RUBBLE_ERROR_TOO_SMALL));
  EXPECT_EQ(rubble_write_poses(nullptr, &pose, 1), RUBBLE_ERROR_ARGUMENT);
}

}  // namespace
}  // namespace rubble
