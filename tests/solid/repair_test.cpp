#include "solid/repaired.h"

namespace rubble::shapes {
namespace {

TEST(Repair, LeavesACleanSolidAlone) {
  const Repaired result({ring(2, 0.5, 12, 8)});
  ASSERT_EQ(result.solid.bodies.size(), 1U);
  EXPECT_EQ(result.solid.bodies[0].triangles.size(), 192U);
  EXPECT_EQ(result.repairs.patched_holes + result.repairs.flipped_faces + result.repairs.thickened_sheets, 0U);
}

TEST(Repair, PatchesAnyMissingSideOfABox) {
  for (int side = kBack; side <= kRight; ++side) {
    const Repaired result({without(block({}, {2, 1, 1}), {side})});
    EXPECT_NEAR(result.volume, 2, 1e-12) << "side " << side;
    EXPECT_EQ(result.repairs.patched_holes, 1U) << "side " << side;
  }
}

TEST(Repair, PatchesRoundACornerWithoutFoldingOntoTheShell) {
  const Shape floor = block({-1, -1, 0}, {6, 0, 2}), wall = block({-1, 0, -1}, {6, 2, 0});
  EXPECT_NEAR(Repaired({without(block({}, {5, 1, 1}), {kBottom, kBack}), floor, wall}).volume, 5, 1e-12);
}

TEST(Repair, KeepsTheBoreOfAPipeWhoseBaseIsOpen) {
  Shape pipe = ring(2, 0.5, 16, 8);
  std::erase_if(pipe.triangles, [&](const Triangle& t) {
    return pipe.points[t[0]].z + pipe.points[t[1]].z + pipe.points[t[2]].z < -1.1;
  });
  const Repaired result({moved(pipe, {{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}})});
  EXPECT_TRUE(result.holds({2, 0, 0}));
  EXPECT_FALSE(result.holds({0, -0.3, 0}));
  EXPECT_EQ(result.repairs.patched_holes, 1U);
}

TEST(Repair, TurnsOverStrayFaces) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    const Shape clean = ring(2, 0.5, 10, 6);
    Shape shape = clean;
    Random random(seed);
    uint32_t turned = 0;
    for (Triangle& triangle : shape.triangles) {
      if (random.uniform() > 0.4) continue;
      std::swap(triangle[0], triangle[1]);
      ++turned;
    }
    const Repaired result({shape});
    EXPECT_NEAR(result.volume, enclosed_volume(clean.points, clean.triangles), 1e-9) << "seed " << seed;
    EXPECT_EQ(result.repairs.flipped_faces, turned) << "seed " << seed;
  }
}

TEST(Repair, TurnsAnInsideOutMeshTheRightWay) {
  EXPECT_NEAR(Repaired({inside_out(cube())}).volume, 1, 1e-12);
  EXPECT_NEAR(Repaired({inside_out(without(cube(), {kBottom}))}).volume, 1, 1e-12);
}

TEST(Repair, KeepsACavityWhicheverWayTheMeshFaces) {
  const Shape hollow = heap({block({}, {3, 3, 3}), inside_out(block({1, 1, 1}, {2, 2, 2}))});
  for (const Shape& shape : {hollow, inside_out(hollow)}) {
    const Repaired result({shape});
    EXPECT_NEAR(result.volume, 26, 1e-12);
    EXPECT_EQ(result.repairs.cavities, 1U);
    EXPECT_EQ(result.solid.solid_volumes.size(), 1U);
  }
}

TEST(Repair, WeldsSeamsThatNearlyMeet) {
  const Mesh loose = mesh_of(cube());
  Shape shape{loose.positions, loose.triangles};
  Random random(1);
  for (Vec3& point : shape.points) point += random.direction() * 2e-5;
  const Repaired result({shape});
  EXPECT_NEAR(result.volume, 1, 1e-3);
  EXPECT_EQ(result.repairs.welded_vertices, 28U);
  EXPECT_EQ(result.repairs.patched_holes, 0U);
}

TEST(Repair, DropsDoubledAndDegenerateFaces) {
  Shape shape = heap({cube(), cube()});
  shape.triangles.push_back({0, 0, 1});
  const Repaired result({shape});
  EXPECT_NEAR(result.volume, 1, 1e-12);
  EXPECT_EQ(result.repairs.duplicate_faces, 12U);
  EXPECT_EQ(result.repairs.degenerate_faces, 1U);
}

TEST(Repair, TakesATwoSidedSolidForOne) {
  EXPECT_NEAR(Repaired({heap({cube(), inside_out(cube())})}).volume, 1, 1e-12);
}

TEST(Repair, MendsTJunctions) {
  const Shape fine_top = sheet(3, [](double u, double v) { return Vec3{v, 1, u}; });
  const Repaired result({heap({without(cube(), {kTop}), fine_top})});
  EXPECT_NEAR(result.volume, 1, 1e-12);
  EXPECT_EQ(result.repairs.t_junctions, 8U);
  EXPECT_EQ(result.repairs.patched_holes, 0U);
}

