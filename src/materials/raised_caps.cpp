// Where a beam is sunk into a wall, both are cut by the same plane and each has its own cap. Cutting the beam's outline
// out of the wall's cap would split the edges of the skin too. Instead the beam's cap becomes a very low plateau: a
// copy of it that is lifted and drawn in a little, with a sloping rim down to its old outline. That reaches into the
// same beam in the next chunk, where it cannot be seen.
#include "materials/raised_caps.h"

#include <set>

#include "geometry/bounds.h"
#include "geometry/floats.h"

namespace rubble {
namespace {

/// Of its height. The rim slopes in by this much, to stay inside a solid that meets the cut at 27 degrees or more.
constexpr double kRimWidth = 2;

void copy_vertex(Chunk& chunk, uint32_t vertex) {
  const auto repeat = [&](auto& rows) {
    if (!rows.empty()) rows.push_back(rows[vertex]);
  };
  Mesh& mesh = chunk.mesh;
  repeat(mesh.positions);
  repeat(mesh.normals);
  repeat(mesh.tangents);
  std::ranges::for_each(mesh.uvs, repeat);
  std::ranges::for_each(mesh.colours, repeat);
  repeat(chunk.solid_of_vertex);
  repeat(chunk.neighbour_of_vertex);
}

std::vector<uint32_t> vertices_of(std::span<const Triangle> triangles) {
  std::vector<uint32_t> vertices;
  vertices.reserve(3 * triangles.size());
  for (const Triangle& triangle : triangles) vertices.insert(vertices.end(), triangle.begin(), triangle.end());
  std::ranges::sort(vertices);
  vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
  return vertices;
}

/// The directed edges that have no opposite.
std::vector<std::array<uint32_t, 2>> outline_of(std::span<const Triangle> triangles) {
  std::multiset<std::array<uint32_t, 2>> edges;
  for (const Triangle& triangle : triangles) {
    for (int k = 0; k < 3; ++k) {
      const uint32_t from = triangle[k], to = triangle[(k + 1) % 3];
      const auto opposite = edges.find({to, from});
      opposite == edges.end() ? edges.insert({from, to}) : edges.erase(opposite);
    }
  }
  return {edges.begin(), edges.end()};
}

void raise_cap(Chunk& chunk, Submesh& run, const Vec3& normal, double height) {
  Mesh& mesh = chunk.mesh;
  const std::span<const Triangle> old = triangles_of(mesh, run);
  const std::vector<Triangle> flat(old.begin(), old.end());
  const std::vector<uint32_t> vertices = vertices_of(flat);
  const auto first_copy = static_cast<uint32_t>(mesh.positions.size());
  for (const uint32_t vertex : vertices) copy_vertex(chunk, vertex);
  const auto lifted = [&](uint32_t vertex) {
    return first_copy + static_cast<uint32_t>(std::ranges::lower_bound(vertices, vertex) - vertices.begin());
  };

  run.first = static_cast<uint32_t>(mesh.triangles.size());
  for (const auto& [a, b, c] : flat) mesh.triangles.push_back({lifted(a), lifted(b), lifted(c)});
  for (const uint32_t vertex : vertices) mesh.positions[lifted(vertex)] += normal * height;
  for (const auto& [a, b] : outline_of(flat)) {
    mesh.triangles.insert(mesh.triangles.end(), {{a, b, lifted(b)}, {a, lifted(b), lifted(a)}});
    // Each corner is drawn in by both of its edges.
    const Vec3 inwards = unit(cross(normal, mesh.positions[b] - mesh.positions[a]), {}) * (kRimWidth * height / 2);
    for (const uint32_t end : {a, b}) mesh.positions[lifted(end)] += inwards;
  }
  run.count = static_cast<uint32_t>(mesh.triangles.size()) - run.first;
}

struct FlatCap {
  InnerFace* face;
  Vec3 normal;
  Bounds bounds;
  int level = 0;
};

}  // namespace

void raise_covered_caps(Chunk& chunk, std::span<InnerFace> faces, double step) {
  const auto first = std::ranges::find_if(faces, &InnerFace::is_cap);
  const auto looks_different = [&](const InnerFace& face) { return face.is_cap && face.interior != first->interior; };
  if (std::ranges::none_of(faces, looks_different)) return;

  Mesh& mesh = chunk.mesh;
  std::vector<FlatCap> caps;
  for (InnerFace& face : faces) {
    if (!face.is_cap) continue;
    FlatCap& cap = caps.emplace_back(FlatCap{&face, to_vec(mesh.normals[mesh.triangles[face.run.first][0]])});
    for (const Triangle& triangle : triangles_of(mesh, face.run)) {
      for (const uint32_t vertex : triangle) cap.bounds.add(mesh.positions[vertex]);
    }
  }
  std::ranges::stable_sort(caps, std::greater(), [](const FlatCap& cap) { return cap.face->area; });
  for (size_t i = 0; i < caps.size(); ++i) {
    FlatCap& cap = caps[i];
    for (const FlatCap& larger : std::span(caps).first(i)) {
      if (larger.normal != cap.normal || !larger.bounds.grown(step).overlaps(cap.bounds)) continue;
      cap.level = std::max(cap.level, larger.level + (larger.face->interior == cap.face->interior ? 0 : 1));
    }
    if (cap.level > 0) raise_cap(chunk, cap.face->run, cap.normal, step * cap.level);
  }
}

}  // namespace rubble
