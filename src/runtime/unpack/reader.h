/* SPDX-License-Identifier: MIT
 * A binary range decoder, and the numbers that are made of its bits.
 *
 * No call can go wrong. One that meets bad data sets `failed`, which stays set, and gives a value within its range. */
#ifndef RUBBLE_UNPACK_READER_H
#define RUBBLE_UNPACK_READER_H

#include "grid.h"

/* Invariant: between calls `range` is at least 2^32. */
typedef struct pk_reader {
  const uint8_t *next, *end;
  uint64_t range, code;
  int failed;
} pk_reader;

static inline int pk_require(pk_reader* r, int holds) {
  if (!holds) r->failed = 1;
  return holds;
}

static inline void pk_take_word(pk_reader* r) {
  uint32_t word = 0;
  if (pk_require(r, r->end - r->next >= 4)) {
    memcpy(&word, r->next, 4);
    r->next += 4;
  }
  r->code = r->code << 32 | word;
}

static inline void pk_start_reader(pk_reader* r, rubble_table stream) {
  memset(r, 0, sizeof *r);
  r->range = UINT64_MAX;
  if (!pk_require(r, stream.count > 0)) return;
  r->next = stream.rows;
  r->end = stream.rows + stream.count;
  pk_take_word(r);
  pk_take_word(r);
}

static inline void pk_narrow(pk_reader* r, uint64_t from, uint64_t range) {
  r->code -= from;
  r->range = range;
  if (range >> 32) return;
  r->range <<= 32;
  pk_take_word(r);
}

static inline uint32_t pk_get_bit(pk_reader* r, pk_odds* odds) {
  const uint64_t bound = (r->range >> 16) * pk_chance(*odds);
  const uint32_t bit = r->code >= bound;
  const uint64_t mask = 0 - (uint64_t)bit; /* a branch here could not be predicted */
  pk_learn(odds, bit);
  pk_narrow(r, bound & mask, ((r->range - bound) & mask) | (bound & ~mask));
  return bit;
}

static inline uint32_t pk_get_share(pk_reader* r, uint64_t unit, uint64_t count) {
  uint64_t value = r->code / unit;
  if (!pk_require(r, value < count)) value = 0;
  pk_narrow(r, value * unit, unit);
  return (uint32_t)value;
}

/* Any of `count` values is as likely as another. With none to choose from, it fails and gives 0. */
static inline uint32_t pk_get_below(pk_reader* r, uint32_t count) {
  return pk_require(r, count > 0) ? pk_get_share(r, r->range / count, count) : 0;
}

/* Up to 32 bits. */
static inline uint32_t pk_get_bits(pk_reader* r, uint32_t bits) {
  return bits > 0 ? pk_get_share(r, r->range >> bits, (uint64_t)1 << bits) : 0;
}

/* A value up to `most` that is usually small. */
static inline uint32_t pk_get_rank(pk_reader* r, pk_rank* m, uint32_t most) {
  uint32_t rank = 0;
  while (rank < most && !r->failed && pk_get_bit(r, &m->odds[pk_least(rank, PK_RANK_ODDS - 1)])) ++rank;
  return rank;
}

/* A value of which only the length in bits can be foreseen. */
static inline uint32_t pk_get_number(pk_reader* r, pk_number* m) {
  if (!pk_get_bit(r, &m->odds[0])) return 0;
  uint32_t node = 1;
  while (node < 32) node = 2 * node + pk_get_bit(r, &m->odds[node]);
  return 1u << (node - 32) | pk_get_bits(r, node - 32);
}

static inline int32_t pk_get_signed(pk_reader* r, pk_number* m) {
  const uint32_t folded = pk_get_number(r, m);
  return (int32_t)(folded >> 1) ^ -(int32_t)(folded & 1);
}

/* `from` and a signed number, which together are at most `reach` from zero. */
static inline int32_t pk_get_within(pk_reader* r, pk_number* m, int64_t from, int32_t reach) {
  const int64_t value = from + pk_get_signed(r, m);
  return pk_require(r, value >= -reach && value <= reach) ? (int32_t)value : 0;
}

/* A value that is usually as before. */
static inline uint32_t pk_get_label(pk_reader* r, pk_label* m, uint32_t before) {
  return pk_get_bit(r, &m->changes) ? pk_get_number(r, &m->value) - 1 : before;
}

/* An exact float, whose exponent is near that of `before`. */
static inline float pk_get_float(pk_reader* r, pk_float* m, float before) {
  const uint32_t sign = pk_get_bit(r, &m->negative);
  const uint32_t exponent = ((pk_bits_of(before) >> 23) + (uint32_t)pk_get_signed(r, &m->exponent)) & 255;
  return pk_float_of(sign << 31 | exponent << 23 | pk_get_bits(r, 23));
}

/* A float near `guess`, whose lowest `drop` bits are zero. */
static inline float pk_get_near(pk_reader* r, pk_number* m, float guess, int drop) {
  return pk_float_of(((pk_bits_of(guess) >> drop) + (uint32_t)pk_get_signed(r, m)) << drop);
}

/* A direction: which face of a cube it points through, and where, from where `guess` does. */
static inline void pk_get_direction(pk_reader* r, pk_direction* m, const int64_t guess[3], int bits, int32_t out[3]) {
  pk_to_direction(guess, bits, out);
  uint32_t side = pk_side_of(out);
  if (pk_get_bit(r, &m->turns)) side = pk_get_below(r, 6);
  const uint32_t axis = side / 2, u = (axis + 1) % 3, v = (axis + 2) % 3;
  const int32_t unit = 1 << bits, guessed = out[u];
  out[axis] = side % 2 ? -unit : unit;
  out[u] = pk_get_within(r, &m->first, out[u], unit);
  out[v] = pk_get_within(r, &m->second[out[u] != guessed], out[v], unit);
}

/* A unit quaternion: which component is the largest, its sign, and the others against it. `bits` is at most 24. */
static inline void pk_get_rotation(pk_reader* r, uint32_t bits, float out[4]) {
  const uint32_t side = pk_get_bits(r, 3);
  const int64_t unit = (int64_t)1 << bits;
  int64_t parts[4], sum = 0;
  for (uint32_t i = 0; i < 4; ++i) {
    parts[i] = i != side / 2 ? pk_get_below(r, (uint32_t)(2 * unit + 1)) - unit : side % 2 ? -unit : unit;
    sum += parts[i] * parts[i];
  }
  const float length = pk_root((float)sum);
  for (int i = 0; i < 4; ++i) out[i] = (float)parts[i] / length;
}

/* A point of the grid near `anchor`, and near the plane through it unless `normal` is zero. */
static inline void pk_get_point(pk_reader* r, pk_offset* m, const int32_t anchor[3], const int64_t normal[3],
                                uint32_t size_class, int32_t out[3]) {
  const uint32_t axis = pk_major_axis(normal), u = (axis + 1) % 3, v = (axis + 2) % 3;
  out[u] = pk_get_within(r, &m->first[size_class], anchor[u], PK_GRID_REACH);
  const int32_t across = out[u] - anchor[u];
  out[v] = pk_get_within(r, &m->second[pk_size_class(across)], anchor[v], PK_GRID_REACH);
  const int32_t up = out[v] - anchor[v];
  pk_number* third = &m->third[normal[axis] != 0][pk_size_class(pk_abs(across) + pk_abs(up))];
  out[axis] = pk_get_within(r, third, anchor[axis] + pk_rise(normal, axis, across, up), PK_GRID_REACH);
}

#endif
