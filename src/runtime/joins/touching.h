/* SPDX-License-Identifier: MIT
 * Where two convex colliders touch. */
#ifndef RUBBLE_TOUCHING_H
#define RUBBLE_TOUCHING_H

#include "../structure/rows.h"

#define MOST_FACES (2 * MOST_CORNERS)

typedef struct hull_plane {
  vec3 normal; /* outwards */
  float offset;
  uint8_t corners[3];
} hull_plane;

typedef struct hull {
  vec3 corners[MOST_CORNERS];
  hull_plane faces[MOST_FACES];
  uint32_t corner_count, face_count;
} hull;

/* Sums over the skin of one hull that lies in or near another. */
typedef struct patch {
  vec3 face;   /* normal times area */
  vec3 moment; /* centre times area */
  float area;
  int overlaps;
} patch;

/* Makes the faces of a hull whose corners have been set. */
void rbl_finish_hull(hull* shape, const rubble_bundle* b, const rubble_collider* collider, int is_mirrored);
/* Adds where two hulls come within `gap`, with normals from the first to the second. */
void rbl_add_patch(patch* sum, const hull* first, const hull* second, float gap);

#endif
