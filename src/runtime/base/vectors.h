/* SPDX-License-Identifier: MIT */
#ifndef RUBBLE_VECTORS_H
#define RUBBLE_VECTORS_H

#include <math.h>

#include "dialect.h"
#include "rubble/runtime.h"

typedef rubble_float3 vec3;
typedef rubble_float4 quat;

typedef struct box {
  vec3 centre, half;
} box;

/* Beyond any real position, speed or force, yet small enough that its square is a float. */
#define LARGEST_INPUT 1e15f

/* These three give a bound, never NaN, for NaN as the first argument. A bundle's floats may be anything. */
static inline float least(float a, float b) { return a < b ? a : b; }
static inline float most(float a, float b) { return a > b ? a : b; }
static inline float clamp(float a, float low, float high) { return least(most(a, low), high); }
static inline float squared(float a) { return a * a; }
static inline float cubed(float a) { return a * a * a; }

/* Each C library rounds cbrtf in its own way, and this rounds alike everywhere. What is not a volume is given back. */
static inline float cube_root(float a) {
  if (!(a > 0 && a < INFINITY)) return a;
  /* Newton's method falls steadily from any start above the root. */
  double root = sqrt(a < 1 ? sqrt((double)a) : (double)a);
  for (;;) {
    const double next = (2 * root + a / (root * root)) / 3;
    if (!(next < root)) return (float)root;
    root = next;
  }
}

static inline vec3 vec(float x, float y, float z) { return LITERAL(vec3){{x, y, z}}; }
static inline vec3 vec_of(const float* v) { return vec(v[0], v[1], v[2]); }
static inline vec3 add(vec3 a, vec3 b) { return vec(a.v[0] + b.v[0], a.v[1] + b.v[1], a.v[2] + b.v[2]); }
static inline vec3 sub(vec3 a, vec3 b) { return vec(a.v[0] - b.v[0], a.v[1] - b.v[1], a.v[2] - b.v[2]); }
static inline vec3 scale(vec3 a, float by) { return vec(a.v[0] * by, a.v[1] * by, a.v[2] * by); }
static inline vec3 stretch(vec3 a, vec3 by) { return vec(a.v[0] * by.v[0], a.v[1] * by.v[1], a.v[2] * by.v[2]); }
static inline vec3 unstretch(vec3 a, vec3 by) { return vec(a.v[0] / by.v[0], a.v[1] / by.v[1], a.v[2] / by.v[2]); }
static inline vec3 absolute(vec3 a) { return vec(fabsf(a.v[0]), fabsf(a.v[1]), fabsf(a.v[2])); }
static inline vec3 on_axis(int axis, float a) { return vec(axis == 0 ? a : 0, axis == 1 ? a : 0, axis == 2 ? a : 0); }
static inline float dot(vec3 a, vec3 b) { return a.v[0] * b.v[0] + a.v[1] * b.v[1] + a.v[2] * b.v[2]; }
static inline float length(vec3 a) { return sqrtf(dot(a, a)); }
static inline vec3 between(vec3 a, vec3 b, float share) { return add(a, scale(sub(b, a), share)); }

static inline vec3 cross(vec3 a, vec3 b) {
  return vec(a.v[1] * b.v[2] - a.v[2] * b.v[1], a.v[2] * b.v[0] - a.v[0] * b.v[2], a.v[0] * b.v[1] - a.v[1] * b.v[0]);
}

static inline vec3 unit(vec3 a, vec3 fallback) {
  const float size = length(a);
  return size > 1e-18f ? scale(a, 1 / size) : fallback;
}

/* A unit vector at right angles to the unit vector `a`. */
static inline vec3 perpendicular(vec3 a) {
  return unit(cross(a, fabsf(a.v[0]) < 0.7f ? vec(1, 0, 0) : vec(0, 1, 0)), vec(0, 0, 1));
}

static inline quat quat_of(const float* v) { return LITERAL(quat){{v[0], v[1], v[2], v[3]}}; }
static inline quat inverse(quat q) { return LITERAL(quat){{-q.v[0], -q.v[1], -q.v[2], q.v[3]}}; }
static inline float squared_norm(quat q) { return dot(vec_of(q.v), vec_of(q.v)) + q.v[3] * q.v[3]; }

static inline quat normalised(quat q) {
  const float by = 1 / sqrtf(squared_norm(q));
  return LITERAL(quat){{q.v[0] * by, q.v[1] * by, q.v[2] * by, q.v[3] * by}};
}

/* Turns by `b`, then by `a`. */
static inline quat product(quat a, quat b) {
  const vec3 u = vec_of(a.v), v = vec_of(b.v), axis = add(add(scale(v, a.v[3]), scale(u, b.v[3])), cross(u, v));
  return LITERAL(quat){{axis.v[0], axis.v[1], axis.v[2], a.v[3] * b.v[3] - dot(u, v)}};
}

static inline vec3 rotate(quat q, vec3 a) {
  const vec3 axis = vec_of(q.v), twice = scale(cross(axis, a), 2);
  return add(add(a, scale(twice, q.v[3])), cross(axis, twice));
}

