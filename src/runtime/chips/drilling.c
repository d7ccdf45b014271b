/* SPDX-License-Identifier: MIT
 * Takes the chips on a bullet's line, as far as its energy reaches and no farther than the first open space.
 *
 * A chunk's health keeps count, so that peers and saved games share it: all of it is lost just as BREAKING_SHARE of the
 * chunk is gone, and what has been lost beyond the chips that are gone counts towards the next. */
#include "../world/instance.h"

#define DEEPEST_METRES 2.0f
#define GAP_METRES 0.02f  /* a wider one is open space */
#define REACH_METRES 0.5f /* how far short of the surface a bullet's point may lie */
#define SHEET_METRES 0.03f
#define MARGIN_METRES 0.004f
#define MOST_CROSSINGS 32u
#define HOLE_AREA 0.008f /* m^2: how wide a bullet that has energy to spare makes a hole among smaller chips */
#define SPALL_SHARE 0.5f /* of its price: what the struck chip costs, which nothing holds from the front */
#define SPALL_SPEED 2.5f /* m/s */

/* A chip that opens a way through also costs its toughness over a band this wide along the line, whatever its size. So
 * masonry takes a burst, though never a longer one than this. */
#define PIERCING_METRES 0.8f
#define MOST_PIERCING_JOULES 10000.0f

/* Where the line is within a chip, in metres from the bullet's point. */
typedef struct crossing {
  uint32_t chip;
  float enters, leaves;
} crossing;

typedef struct bore {
  crossing chips[MOST_CROSSINGS];
  uint32_t count;
} bore;

/* When there is no room the deepest gives way. */
static void add_crossing(bore* line, uint32_t chip, float depth) {
  crossing *row = line->chips, *deepest = row;
  for (; row < line->chips + line->count && row->chip != chip; ++row)
    if (row->enters > deepest->enters) deepest = row;
  if (row < line->chips + line->count)
    *row = LITERAL(crossing){chip, least(depth, row->enters), most(depth, row->leaves)};
  else if (line->count < MOST_CROSSINGS)
    line->chips[line->count++] = LITERAL(crossing){chip, depth, depth};
  else if (depth < deepest->enters)
    *deepest = LITERAL(crossing){chip, depth, depth};
}

static int can_drill(const rubble_instance* in, uint32_t chunk, uint32_t body) {
  return body_of(in, chunk) == body && can_chip(in, chunk) && chunk_row(in->bundle, chunk)->flags & RUBBLE_BULLET;
}

static void find_crossings(const rubble_instance* in, uint32_t struck, vec3 point, vec3 direction, bore* line) {
  const rubble_bundle* b = in->bundle;
  const vec3 from = unstretch(point, in->settings.scale), metre = unstretch(direction, in->settings.scale);
  const vec3 path = scale(metre, DEEPEST_METRES);
  for (uint32_t cursor = 0, chunk; (chunk = rbl_next_on_line(&in->shared->tree, from, path, &cursor)) != RUBBLE_NONE;) {
    if (!can_drill(in, chunk, body_of(in, struck))) continue;
    const rubble_mesh* mesh = mesh_of(b, chunk);
    const vec3 start = sub(from, vec_of(chunk_row(b, chunk)->body.centre));
    for (uint32_t i = 0; i < mesh->triangles.count; ++i) {
      float depth;
      if (!crosses_triangle(b, mesh, i, start, metre, &depth) || !(fabsf(depth) < DEEPEST_METRES)) continue;
      const uint32_t chip = chip_of_triangle(b, chunk, i);
      if (!is_lost(in, chip)) add_crossing(line, chip, depth);
    }
  }
}

/* Takes from the line the first chip that it is in, or comes to, at `depth`. Its chip is RUBBLE_NONE if there is none.
 */
static crossing take_next(bore* line, float depth) {
  crossing* first = NULL;
  for (crossing* row = line->chips; row < line->chips + line->count; ++row)
    if (row->leaves > 0 && row->enters <= depth + GAP_METRES && (!first || row->enters < first->enters)) first = row;
  if (!first) return LITERAL(crossing){RUBBLE_NONE, depth, depth};
  const crossing taken = *first;
  *first = line->chips[--line->count];
  return taken;
}

/* `pierced` is the metres of the line within a chip that is the last before open space, and otherwise 0. */
static float price_of_chip(const rubble_instance* in, uint32_t chip, int is_struck, float pierced) {
  const uint32_t chunk = chunk_of_chip(in->bundle, chip);
  const float own = full_health(in, chunk) * squared(cube_root(chip_share(in, chip))) * (is_struck ? SPALL_SHARE : 1);
  const float toughness =
      chunk_row(in->bundle, chunk)->health / squared(cube_root(chunk_row(in->bundle, chunk)->body.volume));
  return most(in->settings.toughness * least(toughness * PIERCING_METRES * pierced, MOST_PIERCING_JOULES), own);
}

/* Returns the joules that are left, which are negative if the chip has held. */
static float spend_on_chip(rubble_instance* in, uint32_t chip, int is_struck, float pierced, float joules,
                           chunk_damage damage) {
  const uint32_t chunk = chunk_of_chip(in->bundle, chip);
  const float worth = chip_share(in, chip) / BREAKING_SHARE, spent = rbl_share_gone(in, chunk) / BREAKING_SHARE;
  const float price = price_of_chip(in, chip, is_struck, pierced);
  const float lost = 1 - health_left(in, chunk);
  const float wear = is_struck && lost < 1 ? share_of(most(lost - spent, 0), worth) : 0;
  const float left = joules - price * (1 - wear);
  damage.share = spent + worth * (left >= 0 ? 1 : wear + share_of(joules, price)) - lost;
  rbl_apply_damage(in, chunk, damage);
  if (left >= 0) rbl_knock_out(in, chip, vec(0, 0, 0));
  return left;
}

