/* SPDX-License-Identifier: MIT
 * The streams of standing colliders and of debris.
 *
 * A standing hull is made of points of the grid, most of which the hulls of its earlier neighbours have already. Its
 * debris is usually the same hull, a little smaller. Any other collider is free: it has a lattice of its own. */
#include "unpack.h"

/* Takes the rows of the hull of these points and fills its faces. `kept` says which points are its own. */
static int wrap_collider(pk_decoder* d, pk_reader* r, int32_t (*points)[3], uint32_t count, uint8_t* kept,
                         rubble_collider* collider) {
  rubble_hull_face faces[2 * PK_MOST_HULL_POINTS];
  count = rbl_wrap_hull(d->hull_work, (const int32_t(*)[3])points, count, kept, faces);
  if (!pk_require(r, count > 0) || !PK_TAKE_ROWS(d, r, hull_points, count, &collider->points) ||
      !PK_TAKE_ROWS(d, r, hull_faces, 2 * count - 4, &collider->faces))
    return 0;
  memcpy(&d->hull_faces[collider->faces.first], faces, collider->faces.count * sizeof *faces);
  return 1;
}

static void unpack_free_hull(pk_decoder* d, pk_reader* r, pk_collider_odds* m, double spacing, int has_faces,
                             rubble_collider* collider) {
  int32_t points[PK_MOST_HULL_POINTS][3];
  uint8_t kept[PK_MOST_HULL_POINTS];
  const uint32_t count = pk_get_number(r, &m->points);
  if (!pk_require(r, count <= PK_MOST_HULL_POINTS)) return;
  for (uint32_t i = 0; i < count; ++i) {
    for (int axis = 0; axis < 3; ++axis) points[i][axis] = pk_get_within(r, &m->coordinate, 0, PK_GRID_REACH);
    kept[i] = (uint8_t)i;
  }
  if (has_faces ? !wrap_collider(d, r, points, count, kept, collider)
                : !PK_TAKE_ROWS(d, r, hull_points, count, &collider->points))
    return;
  for (uint32_t i = 0; i < collider->points.count; ++i)
    for (int axis = 0; axis < 3; ++axis)
      d->hull_points[collider->points.first + i].v[axis] = (float)(points[kept[i]][axis] * spacing);
}

void rbl_unpack_collider(pk_decoder* d, pk_reader* r, pk_collider_odds* m, uint32_t kind, int has_faces,
                         rubble_collider* collider) {
  pk_start_hull(collider);
  const double spacing = pk_power_of_two(pk_get_within(r, &m->exponent, d->grid.exponent, PK_MOST_EXPONENT));
  if (kind != PK_BOX) {
    if (pk_require(r, kind == PK_FREE_HULL)) unpack_free_hull(d, r, m, spacing, has_faces, collider);
    return;
  }
  collider->type = RUBBLE_COLLIDER_BOX;
  for (int axis = 0; axis < 3; ++axis) {
    collider->centre[axis] = (float)(pk_get_signed(r, &m->coordinate) * spacing);
    collider->half_extents[axis] = (float)(pk_get_number(r, &m->half_extent) * spacing);
  }
  const uint32_t bits = pk_get_number(r, &m->rotation_bits);
  if (pk_require(r, bits <= 24)) pk_get_rotation(r, bits, collider->rotation);
}

/* Standing */

typedef struct shared_hull {
  uint32_t points[PK_MOST_HULL_POINTS], count;
  uint32_t offered;
} shared_hull;

