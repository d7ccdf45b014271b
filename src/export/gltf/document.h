#pragma once

#include <map>
#include <set>
#include <string>

#include "export/export.h"
#include "export/faces.h"
#include "export/gltf/buffer.h"
#include "export/material_look.h"
#include "geometry/mesh.h"

namespace rubble {

struct GltfMaterial {
  uint32_t index = 0;
  uint32_t uv_sets = 0;  ///< How many sets its textures need.
};

/// A GLB that is being written. Materials, textures and images join it when they are first used.
struct GltfDocument {
  const rubble_bundle& bundle;
  const ExportOptions& options;
  const std::filesystem::path& output;
  ExportJson& root;

  std::vector<uint32_t> first_alike = first_alike_materials(bundle);
  GltfBuffer buffer;
  std::set<std::string> extensions_used;
  // From rows of the bundle to rows of the file.
  std::map<uint32_t, GltfMaterial> materials;
  std::map<uint32_t, uint32_t> images, physics_materials;
  std::map<std::pair<uint32_t, bool>, uint32_t> textures;  ///< And by whether a flat normal stands in for it.
  std::map<bool, uint32_t> stand_ins;                      ///< Images, by the same.
};

/// Appends to a JSON array, or makes one, and returns the new item's index.
uint32_t append_item(ExportJson& list, ExportJson item);

GltfMaterial use_material(GltfDocument& document, uint32_t material);

/// One primitive for each run, measured from `origin`. Returns the mesh's index, or kNone if it has no triangle.
uint32_t add_visible_mesh(GltfDocument& document, const std::string& name, const Faces& faces,
                          const Float3& origin = {});

/// Returns the new node.
uint32_t add_child(GltfDocument& document, uint32_t parent, const std::string& name);

/// Positions and triangles alone.
uint32_t add_collider_mesh(GltfDocument& document, const std::string& name, const Shape& shape);

struct GltfRigidBody {
  uint32_t node;
  const rubble_body& masses;
  uint32_t surface;
  rubble_span colliders;
  uint32_t exact_mesh = kNone;  ///< A mesh of the file to collide with, for as long as it cannot move.
};

/// Gives a node its rigid body and colliders, in the form that the options name.
void add_physics(GltfDocument& document, const GltfRigidBody& body);

std::vector<uint8_t> write_glb(const rubble_bundle& bundle, const std::filesystem::path& output,
                               const ExportOptions& options);

}  // namespace rubble
