/* SPDX-License-Identifier: MIT
 * Finds the joins between two instances. A kit repeats a few meetings, so each is worked out once. That is done from
 * the rounded meeting and not from the pair that first had it, so the answer does not depend on the order of placing.
 */
#include <string.h>

#include "../world/instance.h"
#include "touching.h"

#define STEPS_IN_A_METRE 2048.0f
#define STEPS_IN_A_TURN 32768.0f
#define ROUNDING_STEPS 4      /* a pair that is carried along wavers by less than this */
#define LEAST_JOIN_AREA 1e-5f /* m^2 */

static int32_t in_steps(float value, float steps) { return (int32_t)roundf(clamp(value * steps, -1e9f, 1e9f)); }

meeting rbl_meeting_of(const rubble_instance* first, const rubble_instance* second) {
  const rubble_pose pose = inner_pose(placed_pose(first), placed_pose(second));
  meeting found = {{first->shared, second->shared}, {first->settings.scale, second->settings.scale}, {0}, {0}};
  for (int i = 0; i < 3; ++i) found.position[i] = in_steps(pose.position.v[i], STEPS_IN_A_METRE);
  /* A rotation has two quaternions. This threshold is far from those of a kit's round angles. */
  int leading = 0;
  while (leading < 3 && fabsf(pose.rotation.v[leading]) < 0.43f) ++leading;
  for (int i = 0; i < 4; ++i)
    found.rotation[i] = in_steps(pose.rotation.v[i], pose.rotation.v[leading] < 0 ? -STEPS_IN_A_TURN : STEPS_IN_A_TURN);
  return found;
}

static int differs(const int32_t* a, const int32_t* b, int count, int32_t sign, int32_t allowed) {
  for (int i = 0; i < count; ++i)
    if (a[i] - sign * b[i] > allowed || sign * b[i] - a[i] > allowed) return 1;
  return 0;
}

int rbl_is_same_meeting(const meeting* a, const meeting* b) {
  return !differs(a->position, b->position, 3, 1, ROUNDING_STEPS) &&
         !(differs(a->rotation, b->rotation, 4, 1, ROUNDING_STEPS) &&
           differs(a->rotation, b->rotation, 4, -1, ROUNDING_STEPS));
}

static int is_equal(const meeting* a, const meeting* b) {
  for (int end = 0; end < 2; ++end)
    if (a->structures[end] != b->structures[end] || length(sub(a->scales[end], b->scales[end])) > 0) return 0;
  return !differs(a->position, b->position, 3, 1, 0) && !differs(a->rotation, b->rotation, 4, 1, 0);
}

static uint64_t hash_of(const meeting* key) {
  uint64_t hash = hash_in((uintptr_t)key->structures[0], (uintptr_t)key->structures[1]);
  for (int i = 0; i < 3; ++i) hash = hash_in(hash, (uint32_t)key->position[i]);
  for (int i = 0; i < 4; ++i) hash = hash_in(hash, (uint32_t)key->rotation[i]);
  return hash;
}

static rubble_pose pose_of(const meeting* key) {
  rubble_pose pose;
  for (int i = 0; i < 3; ++i) pose.position.v[i] = (float)key->position[i] / STEPS_IN_A_METRE;
  for (int i = 0; i < 4; ++i) pose.rotation.v[i] = (float)key->rotation[i];
  pose.rotation = normalised(pose.rotation);
  return pose;
}

typedef struct join_search {
  const rubble_instance* ends[2];
  rubble_pose poses[2]; /* into the first's local space */
  hull* hulls;
  join_pattern* pattern;
} join_search;

static void set_hull(const join_search* search, int end, uint32_t chunk, uint32_t row) {
  const rubble_instance* in = search->ends[end];
  const rubble_collider* collider = collider_row(in->bundle, row);
  hull* shape = &search->hulls[end];
  shape->corner_count = corner_count(collider);
  for (uint32_t i = 0; i < shape->corner_count; ++i)
    shape->corners[i] = outer_point(search->poses[end], chunk_corner(in, chunk, collider, i));
  rbl_finish_hull(shape, in->bundle, collider, is_mirrored(in->settings.scale));
}