/* The chips that a bullet has taken. */
typedef struct hole {
  uint32_t chips[MOST_CROSSINGS + 1], count;
  float volume, depth;
} hole;

static void widen_by(const rubble_instance* in, hole* made, uint32_t chip) {
  made->chips[made->count++] = chip;
  made->volume += chip_volume(in, chip);
}

/* Whether a line passes within a chip's collider: it does unless a plane through it has every corner on one side. */
static int collider_covers(const rubble_instance* in, uint32_t chip, vec3 point, vec3 direction) {
  const rubble_chip* row = chip_row(in->bundle, chip);
  const rubble_collider* collider = collider_row(in->bundle, row->collider);
  vec3 arms[MOST_CORNERS];
  const uint32_t count = corner_count(collider);
  for (uint32_t i = 0; i < count; ++i) arms[i] = sub(chunk_corner(in, row->chunk, collider, i), point);
  for (uint32_t i = 0; i < count; ++i) {
    const vec3 normal = cross(direction, arms[i]);
    uint32_t k = 0;
    while (k < count && (k == i || dot(normal, arms[k]) >= -1e-6f * length(normal))) ++k;
    if (k == count) return 0;
  }
  return 1;
}

/* In a thin sheet, whose slivers are narrow, also one that the line passes within an engine's margin. */
static int would_stop_a_ray(const rubble_instance* in, uint32_t chip, const hole* made, vec3 point, vec3 direction) {
  if (collider_covers(in, chip, point, direction)) return 1;
  vec3 aside = scale(perpendicular(direction), MARGIN_METRES);
  for (int side = 0; side < 4 && made->depth < SHEET_METRES; ++side, aside = cross(direction, aside))
    if (collider_covers(in, chip, add(point, aside), direction)) return 1;
  return 0;
}

/* Of the chips that touch a hole right through, the next to go, or RUBBLE_NONE. First is any whose collider would still
 * stop a ray, as that of a bent sliver can, and then the nearest, while the hole is narrow. */
static uint32_t next_at_rim(const rubble_instance* in, const hole* made, uint32_t body, vec3 point, vec3 direction) {
  uint32_t nearest = RUBBLE_NONE;
  float least_gap = INFINITY;
  for (uint32_t i = 0; i < made->count; ++i)
    FOR_SPAN (link, chip_row(in->bundle, made->chips[i])->links) {
      const uint32_t chip = linked_chip(in->bundle, link);
      if (is_lost(in, chip) || !can_drill(in, chunk_of_chip(in->bundle, chip), body)) continue;
      if (would_stop_a_ray(in, chip, made, point, direction)) return chip;
      const float gap = length(sub(chip_centre(in, chip), point));
      if (!(gap < least_gap)) continue;
      least_gap = gap;
      nearest = chip;
    }
  return nearest != RUBBLE_NONE && made->volume + chip_volume(in, nearest) <= HOLE_AREA * made->depth ? nearest
                                                                                                      : RUBBLE_NONE;
}

void rbl_drill(rubble_instance* in, uint32_t chunk, vec3 point, vec3 direction, float joules, float loudness) {
  const chunk_damage damage = {0, direction, 0, loudness, WAIT_NONE};
  direction = unit(direction, unit(sub(chunk_centre(in, chunk), point), vec(0, 0, -1)));
  bore line;
  line.count = 0;
  find_crossings(in, chunk, point, direction, &line);
  crossing next = take_next(&line, REACH_METRES);
  /* A collider is larger than its mesh, so a bullet may hit the one and miss the other. It then stops at one chip. */
  const int grazes = next.chip == RUBBLE_NONE;
  if (grazes) next = LITERAL(crossing){rbl_nearest_chip(in, chunk, point), 0, 0};
  const float surface = most(next.enters, 0);

  hole made = {.count = 0};
  while (next.chip != RUBBLE_NONE && joules > 0) {
    const crossing at = next;
    made.depth = most(at.leaves - surface, made.depth);
    next = take_next(&line, surface + made.depth);
    if (is_lost(in, at.chip)) continue;
    const float pierced = next.chip == RUBBLE_NONE ? at.leaves - most(at.enters, 0) : 0;
    joules = spend_on_chip(in, at.chip, made.count == 0, pierced, joules, damage);
    if (joules >= 0) widen_by(in, &made, at.chip);
  }
  if (grazes) joules = 0;
  /* Chips follow a bullet that has gone through, and spring back from one that was stopped. */
  const vec3 kick = scale(direction, joules > 0 ? SPALL_SPEED : -SPALL_SPEED);
  while (joules > 0 && made.count < MOST_CROSSINGS) {
    const uint32_t chip = next_at_rim(in, &made, body_of(in, chunk), point, direction);
    if (chip == RUBBLE_NONE) break;
    joules = spend_on_chip(in, chip, 0, 0, joules, damage);
    if (joules >= 0) widen_by(in, &made, chip);
  }
  for (uint32_t i = 0; i < made.count; ++i) in->chips->chunks[chunk_of_chip(in->bundle, made.chips[i])].kick = kick;
}
