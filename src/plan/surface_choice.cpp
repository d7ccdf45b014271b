#include "plan/surface_choice.h"

#include "plan/areas.h"
#include "plan/name_list.h"

namespace rubble {
namespace {

/// Asks each source of a surface in turn, the surest first.
class SurfaceChooser {
 public:
  SurfaceChooser(std::span<PlannedMaterial> materials, const Settings& settings, const std::string& model_name,
                 SurfaceCatalogue& catalogue)
      : materials_(materials), model_name_(model_name), catalogue_(catalogue) {
    if (settings.surface) flag_ = catalogue.named(*settings.surface);
    for (PlannedMaterial& material : materials) {
      material.surface = material.rule.surface ? catalogue.named(*material.rule.surface)
                                               : word_in(material.source.name, WordRank::form);
    }
  }

  /// False if nothing said what the node's main material is made of.
  bool choose(Node& node, const Mesh& mesh, std::span<const std::string> lineage) {
    node.main.material = key_with_most_area(
        mesh, [&](const Submesh& submesh) { return is_interior(submesh.material) ? kNone : submesh.material; });
    if (node.main.material == kNone) node.main.material = mesh.submeshes.front().material;
    const std::optional<uint32_t> main = surface_for(node, node.main.material, lineage);
    node.main.surface = catalogue_.adjusted(main.value_or(kDefaultSurface), node.rule);

    std::map<uint32_t, uint32_t> surfaces{{node.main.material, node.main.surface}};
    for (const Submesh& submesh : mesh.submeshes) {
      const uint32_t material = submesh.material;
      if (surfaces.contains(material)) continue;
      // The inside of a fragment is made of what its outside is, unless the material says otherwise.
      const bool follows_main = is_interior(material) && !materials_[material].surface;
      const std::optional<uint32_t> surface = follows_main ? main : surface_for(node, material, lineage);
      surfaces[material] = catalogue_.adjusted(surface.value_or(kDefaultSurface), node.rule);
    }
    for (const auto& [material, surface] : surfaces) node.uses.push_back({material, surface});
    return main.has_value();
  }

 private:
  bool is_interior(uint32_t material) const { return materials_[material].rule.is_interior.value_or(false); }

  std::optional<uint32_t> word_in(const std::string& name, WordRank weakest) const {
    return catalogue_.vocabulary.surface_in(name, weakest);
  }

  std::optional<uint32_t> surface_for(const Node& node, uint32_t material, std::span<const std::string> lineage) const {
    if (node.rule.surface) return catalogue_.named(*node.rule.surface);
    if (materials_[material].surface) return materials_[material].surface;
    if (flag_) return flag_;
    // A word such as `crate` waits until every name has had its say: it may be `metal_props.glb`.
    for (const WordRank weakest : {WordRank::form, WordRank::object}) {
      for (size_t i = lineage.size(); i-- > 0;) {
        if (const auto surface = word_in(lineage[i], weakest)) return surface;
      }
      if (const auto surface = word_in(model_name_, weakest)) return surface;
    }
    return word_in(materials_[material].source.name, WordRank::object);
  }

  std::span<PlannedMaterial> materials_;
  const std::string& model_name_;
  SurfaceCatalogue& catalogue_;
  std::optional<uint32_t> flag_;
};

}  // namespace

void choose_surfaces(std::span<Node> nodes, std::span<const Mesh> meshes, const Scene& scene,
                     std::span<PlannedMaterial> materials, const Settings& settings, const std::string& model_name,
                     SurfaceCatalogue& catalogue, Diagnostics& diagnostics) {
  SurfaceChooser chooser(materials, settings, model_name, catalogue);
  std::vector<std::string> unknown;
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (!chooser.choose(nodes[i], meshes[i], scene.parts[nodes[i].source].lineage)) unknown.push_back(nodes[i].path);
  }
  if (unknown.empty()) return;
  diagnostics.note("default-surface", "the surface of " + name_list(unknown) +
                                          " is \"default\", since no name says what it is made of; --surface sets it");
}

}  // namespace rubble
