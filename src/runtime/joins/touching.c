/* SPDX-License-Identifier: MIT
 * Clips the faces of one hull to the other, grown by the gap. Where the two lie face to face, the slivers round the rim
 * point every way and cancel, so the sum of normals is the contact. */
#include "touching.h"

#define OVERLAP_METRES 0.005f /* an engine pushes apart what is deeper in than this */
#define MOST_POLYGON_CORNERS 32u

typedef struct polygon {
  vec3 corners[MOST_POLYGON_CORNERS];
  uint32_t count;
} polygon;

void rbl_finish_hull(hull* shape, const rubble_bundle* b, const rubble_collider* collider, int is_mirrored) {
  shape->face_count = 0;
  for (uint32_t i = 0; i < face_count(collider) && i < MOST_FACES; ++i) {
    const uint8_t* given = collider_face(b, collider, i);
    hull_plane face = {vec(0, 0, 0), 0, {given[0], given[is_mirrored ? 2 : 1], given[is_mirrored ? 1 : 2]}};
    const vec3 first = shape->corners[face.corners[0]];
    face.normal = unit(cross(sub(shape->corners[face.corners[1]], first), sub(shape->corners[face.corners[2]], first)),
                       face.normal);
    if (dot(face.normal, face.normal) == 0) continue;
    /* Rounding tilts a thin triangle, whose own plane would then cut into the hull. */
    face.offset = -INFINITY;
    for (uint32_t k = 0; k < shape->corner_count; ++k)
      face.offset = most(dot(face.normal, shape->corners[k]), face.offset);
    shape->faces[shape->face_count++] = face;
  }
}

/* How far the other hull is beyond the best face of this one. It stops once that is more than `enough`. */
static float separation(const hull* shape, const hull* other, float enough) {
  float best = -INFINITY;
  for (const hull_plane* face = shape->faces; face < shape->faces + shape->face_count && !(best > enough); ++face) {
    float gap = INFINITY;
    for (uint32_t k = 0; k < other->corner_count && gap > best; ++k)
      gap = least(dot(face->normal, other->corners[k]) - face->offset, gap);
    best = most(gap, best);
  }
  return best;
}

static void clip(polygon* outline, const hull_plane* plane, float gap) {
  float heights[MOST_POLYGON_CORNERS];
  int is_cut = 0;
  for (uint32_t i = 0; i < outline->count; ++i) {
    heights[i] = dot(plane->normal, outline->corners[i]) - plane->offset - gap;
    is_cut |= heights[i] > 0;
  }
  if (!is_cut) return;
  const polygon whole = *outline;
  outline->count = 0;
  for (uint32_t i = 0, last = whole.count - 1; i < whole.count && outline->count + 2 <= MOST_POLYGON_CORNERS;
       last = i++) {
    if ((heights[last] > 0) != (heights[i] > 0))
      outline->corners[outline->count++] =
          between(whole.corners[last], whole.corners[i], heights[last] / (heights[last] - heights[i]));
    if (!(heights[i] > 0)) outline->corners[outline->count++] = whole.corners[i];
  }
}

/* Returns whether there was any. */
static int add_skin_within(patch* sum, const hull* shape, const hull* other, float gap, float sign) {
  const float before = sum->area;
  for (const hull_plane* face = shape->faces; face < shape->faces + shape->face_count; ++face) {
    polygon outline;
    outline.count = 3;
    for (int k = 0; k < 3; ++k) outline.corners[k] = shape->corners[face->corners[k]];
    for (uint32_t i = 0; i < other->face_count && outline.count >= 3; ++i) clip(&outline, &other->faces[i], gap);
    for (uint32_t i = 2; i < outline.count; ++i) {
      const vec3 a = outline.corners[0], b = outline.corners[i - 1], c = outline.corners[i];
      const float area = length(cross(sub(b, a), sub(c, a))) / 2;
      sum->face = add(sum->face, scale(face->normal, sign * area));
      sum->moment = add(sum->moment, scale(add(add(a, b), c), area / 3));
      sum->area += area;
    }
  }
  return sum->area > before;
}

void rbl_add_patch(patch* sum, const hull* first, const hull* second, float gap) {
  float apart = separation(first, second, gap);
  if (apart <= gap) apart = most(separation(second, first, gap), apart);
  if (!(apart <= gap) || first->face_count == 0 || second->face_count == 0) return;
  /* One that is wholly inside the other holds none of its skin. */
  if (add_skin_within(sum, first, second, gap, 1) || add_skin_within(sum, second, first, gap, -1))
    sum->overlaps |= apart < -OVERLAP_METRES;
}
