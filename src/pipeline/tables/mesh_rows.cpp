#include "pipeline/tables/mesh_rows.h"

#include <algorithm>
#include <bit>

#include "diagnostics/diagnostics.h"
#include "geometry/floats.h"
#include "geometry/parallel.h"
#include "pipeline/tables/buried_faces.h"

namespace rubble {
namespace {

rubble_span take_rows(uint64_t& used, size_t count) {
  const rubble_span span{static_cast<uint32_t>(used), static_cast<uint32_t>(count)};
  used += count;
  if (used > UINT32_MAX / sizeof(rubble_float3))
    throw Error(Fault::input, "the bundle would be larger than 4 GiB; try fewer --chunks");
  return span;
}

/// Gives each mesh its place in the tables, so that they can then be filled in any order.
void lay_out_meshes(BundleTables& tables, std::span<const CentredMesh> meshes) {
  uint64_t vertices = 0, triangles = 0, ranges = 0;
  rubble_mesh most{};
  for (size_t i = 0; i < meshes.size(); ++i) {
    const Mesh& mesh = *meshes[i].mesh;
    rubble_mesh row{take_rows(vertices, meshes[i].order.vertices.size()),
                    take_rows(triangles, meshes[i].order.triangles.size()), take_rows(ranges, mesh.submeshes.size())};
    row.uv_sets = mesh.uvs.size();
    row.colour_sets = mesh.colours.size();
    row.has_tangents = !mesh.tangents.empty();
    most.uv_sets = std::max(most.uv_sets, row.uv_sets);
    most.colour_sets = std::max(most.colour_sets, row.colour_sets);
    most.has_tangents |= row.has_tangents;
    tables.meshes.push_back(row);
    for (const Submesh& submesh : mesh.submeshes)
      tables.ranges.push_back({submesh.first, submesh.count, submesh.material});
  }
  tables.uvs.resize(most.uv_sets);
  tables.colours.resize(most.colour_sets);

  // Clearing fresh memory takes as long as filling it, so the tables grow side by side.
  std::vector<std::function<void()>> jobs;
  const auto grow_table = [&](auto& table, size_t rows) { jobs.emplace_back([&table, rows] { table.resize(rows); }); };
  grow_table(tables.triangles, triangles);
  jobs.emplace_back([&] { tables.triangle_neighbours.assign(triangles, RUBBLE_NONE); });
  if (!tables.chips.empty()) jobs.emplace_back([&] { tables.triangle_chips.assign(triangles, RUBBLE_NONE); });
  grow_table(tables.positions, vertices);
  grow_table(tables.normals, vertices);
  if (most.has_tangents) grow_table(tables.tangents, vertices);
  for (auto& set : tables.uvs) grow_table(set, vertices);
  for (auto& set : tables.colours) grow_table(set, vertices);
  for_each_index(jobs.size(), [&](size_t i) { jobs[i](); });
}

void fill_mesh(BundleTables& tables, const rubble_mesh& row, const CentredMesh& source) {
  const std::vector<uint32_t>& order = source.order.vertices;
  const Mesh& mesh = *source.mesh;
  const auto gather = [&]<class Row>(std::vector<Row>& table, const auto& values) {
    Row* rows = table.data() + row.vertices.first;
    for (const uint32_t vertex : order) *rows++ = std::bit_cast<Row>(values[vertex]);
  };
  rubble_float3* position = tables.positions.data() + row.vertices.first;
  for (const uint32_t vertex : order) store(position++->v, mesh.positions[vertex] - source.centre);
  gather(tables.normals, mesh.normals);
  if (row.has_tangents) gather(tables.tangents, mesh.tangents);
  for (uint32_t set = 0; set < row.uv_sets; ++set) gather(tables.uvs[set], mesh.uvs[set]);
  for (uint32_t set = 0; set < row.colour_sets; ++set) gather(tables.colours[set], mesh.colours[set]);
  std::ranges::transform(source.order.triangles, tables.triangles.begin() + row.triangles.first,
                         [](const Triangle& triangle) { return std::bit_cast<rubble_triangle>(triangle); });
}

void label_faces(BundleTables& tables, const rubble_mesh& row, const CentredMesh& source,
                 const std::vector<bool>& opaque) {
  const Chunk& chunk = *source.chunk;
  const DrawOrder& order = source.order;
  const bool has_chips = !chunk.solid_of_chip.empty();
  const auto vertex_of = [&](uint32_t triangle) { return order.vertices[order.triangles[triangle][0]]; };
  for (uint32_t t = 0; t < row.triangles.count; ++t) {
    tables.triangle_neighbours[row.triangles.first + t] = chunk.neighbour_of_vertex[vertex_of(t)];
    if (has_chips) tables.triangle_chips[row.triangles.first + t] = chunk.cover_of_vertex[vertex_of(t)];
  }
  const double model_size = length(to_vec(tables.model.bounds_max) - to_vec(tables.model.bounds_min));
  for (const uint32_t t : buried_faces(chunk, order, opaque, model_size)) {
    tables.triangle_neighbours[row.triangles.first + t] = source.chunk_row;
    if (has_chips)
      tables.triangle_chips[row.triangles.first + t] = chunk.first_chip + chunk.chip_of_vertex[vertex_of(t)];
  }
  for (uint32_t vertex = 0; has_chips && vertex < row.vertices.count; ++vertex) {
    rubble_span& run = tables.chips[chunk.first_chip + chunk.chip_of_vertex[order.vertices[vertex]]].vertices;
    if (run.count++ == 0) run.first = vertex;
  }
}

DrawOrder order_of(const CentredMesh& source) {
  if (source.chunk == nullptr || source.chunk->solid_of_chip.size() < 2) return optimise_draw_order(*source.mesh);
  return order_by_chip(*source.mesh, source.chunk->chip_of_vertex, source.chunk->solid_of_chip.size());
}

}  // namespace

void add_meshes(BundleTables& tables, std::span<CentredMesh> meshes, const std::vector<bool>& opaque) {
  for_each_index(meshes.size(), [&](size_t i) {
    if (meshes[i].order.triangles.empty()) meshes[i].order = order_of(meshes[i]);
    meshes[i].mesh->triangles = std::vector<Triangle>();
  });
  lay_out_meshes(tables, meshes);
  for_each_index(meshes.size(), [&](size_t i) {
    fill_mesh(tables, tables.meshes[i], meshes[i]);
    if (meshes[i].chunk != nullptr) label_faces(tables, tables.meshes[i], meshes[i], opaque);
    *meshes[i].mesh = {};
    meshes[i].order = {};
  });
}

}  // namespace rubble
