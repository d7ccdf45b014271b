#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <vector>

#include "geometry/mesh.h"

namespace rubble {

inline double area_of(const Mesh& mesh, const Triangle& t) {
  return length(area_vector(mesh.positions[t[0]], mesh.positions[t[1]], mesh.positions[t[2]]));
}

/// Of the keys that `key_of` gives to submeshes, the one with the most area. kNone counts only if there is no other.
template <class KeyOf>
uint32_t key_with_most_area(const Mesh& mesh, const KeyOf& key_of) {
  const uint32_t first = key_of(mesh.submeshes.front());
  if (std::ranges::all_of(mesh.submeshes, [&](const Submesh& submesh) { return key_of(submesh) == first; }))
    return first;
  std::map<uint32_t, double> areas;
  for (const Submesh& submesh : mesh.submeshes) {
    double& area = areas[key_of(submesh)];
    for (uint32_t i = 0; i < submesh.count; ++i) area += area_of(mesh, mesh.triangles[submesh.first + i]);
  }
  areas.erase(kNone);
  return std::ranges::max_element(areas, {}, [](const auto& entry) { return entry.second; })->first;
}

/// The same for each of `solids` sets of triangles. A triangle whose solid is kNone is in none.
template <class KeyOf>
std::vector<uint32_t> keys_with_most_area(const Mesh& mesh, std::span<const uint32_t> solid_of_triangle, size_t solids,
                                          const KeyOf& key_of) {
  std::vector<uint32_t> keys(solids, key_of(mesh.submeshes.front()));
  if (mesh.submeshes.size() == 1) return keys;
  std::map<std::pair<uint32_t, uint32_t>, double> areas;
  for (const Submesh& submesh : mesh.submeshes) {
    const uint32_t key = key_of(submesh);
    for (uint32_t t = submesh.first; t < submesh.first + submesh.count; ++t)
      areas[{solid_of_triangle[t], key}] += area_of(mesh, mesh.triangles[t]);
  }
  std::vector<double> most(solids);
  for (const auto& [use, area] : areas) {
    const auto [solid, key] = use;
    if (solid != kNone && area > most[solid]) std::tie(keys[solid], most[solid]) = std::pair(key, area);
  }
  return keys;
}

}  // namespace rubble
