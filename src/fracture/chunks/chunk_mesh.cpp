#include "fracture/chunks/chunk_mesh.h"

#include <map>

#include "fracture/chunks/vertex_attributes.h"
#include "geometry/floats.h"
#include "geometry/triangle_set.h"

namespace rubble {
namespace {

/// Gives the corners of a piece's triangles their vertices, shared wherever the attributes are the same.
class VertexMaker {
 public:
  void start(const Piece& piece, const Body& body, const Mesh& source) {
    piece_ = &piece;
    body_ = &body;
    source_ = &source;
    latest_.assign(piece.points.size(), kNone);
    keys_.clear();
    vertices.clear();
  }

  Triangle skin_vertices(const Triangle& points, uint32_t face_index) {
    const Face& face = body_->faces[face_index];
    const Triangle& corners = body_->triangles[face_index];
    Triangle result;
    for (int k = 0; k < 3; ++k) {
      // Most triangles of a dense mesh are not clipped.
      const uint32_t point = points[k], source = face.vertices[k], latest = latest_[point];
      if (piece_->origins[point] != Edge{corners[k], corners[k]} || source == kNone || face.shading == Shading::flat) {
        result[k] = skin_vertex(point, face_index);
        continue;
      }
      const uint64_t key = shared_key(source, source, face.shading);
      result[k] = latest != kNone && keys_[latest].first == key ? latest : find(point, key);
      if (result[k] == kNone) result[k] = add(key, {point, face.solid, face.shading, {source}, {1, 0, 0}});
    }
    return result;
  }

  uint32_t skin_vertex(uint32_t point, uint32_t face_index) {
    const Face& face = body_->faces[face_index];
    const Triangle& corners = body_->triangles[face_index];
    const auto vertex_at = [&](uint32_t body_point) {
      return body_point == corners[0]   ? face.vertices[0]
             : body_point == corners[1] ? face.vertices[1]
             : body_point == corners[2] ? face.vertices[2]
                                        : kNone;
    };
    const Edge origin = piece_->origins[point];
    const uint32_t from = vertex_at(origin.from), to = vertex_at(origin.to);
    const bool on_edge = from != kNone && to != kNone;
    const bool shared = on_edge && face.shading != Shading::flat;
    const uint64_t key = shared ? shared_key(from, to, face.shading) : kOfFace | face_index;
    if (const uint32_t known = find(point, key); known != kNone) return known;

    VertexRecipe vertex{point, face.solid, face.shading, {from, to, from}, {1, 0, 0}};
    if (face.shading == Shading::flat) vertex.normal = to_floats(unit(area_vector(corners_of(corners, body_->points))));
    if (face.role == FaceRole::cut || face.role == FaceRole::lining) {
      vertex.sources[0] = kNone;
      vertex.on_lining = face.role == FaceRole::lining;
    } else if (!on_edge) {
      const bool whole = std::find(face.vertices.begin(), face.vertices.end(), kNone) == face.vertices.end();
      vertex.sources = whole ? face.vertices : source_->triangles[face.source];
      vertex.weights =
          to_floats(nearest_weights(piece_->points[point], whole ? corners_of(corners, body_->points)
                                                                 : corners_of(vertex.sources, source_->positions)));
    } else if (from != to) {
      const auto share =
          static_cast<float>(share_along(piece_->points[point], body_->points[origin.from], body_->points[origin.to]));
      vertex.weights = {1 - share, share, 0};
    }
    return add(key, vertex);
  }

  /// Caps come one after another, so only the point's latest vertex can belong to this one.
  uint32_t cap_vertex(uint32_t point, uint32_t first_of_cap, const Float3& normal, uint32_t solid) {
    if (latest_[point] != kNone && latest_[point] >= first_of_cap) return latest_[point];
    return add(0, {point, solid, Shading::flat, {kNone}, {}, normal});
  }

  std::vector<VertexRecipe> vertices;

 private:
  static constexpr uint64_t kOfFace = uint64_t{kNone} << 32;

  static uint64_t shared_key(uint32_t from, uint32_t to, Shading shading) {
    return uint64_t{from} << 32 | to << 1 | static_cast<uint32_t>(shading);
  }
  uint32_t find(uint32_t point, uint64_t key) const {
    uint32_t vertex = latest_[point];
    while (vertex != kNone && keys_[vertex].first != key) vertex = keys_[vertex].second;
    return vertex;
  }
  uint32_t add(uint64_t key, const VertexRecipe& vertex) {
    keys_.emplace_back(key, latest_[vertex.point]);
    vertices.push_back(vertex);
    return latest_[vertex.point] = static_cast<uint32_t>(vertices.size() - 1);
  }

