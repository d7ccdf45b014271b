#include "sandbox.h"

namespace rubble::testing {
namespace {

class Presets : public Sandbox {
 protected:
  Json model_of(const std::string& arguments) { return report_of("bake " + arguments)["models"][0]; }

  /// The bundle that the arguments give for a wooden box of 2 by 1 by 1.
  std::string bundle_of(const std::string& arguments) {
    write_box("box.obj", 2, "Wood");
    const Ended ended = rubble("bake box.obj " + arguments);
    EXPECT_EQ(ended.status, 0) << ended.err;
    return read("box.rubble");
  }
};

TEST_F(Presets, EachIsTheOptionsThatTheManualLists) {
  const std::string common = " --pattern auto --mass-mode density --interior textured";
  const std::string prop = common + " --split shells --anchor none --bullet --chunks 9";
  const std::string built = common + " --split surfaces --chips auto";
  EXPECT_TRUE(bundle_of("--preset wall") == bundle_of(built + " --chunks 24 --clusters 2"));
  EXPECT_TRUE(bundle_of("--preset building") == bundle_of(built + " --clusters 20 --hollow auto --floors"));
  EXPECT_TRUE(bundle_of("--preset prop --chunks 9") == bundle_of(prop));
  EXPECT_TRUE(bundle_of("--preset container --chunks 9") == bundle_of(prop + " --hollow auto"));
}

TEST_F(Presets, AnyKeyThatIsGivenWinsFromWhicheverLayer) {
  const std::string plain = bundle_of("--chunks 9 --mass-mode tag");
  write("rubble.json", R"({"chunks": 9, "hollow": 0, "split": "none", "bullet": false, "interior": "flat",
                           "pattern": "uniform", "mass_mode": "tag", "anchor": "base"})");
  EXPECT_TRUE(bundle_of("--preset container") == plain);
  EXPECT_THAT(rubble("bake box.obj --preset container").err, HasSubstr("pattern, mass_mode, anchor"));
  EXPECT_EQ(schema_faults("config", Json::parse(read("rubble.json"))), "");
}

TEST_F(Presets, APartRuleTakesTheSameKeys) {
  const std::string by_flags =
      bundle_of("--hollow 0.1 --floors --chips 600 --split shells --clusters 3 --bullet --interior textured");
  write("rubble.json", R"({"parts": [{"match": "Wood", "hollow": 0.1, "floors": true, "chips": 600,
                                      "split": "shells", "clusters": 3,
                                      "bullet": true, "interior": "textured"}]})");
  EXPECT_TRUE(bundle_of("") == by_flags);
}

TEST_F(Presets, ChipsFloorsPackingAndSharedTexturesAreKeysToo) {
  const std::string by_flags =
      bundle_of("--preset building --chips 0 --no-floors --no-pack --textures shared --scale 7");
  write("rubble.json", R"({"preset": "building", "chips": 0, "floors": false, "pack": false, "textures": "shared",
                           "scale": 7})");
  EXPECT_EQ(schema_faults("config", Json::parse(read("rubble.json"))), "");
  EXPECT_TRUE(bundle_of("") == by_flags);
  for (const std::string flag : {"--chips 500", "--floors", "--pack", "--textures embed"})
    EXPECT_FALSE(bundle_of(flag) == by_flags) << flag;
}

TEST_F(Presets, APropsCountSuitsItsSizeAndTheSummaryGivesTheSize) {
  write_box("box.obj");
  const int small = model_of("box.obj --preset prop --scale 0.2")["chunks"];
  const int large = model_of("box.obj --preset prop --scale 3")["chunks"];
  EXPECT_LT(small, 12);
  EXPECT_GT(large, 2 * small);
  EXPECT_THAT(rubble("bake box.obj --preset prop --scale 3").err, AllOf(HasSubstr("cached"), HasSubstr("6 x 3 x 3 m")));
}

TEST_F(Presets, GiveValidBundlesThatDoNotDependOnTheThreads) {
  copy_asset("cottage.glb", "cottage.glb");
  for (const std::string preset : {"building", "wall", "prop", "container"}) {
    const Ended ended =
        shell("for n in 1 5; do rubble bake cottage.glb --strict --force --preset " + preset +
              " --threads $n -o $n.rubble || exit; done && rubble validate 1.rubble && cmp 1.rubble 5.rubble");
    EXPECT_EQ(ended.status, 0) << preset << ended.err;
  }
}

TEST_F(Presets, AWrongValueOrCombinationSaysWhy) {
  write_box("box.obj");
  for (const auto& [arguments, cause] :
       std::map<std::string, std::string>{{"--preset bulding", "did you mean \"building\""},
                                          {"--hollow thick", "or auto"},
                                          {"--hollow=-1", "expected a number from 0"},
                                          {"--preset house", "the choices are building"},
                                          {"--split shell", "did you mean \"shells\""},
                                          {"--clusters 1.5", "a whole number"},
                                          {"--chips many", "or auto"},
                                          {"--chips 200001", "200000"},
                                          {"--keep-parts --chips 500", "--keep-parts cuts nothing"},
                                          {"--interior textures", "did you mean \"textured\""},
                                          {"--keep-parts --hollow auto", "--keep-parts cuts nothing"}}) {
    const Ended ended = rubble("bake box.obj " + arguments);
    EXPECT_EQ(ended.status, 2) << arguments;
    EXPECT_THAT(ended.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace rubble::testing
