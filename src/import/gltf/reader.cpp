#include "import/gltf/reader.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include "import/gltf/accessor.h"
#include "import/gltf/draco.h"
#include "import/gltf/materials.h"
#include "import/gltf/mesh.h"
#include "import/reading/limits.h"
#include "import/reading/text.h"
#include "import/reading/vertices.h"

namespace rubble::import {
namespace {

/// Extensions, by the start of their names, that Rubble reads or that leave the geometry as it is.
constexpr std::array kReadableExtensions{"KHR_mesh_quantization",
                                         "KHR_draco_mesh_compression",
                                         "EXT_meshopt_compression",
                                         "KHR_meshopt_compression",
                                         "EXT_mesh_gpu_instancing",
                                         "KHR_materials_",
                                         "KHR_texture_",
                                         "EXT_texture_",
                                         "MSFT_texture_",
                                         "KHR_lights_",
                                         "EXT_lights_",
                                         "KHR_animation_pointer",
                                         "KHR_node_",
                                         "KHR_physics_",
                                         "KHR_implicit_shapes",
                                         "OMI_",
                                         "KHR_xmp"};

void check_required_extensions(const Json& root) {
  for (const Json& required : member(root, "extensionsRequired")) {
    const auto name = required.get<std::string>();
    if (std::ranges::none_of(kReadableExtensions, [&](const char* start) { return name.starts_with(start); })) {
      refuse("it needs the glTF extension " + in_quotes(name) + ", which cannot be read; export it without");
    }
  }
}

template <size_t Count>
std::array<double, Count> numbers_of(const Json& node, const char* key, std::array<double, Count> values) {
  const Json& array = member(node, key);
  if (array.empty()) return values;
  if (!array.is_array() || array.size() != Count) refuse("the file is damaged: a node has a bad " + in_quotes(key));
  // JavaScript writes null for NaN.
  for (size_t at = 0; at < Count; ++at) values[at] = array[at].is_null() ? NAN : array[at].get<double>();
  return values;
}

Transform from_columns(const std::array<double, 16>& m) {
  return {{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[12], m[13], m[14]}};
}

Transform compose(const std::array<double, 3>& shift, const Quaternion& turn, const std::array<double, 3>& scale) {
  const auto [x, y, z, w] = turn;
  // Dividing by the squared length keeps a quarter turn exact, though its quaternion was rounded.
  const double squared = x * x + y * y + z * z + w * w;
  const Mat3 axes = squared == 0
                        ? Mat3{}
                        : Mat3{Vec3{w * w + x * x - y * y - z * z, 2 * (x * y + z * w), 2 * (x * z - y * w)} / squared,
                               Vec3{2 * (x * y - z * w), w * w - x * x + y * y - z * z, 2 * (y * z + x * w)} / squared,
                               Vec3{2 * (x * z + y * w), 2 * (y * z - x * w), w * w - x * x - y * y + z * z} / squared};
  return {{axes.x * scale[0], axes.y * scale[1], axes.z * scale[2]}, {shift[0], shift[1], shift[2]}};
}

Transform local_transform(const Json& node) {
  if (!member(node, "matrix").empty()) return from_columns(numbers_of<16>(node, "matrix", {}));
  return compose(numbers_of<3>(node, "translation", {}), numbers_of<4>(node, "rotation", {0, 0, 0, 1}),
                 numbers_of<3>(node, "scale", {1, 1, 1}));
}

template <size_t Width>
std::array<double, Width> row_of(const Accessor& accessor, size_t row, std::array<double, Width> values) {
  if (accessor.count == 0) return values;
  check_shape(accessor, row + 1, Width, "transform");
  for (size_t column = 0; column < Width; ++column) values[column] = accessor.at(row, column);
  return values;
}

class NodeReader {
 public:
  NodeReader(GltfDocument& document, Reading& reading)
      : document_(document), reading_(reading), parents_(document.count("nodes"), kNone) {
    for (uint32_t node = 0; node < parents_.size(); ++node) {
      for (const Json& child : member(document.row("nodes", node), "children")) parents_[index_of(child)] = node;
    }
  }

