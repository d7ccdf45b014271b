#include "bundle/pack/stream_writer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "bundle/pack/packing.h"

namespace rubble {

void StreamWriter::put_word(uint64_t low) {
  for (size_t word = words_.size(); low < last_low_ && ++words_[--word] == 0;) RUBBLE_ASSERT(word > ended_words_);
  words_.push_back(static_cast<uint32_t>(low >> 32));
  last_low_ = low << 32;
}

void StreamWriter::rotation(const float quaternion[4], uint32_t precision) {
  const float* largest = std::ranges::max_element(quaternion, quaternion + 4, {}, [](float v) { return std::abs(v); });
  bits(2 * static_cast<uint32_t>(largest - quaternion) + (*largest < 0 ? 1 : 0), 3);
  const int32_t unit = 1 << precision;
  for (const float& part : std::span(quaternion, 4)) {
    if (&part != largest) below(nearest_whole(double{part} / std::abs(*largest) * unit) + unit, 2 * unit + 1);
  }
}

uint32_t StreamWriter::end() {
  put_word(interval_.low);
  put_word(interval_.low << 32);
  interval_ = {};
  return (words_.size() - std::exchange(ended_words_, words_.size())) * sizeof(uint32_t);
}

std::vector<uint8_t> StreamWriter::bytes() const {
  const auto* first = reinterpret_cast<const uint8_t*>(words_.data());
  return {first, first + ended_words_ * sizeof(uint32_t)};
}

void round_direction(const float vector[3], int precision, int32_t direction[3]) {
  const double largest = std::max({std::abs(vector[0]), std::abs(vector[1]), std::abs(vector[2])});
  const double scale = (1 << precision) / largest;
  for (int axis = 0; axis < 3; ++axis) direction[axis] = largest == 0 ? 0 : nearest_whole(vector[axis] * scale);
  if (largest == 0) direction[0] = 1 << precision;
}

}  // namespace rubble
