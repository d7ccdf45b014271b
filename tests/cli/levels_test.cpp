// Files of several things: what stands where, who gets the chunks, and what stays solid.
#include <cmath>
#include <numbers>
#include <sstream>

#include "sandbox.h"

namespace rubble::testing {
namespace {

using ::testing::Contains;

class Levels : public Sandbox {
 protected:
  using Point = std::array<double, 3>;

  void part(const std::string& name) { obj_ << "o " << name << "\n"; }
  /// Adds to the last part. The sides are -x, +x, -y, +y, -z and +z.
  void box(const Point& low, const Point& high, const std::vector<int>& sides = {0, 1, 2, 3, 4, 5}) {
    for (const double x : {low[0], high[0]})
      for (const double y : {low[1], high[1]})
        for (const double z : {low[2], high[2]}) obj_ << "v " << x << " " << y << " " << z << "\n";
    const Names faces{"-8 -7 -5 -6", "-4 -2 -1 -3", "-8 -4 -3 -7", "-6 -5 -1 -2", "-8 -6 -2 -4", "-7 -3 -1 -5"};
    for (const int side : sides) obj_ << "f " << faces[side] << "\n";
  }
  void box(const std::string& name, const Point& low, const Point& high) {
    part(name);
    box(low, high);
  }
  void face(const std::vector<Point>& corners) {
    for (const auto& [x, y, z] : corners) obj_ << "v " << x << " " << y << " " << z << "\n";
    obj_ << "f";
    for (size_t i = corners.size(); i > 0; --i) obj_ << " -" << i;
    obj_ << "\n";
  }
  void houses(int count, double step, bool as_parts = true) {
    for (int i = 0; i < count; ++i) {
      if (as_parts) part("House" + std::to_string(i));
      box({step * i, 0, 0}, {step * i + 7, 5, 6});
    }
  }
  void clear() { obj_.str(""); }

  void bake(const std::string& options = "") {
    write("level.obj", obj_.str());
    const bool asks_for_chips = options.find("--chips") != std::string::npos;  // They only take time here.
    model_ = report_of("bake level.obj " + options + (asks_for_chips ? "" : " --chips 0"))["models"][0];
    chunks_ = Json::parse(rubble("inspect level.rubble --table chunks").out);
  }
  Names codes(const std::string& kind) const {
    Names all;
    for (const Json& message : model_[kind]) all.push_back(message["code"]);
    return all;
  }
  template <class Value>
  double sum(const std::string& name, const Value& value) const {
    double total = 0;
    for (const Json& chunk : chunks_)
      if (model_["parts"][chunk["part"].get<size_t>()]["path"] == name) total += value(chunk);
    return total;
  }
  double count(const std::string& name) const {
    return sum(name, [](const Json&) { return 1; });
  }
  double anchored(const std::string& name) const {
    return sum(name, [](const Json& chunk) { return chunk["anchored"].get<bool>(); });
  }
  double volume(const std::string& name) const {
    return sum(name, [](const Json& chunk) { return chunk["volume"].get<double>(); });
  }

