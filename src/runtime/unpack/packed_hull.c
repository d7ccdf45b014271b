/* SPDX-License-Identifier: MIT
 * A packed hull is only its points. This wraps them, one at a time: the faces that see a point give way to a cone from
 * it. Which faces do is decided exactly, so they form a disc, and the hull is convex and closed however it was rounded.
 *
 * Invariant: the faces are a closed surface, so V points have 2V - 4 of them. */
#include "unpack.h"

#define MOST_HULL_FACES (2 * PK_MOST_HULL_POINTS)

typedef struct wrapped_face {
  int64_t normal[3], offset;
  uint8_t corners[3];
} wrapped_face;

struct pk_hull_work {
  int32_t points[PK_MOST_HULL_POINTS][3]; /* from the first, so that a height is under 2^62 */
  wrapped_face faces[MOST_HULL_FACES];
  rubble_hull_face gone[MOST_HULL_FACES];
  uint32_t face_count;
  uint8_t gone_edges[PK_MOST_HULL_POINTS][PK_MOST_HULL_POINTS / 8]; /* a bit for each. All are clear between points */
};

size_t rbl_hull_work_size(void) { return sizeof(pk_hull_work); }

static int64_t height_over(const wrapped_face* face, const int32_t at[3]) {
  return face->normal[0] * at[0] + face->normal[1] * at[1] + face->normal[2] * at[2] - face->offset;
}

static wrapped_face face_through(const pk_hull_work* w, uint32_t a, uint32_t b, uint32_t c) {
  wrapped_face face = {{0, 0, 0}, 0, {(uint8_t)a, (uint8_t)b, (uint8_t)c}};
  pk_add_area(w->points[a], w->points[b], w->points[c], face.normal);
  face.offset = height_over(&face, w->points[a]);
  return face;
}

static void add_wrapped_face(pk_hull_work* w, uint32_t a, uint32_t b, uint32_t c) {
  w->faces[w->face_count++] = face_through(w, a, b, c);
}

/* Of the first point, and the first after it that are off its place, its line and its plane. */
static int start_tetrahedron(pk_hull_work* w, uint32_t count) {
  uint32_t b = 1;
  while (b < count && (w->points[b][0] | w->points[b][1] | w->points[b][2]) == 0) ++b;
  for (uint32_t c = b + 1; c < count; ++c) {
    const wrapped_face base = face_through(w, 0, b, c);
    if ((base.normal[0] | base.normal[1] | base.normal[2]) == 0) continue;
    for (uint32_t apex = c + 1; apex < count; ++apex) {
      const int64_t height = height_over(&base, w->points[apex]);
      if (height == 0) continue;
      const uint32_t left = height < 0 ? b : c, right = height < 0 ? c : b;
      w->face_count = 0;
      add_wrapped_face(w, 0, left, right);
      add_wrapped_face(w, left, 0, apex);
      add_wrapped_face(w, right, left, apex);
      add_wrapped_face(w, 0, right, apex);
      return 1;
    }
    break;
  }
  return 0;
}

static void flip_gone_edges(pk_hull_work* w, uint32_t gone) {
  for (uint32_t i = 0; i < gone; ++i) {
    const uint8_t* c = w->gone[i].corners;
    w->gone_edges[c[0]][c[1] / 8] ^= (uint8_t)(1u << c[1] % 8);
    w->gone_edges[c[1]][c[2] / 8] ^= (uint8_t)(1u << c[2] % 8);
    w->gone_edges[c[2]][c[0] / 8] ^= (uint8_t)(1u << c[0] % 8);
  }
}

static void wrap_point(pk_hull_work* w, uint32_t point) {
  uint16_t seeing[MOST_HULL_FACES + 1];
  uint32_t gone = 0;
  for (uint32_t i = 0; i < w->face_count; ++i) {
    seeing[gone] = (uint16_t)i;
    gone += height_over(&w->faces[i], w->points[point]) > 0;
  }
  for (uint32_t i = gone; i-- > 0;) {
    memcpy(w->gone[i].corners, w->faces[seeing[i]].corners, 3);
    w->faces[seeing[i]] = w->faces[--w->face_count];
  }
  flip_gone_edges(w, gone);
  for (uint32_t i = 0; i < gone; ++i) {
    const uint8_t* c = w->gone[i].corners;
    for (uint32_t k = 0, from = c[2]; k < 3; from = c[k++])
      if (!(w->gone_edges[c[k]][from / 8] >> from % 8 & 1)) add_wrapped_face(w, from, c[k], point);
  }
  flip_gone_edges(w, gone);
}

uint32_t rbl_wrap_hull(pk_hull_work* w, const int32_t (*points)[3], uint32_t count, uint8_t* kept,
                       rubble_hull_face* faces) {
  for (uint32_t i = 0; i < count; ++i) {
    for (int axis = 0; axis < 3; ++axis) {
      w->points[i][axis] = points[i][axis] - points[0][axis];
      if (pk_abs(w->points[i][axis]) >= PK_HULL_REACH) return 0;
    }
  }
  if (!start_tetrahedron(w, count)) return 0;
  for (uint32_t point = 2; point < count; ++point) wrap_point(w, point);

  uint8_t numbers[PK_MOST_HULL_POINTS];
  memset(numbers, 0, count);
  for (uint32_t i = 0; i < w->face_count; ++i)
    for (int k = 0; k < 3; ++k) numbers[w->faces[i].corners[k]] = 1;
  uint32_t kept_count = 0;
  for (uint32_t point = 0; point < count; ++point) {
    if (!numbers[point]) continue;
    numbers[point] = (uint8_t)kept_count;
    kept[kept_count++] = (uint8_t)point;
  }
  for (uint32_t i = 0; i < w->face_count; ++i)
    for (int k = 0; k < 3; ++k) faces[i].corners[k] = numbers[w->faces[i].corners[k]];
  return kept_count;
}
