#include "import/image_samples.h"
#include "sandbox.h"

namespace rubble::testing {
namespace {

class Memory : public Sandbox {
 protected:
  void SetUp() override {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "AddressSanitizer cannot start under a limit on the address space";
#endif
  }

  Ended within(int mebibytes, const std::string& arguments) {
    return shell("ulimit -v " + std::to_string(mebibytes << 10) + " && rubble " + arguments);
  }

  /// a.obj, with a red texture whose pixels would fill 256 MiB.
  void write_box_with_8k_texture() {
    write_textured_box("a");
    write("a.png", samples::png_as({8192, 8192, 1, PNG_COLOR_TYPE_PALETTE, true}, [](uint32_t, auto&) {}));
  }
};

TEST_F(Memory, AnImageIsNeverHeldWhole) {
  write_box_with_8k_texture();
  const Ended ended = within(100, "bake a.obj --chunks 2");
  ASSERT_EQ(ended.status, 0) << ended.err;
  EXPECT_THAT(inspect("a.rubble")["materials"][1].dump(), HasSubstr("\"baseColorFactor\":[1.0,0.0,0.0,1.0]"));
}

TEST_F(Memory, PixelsThatCannotFitAreRefusedAndNotCached) {
  write_box_with_8k_texture();
  write_png("b.png", 1);
  write("a.mtl", "newmtl Stone\nmap_Kd a.png\nmap_d b.png\n");
  const Ended ended = within(200, "bake a.obj --chunks 2");
  EXPECT_EQ(ended.status, 1);
  EXPECT_THAT(ended.err, HasSubstr("not enough memory: decoding its textures needs at least"));
  EXPECT_FALSE(exists("a.rubble") || exists(".rubble-cache"));
}

TEST_F(Memory, ABakeThatCannotFitIsRefusedBeforeItStarts) {
  write_box("a.obj");
  const Ended ended = within(200, "bake a.obj --chunks 100000");
  EXPECT_EQ(ended.status, 1);
  EXPECT_THAT(ended.err, HasSubstr("not enough memory: the bake needs at least"));
  EXPECT_EQ(within(200, "bake a.obj --chunks 100000 --keep-parts").status, 0);
}

TEST_F(Memory, RunningOutInTheBakeIsAnErrorOfThatModelAlone) {
  write_box("kit/a.obj");
  write_box("kit/b.obj");
  write("kit/b.obj.rubble.json", R"({"chunks": 4000, "roughness": 0.01})");
  ASSERT_EQ(rubble("bake kit/a.obj -o a.rubble").status, 0);
  const Ended ended = within(100, "bake kit -o out");
  EXPECT_EQ(ended.status, 1);
  EXPECT_THAT(ended.err, HasSubstr("not enough memory"));
  EXPECT_THAT(visible_files("out"), ElementsAre("a.rubble"));
  EXPECT_TRUE(read("out/a.rubble") == read("a.rubble"));
}

TEST_F(Memory, ThreadsThatCannotStartCostOnlyTime) {
  write_textured_box("a");
  ASSERT_EQ(rubble("bake a.obj -o free.rubble --chunks 20").status, 0);
  // No thread's stack fits.
  const Ended ended = shell("ulimit -v 1000000 && ulimit -s 2000000 && rubble bake a.obj --chunks 20 --threads 4");
  ASSERT_EQ(ended.status, 0) << ended.err;
  EXPECT_TRUE(read("a.rubble") == read("free.rubble"));
}

}  // namespace
}  // namespace rubble::testing