TEST(Repair, KeepsApartSolidsThatShareAnEdgeOrAFace) {
  for (const Vec3& shift : {Vec3{1, 1, 0}, Vec3{1, 0, 0}}) {
    const Repaired result({heap({cube(), moved(cube(), {{}, shift})})});
    EXPECT_EQ(result.solid.bodies.size(), 1U);
    EXPECT_EQ(result.solid.solid_volumes, std::vector<double>({1, 1}));
  }
}

TEST(Repair, CountsOnlyWhatTouchesAsOneBody) {
  EXPECT_EQ(Repaired({heap({cube(), block({1.002, 0, 0}, {2, 1, 1})})}).solid.bodies.size(), 1U);
  EXPECT_EQ(Repaired({heap({cube(), block({1.004, 0, 0}, {2, 1, 1})})}).solid.bodies.size(), 2U);
  EXPECT_EQ(Repaired({heap({ring(2, 0.5, 12, 8), block({}, {0.3, 0.3, 0.3})})}).solid.bodies.size(), 2U);
}

TEST(Sheets, GetTheThicknessThatWasAskedFor) {
  const Shape flat = quad({}, {2, 0, 0}, {0, 1, 0});
  const Repaired one_sided({flat}, 0.01);
  EXPECT_NEAR(one_sided.volume, 0.02, 1e-12);
  EXPECT_EQ(one_sided.solid.bodies[0].bounds.high.z, 0) << "the front stays where it was";
  EXPECT_NEAR(Repaired({heap({flat, inside_out(flat)})}, 0.01).volume, 0.02, 1e-12);
}

TEST(Sheets, ASailStaysThin) {
  for (const Shape& shape : {sail(), inside_out(sail()), heap({sail(), inside_out(sail())})}) {
    const Repaired result({shape});
    EXPECT_GT(result.volume, 0);
    EXPECT_LT(result.volume, 0.004);
    EXPECT_EQ(result.repairs.patched_holes, 0U);
  }
}

TEST(Sheets, ATarpaulinOnTheGroundStaysThin) {
  EXPECT_LT(Repaired({moved(sail(), {{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}})}).volume, 0.004);
}

TEST(Sheets, ARibbonDoesNotBecomeAPlank) {
  EXPECT_LT(Repaired({quad({}, {20, 0, 0}, {0, 0.02, 0})}).solid.bodies[0].bounds.size().z, 0.003);
}

TEST(Sheets, ADecalDoesNotComeOutBehindItsBoard) {
  const Repaired result({quad({0, 0, 0.001}, {4, 0, 0}, {0, 4, 0}), block({-1, -1, 0}, {5, 5, 0.0005})});
  EXPECT_GT(result.solid.bodies[0].bounds.low.z, 0);
}

TEST(Sheets, AFinOnASolidIsThickened) {
  const Shape fin = quad({1, 1, 0}, {1, 1, 0}, {0, 0, 1});
  const Repaired result({heap({cube(), fin, inside_out(fin)})}, 0.01);
  EXPECT_NEAR(result.volume, 1 + 0.01 * std::sqrt(2), 1e-9);
}

TEST(Patches, SinkUnderADeckInsideAHull) {
  const Shape hull = without(block({}, {6, 2, 3}), {kTop});
  const Shape deck = quad({-0.01, 1.5, -0.01}, {0, 0, 3.02}, {6.02, 0, 0});
  for (const std::vector<Shape>& parts : {std::vector{heap({hull, deck})}, {hull, deck}}) {
    const Repaired result(parts);
    EXPECT_TRUE(result.holds({3.1, 1.3, 1.4}));
    EXPECT_FALSE(result.holds({3.1, 1.6, 1.4}));
  }
}

TEST(Patches, DoNotFlickerAgainstAPaneInTheSamePlane) {
  const Repaired result({without(cube(), {kFront}), quad({0, 0, 1}, {1, 0, 0}, {0, 1, 0})});
  EXPECT_TRUE(result.holds({0.4, 0.5, 0.99}));
  EXPECT_FALSE(result.holds({0.4, 0.5, 0.999}));
}

TEST(Patches, LineAWindowThatHasNoReveal) {
  std::vector<Shape> faces{without(block({}, {3, 3, 0.4}), {kFront, kBack})};
  for (int x = 0; x < 3; ++x) {
    for (int y = 0; y < 3; ++y) {
      if (x == 1 && y == 1) continue;
      faces.push_back(quad({1.0 * x, 1.0 * y, 0.4}, {1, 0, 0}, {0, 1, 0}));
      faces.push_back(quad({1.0 * x, 1.0 * y, 0}, {0, 1, 0}, {1, 0, 0}));
    }
  }
  const Repaired result({heap(faces)});
  EXPECT_NEAR(result.volume, 8 * 0.4, 1e-9);
  EXPECT_FALSE(result.holds({1.5, 1.5, 0.2}));
}

TEST(Patches, DoNotCloseATunnel) {
  const Repaired result({without(block({}, {2, 2, 1}), {kFront, kBack})});
  EXPECT_FALSE(result.holds({1, 1, 0.5}));
  EXPECT_EQ(result.repairs.thickened_sheets, 1U);
}

}  // namespace
}  // namespace rubble::shapes
