#include "import/fbx/reader.h"

#include <algorithm>
#include <bit>
#include <set>

#include "import/fbx/geometry.h"
#include "import/fbx/materials.h"
#include "import/fbx/placement.h"
#include "import/reading/text.h"
#include "import/reading/vertices.h"

namespace rubble::import {
namespace {

using FbxObjects = std::vector<const FbxObject*>;

bool is_lod_group(const FbxObject& node) {
  const auto says_so = [](const FbxObject* object) { return object->type() == "LodGroup"; };
  return says_so(&node) || std::ranges::any_of(node.sources_of("NodeAttribute"), says_so);
}

/// Most files have a take, with nothing in it.
bool has_curves(const FbxObject& take) {
  for (const FbxObject* layer : take.sources_of("AnimationLayer")) {
    for (const FbxObject* track : layer->sources_of("AnimationCurveNode")) {
      if (!track->sources.empty()) return true;
    }
  }
  return false;
}

/// Whether its maker saw it subdivided.
bool is_cage(const FbxObject& geometry) {
  const auto number = [&](const char* name) { return geometry.record.child(name).value().integer(); };
  return number("Smoothness") > 0 && (number("PreviewDivisionLevels") > 0 || number("RenderDivisionLevels") > 0);
}

class FbxSceneReader {
 public:
  FbxSceneReader(const FbxDocument& document, Reading& reading) : document_(document), reading_(reading) {}

  void read() {
    for (const FbxObject& object : document_.objects()) survey(object);
    const FbxPlacement scene = place_fbx_scene(document_.settings());
    for (const FbxObject* node : document_.top_nodes()) visit(*node, {scene});
    report();
    FbxTextures textures(document_, reading_);
    const FbxWriter writer = document_.writer();
    reading_.add_materials(materials_.size(), [&](uint32_t index) {
      const auto& [material, uv_names] = materials_[index];
      return to_gltf_material(read_fbx_material(*material, uv_names, writer, textures), reading_);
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

  void survey(const FbxObject& object) {
    const std::string_view kind = object.kind();
    const std::string_view type = object.type();
    Skipped& skipped = reading_.skipped;
    if (kind == "NodeAttribute" && type == "Camera") ++skipped.cameras;
    if (kind == "NodeAttribute" && type == "Light") ++skipped.lights;
    if (kind == "Geometry" && (type == "Line" || type == "NurbsCurve")) ++skipped.curves;
    if (kind == "AnimationStack" && has_curves(object)) ++skipped.animations;
    if (type == "DisplayLayer" && object.properties().number("show") == 0) {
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
    } else if (node.type() == "Mesh" && node.sources_of("Model").empty()) {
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
    if (const double volume = determinant(world.linear); volume != 0 && world.translation != own.placement.pivot) {
      shift = transposed(cofactors(world.linear)) * (world.translation - own.placement.pivot) / volume;
      world.translation = own.placement.pivot;
    }
    const FbxObjects slots = node.sources_of("Material");
    const auto [known, is_new] =
        meshes_.try_emplace({geometries, slots, std::bit_cast<std::array<uint64_t, 3>>(shift)}, kNone);
    if (is_new) {
      Mesh mesh;
      for (const FbxObject* geometry : geometries) append_geometry(mesh, *geometry, slots);
      for (Vec3& position : mesh.positions) position += shift;
      known->second = reading_.add_mesh(std::move(mesh));
    }
    if (known->second != kNone) {
      own.part = reading_.add_part({lineage_, own.part, known->second, world, own.hidden || own.in_lower_level});
    } else if (geometries.front()->type() == "Mesh") {
      faceless_.push_back(lineage_.back());
    }
  }

  void append_geometry(Mesh& mesh, const FbxObject& geometry, const FbxObjects& slots) {
    const bool is_first_use = visited_.insert(&geometry).second;
    if (geometry.type() != "Mesh") {
      if (geometry.type() != "Line" && geometry.type() != "NurbsCurve") surfaces_.push_back(lineage_.back());
      return;
    }
    FbxGeometry read = read_fbx_geometry(geometry, reading_);
    if (is_first_use && is_cage(geometry)) cages_.push_back(lineage_.back());
    for (const std::string& layer : read.damaged) {
      if (is_first_use) damaged_[layer].push_back(lineage_.back());
    }
    for (auto& [slot, primitive] : read.primitives) {
      const bool has_material = static_cast<uint32_t>(slot) < slots.size() && !primitive.triangles.empty();
      append_submesh(mesh, std::move(primitive), has_material ? number_of(*slots[slot], read.uv_names) : kNone);
    }
  }

  uint32_t number_of(const FbxObject& material, const std::vector<std::string>& uv_names) {
    const auto [known, is_new] = material_numbers_.try_emplace(&material, materials_.size());
    if (is_new) materials_.emplace_back(&material, uv_names);
    return known->second;
  }

  void report() {
    std::vector<std::string> unplaced;
    for (const FbxObject& object : document_.objects()) {
      if (visited_.contains(&object)) continue;
      if (object.kind() == "Model") refuse("the file is damaged: a node is its own ancestor");
      if (object.kind() == "Geometry" && object.type() == "Mesh") unplaced.push_back(object.name);
    }
    Diagnostics& say = reading_.diagnostics;
    if (!surfaces_.empty()) {
      say.warn("nurbs-skipped", "skipped " + quoted_names(surfaces_) +
                                    ": convert NURBS and other such surfaces to polygons to keep them");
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

  const FbxDocument& document_;
  Reading& reading_;
  std::vector<std::string> lineage_;
  std::set<const FbxObject*> in_hidden_layer_, visited_;
  std::map<std::tuple<FbxObjects, FbxObjects, std::array<uint64_t, 3>>, uint32_t> meshes_;
  std::map<const FbxObject*, uint32_t> material_numbers_;
  std::vector<std::pair<const FbxObject*, std::vector<std::string>>> materials_;  ///< With a user's UV sets.
  std::vector<std::string> surfaces_, faceless_, lod_groups_, cages_;
  std::map<std::string, std::vector<std::string>> damaged_;
};

}  // namespace

void read_fbx(std::string bytes, Reading& reading) {
  if (!bytes.starts_with(kFbxSignature)) bytes = decode_text(std::move(bytes));
  reading.states_up_axis = true;
  FbxSceneReader(FbxDocument(bytes), reading).read();
}

}  // namespace rubble::import
