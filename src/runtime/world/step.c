/* SPDX-License-Identifier: MIT
 * The commit that ends each call, and the step. */
#include "instance.h"

void rbl_commit(rubble_world* world) {
  for (rubble_instance* in; (in = world->rosters[ROSTER_CHANGED].first);) {
    if (is_roused(in)) {
      rbl_show_chips(in);
      rbl_break(in);
      rbl_show_placements(in);
      rbl_show_discards(in);
      rbl_wake_unsupported(in);
      rbl_enlist(in, ROSTER_AWAKE);
    }
    rbl_delist(in, ROSTER_CHANGED);
    rbl_enlist(in, ROSTER_ANNOUNCING);
    rbl_enlist(in, ROSTER_SENDING);
    if (in->bodies.count == 0) rbl_delist(in, ROSTER_LOOSE);
  }
}

/* A discard or a placement that cannot be shown yet is no timer: only another change can make it ready. */
int rbl_has_timers(const rubble_instance* in) {
  return in->ledger.waiting.count > 0 || in->bodies.escaping.count > 0 || in->bodies.next_expiry < INFINITY ||
         (in->chips && in->chips->unchecked.count > 0);
}

rubble_result rubble_advance(rubble_world* world, float seconds) {
  if (!world || !is_amount(seconds)) return RUBBLE_ERROR_ARGUMENT;
  const int can_release = rbl_find_footings(world, 1) && rbl_prepare_releases(world);
  const int was_short = world->is_short_of_memory;
  world->is_short_of_memory = !can_release || !rbl_prepare_loads(world);
  /* Once the game has been told, only what lacks memory waits, or one large building would stop the whole level. */
  if (world->is_short_of_memory && !was_short) return RUBBLE_ERROR_OUT_OF_MEMORY;

  world->time += seconds;
  if (can_release) rbl_release_unheld(world);
  rbl_limit_debris(world);
  FOR_ROSTER (in, world, ROSTER_AWAKE) {
    RBL_ASSERT(is_roused(in));
    rbl_end_due_waits(in);
    rbl_end_escapes(in);
    rbl_notice_partings(in);
    rbl_end_lifetimes(in);
    rbl_check_chipped_holds(in);
    rbl_enlist(in, ROSTER_CHANGED);
  }
  rbl_commit(world);
  rbl_settle_loads(world);
  rbl_fly_chips(world, seconds);
  ++world->step;

  for (rubble_instance* in = world->rosters[ROSTER_AWAKE].first, *next; in; in = next) {
    next = in->rosters[ROSTER_AWAKE].next;
    if (!rbl_has_timers(in)) rbl_delist(in, ROSTER_AWAKE);
  }
  return RUBBLE_OK;
}
