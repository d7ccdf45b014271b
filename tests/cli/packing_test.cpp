#include "sandbox.h"

namespace rubble::testing {
namespace {

class Packing : public Sandbox {
 protected:
  Packing() {
    write_textured_box("a");
    write("rubble.json", R"({"chunks": 12, "chips": 60})");
  }
};

TEST_F(Packing, IsTheDefaultAndTheCacheKnowsTheDifference) {
  EXPECT_THAT(statuses_of("bake a.obj"), ElementsAre("baked"));
  const Json packed = inspect("a.rubble");
  const size_t packed_size = read("a.rubble").size();
  EXPECT_EQ(packed["packed"], true);
  EXPECT_THAT(statuses_of("bake a.obj --pack"), ElementsAre("cached"));

  EXPECT_THAT(statuses_of("bake a.obj --no-pack"), ElementsAre("baked"));
  const Json plain = inspect("a.rubble");
  EXPECT_EQ(plain["packed"], false);
  EXPECT_GT(read("a.rubble").size(), 5 * packed_size);
  EXPECT_EQ(plain["model"]["layout_hash"], packed["model"]["layout_hash"]);

  write("a.obj.rubble.json", R"({"pack": false})");
  EXPECT_THAT(statuses_of("bake a.obj"), ElementsAre("cached"));
  EXPECT_THAT(statuses_of("bake a.obj --pack"), ElementsAre("baked"));
}

TEST_F(Packing, SaysSoWhenAModelMustStayPlain) {
  write("far.obj",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0 0\nvt 1000000 0\n"
        "f 1/1 3/1 2/2\nf 1/1 2/2 4/1\nf 2/2 3/1 4/1\nf 3/1 1/1 4/1\n");
  const auto report_of = [&](const std::string& words) { return rubble("bake " + words + " --report -").out; };
  EXPECT_THAT(report_of("far.obj"), HasSubstr("not-packed"));
  EXPECT_EQ(inspect("far.rubble")["packed"], false);
  EXPECT_THAT(report_of("far.obj --no-pack"), Not(HasSubstr("not-packed")));
  EXPECT_THAT(report_of("a.obj"), Not(HasSubstr("not-packed")));
}

TEST_F(Packing, FractureKeepsFullPrecision) {
  ASSERT_EQ(shell("rubble bake a.obj --no-pack && rubble export a.rubble -o exported.glb").status, 0);
  ASSERT_EQ(rubble("fracture a.obj -o a.glb --pack").status, 0);
  EXPECT_TRUE(read("a.glb") == read("exported.glb"));
  EXPECT_THAT(statuses_of("fracture a.obj -o a.glb --no-pack"), ElementsAre("cached"));
}

TEST_F(Packing, EveryCommandReadsBothFormsAndInspectAccountsForEachByte) {
  for (const std::string form : {"--pack", "--no-pack"}) {
    SCOPED_TRACE(form);
    ASSERT_EQ(rubble("bake a.obj " + form).status, 0);
    for (const char* command :
         {"validate", "export -o out.glb --chip-nodes", "export -o out.obj", "preview -o out.html",
          "preview -o out.png --width 32 --height 32", "inspect --part Stone --triangle 0"}) {
      const Ended ended = rubble(std::string(command) + " a.rubble");
      EXPECT_EQ(ended.status, 0) << command << ": " << ended.err;
    }
    std::map<std::string, size_t> uses;
    size_t total = 0;
    for (const Json& use : inspect("a.rubble --table bytes")) total += uses[use["what"]] = use["bytes"];
    EXPECT_EQ(total, read("a.rubble").size());
    EXPECT_EQ(uses["images"], read("a.png").size());
    EXPECT_GE(uses.size(), 4);
  }
}

}  // namespace
}  // namespace rubble::testing