/* Poses, as maps from an inner space to an outer one. */

static inline rubble_pose no_pose(void) { return LITERAL(rubble_pose){{{0, 0, 0}}, {{0, 0, 0, 1}}}; }
static inline vec3 outer_point(rubble_pose pose, vec3 a) { return add(pose.position, rotate(pose.rotation, a)); }
static inline vec3 inner_point(rubble_pose pose, vec3 a) {
  return rotate(inverse(pose.rotation), sub(a, pose.position));
}

static inline rubble_pose inner_pose(rubble_pose pose, rubble_pose a) {
  return LITERAL(rubble_pose){inner_point(pose, a.position), product(inverse(pose.rotation), a.rotation)};
}

static inline rubble_pose inverse_pose(rubble_pose pose) {
  return LITERAL(rubble_pose){inner_point(pose, vec(0, 0, 0)), inverse(pose.rotation)};
}

/* Boxes along the axes. */

static inline box grown(box a, float by) { return LITERAL(box){a.centre, add(a.half, vec(by, by, by))}; }

static inline box box_between(vec3 low, vec3 high) {
  return LITERAL(box){between(low, high, 0.5f), scale(sub(high, low), 0.5f)};
}

static inline box box_round(box a, box b) {
  vec3 low, high;
  for (int i = 0; i < 3; ++i) {
    low.v[i] = least(a.centre.v[i] - a.half.v[i], b.centre.v[i] - b.half.v[i]);
    high.v[i] = most(a.centre.v[i] + a.half.v[i], b.centre.v[i] + b.half.v[i]);
  }
  return box_between(low, high);
}

static inline box outer_box(rubble_pose pose, box a) {
  vec3 half = vec(0, 0, 0);
  for (int i = 0; i < 3; ++i) half = add(half, absolute(rotate(pose.rotation, on_axis(i, a.half.v[i]))));
  return LITERAL(box){outer_point(pose, a.centre), half};
}

static inline int boxes_meet(box a, box b) {
  const vec3 gap = sub(absolute(sub(a.centre, b.centre)), add(a.half, b.half));
  return gap.v[0] <= 0 && gap.v[1] <= 0 && gap.v[2] <= 0;
}

static inline vec3 nearest_in_box(box a, vec3 point) {
  for (int i = 0; i < 3; ++i) point.v[i] = clamp(point.v[i], a.centre.v[i] - a.half.v[i], a.centre.v[i] + a.half.v[i]);
  return point;
}

static inline float gap_to_box(box a, vec3 point) { return length(sub(point, nearest_in_box(a, point))); }

static inline int line_misses(box bounds, vec3 from, vec3 path) {
  const vec3 half = scale(path, 0.5f), offset = sub(add(from, half), bounds.centre), swept = cross(half, offset);
  for (int a = 0, b = 1, c = 2; a < 3; b = c, c = a++)
    if (fabsf(offset.v[a]) > bounds.half.v[a] + fabsf(half.v[a]) ||
        fabsf(swept.v[a]) > bounds.half.v[b] * fabsf(half.v[c]) + bounds.half.v[c] * fabsf(half.v[b]))
      return 1;
  return 0;
}

/* For an endless line from the origin: 1 if it comes out through an anticlockwise triangle, -1 if it goes in, and
 * otherwise 0. It does so at `*along` times `path`. Triangles that share an edge leave no gap. */
static inline int side_crossed(vec3 a, vec3 b, vec3 c, vec3 path, float* along) {
  const float u = dot(cross(b, c), path), v = dot(cross(c, a), path);
  if ((u < 0 && v > 0) || (u > 0 && v < 0)) return 0;
  const float w = dot(cross(a, b), path), sum = u + v + w;
  const int side = sum > 0 ? u >= 0 && v >= 0 && w >= 0 : -(sum < 0 && u <= 0 && v <= 0 && w <= 0);
  if (side != 0) *along = dot(cross(a, b), c) / sum;
  return side;
}

/* Each bit of `index`, from 0 to 7, picks the low side of an axis. */
static inline vec3 box_corner(box a, uint32_t index) {
  return add(a.centre,
             stretch(a.half, vec(index & 1 ? -1.0f : 1.0f, index & 2 ? -1.0f : 1.0f, index & 4 ? -1.0f : 1.0f)));
}

/* From 0 to 1, also where the limit is 0. */
static inline float share_of(float amount, float limit) { return amount >= limit ? amount > 0 : amount / limit; }

static inline int is_amount(float a) { return a >= 0 && a < LARGEST_INPUT; }
static inline int is_vector(vec3 a) { return is_amount(fabsf(a.v[0]) + fabsf(a.v[1]) + fabsf(a.v[2])); }
static inline int is_rotation(quat q) { return fabsf(squared_norm(q) - 1) < 0.1f; }
static inline int is_pose(rubble_pose a) { return is_vector(a.position) && is_rotation(a.rotation); }

static inline int is_motion(const rubble_motion* a) {
  return a && is_pose(a->pose) && is_vector(a->velocity) && is_vector(a->spin);
}

#endif
