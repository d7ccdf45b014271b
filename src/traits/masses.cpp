#include "traits/masses.h"

#include <algorithm>

#include "plan/number_text.h"

namespace rubble {
namespace {

/// Osmium, in kg/m^3.
constexpr double kDensestMetal = 22'590;
/// From here on an iterative solver lets the heavy body sink through the light one.
constexpr double kLargeMassRatio = 100;

MassMode mass_mode_of(const Node& node, const Settings& settings) {
  return node.rule.mass_mode.value_or(node.rule.density ? MassMode::density : settings.mass_mode);
}

void apply_mass_modes(std::span<ChunkTraits> chunks, const Plan& plan, const Settings& settings) {
  std::vector<MassProperties> pools(plan.parts.size());
  for (size_t i = 0; i < chunks.size(); ++i) {
    const Node& node = *chunks[i].node;
    const MassMode mode = mass_mode_of(node, settings);
    const double by_density = chunks[i].mass.volume * plan.catalogue.surfaces[chunks[i].surface].values.density;
    chunks[i].mass.mass = chunks[i].tag_mass.value_or(mode == MassMode::density ? by_density : kUntaggedMass);
    if (mode != MassMode::volume) continue;
    pools[chunks[i].node->part].mass += chunks[i].mass.mass;
    pools[chunks[i].node->part].volume += chunks[i].mass.volume;
  }
  for (size_t i = 0; i < chunks.size(); ++i) {
    if (mass_mode_of(*chunks[i].node, settings) != MassMode::volume) continue;
    const MassProperties& pool = pools[chunks[i].node->part];
    chunks[i].mass.mass = pool.mass * (chunks[i].mass.volume / pool.volume);
  }
}

void scale_to_total_mass(std::span<ChunkTraits> chunks, const Settings& settings, double total) {
  // Equal masses that nobody asked for would make every crumb as heavy as the largest chunk.
  const bool by_volume = std::ranges::all_of(chunks, [&](const ChunkTraits& chunk) {
    return !chunk.tag_mass && mass_mode_of(*chunk.node, settings) != MassMode::density;
  });
  double sum = 0;
  for (ChunkTraits& chunk : chunks) {
    if (by_volume) chunk.mass.mass = chunk.mass.volume;
    sum += chunk.mass.mass;
  }
  for (ChunkTraits& chunk : chunks) chunk.mass.mass *= total / sum;
}

void warn_of_density(const MassProperties& whole, Diagnostics& diagnostics) {
  if (whole.mass <= kDensestMetal * whole.volume) return;
  diagnostics.warn("too-dense",
                   "the model weighs " + number_text(whole.mass) + " kg in " + number_text(whole.volume) +
                       " m^3, which is denser than any metal; try --preset prop, container, wall or building, or else "
                       "--mass-mode density or --total-mass");
}

void warn_of_mass_ratio(std::span<const ChunkTraits> chunks, const Settings& settings, Diagnostics& diagnostics) {
  uint32_t light = kNone, heavy = kNone;
  for (uint32_t i = 0; i < chunks.size(); ++i) {
    if (chunks[i].cosmetic || chunks[i].node->action == PartAction::unbroken) continue;
    if (light == kNone || chunks[i].mass.mass < chunks[light].mass.mass) light = i;
    if (heavy == kNone || chunks[i].mass.mass > chunks[heavy].mass.mass) heavy = i;
  }
  if (light == kNone || chunks[heavy].mass.mass < kLargeMassRatio * chunks[light].mass.mass) return;
  const auto describe = [&](uint32_t i) {
    return "chunk " + std::to_string(i) + " of \"" + chunks[i].node->path + "\" (" + number_text(chunks[i].mass.mass) +
           " kg)";
  };
  const std::string pair = describe(heavy) + " is " + number_text(chunks[heavy].mass.mass / chunks[light].mass.mass) +
                           " times as heavy as " + describe(light) + ", and such pairs jitter in a pile";
  // A preset asks for true masses, and a pane beside a stone wall has no others.
  if (settings.preset) return diagnostics.note("mass-spread", pair);
  diagnostics.warn("mass-ratio", pair + "; try _M tags that are closer together, or --mass-mode tag");
}

}  // namespace

void weigh_chunks(std::span<ChunkTraits> chunks, const Plan& plan, const Settings& settings, Diagnostics& diagnostics) {
  apply_mass_modes(chunks, plan, settings);
  if (settings.total_mass) scale_to_total_mass(chunks, settings, *settings.total_mass);
  for (ChunkTraits& chunk : chunks) chunk.mass.inertia = chunk.mass.inertia * (chunk.mass.mass / chunk.mass.volume);
  warn_of_density(combined_mass(chunks), diagnostics);
  warn_of_mass_ratio(chunks, settings, diagnostics);
}

MassProperties combined_mass(std::span<const ChunkTraits> chunks) {
  MassProperties whole;
  for (const ChunkTraits& chunk : chunks) {
    whole.volume += chunk.mass.volume;
    whole.mass += chunk.mass.mass;
    whole.centre += chunk.mass.centre * chunk.mass.mass;
  }
  whole.centre = whole.centre / whole.mass;
  for (const ChunkTraits& chunk : chunks) {
    const Vec3 arm = chunk.mass.centre - whole.centre;
    whole.inertia =
        whole.inertia + chunk.mass.inertia + (Mat3{} * length_squared(arm) + outer(arm, -arm)) * chunk.mass.mass;
  }
  return whole;
}

}  // namespace rubble
