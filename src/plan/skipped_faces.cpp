#include "plan/skipped_faces.h"

#include <set>

#include "plan/name_list.h"

namespace rubble {
namespace {

/// `mesh` with only the triangles of `runs`. Stray vertices would count towards the model's size.
Mesh with_only(const Mesh& mesh, std::span<const Submesh> runs) {
  Mesh kept;
  std::vector<uint32_t> vertices, new_index(mesh.positions.size(), kNone);
  for (const Submesh& run : runs) {
    kept.submeshes.push_back({static_cast<uint32_t>(kept.triangles.size()), run.count, run.material});
    for (Triangle triangle : std::span(mesh.triangles).subspan(run.first, run.count)) {
      for (uint32_t& corner : triangle) {
        if (new_index[corner] == kNone) {
          new_index[corner] = vertices.size();
          vertices.push_back(corner);
        }
        corner = new_index[corner];
      }
      kept.triangles.push_back(triangle);
    }
  }
  const auto gather = [&](const auto& from, auto& into) {
    if (from.empty()) return;
    for (const uint32_t vertex : vertices) into.push_back(from[vertex]);
  };
  gather(mesh.positions, kept.positions);
  gather(mesh.normals, kept.normals);
  gather(mesh.tangents, kept.tangents);
  for (const std::vector<Float2>& set : mesh.uvs) gather(set, kept.uvs.emplace_back());
  for (const std::vector<Float4>& set : mesh.colours) gather(set, kept.colours.emplace_back());
  return kept;
}

}  // namespace

void drop_skipped_faces(std::span<Mesh> meshes, std::span<const PlannedMaterial> materials, Diagnostics& diagnostics) {
  std::set<std::string> skipped;
  for (Mesh& mesh : meshes) {
    std::vector<Submesh> runs;
    for (const Submesh& run : mesh.submeshes) {
      if (materials[run.material].rule.skip.value_or(false)) {
        skipped.insert(materials[run.material].source.name);
      } else {
        runs.push_back(run);
      }
    }
    if (runs.size() < mesh.submeshes.size()) mesh = with_only(mesh, runs);
  }
  if (skipped.empty()) return;
  diagnostics.note("skipped-by-rule", "skipped the faces of " + name_list({skipped.begin(), skipped.end()}) +
                                          ": the configuration says so");
}

}  // namespace rubble
