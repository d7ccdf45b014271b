#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "import/3mf/package.h"
#include "import/reading/classic_material.h"

namespace rubble::import {

/// How one triangle looks.
struct TriangleLook {
  uint32_t material = kNone;
  std::optional<std::array<Float4, 3>> colours;  ///< Linear.
  std::optional<std::array<Float2, 3>> uvs;
};

/// Turns a package's base materials, colours, textures and layers of them into glTF's terms.
class PackageMaterials {
 public:
  PackageMaterials(Package& package, Reading& reading) : package_(package), reading_(reading) {}

  TriangleLook look_of(const PackageModel& model, const pugi::xml_node& object, const pugi::xml_node& triangle);

  /// Call once the meshes are in.
  void add_to_scene();

 private:
  using Rows = std::array<uint32_t, 3>;

  /// The rows that a triangle's corners pick from.
  struct Group {
    enum class Kind { unread, materials, colours, uvs, layers };

    Kind kind = Kind::unread;
    pugi::xml_node resource;
    std::vector<pugi::xml_node> rows;
    pugi::xml_node texture;

    /// Empty if there is no such row.
    pugi::xml_node row(uint32_t index) const { return index < rows.size() ? rows[index] : pugi::xml_node(); }
  };

  /// What a material is made from.
  struct Recipe {
    pugi::xml_node first_layer;  ///< The `base` or `texture2d` that names it.
    bool is_covered = false;     ///< The colour of a base material is in the layers above it.
    pugi::xml_node texture;
    std::optional<Float4> backdrop;  ///< What shows through the texture's clear pixels.

    bool operator<(const Recipe& other) const;
  };

  /// The layers so far. The triangle's colour is `colours` times the recipe's texture.
  struct Stack {
    Recipe recipe;
    std::array<Float4, 3> colours;
    std::array<Float2, 3> uvs{};
  };

  struct Picture {
    std::optional<uint32_t> image;
    std::optional<bool> is_opaque;  ///< Worked out only for a layer over another.
  };

  const Group& group(const PackageModel& model, std::string_view id);
  static Stack stack_of(const Group& group, const Rows& rows);
  Stack stack_of_layers(const PackageModel& model, const Group& layers, const Rows& rows);
  void lay_colours(Stack& stack, const Stack& layer, bool multiplies);
  void lay_texture(Stack& stack, const Stack& layer, bool multiplies);
  uint32_t number_of(const Recipe& recipe);
  Picture& picture(const pugi::xml_node& texture);
  bool is_opaque(const pugi::xml_node& texture);
  std::optional<TextureUse> colour_map(const Recipe& recipe);

  Package& package_;
  Reading& reading_;
  std::map<pugi::xml_node, Group> groups_;
  std::map<pugi::xml_node, Picture> pictures_;
  std::map<Recipe, uint32_t> numbers_;
  std::vector<Recipe> recipes_;
  std::set<Float4> backdrops_;
  bool lost_layer_ = false;
};

}  // namespace rubble::import
