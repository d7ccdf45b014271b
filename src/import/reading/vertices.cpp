#include "import/reading/vertices.h"

#include <meshoptimizer.h>

#include <algorithm>

#include "import/reading/attributes.h"
#include "import/reading/limits.h"
#include "import/reading/reading.h"

namespace rubble::import {
namespace {

/// The most arrays that meshoptimizer compares at once.
constexpr size_t kMostStreams = 16;

template <class Visit>
void for_each_attribute(Mesh& mesh, const Visit& visit) {
  visit(mesh.positions);
  if (!mesh.normals.empty()) visit(mesh.normals);
  if (!mesh.tangents.empty()) visit(mesh.tangents);
  for (std::vector<Float2>& set : mesh.uvs) visit(set);
  for (std::vector<Float4>& set : mesh.colours) visit(set);
}

/// Moves each vertex to its place in `new_index`, or drops it for kNone.
void renumber_vertices(Mesh& mesh, const std::vector<uint32_t>& new_index, size_t count) {
  for_each_attribute(mesh, [&]<class Row>(std::vector<Row>& rows) {
    std::vector<Row> moved(count);
    for (size_t vertex = 0; vertex < rows.size(); ++vertex) {
      if (new_index[vertex] != kNone) moved[new_index[vertex]] = rows[vertex];
    }
    rows = std::move(moved);
  });
  for (Triangle& triangle : mesh.triangles) {
    for (uint32_t& corner : triangle) corner = new_index[corner];
  }
}

template <class Row>
void append_rows(std::vector<Row>& rows, const std::vector<Row>& more, size_t before, size_t after, const Row& filler) {
  if (rows.empty() && more.empty()) return;
  rows.resize(before, filler);
  rows.insert(rows.end(), more.begin(), more.end());
  rows.resize(after, filler);
}

template <class Row>
void append_sets(std::vector<std::vector<Row>>& sets, std::vector<std::vector<Row>>& more, size_t before, size_t after,
                 const Row& filler) {
  sets.resize(std::max(sets.size(), more.size()));
  more.resize(sets.size());
  for (size_t set = 0; set < sets.size(); ++set) append_rows(sets[set], more[set], before, after, filler);
}

}  // namespace

void append_submesh(Mesh& mesh, Mesh primitive, uint32_t material) {
  if (primitive.triangles.empty()) return;
  const auto first = static_cast<uint32_t>(mesh.triangles.size());
  const Submesh submesh{first, static_cast<uint32_t>(primitive.triangles.size()), material};
  const auto before = static_cast<uint32_t>(mesh.positions.size());
  const size_t after = before + primitive.positions.size();
  check_limit(first + primitive.triangles.size(), kMostTriangles, "triangles");
  check_limit(after, kMostVertices, "vertices");
  if (first == 0) {
    mesh = std::move(primitive);
    mesh.submeshes = {submesh};
    return;
  }
  append_rows(mesh.positions, primitive.positions, before, after, {});
  append_rows(mesh.normals, primitive.normals, before, after, {});
  append_rows(mesh.tangents, primitive.tangents, before, after, {});
  append_sets(mesh.uvs, primitive.uvs, before, after, {});
  append_sets(mesh.colours, primitive.colours, before, after, kWhite);
  for (const auto& [a, b, c] : primitive.triangles) mesh.triangles.push_back({a + before, b + before, c + before});
  mesh.submeshes.push_back(submesh);
}

void append_strip(std::span<const uint32_t> corners, std::vector<Triangle>& triangles) {
  for (size_t at = 2; at < corners.size(); ++at) {
    const uint32_t a = corners[at - 2];
    const uint32_t b = corners[at - 1];
    const uint32_t c = corners[at];
    if (a != b && b != c && c != a) triangles.push_back(at % 2 == 0 ? Triangle{a, b, c} : Triangle{a, c, b});
  }
}

std::vector<uint32_t> compact_corners(std::vector<Triangle>& triangles, size_t vertex_count) {
  const std::span corners(reinterpret_cast<uint32_t*>(triangles.data()), 3 * triangles.size());
  if (corners.empty()) return {};
  const auto [lowest, highest] = std::ranges::minmax(corners);
  if (highest >= vertex_count) refuse("the file is damaged: a face uses a vertex that it does not have");
  std::vector<uint32_t> new_index(highest - lowest + 1, kNone);
  for (const uint32_t corner : corners) new_index[corner - lowest] = 0;
  std::vector<uint32_t> old_index;
  for (uint32_t vertex = lowest; vertex <= highest; ++vertex) {
    if (new_index[vertex - lowest] == kNone) continue;
    new_index[vertex - lowest] = static_cast<uint32_t>(old_index.size());
    old_index.push_back(vertex);
  }
  for (uint32_t& corner : corners) corner = new_index[corner - lowest];
  return old_index;
}

std::vector<uint32_t> identical_positions(std::vector<Vec3> positions) {
  // Adding 0 makes -0 the same as 0. meshoptimizer wants a whole number of triangles.
  for (Vec3& position : positions) position += Vec3{};
  positions.resize((positions.size() + 2) / 3 * 3);
  std::vector<uint32_t> numbers(positions.size());
  meshopt_generateVertexRemap(numbers.data(), nullptr, numbers.size(), positions.data(), numbers.size(), sizeof(Vec3));
  return numbers;
}

void transform_vertex(Mesh& mesh, size_t vertex, const Transform& transform) {
  mesh.positions[vertex] = transform * mesh.positions[vertex];
  if (mesh.normals.empty()) return;
  mesh.normals[vertex] = narrowed(unit(cofactors(transform.linear) * widened(mesh.normals[vertex]), {}));
  if (mesh.tangents.empty()) return;
  Float4& tangent = mesh.tangents[vertex];
  std::ranges::copy(narrowed(transform.linear * Vec3{tangent[0], tangent[1], tangent[2]}), tangent.begin());
}

uint32_t copy_vertex(Mesh& mesh, uint32_t vertex) {
  for_each_attribute(mesh, [&](auto& rows) { rows.push_back(rows[vertex]); });
  return static_cast<uint32_t>(mesh.positions.size() - 1);
}

void drop_unused_vertices(Mesh& mesh) {
  std::vector<uint32_t> new_index(mesh.positions.size(), kNone);
  for (const Triangle& triangle : mesh.triangles) {
    for (const uint32_t corner : triangle) new_index[corner] = 0;
  }
  uint32_t count = 0;
  for (uint32_t& index : new_index) {
    if (index != kNone) index = count++;
  }
  if (count < new_index.size()) renumber_vertices(mesh, new_index, count);
}

void share_identical_vertices(Mesh& mesh) {
  std::vector<meshopt_Stream> streams;
  for_each_attribute(mesh, [&]<class Row>(std::vector<Row>& rows) {
    streams.push_back({rows.data(), sizeof(Row), sizeof(Row)});
  });
  if (mesh.triangles.empty() || streams.size() > kMostStreams) return;
  std::vector<uint32_t> new_index(mesh.positions.size());
  const size_t count =
      meshopt_generateVertexRemapMulti(new_index.data(), mesh.triangles.front().data(), 3 * mesh.triangles.size(),
                                       new_index.size(), streams.data(), streams.size());
  renumber_vertices(mesh, new_index, count);
}

}  // namespace rubble::import
