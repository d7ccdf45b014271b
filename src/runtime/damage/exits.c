/* SPDX-License-Identifier: MIT
 * Finds how a chunk that is knocked off can leave its hole.
 *
 * Most chunks are wider inside than at either face, and cannot slide out in any direction. So a chunk passes through
 * its neighbours for a moment, along the shortest way to the open that suits the hit, and too fast to drop. The way is
 * measured by sweeping the chunk's bounding box through those of the chunks around it. */
#include "../world/instance.h"

#define CORE_SHARE 0.5f   /* of a chunk's box: what is swept. The whole would catch on the floor that it slides along */
#define LONGEST_WAY 4.0f  /* of the chunk's diagonal. One that is buried deeper stays */
#define FAN_SHARE 0.3f    /* how far each way leans towards the hit, so that a blast's chunks fan out */
#define UPWARD_COST 3.0f  /* a chunk that leaves upwards drops back */
#define ARC_SHARE 0.15f   /* of a chunk's size: how far it may rise and sink again on its way */
#define SPEED_SPREAD 0.3f /* the fastest chunks leave by this share sooner than they must */
#define TUMBLE_SHARE 0.4f /* of its speed: that of a leaving chunk's rim about its centre */

#define MOST_FOLLOWERS 2u     /* in a row, behind a chunk whose way was searched for */
#define CRUMBLING_SPEEDS 2.5f /* times least_break_speed */
#define STEEPEST_SINKING 0.1f /* the sine of a loose chunk's way down */

typedef struct way {
  vec3 direction;
  float distance, cost;
} way;

/* How far a moving box goes before it has passed a fixed one. Negative if it never meets it. */
static float distance_past(box moving, vec3 per_metre, box fixed) {
  float enter = 0, leave = LARGEST_INPUT;
  for (int axis = 0; axis < 3; ++axis) {
    const float middle = (fixed.centre.v[axis] - moving.centre.v[axis]) * per_metre.v[axis];
    const float half = (fixed.half.v[axis] + moving.half.v[axis]) * fabsf(per_metre.v[axis]);
    enter = most(middle - half, enter);
    leave = least(middle + half, leave);
  }
  return enter <= leave ? leave : -1;
}

static int is_in_a_neighbour(const rubble_instance* in, vec3 point) {
  FOR_JUNCTIONS (pair, in) {
    const rubble_instance* other = partner(pair, in);
    const box spot = {local_point(&other->bodies.standing, world_point(&in->bodies.standing, point)), vec(0, 0, 0)};
    for (uint32_t cursor = 0, chunk;
         (chunk = rbl_next_in_box(&other->shared->tree, unscaled_box(other, spot), &cursor)) != RUBBLE_NONE;)
      if (stands(other, chunk) && !other->ledger.breaking.contains[chunk]) return 1;
  }
  return 0;
}

/* Follows the bonds, so it ends at the first open space. Gives up with INFINITY past `limit`. */
static float distance_to_open(rubble_instance* in, uint32_t chunk, vec3 direction, float limit) {
  const box own = chunk_box(in, chunk), core = {own.centre, scale(own.half, CORE_SHARE)};
  vec3 per_metre;
  for (int axis = 0; axis < 3; ++axis)
    per_metre.v[axis] = fabsf(direction.v[axis]) > 1e-6f ? 1 / direction.v[axis] : 1e6f;
  float farthest = distance_past(core, per_metre, own);
  const float rim = farthest * (1 - CORE_SHARE) / (1 + CORE_SHARE);
  const uint32_t body = body_of(in, chunk);
  int passes_anchor = 0;
  set_add(&in->walked, chunk);
  for (uint32_t i = 0; i < in->walked.count && farthest + rim < limit; ++i) {
    const uint32_t from = in->walked.items[i];
    passes_anchor |= was_anchor(in, from);
    FOR_BONDS (listed, in->shared, from) {
      const uint32_t other = listed->other;
      if (in->walked.contains[other]) continue;
      const float past = distance_past(core, per_metre, chunk_box(in, other));
      if (past < 0 || body_of(in, other) != body) continue;
      set_add(&in->walked, other);
      if (past <= farthest) continue;
      /* The farthest is followed next, so that a buried chunk finds out in a few steps. */
      farthest = past;
      in->walked.items[in->walked.count - 1] = in->walked.items[i + 1];
      in->walked.items[i + 1] = other;
    }
  }
  set_clear(&in->walked);
  if (!(farthest + rim < limit)) return INFINITY;
  if (!stands(in, chunk)) return farthest + rim;
  const vec3 end = add(core.centre, scale(direction, farthest + rim));
  const box bounds = scaled_box(in, in->shared->bounds);
  const int meets_ground = passes_anchor && end.v[1] - core.half.v[1] < bounds.centre.v[1] - bounds.half.v[1];
  return meets_ground || is_in_a_neighbour(in, end) ? INFINITY : farthest + rim;
}

/* Away from the bonds that still hold. */
static vec3 open_side(const rubble_instance* in, uint32_t chunk) {
  vec3 sum = vec(0, 0, 0);
  FOR_BONDS (listed, in->shared, chunk) {
    const rubble_bond* bond = bond_row(in->bundle, listed->bond);
    if (body_of(in, bond->chunks[0]) == body_of(in, bond->chunks[1]))
      sum = add(sum, scale(bond_face(in, bond), bond->chunks[0] == chunk ? -1.0f : 1.0f));
  }
  return unit(sum, vec(0, 0, 1));
}