  void read_scene() {
    if (document_.count("scenes") == 0) {
      for (uint32_t node = 0; node < parents_.size(); ++node) {
        if (parents_[node] == kNone) visit(node, {}, kNone);
      }
      return;
    }
    const Json& scene = document_.row("scenes", whole_number(document_.root(), "scene", 0));
    for (const Json& node : member(scene, "nodes")) visit(index_of(node), {}, kNone);
    if (document_.count("scenes") > 1) {
      reading_.diagnostics.note("other-scenes",
                                "only the default scene was read, of " + counted(document_.count("scenes"), "scene"));
    }
  }

 private:
  using TransformBits = std::array<uint64_t, 12>;

  uint32_t index_of(const Json& node) const {
    document_.row("nodes", node);
    return node.get<uint32_t>();
  }

  void visit(uint32_t index, const Transform& above, uint32_t parent) {
    if (std::ranges::find(path_, index) != path_.end()) refuse("the file is damaged: a node is its own ancestor");
    path_.push_back(index);
    reading_.enter_node(path_.size());
    const Json& node = document_.row("nodes", index);
    const Transform local = local_transform(node);
    const Transform world = above * local;
    const bool was_hidden = hidden_;
    hidden_ = hidden_ || member(extension(node, "KHR_node_visibility"), "visible") == false;
    std::string name = gltf_name(node);
    if (name.empty() && node.contains("mesh")) {
      name = gltf_name(document_.row("meshes", node.at("mesh")));
      if (name.empty()) name = reading_.name_for_unnamed(lineage_, parent);
    }
    if (!name.empty()) lineage_.push_back(name);
    if (node.contains("mesh")) {
      const bool helper = name.empty() && is_only_child(index) && determinant(local.linear) > 0;
      parent = helper ? add_parts(node, above, local, parent) : add_parts(node, world, std::nullopt, parent);
    }
    for (const Json& child : member(node, "children")) visit(index_of(child), world, parent);
    if (!name.empty()) lineage_.pop_back();
    hidden_ = was_hidden;
    path_.pop_back();
  }

  /// gltfpack moves each mesh to such a node, unnamed, whose transform undoes the quantization. The pivot is above it.
  bool is_only_child(uint32_t index) const {
    const Json& node = document_.row("nodes", index);
    return parents_[index] != kNone && member(document_.row("nodes", parents_[index]), "children").size() == 1 &&
           !is_skinned(node) && !node.contains("extensions");
  }

