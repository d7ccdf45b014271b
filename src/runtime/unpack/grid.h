/* SPDX-License-Identifier: MIT
 * Arithmetic on the grid. Whatever steers the decoding is in whole numbers, so no compiler or processor can change it.
 */
#ifndef RUBBLE_UNPACK_GRID_H
#define RUBBLE_UNPACK_GRID_H

#include <string.h>

#include "format.h"

static inline uint32_t pk_least(uint32_t a, uint32_t b) { return a < b ? a : b; }
static inline int64_t pk_abs(int64_t value) { return value < 0 ? -value : value; }

/* Of a value above zero. */
static inline uint32_t pk_bit_length(uint64_t value) {
#if defined(__GNUC__)
  return 64 - (uint32_t)__builtin_clzll(value);
#else
  uint32_t length = 1;
  for (uint32_t half = 32; half > 0; half /= 2) {
    if (value >> half == 0) continue;
    value >>= half;
    length += half;
  }
  return length;
#endif
}

/* 0 for zero, and one more for every three bits. */
static inline uint32_t pk_size_class(int64_t value) {
  return value == 0 ? 0 : pk_least((pk_bit_length((uint64_t)pk_abs(value)) + 2) / 3, PK_SIZE_CLASSES - 1);
}

static inline uint32_t pk_distance_class(const int32_t a[3], const int32_t b[3]) {
  return pk_size_class(pk_abs(a[0] - b[0]) + pk_abs(a[1] - b[1]) + pk_abs(a[2] - b[2]));
}

/* To the nearest whole number, and from a half away from zero. */
static inline int64_t pk_divide(int64_t above, int64_t below) {
  const int64_t size = (pk_abs(above) + pk_abs(below) / 2) / pk_abs(below);
  return (above < 0) != (below < 0) ? -size : size;
}

/* The first axis along which the vector is longest. */
static inline uint32_t pk_major_axis(const int64_t v[3]) {
  const uint32_t axis = pk_abs(v[1]) > pk_abs(v[0]);
  return pk_abs(v[2]) > pk_abs(v[axis]) ? 2 : axis;
}

/* Adds twice the triangle's area along its normal: under 2^52 on each axis. */
static inline void pk_add_area(const int32_t a[3], const int32_t b[3], const int32_t c[3], int64_t sum[3]) {
  const int64_t ux = b[0] - a[0], uy = b[1] - a[1], uz = b[2] - a[2];
  const int64_t vx = c[0] - a[0], vy = c[1] - a[1], vz = c[2] - a[2];
  sum[0] += uy * vz - uz * vy;
  sum[1] += uz * vx - ux * vz;
  sum[2] += ux * vy - uy * vx;
}

/* Halves a vector, towards zero, until it is under 2^30. */
static inline void pk_shorten(const int64_t v[3], uint32_t major, int64_t out[3]) {
  const uint32_t shift = pk_bit_length((uint64_t)pk_abs(v[major]) >> 29 | 1) - 1;
  for (int i = 0; i < 3; ++i) out[i] = v[i] < 0 ? -(-v[i] >> shift) : v[i] >> shift;
}

/* How far a plane rises along its major axis, over these distances along the next two. */
static inline int64_t pk_rise(const int64_t normal[3], uint32_t axis, int32_t across, int32_t up) {
  if (normal[axis] == 0) return 0;
  int64_t n[3];
  pk_shorten(normal, axis, n);
  return -pk_divide(n[(axis + 1) % 3] * across + n[(axis + 2) % 3] * up, n[axis]);
}

/* The direction nearest to a vector. Zero points along X. */
static inline void pk_to_direction(const int64_t v[3], int bits, int32_t out[3]) {
  const uint32_t axis = pk_major_axis(v), u = (axis + 1) % 3, w = (axis + 2) % 3;
  const int32_t unit = 1 << bits;
  int64_t n[3];
  pk_shorten(v, axis, n);
  out[axis] = n[axis] < 0 ? -unit : unit;
  out[u] = n[u] == 0 ? 0 : (int32_t)pk_divide(n[u] * unit, pk_abs(n[axis]));
  out[w] = n[w] == 0 ? 0 : (int32_t)pk_divide(n[w] * unit, pk_abs(n[axis]));
}

/* Twice its major axis, and one more if it points down that. */
static inline uint32_t pk_side_of(const int32_t direction[3]) {
  const int64_t v[3] = {direction[0], direction[1], direction[2]};
  const uint32_t axis = pk_major_axis(v);
  return 2 * axis + (v[axis] < 0);
}

/* The major axis of the edge from `a` to `b`, and how many steps it runs along that. */
static inline uint32_t pk_edge_length(const int32_t a[3], const int32_t b[3], uint32_t* axis) {
  const int64_t edge[3] = {b[0] - a[0], b[1] - a[1], b[2] - a[2]};
  *axis = pk_major_axis(edge);
  return (uint32_t)pk_abs(edge[*axis]);
}

