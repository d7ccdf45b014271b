// SPDX-License-Identifier: MIT
#include "faces.h"

#include "poses.h"

namespace rubble_godot {
namespace {

std::vector<Transform3D> resting_poses(const rubble_bundle& bundle, uint32_t count, const Vector3& stretch) {
  std::vector<Transform3D> poses(count, scaling(stretch));
  for (uint32_t pose = 0; pose < count; ++pose) poses[pose].origin = origin_of_pose(bundle, pose) * stretch;
  return poses;
}

float to_srgb(float linear) {
  return linear <= 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

bool only_moves(const Transform3D& pose) {
  return pose.basis_rows[0][0] == 1 && pose.basis_rows[1][1] == 1 && pose.basis_rows[2][2] == 1;
}

/// By the cofactors, which keep it upright on a stretched face.
Vector3 posed_normal(const Transform3D& pose, const Vector3& normal) {
  const Vector3 x = column(pose, 0), y = column(pose, 1), z = column(pose, 2);
  return unit(cross(y, z) * normal.v[0] + cross(z, x) * normal.v[1] + cross(x, y) * normal.v[2]);
}

Vector3 on_grid(Vector3 point, float grid) {
  if (grid > 0)
    for (float& coordinate : point.v) coordinate = std::round(coordinate / grid) * grid;
  return point;
}

/// The directions in which u and v grow, summed over the triangles at a vertex.
struct UvDirections {
  Vector3 u, v;
};

std::vector<UvDirections> find_uv_directions(const Surface& surface) {
  std::vector<UvDirections> directions(surface.positions.size());
  for (size_t i = 0; !surface.uvs[0].empty() && i < surface.corners.size(); i += 3) {
    const int32_t a = surface.corners[i], b = surface.corners[i + 1], c = surface.corners[i + 2];
    const std::vector<Vector2>& uv = surface.uvs[0];
    const float u1 = uv[b].v[0] - uv[a].v[0], u2 = uv[c].v[0] - uv[a].v[0];
    const float v1 = uv[b].v[1] - uv[a].v[1], v2 = uv[c].v[1] - uv[a].v[1];
    const float sign = u1 * v2 < u2 * v1 ? -1 : 1;
    const Vector3 first = (surface.positions[b] - surface.positions[a]) * sign;
    const Vector3 second = (surface.positions[c] - surface.positions[a]) * sign;
    const Vector3 u = first * v2 - second * v1, v = second * u1 - first * u2;
    for (const int32_t corner : {a, b, c}) directions[corner] = {directions[corner].u + u, directions[corner].v + v};
  }
  return directions;
}

Color tangent_from(const UvDirections& directions, const Vector3& normal) {
  Vector3 tangent = unit(directions.u - normal * dot(directions.u, normal));
  if (!(dot(tangent, tangent) > 0))
    tangent = unit(cross(normal, std::abs(normal.v[1]) < 0.9F ? Vector3{{0, 1, 0}} : Vector3{{1, 0, 0}}));
  // v points down the picture, and the bitangent up.
  return {{tangent.v[0], tangent.v[1], tangent.v[2], dot(cross(normal, tangent), directions.v) > 0 ? -1.0F : 1.0F}};
}

/// Gives a surface the vertices that its triangles use, and no others.
class SurfaceMaker {
 public:
  explicit SurfaceMaker(const Faces& faces)
      : faces_(faces),
        bundle_(faces.tier->tables),
        lookups_(faces.tier->lookups()),
        places_(bundle_.positions.count, -1) {}

  Surface make(uint32_t material) {
    Surface surface;
    surface.material = material;
    renumber(faces_.corners[material], surface);
    add_shape(surface);
    add_uvs(surface);
    add_tangents(surface);
    if (bundle_.colours[0].count > 0) add_colours(surface);
    for (size_t i = 0; !faces_.bones.empty() && i < rows_.size(); ++i)
      surface.bones.push_back(faces_.bones[pose_of(i)]);
    return surface;
  }

 private:
  uint32_t pose_of(size_t vertex) const { return lookups_.pose_of_vertex[rows_[vertex]]; }

  void renumber(std::span<const uint32_t> corners, Surface& surface) {
    for (const uint32_t vertex : rows_) places_[vertex] = -1;
    rows_.clear();
    surface.corners.reserve(corners.size());
    for (const uint32_t vertex : corners) {
      if (places_[vertex] < 0) {
        places_[vertex] = rows_.size();
        rows_.push_back(vertex);
      }
      surface.corners.push_back(places_[vertex]);
    }
    for (size_t i = 0; i < corners.size(); i += 3) std::swap(surface.corners[i + 1], surface.corners[i + 2]);
  }

  void add_shape(Surface& surface) const {
    surface.positions.resize(rows_.size());
    surface.normals.resize(rows_.size());
    for (size_t i = 0; i < rows_.size(); ++i) {
      const Transform3D& pose = faces_.poses[pose_of(i)];
      surface.positions[i] = on_grid(pose * row<Vector3>(bundle_.positions, rows_[i]), faces_.grid);
      const auto& normal = row<Vector3>(bundle_.normals, rows_[i]);
      surface.normals[i] = only_moves(pose) ? normal : posed_normal(pose, normal);
    }
  }

  void add_uvs(Surface& surface) const {
    for (size_t set = 0; set < surface.uvs.size() && bundle_.uvs[set].count > 0; ++set) {
      const bool takes_spots = set == 1 && is_interior(bundle_, surface.material);
      surface.uvs[set].resize(rows_.size());
      for (size_t i = 0; i < rows_.size(); ++i)
        surface.uvs[set][i] =
            takes_spots ? lookups_.lightmap_spots[pose_of(i)] : row<Vector2>(bundle_.uvs[set], rows_[i]);
    }
  }

  /// The model's own, or else from its UVs. Godot's generator is too slow to run while a game plays.
  void add_tangents(Surface& surface) const {
    const std::vector<UvDirections> directions = find_uv_directions(surface);
    surface.tangents.resize(rows_.size());
    for (size_t i = 0; i < rows_.size(); ++i) {
      if (bundle_.tangents.count == 0 || !mesh_of_pose(bundle_, pose_of(i)).has_tangents) {
        surface.tangents[i] = tangent_from(directions[i], surface.normals[i]);
        continue;
      }
      const auto [x, y, z, side] = row<Color>(bundle_.tangents, rows_[i]).v;
      const Vector3 tangent = unit(turned(faces_.poses[pose_of(i)], {{x, y, z}}));
      surface.tangents[i] = {{tangent.v[0], tangent.v[1], tangent.v[2], side}};
    }
  }

  /// In sRGB, which is the only form that all of Godot's renderers agree on.
  void add_colours(Surface& surface) const {
    constexpr Color kWhite{{1, 1, 1, 1}};
    Color linear = kWhite, encoded = kWhite;
    surface.colours.resize(rows_.size());
    for (size_t i = 0; i < rows_.size(); ++i) {
      const bool has_colours = mesh_of_pose(bundle_, pose_of(i)).colour_sets > 0;
      const Color& next = has_colours ? row<Color>(bundle_.colours[0], rows_[i]) : kWhite;
      if (!std::ranges::equal(next.v, linear.v)) {
        linear = next;
        encoded = {{to_srgb(next.v[0]), to_srgb(next.v[1]), to_srgb(next.v[2]), next.v[3]}};
      }
      surface.colours[i] = encoded;
    }
  }

  const Faces& faces_;
  const rubble_bundle& bundle_;
  const Tier::Lookups& lookups_;
  std::vector<uint32_t> rows_;   ///< Of the bundle's vertex tables, for each vertex of the surface.
  std::vector<int32_t> places_;  ///< The other way round, or -1.
};

}  // namespace

void Faces::list_intact(std::shared_ptr<Tier> of_tier) {
  tier = std::move(of_tier);
  const rubble_bundle& bundle = tier->tables;
  poses = resting_poses(bundle, first_chip_pose(bundle), {{1, 1, 1}});
  corners.assign(bundle.materials.count, {});
  for (uint32_t pose = bundle.chunks.count; pose < first_chip_pose(bundle); ++pose)
    for_each_triangle(bundle, mesh_of_pose(bundle, pose), [this](uint32_t material, const auto& triangle) {
      corners[material].insert(corners[material].end(), triangle.begin(), triangle.end());
    });
}

void Faces::list_visible(std::shared_ptr<Tier> of_tier, const rubble_instance* instance, const Vector3& stretch) {
  tier = std::move(of_tier);
  const rubble_bundle& bundle = tier->tables;
  poses = resting_poses(bundle, count_poses(bundle), stretch);
  corners.assign(bundle.materials.count, {});
  // Room for every triangle, of which few are written. It is kept, since fresh pages cost more than the listing.
  static std::vector<uint32_t> indices;
  indices.resize(std::max(indices.size(), 3 * size_t{bundle.triangles.count}));
  std::vector<rubble_span> lists(corners.size());
  if (rubble_write_indices(instance, indices.data(), indices.size(), lists.data(), lists.size()) != RUBBLE_OK) return;
  for (size_t material = 0; material < lists.size(); ++material) {
    const auto first = indices.begin() + lists[material].first;
    corners[material].assign(first, first + lists[material].count);
  }
}

void Faces::make_surfaces() {
  surfaces.clear();
  if (!tier || tier->lookups().pose_of_vertex.empty()) return;
  SurfaceMaker maker(*this);
  for (uint32_t material = 0; material < corners.size(); ++material)
    if (!corners[material].empty()) surfaces.push_back(maker.make(material));
}

}  // namespace rubble_godot
