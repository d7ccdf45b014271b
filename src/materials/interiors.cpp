#include "materials/interiors.h"

#include <map>

#include "colours/main_colour.h"
#include "colours/shades.h"
#include "materials/inner_colour.h"
#include "materials/interior_textures.h"
#include "materials/solid_colours.h"

namespace rubble {
namespace {

/// A built-in texture spans this share of the model's diagonal, within these lengths in metres. So it shows on the leg
/// of a chair, and is alike along a street.
constexpr double kTileShare = 0.15, kLeastTile = 0.15, kMostTile = 0.6;
/// The lining is one wide face, on which a tile that small would be seen to repeat.
constexpr double kLiningTiles = 2;

/// The UVs that the material's own transform takes to the rectangle of its image.
AtlasRegion region_of(const Float4& rectangle, const BaseColour& base) {
  const auto& [along_u, along_v, offset] = base.uv_transform;
  const double area = cross(along_u, along_v);
  const auto undone = [&](const Vec2& v) {
    return area == 0 ? v : Vec2{cross(v, base.uv_transform[1]), cross(base.uv_transform[0], v)} * (1 / area);
  };
  const auto [left, top, right, bottom] = rectangle;
  return {undone(Vec2{left, top} - offset), undone({right - left, 0}), undone({0, bottom - top})};
}

/// What decides a face's interior.
struct FaceKind {
  uint32_t node, material;
  FaceRole role;
  size_t shade;

  bool operator<(const FaceKind& other) const {
    return std::tie(node, material, role, shade) < std::tie(other.node, other.material, other.role, other.shade);
  }
};

class InteriorDesigner : InteriorContext {
 public:
  explicit InteriorDesigner(const InteriorContext& context) : InteriorContext(context), textures_(context.plan) {}

  /// Samples the outsides where the configuration leaves the colour open, and chooses each material's shades.
  void sample(CutSurfaces& surfaces, const Fracture& fracture) {
    std::erase_if(surfaces,
                  [&](const auto& entry) { return !follows_outside(look_of(entry.first[0], entry.first[1])); });
    find_solid_colours(surfaces, colours, plan, fracture, read_texels, diagnostics);
    std::map<uint32_t, std::vector<ColouredArea>> areas;
    for (const auto& [use, solids] : surfaces) {
      for (const auto& [number, solid] : solids) {
        if (solid.colour) areas[use[1]].push_back({*solid.colour, solid.area});
      }
    }
    for (const auto& [material, list] : areas) shades_[material] = choose_shades(list);
    for (auto& [use, solids] : surfaces) {
      for (auto& [number, solid] : solids)
        solid.shade = solid.colour ? nearest_shade(shades_[use[1]], *solid.colour) : 0;
    }
  }

  Interior design(const FaceKind& kind) {
    const InteriorLook look = look_of(kind.node, kind.material);
    const Node& node = plan.nodes[kind.node];
    const PlannedMaterial& outer = plan.materials[kind.material];
    uint32_t surface = node.surface_of(kind.material);
    Interior interior{.uv_scale = look.uv_scale.value_or(1)};
    if (look.atlas) interior.atlas = region_of(*look.atlas, colours[kind.material]);
    if (look.atlas || outer.rule.is_interior.value_or(false)) {
      interior.row = materials.outer(kind.material, surface);
      interior.has_normal_map = look.atlas && colours[kind.material].normal_map != kNone;
      return interior;
    }

    const uint32_t named = look.material ? materials.source_named(*look.material) : kNone;
    if (named != kNone && !node.rule.surface) surface = plan.materials[named].surface.value_or(surface);
    const CutLook cut = cut_look(kind, look, plan.catalogue.surfaces[surface].name, named == kNone);
    const uint32_t earlier = look.material ? kNone : earlier_interior(kind, look, cut);
    interior.has_normal_map = (earlier == kNone ? cut.normal_map : colours[earlier].normal_map) != kNone;
    if (interior.has_normal_map && !look.uv_scale) {
      const double tile = std::clamp(kTileShare * diagonal, kLeastTile, kMostTile);
      interior.uv_scale = 1 / (kind.role == FaceRole::lining ? kLiningTiles * tile : tile);
    }
    if (earlier != kNone) {
      interior.row = materials.outer(earlier, surface);
      return interior;
    }
    const auto [entry, is_new] =
        rows_.try_emplace({kind.material, surface, kind.role, look.material, cut.colour, cut.texture});
    if (is_new) {
      const std::string gltf = cut_material(outer.source.gltf, cut);
      const std::string name = derived_name(materials.earlier().family_of(kind.material),
                                            kind.role == FaceRole::lining ? "Lining" : "Interior");
      entry->second =
          look.material ? materials.borrowed(*look.material, gltf, surface) : materials.interior(name, gltf, surface);
    }
    interior.row = entry->second;
    return interior;
  }

  void draw_textures() { textures_.draw(); }

 private:
  InteriorLook look_of(uint32_t node, uint32_t material) const {
    return interior_look(settings, plan.nodes[node], plan.materials[material]);
  }

  bool follows_outside(const InteriorLook& look) const {
    return !look.colour && !look.texture && !look.atlas &&
           (!look.material || materials.source_named(*look.material) == kNone);
  }

  Float4 outside_colour(const FaceKind& kind) {
    const std::vector<Float4>& shades = shades_[kind.material];
    Float4 colour = colours[kind.material].factor;
    for (int channel = 0; channel < 4 && !shades.empty(); ++channel) colour[channel] *= shades[kind.shade][channel];
    if (!colours[kind.material].blends) colour[3] = 1;
    return colour;
  }

