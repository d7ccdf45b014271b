#pragma once

#include <array>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "images/pixels.h"

// One box, 1 x 3 x 2 with a corner at the origin, in each format.
namespace rubble::samples {

inline const std::vector<float> kPositions{0, 0, 0, 1, 0, 0, 0, 3, 0, 1, 3, 0, 0, 0, 2, 1, 0, 2, 0, 3, 2, 1, 3, 2};
inline constexpr std::array<std::array<int, 4>, 6> kQuads{
    {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}}};

std::vector<uint32_t> corners();

template <class Number>
std::string bytes_of(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

std::string replaced(std::string text, const std::string& from, const std::string& to);
std::string as_utf16(const std::string& ascii);
std::string png(const Pixels& pixels = {1, 1, {200, 100, 50, 255}});

/// `x` moves the box along that axis.
std::string obj_vertices(int x = 0);
/// Faces `first` to `last`, on the eight vertices before them.
std::string obj_faces(int first = 0, int last = 5);
std::string obj();

std::string text_ply();
std::string binary_ply(bool big_endian);
std::string text_stl(const std::string& name);
std::string binary_stl(const std::string& header = "");
std::string off();
std::string collada(const std::string& asset = "");

struct FbxNode {
  std::string name;
  std::string properties;
  int parent = -1;
  bool has_box = true;
};
std::string fbx_vector(const std::string& name, const std::string& values);
std::string fbx_setting(const std::string& name, int value);
std::string fbx(const std::vector<FbxNode>& nodes, const std::string& settings = fbx_setting("UnitScaleFactor", 100),
                const std::string& texture = "");
/// That text with more objects and connections. The box is object 1, its material 2, and the nodes count from 100.
std::string fbx_with(const std::string& text, const std::string& objects, const std::string& connections);
/// The same records as that text has, in the binary encoding.
std::string binary_fbx(const std::string& text, bool big_endian = false);

/// FBX 6 in metres, and its pieces. The mesh is the box.
std::string fbx6(const std::string& objects, const std::string& connections);
std::string fbx6_node(const std::string& name, const std::string& type, const std::string& properties = "",
                      const std::string& records = "");
std::string fbx6_mesh();
std::string fbx6_property(const std::string& name, const std::string& values);
std::string fbx6_link(const std::string& source, const std::string& target);

/// Starts as the box, in a node called Wall_B_M050.
struct Gltf {
  Gltf();
  size_t add_view(const std::string& bytes);
  size_t add_accessor(const std::string& bytes, int component_type, const std::string& type, size_t count);
  size_t add_floats(const std::vector<float>& values, const std::string& type, size_t width);
  nlohmann::json& primitive() { return json["meshes"][0]["primitives"][0]; }
  std::string glb() const;
  /// As JSON, with the buffer in the file `uri`.
  std::string text(const std::string& uri) const;

  nlohmann::json json;
  std::string buffer;
};

}  // namespace rubble::samples
