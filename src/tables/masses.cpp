#include "tables/masses.h"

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

void apply_mass_modes(std::span<RigidBody> bodies, std::span<const ChunkFacts> chunks, const Plan& plan,
                      const Settings& settings) {
  std::vector<RigidBody> pools(plan.parts.size());
  for (size_t i = 0; i < chunks.size(); ++i) {
    const Node& node = *chunks[i].node;
    const MassMode mode = mass_mode_of(node, settings);
    const double by_density = bodies[i].volume * plan.catalogue.surfaces[chunks[i].surface].values.density;
    bodies[i].mass = node.tags.mass.value_or(mode == MassMode::density ? by_density : kUntaggedMass);
    if (mode != MassMode::volume) continue;
    pools[chunks[i].node->part].mass += bodies[i].mass;
    pools[chunks[i].node->part].volume += bodies[i].volume;
  }
  for (size_t i = 0; i < chunks.size(); ++i) {
    if (mass_mode_of(*chunks[i].node, settings) != MassMode::volume) continue;
    const RigidBody& pool = pools[chunks[i].node->part];
    bodies[i].mass = pool.mass * (bodies[i].volume / pool.volume);
  }
}

void scale_to_total_mass(std::span<RigidBody> bodies, const Plan& plan, const Settings& settings, double total) {
  // Equal masses that nobody asked for would make every crumb as heavy as the largest chunk.
  const bool by_volume = std::ranges::all_of(plan.nodes, [&](const PlannedNode& node) {
    return !node.tags.mass && mass_mode_of(node, settings) != MassMode::density;
  });
  double sum = 0;
  for (RigidBody& body : bodies) {
    if (by_volume) body.mass = body.volume;
    sum += body.mass;
  }
  for (RigidBody& body : bodies) body.mass *= total / sum;
}

void warn_of_density(const RigidBody& whole, Diagnostics& diagnostics) {
  if (whole.mass <= kDensestMetal * whole.volume) return;
  diagnostics.warn("too-dense", "the model weighs " + number_text(whole.mass) + " kg in " + number_text(whole.volume) +
                                    " m^3, which is denser than any metal; try --mass-mode density or --total-mass");
}

void warn_of_mass_ratio(std::span<const RigidBody> bodies, std::span<const ChunkFacts> chunks,
                        Diagnostics& diagnostics) {
  uint32_t light = kNone, heavy = kNone;
  for (uint32_t i = 0; i < chunks.size(); ++i) {
    if (chunks[i].cosmetic || chunks[i].node->action == PartAction::unbroken) continue;
    if (light == kNone || bodies[i].mass < bodies[light].mass) light = i;
    if (heavy == kNone || bodies[i].mass > bodies[heavy].mass) heavy = i;
  }
  if (light == kNone || bodies[heavy].mass < kLargeMassRatio * bodies[light].mass) return;
  const auto describe = [&](uint32_t i) {
    return "chunk " + std::to_string(i) + " of \"" + chunks[i].node->path + "\" (" + number_text(bodies[i].mass) +
           " kg)";
  };
  diagnostics.warn("mass-ratio", describe(heavy) + " is " + number_text(bodies[heavy].mass / bodies[light].mass) +
                                     " times as heavy as " + describe(light) +
                                     ", and such pairs jitter in a pile; try _M tags that are closer together, or "
                                     "--mass-mode tag");
}

}  // namespace

std::vector<RigidBody> weigh_chunks(std::span<const ChunkFacts> chunks, const Physics& physics, const Plan& plan,
                                    const Settings& settings, Diagnostics& diagnostics) {
  std::vector<RigidBody> bodies(chunks.size());
  for (size_t i = 0; i < bodies.size(); ++i)
    bodies[i] = {physics.chunks[i].mass.volume, 0, physics.chunks[i].mass.centre};
  apply_mass_modes(bodies, chunks, plan, settings);
  if (settings.total_mass) scale_to_total_mass(bodies, plan, settings, *settings.total_mass);
  for (size_t i = 0; i < bodies.size(); ++i) {
    bodies[i].inertia = physics.chunks[i].mass.inertia * (bodies[i].mass / bodies[i].volume);
  }
  warn_of_density(combined(bodies), diagnostics);
  warn_of_mass_ratio(bodies, chunks, diagnostics);
  return bodies;
}

}  // namespace rubble