  /// A barrel's name says wood, but the grey that its atlas gives to the hoops is not.
  Substance substance_for(const FaceKind& kind, const std::string& surface) {
    const Substance substance = substance_of(surface);
    const bool is_named = plan.materials[kind.material].surface || plan.nodes[kind.node].rule.surface;
    const std::vector<Float4>& shades = shades_[kind.material];
    if (substance != Substance::wood || is_named || std::ranges::none_of(shades, is_warm)) return substance;
    return is_warm(shades[kind.shade]) ? substance : Substance::plain;
  }

  CutLook cut_look(const FaceKind& kind, const InteriorLook& look, const std::string& surface, bool is_drawn) {
    CutLook cut{.colour = follows_outside(look) ? outside_colour(kind) : look.colour.value_or(Float4{1, 1, 1, 1}),
                .texture = look.texture ? textures_.from_file(*look.texture) : kNone,
                .metal = surface == "metal",
                .glossy = surface == "glass" || surface == "ice"};
    if (cut.glossy || cut.colour[3] < 1) return cut;
    const bool textured = look.textured.value_or(false) && !look.texture && is_drawn;
    const Substance substance = substance_for(kind, surface);
    if (textured && !look.colour) cut.colour = broken_colour(cut.colour, substance);
    if (kind.role == FaceRole::lining) cut.colour = lining_colour(cut.colour);
    if (textured) {
      const InteriorTextures::Maps maps = textures_.of(substance);
      cut.colour = factor_for_texture(cut.colour);
      cut.texture = maps.colour;
      cut.normal_map = maps.normal;
    }
    return cut;
  }

  /// Whether a source material has what the configuration asks of cut faces.
  bool has_look(const BaseColour& has, const InteriorLook& look, const CutLook& cut) const {
    constexpr double kSameColour = 0.01;
    if (!follows_outside(look) && colour_difference(has.factor, cut.colour) > kSameColour) return false;
    if (look.texture) {
      const auto file_of = [&](uint32_t texture) -> const auto& {
        return plan.images[plan.textures[texture].image].bytes;
      };
      return has.texture != kNone && file_of(has.texture) == file_of(cut.texture);
    }
    return (follows_outside(look) && !look.textured) || (has.texture == kNone) == (cut.texture == kNone);
  }

  /// The one that an earlier break made for such faces, or kNone.
  uint32_t earlier_interior(const FaceKind& kind, const InteriorLook& look, const CutLook& cut) const {
    const auto difference = [&](uint32_t material) {
      return material == kind.material ? 0 : colour_difference(colours[material].factor, cut.colour);
    };
    uint32_t nearest = kNone;
    for (const uint32_t material : materials.earlier().made_for(kind.material, kind.role)) {
      if (has_look(colours[material], look, cut) && (nearest == kNone || difference(material) < difference(nearest)))
        nearest = material;
    }
    return nearest;
  }

  /// The source material, the surface, the role, the configured material, and the colour and texture.
  using LookKey = std::tuple<uint32_t, uint32_t, FaceRole, std::optional<std::string>, Float4, uint32_t>;

  InteriorTextures textures_;
  std::map<uint32_t, std::vector<Float4>> shades_;  ///< By source material, without its factor.
  std::map<LookKey, uint32_t> rows_;
};

/// Calls `visit(node, run)` for each run of a chunk's faces that have one role, material and solid.
template <class Visit>
void for_each_alike(const Fracture& fracture, std::span<std::vector<InnerFace>> faces, const Visit& visit) {
  const auto differ = [](const InnerFace& a, const InnerFace& b) {
    return a.solid != b.solid || a.run.material != b.run.material || a.run.role != b.run.role;
  };
  for (size_t chunk = 0; chunk < faces.size(); ++chunk) {
    for (std::span rest(faces[chunk]); !rest.empty();) {
      const size_t count = std::min<size_t>(std::ranges::adjacent_find(rest, differ) - rest.begin() + 1, rest.size());
      visit(fracture.chunks[chunk].node, rest.first(count));
      rest = rest.subspan(count);
    }
  }
}

}  // namespace

std::vector<Interior> design_interiors(const InteriorContext& context, const Fracture& fracture,
                                       std::span<std::vector<InnerFace>> faces) {
  CutSurfaces surfaces;
  for_each_alike(fracture, faces, [&](uint32_t node, std::span<InnerFace> run) {
    CutSolid& solid = surfaces[{node, run[0].run.material}][run[0].solid];
    for (const InnerFace& face : run) solid.area += face.area;
  });
  InteriorDesigner designer(context);
  designer.sample(surfaces, fracture);

  std::map<FaceKind, std::vector<std::span<InnerFace>>> kinds;
  for_each_alike(fracture, faces, [&](uint32_t node, std::span<InnerFace> run) {
    const Submesh& first = run[0].run;
    kinds[{node, first.material, first.role, surfaces[{node, first.material}][run[0].solid].shade}].push_back(run);
  });
  std::vector<Interior> interiors;
  for (const auto& [kind, runs] : kinds) {
    for (const std::span<InnerFace> run : runs) {
      for (InnerFace& face : run) face.interior = static_cast<uint32_t>(interiors.size());
    }
    interiors.push_back(designer.design(kind));
  }
  designer.draw_textures();
  return interiors;
}

}  // namespace rubble
