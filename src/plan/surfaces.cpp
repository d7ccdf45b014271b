#include "plan/surfaces.h"

#include <algorithm>

#include "diagnostics/diagnostics.h"
#include "plan/stable_ids.h"
#include "settings/nearest.h"

namespace rubble {
namespace {

template <class Row>
uint32_t index_named(const std::vector<Row>& rows, const std::string& name) {
  return std::ranges::find(rows, name, &Row::name) - rows.begin();
}

/// A new sound is named after `name` and has the default's range.
uint32_t find_or_add_sound(std::vector<Sound>& sounds, const std::string& name) {
  const uint32_t index = index_named(sounds, name);
  if (index == sounds.size()) {
    const std::array<double, 2> range = built_in_surfaces()[kDefaultSurface].force_range;
    sounds.push_back({name, 0, name + "_impact", name + "_bullet", name + "_break", range});
  }
  return index;
}

void add_built_ins(SurfaceCatalogue& catalogue) {
  for (const BuiltInSurface& built_in : built_in_surfaces()) {
    const uint32_t index = catalogue.surfaces.size();
    const std::string name(built_in.name);
    catalogue.surfaces.push_back({name, find_or_add_sound(catalogue.sounds, name), built_in.values});
    catalogue.sounds.back().force_range = built_in.force_range;
    catalogue.vocabulary.add_words(built_in.substances, index, WordRank::substance);
    catalogue.vocabulary.add_words(built_in.forms, index, WordRank::form);
    catalogue.vocabulary.add_words(built_in.objects, index, WordRank::object);
    catalogue.vocabulary.add_words(built_in.casings, index, WordRank::object, true);
  }
}

void configure_surface(SurfaceCatalogue& catalogue, const std::string& name, const SurfaceSetting& setting) {
  const uint32_t index = index_named(catalogue.surfaces, name);
  if (index == catalogue.surfaces.size()) {
    catalogue.surfaces.push_back(
        {name, find_or_add_sound(catalogue.sounds, name), built_in_surfaces()[kDefaultSurface].values});
    catalogue.vocabulary.add_configured(name, index);
  }
  for (const std::string& word : setting.words) catalogue.vocabulary.add_configured(word, index);
  if (setting.sound) catalogue.surfaces[index].sound = find_or_add_sound(catalogue.sounds, *setting.sound);

  SurfaceValues& values = catalogue.surfaces[index].values;
  values.density = setting.density.value_or(values.density);
  values.friction = setting.friction.value_or(values.friction);
  values.restitution = setting.restitution.value_or(values.restitution);
  values.blast_force = setting.blast_force.value_or(values.blast_force);
  values.toughness = setting.toughness.value_or(values.toughness);
  values.fragile = setting.fragile.value_or(values.fragile);
  values.pattern = setting.pattern.value_or(std::nullopt).value_or(values.pattern);
  // Where only one threshold is given, the other gives way so that cracking still comes first.
  values.break_impulse =
      setting.break_impulse.value_or(std::max(values.break_impulse, setting.crack_impulse.value_or(0)));
  values.crack_impulse = setting.crack_impulse.value_or(std::min(values.crack_impulse, values.break_impulse));
  if (values.crack_impulse > values.break_impulse) {
    throw Error(Fault::usage, "surface \"" + name + "\" has a crack impulse above its break impulse");
  }
}

void configure_sound(Sound& sound, const SoundSetting& setting) {
  sound.impact = setting.impact.value_or(sound.impact);
  sound.bullet = setting.bullet.value_or(sound.bullet);
  sound.breaking = setting.breaking.value_or(sound.breaking);
  sound.force_range = setting.force_range.value_or(sound.force_range);
}

void number_sounds(std::vector<Sound>& sounds, const Settings& settings) {
  std::map<uint32_t, std::string> owners;
  std::vector<uint32_t> chosen;
  for (const auto& [name, setting] : settings.sounds) {
    if (!setting.id) continue;
    const auto [owner, is_new] = owners.try_emplace(*setting.id, name);
    if (!is_new) throw Error(Fault::usage, "sounds \"" + owner->second + "\" and \"" + name + "\" have the same id");
    chosen.push_back(*setting.id);
  }
  std::vector<std::string> names(sounds.size());
  std::ranges::transform(sounds, names.begin(), &Sound::name);
  const std::vector<uint32_t> ids = stable_ids(names, chosen);
  for (size_t i = 0; i < sounds.size(); ++i) sounds[i].id = ids[i];
  for (const auto& [id, name] : owners) sounds[index_named(sounds, name)].id = id;
}

}  // namespace

uint32_t SurfaceCatalogue::named(const std::string& name) const {
  const uint32_t index = index_named(surfaces, name);
  if (index < surfaces.size()) return index;
  std::vector<std::string> choices(surfaces.size());
  std::ranges::transform(surfaces, choices.begin(), &Surface::name);
  throw Error(Fault::usage, "there is no surface \"" + name + "\"; " + suggest_choice(name, choices));
}

uint32_t SurfaceCatalogue::adjusted(uint32_t surface, const PartRule& rule) {
  Surface wanted = surfaces[surface];
  wanted.values.density = rule.density.value_or(wanted.values.density);
  wanted.values.friction = rule.friction.value_or(wanted.values.friction);
  wanted.values.restitution = rule.restitution.value_or(wanted.values.restitution);
  if (wanted == surfaces[surface]) return surface;
  const SurfaceValues& values = wanted.values;
  const auto [known, is_new] =
      adjustments.try_emplace({wanted.name, {values.density, values.friction, values.restitution}}, surfaces.size());
  if (is_new) surfaces.push_back(std::move(wanted));
  return known->second;
}

SurfaceCatalogue make_surface_catalogue(const Settings& settings) {
  SurfaceCatalogue catalogue;
  add_built_ins(catalogue);
  for (const auto& [name, setting] : settings.surfaces) configure_surface(catalogue, name, setting);
  for (const auto& [name, setting] : settings.sounds) {
    const uint32_t sound = find_or_add_sound(catalogue.sounds, name);
    configure_sound(catalogue.sounds[sound], setting);
  }
  number_sounds(catalogue.sounds, settings);
  return catalogue;
}

}  // namespace rubble
