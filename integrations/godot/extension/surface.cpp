// SPDX-License-Identifier: MIT
#include "surface.h"

#include <bit>
#include <cstring>
#include <limits>
#include <numeric>

namespace rubble_godot {
namespace {

/// Mesh.ArrayType. Each is also the number of its bit in a format.
enum Slot { kVertex = 0, kNormal = 1, kTangent = 2, kColour = 3, kUv = 4, kBones = 10, kWeights, kIndex, kSlots };
/// Of the layout below. Saved meshes have it, so later versions of Godot go on reading it.
constexpr int64_t kFormatVersion2 = int64_t{1} << 35;
constexpr int64_t kTriangles = 3;
constexpr size_t kMostShortIndexed = 65536;

/// Fills an array of bytes whose size is known.
class Packer {
 public:
  explicit Packer(size_t size) : bytes(size), end_(bytes.elements().data()) {}

  void add(const auto& value) {
    std::memcpy(end_, &value, sizeof value);
    end_ += sizeof value;
  }

  PackedByteArray bytes;

 private:
  uint8_t* end_;
};

/// `share` is from 0 to 1. What is not a number gives 0.
template <class Integer>
Integer fixed(float share) {
  constexpr float kMost = std::numeric_limits<Integer>::max();
  return static_cast<Integer>(std::min(std::max(0.0F, share * kMost + 0.5F), kMost));
}

/// A direction as a point of the unit square, by way of an octahedron.
Vector2 unfolded(float x, float y, float z) {
  const float by = 1 / (std::abs(x) + std::abs(y) + std::abs(z));
  const float u = z < 0 ? std::copysign(1 - std::abs(y * by), x) : x * by;
  const float v = z < 0 ? std::copysign(1 - std::abs(x * by), y) : y * by;
  return {{u / 2 + 0.5F, v / 2 + 0.5F}};
}

/// The second half of the square is for tangents of the other side.
std::array<uint16_t, 4> packed_frame(const Vector3& normal, const Color& tangent) {
  constexpr float kLeastHeight = 1.0F / 32767;
  const Vector2 n = unfolded(normal.v[0], normal.v[1], normal.v[2]),
                t = unfolded(tangent.v[0], tangent.v[1], tangent.v[2]);
  const float height = std::max(t.v[1], kLeastHeight) / 2 + 0.5F;
  std::array frame{fixed<uint16_t>(n.v[0]), fixed<uint16_t>(n.v[1]), fixed<uint16_t>(t.v[0]),
                   fixed<uint16_t>(tangent.v[3] < 0 ? 1 - height : height)};
  // Godot takes this corner for the mark of a compressed mesh. The next one is the same direction.
  if (frame[2] == 0 && frame[3] == UINT16_MAX) frame[2] = UINT16_MAX;
  return frame;
}

PackedByteArray packed_corners(std::span<const int32_t> corners, size_t vertices) {
  if (vertices > kMostShortIndexed)
    return PackedByteArray({reinterpret_cast<const uint8_t*>(corners.data()), corners.size_bytes()});
  Packer packer(corners.size() * sizeof(uint16_t));
  for (const int32_t corner : corners) packer.add(static_cast<uint16_t>(corner));
  return packer.bytes;
}

PackedByteArray packed_shape(const Surface& surface) {
  Packer packer(surface.positions.size() * sizeof(Vector3) + surface.normals.size() * 4 * sizeof(uint16_t));
  for (const Vector3& position : surface.positions) packer.add(position);
  for (size_t i = 0; i < surface.normals.size(); ++i) packer.add(packed_frame(surface.normals[i], surface.tangents[i]));
  return packer.bytes;
}

PackedByteArray packed_attributes(const Surface& surface) {
  Packer packer(surface.colours.size() * 4 + (surface.uvs[0].size() + surface.uvs[1].size()) * sizeof(Vector2));
  for (size_t i = 0; i < surface.positions.size(); ++i) {
    if (!surface.colours.empty())
      for (const float channel : surface.colours[i].v) packer.add(fixed<uint8_t>(channel));
    for (const std::vector<Vector2>& set : surface.uvs)
      if (!set.empty()) packer.add(set[i]);
  }
  return packer.bytes;
}

/// Four bones, and then their weights.
PackedByteArray packed_skin(const Surface& surface) {
  using Skin = std::array<uint16_t, 8>;
  Packer packer(surface.bones.size() * sizeof(Skin));
  for (const uint16_t bone : surface.bones) packer.add(Skin{bone, 0, 0, 0, UINT16_MAX, 0, 0, 0});
  return packer.bytes;
}

}  // namespace

Array Surface::arrays() const {
  Array slots(kSlots);
  slots.set(kIndex, PackedInt32Array(corners));
  slots.set(kVertex, PackedVector3Array(positions));
  slots.set(kNormal, PackedVector3Array(normals));
  if (!colours.empty()) slots.set(kColour, PackedColorArray(colours));
  for (size_t set = 0; set < uvs.size(); ++set)
    if (!uvs[set].empty()) slots.set(kUv + set, PackedVector2Array(uvs[set]));
  return slots;
}

Dictionary Surface::packed() const {
  const auto bit = [](int slot, const auto& table) { return int64_t{!table.empty()} << slot; };
  const int64_t format = kFormatVersion2 | bit(kVertex, positions) | bit(kNormal, normals) | bit(kTangent, tangents) |
                         bit(kColour, colours) | bit(kUv, uvs[0]) | bit(kUv + 1, uvs[1]) | bit(kBones, bones) |
                         bit(kWeights, bones) | bit(kIndex, corners);
  Bounds bounds;
  for (const Vector3& position : positions) bounds.add(position);
  Array lods(2 * levels.size());
  for (size_t i = 0; i < levels.size(); ++i) {
    lods.set(2 * i, levels[i].edge_length);
    lods.set(2 * i + 1, packed_corners(levels[i].corners, positions.size()));
  }
  return Dictionary()
      .with("format", format)
      .with("primitive", kTriangles)
      .with("aabb", bounds.aabb())
      .with("vertex_count", int64_t(positions.size()))
      .with("vertex_data", packed_shape(*this))
      .with("attribute_data", packed_attributes(*this))
      .with("skin_data", packed_skin(*this))
      .with("index_count", int64_t(corners.size()))
      .with("index_data", packed_corners(corners, positions.size()))
      .with("lods", lods);
}

Surface Surface::shadow() const {
  std::vector<int32_t> order(positions.size()), places(positions.size());
  std::iota(order.begin(), order.end(), 0);
  const auto bits_of = [this](int32_t vertex) { return std::bit_cast<std::array<uint32_t, 3>>(positions[vertex]); };
  std::ranges::sort(order, {}, bits_of);
  Surface welded;
  for (size_t i = 0; i < order.size(); ++i) {
    if (i == 0 || bits_of(order[i]) != bits_of(order[i - 1])) welded.positions.push_back(positions[order[i]]);
    places[order[i]] = welded.positions.size() - 1;
  }
  const auto renumbered = [&](std::vector<int32_t> vertices) {
    for (int32_t& vertex : vertices) vertex = places[vertex];
    return vertices;
  };
  welded.corners = renumbered(corners);
  for (const Level& level : levels) welded.levels.push_back({level.edge_length, renumbered(level.corners)});
  return welded;
}

}  // namespace rubble_godot
