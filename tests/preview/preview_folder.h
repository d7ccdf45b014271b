#pragma once

#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "export/cubes.h"

namespace rubble {

inline std::string contents(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

/// An empty folder in which a test runs the real command.
class PreviewFolder : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = std::filesystem::temp_directory_path() / "rubble-preview-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder_ = pattern;
  }

  void TearDown() override {
    std::error_code ignored;  // The browser's helpers may still be writing.
    if (!folder_.empty()) std::filesystem::remove_all(folder_, ignored);
  }

  std::string read(const std::string& name) const { return contents(folder_ / name); }
  void write(const std::string& name, const std::string& text) const { std::ofstream(folder_ / name) << text; }

  /// Expects it to succeed, and gives its standard error.
  std::string shell(const std::string& command) const {
    setenv("PREVIEW_FOLDER", folder_.c_str(), 1);
    EXPECT_EQ(std::system((R"(cd "$PREVIEW_FOLDER" && )" + command + " 2>log.txt").c_str()), 0) << read("log.txt");
    return read("log.txt");
  }

  std::string rubble(const std::string& arguments) const {
    setenv("RUBBLE", RUBBLE_EXECUTABLE, 1);
    return shell(R"("$RUBBLE" )" + arguments);
  }

  void write_tables(BundleTables tables) const {
    const std::vector<uint8_t> bytes = write_bundle(std::move(tables));
    write("a.rubble", {bytes.begin(), bytes.end()});
  }

  /// Bakes the cottage, as a building in this many clusters, to a.rubble.
  void bake_cottage(int clusters) const {
    write("cottage.glb", contents(RUBBLE_SOURCE_DIR "/test_assets/cottage.glb"));
    rubble("bake cottage.glb -o a.rubble --preset building --clusters " + std::to_string(clusters));
  }

  /// Bakes a.rubble from a tetrahedron whose colour map is not there and whose emission map is no image.
  void bake_without_textures() const {
    write("a.mtl", "newmtl Stone\nmap_Kd art/private/gone.png\nmap_Ke torn.png\n");
    write("torn.png", "not an image");
    write("a.obj",
          "mtllib a.mtl\nusemtl Stone\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0 0\n"
          "f 1/1 3/1 2/1\nf 1/1 2/1 4/1\nf 1/1 4/1 3/1\nf 2/1 3/1 4/1\n");
    rubble("bake a.obj --chunks 2");
  }

 private:
  std::filesystem::path folder_;
};

/// One chunk: a metre cube that is brown inside, with a cavity 0.4 m wide that glows blue.
inline BundleTables hollow_cube() {
  BundleTables t = three_cubes();
  const uint32_t outer = add_box_mesh(t, {0.5, 0.5, 0.5}, kBrick);
  const uint32_t inner = add_box_mesh(t, {0.2, 0.2, 0.2}, kGlass);
  for (uint32_t i = 0; i < 12; ++i) {
    auto& corners = t.triangles[t.meshes[inner].triangles.first + i].corners;
    for (uint32_t& corner : corners) corner += 24;
    std::swap(corners[1], corners[2]);
  }
  for (uint32_t i = 0; i < 24; ++i) {
    for (float& value : t.normals[t.meshes[inner].vertices.first + i].v) value = -value;
  }
  t.materials[kGlass].gltf = t.add_string(R"({"emissiveFactor": [0, 0, 1], "pbrMetallicRoughness":
    {"baseColorFactor": [0, 0, 0, 1]}})");
  t.ranges.resize(t.ranges.size() - 2);
  t.ranges.push_back({12, 12, kGlass});
  t.meshes.pop_back();
  t.meshes[outer].vertices.count = 48;
  t.meshes[outer].triangles.count = 24;
  t.meshes[outer].ranges.count = 3;
  t.chunks = {t.chunks[1]};
  t.chunks[0].mesh = outer;
  t.parts.resize(1);
  t.parts[0].chunks.count = 1;
  t.bonds.clear();
  t.overlaps.clear();
  return t;
}

}  // namespace rubble
