#include "pipeline/tables/surface_rows.h"

namespace rubble {

SurfaceRows::SurfaceRows(const SurfaceCatalogue& catalogue, BundleTables& tables)
    : catalogue_(catalogue),
      tables_(tables),
      surface_rows_(catalogue.surfaces.size(), kNone),
      sound_rows_(catalogue.sounds.size(), kNone) {}

uint32_t SurfaceRows::surface_row(uint32_t surface) {
  if (surface_rows_[surface] != kNone) return surface_rows_[surface];
  const auto& [name, sound, values] = catalogue_.surfaces[surface];
  rubble_surface row{tables_.add_string(name), values.fragile ? RUBBLE_SURFACE_FRAGILE : 0, sound_row(sound)};
  row.density = values.density;
  row.friction = values.friction;
  row.restitution = values.restitution;
  row.crack_impulse = values.crack_impulse;
  row.break_impulse = values.break_impulse;
  row.blast_force = values.blast_force;
  row.toughness = values.toughness;
  tables_.surfaces.push_back(row);
  return surface_rows_[surface] = tables_.surfaces.size() - 1;
}

uint32_t SurfaceRows::sound_row(uint32_t sound) {
  if (sound_rows_[sound] != kNone) return sound_rows_[sound];
  const Sound& source = catalogue_.sounds[sound];
  rubble_sound row{source.id, tables_.add_string(source.name), tables_.add_string(source.impact),
                   tables_.add_string(source.bullet), tables_.add_string(source.breaking)};
  row.quiet_force = source.force_range[0];
  row.loud_force = source.force_range[1];
  tables_.sounds.push_back(row);
  return sound_rows_[sound] = tables_.sounds.size() - 1;
}

}  // namespace rubble
