#pragma once

#include <rubble/bundle.h>

#include <string_view>
#include <vector>

#include "bundle/view.h"
#include "geometry/matrix.h"

namespace rubble {

/// Some rows of a table, for a range-based loop.
template <class Row>
class Rows {
 public:
  struct Iterator {
    rubble_table table;
    uint32_t index;

    const Row& operator*() const { return row<Row>(table, index); }
    void operator++() { ++index; }
    bool operator==(const Iterator& other) const { return index == other.index; }
  };

  explicit Rows(const rubble_table& table) : Rows(table, {0, table.count}) {}
  Rows(const rubble_table& table, rubble_span span) : table_(table), span_(span) {}

  Iterator begin() const { return {table_, span_.first}; }
  Iterator end() const { return {table_, span_.first + span_.count}; }
  const Row& operator[](uint32_t index) const { return row<Row>(table_, span_.first + index); }
  uint32_t size() const { return span_.count; }

 private:
  rubble_table table_;
  rubble_span span_;
};

inline Vec3 vec3_of(const float (&v)[3]) { return {v[0], v[1], v[2]}; }
inline Mat3 rotation_of(const float (&q)[4]) { return to_matrix({q[0], q[1], q[2], q[3]}); }

inline Vec3 origin_of(const rubble_bundle& bundle) {
  return {bundle.model->origin[0], bundle.model->origin[1], bundle.model->origin[2]};
}

/// A centre of mass in the result's space, which a float is too coarse to hold far from the origin.
inline Vec3 placed_centre(const rubble_bundle& bundle, const rubble_body& body) {
  return origin_of(bundle) + vec3_of(body.centre);
}

/// RUBBLE_NONE for a chunk that is in no cluster.
inline uint32_t cluster_of(const rubble_bundle& bundle, uint32_t chunk) {
  const rubble_table clusters = rubble_get_section(&bundle, RUBBLE_SECTION_CHUNK_CLUSTERS);
  return clusters.count > 0 ? row<uint32_t>(clusters, chunk) : RUBBLE_NONE;
}

inline std::vector<std::vector<uint32_t>> chunks_by_cluster(const rubble_bundle& bundle) {
  std::vector<std::vector<uint32_t>> clusters;
  for (uint32_t chunk = 0; chunk < bundle.chunks.count; ++chunk) {
    const uint32_t cluster = cluster_of(bundle, chunk);
    if (cluster == RUBBLE_NONE) continue;
    if (cluster >= clusters.size()) clusters.resize(cluster + 1);
    clusters[cluster].push_back(chunk);
  }
  return clusters;
}

/// A chunk's shape while it stands, which is its own unless the bundle has one without gaps.
inline rubble_span standing_colliders_of(const rubble_bundle& bundle, uint32_t chunk) {
  return row<rubble_span>(bundle.standing_colliders, chunk);
}

/// The name of a row of a table that has names.
template <class Row>
std::string_view name_of(const rubble_bundle& bundle, const rubble_table& table, uint32_t index) {
  return rubble_text(&bundle, row<Row>(table, index).name);
}

inline const rubble_mesh& mesh_of(const rubble_bundle& bundle, uint32_t chunk) {
  return row<rubble_mesh>(bundle.meshes, row<rubble_chunk>(bundle.chunks, chunk).mesh);
}

/// The triangles of one range. Their corners count from the mesh's first vertex.
inline Rows<rubble_triangle> triangles_of(const rubble_bundle& bundle, const rubble_mesh& mesh,
                                          const rubble_range& range) {
  return {bundle.triangles, {mesh.triangles.first + range.first, range.count}};
}

}  // namespace rubble
