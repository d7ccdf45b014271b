#include "materials/interiors.h"

#include <map>
#include <set>

#include "materials/image_file.h"

namespace rubble {
namespace {

std::vector<CutSurface> list_cut_surfaces(const Fracture& fracture) {
  std::set<std::pair<uint32_t, uint32_t>> found;
  for (const Chunk& chunk : fracture.chunks) {
    for (const Submesh& submesh : chunk.mesh.submeshes) {
      if (submesh.role == FaceRole::cut || submesh.role == FaceRole::lining)
        found.emplace(chunk.node, submesh.material);
    }
  }
  std::vector<CutSurface> surfaces;
  surfaces.reserve(found.size());
  for (const auto& [node, material] : found) surfaces.push_back({node, material});
  return surfaces;
}

class InteriorDesigner {
 public:
  InteriorDesigner(Plan& plan, const Settings& settings, MaterialList& materials)
      : plan_(plan), settings_(settings), materials_(materials) {
    for (const PlannedMaterial& material : plan.materials) colours_.push_back(read_base_colour(material.source.gltf));
  }

  /// Samples the outsides where the configuration leaves the colour open, and sets each material's level from them.
  void sample(std::span<CutSurface> surfaces, const Fracture& fracture) {
    std::vector<CutSurface*> open;
    for (CutSurface& surface : surfaces) {
      if (follows_outside(look_of(surface))) open.push_back(&surface);
    }
    find_solid_colours(open, colours_, plan_, fracture);
    std::map<uint32_t, std::vector<SolidColour>> solids;
    for (const CutSurface* surface : open) {
      std::vector<SolidColour>& list = solids[surface->material];
      list.insert(list.end(), surface->solids.begin(), surface->solids.end());
      if (surface->solids.empty()) list.push_back({.volume = surface->plain_volume});
    }
    for (const auto& [material, list] : solids) levels_[material] = choose_tint_level(list);
  }

  Interior design(CutSurface faces) {
    const InteriorLook look = look_of(faces);
    Interior interior{.row = material_row(faces, look), .uv_scale = look.uv_scale.value_or(1)};
    const TintLevel& tint = levels_[faces.material];
    if (follows_outside(look) && tint.varies) interior.tint_level = tint.level;
    interior.faces = std::move(faces);
    return interior;
  }

 private:
  InteriorLook look_of(const CutSurface& faces) const {
    return interior_look(settings_, plan_.nodes[faces.node], plan_.materials[faces.material]);
  }

  bool follows_outside(const InteriorLook& look) const {
    return !look.colour && !look.texture && (!look.material || materials_.source_named(*look.material) == kNone);
  }

  Float4 colour_of(uint32_t material, const InteriorLook& look) {
    if (!follows_outside(look)) return look.colour.value_or(Float4{1, 1, 1, 1});
    Float4 colour = colours_[material].factor;
    for (int channel = 0; channel < 4; ++channel) colour[channel] *= levels_[material].level[channel];
    if (!colours_[material].blends) colour[3] = 1;
    return colour;
  }

  uint32_t texture_from(const std::filesystem::path& file) {
    const auto [entry, is_new] = textures_.try_emplace(file, plan_.textures.size());
    if (is_new) {
      plan_.textures.push_back({.image = static_cast<uint32_t>(plan_.images.size())});
      plan_.images.push_back(read_interior_image(file));
    }
    return entry->second;
  }

  uint32_t material_row(const CutSurface& faces, const InteriorLook& look) {
    const Node& node = plan_.nodes[faces.node];
    const PlannedMaterial& outer = plan_.materials[faces.material];
    uint32_t surface = node.surface_of(faces.material);
    if (outer.rule.is_interior.value_or(false)) return materials_.outer(faces.material, surface);
    if (const uint32_t named = look.material ? materials_.source_named(*look.material) : kNone;
        named != kNone && !node.rule.surface) {
      surface = plan_.materials[named].surface.value_or(surface);
    }
    const uint32_t texture = look.texture ? texture_from(*look.texture) : kNone;
    const auto [entry, is_new] = rows_.try_emplace({faces.material, surface, look.material, look.colour, texture});
    if (!is_new) return entry->second;

    const std::string& substance = plan_.catalogue.surfaces[surface].name;
    const std::string gltf = cut_material(
        outer.source.gltf,
        {colour_of(faces.material, look), texture, substance == "metal", substance == "glass" || substance == "ice"});
    return entry->second = look.material
                               ? materials_.borrowed(*look.material, gltf, surface)
                               : materials_.interior(derived_name(outer.source.name, "Interior"), gltf, surface);
  }

  /// The source material, the surface, and the configured material, colour and texture.
  using LookKey = std::tuple<uint32_t, uint32_t, std::optional<std::string>, std::optional<Float4>, uint32_t>;

  Plan& plan_;
  const Settings& settings_;
  MaterialList& materials_;
  std::vector<BaseColour> colours_;
  std::map<uint32_t, TintLevel> levels_;
  std::map<LookKey, uint32_t> rows_;
  std::map<std::filesystem::path, uint32_t> textures_;
};

}  // namespace

std::vector<Interior> design_interiors(Plan& plan, const Fracture& fracture, const Settings& settings,
                                       MaterialList& materials) {
  std::vector<CutSurface> surfaces = list_cut_surfaces(fracture);
  InteriorDesigner designer(plan, settings, materials);
  designer.sample(surfaces, fracture);
  std::vector<Interior> interiors;
  interiors.reserve(surfaces.size());
  for (CutSurface& surface : surfaces) interiors.push_back(designer.design(std::move(surface)));
  return interiors;
}

}  // namespace rubble