/* Asks of each point of an earlier chunk whether this hull has it. A point that is taken is marked as of this piece. */
static void unpack_offered_points(pk_decoder* d, pk_reader* r, pk_collider_odds* m, uint32_t chunk,
                                  const pk_bond_plane* plane, shared_hull* shared) {
  const rubble_span span = d->chunk_points[chunk];
  for (uint32_t i = 0; i < span.count && shared->offered < PK_MOST_CANDIDATES; ++i, ++shared->offered) {
    const uint32_t point = d->hull_point_numbers[span.first + i];
    pk_point* own = &d->piece.points[point];
    if (own->piece == d->piece.number || !pk_get_bit(r, &m->taken[plane ? pk_is_in_plane(plane, own->at) : 2]))
      continue;
    own->piece = d->piece.number;
    shared->points[shared->count++] = point;
  }
}

static void unpack_shared_hull(pk_decoder* d, pk_reader* r, pk_collider_odds* m, uint32_t chunk,
                               const int32_t middle[3], rubble_collider* collider) {
  const rubble_chunk* row = &d->chunks[chunk];
  shared_hull shared;
  shared.count = shared.offered = 0;
  pk_start_piece(&d->piece);
  for (uint32_t i = 0; i < pk_least(row->bonds.count, PK_MOST_CANDIDATES); ++i) {
    const uint32_t bond = d->chunk_bonds[row->bonds.first + i], other = d->bonds[bond].chunks[0];
    if (other != chunk) unpack_offered_points(d, r, m, other, &d->bond_planes[bond], &shared);
  }
  unpack_offered_points(d, r, m, chunk, NULL, &shared);

  const int64_t no_plane[3] = {0, 0, 0};
  uint32_t more = pk_get_number(r, &m->points);
  for (pk_require(r, more <= PK_MOST_HULL_POINTS - shared.count); more > 0 && !r->failed; --more) {
    int32_t at[3];
    const uint32_t is_known = pk_get_bit(r, &m->known);
    if (!is_known) pk_get_point(r, &m->offset, middle, no_plane, 0, at);
    shared.points[shared.count++] = is_known ? pk_get_below(r, d->used.points) : pk_add_point(d, r, at);
  }
  if (r->failed) return;

  int32_t points[PK_MOST_HULL_POINTS][3];
  uint8_t kept[PK_MOST_HULL_POINTS];
  for (uint32_t i = 0; i < shared.count; ++i) memcpy(points[i], d->piece.points[shared.points[i]].at, sizeof *points);
  pk_start_hull(collider);
  rubble_span* listed = &d->chunk_points[chunk];
  if (!pk_require(r, shared.count <= d->room.hull_points - listed->first - listed->count) ||
      !wrap_collider(d, r, points, shared.count, kept, collider))
    return;
  memcpy(&d->hull_point_numbers[listed->first + listed->count], shared.points, shared.count * sizeof *shared.points);
  listed->count += shared.count;
  for (uint32_t i = 0; i < collider->points.count; ++i)
    pk_place(&d->grid, points[kept[i]], row->body.centre, d->hull_points[collider->points.first + i].v);
}

/* A chunk's mesh mostly has the bounds of its standing hulls. */
static void unpack_chunk_bounds(pk_decoder* d, pk_reader* r, pk_collider_odds* m, uint32_t chunk,
                                const int32_t middle[3]) {
  const rubble_span span = d->chunk_points[chunk];
  int32_t low[3], high[3];
  pk_bounds_of(d->piece.points, d->hull_point_numbers + span.first, span.count, middle, low, high);
  for (int axis = 0; axis < 3; ++axis) {
    low[axis] = pk_get_within(r, &m->bounds, low[axis], PK_GRID_REACH);
    high[axis] = pk_get_within(r, &m->bounds, high[axis], PK_GRID_REACH);
  }
  pk_place(&d->grid, low, d->chunks[chunk].body.centre, pk_chunk_mesh(d, chunk)->bounds_min);
  pk_place(&d->grid, high, d->chunks[chunk].body.centre, pk_chunk_mesh(d, chunk)->bounds_max);
}

