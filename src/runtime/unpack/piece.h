/* SPDX-License-Identifier: MIT
 * A piece is one surface as it is being decoded: an intact mesh, a chip, or a chunk that has no chips.
 *
 * Pieces share the model's points. A face leaves each of its edges open until another runs along it the other way. So
 * the open edges are the rim of what is known, and most corners of the next face lie on it. */
#ifndef RUBBLE_UNPACK_PIECE_H
#define RUBBLE_UNPACK_PIECE_H

#include "grid.h"

typedef struct pk_point {
  int32_t at[3];
  uint32_t piece;  /* the last to use it. What follows holds for that piece alone */
  uint32_t into;   /* the latest open edge that ends here */
  uint32_t out_of; /* the latest edge that starts here, open or not */
  uint32_t vertex; /* the latest that lies here */
} pk_point;

typedef struct pk_edge {
  uint32_t from; /* RUBBLE_NONE once it is closed */
  uint32_t to;
  uint32_t earlier; /* the next open edge into `to` */
  uint32_t note;    /* for the face that will lie beyond it */
} pk_edge;

/* Keys of vertices. One on an intact edge or corner has the two intact vertices that it lies between. */
#define PK_SPELT_KEY UINT64_MAX
#define PK_STYLED_KEY (UINT64_MAX - 1)
#define PK_INSIDE_KEY ((uint64_t)(RUBBLE_NONE - 1) << 32)   /* and its intact triangle */
#define PK_BORROWED_KEY ((uint64_t)(RUBBLE_NONE - 2) << 32) /* and the intact vertex that it copies */

typedef struct pk_vertex {
  uint64_t key;
  uint32_t earlier; /* the next vertex at the same point */
} pk_vertex;

/* Each list has room for three entries for each triangle of the largest piece. */
typedef struct pk_piece {
  pk_point* points;
  pk_edge* edges;
  pk_vertex* vertices;
  uint32_t* used; /* its points, in order of first use */
  uint32_t number, edge_count, vertex_count, used_count;
} pk_piece;

/* Pieces are numbered from 1, so that a new point is of none. */
static inline void pk_start_piece(pk_piece* p) {
  ++p->number;
  p->edge_count = p->vertex_count = p->used_count = 0;
}

static inline int pk_is_used(const pk_piece* p, uint32_t point) { return p->points[point].piece == p->number; }

/* Comes before any other call for this point. */
static inline void pk_use(pk_piece* p, uint32_t point) {
  pk_point* own = &p->points[point];
  if (own->piece == p->number) return;
  own->piece = p->number;
  own->into = own->out_of = own->vertex = RUBBLE_NONE;
  p->used[p->used_count++] = point;
}

/* Closes the open edge that runs the other way and gives its note, or else opens this one and gives RUBBLE_NONE. */
static inline uint32_t pk_add_edge(pk_piece* p, uint32_t from, uint32_t to, uint32_t note) {
  if (from == to) return RUBBLE_NONE;
  uint32_t* link = &p->points[from].into;
  for (uint32_t step = 0; step < PK_MOST_STEPS && *link != RUBBLE_NONE; ++step) {
    pk_edge* opposite = &p->edges[*link];
    if (opposite->from == to) {
      opposite->from = RUBBLE_NONE;
      *link = opposite->earlier;
      return opposite->note;
    }
    link = &opposite->earlier;
  }
  const pk_edge edge = {from, to, p->points[to].into, note};
  p->edges[p->edge_count] = edge;
  p->points[to].into = p->points[from].out_of = p->edge_count++;
  return RUBBLE_NONE;
}

/* Where an open edge into `point` comes from, passing over the latest `rank`. Or RUBBLE_NONE. */
static inline uint32_t pk_follow(const pk_piece* p, uint32_t point, uint32_t rank) {
  uint32_t edge = p->points[point].into;
  for (; rank > 0 && edge != RUBBLE_NONE; --rank) edge = p->edges[edge].earlier;
  return edge == RUBBLE_NONE ? RUBBLE_NONE : p->edges[edge].from;
}

