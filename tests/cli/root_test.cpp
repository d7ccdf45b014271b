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

  size_t images_in(const std::string& bundle) { return inspect(bundle)["images"].size(); }

  void expect_refusal(const std::string& arguments, const std::string& file, int status = 1) {
    const Ended ended = bake(arguments);
    EXPECT_EQ(ended.status, status) << arguments;
    EXPECT_THAT(ended.err, AllOf(HasSubstr(file), HasSubstr("--root")));
  }
};

TEST_F(Root, DataFromOutsideIsAnErrorAlsoWhenCached) {
  write_vertices("art/kit2/a.bin");
  for (const std::string& uri : {std::string("../kit2/a.bin"), path("art/kit2/a.bin").string()}) {
    write_gltf(uri);
    EXPECT_EQ(bake("art/kit/a.gltf --root art --strict").status, 0);
    expect_refusal("art/kit/a.gltf", "a.bin");
    expect_refusal("art/kit --allow outside-data,outside-image", "a.bin");
    expect_refusal("art/kit/a.gltf --root art/kit --force", "a.bin");
    EXPECT_THAT(statuses_of("bake art/kit/a.gltf --chunks 2 -o out/ --root art"), ElementsAre("cached"));
    EXPECT_EQ(bake("art --strict").status, 0);
  }
}

TEST_F(Root, TheOutcomeDoesNotTellWhetherAFileIsThere) {
  write_gltf("../a.bin");
  const std::string without = bake("art/kit/a.gltf").err;
  write_vertices("art/a.bin");
  EXPECT_EQ(bake("art/kit/a.gltf").err, without);
}

TEST_F(Root, EveryKindOfDataIsJudged) {
  write_textured_box("private/a");
  write("art/a.obj", "mtllib ../private/a.mtl\n" + read("private/a.obj"));
  expect_refusal("art/a.obj", "a.mtl");
  // Assimp reads a scene and the objects that it names.
  write("art/a.lws", "LWSC\n3\n\nLoadObjectLayer 1 ../private/a.obj\n");
  if (!is_under_wine()) expect_refusal("art/a.lws", "a.obj");

  write("private/sites.txt", "0.5 0.5 0.5\n1.5 0.5 0.5\n");
  write_box("art/b.obj");
  for (const std::string file : {"art/b.obj.rubble.json", "art/rubble.json"}) {
    write(file, R"({"sites": "../private/sites.txt"})");
    expect_refusal("art/b.obj", "sites.txt", 2);
    write(file, R"({"materials": [{"match": "*", "interior": {"texture": "../private/a.png"}}]})");
    expect_refusal("art/b.obj", "a.png", 2);
    EXPECT_EQ(bake("art/b.obj --root .").status, 0);
    shell("mv " + file + " art/named.json");
  }
  EXPECT_EQ(bake("art/b.obj --config art/named.json --sites private/sites.txt").status, 0);
}

TEST_F(Root, NoPathLeadsThroughAHiddenFolder) {
  write_vertices("art/kit/.git/a.bin");
  write_vertices("art/kit/a.bin");
  for (const char* uri : {".git/../a.bin", ".GIT/a.bin", "%2egit/a.bin", ".git/a.bin"}) {
    write_gltf(uri);
    expect_refusal("art", "a.bin");
  }
  EXPECT_EQ(bake("art --root art").status, 0);
  for (const std::string root : {".", "kit/.git"}) {
    write("art/rubble.json", R"({"root": ")" + root + "\"}");
    expect_refusal("art", "a.bin");
  }
  write_gltf("a.bin");
  shell("mv art .art");
  EXPECT_EQ(bake(".art/kit/a.gltf").status, 0);
}

TEST_F(Root, ImagesButNoDataMayComeFromTheUsualFoldersBeside) {
  write_textured_box("art/kit/a");
  shell("rm art/kit/a.png");
  for (const auto& [named, stored] : {std::pair<std::string, std::string>{"../textures/a.png", "Textures/a.png"},
                                      {"b.png", "MATERIALS/textures/b.png"},
                                      {"C:\\work\\textures\\wood\\c.png", "Textures/wood/c.png"}}) {
    write_png("art/" + stored, 1);
    write("art/kit/a.mtl", "newmtl Stone\nmap_Kd " + named + "\n");
    EXPECT_EQ(bake("art/kit/a.obj --strict").status, 0) << named;
    EXPECT_EQ(images_in("out/a.rubble"), 1);
    EXPECT_EQ(bake("art/kit/a.obj --root art/kit").status, 0);
    EXPECT_EQ(images_in("out/a.rubble"), 0);
  }
  write_vertices("art/Textures/a.bin");
  write_gltf("../Textures/a.bin");
  expect_refusal("art/kit/a.gltf", "a.bin");
}

