#include "sandbox.h"

namespace rubble::testing {
namespace {

class Floors : public Sandbox {
 protected:
  /// Of a block 9 by 6 by 6 m, with walls of 0.25 m.
  double volume_with(const std::string& arguments) {
    write_box("house.obj", 1.5);
    const Ended baked = rubble("bake house.obj --scale 6 --hollow 0.25 --chunks 40 --chips 0 " + arguments);
    EXPECT_EQ(baked.status, 0) << baked.err;
    EXPECT_THAT(baked.err, Not(HasSubstr("warning")));
    EXPECT_EQ(rubble("validate house.rubble").status, 0);
    const Json bundle = inspect("house.rubble");
    double volume = 0;
    for (const Json& chunk : bundle["chunks"]) volume += chunk["volume"].get<double>();
    return volume;
  }
};

TEST_F(Floors, ComeWithThePresetBuildingUnlessTurnedOff) {
  constexpr double kWalls = 9 * 6 * 6 - 8.5 * 5.5 * 5.5, kFloor = 8.5 * 5.5 * 0.25;
  EXPECT_NEAR(volume_with("--preset building"), kWalls + kFloor, 0.01);
  EXPECT_NEAR(volume_with("--preset building --no-floors"), kWalls, 0.01);
  EXPECT_NEAR(volume_with(""), kWalls, 0.01);
  write("rubble.json", R"({"floors": false})");
  EXPECT_NEAR(volume_with("--preset building"), kWalls, 0.01);
  write("rubble.json", R"({"parts": [{"match": "Stone", "floors": true}]})");
  EXPECT_NEAR(volume_with(""), kWalls + kFloor, 0.01);
}

}  // namespace
}  // namespace rubble::testing
