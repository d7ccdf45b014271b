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
  [[gnu::always_inline]] bool bit(pk_odds& odds, bool value) {
    put_bit(interval_, odds, value ? 1 : 0);
    return value;
  }

  void below(uint32_t value, uint32_t count) {
    RUBBLE_ASSERT(value < count);
    const uint64_t unit = interval_.range / count;
    narrow(interval_, value * unit, unit);
  }

  /// The lowest `count` bits of `value`.
  void bits(uint32_t value, uint32_t count) { put_bits(interval_, value, count); }

  void rank(pk_rank& model, uint32_t value, uint32_t most) {
    RUBBLE_ASSERT(value <= most);
    for (uint32_t i = 0; i < most && bit(model.odds[pk_least(i, PK_RANK_ODDS - 1)], value > i);) ++i;
  }

  [[gnu::noinline]] void number(pk_number& model, uint32_t value) {
    Interval interval = interval_;  // A copy stays in registers.
    put_bit(interval, model.odds[0], value != 0 ? 1 : 0);
    if (value != 0) {
      const uint32_t rest = pk_bit_length(value) - 1, leaf = 32 + rest;
#pragma GCC unroll 5
      for (int level = 5; level > 0; --level) put_bit(interval, model.odds[leaf >> level], leaf >> (level - 1) & 1);
      put_bits(interval, value, rest);
    }
    interval_ = interval;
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
  struct Interval {
    uint64_t low = 0, range = UINT64_MAX;
  };

  [[gnu::always_inline]] void put_bit(Interval& interval, pk_odds& odds, uint32_t value) {
    const uint64_t bound = (interval.range >> 16) * pk_chance(odds), mask = 0 - uint64_t{value};
    pk_learn(&odds, value);
    narrow(interval, bound & mask, ((interval.range - bound) & mask) | (bound & ~mask));
  }

  [[gnu::always_inline]] void put_bits(Interval& interval, uint32_t value, uint32_t count) {
    const uint64_t unit = interval.range >> count;
    narrow(interval, (value & ((uint64_t{1} << count) - 1)) * unit, unit);
  }

  /// Between two words the low end overflows at most once, as the interval only narrows.
  [[gnu::always_inline]] void narrow(Interval& interval, uint64_t from, uint64_t range) {
    interval = {interval.low + from, range};
    if (range >> 32 != 0) [[likely]]
      return;
    put_word(interval.low);
    interval = {interval.low << 32, range << 32};
  }
  void put_word(uint64_t low);

  std::vector<uint32_t> words_;
  size_t ended_words_ = 0;
  Interval interval_;
  uint64_t last_low_ = 0;  ///< As it was after the last word. A lesser one has overflowed.
};

/// The direction nearest to a vector of any length.
void round_direction(const float vector[3], int precision, int32_t direction[3]);

}  // namespace rubble