/* `hit` is a unit vector, or zero. The distance is INFINITY if there is no way.
 */
static way best_way(rubble_instance* in, uint32_t chunk, vec3 hit) {
  const vec3 up = local_direction(carrier(in, chunk), in->world->up);
  const vec3 open = open_side(in, chunk);
  const vec3 lean = scale(sub(hit, scale(up, least(dot(hit, up), 0))), FAN_SHARE);
  const float d = 0.7071f, longest = LONGEST_WAY * 2 * length(chunk_box(in, chunk).half);
  const vec3 candidates[] = {hit,          open,          vec(0, 0, 1),  vec(0, 0, -1),  vec(1, 0, 0),  vec(-1, 0, 0),
                             vec(d, 0, d), vec(d, 0, -d), vec(-d, 0, d), vec(-d, 0, -d), vec(0, -1, 0), vec(0, 1, 0)};
  way best = {open, INFINITY, INFINITY};
  for (size_t i = 0; i < sizeof candidates / sizeof *candidates; ++i) {
    const vec3 direction = i == 0 ? unit(hit, open) : unit(add(candidates[i], lean), open);
    /* What is loose may be lying on a floor, which the chunk would pass through. */
    if (!stands(in, chunk) && dot(direction, up) < -STEEPEST_SINKING) continue;
    const float rise = most(dot(direction, up), 0), price = 2 - dot(direction, hit) + UPWARD_COST * rise * rise;
    const float distance = distance_to_open(in, chunk, direction, least(best.cost / price, longest));
    if (distance * price < best.cost) best = LITERAL(way){direction, distance, distance * price};
  }
  return best;
}

vec3 rbl_way_out(rubble_instance* in, uint32_t chunk) { return best_way(in, chunk, vec(0, 0, 0)).direction; }

/* For a chunk in the heart of a crater, the neighbour that is fewest chunks from a search, or RUBBLE_NONE. `scratch`
 * has that number for each chunk that has a way.
 */
static uint32_t guide_of(const rubble_instance* in, uint32_t chunk) {
  uint32_t guide = RUBBLE_NONE;
  FOR_BONDS (listed, in->shared, chunk) {
    const uint32_t other = listed->other;
    if (!in->ledger.breaking.contains[other] || body_of(in, other) != body_of(in, chunk)) return RUBBLE_NONE;
    if (in->scratch[other] < (guide == RUBBLE_NONE ? MOST_FOLLOWERS : in->scratch[guide])) guide = other;
  }
  return guide;
}

/* Most chunks of a wide blast have nothing round them that stays, and follow a neighbour to where that one is clear. */
static way find_way(rubble_instance* in, uint32_t chunk, vec3 hit) {
  const uint32_t guide = guide_of(in, chunk);
  in->scratch[chunk] = guide == RUBBLE_NONE ? 0 : in->scratch[guide] + 1;
  if (guide == RUBBLE_NONE) return best_way(in, chunk, hit);
  const chunk_hit* led = &in->ledger.hits[guide];
  const box own = chunk_box(in, chunk), theirs = chunk_box(in, guide);
  const vec3 direction = unit(led->escape_velocity, hit);
  const float size = dot(own.half, absolute(direction));
  const float behind = dot(sub(theirs.centre, own.centre), direction) + size - dot(theirs.half, absolute(direction));
  const float distance = most(length(led->escape_velocity) * led->escape_seconds + behind, 2 * size);
  return LITERAL(way){direction, led->escape_seconds > 0 ? distance : INFINITY, 0};
}

static void plan_escape(rubble_instance* in, uint32_t chunk) {
  chunk_hit* hit = &in->ledger.hits[chunk];
  if (!(length(hit->kick) > 0)) return;
  const way found = find_way(in, chunk, unit(rbl_turned(in, chunk, hit->kick), hit->kick));
  const float size = cube_root(chunk_volume(in, chunk));
  const float distance = found.distance;
  const float needed = distance / sqrtf(8 * ARC_SHARE * size / STANDARD_GRAVITY);
  const vec3 chance = rbl_random_direction(in, chunk);
  /* What crumbles off a slab as it lands has no hole to clear in a hurry, and a long beam would be flung far. */
  const rubble_world_settings* settings = &in->world->settings;
  const float limit = stands(in, chunk) ? INFINITY : CRUMBLING_SPEEDS * settings->least_break_speed;
  const float wanted = least(needed * (1 + SPEED_SPREAD * fabsf(chance.v[0])), limit);
  const float speed = least(most(wanted, length(hit->kick)), settings->most_break_speed);
  if (!is_amount(distance / speed)) return;
  hit->escape_seconds = distance / speed;
  hit->escape_velocity = scale(found.direction, speed);
  hit->escape_spin = scale(chance, TUMBLE_SHARE * least(speed, in->world->settings.least_break_speed) * 2 / size);
}

void rbl_plan_escapes(rubble_instance* in) {
  const index_set* breaking = &in->ledger.breaking;
  for (uint32_t i = 0; i < breaking->count; ++i) in->scratch[breaking->items[i]] = RUBBLE_NONE;
  for (uint32_t i = 0; i < breaking->count; ++i) plan_escape(in, breaking->items[i]);
}