  const Piece* piece_ = nullptr;
  const Body* body_ = nullptr;
  const Mesh* source_ = nullptr;
  std::vector<uint32_t> latest_;                     ///< For each point, its latest vertex.
  std::vector<std::pair<uint64_t, uint32_t>> keys_;  ///< For each vertex, what it stands for and the one before it.
};

/// The material that covers most of the solid's skin in this piece, so that a roof tile is not plaster inside.
uint32_t cap_material(const Piece& piece, const Body& body, uint32_t solid) {
  const uint32_t usual = body.solids[solid].material;
  if (!body.solids[solid].mixed) return usual;
  std::map<uint32_t, double> areas{{usual, 0}};
  for (size_t t = 0; t < piece.faces.size(); ++t) {
    const Face& face = body.faces[piece.faces[t]];
    if (face.solid == solid && face.role != FaceRole::lining)
      areas[face.material] += length(area_vector(corners_of(piece.triangles[t], piece.points)));
  }
  return std::max_element(areas.begin(), areas.end(), [](const auto& a, const auto& b) { return a.second < b.second; })
      ->first;
}

/// Makes one submesh of all the runs that have the same role and material.
void gather_submeshes(Mesh& mesh) {
  const auto key = [](const Submesh& run) { return std::pair(run.role, run.material); };
  std::vector<Submesh>& runs = mesh.submeshes;
  if (std::adjacent_find(runs.begin(), runs.end(),
                         [&](const Submesh& a, const Submesh& b) { return key(a) >= key(b); }) == runs.end())
    return;
  std::stable_sort(runs.begin(), runs.end(), [&](const Submesh& a, const Submesh& b) { return key(a) < key(b); });
  std::vector<Triangle> triangles;
  triangles.reserve(mesh.triangles.size());
  std::vector<Submesh> submeshes;
  for (const Submesh& run : runs) {
    if (submeshes.empty() || key(submeshes.back()) != key(run))
      submeshes.push_back({static_cast<uint32_t>(triangles.size()), 0, run.material, run.role});
    submeshes.back().count += run.count;
    triangles.insert(triangles.end(), mesh.triangles.begin() + run.first,
                     mesh.triangles.begin() + run.first + run.count);
  }
  mesh.triangles = std::move(triangles);
  mesh.submeshes = std::move(submeshes);
}

void extend_run(Mesh& mesh, uint32_t count, uint32_t material, FaceRole role) {
  if (mesh.submeshes.empty() || mesh.submeshes.back().material != material || mesh.submeshes.back().role != role) {
    mesh.submeshes.push_back({static_cast<uint32_t>(mesh.triangles.size() - count), 0, material, role});
  }
  mesh.submeshes.back().count += count;
}

}  // namespace

void build_chunk_mesh(const Piece& piece, const Body& body, const NodeRecipe& node, const CapLook& look, Chunk& chunk,
                      std::span<const uint32_t> chip_of_point) {
  thread_local VertexMaker thread_maker;
  VertexMaker& maker = thread_maker;
  maker.start(piece, body, node.mesh);
  Mesh& mesh = chunk.mesh;
  mesh.triangles.reserve(piece.triangles.size());
  for (size_t t = 0; t < piece.faces.size(); ++t) {
    const uint32_t ahead = piece.faces[std::min(t + 12, piece.faces.size() - 1)];
    __builtin_prefetch(&body.faces[ahead]);
    __builtin_prefetch(&body.triangles[ahead]);
    const uint32_t face = piece.faces[t];
    mesh.triangles.push_back(maker.skin_vertices(piece.triangles[t], face));
    extend_run(mesh, 1, body.faces[face].material, body.faces[face].role);
  }

  chunk.caps = {static_cast<uint32_t>(maker.vertices.size()), body.solids[look.solid].number, look.rough,
                body.bounds.centre(), look.grain.value_or(Vec3{})};
  chunk.neighbour_of_vertex.reserve(maker.vertices.size() + 3 * (piece.triangles.size() - piece.faces.size()));
  chunk.neighbour_of_vertex.assign(maker.vertices.size(), kNone);
  const bool has_chips = !chip_of_point.empty();
  if (has_chips) chunk.cover_of_vertex.assign(maker.vertices.size(), kNone);
  for (const Cap& cap : piece.caps) {
    auto first = static_cast<uint32_t>(maker.vertices.size());
    const Float3 normal = to_floats(cap.normal);
    const auto vertex = [&](uint32_t point) { return maker.cap_vertex(point, first, normal, cap.solid); };
    for (const auto& [a, b, c] : piece.triangles_of(cap)) {
      if (look.rough) first = static_cast<uint32_t>(maker.vertices.size());
      mesh.triangles.push_back({vertex(a), vertex(b), vertex(c)});
    }
    chunk.neighbour_of_vertex.resize(maker.vertices.size(), cap.covered_by);
    if (has_chips) chunk.cover_of_vertex.resize(maker.vertices.size(), cap.covering_chip);
  }
  const auto cap_triangles = static_cast<uint32_t>(mesh.triangles.size() - piece.faces.size());
  if (cap_triangles > 0) extend_run(mesh, cap_triangles, cap_material(piece, body, look.solid), FaceRole::cut);

  fill_attributes(maker.vertices, piece.points, node.mesh, {body.bounds.centre(), node.interior_uv_scale, look.grain},
                  mesh);
  if (look.rough) flatten_normals(std::span(mesh.triangles).last(cap_triangles), mesh);
  gather_submeshes(mesh);
  chunk.solid_of_vertex.resize(maker.vertices.size());
  for (size_t i = 0; i < maker.vertices.size(); ++i)
    chunk.solid_of_vertex[i] = body.solids[maker.vertices[i].solid].number;
  if (!has_chips) return;
  chunk.chip_of_vertex.resize(maker.vertices.size());
  for (size_t i = 0; i < maker.vertices.size(); ++i) chunk.chip_of_vertex[i] = chip_of_point[maker.vertices[i].point];
}

}  // namespace rubble