/* Where the latest edge out of `point` leads, if it is open. Or RUBBLE_NONE, as for no point. */
static inline uint32_t pk_back(const pk_piece* p, uint32_t point) {
  const uint32_t edge = point == RUBBLE_NONE ? RUBBLE_NONE : p->points[point].out_of;
  return edge == RUBBLE_NONE || p->edges[edge].from == RUBBLE_NONE ? RUBBLE_NONE : p->edges[edge].to;
}

static inline uint32_t pk_add_vertex(pk_piece* p, uint32_t point, uint64_t key) {
  const pk_vertex vertex = {key, p->points[point].vertex};
  p->vertices[p->vertex_count] = vertex;
  return p->points[point].vertex = p->vertex_count++;
}

/* A vertex at `point`, passing over the latest `rank`. Or RUBBLE_NONE. */
static inline uint32_t pk_vertex_at(const pk_piece* p, uint32_t point, uint32_t rank) {
  uint32_t vertex = p->points[point].vertex;
  for (; rank > 0 && vertex != RUBBLE_NONE; --rank) vertex = p->vertices[vertex].earlier;
  return vertex;
}

/* The latest vertex at `point` that has this key, or RUBBLE_NONE. */
static inline uint32_t pk_find_vertex(const pk_piece* p, uint32_t point, uint64_t key) {
  uint32_t vertex = p->points[point].vertex;
  for (uint32_t step = 0; step < PK_MOST_STEPS && vertex != RUBBLE_NONE; ++step) {
    if (p->vertices[vertex].key == key) return vertex;
    vertex = p->vertices[vertex].earlier;
  }
  return RUBBLE_NONE;
}

/* The intact vertex that the latest such vertex at `point` is a copy of, or RUBBLE_NONE. */
static inline uint32_t pk_copied_at(const pk_piece* p, uint32_t point) {
  uint32_t vertex = p->points[point].vertex;
  for (uint32_t step = 0; step < PK_MOST_STEPS && vertex != RUBBLE_NONE; ++step) {
    const uint64_t key = p->vertices[vertex].key;
    const uint32_t high = (uint32_t)(key >> 32), low = (uint32_t)key;
    if (key != PK_SPELT_KEY && (high == low || high == PK_BORROWED_KEY >> 32)) return low;
    vertex = p->vertices[vertex].earlier;
  }
  return RUBBLE_NONE;
}

/* Visits each open edge once, as a gate to the face beyond. Those opened since the tour began come first, so that one
 * stretch of skin is finished before another starts. */
typedef struct pk_tour {
  uint32_t old, old_end, fresh;
} pk_tour;

static inline pk_tour pk_start_tour(const pk_piece* p) {
  const pk_tour tour = {0, p->edge_count, p->edge_count};
  return tour;
}

static inline const pk_edge* pk_next_gate(const pk_piece* p, pk_tour* tour) {
  while (tour->fresh < p->edge_count || tour->old < tour->old_end) {
    const pk_edge* edge = &p->edges[tour->fresh < p->edge_count ? tour->fresh++ : tour->old++];
    if (edge->from != RUBBLE_NONE) return edge;
  }
  return NULL; /* NOLINT(modernize-use-nullptr): C++ includes this too */
}

/* Intact meshes */

/* An intact triangle. Its edge k runs from corner k to the next. */
typedef struct pk_source {
  uint32_t points[3], vertices[3];
  uint32_t across[3]; /* the intact triangle beyond each edge, or RUBBLE_NONE */
} pk_source;

/* Adds an intact triangle's edges, and finds the triangles beyond them. An edge's note is three times its triangle,
 * plus its own number there. */
static inline void pk_join_source(pk_piece* p, pk_source* sources, uint32_t triangle) {
  pk_source* own = &sources[triangle];
  for (uint32_t k = 0; k < 3; ++k) {
    const uint32_t opposite = pk_add_edge(p, own->points[k], own->points[(k + 1) % 3], 3 * triangle + k);
    own->across[k] = opposite == RUBBLE_NONE ? RUBBLE_NONE : opposite / 3;
    if (opposite != RUBBLE_NONE) sources[opposite / 3].across[opposite % 3] = triangle;
  }
}

