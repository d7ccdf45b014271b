#include <nlohmann/json.hpp>

#include "export/gltf/document.h"
#include "export/rows.h"

namespace rubble {
namespace {

/// glTF wants unit normals and tangents to within 5e-4. Those that already are keep their bits.
constexpr double kUnitTolerance = 1e-4;

/// The vertices that one run uses, in order of first use, and its triangles in their terms.
struct Primitive {
  std::vector<uint32_t> vertices;
  std::vector<uint32_t> indices;
};

/// `slots` has kNone for each vertex of the mesh, before and after.
Primitive gather_run(const rubble_mesh& mesh, const Faces::Run& run, std::vector<uint32_t>& slots) {
  Primitive primitive;
  for (const Triangle& triangle : run.triangles) {
    for (const uint32_t corner : triangle) {
      if (slots[corner] == kNone) {
        slots[corner] = static_cast<uint32_t>(primitive.vertices.size());
        primitive.vertices.push_back(mesh.vertices.first + corner);
      }
      primitive.indices.push_back(slots[corner]);
    }
  }
  for (const uint32_t vertex : primitive.vertices) slots[vertex - mesh.vertices.first] = kNone;
  return primitive;
}

std::vector<float> gather_floats(const rubble_table& table, const Primitive& primitive, size_t width) {
  std::vector<float> values(primitive.vertices.size() * width);
  for (size_t i = 0; i < primitive.vertices.size(); ++i) {
    std::copy_n(&row<float>(table, primitive.vertices[i]), width, &values[i * width]);
  }
  return values;
}

bool all_equal(const std::vector<float>& values, float wanted) {
  return std::all_of(values.begin(), values.end(), [&](float value) { return value == wanted; });
}

/// False if the three floats have no direction.
bool make_unit(float* v) {
  const double size = length({v[0], v[1], v[2]});
  if (!(size > 0) || !std::isfinite(size)) return false;
  if (std::abs(size - 1) <= kUnitTolerance) return true;
  for (int axis = 0; axis < 3; ++axis) v[axis] = static_cast<float>(v[axis] / size);
  return true;
}

void store_direction(float* v, const Vec3& direction) {
  for (int axis = 0; axis < 3; ++axis) v[axis] = static_cast<float>(direction[axis]);
}

void add_directions(GltfDocument& document, const rubble_mesh& mesh, const Primitive& primitive,
                    ExportJson& attributes) {
  std::vector<float> normals = gather_floats(document.bundle.normals, primitive, 3);
  for (size_t at = 0; at < normals.size(); at += 3) {
    if (!make_unit(&normals[at])) store_direction(&normals[at], {0, 1, 0});
  }
  attributes["NORMAL"] = document.buffer.add_attribute(normals, 3);
  if (!mesh.has_tangents) return;

  std::vector<float> tangents = gather_floats(document.bundle.tangents, primitive, 4);
  bool any = false;
  for (size_t i = 0; i < primitive.vertices.size(); ++i) {
    float* tangent = &tangents[4 * i];
    const bool given = make_unit(tangent);
    if (!given) store_direction(tangent, perpendicular({normals[3 * i], normals[3 * i + 1], normals[3 * i + 2]}));
    tangent[3] = tangent[3] < 0 ? -1 : 1;
    any = any || given;
  }
  if (any) attributes["TANGENT"] = document.buffer.add_attribute(tangents, 4);
}

/// Sets are numbered without gaps, so only the last ones can be left out.
void add_uv_sets(GltfDocument& document, const rubble_mesh& mesh, const Primitive& primitive, uint32_t needed,
                 ExportJson& attributes) {
  std::vector<std::vector<float>> sets;
  for (uint32_t set = 0; set < mesh.uv_sets; ++set)
    sets.push_back(gather_floats(document.bundle.uvs[set], primitive, 2));
  while (sets.size() > 1 && all_equal(sets.back(), 0)) sets.pop_back();
  while (sets.size() < needed) sets.emplace_back(2 * primitive.vertices.size());
  for (size_t set = 0; set < sets.size(); ++set) {
    attributes["TEXCOORD_" + std::to_string(set)] = document.buffer.add_attribute(sets[set], 2);
  }
}

void add_colour_sets(GltfDocument& document, const rubble_mesh& mesh, const Primitive& primitive,
                     ExportJson& attributes) {
  std::vector<std::vector<float>> sets;
  for (uint32_t set = 0; set < mesh.colour_sets; ++set) {
    sets.push_back(gather_floats(document.bundle.colours[set], primitive, 4));
    for (float& value : sets.back()) value = std::clamp(value, 0.0F, 1.0F);  // glTF allows no more.
  }
  while (!sets.empty() && all_equal(sets.back(), 1)) sets.pop_back();
  for (size_t set = 0; set < sets.size(); ++set) {
    attributes["COLOR_" + std::to_string(set)] = document.buffer.add_attribute(sets[set], 4);
  }
}

uint32_t append_mesh(GltfDocument& document, const std::string& name, ExportJson primitives) {
  ExportJson mesh;
  mesh["name"] = name;
  mesh["primitives"] = std::move(primitives);
  return append_item(document.root["meshes"], std::move(mesh));
}

}  // namespace

uint32_t add_visible_mesh(GltfDocument& document, const std::string& name, const Faces& faces, const Float3& origin) {
  const rubble_mesh& mesh = faces.mesh;
  const rubble_bundle& bundle = document.bundle;
  std::vector<uint32_t> slots(mesh.vertices.count, kNone);
  ExportJson primitives;
  for (const Faces::Run& run : faces.runs) {
    const Primitive primitive = gather_run(mesh, run, slots);
    const GltfMaterial material = use_material(document, run.material);
    std::vector<float> positions = gather_floats(bundle.positions, primitive, 3);
    for (size_t i = 0; i < positions.size(); ++i) positions[i] -= origin[i % 3];
    ExportJson attributes;
    attributes["POSITION"] = document.buffer.add_positions(positions);
    add_directions(document, mesh, primitive, attributes);
    add_uv_sets(document, mesh, primitive, material.uv_sets, attributes);
    add_colour_sets(document, mesh, primitive, attributes);

    ExportJson& json = primitives.emplace_back();
    json["indices"] = document.buffer.add_indices(primitive.indices, primitive.vertices.size());
    json["material"] = material.index;
    json["attributes"] = std::move(attributes);
  }
  return primitives.empty() ? kNone : append_mesh(document, name, std::move(primitives));
}

uint32_t add_collider_mesh(GltfDocument& document, const std::string& name, const Shape& shape) {
  if (shape.triangles.empty()) throw Error(Fault::input, "the collider " + name + " has no faces");
  std::vector<float> positions;
  for (const Vec3& point : shape.points) {
    for (int axis = 0; axis < 3; ++axis) positions.push_back(static_cast<float>(point[axis]));
  }
  std::vector<uint32_t> indices;
  for (const Triangle& triangle : shape.triangles) indices.insert(indices.end(), triangle.begin(), triangle.end());
  ExportJson primitives;
  primitives[0]["indices"] = document.buffer.add_indices(indices, shape.points.size());
  primitives[0]["attributes"]["POSITION"] = document.buffer.add_positions(positions);
  return append_mesh(document, name, std::move(primitives));
}

}  // namespace rubble