/* A coordinate of the point that lies `steps` of `length` from `a` to `b`. */
static inline int64_t pk_along_edge(int32_t a, int32_t b, uint32_t steps, uint32_t length) {
  return a == b ? a : a + pk_divide((int64_t)(b - a) * steps, length);
}

/* Floats. The C library's roots would need linking, and its cube roots differ. Here no sum is of an inexact product, so
 * a compiler that fuses the two changes nothing. */

static inline uint32_t pk_bits_of(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static inline float pk_float_of(uint32_t bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static inline int32_t pk_exponent_of(float value) { return (int32_t)(pk_bits_of(value) >> 23 & 255) - 127; }

static inline double pk_power_of_two(int32_t exponent) {
  const uint64_t bits = (uint64_t)(1023 + exponent) << 52;
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

/* Within a unit in the last place, and exact for a power of four. */
static inline float pk_root(float value) {
  float root = pk_float_of((pk_bits_of(value) >> 1) + 0x1fc00000u);
  for (int round = 0; round < 3; ++round) root = (root + value / root) * 0.5f;
  return root;
}

/* The area of one side of a cube with this volume. */
static inline double pk_side_area(float volume) {
  double side = pk_float_of(pk_bits_of(volume) / 3 + 0x2a555555u);
  for (int round = 0; round < 4; ++round) side = (side + side + volume / (side * side)) / 3;
  return side * side;
}

static inline void pk_unit_vector(const int32_t direction[3], float out[3]) {
  const int32_t* d = direction;
  const float length = pk_root((float)(d[0] * d[0] + d[1] * d[1] + d[2] * d[2]));
  for (int i = 0; i < 3; ++i) out[i] = (float)d[i] / length;
}

typedef struct pk_grid {
  double step, base[3];
  int32_t exponent;
} pk_grid;

static inline pk_grid pk_grid_of(const pk_header* h) {
  const pk_grid grid = {pk_power_of_two(h->step_exponent),
                        {(double)h->base[0], (double)h->base[1], (double)h->base[2]},
                        h->step_exponent};
  return grid;
}

/* A point of the grid, measured from a body's centre. */
static inline void pk_place(const pk_grid* grid, const int32_t at[3], const float centre[3], float out[3]) {
  for (int i = 0; i < 3; ++i) out[i] = (float)((at[i] + grid->base[i]) * grid->step - centre[i]);
}

/* A point of the grid within a step of a place in model space. 0 if the grid does not reach there. */
static inline int pk_point_near(const pk_grid* grid, const float place[3], int32_t out[3]) {
  for (int i = 0; i < 3; ++i) {
    const double steps = place[i] / grid->step - grid->base[i];
    if (!(steps >= -PK_GRID_REACH && steps <= PK_GRID_REACH)) return 0;
    out[i] = (int32_t)steps;
  }
  return 1;
}

/* Guesses at rows */

static inline float pk_guess_mass(const rubble_body* before, float volume) {
  const float share = volume / before->volume;
  return share * before->mass;
}

static inline float pk_guess_inertia(const rubble_body* body) {
  return (float)(pk_side_area(body->volume) * body->mass * 0.25);
}

/* A bond's plane, on the grid. Its centre is a whole number of `spacing` from the middle of its chunks' centres. */
typedef struct pk_bond_plane {
  int32_t centre[3], normal[3], spacing;
} pk_bond_plane;

/* About a hundredth of the bond's width. */
static inline int32_t pk_bond_spacing(const pk_grid* grid, float area) {
  const int32_t shift = (pk_exponent_of(area) + 128) / 2 - 64 - 6 - grid->exponent;
  return 1 << (shift < 0 ? 0 : pk_least((uint32_t)shift, 20));
}

/* Whether a point is in the plane, as nearly as its rounding can tell. */
static inline uint32_t pk_is_in_plane(const pk_bond_plane* plane, const int32_t at[3]) {
  int64_t height = 0, slack = (int64_t)plane->spacing * 3 << (PK_BOND_NORMAL_BITS - 1);
  for (int i = 0; i < 3; ++i) {
    const int64_t offset = at[i] - plane->centre[i];
    height += offset * plane->normal[i];
    slack += pk_abs(offset);
  }
  return pk_abs(height) <= slack;
}

static inline float pk_mean_chip_volume(const rubble_body* chunk, uint32_t chips) {
  return chunk->volume / (float)chips;
}

/* A chip's centre is a whole number of these, in metres: about a thousandth of its width. */
static inline double pk_chip_spacing(float volume) {
  return pk_power_of_two((pk_exponent_of(volume) + 129) / 3 - 43 - 9);
}

#endif