/* The triangle behind a gate, turned so that its first two corners are those of the triangle beyond. */
typedef struct pk_gate {
  uint32_t points[3], vertices[3];
} pk_gate;

static inline pk_gate pk_gate_of(const pk_source* sources, const pk_edge* edge) {
  const pk_source* behind = &sources[edge->note / 3];
  pk_gate gate;
  for (uint32_t k = 0; k < 3; ++k) {
    gate.points[k] = behind->points[(edge->note % 3 + 4 - k) % 3];
    gate.vertices[k] = behind->vertices[(edge->note % 3 + 4 - k) % 3];
  }
  return gate;
}

/* Where a new point beyond a gate is told from: the corner of a parallelogram for choice 0, or an end of the gate. */
static inline void pk_anchor_beyond(const pk_point* points, const pk_gate* gate, uint32_t choice, int32_t anchor[3],
                                    int64_t normal[3]) {
  const int32_t *a = points[gate->points[0]].at, *b = points[gate->points[1]].at, *c = points[gate->points[2]].at;
  for (int i = 0; i < 3; ++i) anchor[i] = choice == 0 ? a[i] + b[i] - c[i] : choice == 1 ? a[i] : b[i];
  normal[0] = normal[1] = normal[2] = 0;
  if (choice == 0) pk_add_area(a, b, c, normal);
}

/* Faces */

/* A face is a polygon. Its corners are put on a stack in turn, and before each is, it cuts off `ears` triangles: each
 * is of the top two corners and itself, and takes the top one off. */
typedef struct pk_corner {
  uint32_t point, ears;
} pk_corner;

/* Of the chance that a corner cuts off one more. */
static inline uint32_t pk_ear_class(uint32_t ears, uint32_t depth) { return ears > 0 ? 2 : depth > 2; }

static inline void pk_add_inner_edges(pk_piece* p, const pk_corner* corners, uint32_t count, int is_turned) {
  for (uint32_t i = 0, before = count - 1; i < count; before = i++)
    pk_add_edge(p, corners[is_turned ? i : before].point, corners[is_turned ? before : i].point, RUBBLE_NONE);
}

/* Uses the points of another piece's face, and gives the area that it has when it is turned over. */
static inline void pk_use_turned_face(pk_piece* p, const pk_corner* corners, uint32_t count, int64_t area[3]) {
  const pk_point* points = p->points;
  area[0] = area[1] = area[2] = 0;
  for (uint32_t i = 0; i < count; ++i) pk_use(p, corners[i].point);
  for (uint32_t i = 2; i < count; ++i)
    pk_add_area(points[corners[0].point].at, points[corners[i].point].at, points[corners[i - 1].point].at, area);
}

/* How many ends of a gate, which may be null, are corners of this intact triangle. */
static inline uint32_t pk_corners_at(const pk_source* source, const pk_edge* gate) {
  const uint32_t* c = source->points;
  if (!gate) return 0;
  return (uint32_t)(gate->from == c[0] || gate->from == c[1] || gate->from == c[2]) +
         (uint32_t)(gate->to == c[0] || gate->to == c[1] || gate->to == c[2]);
}

/* What hides a face: its rows of TNBR and TCHP. */
typedef struct pk_cover {
  uint32_t chunk, chip;
} pk_cover;

static inline int pk_same_cover(pk_cover a, pk_cover b) { return a.chunk == b.chunk && a.chip == b.chip; }

static inline uint32_t pk_chunk_class(uint32_t chunk, pk_cover own) {
  return chunk == RUBBLE_NONE ? 0 : chunk == own.chunk ? 1 : 2;
}

/* A face that its piece offers to the later one that covers it, which most likely has the same face turned over. */
typedef struct pk_offer {
  rubble_span corners;
  pk_cover from;
  int32_t normal[3];
  uint32_t earlier; /* the next offer to the same piece */
} pk_offer;

/* Where a piece's offers are listed: chunks come first, and then chips. */
static inline uint32_t pk_mailbox(pk_cover piece, uint32_t chunks) {
  return piece.chip == RUBBLE_NONE ? piece.chunk : chunks + piece.chip;
}

