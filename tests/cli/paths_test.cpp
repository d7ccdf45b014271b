#include "sandbox.h"

namespace rubble::testing {
namespace {

using Paths = Sandbox;

TEST_F(Paths, NamesMayBeInAnyScriptAndHoldSpaces) {
  const std::string stem = "caf\u00e9 \u58c1 \u0441\u0442\u0435\u043d\u0430 \U0001f9f1";
  write_textured_box(stem + "/box");
  write(stem + "/" + stem + ".obj", read(stem + "/box.obj"));
  const std::string bundle = "out " + stem + "/" + stem + ".rubble";
  const Ended ended = rubble("bake '" + stem + "' -o 'out " + stem + "' --chunks 3 --strict");
  ASSERT_EQ(ended.status, 0) << ended.err;
  EXPECT_THAT(ended.err, HasSubstr(stem + "/" + stem + ".obj -> " + bundle));
  EXPECT_THAT(read(bundle), HasSubstr(read(stem + "/box.png")));
  EXPECT_EQ(rubble("validate '" + bundle + "'").status, 0);
}

TEST_F(Paths, MayBeLong) {
  std::string folder;
  for (int depth = 0; depth < 8; ++depth) folder += std::string(60, 'f') + "/";
  write_textured_box("art/" + folder + "box");
  write("art/" + folder + "rubble.json", R"({"chunks": 3})");
  const Json model = report_of("bake art -o out --strict").at("models").at(0);
  EXPECT_EQ(model["output"], "out/" + folder + "box.rubble");
  EXPECT_EQ(model["chunks"], 3);
  EXPECT_THAT(statuses_of("bake art -o out --strict"), ElementsAre("cached"));
  EXPECT_EQ(rubble("export out/" + folder + "box.rubble -o out/" + folder + "box.obj").status, 0);
}

TEST_F(Paths, ATextureIsNamedAsOnDisk) {
  write_textured_box("box");
  write_png("maps/caf\u00e9.png", 1);
  for (const std::string name : {"MAPS\\Caf\u00e9.PNG", "maps/caf\xe9.png"}) {
    write("box.mtl", "newmtl Stone\nmap_Kd " + name + "\n");
    ASSERT_EQ(rubble("bake box.obj --chunks 3 --textures reference --strict").status, 0);
    EXPECT_THAT(read("box.rubble"), HasSubstr("maps/caf\u00e9.png"));
  }
}

TEST_F(Paths, TheOutputFolderIsKnownByAnyOfItsNames) {
  write_box("art/a.obj");
  write_box("art/out/b.obj");
  EXPECT_EQ(statuses_of("bake art -o art/../art/out --chunks 3").size(), 1);
}

}  // namespace
}  // namespace rubble::testing
