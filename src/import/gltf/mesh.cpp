#include "import/gltf/mesh.h"

#include <algorithm>
#include <numeric>

#include "import/gltf/accessor.h"
#include "import/gltf/draco.h"
#include "import/reading/attributes.h"
#include "import/reading/limits.h"
#include "import/reading/vertices.h"

namespace rubble::import {
namespace {

enum Mode { kPoints, kLines, kLineLoop, kLineStrip, kTriangleList, kTriangleStrip, kTriangleFan };

std::vector<Triangle> assemble(const std::vector<uint32_t>& corners, uint64_t mode) {
  std::vector<Triangle> triangles;
  if (mode == kTriangleStrip) {
    append_strip(corners, triangles);
  } else if (mode == kTriangleFan) {
    for (size_t at = 2; at < corners.size(); ++at) triangles.push_back({corners[at - 1], corners[at], corners[0]});
  } else {
    triangles.resize(corners.size() / 3);
    for (size_t at = 0; at < 3 * triangles.size(); ++at) triangles[at / 3][at % 3] = corners[at];
  }
  return triangles;
}

class PrimitiveReader {
 public:
  PrimitiveReader(GltfDocument& document, const Json& primitive)
      : document_(document), primitive_(primitive), compression_(extension(primitive, "KHR_draco_mesh_compression")) {
    if (!compression_.is_null()) {
      draco_ = decode_draco(document.buffer_view(member(compression_, "bufferView")), document.unpacking());
    }
  }

  Mesh read(uint64_t mode, const Pose& pose) {
    const Accessor positions = attribute("POSITION", 3);
    vertex_count_ = positions.count;
    mesh_.triangles = compression_.is_null() ? assemble(read_corners(), mode) : assemble(draco_.corners, kTriangleList);
    // Many primitives may share one long accessor, so each reads only its own rows.
    rows_ = compact_corners(mesh_.triangles, vertex_count_);
    mesh_.positions.reserve(rows_.size());
    for (const uint32_t row : rows_) mesh_.positions.push_back(positions.vector_at(row));
    if (has("NORMAL")) mesh_.normals = gather<3>("NORMAL", 3);
    if (has("TANGENT")) mesh_.tangents = gather<4>("TANGENT", 3);
    for (uint32_t set = 0; set < kMostAttributeSets; ++set) {
      const std::string uvs = "TEXCOORD_" + std::to_string(set);
      const std::string colours = "COLOR_" + std::to_string(set);
      if (has(uvs)) {
        mesh_.uvs.resize(set, std::vector<Float2>(rows_.size()));
        mesh_.uvs.push_back(gather<2>(uvs, 2));
      }
      if (has(colours)) mesh_.colours.push_back(gather<4>(colours, 3));
    }
    morph(pose.morph_weights);
    if (!pose.joints.empty() && has("JOINTS_0")) skin(pose.joints);
    if (!primitive_.contains("indices")) share_identical_vertices(mesh_);
    return std::move(mesh_);
  }

 private:
  bool has(const std::string& name) const { return primitive_.at("attributes").contains(name); }

  Accessor attribute(const std::string& name, size_t width) {
    const Json& index = member(primitive_.at("attributes"), name.c_str());
    const Json& packed = member(compression_, "attributes");
    Accessor accessor;
    if (packed.contains(name)) {
      accessor = draco_.attributes[whole_number(packed, name.c_str())];
      accessor.normalized =
          document_.row("accessors", index).value("normalized", false) && accessor.type != NumberType::float32;
    } else {
      accessor = read_accessor(document_, index);
    }
    check_shape(accessor, vertex_count_, width, name);
    return accessor;
  }

  /// A column that the file leaves out is 1: an opaque colour, a right-handed tangent.
  template <size_t Width>
  std::vector<std::array<float, Width>> gather(const std::string& name, size_t least_width) {
    const Accessor accessor = attribute(name, least_width);
    std::vector<std::array<float, Width>> values(rows_.size());
    for (size_t vertex = 0; vertex < rows_.size(); ++vertex) {
      for (size_t column = 0; column < Width; ++column) {
        values[vertex][column] = column < accessor.width ? static_cast<float>(accessor.at(rows_[vertex], column)) : 1;
      }
    }
    return values;
  }

