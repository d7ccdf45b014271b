#include "traits/chunk_tags.h"

#include "geometry/disjoint_sets.h"

namespace rubble {
namespace {

/// Names and rules give groups up to 99, so those that `each` makes cannot meet them.
constexpr uint32_t kFirstMadeGroup = 100;

}  // namespace

void tag_chunks(std::span<ChunkTraits> chunks, std::span<const Bond> bonds, const Plan& plan,
                const Settings& settings) {
  std::vector<bool> wants_own_group(chunks.size());
  for (size_t i = 0; i < chunks.size(); ++i) {
    ChunkTraits& chunk = chunks[i];
    const Node& node = *chunk.node;
    const MaterialTags& tags = plan.materials[chunk.material].rule.tags;
    const std::string& surface = plan.catalogue.surfaces[chunk.surface].name;
    const bool shatters = settings.preset && !settings.bullet && node.action != PartAction::unbroken &&
                          (surface == "glass" || surface == "ceramic");
    chunk.bullet = node.rule.bullet ? node.tags.bullet : tags.bullet.value_or(node.tags.bullet || shatters);
    chunk.tag_mass = tags.mass && !node.rule.mass ? *tags.mass : node.tags.mass;
    chunk.group = node.tags.group;
    if (!tags.group || node.rule.group) continue;
    const std::optional<MaterialGroup> group = *tags.group;
    chunk.group = group ? std::optional(group->number) : std::nullopt;
    wants_own_group[i] = group && group->is_word;
  }

  DisjointSets groups(chunks.size());
  for (const Bond& bond : bonds) {
    const auto [a, b] = bond.chunks;
    if (wants_own_group[a] && wants_own_group[b]) groups.join(a, b);
  }
  for (uint32_t i = 0, next = kFirstMadeGroup; i < chunks.size(); ++i) {
    if (wants_own_group[i]) chunks[i].group = groups.root(i) == i ? next++ : chunks[groups.root(i)].group;
  }
}

}  // namespace rubble
