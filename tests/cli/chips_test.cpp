#include <cstring>

#include "sandbox.h"

namespace rubble::testing {
namespace {

class ChipsInCommands : public Sandbox {
 protected:
  ChipsInCommands() { write_box("a.obj"); }

  Json nodes_of(const std::string& name) const {
    const std::string glb = read(name);
    uint32_t size = 0;
    std::memcpy(&size, &glb.at(12), sizeof size);
    return Json::parse(glb.substr(20, size))["nodes"];
  }

  const std::string options_ = " --chunks 4 --chips 40";
};

TEST_F(ChipsInCommands, EachCommandCountsThem) {
  const Json report = report_of("bake a.obj" + options_);
  EXPECT_EQ(schema_faults("report", report), "");
  const Json tables = inspect("a.rubble");
  EXPECT_EQ(schema_faults("inspect", tables), "");
  const size_t chips = tables["chips"].size();
  EXPECT_GT(chips, 20);
  EXPECT_EQ(report["models"][0]["chips"], chips);
  const std::string words = "4 chunks of " + std::to_string(chips) + " chips in 1 part";
  EXPECT_THAT(rubble("bake a.obj" + options_).err, AllOf(HasSubstr("cached"), HasSubstr(words)));
  EXPECT_THAT(rubble("validate a.rubble").err, HasSubstr("is valid: " + words));
  EXPECT_THAT(rubble("preview a.rubble -o a.png --width 32 --height 32 --colour-by chip --explode-chips 0.2").err,
              AllOf(HasSubstr("one of its chips"), HasSubstr(words)));
}

TEST_F(ChipsInCommands, FractureGivesANodeForEachChunkAndChipsOnRequest) {
  const std::string fracture = "fracture a.obj -o a.glb" + options_;
  const size_t chips = report_of(fracture)["models"][0]["chips"];
  EXPECT_EQ(nodes_of("a.glb").size(), 4);
  // Baked again as they are, the chunks are single closed shells that fill the box.
  const Json again = report_of("bake a.glb --keep-parts --no-tags")["models"][0];
  for (const Json& part : again["parts"]) {
    EXPECT_EQ(part["repairs"]["shells"], 1);
    EXPECT_EQ(part["repairs"]["duplicate_faces"], 0);
    EXPECT_EQ(part["repairs"]["patched_holes"], 0);
  }
  double volume = 0;
  for (const Json& chunk : inspect("a.rubble --table chunks")) volume += chunk["volume"].get<double>();
  EXPECT_NEAR(volume, 2, 1e-4);

  EXPECT_THAT(statuses_of(fracture + " --chip-nodes"), ElementsAre("baked"));
  EXPECT_EQ(nodes_of("a.glb").size(), 4 + chips);
  EXPECT_EQ(rubble(fracture + " --chip-nodes --physics unreal").status, 2);
}

}  // namespace
}  // namespace rubble::testing