  /// `inner` is applied to the mesh itself. Returns the parent for the parts below this node.
  uint32_t add_parts(const Json& node, const Transform& world, const std::optional<Transform>& inner, uint32_t parent) {
    const uint32_t mesh = mesh_of(node, inner);
    if (mesh == kNone) return parent;
    // A skin puts its vertices in the world, wherever the node is.
    if (is_skinned(node)) return reading_.add_part({lineage_, parent, mesh, {}, hidden_});
    const Json& instances = member(extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    const Accessor shifts = optional_accessor(instances, "TRANSLATION");
    const Accessor turns = optional_accessor(instances, "ROTATION");
    const Accessor scales = optional_accessor(instances, "SCALE");
    const size_t count = std::max({shifts.count, turns.count, scales.count});
    if (count == 0) return reading_.add_part({lineage_, parent, mesh, world, hidden_});
    for (size_t row = 0; row < count; ++row) {
      const Transform placed =
          compose(row_of<3>(shifts, row, {}), row_of<4>(turns, row, {0, 0, 0, 1}), row_of<3>(scales, row, {1, 1, 1}));
      reading_.add_part({lineage_, parent, mesh, world * placed, hidden_});
    }
    return parent;
  }

  Accessor optional_accessor(const Json& holder, const char* key) {
    return holder.contains(key) ? read_accessor(document_, holder.at(key)) : Accessor{};
  }

  bool is_skinned(const Json& node) const {
    const Json& primitives = member(document_.row("meshes", node.at("mesh")), "primitives");
    return node.contains("skin") && std::any_of(primitives.begin(), primitives.end(), [](const Json& primitive) {
             return member(primitive, "attributes").contains("JOINTS_0");
           });
  }

  uint32_t mesh_of(const Json& node, const std::optional<Transform>& inner) {
    const Json& source = document_.row("meshes", node.at("mesh"));
    Pose pose;
    for (const Json& weight : member(node.contains("weights") ? node : source, "weights")) {
      pose.morph_weights.push_back(weight.get<double>());
    }
    const uint64_t skin = is_skinned(node) ? whole_number(node, "skin") : kNone;
    const auto [known, is_new] = meshes_.try_emplace({whole_number(node, "mesh"), skin, pose.morph_weights,
                                                      std::bit_cast<TransformBits>(inner.value_or(Transform{}))},
                                                     kNone);
    if (!is_new) return known->second;
    if (skin != kNone) pose.joints = joints_of(document_.row("skins", skin));
    Mesh mesh = read_gltf_mesh(document_, source, pose, reading_);
    for (size_t vertex = 0; inner && vertex < mesh.positions.size(); ++vertex) transform_vertex(mesh, vertex, *inner);
    known->second = reading_.add_mesh(std::move(mesh));
    return known->second;
  }

  std::vector<Transform> joints_of(const Json& skin) {
    const Accessor inverse_binds = optional_accessor(skin, "inverseBindMatrices");
    std::vector<Transform> joints;
    for (const Json& joint : member(skin, "joints")) {
      Transform world =
          inverse_binds.count > 0 ? from_columns(row_of<16>(inverse_binds, joints.size(), {})) : Transform{};
      uint64_t depth = 0;
      for (uint32_t node = index_of(joint); node != kNone; node = parents_[node]) {
        check_limit(++depth, kMostNodeDepth, "levels of nodes");
        world = local_transform(document_.row("nodes", node)) * world;
      }
      joints.push_back(world);
    }
    return joints;
  }

  GltfDocument& document_;
  Reading& reading_;
  std::vector<uint32_t> parents_;
  std::vector<uint32_t> path_;
  std::vector<std::string> lineage_;
  bool hidden_ = false;  ///< A node of `path_` is.
  std::map<std::tuple<uint64_t, uint64_t, std::vector<double>, TransformBits>, uint32_t> meshes_;
};

}  // namespace

bool read_gltf(std::string_view bytes, Reading& reading) try {
  if (bytes.starts_with(std::string_view("glTF\1\0\0\0", 8))) return false;
  GltfDocument document(bytes, reading.files);
  const Json& root = document.root();
  const Json& stated = member(member(root, "asset"), "version");
  const std::string version = stated.is_string() ? stated.get<std::string>() : stated.is_number() ? stated.dump() : "";
  if (version.empty()) refuse("it is not a glTF file: its JSON has no asset version");
  if (version.starts_with('1')) return false;
  if (!version.starts_with('2')) refuse("it is glTF version " + in_quotes(version) + ", which cannot be read");
  check_required_extensions(root);

  reading.states_up_axis = true;
  reading.skipped.cameras = document.count("cameras");
  reading.skipped.animations = document.count("animations");
  reading.skipped.lights = member(extension(root, "KHR_lights_punctual"), "lights").size();
  NodeReader(document, reading).read_scene();
  read_gltf_materials(document, reading);
  return true;
} catch (const Json::exception& error) {
  refuse("the file is damaged: in its JSON, " + without_code(error));
}

std::string gltf_library_versions() {
  return "meshoptimizer " + std::to_string(MESHOPTIMIZER_VERSION) + ", draco " + draco_version();
}

}  // namespace rubble::import
