// Skins that are a solid only as a whole.
#include <numbers>

#include "geometry/triangle_set.h"
#include "solid/repaired.h"

namespace rubble::shapes {
namespace {

constexpr Mat3 kLaidFlat{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}};

TEST(Enclosure, AScanWithManySmallHolesIsSolid) {
  for (const uint32_t every : {2U, 3U}) {
    const Shape whole = moved(ring(1, 0.4, 48, 24), {kLaidFlat});
    Shape holed{whole.points};
    for (uint32_t t = 0; t < whole.triangles.size(); ++t) {
      if (t / 2 % every != 0 || t / 2 / 24 % every != 0) holed.triangles.push_back(whole.triangles[t]);
    }
    const double volume = enclosed_volume(whole.points, whole.triangles);
    EXPECT_NEAR(Repaired({holed}).volume, volume, 0.01 * volume) << every;
  }
}

TEST(Enclosure, AHullThatIsCoveredIsSolidThoughItsRimRisesAndFalls) {
  constexpr uint32_t kRound = 96, kRows = 8, kKeel = kRound * kRows;
  for (const auto& [length, top, wave, waves] :
       {std::array{1.0, 2.1, 0.3, 1.0}, {3.0, 1.7, 0.3, 6.0}, {3.0, 1.7, 0.6, 6.0}}) {
    Shape hull;
    for (uint32_t at = 0; at < kKeel; ++at) {
      const uint32_t row = at / kRound, next = row * kRound + (at + 1) % kRound;
      const double turn = 2 * std::numbers::pi * (at % kRound) / kRound;
      const double rise = (top + 0.4 * std::cos(2 * turn) + wave * std::cos(waves * turn)) * (row + 1) / kRows;
      hull.points.push_back(
          {length * std::sin(rise) * std::cos(turn), -std::cos(rise), std::sin(rise) * std::sin(turn)});
      if (row == 0) hull.triangles.push_back({kKeel, at, next});
      if (row + 1 < kRows)
        hull.triangles.insert(hull.triangles.end(), {{at, at + kRound, next + kRound}, {at, next + kRound, next}});
    }
    hull.points.push_back({0, -1, 0});
    EXPECT_EQ(Repaired({hull, block({-5, -5, -5}, {5, 5, 5})}).repairs.thickened_sheets, 0U) << length << " " << wave;
  }
}

TEST(Enclosure, AFloorTileWithNoUndersideIsSolid) {
  EXPECT_NEAR(Repaired({without(block({}, {2, 0.05, 2}), {kBottom})}).volume, 0.2, 1e-9);
}

TEST(Enclosure, TheTwoSkinsOfATubAreOneSolid) {
  for (uint64_t seed = 0; seed < 6; ++seed) {
    Random random(seed);
    const double height = random.between(0.6, 1.5), wall = random.between(0.03, 0.1);
    const Shape outer = without(block({}, {1, height, 1}), {kTop});
    const Shape inner = inside_out(without(block({wall, wall, wall}, {1 - wall, height, 1 - wall}), {kTop}));
    const Repaired result({heap({outer, inner})});
    EXPECT_NEAR(result.volume, height - (1 - 2 * wall) * (1 - 2 * wall) * (height - wall), 1e-6) << seed;
    EXPECT_FALSE(result.holds({0.5, height / 2, 0.5}));
    EXPECT_EQ(result.repairs.thickened_sheets, 0U);
  }
}

TEST(Enclosure, TheTwoFacesOfAWallWithNoRimAreOneSolid) {
  const Shape front = sheet(3, [](double u, double v) { return Vec3{4 * u, 3 * v, 0.2}; });
  EXPECT_NEAR(Repaired({heap({front, quad({}, {0, 3, 0}, {4, 0, 0})})}).volume, 4 * 3 * 0.2, 1e-3);
}

TEST(Enclosure, SixLooseSidesAreABox) {
  for (uint64_t seed = 0; seed < 6; ++seed) {
    const Shape box = block({}, {2, 1, 1.5});
    Random random(seed);
    std::vector<Shape> sides;
    for (size_t side = 0; side < 6; ++side) {
      const Shape face{box.points, {box.triangles[2 * side], box.triangles[2 * side + 1]}};
      const Vec3 normal = unit(area_vector(corners_of(face.triangles[0], face.points)));
      sides.push_back(moved(face, {Mat3{}, normal * random.between(0.002, 0.01)}));
    }
    EXPECT_NEAR(Repaired({heap(sides)}).volume, 3, 0.15) << seed;
  }
}

TEST(Enclosure, SheetsThatFaceEachOtherOrLieApartStaySheets) {
  const Shape front = quad({}, {4, 0, 0}, {0, 3, 0}), back = quad({}, {0, 3, 0}, {4, 0, 0});
  EXPECT_EQ(Repaired({heap({front, moved(back, {Mat3{}, {0, 0, 0.2}})})}).repairs.thickened_sheets, 2U);
  EXPECT_EQ(Repaired({heap({front, moved(back, {Mat3{}, {0, 0, -3}})})}).repairs.thickened_sheets, 2U);
}

TEST(Enclosure, ABentTwoSidedQuadShowsEachSideFromItsOwn) {
  for (const double bend : {0.2, -0.2}) {
    const Shape leaf{{{0, 0, 0}, {1, 0, bend}, {1, 1, 0}, {0, 1, bend}}, {{0, 1, 2}, {0, 2, 3}, {1, 0, 3}, {1, 3, 2}}};
    const Repaired result({leaf});
    EXPECT_EQ(result.repairs.flipped_faces, 0U) << bend;
    for (const Body& body : result.solid.bodies) {
      for (size_t t = 0; t < body.triangles.size(); ++t) {
        if (body.faces[t].role != FaceRole::outer) continue;
        EXPECT_EQ(area_vector(corners_of(body.triangles[t], body.points)).z > 0, body.faces[t].source < 2) << bend;
      }
    }
  }
}

}  // namespace
}  // namespace rubble::shapes
