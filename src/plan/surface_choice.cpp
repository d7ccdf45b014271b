#include "plan/surface_choice.h"

#include "colours/gltf_material.h"
#include "plan/areas.h"
#include "plan/name_list.h"

namespace rubble {
namespace {

/// Of its surface's density, for a casing that is modelled solid. A car of solid steel would weigh fifty tonnes.
constexpr double kCasingDensityShare = 0.05;

using NameList = std::vector<std::string_view>;

/// The file names of a material's colour map and normal map. Those of other maps say `metal` of anything.
NameList texture_names(const Material& material, const Plan& plan) {
  const BaseColour base = read_base_colour(material.gltf);
  NameList names;
  for (const uint32_t texture : {base.texture, base.normal_map}) {
    if (texture == kNone) continue;
    const std::string_view name = plan.images.at(plan.textures.at(texture).image).name;
    names.push_back(name.substr(name.find_last_of("/\\") + 1));
  }
  return names;
}

/// The nearest first. What a name adds to the one above it comes before it: `wall_doorway_door` is a door.
NameList part_names(std::span<const std::string> lineage, std::string_view model_name) {
  NameList names;
  for (size_t i = lineage.size(); i-- > 0;) {
    const std::string_view name = lineage[i], above = i > 0 ? lineage[i - 1] : model_name;
    if (name.size() > above.size() && name.starts_with(above) && ends_tag(name, above.size()))
      names.push_back(name.substr(above.size()));
    names.push_back(name);
  }
  names.push_back(model_name);
  return names;
}

/// Asks each source of a surface in turn, the surest first.
class SurfaceChooser {
 public:
  SurfaceChooser(Plan& plan, const Settings& settings, const std::string& model_name)
      : materials_(plan.materials), settings_(settings), model_name_(model_name), catalogue_(plan.catalogue) {
    if (settings.surface) flag_ = catalogue_.named(*settings.surface);
    if (settings.preset_surface) fallback_ = catalogue_.named(*settings.preset_surface);
    for (PlannedMaterial& material : materials_) {
      if (material.rule.surface) {
        material.surface = catalogue_.named(*material.rule.surface);
      } else if (const auto meaning = word_in({material.source.name}, WordRank::form)) {
        material.surface = meaning->surface;
      }
      textures_.push_back(material.surface ? NameList() : texture_names(material.source, plan));
    }
  }

  /// False if nothing said what the node's main material is made of.
  bool choose(Node& node, const Mesh& mesh, std::span<const std::string> lineage) {
    node.main.material = key_with_most_area(
        mesh, [&](const Submesh& submesh) { return is_interior(submesh.material) ? kNone : submesh.material; });
    if (node.main.material == kNone) node.main.material = mesh.submeshes.front().material;
    const NameList names = part_names(lineage, model_name_);
    const std::optional<WordMeaning> main = meaning_for(node, node.main.material, names);
    node.main.surface = surface_of(main, node.rule);

    std::map<uint32_t, uint32_t> surfaces{{node.main.material, node.main.surface}};
    for (const Submesh& submesh : mesh.submeshes) {
      const uint32_t material = submesh.material;
      if (surfaces.contains(material)) continue;
      // The inside of a fragment is made of what its outside is, unless the material says otherwise.
      const bool follows_main = is_interior(material) && !materials_[material].surface;
      surfaces[material] = surface_of(follows_main ? main : meaning_for(node, material, names), node.rule);
    }
    for (const auto& [material, surface] : surfaces) node.uses.push_back({material, surface});
    return main.has_value();
  }

 private:
  bool is_interior(uint32_t material) const { return materials_[material].rule.is_interior.value_or(false); }

  std::optional<WordMeaning> word_in(const NameList& names, WordRank weakest) const {
    for (const std::string_view name : names) {
      if (const auto meaning = catalogue_.vocabulary.meaning_in(name, weakest)) return meaning;
    }
    return std::nullopt;
  }

  std::optional<WordMeaning> meaning_for(const Node& node, uint32_t material, const NameList& part_names) const {
    if (node.rule.surface) return WordMeaning{catalogue_.named(*node.rule.surface)};
    if (const std::optional<uint32_t> given = materials_[material].surface ? materials_[material].surface : flag_)
      return WordMeaning{*given};

    // A part's name speaks of its main material. The others are better known by their own names and textures.
    const bool is_main = material == node.main.material;
    const NameList none, own_name{node.name}, material_name{materials_[material].source.name};
    const NameList& textures = textures_[material];
    for (const NameList* names : {is_main ? &own_name : &none, &textures, &part_names}) {
      if (const auto meaning = word_in(*names, WordRank::form)) return meaning;
    }
    // A word such as `crate` waits until every name has had its say: it may be `metal_props.glb`.
    for (const NameList* names : {is_main ? &none : &material_name, &part_names, &material_name, &textures}) {
      if (const auto meaning = word_in(*names, WordRank::object)) return meaning;
    }
    return std::nullopt;
  }

  uint32_t surface_of(const std::optional<WordMeaning>& meaning, const PartRule& rule) {
    if (!meaning) return catalogue_.adjusted(fallback_, rule);
    const bool is_solid = rule.hollow.value_or(settings_.hollow.value_or(WallThickness{})) == WallThickness{};
    if (!meaning->is_casing || !is_solid || rule.density) return catalogue_.adjusted(meaning->surface, rule);
    PartRule lighter = rule;
    lighter.density = kCasingDensityShare * catalogue_.surfaces[meaning->surface].values.density;
    return catalogue_.adjusted(meaning->surface, lighter);
  }

  std::span<PlannedMaterial> materials_;
  const Settings& settings_;
  const std::string& model_name_;
  SurfaceCatalogue& catalogue_;
  std::vector<NameList> textures_;  ///< For each material.
  std::optional<uint32_t> flag_;
  uint32_t fallback_ = kDefaultSurface;
};

}  // namespace

void choose_surfaces(std::span<Node> nodes, std::span<const Mesh> meshes, const Scene& scene, Plan& plan,
                     const Settings& settings, const std::string& model_name, Diagnostics& diagnostics) {
  SurfaceChooser chooser(plan, settings, model_name);
  std::vector<std::string> unknown;
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (!chooser.choose(nodes[i], meshes[i], scene.parts[nodes[i].source].lineage)) unknown.push_back(nodes[i].path);
  }
  if (unknown.empty()) return;
  const std::string text = "the surface of " + name_list(unknown) + " is \"" +
                           settings.preset_surface.value_or("default") +
                           "\", since no name says what it is made of; --surface sets it";
  if (settings.preset_surface) return diagnostics.note("preset-surface", text);
  diagnostics.note("default-surface", text);
}

}  // namespace rubble
