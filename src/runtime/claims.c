/* SPDX-License-Identifier: MIT
 * Adds up what a message would change, as it is checked. `walked` holds the chunks that have been counted. */
#include "wire.h"

void rbl_claim_damage(rubble_instance* in, const envelope* message, uint32_t chunk, uint32_t peer, uint32_t lost) {
  rubble_claim* claim = message->claim;
  if (!claim || chunk_row(in, chunk)->flags & RUBBLE_UNBREAKABLE) return;
  const uint32_t known = claim->resets || peer == RUBBLE_NONE ? 0 : *lost_by(in, chunk, peer);
  const float share = least(((float)lost - (float)known) / FULL_HEALTH, claim->resets ? 1 : health_left(in, chunk));
  if (!(share > 0)) return;
  claim->energy += share * full_health(in, chunk);
  const vec3 centre = world_point(carrier(in, chunk), vec_of(chunk_row(in, chunk)->body.centre));
  if (claim->damaged == 0) claim->bounds_min = claim->bounds_max = centre;
  for (int axis = 0; axis < 3; ++axis) {
    claim->bounds_min.v[axis] = least(centre.v[axis], claim->bounds_min.v[axis]);
    claim->bounds_max.v[axis] = most(centre.v[axis], claim->bounds_max.v[axis]);
  }
  set_add(&in->walked, chunk);
  claim->damaged = in->walked.count;
}

void rbl_claim_bond(const rubble_instance* in, const envelope* message, uint32_t bond) {
  if (message->claim && (message->claim->resets || !(in->bond_flags[bond] & BOND_DOOMED)))
    ++message->claim->failed_bonds;
}

void rbl_claim_discard(const rubble_instance* in, const envelope* message, uint32_t chunk) {
  if (message->claim && (message->claim->resets || !(in->links[chunk].flags & CHUNK_DISCARDED)))
    ++message->claim->discarded;
}
