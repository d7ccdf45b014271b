#pragma once

#include <span>
#include <vector>

#include "import/3mf/materials.h"

namespace rubble::import {

/// Makes meshes of one object of a package.
class PackageMeshes {
 public:
  /// `mesh` is the object's child that holds its vertices.
  PackageMeshes(const PackageModel& model, const pugi::xml_node& mesh, PackageMaterials& materials);

  /// A mesh of some of the object's triangles.
  Mesh make(std::span<const pugi::xml_node> triangles);

 private:
  const PackageModel& model_;
  pugi::xml_node object_;
  PackageMaterials& materials_;
  std::vector<Vec3> positions_;
};

}  // namespace rubble::import
