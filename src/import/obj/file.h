#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "import/reading/reading.h"

namespace rubble::import {

/// Rows of the file's three lists, counted from 0. The UV and the normal may be kNone.
struct ObjCorner {
  uint32_t position;
  uint32_t uv;
  uint32_t normal;
};

struct ObjFace {
  uint32_t first;  ///< Into ObjFile::corners.
  uint32_t count;
  uint32_t group;
  uint32_t material;
  uint32_t smoothing;  ///< 0 for a flat face.
};

/// The faces that have one `o` name and one `g` name. Either may be empty.
struct ObjGroup {
  std::string object;
  std::string name;
};

/// What a file's last statement gives: a vertex, a face or the like, or the name of an object, group or material.
enum class ObjEnding { vertex, element, name };

/// An OBJ file as it is written, with every number finite and every index in range.
struct ObjFile {
  std::vector<Vec3> positions;
  std::vector<Float4> colours;  ///< Empty, or one for each position.
  std::vector<Float2> uvs;
  std::vector<Float3> normals;
  std::vector<ObjCorner> corners;
  std::vector<ObjFace> faces;
  std::vector<ObjGroup> groups;
  std::vector<std::string> materials;
  std::vector<std::string> libraries;

  std::vector<uint32_t> loose_positions;  ///< Those that points, lines and curves use.
  std::vector<std::string> free_forms;    ///< The name of each object or group that has free-form surfaces.

  // How the file ends, which is all that tells whether it is whole.
  bool ends_in_mid_line = false;  ///< Its last line is a statement, and has no line break.
  std::string broken_end;         ///< What is wrong with that line, if it had to be left out.
  ObjEnding ending = ObjEnding::element;
  bool announces_faces = false;  ///< UVs, a material or a smoothing group follow the last element.
  uint32_t last_run = 0;         ///< The first position of the last run of them, with no element between.

  std::span<const ObjCorner> corners_of(const ObjFace& face) const { return {corners.data() + face.first, face.count}; }
};

ObjFile parse_obj(std::string_view text, Skipped& skipped);

/// The edges that an odd number of these faces have, each as its two vertices, sorted.
/// `vertex_of` gives the vertex for each position.
std::vector<uint64_t> open_edges(const ObjFile& file, std::span<const ObjFace> faces,
                                 std::span<const uint32_t> vertex_of);

}  // namespace rubble::import
