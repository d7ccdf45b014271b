#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "geometry/choices.h"
#include "geometry/mesh.h"

namespace rubble {

enum class MassMode {
  automatic,  ///< `tag` for a model that has a mass from a tag or a rule, and otherwise `density`.
  tag,
  volume,
  density,
};
enum class Anchor { base, none, all };
enum class TextureMode { embed, reference, shared };
enum class Preset { building, wall, prop, container };
enum class PartAction {
  fracture,
  unbroken,  ///< One chunk that never breaks off.
  keep,      ///< One chunk: the node was broken by hand.
  skip,
};

/// No pattern means `auto`: the part's surface decides.
using PatternChoice = std::optional<Pattern>;

/// The outer optional says whether the rule speaks of the tag; an empty inner one cancels it.
template <class Value>
using TagChange = std::optional<std::optional<Value>>;

struct InteriorLook {
  std::optional<std::string> material;  ///< A source material to use for cut faces.
  std::optional<Float4> colour;         ///< Linear RGBA.
  std::optional<std::filesystem::path> texture;
  std::optional<double> uv_scale;
  std::optional<bool> textured;  ///< Cut faces get their surface's built-in texture.
  std::optional<Float4> atlas;   ///< Left, top, right and bottom, as shares of the material's own texture.
};

/// Applies to parts whose name or path fits `match`. Later rules win.
struct PartRule {
  std::string match;
  bool shared = false;  ///< It serves a whole folder, so it is expected to miss most models.
  std::optional<PartAction> action;
  std::optional<uint32_t> chunks, least_chunks, most_chunks;
  std::optional<double> chunk_size;
  std::optional<ChipCount> chips;
  std::optional<PatternChoice> pattern;
  std::optional<Vec3> impact, grain;
  std::optional<double> roughness, sheet_thickness;
  std::optional<WallThickness> hollow;
  std::optional<bool> floors;
  std::optional<Split> split;
  std::optional<uint32_t> clusters;
  std::optional<bool> bullet;
  TagChange<double> mass;
  TagChange<uint32_t> group;
  std::map<char, std::optional<uint32_t>> custom_tags;
  std::optional<std::string> surface;  ///< Wins over the surfaces of its materials.
  std::optional<MassMode> mass_mode;
  std::optional<double> density, friction, restitution;
  std::optional<ColliderChoice> collider;
  std::optional<double> box_below;
  std::optional<uint32_t> hull_vertices;
  std::optional<Anchor> anchor;
  std::optional<bool> movable;
  std::optional<std::string> original;  ///< The intact part that these fragments were broken from.
  InteriorLook interior;
};

/// The word is `each`: a new group for every separate window, say.
using MaterialGroup = NumberOrWord<uint32_t>;

/// The tags that a material gives to the chunks that are made of it.
struct MaterialTags {
  std::optional<bool> bullet;
  TagChange<double> mass;
  TagChange<MaterialGroup> group;

  friend bool operator==(const MaterialTags&, const MaterialTags&) = default;
};

/// The names of surfaces, by colours as `#rrggbb` in sRGB.
using Palette = std::map<std::string, std::string>;

/// Applies to materials whose name fits `match`. Later rules win.
struct MaterialRule {
  std::string match;
  bool shared = false;  ///< As in PartRule.
  std::optional<bool> skip;
  std::optional<std::string> surface;
  std::optional<Palette> colours;  ///< Wins over `surface`.
  std::optional<PatternChoice> pattern;
  std::optional<bool> is_interior;     ///< It covers the cut faces of a model broken by hand.
  std::optional<std::string> cracked;  ///< The source material to show once cracked.
  MaterialTags tags;
  InteriorLook interior;
};

/// Changes a built-in surface or adds one. Units are those of rubble_surface.
struct SurfaceSetting {
  std::vector<std::string> words;
  std::optional<std::string> sound;
  std::optional<PatternChoice> pattern;
  std::optional<double> density, friction, restitution;
  std::optional<double> crack_impulse, break_impulse, blast_force, toughness;
  std::optional<bool> fragile;
};

/// Changes a built-in sound or adds one.
struct SoundSetting {
  std::optional<uint32_t> id;
  std::optional<std::string> impact, bullet, breaking;
  std::optional<std::array<double, 2>> force_range;  ///< Newtons for silence and for full volume.
};

/// Everything that decides one model's bundle, after configuration files and flags are merged.
struct Settings {
  std::optional<Preset> preset;
  uint32_t chunks = 250;
  std::optional<double> chunk_size;
  std::optional<ChipCount> chips;
  uint64_t seed = 0;
  bool keep_parts = false;
  PatternChoice pattern = Pattern::uniform;
  std::optional<Vec3> impact, grain;
  std::vector<Vec3> sites;
  double roughness = 0;
  std::optional<double> sheet_thickness;
  std::optional<WallThickness> hollow;
  std::optional<bool> floors;
  std::optional<Split> split;
  std::optional<uint32_t> clusters;
  std::optional<bool> bullet;  ///< Stands in for `_B` in every name.
  ColliderChoice collider = ColliderChoice::by_volume;
  double box_below = 0.001;
  uint32_t hull_vertices = 32;
  MassMode mass_mode = MassMode::automatic;
  std::optional<double> total_mass;
  std::optional<std::string> surface;
  Anchor anchor = Anchor::base;
  bool tags = true;
  double scale = 1;
  std::optional<bool> z_up;
  TextureMode textures = TextureMode::embed;
  bool pack = true;
  std::optional<bool> keep_vertex_colours;  ///< Unset keeps them, with a note.
  InteriorLook interior;
  std::vector<PartRule> parts;
  std::vector<MaterialRule> materials;
  std::map<std::string, SurfaceSetting> surfaces;
  std::map<std::string, SoundSetting> sounds;

  // No key sets these. They follow from the preset, and from which keys were given.
  bool count_suits_size = false;              ///< In place of `chunks`.
  bool count_is_default = false;              ///< No key gives `chunks`, so a file of many things may get more.
  bool clusters_suit_count = false;           ///< In place of `clusters`.
  bool split_chooses_pattern = false;         ///< A part that is split has `auto` in place of `pattern`.
  std::optional<std::string> preset_surface;  ///< For what no name or rule speaks of.

  bool has_twin_file = false;  ///< A model named as variant_twin() says lies beside this one.
};

}  // namespace rubble
