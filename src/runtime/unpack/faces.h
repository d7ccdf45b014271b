/* SPDX-License-Identifier: MIT
 * What packed_faces.c and packed_outlines.c share while they read the stream of faces. */
#ifndef RUBBLE_UNPACK_FACES_H
#define RUBBLE_UNPACK_FACES_H

#include "unpack.h"

typedef struct pk_face_reader {
  pk_decoder* d;
  pk_reader* r;
  pk_face_odds m;
  pk_habits habits;
  uint32_t end_chunk; /* the first after the region */

  /* The piece */
  pk_cover own;
  rubble_mesh* mesh;
  const rubble_mesh* intact;
  const float* centre;
  int32_t middle[3];       /* the centre, on the grid */
  uint32_t first_vertex;   /* as a row of the tables */
  uint32_t triangles_left; /* for which its lists have room */
  uint32_t last_spelt;     /* the row of its latest vertex that was spelt out, or RUBBLE_NONE */
  pk_covers covers;

  /* The face */
  pk_corner corners[PK_MOST_CORNERS];
  uint32_t vertices[PK_MOST_CORNERS]; /* rows of the tables */
  uint32_t count;
  int64_t area[3];
} pk_face_reader;

/* Takes room in the piece's lists for this many more triangles. */
static inline int pk_take_triangles(pk_face_reader* f, uint32_t count) {
  if (pk_require(f->r, count <= f->triangles_left)) f->triangles_left -= count;
  return !f->r->failed;
}

/* Reads a face's corners and ears, and gives 0 if they are wrong. `gate` may be null, and `stock` is unless it is skin.
 */
int rbl_unpack_outline(pk_face_reader* f, const pk_edge* gate, const pk_stock* stock);

#endif
