#include "pipeline/memory_need.h"

#include <algorithm>

#include "plan/rules.h"
#include "plan/selection.h"

namespace rubble {
namespace {

// A plain ring takes 290 bytes a triangle, and a wall 18 kB a chunk, or 130 kB if the break is rough.
constexpr MemoryNeed kPerTriangle{200, 700};
constexpr MemoryNeed kPerChunk{8'000, 25'000};
constexpr uint64_t kLikelyPerRoughChunk = 150'000;
constexpr MemoryNeed kPerChip{5'000, 25'000};
constexpr uint64_t kLikelyAutoChips = 4'000;
/// The scene, the tables and the bundle each hold an embedded image.
constexpr MemoryNeed kPerImageByte{1, 3};

/// Whether the bake will come near `settings.chunks`.
bool is_count_certain(const Settings& settings) {
  const auto has_shards = [](const auto& rule) { return rule.pattern.value_or(std::nullopt) == Pattern::shards; };
  const auto changes_count = [&](const PartRule& rule) {
    return rule.action || rule.chunks || rule.chunk_size || rule.most_chunks || has_shards(rule);
  };
  return !settings.keep_parts && !settings.chunk_size && !settings.count_suits_size && settings.sites.empty() &&
         settings.pattern != Pattern::shards && std::ranges::none_of(settings.parts, changes_count) &&
         std::ranges::none_of(settings.materials, has_shards) &&
         std::ranges::none_of(settings.surfaces, [&](const auto& entry) { return has_shards(entry.second); });
}

MemoryNeed need_for(uint64_t triangles, const Scene& scene, const Settings& settings) {
  uint64_t image_bytes = 0;
  for (const Image& image : scene.images) image_bytes += image.bytes.size();
  const uint64_t chunks = settings.chunks;
  const ChipCount chips = settings.keep_parts ? ChipCount{} : settings.chips.value_or(ChipCount{});
  const bool any_part_decides =
      std::ranges::any_of(settings.parts, [](const PartRule& r) { return r.chips || r.action; });
  const uint64_t likely_chips = chips.is_word ? kLikelyAutoChips : chips.number;
  return {(any_part_decides ? 0 : kPerChip.least * chips.number) + kPerTriangle.least * triangles +
              kPerImageByte.least * image_bytes + (is_count_certain(settings) ? kPerChunk.least * chunks : 0),
          kPerTriangle.likely * triangles + kPerImageByte.likely * image_bytes +
              (settings.roughness > 0 ? kLikelyPerRoughChunk : kPerChunk.likely) * chunks +
              (settings.roughness > 0 ? kLikelyPerRoughChunk : kPerChip.likely) * likely_chips};
}

}  // namespace

MemoryNeed estimate_memory(const Scene& scene, const Settings& settings, uint64_t available) {
  uint64_t triangles = 0;
  for (const Part& part : scene.parts) triangles += scene.meshes[part.mesh].triangles.size();
  if (const MemoryNeed need = need_for(triangles, scene, settings); need.least <= available) return need;

  RuleBook rules(settings);
  Diagnostics unused;
  triangles = 0;
  for (const Node& node : select_nodes(scene, settings, rules, unused))
    triangles += scene.meshes[scene.parts[node.source].mesh].triangles.size();
  return need_for(triangles, scene, settings);
}

}  // namespace rubble
