#include "import/image_samples.h"
#include "sandbox.h"

namespace rubble::testing {
namespace {

using Images = Sandbox;

TEST_F(Images, OneThatIsCutShortIsLeftOutWithAWarning) {
  write_textured_box("box");
  for (const auto& [name, file] : samples::grey_images_to_convert()) {
    write("box.mtl", "newmtl Stone\nmap_Kd " + name + "\n");
    write(name, file);
    ASSERT_EQ(rubble("bake box.obj --chunks 2 --strict").status, 0) << name;
    EXPECT_EQ(inspect("box.rubble")["images"].size(), 1) << name;

    write(name, file.substr(0, file.size() - 4));
    EXPECT_THAT(rubble("bake box.obj --chunks 2").err, AllOf(HasSubstr("cut short"), HasSubstr("[texture-unusable]")));
    EXPECT_THAT(inspect("box.rubble")["images"], IsEmpty()) << name;
    EXPECT_THAT(read("box.rubble"), HasSubstr("\"lost_textures\":[\"" + name + "\"]"));
  }
}

TEST_F(Images, AnInteriorTextureComesInTheSameWay) {
  write_box("box.obj");
  write("rubble.json", R"({"interior": {"texture": "a.tga"}})");
  const std::string file = samples::grey_images_to_convert()["plain.tga"];
  write("a.tga", file);
  EXPECT_EQ(rubble("bake box.obj --chunks 2").status, 0);
  write("a.tga", file.substr(0, 100));
  const Ended ended = rubble("bake box.obj --chunks 2");
  EXPECT_EQ(ended.status, 2);
  EXPECT_THAT(ended.err, HasSubstr("cut short"));
}

}  // namespace
}  // namespace rubble::testing