  std::ostringstream obj_;
  Json model_, chunks_;
};

TEST_F(Levels, AHouseStandsOnItsBaseHoweverDeepANeighbourIsSunk) {
  for (const double depth : {0.03, 0.5, 20.0}) {
    for (const double x : {7.0, 9.0}) {  // Against the wall, and apart from it.
      clear();
      houses(1, 0);
      box("Post", {x, -depth, 3}, {x + 0.2, 0.4, 3.2});
      bake();
      EXPECT_GT(anchored("House0"), 25) << depth << " " << x;
      EXPECT_LT(anchored("House0"), 75) << depth << " " << x;
      EXPECT_THAT(codes("warnings"), Not(Contains("no-anchor-path")));
    }
  }
}

TEST_F(Levels, ThingsPlacedByEyeEachStandOnTheirOwnBase) {
  box("House", {0, 40, 0}, {7, 45, 6});
  box("Shed", {7.1, 40.06, 0}, {10, 43, 3});
  box("Fence", {-2, 40.1, 0}, {-1.9, 41, 6});
  box("Rock", {0, 39.2, 8}, {1.5, 40.5, 9.5});
  box("Stone", {3, 40.04, 8}, {3.1, 40.1, 8.1});
  bake();
  for (const std::string name : {"House", "Shed", "Fence", "Rock", "Stone"}) EXPECT_GT(anchored(name), 0) << name;
  EXPECT_THAT(codes("warnings"), Not(Contains("no-anchor-path")));
}

TEST_F(Levels, ATableStandsOnItsLegs) {
  box("Top", {0, 0.3, 0}, {2, 0.6, 2});
  part("Legs");
  for (const double x : {0.0, 1.95})
    for (const double z : {0.0, 1.95}) box({x, 0, z}, {x + 0.05, 0.3, z + 0.05});
  bake();
  EXPECT_EQ(anchored("Top"), 0);
  EXPECT_GE(anchored("Legs"), 4);
}

TEST_F(Levels, WhatMissesItsWallByAHairHangsOnItAndWhatFloatsIsReported) {
  houses(1, 0);
  box("Sign", {2, 3, 6.05}, {3, 3.5, 6.1});
  bake();
  EXPECT_EQ(anchored("Sign"), 0);
  EXPECT_THAT(codes("warnings"), Not(Contains("no-anchor-path")));
  box("Cloud", {2, 8, 2}, {3, 9, 3});
  bake();
  EXPECT_EQ(anchored("Cloud"), 0);
  EXPECT_THAT(codes("warnings"), Contains("no-anchor-path"));
}

TEST_F(Levels, AWeakNeckIsAWarningWhereTheModelIsMeantToCollapse) {
  box("Stone_Foot", {0, 0, 0}, {2, 1, 2});
  box("Stone_Pin", {1, 1, 1}, {1.02, 1.2, 1.02});
  box("Stone_Slab", {0.5, 1.2, 0}, {5, 3, 2});
  bake("--preset wall");
  EXPECT_THAT(codes("warnings"), ElementsAre("weak-neck"));
  bake();
  EXPECT_THAT(codes("notes"), Contains("weak-neck"));
}

TEST_F(Levels, EachBuildingHasACountOfItsOwnUnlessOneIsGiven) {
  for (const double step : {12.0, 7.0}) {  // Detached, and a terrace.
    clear();
    box("Plot", {-100, -1, -100}, {100, 0, 100});
    houses(3, step);
    bake("--preset building");
    for (const std::string name : {"House0", "House1", "House2"}) EXPECT_NEAR(count(name), 250, 25) << step;
    EXPECT_EQ(count("Plot"), 50);
    EXPECT_THAT(codes("warnings"), IsEmpty());
  }
  bake("--preset building --chunks 100");
  EXPECT_EQ(chunks_.size(), 100U);
  EXPECT_NEAR(count("House1"), 27, 3);
  bake();
  EXPECT_EQ(chunks_.size(), 250U);
  EXPECT_NEAR(count("House1"), 67, 2);
}

TEST_F(Levels, AnUnbrokenBuildingLeavesNoCountToTheOthers) {
  houses(3, 12);
  write("rubble.json", R"({"parts": [{"match": "House0", "action": "unbroken"}]})");
  bake("--preset wall");
  EXPECT_EQ(count("House0"), 1);
  EXPECT_EQ(count("House1"), 250);
}

TEST_F(Levels, HousesInOneMeshWithTheirGroundFareTheSame) {
  box("Village", {-100, -2, -100}, {100, 0, 100});
  houses(2, 12, false);
  bake("--preset building --chips auto");
  const auto above = [](const Json& chunk) { return chunk["centre"][1].get<double>() > 0; };
  EXPECT_NEAR(sum("Village", above), 500, 5);
  const double in_houses = sum("Village", [&](const Json& c) { return above(c) * c["volume"].get<double>(); });
  EXPECT_LT(in_houses, 7 * 5 * 6);
  EXPECT_NEAR(volume("Village") - in_houses, 200 * 200 * 2, 1);
}

TEST_F(Levels, OnlyThingsThatTouchAreBondedHoweverWideTheGround) {
  box("Plot", {-200, -1, -200}, {200, 0, 200});
  houses(2, 7.5);
  bake("--preset wall");
  const auto to_next_house = [&](const Json& chunk) {
    return std::ranges::count_if(chunk["neighbours"], [&](size_t other) { return chunks_[other]["part"] == 2; });
  };
  EXPECT_EQ(sum("House0", to_next_house), 0);
}

TEST_F(Levels, WallsAThicknessApartAreCutAlike) {
  for (int i = 0; i < 12; ++i) box("Wall" + std::to_string(i), {3.0 * i, 0, 0}, {3.0 * i + 3, 3, i == 0 ? 0.45 : 0.25});
  bake("--preset wall --chunks 120");
  EXPECT_NEAR(count("Wall0"), count("Wall1"), 2);
}

TEST_F(Levels, AFloorWithNoUndersideIsSolidUpstairsToo) {
  box("Wall", {0, 0, -0.3}, {30, 6, 0});
  part("Floor");
  box({0, 3, 0}, {3, 3.1, 3}, {0, 1, 3, 4, 5});
  bake("--preset wall");
  EXPECT_NEAR(volume("Floor"), 0.9, 1e-3);
}

TEST_F(Levels, ACrowdOfStonesLeavesTheHouseItsChunks) {
  houses(1, 0);
  part("Stones");
  for (int z = 0; z < 15; ++z)
    for (int x = 8; x < 28; ++x) box({1.0 * x, 0, 1.0 * z}, {x + 0.1, 0.1, z + 0.1});
  bake();
  EXPECT_GT(count("House0"), 100);
  EXPECT_EQ(count("Stones"), 300);
  EXPECT_THAT(codes("notes"), Contains("more-bodies-than-chunks"));
  EXPECT_THAT(codes("warnings"), Not(Contains("more-bodies-than-chunks")));
  bake("--chunks 250");
  EXPECT_THAT(codes("warnings"), Contains("more-bodies-than-chunks"));
}

TEST_F(Levels, GroundAndThinThingsStaySolidBesideAHollowHouse) {
  box("Grass", {-4, -4, -4}, {12, 0, 12});
  houses(1, 0);
  box("Pole", {9, 0, 9}, {9.3, 6, 9.3});
  box("Wall", {-3, 0, 10}, {3, 2, 10.4});
  box("Stone", {9, 0, 4}, {9.5, 0.4, 4.5});
  box("Bud", {10, 0, 2}, {10.03, 0.06, 2.03});
  bake("--preset building");
  EXPECT_LT(volume("House0"), 0.4 * 7 * 5 * 6);
  EXPECT_NEAR(volume("Grass"), 16 * 16 * 4, 1e-2);
  EXPECT_NEAR(volume("Pole"), 0.54, 1e-4);
  EXPECT_NEAR(volume("Wall"), 4.8, 1e-3);
  EXPECT_NEAR(volume("Stone"), 0.1, 1e-5);
  EXPECT_NEAR(volume("Bud"), 54e-6, 1e-7);
}

TEST_F(Levels, AWarehouseIsNoGroundButALawnAloneIs) {
  box("Hall", {0, 0, 0}, {40, 5, 30});
  box("Vent", {5, 5, 5}, {7, 6, 7});
  bake("--preset building");
  EXPECT_LT(volume("Hall"), 0.5 * 6000);
  clear();
  box("Grass", {0, 0, 0}, {40, 5, 30});
  bake("--preset building");
  EXPECT_NEAR(volume("Grass"), 6000, 0.1);
  bake("--hollow 1");
  EXPECT_LT(volume("Grass"), 0.6 * 6000);
}

TEST_F(Levels, AFlagIsANoteAndAHollowThatCannotBeFilledIsAWarning) {
  part("Flag");
  face({{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {0, 1, 0}});
  bake();
  EXPECT_THAT(codes("notes"), Contains("guessed-thickness"));
  EXPECT_THAT(codes("warnings"), Not(Contains("guessed-thickness")));
  clear();
  part("Tunnel");
  box({0, 0, 0}, {2, 2, 3}, {0, 1, 2, 3});
  bake();
  EXPECT_THAT(codes("warnings"), Contains("guessed-thickness"));
}

TEST_F(Levels, TheOpenBackOfAKitPieceIsANoteAndALidIsAWarning) {
  part("Pier");
  box({0, 0, 0}, {1, 1, 1}, {0, 1, 2, 3, 5});
  bake();
  EXPECT_NEAR(volume("Pier"), 1, 1e-4);
  EXPECT_THAT(codes("notes"), Contains("visible-patch"));
  EXPECT_THAT(codes("warnings"), IsEmpty());
  clear();
  part("Cup");
  box({0, 0, 0}, {1, 1, 1}, {0, 1, 2, 4, 5});
  bake();
  EXPECT_THAT(codes("warnings"), ElementsAre("visible-patch"));
}

TEST_F(Levels, ALongRowOfKitWallsIsStillCut) {
  for (int i = 0; i < 160; ++i) box("Wall" + std::to_string(i), {3.0 * i, 0, 0}, {3.0 * i + 3, 3, 0.4});
  bake("--preset wall");
  EXPECT_GE(count("Wall80"), 6);
}

TEST_F(Levels, AWavyOpenBaseIsPatchedHoweverFinelyItIsDivided) {
  obj_.precision(9);
  for (const int sides : {300, 6000}) {
    clear();
    part("Drum");
    const auto on_rim = [&](int i, bool is_top) {
      const double turn = 2 * std::numbers::pi * (i % sides) / sides;
      return Point{std::cos(turn), is_top ? 1 : 0.1 * std::sin(7 * turn), std::sin(turn)};
    };
    for (int i = 0; i < sides; ++i) {
      face({on_rim(i, false), on_rim(i, true), on_rim(i + 1, true), on_rim(i + 1, false)});
      face({{0, 1, 0}, on_rim(i + 1, true), on_rim(i, true)});
    }
    bake("--chunks 4");
    EXPECT_NEAR(volume("Drum"), std::numbers::pi, 0.35) << sides;
  }
}

}  // namespace
}  // namespace rubble::testing
