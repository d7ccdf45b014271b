#include "sandbox.h"

namespace rubble::testing {
namespace {

class Root : public Sandbox {
 protected:
  /// art/kit/a.gltf, a tetrahedron whose vertices are in the file `uri`.
  void write_gltf(const std::string& uri) const {
    write("art/kit/a.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
      "nodes": [{"name": "Stone", "mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 12, "type": "VEC3"}],
      "bufferViews": [{"buffer": 0, "byteLength": 144}], "buffers": [{"byteLength": 144, "uri": ")" +
                                uri + "\"}]}");
  }

  void write_vertices(const std::string& name) const {
    std::vector<float> points;
    for (const int corner : {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3}) {
      for (int axis = 1; axis <= 3; ++axis) points.push_back(corner == axis ? 1 : 0);
    }
    write(name, {reinterpret_cast<const char*>(points.data()), 144});
  }

  Ended bake(const std::string& arguments) { return rubble("bake --chunks 2 -o out/ " + arguments); }

  void expect_refusal(const std::string& arguments, const std::string& file, int status = 1) {
    const Ended ended = bake(arguments);
    EXPECT_EQ(ended.status, status) << arguments;
    EXPECT_THAT(ended.err, AllOf(HasSubstr(file), HasSubstr("outside --root")));
  }
};

TEST_F(Root, DataFromOutsideIsAWarningUnlessItsFolderIsBaked) {
  write_vertices("art/kit2/a.bin");
  for (const std::string& uri : {std::string("../kit2/a.bin"), path("art/kit2/a.bin").string()}) {
    write_gltf(uri);
    EXPECT_THAT(bake("art/kit/a.gltf").err, HasSubstr("[outside-data]"));
    EXPECT_EQ(bake("art/kit/a.gltf --strict").status, 1);
    EXPECT_EQ(bake("art/kit --strict").status, 1);
    EXPECT_THAT(statuses_of("bake art --base art/kit/.. --chunks 2 -o all --strict"), ElementsAre("baked"));
    expect_refusal("art/kit/a.gltf --root art/kit", "a.bin");
    expect_refusal("art/kit/a.gltf --root art/kit --force", "a.bin");
    EXPECT_THAT(statuses_of("bake art/kit/a.gltf --chunks 2 -o out/ --root art"), ElementsAre("cached"));
  }
}

TEST_F(Root, AnImageFromOutsideIsANoteAlsoWhenCached) {
  write_textured_box("art/kit/a");
  shell("mkdir art/textures && mv art/kit/a.png art/textures");
  for (const char* status : {"baked", "cached"}) {
    const Json model = report_of("bake art/kit/a.obj --chunks 2 --strict")["models"][0];
    EXPECT_EQ(model["status"], status);
    EXPECT_THAT(model["notes"].dump(), HasSubstr("outside-image"));
  }
  expect_refusal("art/kit/a.obj --root art/kit", "a.png");
  EXPECT_FALSE(exists("out/a.rubble"));
}

TEST_F(Root, LinksAreFollowedThoughTheCacheSeesNoChange) {
  write_textured_box("art/a");
  for (const std::string file : {"a.mtl", "a.png", "a.obj"}) {
    ASSERT_EQ(bake("art --root art --strict").status, 0);
    shell("mv art/" + file + " .");
    shell("ln -s ../" + file + " art");
    expect_refusal("art --root art", file);
    expect_refusal("art --root art --force", file);
    EXPECT_EQ(bake("art --strict").status, file == "a.mtl" ? 1 : 0);
    shell("mv " + file + " art");
  }
  shell("ln -s art linked");
  EXPECT_EQ(bake("linked --root art --strict").status, 0);
  EXPECT_EQ(bake("art --root linked/ --strict").status, 0);
}

TEST_F(Root, IsAKeyThatTheModelsOwnFileCannotWiden) {
  write_vertices("a.bin");
  write_gltf("../../a.bin");
  write("art/rubble.json", R"({"root": "."})");
  write("art/kit/a.gltf.rubble.json", R"({"root": "../.."})");
  expect_refusal("art", "a.bin");
  EXPECT_EQ(bake("art --root .").status, 0);
  write("art/rubble.json", R"({"root": null})");
  expect_refusal("art --root art", "a.bin");

  write_gltf("b.bin");
  write_vertices("art/kit/b.bin");
  write_png("private.png", 1);
  write("art/kit/a.gltf.rubble.json", R"({"interior": {"texture": "../../private.png"}})");
  expect_refusal("art --root art", "private.png", 2);
  EXPECT_THAT(bake("art --root nowhere").err, HasSubstr("--root: there is no folder nowhere"));
}

}  // namespace
}  // namespace rubble::testing
