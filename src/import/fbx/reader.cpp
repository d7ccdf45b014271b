#include "import/fbx/reader.h"

#include <algorithm>
#include <bit>
#include <set>

#include "import/fbx/geometry.h"
#include "import/fbx/materials.h"
#include "import/fbx/placement.h"
#include "import/reading/limits.h"
#include "import/reading/text.h"
#include "import/reading/vertices.h"

namespace rubble::import {
namespace {

bool is_lod_group(const FbxObject& node) {
  const auto says_so = [](const FbxObject* object) { return object->type == "LodGroup"; };
  return says_so(&node) || std::ranges::any_of(node.sources_of("NodeAttribute"), says_so);
}

bool is_curve(const FbxObject& geometry) { return geometry.type == "Line" || geometry.type == "NurbsCurve"; }

/// Whether its maker saw it subdivided.
bool is_cage(const FbxObject& geometry) {
  const auto number = [&](const char* name) { return geometry.record.child(name).value().integer(); };
  return number("Smoothness") > 0 && (number("PreviewDivisionLevels") > 0 || number("RenderDivisionLevels") > 0);
}

class FbxSceneReader {
 public:
  FbxSceneReader(std::string_view bytes, Reading& reading)
      : document_(bytes), reading_(reading), unpacking_(reading.files, bytes.size()) {}

  void read() {
    for (const FbxObject& object : document_.objects()) survey(object);
    reading_.skipped.animations = document_.animation_count();
    reading_.to_y_up = fbx_axes(document_.settings());
    const FbxPlacement scene = place_fbx_scene(document_.settings());
    for (const FbxObject* node : document_.top_nodes()) place(*node, scene, 1);
    for (const FbxObject* node : document_.top_nodes()) visit(*node, {scene});
    report();
    FbxTextures textures(document_, reading_);
    const FbxWriter writer = document_.writer();
    reading_.add_materials(materials_.size(), [&](uint32_t index) {
      const auto& [use, uv_names] = materials_[index];
      return to_gltf_material(read_fbx_material(use, uv_names, writer, textures), reading_);
    });
  }

 private:
  /// What a node has from those above it.
  struct Inherited {
    FbxPlacement placement;
    uint32_t part = kNone;
    uint64_t depth = 0;
    bool hidden = false;
    bool in_lower_level = false;
    bool is_level = false;  ///< Its LOD group switches it on and off, so its own visibility means nothing.
  };

  /// All that makes one node's mesh differ from another's.
  struct MeshRecipe {
    FbxObjects geometries, materials, textures;
    const FbxObject* skinned_node = nullptr;  ///< The node, if it has a skin of its own.
    std::array<uint64_t, 3> shift{};          ///< Its bits, which can be ordered even where they are no number.

    auto operator<=>(const MeshRecipe&) const = default;  // NOLINT(modernize-use-nullptr): it compares with 0
  };

  /// A skin needs its bones placed, wherever in the scene they are.
  void place(const FbxObject& node, const FbxPlacement& parent, uint64_t depth) {
    check_limit(depth, kMostNodeDepth, "levels of nodes");
    if (placements_.contains(&node)) return;
    const FbxPlacement& own = placements_[&node] = place_fbx_node(node.properties(), parent);
    for (const FbxObject* geometry : node.sources_of("Geometry")) first_users_.try_emplace(geometry, &node);
    for (const FbxObject* child : node.sources_of("Model")) place(*child, own, depth + 1);
  }

  void survey(const FbxObject& object) {
    Skipped& skipped = reading_.skipped;
    if (object.kind == "NodeAttribute" && object.type == "Camera") ++skipped.cameras;
    if (object.kind == "NodeAttribute" && object.type == "Light") ++skipped.lights;
    if (object.kind == "Geometry" && is_curve(object)) ++skipped.curves;
    if (object.type == "DisplayLayer" && object.properties().number("show") == 0) {
      for (const FbxObject* node : object.sources_of("Model")) in_hidden_layer_.insert(node);
    }
  }