void rbl_unpack_standing(pk_decoder* d) {
  pk_reader* r = &d->readers[PK_STANDING];
  pk_collider_odds m;
  memset(&m, 0, sizeof m);
  rubble_span rows;
  PK_TAKE_ROWS(d, r, colliders, d->header.part_colliders, &rows);
  for (uint32_t i = 0; i < rows.count && !r->failed; ++i)
    rbl_unpack_collider(d, r, &m, pk_get_rank(r, &m.kind, PK_BOX), 1, &d->colliders[i]);

  for (uint32_t chunk = 0, listed = 0; chunk < d->header.chunks; ++chunk) {
    int32_t middle[3];
    if (!pk_require(r, pk_point_near(&d->grid, d->chunks[chunk].body.centre, middle)) ||
        !PK_TAKE_ROWS(d, r, colliders, 1 + pk_get_rank(r, &m.count, d->room.colliders), &rows))
      return;
    d->chunks[chunk].colliders = d->standing[chunk] = rows;
    d->chunk_points[chunk].first = listed;
    d->chunk_points[chunk].count = 0;
    for (uint32_t i = rows.first; i < rows.first + rows.count && !r->failed; ++i) {
      const uint32_t kind = pk_get_rank(r, &m.kind, PK_BOX);
      if (kind == PK_DERIVED_HULL)
        unpack_shared_hull(d, r, &m, chunk, middle, &d->colliders[i]);
      else
        rbl_unpack_collider(d, r, &m, kind, 1, &d->colliders[i]);
    }
    listed += d->chunk_points[chunk].count;
    unpack_chunk_bounds(d, r, &m, chunk, middle);
  }
}

/* Debris */

static void unpack_scaled_hull(pk_decoder* d, pk_reader* r, pk_collider_odds* m, const rubble_collider* standing,
                               rubble_collider* collider) {
  const uint32_t shrink = pk_get_number(r, &m->shrink);
  double shift[3];
  for (int axis = 0; axis < 3; ++axis) shift[axis] = pk_get_signed(r, &m->shift) * d->grid.step / 4;
  pk_start_hull(collider);
  if (!pk_require(r, standing->type == RUBBLE_COLLIDER_HULL && shrink < PK_SCALE_UNIT) ||
      !PK_TAKE_ROWS(d, r, hull_points, standing->points.count, &collider->points) ||
      !PK_TAKE_ROWS(d, r, hull_faces, standing->faces.count, &collider->faces))
    return;
  const double scale = (double)(PK_SCALE_UNIT - shrink) / PK_SCALE_UNIT;
  for (uint32_t i = 0; i < collider->points.count; ++i) {
    const float* from = d->hull_points[standing->points.first + i].v;
    float* to = d->hull_points[collider->points.first + i].v;
    for (int axis = 0; axis < 3; ++axis) to[axis] = (float)(from[axis] * scale + shift[axis]);
  }
  memcpy(&d->hull_faces[collider->faces.first], &d->hull_faces[standing->faces.first],
         collider->faces.count * sizeof *d->hull_faces);
}

void rbl_unpack_debris(pk_decoder* d) {
  pk_reader* r = &d->readers[PK_DEBRIS];
  pk_collider_odds m;
  memset(&m, 0, sizeof m);
  for (uint32_t chunk = 0; chunk < d->header.chunks && !r->failed; ++chunk) {
    const rubble_span standing = d->standing[chunk];
    rubble_span* rows = &d->chunks[chunk].colliders;
    PK_TAKE_ROWS(d, r, colliders, 1 + pk_get_rank(r, &m.count, d->room.colliders), rows);
    for (uint32_t i = 0; i < rows->count && !r->failed; ++i) {
      const uint32_t kind = pk_get_rank(r, &m.kind, PK_BOX);
      if (kind == PK_DERIVED_HULL && i < standing.count)
        unpack_scaled_hull(d, r, &m, &d->colliders[standing.first + i], &d->colliders[rows->first + i]);
      else
        rbl_unpack_collider(d, r, &m, kind, 1, &d->colliders[rows->first + i]);
    }
  }
}