/* Whether it is a later piece of the region whose chunks end before `end`. */
static inline int pk_is_later(pk_cover cover, pk_cover own, uint32_t end) {
  if (cover.chunk >= end || cover.chunk < own.chunk) return 0;
  return cover.chunk > own.chunk || (cover.chip != RUBBLE_NONE && own.chip != RUBBLE_NONE && cover.chip > own.chip);
}

/* What the latest faces were like, for the next to be told by. */
#define PK_NORMALS_KEPT 64u
#define PK_STYLES_KEPT 8u

typedef struct pk_kept_normal {
  pk_cover cover;
  int32_t normal[3];
} pk_kept_normal;

typedef struct pk_habits {
  uint32_t source, whole, flat, range, borrows, lender;
  pk_cover cover[2];                       /* by kind of face */
  uint32_t styles[PK_STYLES_KEPT];         /* by material */
  pk_kept_normal normals[PK_NORMALS_KEPT]; /* by cover */
} pk_habits;

static inline void pk_start_habits(pk_habits* habits) {
  memset(habits, 0, sizeof *habits);
  memset(habits->cover, 0xff, sizeof habits->cover);
}

static inline pk_kept_normal* pk_normal_for(pk_habits* habits, pk_cover cover) {
  return &habits->normals[(cover.chunk + 7 * cover.chip) % PK_NORMALS_KEPT];
}

/* The odds for a move depend on where following an open edge would lead, and on the move before. */
static inline pk_rank* pk_move_odds(pk_face_odds* m, const pk_piece* p, int kind, uint32_t before, uint32_t last,
                                    uint32_t move_before) {
  const uint32_t ahead = before == RUBBLE_NONE ? RUBBLE_NONE : pk_follow(p, before, 0);
  const uint32_t rim = ahead == RUBBLE_NONE ? 0 : ahead == last ? 1 : 2;
  return &m->move[kind][rim][move_before == PK_CLOSE ? 0 : move_before <= PK_BACK ? 1 : 2];
}

/* Lists those of `points` that the piece has not used, and counts them. */
static inline uint32_t pk_list_unused(const pk_piece* p, const uint32_t* points, uint32_t count, uint32_t* unused) {
  uint32_t listed = 0;
  for (uint32_t i = 0; i < pk_least(count, PK_MOST_CANDIDATES); ++i)
    if (!pk_is_used(p, points[i])) unused[listed++] = points[i];
  return listed;
}

/* The other chips that cover a chip's faces, in rising order. They are most of its links. */
typedef struct pk_covers {
  uint32_t chips[PK_MOST_COVERS], count;
} pk_covers;

static inline void pk_add_cover(pk_covers* covers, uint32_t chip, uint32_t own) {
  if (chip == RUBBLE_NONE || chip == own || covers->count == PK_MOST_COVERS) return;
  uint32_t place = 0;
  while (place < covers->count && covers->chips[place] < chip) ++place;
  if (place < covers->count && covers->chips[place] == chip) return;
  for (uint32_t i = covers->count++; i > place; --i) covers->chips[i] = covers->chips[i - 1];
  covers->chips[place] = chip;
}

/* The bounds of these points and of `inside`. */
static inline void pk_bounds_of(const pk_point* points, const uint32_t* numbers, uint32_t count,
                                const int32_t inside[3], int32_t low[3], int32_t high[3]) {
  for (int axis = 0; axis < 3; ++axis) low[axis] = high[axis] = inside[axis];
  for (uint32_t i = 0; i < count; ++i) {
    const int32_t* at = points[numbers[i]].at;
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = at[axis] < low[axis] ? at[axis] : low[axis];
      high[axis] = at[axis] > high[axis] ? at[axis] : high[axis];
    }
  }
}

/* The middle of the bounds of a piece that has a point, measured from its chunk's centre. */
static inline void pk_middle_of(const pk_piece* p, const pk_grid* grid, const float centre[3], float out[3]) {
  int32_t low[3], high[3];
  pk_bounds_of(p->points, p->used, p->used_count, p->points[p->used[0]].at, low, high);
  for (int axis = 0; axis < 3; ++axis) low[axis] = (low[axis] + high[axis]) / 2;
  pk_place(grid, low, centre, out);
}

#endif
