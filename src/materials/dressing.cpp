#include "materials/dressing.h"

#include "geometry/bounds.h"
#include "materials/raised_caps.h"
#include "materials/tangents.h"

namespace rubble {
namespace {

/// Of the model's diagonal: 1 mm on a house, which a 24-bit depth buffer with a near plane of 5 cm tells apart at 29 m.
constexpr double kRaisedCapShare = 1e-4;

/// An atlas cannot repeat, so a face that is larger than the region is shrunk to fit. A smaller one lies somewhere
/// within it, so that faces differ.
void map_to_atlas(Mesh& mesh, std::span<const uint32_t> vertices, const Interior& interior, const AtlasRegion& region) {
  Bounds bounds;
  for (const uint32_t vertex : vertices) bounds.add(Vec3{mesh.uvs[0][vertex][0], mesh.uvs[0][vertex][1], 0});
  const Vec3 size = bounds.size();
  const double scale = interior.uv_scale / std::max({1.0, size.x * interior.uv_scale, size.y * interior.uv_scale});
  for (const uint32_t vertex : vertices) {
    const auto share = [&](int axis) {
      const double low = bounds.low[axis], start = (low - std::floor(low)) * (1 - size[axis] * scale);
      return start + (mesh.uvs[0][vertex][axis] - low) * scale;
    };
    const Vec2 uv = region.corner + region.across * share(0) + region.down * share(1);
    for (std::vector<Float2>& set : mesh.uvs) set[vertex] = {static_cast<float>(uv.x), static_cast<float>(uv.y)};
  }
}

/// Faces in one plane may share vertices, which are `mapped` only once.
void map_face(Mesh& mesh, const Submesh& run, const Interior& interior, std::vector<bool>& mapped) {
  if (!interior.atlas && interior.uv_scale == 1) return;
  std::vector<uint32_t> vertices;
  for (const Triangle& triangle : triangles_of(mesh, run)) {
    for (const uint32_t vertex : triangle) {
      if (!mapped[vertex]) vertices.push_back(vertex);
      mapped[vertex] = true;
    }
  }
  if (interior.atlas) return map_to_atlas(mesh, vertices, interior, *interior.atlas);
  for (const uint32_t vertex : vertices) {
    for (float& coordinate : mesh.uvs[0][vertex]) coordinate *= static_cast<float>(interior.uv_scale);
  }
}

/// Puts the runs of each row together, and drops the triangles that are in none.
void gather_runs(Mesh& mesh, std::vector<Submesh> runs) {
  std::ranges::stable_sort(runs, {}, &Submesh::material);
  std::vector<Triangle> triangles;
  triangles.reserve(mesh.triangles.size());
  mesh.submeshes.clear();
  for (const Submesh& run : runs) {
    if (mesh.submeshes.empty() || mesh.submeshes.back().material != run.material)
      mesh.submeshes.push_back({static_cast<uint32_t>(triangles.size()), 0, run.material, run.role});
    mesh.submeshes.back().count += run.count;
    const std::span<const Triangle> own = triangles_of(mesh, run);
    triangles.insert(triangles.end(), own.begin(), own.end());
  }
  mesh.triangles = std::move(triangles);
}

}  // namespace

void dress_chunk(Chunk& chunk, std::span<InnerFace> faces, std::span<const Interior> interiors, double diagonal) {
  Mesh& mesh = chunk.mesh;
  const auto any_face = [&](bool Interior::*flag) {
    return std::ranges::any_of(faces, [&](const InnerFace& face) { return interiors[face.interior].*flag; });
  };
  std::vector<bool> mapped(mesh.positions.size());
  for (const InnerFace& face : faces) map_face(mesh, face.run, interiors[face.interior], mapped);
  if (mesh.tangents.empty() && any_face(&Interior::has_normal_map)) {
    mesh.tangents.resize(mesh.positions.size());
    set_tangents(mesh, mesh.triangles);
  } else if (!mesh.tangents.empty() && any_face(&Interior::has_normal_map)) {
    std::vector<Triangle> inner;
    for (const InnerFace& face : faces) std::ranges::copy(triangles_of(mesh, face.run), std::back_inserter(inner));
    set_tangents(mesh, inner);
  }
  if (!chunk.caps.rough && chunk.solid_of_chip.empty()) raise_covered_caps(chunk, faces, kRaisedCapShare * diagonal);

  std::vector<Submesh> runs = mesh.submeshes;
  std::erase_if(runs, is_inner);
  runs.reserve(runs.size() + faces.size());
  for (const InnerFace& face : faces)
    runs.push_back({face.run.first, face.run.count, interiors[face.interior].row, face.run.role});
  gather_runs(mesh, std::move(runs));
}

}  // namespace rubble
