// Chunks are joined across their bonds, largest first. What a bond then joins to the anchors is a limb, and its neck is
// all its bonds to anything else. Statics gives the least stress that the neck can be under, with no system to solve.
#include "bundle/weak_necks.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "geometry/disjoint_sets.h"
#include "geometry/vec.h"

namespace rubble {
namespace {

constexpr double kGravity = 9.81;
/// Of the model's weight. Less is a sign or a lantern, which nobody expects to be engineered.
constexpr double kLeastLimbShare = 0.05;
/// Surfaces have strengths for play. These give 30 MPa for stone and 100 for metal, and err on the strong side.
constexpr double kTruePascalsPerToughness = 500, kLeastTruePascals = 20e6;

struct Limb {
  double weight = 0, area = 0, modulus = 0, strength = kLeastTruePascals;
  Vec3 weighted_centre, weighted_neck;
  uint32_t chunk = RUBBLE_NONE;  ///< The one at its largest bond.

  Vec3 neck() const { return weighted_neck / area; }
  double overload() const {
    const Vec3 arm = weighted_centre / weight - neck();
    return (weight / area + weight * std::sqrt(arm.x * arm.x + arm.z * arm.z) / modulus) / strength;
  }
};

Vec3 point_at(const float (&xyz)[3]) { return {xyz[0], xyz[1], xyz[2]}; }

/// For each chunk, the one of its limb at which that joins the anchors. RUBBLE_NONE for anchors and what floats.
std::vector<uint32_t> find_limbs(const BundleTables& tables) {
  std::vector<std::pair<float, uint32_t>> largest_first;
  largest_first.reserve(tables.bonds.size());
  for (const rubble_bond& bond : tables.bonds) largest_first.emplace_back(-bond.area, largest_first.size());
  std::ranges::sort(largest_first);

  DisjointSets limbs(tables.chunks.size());
  std::vector<uint32_t> joints(tables.chunks.size(), RUBBLE_NONE);
  const auto is_held = [&](uint32_t chunk) {
    return tables.chunks[chunk].flags & RUBBLE_ANCHORED || joints[limbs.root(chunk)] != RUBBLE_NONE;
  };
  for (const auto& [negated_area, bond] : largest_first) {
    const auto [first, second] = tables.bonds[bond].chunks;
    const uint32_t loose = is_held(first) ? second : first;
    if (is_held(first) != is_held(second))
      joints[limbs.root(loose)] = loose;
    else if (!is_held(first))
      limbs.join(first, second);
  }
  for (uint32_t chunk = 0; chunk < joints.size(); ++chunk) joints[chunk] = joints[limbs.root(chunk)];
  return joints;
}

std::vector<Limb> measure_limbs(const BundleTables& tables, const std::vector<uint32_t>& limb_of) {
  std::vector<Limb> limbs(tables.chunks.size());
  const auto each_neck_bond = [&](auto use) {
    for (const rubble_bond& bond : tables.bonds)
      for (const uint32_t chunk : bond.chunks)
        if (limb_of[chunk] != RUBBLE_NONE && limb_of[bond.chunks[0]] != limb_of[bond.chunks[1]])
          use(limbs[limb_of[chunk]], bond);
  };
  for (uint32_t index = 0; index < limbs.size(); ++index) {
    if (limb_of[index] == RUBBLE_NONE) continue;
    const rubble_chunk& chunk = tables.chunks[index];
    const rubble_surface& surface = tables.surfaces[chunk.surface];
    const double weight = kGravity * surface.density * chunk.body.volume;
    Limb& limb = limbs[limb_of[index]];
    limb.weight += weight;
    limb.weighted_centre += point_at(chunk.body.centre) * weight;
    limb.chunk = limb_of[index];
    if (limb.chunk == index) limb.strength = std::max(limb.strength, kTruePascalsPerToughness * surface.toughness);
  }
  each_neck_bond([](Limb& limb, const rubble_bond& bond) {
    limb.area += bond.area;
    limb.weighted_neck += point_at(bond.centre) * bond.area;
  });
  each_neck_bond([](Limb& limb, const rubble_bond& bond) {
    limb.modulus += bond.area * (length(point_at(bond.centre) - limb.neck()) + std::sqrt(bond.area) / 6);
  });
  return limbs;
}

}  // namespace

void report_weak_neck(const BundleTables& tables, Diagnostics& diagnostics) {
  double weight = 0;
  for (const rubble_chunk& chunk : tables.chunks)
    weight += kGravity * tables.surfaces[chunk.surface].density * chunk.body.volume;
  Limb worst;
  for (const Limb& limb : measure_limbs(tables, find_limbs(tables)))
    if (limb.weight >= kLeastLimbShare * weight && limb.overload() > 1 && limb.weight > worst.weight) worst = limb;
  if (worst.chunk == RUBBLE_NONE) return;

  const Vec3 at = worst.neck() + Vec3{tables.model.origin[0], tables.model.origin[1], tables.model.origin[2]};
  std::array<char, 200> figures{};
  std::snprintf(figures.data(), figures.size(),
                "%.0f%% of the model's weight hangs by %.3g cm^2 near (%.2f, %.2f, %.2f)", 100 * worst.weight / weight,
                1e4 * worst.area, at.x, at.y, at.z);
  const std::string path = &tables.strings[tables.parts[tables.chunks[worst.chunk].part].path];
  (tables.chunk_clusters.empty() ? diagnostics.notes : diagnostics.warnings)
      .push_back({"weak-neck", std::string(figures.data()) + " in \"" + path +
                                   "\", which its real material could not bear; it will stand, and fall when that spot "
                                   "is hit. Let it touch more of what holds it, or set its part's \"anchor\""});
}

}  // namespace rubble
