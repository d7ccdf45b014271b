#include "fracture/hollow/weighed_samples.h"

namespace rubble {

void WeighedSamples::add(const Float3& at, float worth) {
  if (count_ % 4 == 0) fours_.emplace_back();
  Four& four = fours_.back();
  const size_t lane = count_++ % 4;
  four.x[lane] = at[0];
  four.y[lane] = at[1];
  four.z[lane] = at[2];
  four.worth[lane] = worth;
}

float WeighedSamples::worth_beyond(const Float3& normal, float offset, float enough) const {
  constexpr size_t kFoursBetweenChecks = 12;
  Lanes sums{};
  float sum = 0;
  for (size_t at = 0; at < fours_.size() && sum <= enough;) {
    for (const size_t end = std::min(at + kFoursBetweenChecks, fours_.size()); at < end; ++at)
      sums += fours_[at].along(normal) > offset ? fours_[at].worth : Lanes{};
    sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }
  return sum;
}

void WeighedSamples::drop_beyond(const Float3& normal, float offset) {
  LaneBits left{};
  for (Four& four : fours_) {
    four.worth = four.along(normal) > offset ? Lanes{} : four.worth;
    left -= four.worth > 0;
  }
  // Closing the gaps costs more than a pass, so it waits until there are many.
  const size_t kept = left[0] + left[1] + left[2] + left[3];
  if (4 * kept > 3 * count_) return;
  WeighedSamples packed;
  packed.fours_.reserve(kept / 4 + 1);
  for (const Four& four : fours_) {
    for (uint32_t lanes = lane_mask(four.worth > 0); lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      packed.add({four.x[lane], four.y[lane], four.z[lane]}, four.worth[lane]);
    }
  }
  *this = std::move(packed);
}

}  // namespace rubble
