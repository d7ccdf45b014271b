#include "traits/masses.h"

#include <algorithm>

#include "geometry/parallel.h"
#include "plan/number_text.h"
#include "traits/composition.h"

namespace rubble {
namespace {

/// Osmium, in kg/m^3.
constexpr double kDensestMetal = 22'590;
/// From here on an iterative solver lets the heavy body sink through the light one.
constexpr double kLargeMassRatio = 100;

bool has_mass_tag(const Plan& plan) {
  const auto has_mass_rule = [&](const MaterialUse& use) {
    return plan.materials[use.material].rule.tags.mass.value_or(std::nullopt).has_value();
  };
  return std::ranges::any_of(plan.nodes, [&](const Node& node) {
    return node.tags.mass || (!node.rule.mass && std::ranges::any_of(node.uses, has_mass_rule));
  });
}

/// What each chunk's mass follows: a tag or the 100 kg that stands for one, its volume, or its surfaces' densities.
std::vector<MassMode> choose_modes(std::span<const ChunkTraits> chunks, const Plan& plan, const Settings& settings) {
  const MassMode automatic = has_mass_tag(plan) ? MassMode::tag : MassMode::density;
  std::vector<MassMode> modes;
  modes.reserve(chunks.size());
  for (const ChunkTraits& chunk : chunks) {
    const PartRule& rule = chunk.node->rule;
    MassMode mode = rule.mass_mode.value_or(rule.density ? MassMode::density : settings.mass_mode);
    if (mode == MassMode::automatic) mode = automatic;
    modes.push_back(mode == MassMode::density && chunk.tag_mass ? MassMode::tag : mode);
  }
  return modes;
}

void set_mass(MassProperties& body, double mass) {
  body.inertia = body.inertia * (mass / body.mass);
  body.mass = mass;
}

void weigh_by_tags(std::span<ChunkTraits> chunks, std::span<const MassMode> modes, size_t parts) {
  const auto tag_of = [](const ChunkTraits& chunk) { return chunk.tag_mass.value_or(kUntaggedMass); };
  std::vector<MassProperties> pools(parts);
  for (size_t i = 0; i < chunks.size(); ++i) {
    if (modes[i] == MassMode::tag) set_mass(chunks[i].mass, tag_of(chunks[i]));
    if (modes[i] != MassMode::volume) continue;
    pools[chunks[i].node->part].mass += tag_of(chunks[i]);
    pools[chunks[i].node->part].volume += chunks[i].mass.volume;
  }
  for (size_t i = 0; i < chunks.size(); ++i) {
    const MassProperties& pool = pools[chunks[i].node->part];
    if (modes[i] == MassMode::volume) set_mass(chunks[i].mass, pool.mass * (chunks[i].mass.volume / pool.volume));
  }
}

void weigh_by_density(std::span<ChunkTraits> chunks, std::span<const MassMode> modes, const Plan& plan,
                      const Fracture& fracture) {
  for_each_index(fracture.nodes.size(), [&](size_t index) {
    const FracturedNode& node = fracture.nodes[index];
    const Composition composition(plan.nodes[index], plan.recipe.nodes[index].mesh, node, plan.catalogue);
    for_each_index(node.chunk_count, [&](size_t offset) {
      const size_t i = node.first_chunk + offset;
      if (modes[i] == MassMode::density) chunks[i].mass = composition.weigh(fracture.chunks[i], chunks[i].mass);
    });
  });
}

void scale_to_total_mass(std::span<ChunkTraits> chunks, double total) {
  double sum = 0;
  for (const ChunkTraits& chunk : chunks) sum += chunk.mass.mass;
  for (ChunkTraits& chunk : chunks) set_mass(chunk.mass, chunk.mass.mass * (total / sum));
}

void warn_of_density(const MassProperties& whole, Diagnostics& diagnostics) {
  if (whole.mass <= kDensestMetal * whole.volume) return;
  diagnostics.warn("too-dense",
                   "the model weighs " + number_text(whole.mass) + " kg in " + number_text(whole.volume) +
                       " m^3, which is denser than any metal; try lower _M tags, --mass-mode density or --total-mass");
}

/// A sentence about the lightest and the heaviest of the chunks that pass `counts`, if they are too far apart.
template <class Counts>
std::optional<std::string> describe_spread(std::span<const ChunkTraits> chunks, const Counts& counts) {
  uint32_t light = kNone, heavy = kNone;
  for (uint32_t i = 0; i < chunks.size(); ++i) {
    if (chunks[i].cosmetic || chunks[i].node->action == PartAction::unbroken || !counts(i)) continue;
    if (light == kNone || chunks[i].mass.mass < chunks[light].mass.mass) light = i;
    if (heavy == kNone || chunks[i].mass.mass > chunks[heavy].mass.mass) heavy = i;
  }
  if (light == kNone || chunks[heavy].mass.mass < kLargeMassRatio * chunks[light].mass.mass) return std::nullopt;
  const auto describe = [&](uint32_t i) {
    return "chunk " + std::to_string(i) + " of \"" + chunks[i].node->path + "\" (" + number_text(chunks[i].mass.mass) +
           " kg)";
  };
  return describe(heavy) + " is " + number_text(chunks[heavy].mass.mass / chunks[light].mass.mass) +
         " times as heavy as " + describe(light) + ", and such pairs jitter in a pile";
}

/// Only tags can be chosen better. A pane beside a stone wall has no other masses, and a preset asks for true ones.
void report_spread(std::span<const ChunkTraits> chunks, std::span<const MassMode> modes, const Settings& settings,
                   Diagnostics& diagnostics) {
  const auto of_tags = describe_spread(chunks, [&](uint32_t i) { return modes[i] == MassMode::tag; });
  if (of_tags && !settings.preset)
    return diagnostics.warn("mass-ratio", *of_tags + "; try _M tags that are closer together");
  if (const auto of_all = describe_spread(chunks, [](uint32_t) { return true; }))
    diagnostics.note("mass-spread", *of_all);
}

}  // namespace

void weigh_chunks(std::span<ChunkTraits> chunks, const Plan& plan, const Fracture& fracture, const Settings& settings,
                  Diagnostics& diagnostics) {
  std::vector<MassMode> modes = choose_modes(chunks, plan, settings);
  const bool has_ratios =
      std::ranges::count(modes, MassMode::density) > 0 ||
      std::ranges::any_of(chunks, [](const ChunkTraits& chunk) { return chunk.tag_mass.has_value(); });
  if (has_ratios || !settings.total_mass) {
    weigh_by_tags(chunks, modes, plan.parts.size());
    weigh_by_density(chunks, modes, plan, fracture);
  } else {
    // Equal masses that nobody asked for would make every crumb as heavy as the largest chunk.
    std::ranges::fill(modes, MassMode::volume);
  }
  if (settings.total_mass) scale_to_total_mass(chunks, *settings.total_mass);
  warn_of_density(combined_mass(chunks), diagnostics);
  report_spread(chunks, modes, settings, diagnostics);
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
