/* SPDX-License-Identifier: MIT
 * The scatter of debris, from the seed, the instance and the chunk. */
#include "../world/instance.h"

#define COS_WIDEST_TURN 0.9397f /* just inside 20 degrees */

static uint64_t bits_for(const rubble_instance* in, uint32_t chunk) {
  const uint64_t stream = scramble(scramble(~in->world->settings.seed) + in->settings.id);
  return scramble(stream + ((uint64_t)in->ledger.epoch << 32 | chunk));
}

float rbl_chance(const rubble_instance* in, uint32_t chunk) { return (float)(bits_for(in, chunk) >> 48) / 65536; }

/* Uses no trigonometry, whose results differ from one C library to the next. */
vec3 rbl_turned(const rubble_instance* in, uint32_t chunk, vec3 kick) {
  const uint64_t bits = bits_for(in, chunk);
  const float x = (float)(bits & 0xffff) - 32767.5f, y = (float)(bits >> 16 & 0xffff) - 32767.5f;
  const float cosine = 1 - (1 - COS_WIDEST_TURN) * (float)(bits >> 32 & 0xffff) / 65535;
  const vec3 ahead = unit(kick, vec(0, 1, 0)), right = perpendicular(ahead);
  const vec3 aside = unit(add(scale(right, x), scale(cross(ahead, right), y)), right);
  return scale(add(scale(ahead, cosine), scale(aside, sqrtf(1 - cosine * cosine))), length(kick));
}

vec3 rbl_random_direction(const rubble_instance* in, uint32_t chunk) {
  const uint64_t bits = scramble(bits_for(in, chunk));
  vec3 direction;
  for (int axis = 0; axis < 3; ++axis) direction.v[axis] = (float)(bits >> 16 * axis & 0xffff) - 32767.5f;
  return unit(direction, vec(1, 0, 0));
}