TEST_F(Root, AnImageFromOutsideIsMissingAndTheCacheAndDepfileFollow) {
  write_textured_box("art/a");
  write("art/a.mtl", "newmtl Stone\nmap_Kd ../private/photo.png\n");
  write_png("private/photo.png", 1);
  for (const std::string root : {"", " --root .", ""}) {
    EXPECT_THAT(statuses_of("bake art/a.obj --chunks 2 --depfile d" + root), ElementsAre("baked"));
    const Json model = report_of("bake art/a.obj --chunks 2 --depfile d" + root)["models"][0];
    EXPECT_EQ(model["status"], "cached");
    EXPECT_EQ(model["warnings"].dump().find("--root") != std::string::npos, root.empty());
    EXPECT_EQ(images_in("art/a.rubble"), root.empty() ? 0 : 1);
    EXPECT_EQ(read("d").find("private") == std::string::npos, root.empty());
  }
  write_png("art/photo.png", 2);
  EXPECT_EQ(rubble("bake art/a.obj --chunks 2 --strict").status, 0);
  EXPECT_THAT(read("art/a.rubble"), HasSubstr(read("art/photo.png")));
}

TEST_F(Root, LinksAreJudgedThoughTheCacheSeesNoChange) {
  if (is_under_wine()) GTEST_SKIP() << "Wine hides the links of its host";
  write_textured_box("art/a");
  write("art/a.obj.rubble.json", "{}");
  write("art/rubble.json", "{}");
  for (const std::string file : {"a.mtl", "a.png", "a.obj", "a.obj.rubble.json", "rubble.json"}) {
    ASSERT_EQ(bake("art --strict").status, 0);
    shell("mkdir -p private && mv art/" + file + " private");
    shell("ln -s ../private/" + file + " art");
    for (const char* flags : {"", " --force", " --root art"}) expect_refusal(std::string("art --strict") + flags, file);
    EXPECT_EQ(bake("art --strict --root .").status, 0);
    shell("mv private/" + file + " art");
  }
  shell("ln -s art linked");
  EXPECT_EQ(bake("linked --root art --strict").status, 0);
  EXPECT_EQ(bake("art --root linked/ --strict").status, 0);

  shell("mv art/a.png private");
  for (const std::string link : {"private textures", "../private art/Textures", "../private/a.png art/A.PNG"}) {
    shell("ln -s " + link);
    EXPECT_EQ(bake("art").status, 0);
    EXPECT_EQ(images_in("out/a.rubble"), 0) << link;
  }
  shell("rm art/a.mtl && ln -s a.mtl art/a.mtl");
  expect_refusal("art", "a.mtl");
}

TEST_F(Root, ASearchBakesNothingThroughALinkToAnotherFolder) {
  if (is_under_wine()) GTEST_SKIP() << "Wine hides the links of its host";
  write_textured_box("private/a");
  shell("mkdir -p art && ln -s ../private art/kit");
  expect_refusal("art", "a.obj");
  write("private/rubble.json", R"({"root": "."})");
  expect_refusal("art", "a.obj");
  EXPECT_EQ(bake("art --root .").status, 0);
  shell("rm private/rubble.json");
  write("rubble.json", "{}");
  EXPECT_EQ(bake("art").status, 0);
}

TEST_F(Root, ALinkThatTheUserNamesStandsForItsTarget) {
  if (is_under_wine()) GTEST_SKIP() << "Wine hides the links of its host";
  write_textured_box("source/a");
  shell("mkdir sandbox && ln -s source middle && cd sandbox && ln -s ../middle/a.* .");
  EXPECT_EQ(bake("sandbox/a.obj --strict").status, 0);
  EXPECT_EQ(bake("sandbox/a.obj --strict --root source").status, 0);
}

TEST_F(Root, OnlyAFlagOrANamedFileWidensIt) {
  write_vertices("a.bin");
  write_gltf("../../a.bin");
  for (const auto& [file, root] : {std::pair{"art/kit/a.gltf.rubble.json", "../.."}, {"art/rubble.json", ".."}}) {
    write(file, std::string(R"({"allow": ["outside-data"], "root": ")") + root + "\"}");
    expect_refusal("art", "a.bin");
  }
  EXPECT_EQ(bake("art --root .").status, 0);
  EXPECT_EQ(bake("art --config art/rubble.json").status, 0);
  EXPECT_THAT(bake("art --root nowhere").err, HasSubstr("--root: there is no folder nowhere"));

  write_vertices("art/a.bin");
  write_gltf("../a.bin");
  EXPECT_THAT(bake("art/kit/a.gltf").err, AllOf(HasSubstr("[root-ignored]"), HasSubstr("baked")));
  write("art/rubble.json", R"({"root": "kit"})");
  expect_refusal("art/kit/a.gltf", "a.bin");
}

TEST_F(Root, ABundleNamesOnlyTheImagesThatAModelCould) {
  write_textured_box("private/a");
  ASSERT_EQ(bake("private/a.obj --textures reference").status, 0);
  const std::string image = shell("base64 -w0 private/a.png").out;
  EXPECT_THAT(rubble("preview out/a.rubble -o a.html").err, AllOf(HasSubstr("a.png"), HasSubstr("--root")));
  EXPECT_THAT(read("a.html"), Not(HasSubstr(image)));
  EXPECT_EQ(rubble("preview out/a.rubble -o a.html --root .").status, 0);
  EXPECT_THAT(read("a.html"), HasSubstr(image));
  write("rubble.json", "{}");
  EXPECT_THAT(rubble("preview out/a.rubble -o b.html").err, Not(HasSubstr("warning")));
}

}  // namespace
}  // namespace rubble::testing
