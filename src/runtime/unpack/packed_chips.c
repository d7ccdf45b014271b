/* SPDX-License-Identifier: MIT
 * The stream of chips. A chip's row comes after its faces, which predict its centre, its hull and its links. */
#include "unpack.h"

/* Some of the piece's own points, with no faces. */
static void unpack_subset_hull(pk_decoder* d, pk_reader* r, pk_collider_odds* m, const float centre[3],
                               rubble_collider* collider) {
  pk_start_hull(collider);
  collider->points.first = d->used.hull_points;
  const uint32_t has_all = pk_get_bit(r, &m->known);
  for (uint32_t i = 0; i < d->piece.used_count; ++i) {
    rubble_span row;
    if (!has_all && !pk_get_bit(r, &m->taken[0])) continue;
    if (!PK_TAKE_ROWS(d, r, hull_points, 1, &row)) return;
    pk_place(&d->grid, d->piece.points[d->piece.used[i]].at, centre, d->hull_points[row.first].v);
    ++collider->points.count;
  }
}

static void unpack_links(pk_decoder* d, pk_reader* r, pk_chip_odds* m, uint32_t chip, const pk_covers* covers) {
  rubble_span* links = &d->chips[chip].links;
  PK_TAKE_ROWS(d, r, links, covers->count + (uint32_t)pk_get_signed(r, &m->link_count), links);
  for (uint32_t i = 0, next = 0, link = chip; i < links->count && !r->failed; ++i) {
    if (next < covers->count && pk_get_bit(r, &m->covers)) {
      next += pk_get_rank(r, &m->passed, covers->count - next - 1);
      link = covers->chips[next++];
    } else {
      link += (uint32_t)pk_get_signed(r, &m->link);
    }
    pk_require(r, link < d->room.chips);
    d->chip_links[links->first + i] = link;
  }
}

void rbl_unpack_chip(pk_decoder* d, pk_chip_odds* m, uint32_t chip, const pk_covers* covers) {
  pk_reader* r = &d->readers[PK_CHIPS];
  rubble_chip* row = &d->chips[chip];
  const rubble_body* body = &d->chunks[row->chunk].body;
  const float* centre = body->centre;
  rubble_span collider;
  if (!pk_require(r, d->piece.used_count > 0) || !PK_TAKE_ROWS(d, r, colliders, 1, &collider)) return;

  const rubble_span chips = d->chip_spans[row->chunk];
  row->volume = pk_get_near(r, &m->volume, pk_mean_chip_volume(body, chips.count), PK_CHIP_VOLUME_DROP);
  const double spacing = pk_chip_spacing(row->volume);
  pk_middle_of(&d->piece, &d->grid, centre, row->centre);
  for (int axis = 0; axis < 3; ++axis)
    row->centre[axis] = (float)(row->centre[axis] + pk_get_signed(r, &m->centre) * spacing);

  row->collider = collider.first;
  const uint32_t kind = pk_get_rank(r, &m->collider.kind, PK_BOX);
  if (kind == PK_DERIVED_HULL)
    unpack_subset_hull(d, r, &m->collider, centre, &d->colliders[row->collider]);
  else
    rbl_unpack_collider(d, r, &m->collider, kind, 0, &d->colliders[row->collider]);
  unpack_links(d, r, m, chip, covers);
}