static join join_between(const join_search* search, uint32_t chunk, uint32_t other) {
  const rubble_span own = standing_colliders(search->ends[0]->bundle, chunk),
                    theirs = standing_colliders(search->ends[1]->bundle, other);
  patch sum = {.area = 0};
  for (uint32_t i = own.first; i < own.first + own.count; ++i) {
    set_hull(search, 0, chunk, i);
    for (uint32_t k = theirs.first; k < theirs.first + theirs.count; ++k) {
      set_hull(search, 1, other, k);
      rbl_add_patch(&sum, &search->hulls[0], &search->hulls[1], JOIN_METRES);
    }
  }
  /* Where one runs through the other the normals cancel. A body's mean shadow is a quarter of its skin. */
  const vec3 apart =
      sub(outer_point(search->poses[1], chunk_centre(search->ends[1], other)), chunk_centre(search->ends[0], chunk));
  const int is_flat = length(sum.face) >= sum.area / 4;
  return LITERAL(join){{chunk, other},
                       scale(sum.moment, 1 / sum.area),
                       unit(is_flat ? sum.face : apart, vec(0, 1, 0)),
                       is_flat ? length(sum.face) : sum.area / 4,
                       sum.overlaps};
}

static int add_join(heap* memory, join_pattern* pattern, join row) {
  if (rbl_block_size(pattern->joins) < (pattern->count + 2ull) * sizeof row) {
    join* joins = (join*)rbl_allocate(memory, (2ull * pattern->count + 16) * sizeof row);
    if (!joins) return 0;
    if (pattern->joins) memcpy(joins, pattern->joins, pattern->count * sizeof row);
    rbl_release(memory, pattern->joins);
    pattern->joins = joins;
  }
  pattern->joins[pattern->count++] = row;
  return 1;
}

static int is_fixed(const rubble_instance* in, uint32_t chunk) {
  return in->shared->links[chunk].body == RUBBLE_STANDING;
}

static int find_joins(const join_search* search) {
  const rubble_instance *first = search->ends[0], *second = search->ends[1];
  const box reach = grown(outer_box(search->poses[1], scaled_box(second, second->shared->bounds)), JOIN_METRES);
  for (uint32_t cursor = 0, chunk;
       (chunk = rbl_next_in_box(&first->shared->tree, unscaled_box(first, reach), &cursor)) != RUBBLE_NONE;) {
    const box area =
        unscaled_box(second, grown(outer_box(inverse_pose(search->poses[1]), chunk_box(first, chunk)), JOIN_METRES));
    for (uint32_t inner = 0, other;
         is_fixed(first, chunk) && (other = rbl_next_in_box(&second->shared->tree, area, &inner)) != RUBBLE_NONE;) {
      if (!is_fixed(second, other)) continue;
      const join row = join_between(search, chunk, other);
      if (row.area >= LEAST_JOIN_AREA && !add_join(&first->world->memory, search->pattern, row)) return 0;
    }
  }
  return 1;
}

static void release_pattern(heap* memory, join_pattern* pattern) {
  rbl_release(memory, pattern->joins);
  rbl_release(memory, pattern);
}

join_pattern* rbl_share_pattern(const rubble_instance* first, const rubble_instance* second) {
  rubble_world* world = first->world;
  const meeting key = rbl_meeting_of(first, second);
  for (const table_entry* entry = NULL; (entry = rbl_look_up(&world->joins.patterns, hash_of(&key), entry));) {
    join_pattern* known = (join_pattern*)entry->owner;
    if (!is_equal(&known->key, &key)) continue;
    ++known->users;
    return known;
  }
  hull* hulls = (hull*)rbl_buffer(world, 2 * sizeof(hull));
  if (!hulls || !rbl_make_room(&world->memory, &world->joins.patterns)) return NULL;
  const join_search search = {{first, second},
                              {no_pose(), pose_of(&key)},
                              hulls,
                              (join_pattern*)rbl_allocate(&world->memory, sizeof(join_pattern))};
  if (!search.pattern) return NULL;
  if (!find_joins(&search)) {
    release_pattern(&world->memory, search.pattern);
    return NULL;
  }
  search.pattern->key = key;
  search.pattern->users = 1;
  rbl_insert(&world->joins.patterns, &search.pattern->entry, hash_of(&key), search.pattern);
  return search.pattern;
}

void rbl_unshare_pattern(rubble_world* world, join_pattern* pattern) {
  if (--pattern->users > 0) return;
  rbl_erase(&world->joins.patterns, &pattern->entry);
  release_pattern(&world->memory, pattern);
}
