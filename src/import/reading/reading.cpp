#include "import/reading/reading.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "import/reading/classic_material.h"
#include "import/reading/limits.h"
#include "import/reading/text.h"

namespace rubble::import {
namespace {

/// The previews tell of them.
void record_lost_textures(const std::set<std::string>& names, Material& material) {
  if (names.empty()) return;
  nlohmann::json gltf = nlohmann::json::parse(material.gltf);
  if (!gltf["extras"].is_object()) gltf["extras"] = nlohmann::json::object();
  gltf["extras"]["lost_textures"] = names;
  material.gltf = gltf.dump();
}

}  // namespace

void refuse_cut_short(uint64_t held, uint64_t stated, const std::string& things, const std::string& what) {
  refuse(what + " is cut short: it has " + std::to_string(held) + " of its " + std::to_string(stated) + " " + things);
}

void check_limit(uint64_t count, uint64_t limit, const char* things) {
  if (count > limit) refuse("it has more than the limit of " + std::to_string(limit) + " " + things);
}

std::string Reading::model_name() const { return as_utf8(files.model().stem().string()); }

std::string Reading::name_for_unnamed(const std::vector<std::string>& ancestors, uint32_t parent) const {
  if (ancestors.empty()) return model_name();
  return parent != kNone && scene.parts[parent].lineage.size() == ancestors.size() ? "Part" : "";
}

void Reading::enter_node(uint64_t depth) {
  check_limit(depth, kMostNodeDepth, "levels of nodes");
  check_limit(++nodes, kMostNodes, "nodes");
}

uint32_t Reading::add_mesh(Mesh mesh) {
  if (mesh.triangles.empty()) return kNone;
  scene.meshes.push_back(std::move(mesh));
  return static_cast<uint32_t>(scene.meshes.size() - 1);
}

uint32_t Reading::add_part(Part part) {
  triangles += scene.meshes[part.mesh].triangles.size();
  check_limit(triangles, kMostTriangles, "triangles");
  check_limit(scene.parts.size() + 1, kMostParts, "parts");
  scene.parts.push_back(std::move(part));
  return static_cast<uint32_t>(scene.parts.size() - 1);
}

void Reading::add_materials(size_t count, const std::function<ReadMaterial(uint32_t)>& make) {
  struct Use {
    uint32_t index;
    uint32_t uv_sets;
  };
  const auto add = [&](Material material) {
    material.name = material.name.empty() ? kPlainMaterial : as_utf8(material.name);
    scene.materials.push_back(std::move(material));
  };
  std::map<uint32_t, Use> used;
  for (const Mesh& mesh : scene.meshes) {
    for (const Submesh& submesh : mesh.submeshes) used.try_emplace(submesh.material);
  }
  // glTF multiplies vertex colours by the material's, so grey would darken them.
  ClassicMaterial plain;
  if (std::ranges::any_of(scene.meshes, [](const Mesh& mesh) { return !mesh.colours.empty(); }))
    plain.colour = {1, 1, 1};
  for (auto& [source, use] : used) {
    ReadMaterial made = source == kNone ? to_gltf_material(plain, *this) : make(source);
    use = {static_cast<uint32_t>(scene.materials.size()), made.uv_sets};
    record_lost_textures(textures.take_lost(), made.material);
    add(std::move(made.material));
  }
  if (count + used.count(kNone) - used.size() <= kMostSpareMaterials) {
    // What is wrong with a material that nothing uses is not worth a warning.
    const Diagnostics before = diagnostics;
    for (uint32_t source = 0; source < count; ++source) {
      if (used.contains(source)) continue;
      try {
        if (Material spare = make(source).material; !spare.name.empty()) add(std::move(spare));
      } catch (const Error&) {
        continue;
      }
    }
    diagnostics = before;
  }
  for (Mesh& mesh : scene.meshes) {
    for (Submesh& submesh : mesh.submeshes) {
      const Use& use = used.at(submesh.material);
      submesh.material = use.index;
      // Engines fall back on the first set too.
      while (mesh.uvs.size() < use.uv_sets) {
        mesh.uvs.push_back(mesh.uvs.empty() ? std::vector<Float2>(mesh.positions.size()) : mesh.uvs.front());
      }
    }
  }
}

}  // namespace rubble::import
