#pragma once

#include <map>
#include <span>
#include <vector>

#include "import/3mf/package.h"
#include "import/reading/reading.h"

namespace rubble::import {

/// Makes meshes of a package's objects, and then the materials that they use.
class PackageMeshes {
 public:
  PackageMeshes(Package& package, Reading& reading) : package_(package), reading_(reading) {}

  /// A mesh of some of the object's triangles.
  Mesh make(const PackageModel& model, const pugi::xml_node& object, std::span<const pugi::xml_node> triangles);

  void add_materials();

 private:
  /// The rows that a triangle's corners pick from: materials, colours or UVs.
  struct Group {
    enum class Kind { unread, materials, colours, uvs, layers };

    Kind kind = Kind::unread;
    std::vector<pugi::xml_node> rows;
    uint32_t first_material = kNone;
    pugi::xml_node resource;
  };

  const Group& group(const PackageModel& model, std::string_view id);
  const std::vector<Vec3>& positions(const pugi::xml_node& object);
  void add_triangle(const PackageModel& model, const pugi::xml_node& object, const pugi::xml_node& triangle,
                    std::map<uint32_t, Mesh>& by_material);

  Package& package_;
  Reading& reading_;
  std::map<pugi::xml_node, Group> groups_;
  std::vector<pugi::xml_node> materials_;  ///< Each a `base` or a `texture2d`.
  pugi::xml_node latest_object_;
  std::vector<Vec3> latest_positions_;
};

}  // namespace rubble::import
