/* SPDX-License-Identifier: MIT
 * Keeps, for each instance, the list of those that it meets. A junction is on the lists of both its ends. */
#include "../world/instance.h"

junction* rbl_find_junction(const rubble_instance* in, const rubble_instance* other) {
  FOR_JUNCTIONS (pair, in) {
    if (partner(pair, in) == other) return pair;
  }
  return NULL;
}

int rbl_join_holds(const junction* pair, const join* row) {
  for (int end = 0; end < 2; ++end)
    if (!stands(pair->ends[end], row->chunks[end]) || pair->ends[end]->ledger.chunks[row->chunks[end]] & CHUNK_RELEASED)
      return 0;
  return 1;
}

void rbl_restore_overlaps(junction* pair) {
  FOR_JOINS (row, pair)
    pair->parted[row - pair->pattern->joins] =
        !stands(pair->ends[0], row->chunks[0]) || !stands(pair->ends[1], row->chunks[1]);
}

static int add_junction(rubble_instance* first, rubble_instance* second) {
  rubble_world* world = first->world;
  join_pattern* pattern = rbl_share_pattern(first, second);
  if (!pattern) return 0;
  const int is_ready = pattern->count == 0 || (rbl_prepare_holds(first) && rbl_prepare_holds(second));
  junction* pair = is_ready ? (junction*)rbl_allocate(&world->memory, sizeof *pair + pattern->count) : NULL;
  if (!pair) {
    rbl_unshare_pattern(world, pattern);
    return 0;
  }
  *pair = LITERAL(junction){
      {first, second}, {first->footing.junctions, second->footing.junctions}, pattern, (uint8_t*)(pair + 1)};
  rbl_restore_overlaps(pair);
  for (int end = 0; end < 2; ++end) {
    pair->ends[end]->footing.junctions = pair;
    FOR_JOINS (row, pair) rbl_add_hold(pair->ends[end], row->chunks[end], HOLD_JOIN);
    if (pattern->count > 0) rbl_note_new_footing(pair->ends[end]);
  }
  return 1;
}

int rbl_add_junctions(rubble_instance* in) {
  int is_ready = 1;
  rbl_find_near(in->world, grown(in->bounds, JOIN_METRES));
  FOR_ROSTER (other, in->world, ROSTER_FOUND) {
    /* What is carried past is not caught hold of. */
    if (other == in || !other->settings.joins || other->shared->island_count == 0 || rbl_find_junction(in, other) ||
        (is_carried(other) && !is_carried(in)))
      continue;
    is_ready = is_ready && (in->settings.id < other->settings.id ? add_junction(in, other) : add_junction(other, in));
  }
  rbl_clear_roster(in->world, ROSTER_FOUND);
  return is_ready;
}

static void remove_junction(junction* pair) {
  rubble_world* world = pair->ends[0]->world;
  for (int end = 0; end < 2; ++end) {
    rubble_instance* in = pair->ends[end];
    junction** place = &in->footing.junctions;
    while (*place != pair) place = &(*place)->next[side_of(*place, in)];
    *place = pair->next[end];
    if (pair->pattern->count == 0) continue;
    rbl_note_new_footing(in);
    rbl_enlist(in, ROSTER_DOUBTED);
  }
  rbl_unshare_pattern(world, pair->pattern);
  rbl_release(&world->memory, pair);
}

int rbl_remove_junctions(rubble_instance* in, int all) {
  int has_lost_joins = 0;
  for (junction *pair = in->footing.junctions, *next; pair; pair = next) {
    next = pair->next[side_of(pair, in)];
    const meeting now = rbl_meeting_of(pair->ends[0], pair->ends[1]);
    if (!all && rbl_is_same_meeting(&now, &pair->pattern->key)) continue;
    has_lost_joins |= pair->pattern->count > 0;
    remove_junction(pair);
  }
  return has_lost_joins;
}

uint32_t rubble_list_joins(const rubble_instance* in, rubble_join* joins, uint32_t capacity) {
  uint32_t count = 0;
  if (!in) return 0;
  FOR_JUNCTIONS (pair, in)
    FOR_JOINS (row, pair) {
      const int side = side_of(pair, in);
      if (joins && count < capacity)
        joins[count] = LITERAL(rubble_join){partner(pair, in),  row->chunks[side],
                                            row->chunks[!side], outer_point(placed_pose(pair->ends[0]), row->centre),
                                            row->area,          rbl_join_holds(pair, row)};
      ++count;
    }
  return count;
}
