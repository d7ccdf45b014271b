#include "pipeline/tables/chip_rows.h"

#include "geometry/buckets.h"
#include "geometry/floats.h"
#include "geometry/parallel.h"
#include "physics/chips.h"
#include "pipeline/tables/collider_rows.h"

namespace rubble {
namespace {

using ChipPair = std::array<uint32_t, 2>;

/// For each bond that no cut made, such as one between two parts, the chips that meet there.
std::vector<std::vector<ChipPair>> links_across(const Fracture& fracture, std::span<const Bond> bonds,
                                                std::span<const std::vector<ChipPhysics>> chips) {
  std::vector<std::vector<ChipPair>> links(bonds.size());
  for_each_index(bonds.size(), [&](size_t i) {
    const auto [first, second] = bonds[i].chunks;
    if (chips[first].empty() || chips[second].empty() ||
        std::ranges::binary_search(fracture.bonds, bonds[i].chunks, {}, &Bond::chunks))
      return;
    links[i] = touching_chips(chips[first], chips[second], kTouchingShare * fracture.scale);
    for (ChipPair& pair : links[i])
      pair = {fracture.chunks[first].first_chip + pair[0], fracture.chunks[second].first_chip + pair[1]};
  });
  return links;
}

void add_links(BundleTables& tables, std::span<const ChipPair> of_cut, std::span<const std::vector<ChipPair>> across) {
  Buckets<uint32_t> neighbours(tables.chips.size(), [&](const auto& put) {
    const auto put_all = [&](std::span<const ChipPair> pairs) {
      for (const auto& [a, b] : pairs) {
        put(a, b);
        put(b, a);
      }
    };
    put_all(of_cut);
    std::ranges::for_each(across, put_all);
  });
  for (size_t chip = 0; chip < tables.chips.size(); ++chip) {
    const auto first = static_cast<uint32_t>(tables.chip_links.size());
    std::ranges::sort(neighbours[chip]);
    std::ranges::unique_copy(neighbours[chip], std::back_inserter(tables.chip_links));
    tables.chips[chip].links = {first, static_cast<uint32_t>(tables.chip_links.size() - first)};
  }
}

}  // namespace

void add_chips(BundleTables& tables, const Fracture& fracture, std::span<const Bond> bonds) {
  if (fracture.chip_count == 0) return;
  std::vector<std::vector<ChipPhysics>> chips(fracture.chunks.size());
  for_each_index(chips.size(), [&](size_t i) {
    const Chunk& chunk = fracture.chunks[i];
    if (!chunk.solid_of_chip.empty())
      chips[i] =
          measure_chips(chunk.mesh, chunk.chip_of_vertex, chunk.solid_of_chip.size(), tables.chunks[i].body.volume);
  });

  tables.chips.reserve(fracture.chip_count);
  for (uint32_t i = 0; i < chips.size(); ++i) {
    const Vec3 centre = to_vec(tables.chunks[i].body.centre);
    tables.chunk_chips.push_back({fracture.chunks[i].first_chip, static_cast<uint32_t>(chips[i].size())});
    for (const ChipPhysics& chip : chips[i]) {
      rubble_chip& row =
          tables.chips.emplace_back(rubble_chip{i, add_colliders(tables, {&chip.collider, 1}, centre).first});
      row.volume = static_cast<float>(chip.volume);
      store(row.centre, chip.centre - centre);
    }
  }
  add_links(tables, fracture.chip_links, links_across(fracture, bonds, chips));
}

}  // namespace rubble