  void visit(const FbxObject& node, const Inherited& above) {
    reading_.enter_node(above.depth + 1);
    visited_.insert(&node);
    const FbxProperties properties = node.properties();
    Inherited own{place_fbx_node(properties, above.placement), above.part, above.depth + 1};
    own.in_lower_level = above.in_lower_level;
    own.hidden = (above.hidden && properties.number("visibility inheritance") != 0) ||
                 in_hidden_layer_.contains(&node) ||
                 (!above.is_level && (properties.number("visibility") == 0 || properties.number("show") == 0));

    const FbxObjects geometries = node.sources_of("Geometry");
    std::string name = node.name;
    if (is_made_up(name)) name = geometries.empty() ? "" : reading_.name_for_unnamed(lineage_, above.part);
    if (!name.empty()) lineage_.push_back(name);
    if (!geometries.empty()) {
      add_part(node, geometries, own);
    } else if (node.type == "Mesh" && node.sources_of("Model").empty()) {
      faceless_.push_back(node.name);
    }
    own.is_level = is_lod_group(node);
    const FbxObjects children = node.sources_of("Model");
    if (own.is_level && children.size() > 1) lod_groups_.push_back(node.name);
    for (const FbxObject* child : children) {
      visit(*child, own);
      own.in_lower_level = own.in_lower_level || own.is_level;
    }
    if (!name.empty()) lineage_.pop_back();
  }

  void add_part(const FbxObject& node, const FbxObjects& geometries, Inherited& own) {
    // The part's origin moves to its pivot, and its mesh the other way.
    Transform world = own.placement.mesh;
    Vec3 shift{};
    if (const std::optional<Transform> inverse = inverse_of(world);
        inverse && world.translation != own.placement.pivot) {
      shift = inverse->linear * (world.translation - own.placement.pivot);
      world.translation = own.placement.pivot;
    }
    MeshRecipe recipe{{},
                      node.sources_of("Material"),
                      {},
                      skin_of(node) != nullptr ? &node : nullptr,
                      std::bit_cast<std::array<uint64_t, 3>>(shift)};
    const bool hidden = own.hidden || own.in_lower_level;
    for (const FbxObject* geometry : geometries) {
      if (geometry->type == "Mesh") {
        recipe.geometries.push_back(geometry);
      } else if (!is_curve(*geometry)) {
        (hidden ? hidden_surfaces_ : surfaces_).push_back(lineage_.back());
      }
    }
    if (recipe.geometries.empty()) return;
    if (recipe.materials.empty()) recipe.materials = recipe.geometries.front()->sources_of("Material");
    for (const auto& [source, property] : node.sources) {
      if (property.empty() && source->kind.ends_with("Texture")) recipe.textures.push_back(source);
    }
    const auto [known, is_new] = meshes_.try_emplace(recipe, kNone);
    if (is_new) {
      Mesh mesh;
      for (const FbxObject* geometry : recipe.geometries) append_geometry(mesh, *geometry, recipe);
      for (Vec3& position : mesh.positions) position += shift;
      known->second = reading_.add_mesh(std::move(mesh));
    }
    if (known->second == kNone) {
      faceless_.push_back(lineage_.back());
    } else {
      own.part = reading_.add_part({lineage_, own.part, known->second, world, hidden});
    }
  }

  /// Instances of a skinned geometry repeat the shape that its first node has.
  std::optional<FbxSkin> skin_for(const FbxObject& geometry, const FbxObject* skinned_node) const {
    const FbxObject* skin = skin_of(skinned_node != nullptr ? *skinned_node : geometry);
    if (skin == nullptr) return std::nullopt;
    return FbxSkin(*skin, placements_.at(skinned_node != nullptr ? skinned_node : first_users_.at(&geometry)),
                   placements_);
  }

