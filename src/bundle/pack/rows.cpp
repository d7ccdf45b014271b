#include <bit>

#include "bundle/pack/packing.h"

namespace rubble {
namespace {

using HintValues = std::array<float, PK_HINTS>;

/// Volume, centre and mass are exact.
void pack_body(StreamWriter& out, pk_chunk_odds& odds, const rubble_body& before, const rubble_body& body) {
  require_packable(std::isnormal(body.volume) && std::isnormal(body.mass) && body.volume > 0 && body.mass > 0);
  out.exact_float(odds.volume, body.volume, before.volume);
  for (int i = 0; i < 3; ++i) out.exact_float(odds.centre[i], body.centre[i], before.centre[i]);
  if (!out.bit(odds.same_mass, body.mass == before.mass))
    out.near_float(odds.mass, body.mass, pk_guess_mass(&before, body.volume), 0);
  float guess = pk_guess_inertia(&body);
  for (int i = 0; i < 3; ++i) guess = out.near_float(odds.inertia[i], body.inertia[i], guess, PK_INERTIA_DROP);
  out.rotation(body.inertia_rotation, PK_INERTIA_ROTATION_BITS);
}

/// Each is rounded down, so that no margin grows, and stays within the limits of its column.
class HintPacker {
 public:
  HintPacker(StreamWriter& out, std::span<const rubble_chunk> chunks)
      : least_(std::bit_cast<HintValues>(chunks[0].hints)), most_(least_) {
    for (const rubble_chunk& chunk : chunks) {
      const auto values = std::bit_cast<HintValues>(chunk.hints);
      for (int i = 0; i < PK_HINTS; ++i) {
        require_packable(values[i] >= 0);
        least_[i] = std::min(least_[i], values[i]);
        most_[i] = std::max(most_[i], values[i]);
      }
    }
    between_ = most_;
    for (int i = 0; i < PK_HINTS; ++i) {
      out.bits(pk_bits_of(least_[i]), 32);
      out.bits(pk_bits_of(most_[i]), 32);
    }
  }

  void pack(StreamWriter& out, pk_chunk_odds& odds, const rubble_hints& hints) {
    const auto values = std::bit_cast<HintValues>(hints);
    for (int i = 0; i < PK_HINTS; ++i) {
      const float rounded = pk_float_of(pk_bits_of(values[i]) >> PK_HINT_DROP << PK_HINT_DROP);
      const uint32_t kind = values[i] == most_[i]  ? PK_HINT_MOST
                            : rounded <= least_[i] ? PK_HINT_LEAST
                                                   : PK_HINT_BETWEEN;
      out.rank(odds.hint_kinds[i], kind, PK_HINT_MOST);
      if (kind == PK_HINT_BETWEEN) between_[i] = out.near_float(odds.hints[i], rounded, between_[i], PK_HINT_DROP);
    }
  }

 private:
  HintValues least_, most_, between_{};
};

void pack_pair(StreamWriter& out, pk_bond_odds& odds, const uint32_t pair[2], std::array<uint32_t, 2>& before) {
  const bool has_same_first = pair[0] == before[0];
  out.signed_number(odds.first, int64_t{pair[0]} - before[0]);
  out.signed_number(odds.second[has_same_first ? 1 : 0], int64_t{pair[1]} - (has_same_first ? before[1] : pair[0]));
  before = {pair[0], pair[1]};
}

pk_bond_plane pack_bond_plane(Packing& packing, pk_bond_odds& odds, const rubble_bond& bond, float area) {
  StreamWriter& out = packing.streams[PK_BONDS];
  const std::array<int32_t, 3> from = packing.middle_of(bond.chunks[0]), to = packing.middle_of(bond.chunks[1]);
  pk_bond_plane plane{.spacing = pk_bond_spacing(&packing.grid, area)};
  int64_t apart[3];
  for (int i = 0; i < 3; ++i) {
    const int32_t middle = (from[i] + to[i]) / 2;
    const double at = bond.centre[i] / packing.grid.step - packing.grid.base[i];
    require_packable(std::abs(at) <= PK_GRID_REACH);
    const int32_t spacings = nearest_whole((at - middle) / plane.spacing);
    out.signed_number(odds.centre[i], spacings);
    plane.centre[i] = middle + spacings * plane.spacing;
    apart[i] = to[i] - from[i];
  }
  round_direction(bond.normal, PK_BOND_NORMAL_BITS, plane.normal);
  out.direction(odds.normal, plane.normal, apart, PK_BOND_NORMAL_BITS);
  return plane;
}

}  // namespace

void pack_chunks(Packing& packing) {
  const BundleTables& tables = packing.tables;
  StreamWriter& out = packing.streams[PK_CHUNKS];
  pk_chunk_odds odds{};
  HintPacker hints(out, tables.chunks);
  rubble_chunk before{.body = {.volume = 1, .mass = 1}};
  for (size_t i = 0; i < tables.chunks.size(); ++i) {
    const rubble_chunk& chunk = tables.chunks[i];
    out.label(odds.flags, chunk.flags, before.flags);
    out.label(odds.group, chunk.group, before.group);
    out.label(odds.surface, chunk.surface, before.surface);
    out.label(odds.sound, chunk.sound, before.sound);
    if (!tables.chunk_clusters.empty())
      out.label(odds.cluster, tables.chunk_clusters[i], i > 0 ? tables.chunk_clusters[i - 1] : 0);
    pack_body(out, odds, before.body, chunk.body);
    const double health = tables.surfaces.at(chunk.surface).toughness * pk_side_area(chunk.body.volume);
    out.near_float(odds.health, chunk.health, static_cast<float>(health), 0);
    hints.pack(out, odds, chunk.hints);
    before = chunk;
  }
}

void pack_bonds(Packing& packing) {
  StreamWriter& out = packing.streams[PK_BONDS];
  pk_bond_odds odds{};
  std::array<uint32_t, 2> before{};
  float area = 1;
  packing.bond_planes.reserve(packing.tables.bonds.size());
  for (const rubble_bond& bond : packing.tables.bonds) {
    pack_pair(out, odds, bond.chunks, before);
    require_packable(std::isnormal(bond.area));
    area = out.near_float(odds.area, bond.area, area, PK_AREA_DROP);
    packing.bond_planes.push_back(pack_bond_plane(packing, odds, bond, area));
  }
  before = {};
  for (const rubble_overlap& overlap : packing.tables.overlaps) pack_pair(out, odds, overlap.chunks, before);
}

}  // namespace rubble
