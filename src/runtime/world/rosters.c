/* SPDX-License-Identifier: MIT
 * Lists that run through the instances themselves, so that joining one cannot fail. */
#include "instance.h"

void rbl_enlist(rubble_instance* in, roster list) {
  if (is_listed(in, list)) return;
  roster_ends* ends = &in->world->rosters[list];
  in->on_rosters |= 1u << list;
  in->rosters[list] = LITERAL(roster_place){ends->last, NULL};
  *(ends->last ? &ends->last->rosters[list].next : &ends->first) = in;
  ends->last = in;
}

void rbl_delist(rubble_instance* in, roster list) {
  if (!is_listed(in, list)) return;
  roster_ends* ends = &in->world->rosters[list];
  const roster_place place = in->rosters[list];
  in->on_rosters &= ~(1u << list);
  *(place.previous ? &place.previous->rosters[list].next : &ends->first) = place.next;
  *(place.next ? &place.next->rosters[list].previous : &ends->last) = place.previous;
}

void rbl_clear_roster(rubble_world* world, roster list) {
  FOR_ROSTER (in, world, list) in->on_rosters &= ~(1u << list);
  world->rosters[list] = LITERAL(roster_ends){NULL, NULL};
}
