#include "traits/anchors.h"

#include "geometry/disjoint_sets.h"
#include "plan/name_list.h"

namespace rubble {
namespace {

Anchor anchor_of(const Node& node, const Settings& settings) {
  return node.rule.anchor.value_or(node.rule.movable.value_or(false) ? Anchor::none : settings.anchor);
}

/// The height below which a chunk touches the base. A pebble or an open hatch that lies lower does not move the base.
double base_height(std::span<const ChunkTraits> chunks, const Settings& settings) {
  Bounds all, standing;
  for (const ChunkTraits& chunk : chunks) {
    all.add(chunk.bounds);
    if (!chunk.cosmetic && anchor_of(*chunk.node, settings) != Anchor::none) standing.add(chunk.bounds);
  }
  return (standing.empty() ? all : standing).low.y + kTouchingShare * all.diagonal();
}

void report_unsupported(std::span<const ChunkTraits> chunks, std::span<const Bond> bonds, const Settings& settings,
                        Diagnostics& diagnostics) {
  const uint32_t world = chunks.size();
  DisjointSets islands(chunks.size() + 1);
  for (const Bond& bond : bonds) islands.join(bond.chunks[0], bond.chunks[1]);
  for (uint32_t i = 0; i < chunks.size(); ++i) {
    if (chunks[i].anchored) islands.join(i, world);
  }
  size_t count = 0;
  std::vector<std::string> paths;
  for (uint32_t i = 0; i < chunks.size(); ++i) {
    const Node& node = *chunks[i].node;
    if (anchor_of(node, settings) == Anchor::none || islands.root(i) == islands.root(world)) continue;
    ++count;
    if (paths.empty() || paths.back() != node.path) paths.push_back(node.path);
  }
  if (count == 0) return;
  diagnostics.warn("no-anchor-path", std::to_string(count) + (count == 1 ? " chunk of " : " chunks of ") +
                                         name_list(paths) + (count == 1 ? " has" : " have") +
                                         " no path to an anchor and will fall; set the part's \"anchor\" or "
                                         "\"movable\" in the configuration, or pass --anchor none for a prop");
}

}  // namespace

void choose_anchors(std::span<ChunkTraits> chunks, std::span<const Bond> bonds, const Settings& settings,
                    Diagnostics& diagnostics) {
  const double base = base_height(chunks, settings);
  for (ChunkTraits& chunk : chunks) {
    const Anchor anchor = anchor_of(*chunk.node, settings);
    chunk.anchored = anchor == Anchor::all || (anchor == Anchor::base && chunk.bounds.low.y <= base);
  }
  report_unsupported(chunks, bonds, settings, diagnostics);
}

}  // namespace rubble
