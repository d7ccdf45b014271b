/* SPDX-License-Identifier: MIT
 * Adds up what a message would change, as it is read. */
#include "wire.h"

static void claim_harm(const rubble_instance* in, envelope* message, uint32_t chunk) {
  rubble_claim* claim = &message->claim;
  const vec3 centre = chunk_pose(in, chunk).position;
  if (claim->damaged == 0) claim->bounds_min = claim->bounds_max = centre;
  for (int axis = 0; axis < 3; ++axis) {
    claim->bounds_min.v[axis] = least(centre.v[axis], claim->bounds_min.v[axis]);
    claim->bounds_max.v[axis] = most(centre.v[axis], claim->bounds_max.v[axis]);
  }
  claim->damaged += !(message->notes[chunk] & NOTE_IS_CLAIMED);
  message->notes[chunk] |= NOTE_IS_CLAIMED;
}

void rbl_claim_damage(const rubble_instance* in, envelope* message, uint32_t chunk, uint32_t peer, uint32_t lost) {
  rubble_claim* claim = &message->claim;
  message->has_content = 1;
  if (chunk_row(in->bundle, chunk)->flags & RUBBLE_UNBREAKABLE) return;
  const uint32_t known = claim->resets || peer == RUBBLE_NONE ? 0 : lost_by(in, chunk, peer);
  const float share = least(((float)lost - (float)known) / FULL_HEALTH, claim->resets ? 1 : health_left(in, chunk));
  if (!(share > 0)) return;
  claim->energy += share * full_health(in, chunk);
  claim_harm(in, message, chunk);
}

void rbl_claim_chip(const rubble_instance* in, envelope* message, uint32_t chip) {
  const uint32_t chunk = chunk_of_chip(in->bundle, chip);
  message->has_content = 1;
  if (chunk_row(in->bundle, chunk)->flags & RUBBLE_UNBREAKABLE || (!message->claim.resets && is_lost(in, chip))) return;
  ++message->claim.chips;
  claim_harm(in, message, chunk);
}

void rbl_claim_bond(const rubble_instance* in, envelope* message, uint32_t bond) {
  message->has_content = 1;
  message->claim.failed_bonds += message->claim.resets || !(in->ledger.bonds[bond] & BOND_DOOMED);
}

void rbl_claim_chunk(const rubble_instance* in, envelope* message, uint32_t chunk, uint32_t flags) {
  const uint32_t news = message->claim.resets ? flags : flags & ~(uint32_t)in->ledger.chunks[chunk];
  message->has_content |= (flags & CHUNK_LEDGER) != 0;
  if (flags & CHUNK_DOOMED) rbl_claim_damage(in, message, chunk, RUBBLE_NONE, FULL_HEALTH);
  message->claim.discarded += (news & CHUNK_DISCARDED) != 0;
  message->claim.released += (news & CHUNK_RELEASED) != 0;
}
