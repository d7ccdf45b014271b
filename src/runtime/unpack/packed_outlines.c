/* SPDX-License-Identifier: MIT
 * The outline of a face. Its gate gives its first and last corners, and a move each of the others:
 *
 *                   known faces
 *      last <───────────────────── first        The gate is the open edge from `first` to `last`.
 *        │                           ^
 *   BACK v          the face         │ FOLLOW   FOLLOW goes against an open edge, and so closes it. BACK jumps to a
 *        o . . . . . o . . . . . . . o          point on the rim that the outline will come home by.
 *                  FRESH
 */
#include "faces.h"

/* A new point on an edge of the intact triangle: how far along, and what rounding did to its other coordinates. */
static uint32_t unpack_point_on_edge(pk_face_reader* f, const pk_stock* stock) {
  const uint32_t k = pk_get_rank(f->r, &f->m.edge, 2);
  const int32_t *from = stock->corners[k], *to = stock->corners[(k + 1) % 3];
  uint32_t major;
  const uint32_t length = pk_edge_length(from, to, &major), steps = pk_get_below(f->r, length + 1);
  int32_t at[3];
  for (uint32_t axis = 0; axis < 3; ++axis) {
    const int64_t guess = pk_along_edge(from[axis], to[axis], steps, length);
    at[axis] = axis == major ? (int32_t)guess
                             : pk_get_within(f->r, &f->m.beside_edge[from[axis] == to[axis]], guess, PK_GRID_REACH);
  }
  return pk_add_point(f->d, f->r, at);
}

static uint32_t unpack_point_of_hull(pk_face_reader* f) {
  const rubble_span span = f->d->chunk_points[f->own.chunk];
  uint32_t unused[PK_MOST_CANDIDATES];
  const uint32_t count = pk_list_unused(&f->d->piece, f->d->hull_point_numbers + span.first, span.count, unused);
  return count > 0 ? unused[pk_get_below(f->r, count)] : RUBBLE_NONE;
}

/* It is near the corner before, and near the plane of the intact triangle or of the outline so far. */
static uint32_t unpack_point_in_plane(pk_face_reader* f, const pk_stock* stock, uint32_t before) {
  int32_t at[3];
  const int32_t* anchor = before == RUBBLE_NONE ? f->middle : f->d->piece.points[before].at;
  pk_get_point(f->r, &f->m.offset[stock == NULL], anchor, stock ? stock->normal : f->area, 0, at);
  return pk_add_point(f->d, f->r, at);
}

/* The point that a move other than PK_CLOSE leads to, or RUBBLE_NONE. `before` and `last` may be RUBBLE_NONE. */
static uint32_t unpack_move(pk_face_reader* f, uint32_t move, const pk_stock* stock, uint32_t before, uint32_t last) {
  const pk_piece* p = &f->d->piece;
  switch (move) {
    case PK_FOLLOW:
      return before == RUBBLE_NONE ? before : pk_follow(p, before, pk_get_rank(f->r, &f->m.follow, PK_MOST_STEPS));
    case PK_BACK:
      for (uint32_t steps = 1 + pk_get_rank(f->r, &f->m.back, PK_MOST_STEPS); steps > 0; --steps)
        last = pk_back(p, last);
      return last;
    case PK_ON_EDGE:
      return stock ? unpack_point_on_edge(f, stock) : RUBBLE_NONE;
    case PK_OF_HULL:
      return unpack_point_of_hull(f);
    case PK_OF_SOURCE:
      return stock ? stock->source->points[pk_get_below(f->r, 3)] : RUBBLE_NONE;
    case PK_FRESH:
      return unpack_point_in_plane(f, stock, before);
    case PK_USED:
      return p->used_count > 0 ? p->used[pk_get_below(f->r, p->used_count)] : RUBBLE_NONE;
    case PK_KNOWN:
      return f->d->used.points > 0 ? pk_get_below(f->r, f->d->used.points) : RUBBLE_NONE;
    default:
      return RUBBLE_NONE;
  }
}

/* Reads the next move into `move`, and gives its point: RUBBLE_NONE for PK_CLOSE, or if it is wrong. */
static uint32_t unpack_corner(pk_face_reader* f, const pk_stock* stock, uint32_t before, uint32_t last,
                              uint32_t* move) {
  pk_piece* p = &f->d->piece;
  *move = pk_get_rank(f->r, pk_move_odds(&f->m, p, stock ? PK_SKIN : PK_INNER, before, last, *move), PK_MOVES - 1);
  const uint32_t point = unpack_move(f, *move, stock, before, last);
  if (point != RUBBLE_NONE) pk_use(p, point);
  return point;
}

/* The last corner cuts off all that are left, so n corners always make n - 2 triangles. */
static void unpack_ears(pk_face_reader* f, int kind) {
  uint32_t depth = 2;
  f->corners[0].ears = f->corners[1].ears = 0;
  for (uint32_t i = 2; i < f->count; ++i, ++depth) {
    uint32_t ears = 0;
    while (depth > 1 && (i + 1 == f->count || pk_get_bit(f->r, &f->m.ear[kind][pk_ear_class(ears, depth)]))) {
      ++ears;
      --depth;
    }
    f->corners[i].ears = ears;
  }
}

int rbl_unpack_outline(pk_face_reader* f, const pk_edge* gate, const pk_stock* stock) {
  const pk_point* points = f->d->piece.points;
  uint32_t move = PK_CLOSE;
  f->area[0] = f->area[1] = f->area[2] = 0;
  /* The first three corners are a triangle, and each after them is one more. */
  if (!pk_take_triangles(f, 1)) return 0;
  const uint32_t last = gate ? gate->to : unpack_corner(f, stock, RUBBLE_NONE, RUBBLE_NONE, &move);
  if (!pk_require(f->r, last != RUBBLE_NONE)) return 0;
  uint32_t point = gate ? gate->from : unpack_corner(f, stock, last, last, &move);
  for (f->count = 0; point != RUBBLE_NONE; point = unpack_corner(f, stock, point, last, &move)) {
    if (!pk_require(f->r, f->count + 1 < PK_MOST_CORNERS) || (f->count > 1 && !pk_take_triangles(f, 1))) return 0;
    if (f->count > 0)
      pk_add_area(points[last].at, points[f->corners[f->count - 1].point].at, points[point].at, f->area);
    f->corners[f->count++].point = point;
  }
  if (!pk_require(f->r, move == PK_CLOSE && f->count > 1)) return 0;
  f->corners[f->count++].point = last;
  unpack_ears(f, stock ? PK_SKIN : PK_INNER);
  return !f->r->failed;
}
