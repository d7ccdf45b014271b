#include "batch/defaults.h"

#include "plan/surfaces.h"

namespace rubble {

Settings built_in_settings() {
  Settings settings;
  const SurfaceCatalogue catalogue = make_surface_catalogue(settings);
  for (const Surface& surface : catalogue.surfaces) {
    const SurfaceValues& values = surface.values;
    settings.surfaces[surface.name] = {.sound = catalogue.sounds[surface.sound].name,
                                       .pattern = PatternChoice(values.pattern),
                                       .density = values.density,
                                       .friction = values.friction,
                                       .restitution = values.restitution,
                                       .crack_impulse = values.crack_impulse,
                                       .break_impulse = values.break_impulse,
                                       .blast_force = values.blast_force,
                                       .toughness = values.toughness,
                                       .fragile = values.fragile};
  }
  for (const Sound& sound : catalogue.sounds) {
    settings.sounds[sound.name] = {sound.id, sound.impact, sound.bullet, sound.breaking, sound.force_range};
  }
  return settings;
}

}  // namespace rubble
