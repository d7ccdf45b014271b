#include "fracture/chunks/vertex_attributes.h"

#include "geometry/floats.h"

namespace rubble {
namespace {

bool is_cut(const VertexRecipe& recipe) { return recipe.sources[0] == kNone; }
bool is_copy(const VertexRecipe& recipe) { return recipe.weights[0] == 1; }

template <class Row>
Row blend(const std::vector<Row>& rows, const VertexRecipe& recipe) {
  Row row = rows[recipe.sources[0]];
  if (is_copy(recipe)) return row;
  const Row &second = rows[recipe.sources[1]], &third = rows[recipe.sources[2]];
  for (size_t i = 0; i < row.size(); ++i)
    row[i] += (second[i] - row[i]) * recipe.weights[1] + (third[i] - row[i]) * recipe.weights[2];
  return row;
}

Float3 normal_of(const VertexRecipe& recipe, const Mesh& source) {
  if (recipe.shading == Shading::flat) return recipe.normal;
  Float3 normal = blend(source.normals, recipe);
  if (!is_copy(recipe)) normal = to_floats(unit(to_vec(normal)));
  return recipe.shading == Shading::reversed ? Float3{-normal[0], -normal[1], -normal[2]} : normal;
}

void make_perpendicular(Float4& tangent, const Float3& to_normal) {
  const Vec3 normal = to_vec(to_normal), along = to_vec(tangent);
  const Vec3 rest = along - normal * dot(along, normal);
  store(tangent, length_squared(rest) > 1e-6 ? unit(rest) : perpendicular(normal));
}

Float4 tangent_of(const VertexRecipe& recipe, const Float3& normal, const Mesh& source) {
  Float4 tangent{0, 0, 0, 1};
  if (!is_cut(recipe)) {
    tangent = blend(source.tangents, recipe);
    tangent[3] = (tangent[3] < 0) == (recipe.shading == Shading::reversed) ? 1 : -1;
    if (is_copy(recipe) && recipe.shading != Shading::flat) return tangent;
  }
  make_perpendicular(tangent, normal);
  return tangent;
}

Vec3 u_axis(const Vec3& normal, const std::optional<Vec3>& grain) {
  const Vec3 along = grain ? *grain - normal * dot(*grain, normal) : Vec3{};
  return length_squared(along) > 0.01 ? unit(along) : perpendicular(normal);
}

}  // namespace

void fill_attributes(std::span<const VertexRecipe> recipes, std::span<const Vec3> points, const Mesh& source,
                     const PlanarMapping& mapping, Mesh& mesh) {
  const size_t count = recipes.size();
  mesh.positions.resize(count);
  mesh.normals.resize(count);
  mesh.tangents.resize(source.tangents.empty() ? 0 : count);
  mesh.uvs.resize(std::max<size_t>(1, source.uvs.size()));
  for (std::vector<Float2>& set : mesh.uvs) set.resize(count);
  mesh.colours.assign(source.colours.size(), std::vector<Float4>(source.colours.empty() ? 0 : count, {1, 1, 1, 1}));

  Float3 mapped_normal{};
  bool mapped_lining = false;
  Vec3 right{}, down{};
  for (size_t i = 0; i < count; ++i) {
    const VertexRecipe& recipe = recipes[i];
    mesh.positions[i] = points[recipe.point];
    mesh.normals[i] = normal_of(recipe, source);
    if (!mesh.tangents.empty()) mesh.tangents[i] = tangent_of(recipe, mesh.normals[i], source);
    if (!is_cut(recipe)) {
      for (size_t set = 0; set < source.uvs.size(); ++set) mesh.uvs[set][i] = blend(source.uvs[set], recipe);
      for (size_t set = 0; set < source.colours.size(); ++set)
        mesh.colours[set][i] = blend(source.colours[set], recipe);
      continue;
    }
    // The lining of crossing solids lies in one plane, and would flicker unless all had the very same mapping.
    if (recipe.normal != mapped_normal || recipe.on_lining != mapped_lining) {
      mapped_normal = recipe.normal;
      mapped_lining = recipe.on_lining;
      right = u_axis(to_vec(mapped_normal), mapped_lining ? std::nullopt : mapping.grain) * mapping.repeats_per_metre;
      down = cross(right, to_vec(mapped_normal));
    }
    const Vec3 offset = mesh.positions[i] - (recipe.on_lining ? Vec3{} : mapping.origin);
    for (std::vector<Float2>& set : mesh.uvs)
      set[i] = {static_cast<float>(dot(offset, right)), static_cast<float>(dot(offset, down))};
  }
}

void flatten_normals(std::span<const Triangle> triangles, Mesh& mesh) {
  for (const auto& [a, b, c] : triangles) {
    const Vec3 area = area_vector(mesh.positions[a], mesh.positions[b], mesh.positions[c]);
    const Float3 normal = to_floats(unit(area, to_vec(mesh.normals[a])));
    for (const uint32_t vertex : {a, b, c}) {
      mesh.normals[vertex] = normal;
      if (!mesh.tangents.empty()) make_perpendicular(mesh.tangents[vertex], normal);
    }
  }
}

}  // namespace rubble
