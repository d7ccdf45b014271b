#include "bundle/pack/packing.h"

namespace rubble {
namespace {

/// Writes a hull as some of the piece's own points, if it is that.
bool pack_subset_hull(Packing& packing, pk_collider_odds& odds, const rubble_collider& hull) {
  const pk_piece& piece = packing.piece;
  const std::span<const uint32_t> points = rows_in(packing.point_of_hull_point, hull.points);
  const std::span<const uint32_t> used(piece.used, piece.used_count);
  const auto is_of_hull = [&](uint32_t point) { return std::ranges::find(points, point) != points.end(); };
  const auto count = static_cast<uint32_t>(std::ranges::count_if(used, is_of_hull));
  if (count < 4 || !std::ranges::all_of(points, [&](uint32_t point) { return pk_is_used(&piece, point) != 0; }))
    return false;
  StreamWriter& out = packing.streams[PK_CHIPS];
  out.rank(odds.kind, PK_DERIVED_HULL, PK_BOX);
  if (!out.bit(odds.known, count == used.size())) {
    for (const uint32_t point : used) out.bit(odds.taken[0], is_of_hull(point));
  }
  ++packing.used.colliders;
  packing.used.hull_points += count;
  return true;
}

void pack_links(Packing& packing, pk_chip_odds& odds, uint32_t chip, const pk_covers& covers) {
  StreamWriter& out = packing.streams[PK_CHIPS];
  const std::span<const uint32_t> links = rows_in(packing.tables.chip_links, packing.tables.chips[chip].links);
  out.signed_number(odds.link_count, static_cast<int64_t>(links.size()) - covers.count);
  packing.used.links += links.size();
  std::span<const uint32_t> rest(covers.chips, covers.count);
  uint32_t before = chip;
  for (const uint32_t link : links) {
    const auto passed = static_cast<uint32_t>(std::ranges::find(rest, link) - rest.begin());
    if (!rest.empty() && out.bit(odds.covers, passed < rest.size())) {
      out.rank(odds.passed, passed, rest.size() - 1);
      rest = rest.subspan(passed + 1);
    } else {
      out.signed_number(odds.link, int64_t{link} - before);
    }
    before = link;
  }
}

}  // namespace

void pack_chip(Packing& packing, pk_chip_odds& odds, uint32_t chip, const pk_covers& covers) {
  StreamWriter& out = packing.streams[PK_CHIPS];
  const rubble_chip& row = packing.tables.chips[chip];
  const rubble_collider& collider = packing.tables.colliders[row.collider];
  require_packable(packing.piece.used_count > 0 && std::isnormal(row.volume) && collider.faces.count == 0);
  const rubble_body& body = packing.tables.chunks[row.chunk].body;
  const float guess = pk_mean_chip_volume(&body, packing.chips_of(row.chunk).count);
  const float volume = out.near_float(odds.volume, row.volume, guess, PK_CHIP_VOLUME_DROP);
  float middle[3];
  pk_middle_of(&packing.piece, &packing.grid, body.centre, middle);
  for (int axis = 0; axis < 3; ++axis)
    out.signed_number(odds.centre, nearest_whole((double{row.centre[axis]} - middle[axis]) / pk_chip_spacing(volume)));
  if (!pack_subset_hull(packing, odds.collider, collider))
    pack_free_collider(packing, out, odds.collider, row.collider, false);
  pack_links(packing, odds, chip, covers);
}

}  // namespace rubble
