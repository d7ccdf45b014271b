// docs/bundle-format.md is enough to write a decoder, for as long as the one that follows it agrees with the loader.
#include <gmock/gmock.h>
#include <zlib.h>

#include <cstdio>
#include <fstream>
#include <iterator>

#include "bundle/view.h"

namespace rubble {
namespace {

std::string output_of(const std::string& command) {
  std::string output;
  FILE* pipe = popen(command.c_str(), "r");
  for (int letter = 0; (letter = std::fgetc(pipe)) != EOF;) output += static_cast<char>(letter);
  EXPECT_EQ(pclose(pipe), 0) << command;
  return output;
}

std::string checksums_of(const rubble_bundle& b) {
  std::string lines;
  const auto add = [&](const std::string& name, const rubble_table& table, size_t from = 0, size_t size = 0,
                       uint32_t first = 0) {
    uLong sum = 0;
    for (size_t i = first; i < table.count; ++i)
      sum = crc32(sum, table.rows + i * table.stride + from, size > 0 ? size : table.stride - from);
    lines += name + " " + std::to_string(sum) + "\n";
  };
  add("chunks", b.chunks, offsetof(rubble_chunk, health));
  add("bounds", b.meshes, offsetof(rubble_mesh, bounds_min), 0, b.parts.count);
  add("bonds", b.bonds, offsetof(rubble_bond, area));
  add("boxes", b.colliders, offsetof(rubble_collider, centre), 10 * sizeof(float));
  add("hull points", b.hull_points);
  add("hull faces", b.hull_faces);
  add("triangles", b.triangles);
  add("neighbours", b.triangle_neighbours);
  add("covering chips", b.triangle_chips);
  add("positions", b.positions);
  add("normals", b.normals);
  add("tangents", b.tangents);
  add("uvs", b.uvs[0]);
  add("colours", b.colours[0]);
  add("chips", b.chips, offsetof(rubble_chip, volume));
  add("links", b.chip_links);
  return lines;
}

TEST(Specification, ASecondDecoderGetsTheSameBits) {
  if (std::string_view(PYTHON).ends_with("NOTFOUND")) GTEST_SKIP() << "There is no python3.";
  for (const char* name : {"building", "wall", "sheet"}) {
    const std::string path = RUBBLE_SOURCE_DIR "/tests/fixtures/packed/" + std::string(name) + ".rubble";
    std::ifstream file(path, std::ios::binary);
    const std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    EXPECT_EQ(output_of("'" PYTHON "' '" RUBBLE_SOURCE_DIR "/tests/bundle/reference_decoder.py' '" + path + "'"),
              checksums_of(OpenedBundle(bytes)))
        << name;
  }
}

}  // namespace
}  // namespace rubble
