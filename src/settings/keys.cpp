#include <limits>

#include "settings/key_binding.h"
#include "settings/sites_file.h"

namespace rubble {
namespace {

using binding::choice_key;
using binding::Choices;
using binding::group_key;
using binding::named_key;
using binding::rules_key;
using binding::value_key;

/// Far above any real use, and low enough that sums and products of such values stay finite as floats.
constexpr double kLargestQuantity = 1e12;

const ValueType kBoolean{ValueKind::boolean};
const ValueType kText{ValueKind::text};
const ValueType kSurfaceName{ValueKind::surface};
const ValueType kPoint{ValueKind::point, -kFarthestMetres, kFarthestMetres};
const ValueType kDirection{ValueKind::direction, -kFarthestMetres, kFarthestMetres};
const ValueType kChunkCount{ValueKind::whole, 1, kMostChunks};
const ValueType kChipCount{ValueKind::whole, 0, kMostChips, false, {"auto"}};
const ValueType kHullVertexCount{ValueKind::whole, 4, 255};
const ValueType kPositive{ValueKind::number, 0, kLargestQuantity, true};
const ValueType kNotNegative{ValueKind::number, 0, kLargestQuantity};
const ValueType kFriction{ValueKind::number, 0, 10};
const ValueType kWallThickness{ValueKind::number, 0, kFarthestMetres, false, {"auto"}};
const ValueType kShare{ValueKind::number, 0, 1};

const Choices<PatternChoice> kPatternWords = {
    {"uniform", Pattern::uniform}, {"impact", Pattern::impact}, {"glass", Pattern::glass}, {"wood", Pattern::wood},
    {"brick", Pattern::brick},     {"shards", Pattern::shards}, {"auto", std::nullopt}};
const Choices<ColliderChoice> kColliderWords = {
    {"auto", ColliderChoice::by_volume}, {"box", ColliderChoice::box}, {"hull", ColliderChoice::hull}};
const Choices<MassMode> kMassModeWords = {{"auto", MassMode::automatic},
                                          {"tag", MassMode::tag},
                                          {"volume", MassMode::volume},
                                          {"density", MassMode::density}};
const Choices<Anchor> kAnchorWords = {{"base", Anchor::base}, {"none", Anchor::none}, {"all", Anchor::all}};
const Choices<PartAction> kActionWords = {{"fracture", PartAction::fracture},
                                          {"unbroken", PartAction::unbroken},
                                          {"keep", PartAction::keep},
                                          {"skip", PartAction::skip}};
const Choices<bool> kMaterialActionWords = {{"fracture", false}, {"skip", true}};
const Choices<Split> kSplitWords = {{"none", Split::none}, {"surfaces", Split::surfaces}, {"shells", Split::shells}};
const Choices<Preset> kPresetWords = {
    {"building", Preset::building}, {"wall", Preset::wall}, {"prop", Preset::prop}, {"container", Preset::container}};
const Choices<bool> kInteriorWords = {{"flat", false}, {"textured", true}};
const Choices<bool> kUpWords = {{"y", false}, {"z", true}};
const Choices<bool> kVertexColourWords = {{"keep", true}, {"drop", false}};
const Choices<TextureMode> kTextureWords = {
    {"embed", TextureMode::embed}, {"reference", TextureMode::reference}, {"shared", TextureMode::shared}};

Keys interior_keys(InteriorLook& look) {
  return {
      choice_key("style", look.textured, kInteriorWords, "One colour, or a built-in texture for the surface"),
      value_key("material", look.material, kText, "A material of the model to use for cut faces"),
      value_key("colour", look.colour, {ValueKind::colour, 0, 1}, "\"#rrggbb\" in sRGB, or [r, g, b] in linear light"),
      value_key("texture", look.texture, {ValueKind::image}, "A PNG or JPEG file, from this file's folder"),
      value_key("uv_scale", look.uv_scale, kPositive, "Repeats of the texture in a metre of cut face"),
      value_key("atlas", look.atlas, {ValueKind::rectangle, 0, 1}, "The area of the material's own texture to use"),
  };
}

Key interior_key(InteriorLook& look) {
  Key key = group_key("interior", look, interior_keys, "The look of cut faces");
  key.type.choices = interior_keys(look).front().type.choices;
  key.flag_value = "STYLE";
  return key;
}

Keys material_tag_keys(MaterialTags& tags) {
  return {
      value_key("bullet", tags.bullet, kBoolean, "Sets or cancels _B"),
      value_key("mass", tags.mass, kPositive, "Sets _M, in kilograms. null cancels it"),
      value_key("group", tags.group, {ValueKind::whole, 0, 99, false, {"each"}},
                "Sets _G. \"each\" makes every separate window, say, a group. null cancels it"),
  };
}

Keys tag_keys(PartRule& rule) {
  return {
      value_key("bullet", rule.bullet, kBoolean, "Sets or cancels _B"),
      value_key("mass", rule.mass, kPositive, "Sets _M, in kilograms. null cancels it"),
      value_key("group", rule.group, {ValueKind::whole, 0, 99}, "Sets _G. null cancels it"),
      value_key("custom", rule.custom_tags, {ValueKind::custom_tags, 0, 999'999'999},
                "Sets other tags by their letter. null cancels one"),
  };
}

/// Appends the keys that a part rule shares with the whole model. Those of the model are flags too.
template <class Owner>
void add_shared_keys(Keys& keys, Owner& owner) {
  keys.insert(
      keys.end(),
      {
          value_key("chunks", owner.chunks, kChunkCount, "The number of chunks", "N"),
          value_key("chunk_size", owner.chunk_size, kPositive, "A usual chunk size, in place of a count", "METRES"),
          value_key("chips", owner.chips, kChipCount, "About how many small pieces the chunks are made of", "N|auto"),
          choice_key("pattern", owner.pattern, kPatternWords, "The look of the break", "NAME"),
          value_key("impact", owner.impact, kPoint, "Where the impact, glass and shards patterns are centred", "X,Y,Z"),
          value_key("grain", owner.grain, kDirection, "The wood pattern's direction, if not the long axis", "X,Y,Z"),
          value_key("roughness", owner.roughness, kNotNegative, "How far noise moves the cut faces", "METRES"),
          value_key("sheet_thickness", owner.sheet_thickness, kPositive,
                    "The thickness given to sails, leaves and other sheets", "METRES"),
          value_key("hollow", owner.hollow, kWallThickness, "Keep walls this thick, and remove the core",
                    "METRES|auto"),
          value_key("floors", owner.floors, kBoolean, "Leave floors in what is hollowed, a storey apart", ""),
          choice_key("split", owner.split, kSplitWords, "Keep each chunk to one surface or one shell", "HOW"),
          value_key("clusters", owner.clusters, {ValueKind::whole, 0, kMostChunks},
                    "Group the chunks into this many slabs, which come apart first", "N"),
          value_key("bullet", owner.bullet, kBoolean, "As if every part had _B, or none", ""),
          choice_key("collider", owner.collider, kColliderWords, "The kind of collider (auto goes by volume)", "KIND"),
          value_key("box_below", owner.box_below, kNotNegative, "A chunk of less volume gets a box, not a hull",
                    "CUBIC_METRES"),
          value_key("hull_vertices", owner.hull_vertices, kHullVertexCount, "The most points in a hull", "N"),
          choice_key("mass_mode", owner.mass_mode, kMassModeWords, "Where a chunk's mass comes from", "MODE"),
          choice_key("anchor", owner.anchor, kAnchorWords, "Which chunks are fixed to the world", "WHICH"),
      });
}

Keys part_keys(PartRule& rule) {
  Keys keys = {
      value_key("match", rule.match, kText, "A pattern for the part's name or path"),
      choice_key("action", rule.action, kActionWords, "Cut it, never break it, keep it as one chunk, or leave it out"),
      value_key("least_chunks", rule.least_chunks, kChunkCount, "The fewest chunks for the part"),
      value_key("most_chunks", rule.most_chunks, kChunkCount, "The most chunks for the part"),
      group_key("tags", rule, tag_keys, "Tags to set or cancel"),
      value_key("surface", rule.surface, kSurfaceName, "What the part is made of, whatever its materials say"),
      value_key("density", rule.density, kPositive, "In kilograms a cubic metre"),
      value_key("friction", rule.friction, kFriction, "The coefficient of friction"),
      value_key("restitution", rule.restitution, kShare, "How much it bounces"),
      value_key("movable", rule.movable, kBoolean, "It has no bond to another part, like a door"),
      value_key("original", rule.original, kText, "The intact part that these fragments were broken from"),
      interior_key(rule.interior),
  };
  add_shared_keys(keys, rule);
  return keys;
}

Keys material_keys(MaterialRule& rule) {
  return {
      value_key("match", rule.match, kText, "A pattern for the material's name"),
      choice_key("action", rule.skip, kMaterialActionWords, "Bake its faces, or leave them out"),
      value_key("surface", rule.surface, kSurfaceName, "What the material is made of"),
      value_key("colours", rule.colours, {ValueKind::palette},
                "For an atlas: each shell is made of the surface whose colour is nearest to its own"),
      choice_key("pattern", rule.pattern, kPatternWords, "The look of the break"),
      value_key("is_interior", rule.is_interior, kBoolean, "It covers the cut faces of a model broken by hand"),
      value_key("cracked", rule.cracked, kText, "A material of the model to show once cracked"),
      group_key("tags", rule.tags, material_tag_keys, "Tags to set or cancel for the chunks that are made of it"),
      interior_key(rule.interior),
  };
}

Keys surface_keys(SurfaceSetting& surface) {
  return {
      value_key("words", surface.words, {ValueKind::words}, "Words in a name that mean this surface"),
      value_key("sound", surface.sound, {ValueKind::sound}, "The name of its sound"),
      choice_key("pattern", surface.pattern, kPatternWords, "What the auto pattern gives it"),
      value_key("density", surface.density, kPositive, "In kilograms a cubic metre"),
      value_key("friction", surface.friction, kFriction, "The coefficient of friction"),
      value_key("restitution", surface.restitution, kShare, "How much it bounces"),
      value_key("crack_impulse", surface.crack_impulse, kNotNegative, "The impact that cracks it, in newton seconds"),
      value_key("break_impulse", surface.break_impulse, kNotNegative, "The impact that breaks it, in newton seconds"),
      value_key("blast_force", surface.blast_force, kNotNegative, "The blast that breaks it, in newtons"),
      value_key("toughness", surface.toughness, kPositive, "Gives a chunk's health, in joules a square metre"),
      value_key("fragile", surface.fragile, kBoolean, "What smashes through it keeps most of its speed"),
  };
}

Keys sound_keys(SoundSetting& sound) {
  return {
      value_key("id", sound.id, {ValueKind::whole, 0, std::numeric_limits<uint32_t>::max() - 1},
                "The number that the game knows it by"),
      value_key("impact", sound.impact, kText, "The game's event or clip for a collision"),
      value_key("bullet", sound.bullet, kText, "The game's event or clip for a bullet"),
      value_key("break", sound.breaking, kText, "The game's event or clip for a break"),
      value_key("force_range", sound.force_range, {ValueKind::interval, 0, kLargestQuantity},
                "The newtons for silence and for full volume"),
  };
}

}  // namespace

Keys keys_of(Settings& settings) {
  Keys keys;
  add_shared_keys(keys, settings);
  const ValueType any_seed{ValueKind::whole, 0, static_cast<double>(std::numeric_limits<uint64_t>::max())};
  keys.insert(keys.begin() + 3,
              {
                  value_key("seed", settings.seed, any_seed, "Another number gives another break", "S"),
                  value_key("keep_parts", settings.keep_parts, kBoolean, "Cut nothing: each part is one chunk", ""),
                  value_key("sites", settings.sites, {ValueKind::sites}, "Points that each give one cell", "FILE"),
              });
  keys.insert(
      keys.end(),
      {
          value_key("total_mass", settings.total_mass, kPositive, "Scale all masses to this sum", "KG"),
          value_key("surface", settings.surface, kSurfaceName,
                    "What the model is made of, where its materials' names do not say", "NAME"),
          value_key("tags", settings.tags, kBoolean, "Read tags such as _B and _M050 in names", ""),
          value_key("scale", settings.scale, {ValueKind::number, 1e-9, 1e9}, "Multiplies the model's size", "F"),
          choice_key("up", settings.z_up, kUpWords,
                     "The up axis, for formats that do not say, or in a model's own file", "AXIS"),
          choice_key("textures", settings.textures, kTextureWords,
                     "Put images in the output, name their files, or write each once to textures/", "HOW"),
          value_key("pack", settings.pack, kBoolean, "Make the bundle small. A plain one opens in place", ""),
          choice_key("vertex_colours", settings.keep_vertex_colours, kVertexColourWords,
                     "Whether vertex colours tint the model, or are masks to leave out", "HOW"),
          interior_key(settings.interior),
          rules_key("parts", settings.parts, part_keys, "Rules for parts. Later rules win"),
          rules_key("materials", settings.materials, material_keys, "Rules for materials. Later rules win"),
          named_key("surfaces", settings.surfaces, surface_keys, "Changes to built-in surfaces, and new ones"),
          named_key("sounds", settings.sounds, sound_keys, "Changes to built-in sounds, and new ones"),
      });
  keys.insert(keys.begin(),
              choice_key("preset", settings.preset, kPresetWords, "Defaults for a kind of model", "KIND"));
  return keys;
}

Keys keys_of(ModelOptions& options) {
  Keys keys = keys_of(options.settings);
  const auto first_without_flag = std::ranges::find(keys, "parts", &Key::name);
  keys.insert(first_without_flag,
              {
                  value_key("root", options.root, {ValueKind::folder},
                            "A model may read any file below this folder, and no other", "FOLDER"),
                  value_key("strict", options.strict, kBoolean, "Fail on warnings, and write nothing", ""),
                  value_key("allow", options.allow, {ValueKind::codes}, "Warnings that do not fail the model", "CODE"),
                  value_key("skip", options.skip, kBoolean, "Leave the model out when a folder is baked"),
              });
  return keys;
}

}  // namespace rubble
