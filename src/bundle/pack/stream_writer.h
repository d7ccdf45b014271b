// The mirror of runtime/unpack/reader.h, call for call.
#pragma once

#include <cstdint>
#include <vector>

#include "diagnostics/invariant.h"
#include "runtime/unpack/grid.h"

namespace rubble {

class StreamWriter {
 public:
  /// Gives `value` back, so that a choice can be written and acted on in one step.
  bool bit(pk_odds& odds, bool value) {
    const uint64_t bound = (range_ >> 16) * pk_chance(odds), mask = 0 - static_cast<uint64_t>(value);
    pk_learn(&odds, static_cast<uint32_t>(value));
    narrow(bound & mask, ((range_ - bound) & mask) | (bound & ~mask));
    return value;
  }

  void below(uint32_t value, uint32_t count) {
    RUBBLE_ASSERT(value < count);
    const uint64_t unit = range_ / count;
    narrow(value * unit, unit);
  }

  /// The lowest `count` bits of `value`.
  void bits(uint32_t value, uint32_t count) {
    const uint64_t unit = range_ >> count;
    narrow((value & ((uint64_t{1} << count) - 1)) * unit, unit);
  }

  void rank(pk_rank& model, uint32_t value, uint32_t most) {
    RUBBLE_ASSERT(value <= most);
    for (uint32_t i = 0; i < most && bit(model.odds[pk_least(i, PK_RANK_ODDS - 1)], value > i);) ++i;
  }

  void number(pk_number& model, uint32_t value) {
    if (!bit(model.odds[0], value != 0)) return;
    const uint32_t rest = pk_bit_length(value) - 1, leaf = 32 + rest;
    for (int level = 5; level > 0; --level) bit(model.odds[leaf >> level], (leaf >> (level - 1) & 1) != 0);
    bits(value, rest);
  }

  /// Modulo 2^32, as the reader adds it.
  void signed_number(pk_number& model, int64_t value) {
    const auto word = static_cast<uint32_t>(value);
    number(model, word << 1 ^ (0 - (word >> 31)));
  }

  void label(pk_label& model, uint32_t value, uint32_t before) {
    if (bit(model.changes, value != before)) number(model.value, value + 1);
  }

  void exact_float(pk_float& model, float value, float before) {
    const uint32_t word = pk_bits_of(value);
    bit(model.negative, word >> 31 != 0);
    signed_number(model.exponent, pk_exponent_of(value) - pk_exponent_of(before));
    bits(word, 23);
  }

  /// Rounds to the nearest, and gives the float that the reader will get.
  float near_float(pk_number& model, float value, float guess, int drop) {
    const uint32_t kept = (pk_bits_of(value) + (1U << drop) / 2) >> drop;
    signed_number(model, int64_t{kept} - (pk_bits_of(guess) >> drop));
    return pk_float_of(kept << drop);
  }

  void direction(pk_direction& model, const int32_t value[3], const int64_t guess[3], int precision) {
    int32_t guessed[3];
    pk_to_direction(guess, precision, guessed);
    uint32_t side = pk_side_of(guessed);
    if (bit(model.turns, value[side / 2] != guessed[side / 2])) {
      side = pk_side_of(value);
      below(side, 6);
    }
    const uint32_t u = (side / 2 + 1) % 3, v = (side / 2 + 2) % 3;
    signed_number(model.first, value[u] - guessed[u]);
    signed_number(model.second[value[u] != guessed[u] ? 1 : 0], value[v] - guessed[v]);
  }

  void rotation(const float quaternion[4], uint32_t precision);

  void point(pk_offset& model, const int32_t at[3], const int32_t anchor[3], const int64_t normal[3],
             uint32_t size_class) {
    const uint32_t axis = pk_major_axis(normal), u = (axis + 1) % 3, v = (axis + 2) % 3;
    const int32_t across = at[u] - anchor[u], up = at[v] - anchor[v];
    signed_number(model.first[size_class], across);
    signed_number(model.second[pk_size_class(across)], up);
    signed_number(model.third[normal[axis] != 0 ? 1 : 0][pk_size_class(pk_abs(across) + pk_abs(up))],
                  at[axis] - anchor[axis] - pk_rise(normal, axis, across, up));
  }

  /// Ends the stream, and gives its size in bytes. Whatever is written next is another, which follows it.
  uint32_t end();
  /// Of the streams that have ended.
  std::vector<uint8_t> bytes() const;

 private:
  void narrow(uint64_t from, uint64_t range) {
    low_ += from;
    if (low_ < from) carry();
    range_ = range;
    if (range >> 32 == 0) shift();
  }
  void carry();
  void shift();

  std::vector<uint32_t> words_;
  size_t ended_words_ = 0;
  uint64_t low_ = 0, range_ = UINT64_MAX;
};

/// The direction nearest to a vector of any length.
void round_direction(const float vector[3], int precision, int32_t direction[3]);

}  // namespace rubble