  std::vector<uint32_t> read_corners() {
    std::vector<uint32_t> corners;
    if (!primitive_.contains("indices")) {
      corners.resize(vertex_count_);
      std::iota(corners.begin(), corners.end(), 0);
      return corners;
    }
    const Accessor indices = read_accessor(document_, primitive_.at("indices"));
    corners.reserve(indices.count);
    for (size_t row = 0; row < indices.count; ++row) {
      const double index = indices.at(row, 0);
      corners.push_back(index >= 0 && index < kNone ? static_cast<uint32_t>(index) : kNone);
    }
    return corners;
  }

  void morph(const std::vector<double>& weights) {
    const Json& targets = member(primitive_, "targets");
    for (size_t target = 0; target < std::min(weights.size(), targets.size()); ++target) {
      const auto for_each_shift = [&](const char* name, const auto& apply) {
        if (weights[target] == 0 || !targets.at(target).contains(name)) return;
        const Accessor shifts = read_accessor(document_, targets.at(target).at(name));
        check_shape(shifts, vertex_count_, 3, "morph target");
        for (size_t vertex = 0; vertex < rows_.size(); ++vertex) {
          apply(vertex, shifts.vector_at(rows_[vertex]) * weights[target]);
        }
      };
      for_each_shift("POSITION", [&](size_t vertex, const Vec3& shift) { mesh_.positions[vertex] += shift; });
      if (mesh_.normals.empty()) continue;
      for_each_shift("NORMAL", [&](size_t vertex, const Vec3& shift) {
        mesh_.normals[vertex] = narrowed(widened(mesh_.normals[vertex]) + shift);
      });
    }
  }

  void skin(const std::vector<Transform>& joints) {
    std::vector<Transform> blends(rows_.size(), {kZeroMatrix});
    std::vector<double> totals(rows_.size());
    for (int set = 0; has("JOINTS_" + std::to_string(set)); ++set) {
      const std::vector<Float4> indices = gather<4>("JOINTS_" + std::to_string(set), 4);
      const std::vector<Float4> weights = gather<4>("WEIGHTS_" + std::to_string(set), 4);
      for (size_t at = 0; at < 4 * rows_.size(); ++at) {
        const double weight = weights[at / 4][at % 4];
        const double index = indices[at / 4][at % 4];
        if (weight == 0) continue;
        if (!(index >= 0 && index < joints.size())) refuse("the file is damaged: a vertex names a joint it lacks");
        const Transform& joint = joints[static_cast<size_t>(index)];
        Transform& blend = blends[at / 4];
        blend = {blend.linear + joint.linear * weight, blend.translation + joint.translation * weight};
        totals[at / 4] += weight;
      }
    }
    for (size_t vertex = 0; vertex < rows_.size(); ++vertex) {
      const double total = totals[vertex];
      const Transform& sum = blends[vertex];
      transform_vertex(mesh_, vertex,
                       total > 0 ? Transform{sum.linear * (1 / total), sum.translation / total} : joints[0]);
    }
  }

  GltfDocument& document_;
  const Json& primitive_;
  const Json& compression_;
  DracoMesh draco_;
  size_t vertex_count_ = 0;
  std::vector<uint32_t> rows_;  ///< The accessors' row for each vertex of `mesh_`.
  Mesh mesh_;
};

}  // namespace

Mesh read_gltf_mesh(GltfDocument& document, const Json& mesh, const Pose& pose, Reading& reading) {
  Mesh whole;
  for (const Json& primitive : member(mesh, "primitives")) {
    const Json& positions = member(member(primitive, "attributes"), "POSITION");
    if (positions.is_null()) continue;
    const uint64_t mode = whole_number(primitive, "mode", kTriangleList);
    if (mode > kTriangleFan) refuse("the file is damaged: a primitive has the unknown mode " + std::to_string(mode));
    if (mode < kTriangleList) {
      const uint64_t corners = whole_number(document.row("accessors", primitive.value("indices", positions)), "count");
      (mode == kPoints ? reading.skipped.points : reading.skipped.lines) += mode == kLines ? corners / 2 : corners;
      continue;
    }
    const auto material = static_cast<uint32_t>(whole_number(primitive, "material", kNone));
    append_submesh(whole, PrimitiveReader(document, primitive).read(mode, pose), material);
  }
  return whole;
}

}  // namespace rubble::import