  void append_geometry(Mesh& mesh, const FbxObject& geometry, const MeshRecipe& recipe) {
    const bool is_first_use = visited_.insert(&geometry).second;
    FbxGeometry read =
        read_fbx_geometry(geometry, skin_for(geometry, recipe.skinned_node), unpacking_, reading_.skipped);
    if (is_first_use && is_cage(geometry)) cages_.push_back(lineage_.back());
    for (const std::string& layer : read.damaged) {
      if (is_first_use) damaged_[layer].push_back(lineage_.back());
    }
    const auto picked = [](const FbxObjects& objects, int32_t index) {
      return static_cast<uint32_t>(index) < objects.size() ? objects[index] : nullptr;
    };
    for (auto& [look, primitive] : read.primitives) {
      if (primitive.triangles.empty()) continue;
      FbxMaterialUse use{picked(recipe.materials, look.slot)};
      for (size_t layer = 0; layer < look.textures.size(); ++layer) {
        if (const FbxObject* texture = picked(recipe.textures, look.textures[layer])) {
          use.face_textures.emplace_back(read.textured_properties[layer], texture);
        }
      }
      append_submesh(mesh, std::move(primitive), number_of(use, read.uv_names));
    }
  }

  uint32_t number_of(const FbxMaterialUse& use, const std::vector<std::string>& uv_names) {
    if (use == FbxMaterialUse{}) return kNone;
    const auto [known, is_new] = material_numbers_.try_emplace(use, materials_.size());
    if (is_new) materials_.emplace_back(use, uv_names);
    return known->second;
  }

  void report() {
    std::vector<std::string> unplaced;
    for (const FbxObject& object : document_.objects()) {
      if (visited_.contains(&object)) continue;
      if (object.kind == "Model") refuse("the file is damaged: a node is its own ancestor");
      if (object.kind == "Geometry" && object.type == "Mesh") unplaced.push_back(object.name);
    }
    Diagnostics& say = reading_.diagnostics;
    if (!surfaces_.empty()) {
      say.warn("nurbs-skipped", "the NURBS or other free-form surfaces of " + quoted_names(surfaces_) +
                                    " cannot be read; convert them to polygons");
    }
    if (!hidden_surfaces_.empty()) {
      say.note("not-fractured", "skipped the hidden free-form surfaces of " + quoted_names(hidden_surfaces_));
    }
    for (const auto& [layer, names] : damaged_) {
      say.warn("attribute-damaged",
               "the " + layer + " of " + quoted_names(names) + " do not fit the faces; export it again");
    }
    if (!faceless_.empty())
      say.note("skipped-empty", "skipped " + quoted_names(faceless_) + ": the file gives it no faces");
    if (!unplaced.empty())
      say.note("not-fractured", "skipped the mesh " + quoted_names(unplaced) + ": no node uses it");
    if (!lod_groups_.empty()) {
      say.note("skipped-lod", "the lower levels of the LOD group " + quoted_names(lod_groups_) + " count as hidden");
    }
    if (!cages_.empty()) {
      say.note("not-subdivided", "only the cage of " + quoted_names(cages_) +
                                     " was read; apply the subdivision before exporting to keep the smooth shape");
    }
  }

  const FbxDocument document_;
  Reading& reading_;
  Unpacking unpacking_;
  FbxPlacements placements_;
  std::map<const FbxObject*, const FbxObject*> first_users_;  ///< The first node of each geometry.
  std::vector<std::string> lineage_;
  std::set<const FbxObject*> in_hidden_layer_, visited_;
  std::map<MeshRecipe, uint32_t> meshes_;
  std::map<FbxMaterialUse, uint32_t> material_numbers_;
  std::vector<std::pair<FbxMaterialUse, std::vector<std::string>>> materials_;  ///< With a user's UV sets.
  std::vector<std::string> surfaces_, hidden_surfaces_, faceless_, lod_groups_, cages_;
  std::map<std::string, std::vector<std::string>> damaged_;
};

}  // namespace

void read_fbx(std::string bytes, Reading& reading) {
  if (!bytes.starts_with(kFbxSignature)) bytes = decode_text(std::move(bytes));
  reading.states_up_axis = true;
  FbxSceneReader(bytes, reading).read();
}

}  // namespace rubble::import
