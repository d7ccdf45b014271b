#include "import/3mf/meshes.h"

#include "import/reading/vertices.h"

namespace rubble::import {

PackageMeshes::PackageMeshes(const PackageModel& model, const pugi::xml_node& mesh, PackageMaterials& materials)
    : model_(model), object_(mesh.parent()), materials_(materials) {
  for (const pugi::xml_node& vertex : mesh.child("vertices").children("vertex")) {
    const auto along = [&](const char* axis) { return package_number(vertex.attribute(axis).value()); };
    positions_.push_back({along("x"), along("y"), along("z")});
  }
}

Mesh PackageMeshes::make(std::span<const pugi::xml_node> triangles) {
  std::map<uint32_t, Mesh> by_material;
  for (const pugi::xml_node& triangle : triangles) {
    const TriangleLook look = materials_.look_of(model_, object_, triangle);
    Mesh& primitive = by_material[look.material];
    const auto start = static_cast<uint32_t>(primitive.positions.size());
    primitive.triangles.push_back({start, start + 1, start + 2});
    for (const char* corner : {"v1", "v2", "v3"}) {
      const uint32_t vertex = package_index(triangle.attribute(corner));
      if (vertex >= positions_.size()) refuse("the file is damaged: a face uses a vertex that it does not have");
      primitive.positions.push_back(positions_[vertex]);
    }
    if (look.colours) {
      primitive.colours.resize(1);
      primitive.colours[0].resize(start, kWhite);
      primitive.colours[0].insert(primitive.colours[0].end(), look.colours->begin(), look.colours->end());
    }
    if (look.uvs) {
      primitive.uvs.resize(1);
      primitive.uvs[0].insert(primitive.uvs[0].end(), look.uvs->begin(), look.uvs->end());
    }
  }
  Mesh mesh;
  for (auto& [material, primitive] : by_material) {
    for (std::vector<Float4>& set : primitive.colours) set.resize(primitive.positions.size(), kWhite);
    share_identical_vertices(primitive);
    append_submesh(mesh, std::move(primitive), material);
  }
  return mesh;
}

}  // namespace rubble::import
