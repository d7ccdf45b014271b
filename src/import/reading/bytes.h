#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace rubble::import {

static_assert(std::endian::native == std::endian::little);

/// A little-endian number at any alignment.
template <class Number>
Number load(const char* bytes) {
  Number value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <class Number>
Number load_ordered(const char* bytes, bool is_big_endian) {
  if (!is_big_endian) return load<Number>(bytes);
  std::array<char, sizeof(Number)> reversed{};
  std::reverse_copy(bytes, bytes + sizeof(Number), reversed.begin());
  return load<Number>(reversed.data());
}

enum class NumberType : uint8_t { int8, uint8, int16, uint16, int32, uint32, float32, float64 };

inline size_t size_of(NumberType type) {
  if (type <= NumberType::uint8) return 1;
  if (type <= NumberType::uint16) return 2;
  return type == NumberType::float64 ? 8 : 4;
}

/// The value that stands for 1 where an integer holds a fraction.
inline double full_scale(NumberType type) {
  if (type >= NumberType::float32) return 1;
  const bool is_signed = type == NumberType::int8 || type == NumberType::int16 || type == NumberType::int32;
  return static_cast<double>((uint64_t{1} << (8 * size_of(type) - (is_signed ? 1 : 0))) - 1);
}

inline double load_number(const char* bytes, NumberType type) {
  switch (type) {
    case NumberType::int8:
      return load<int8_t>(bytes);
    case NumberType::uint8:
      return load<uint8_t>(bytes);
    case NumberType::int16:
      return load<int16_t>(bytes);
    case NumberType::uint16:
      return load<uint16_t>(bytes);
    case NumberType::int32:
      return load<int32_t>(bytes);
    case NumberType::uint32:
      return load<uint32_t>(bytes);
    case NumberType::float32:
      return load<float>(bytes);
    case NumberType::float64:
      break;
  }
  return load<double>(bytes);
}

}  // namespace rubble::import
