/* SPDX-License-Identifier: MIT
 * Loose chips: they fall in arcs, bounce, turn onto a flat side and lie there until the budget needs them.
 *
 * A step does nothing for a chip in the middle of a leg, and casts a bounded number of rays. A chip that gets none
 * waits where it is, so the chips of a large blast set off over a few steps. */
#include "../world/instance.h"

#define SHRINK_SECONDS 0.5f
#define LEAST_LEG_SECONDS 0.15f /* and up to twice that, so that chips do not all need a ray in the same step */
#define SETTLE_SECONDS 0.12f
#define MOST_LEGS 40u     /* after which it has found nothing to lie on */
#define SUNK_METRES 0.35f /* what a body covers in a step at 20 m/s */
#define LEAST_RAYS 64u
#define CHIPS_FOR_A_RAY 10u /* of the budget: each so many add a ray to a step */

#define SCATTER_SHARE 0.6f  /* of its kick: how fast a chip goes in a direction of its own */
#define MOST_SPIN 12.0f     /* rad/s */
#define BOUNCE_SHARE 0.25f  /* of its speed towards an obstacle, which it keeps */
#define SLIDE_SHARE 0.6f    /* of its speed along it */
#define LEAST_BOUNCE 0.5f   /* m/s, so that it hops down a slope in few legs */
#define SETTLING_SPEED 2.0f /* m/s: it stays on a floor that it meets more slowly */
#define FLOOR_COSINE 0.75f

rubble_pose rbl_flight_pose(const rubble_world* world, const flight* path) {
  const float t = clamp((float)(world->time - path->since), 0, path->seconds);
  if (t == 0) return path->pose;
  const vec3 fall = scale(world->settings.gravity, path->stage == FLIGHT_FALLING ? t / 2 : 0);
  /* Within a leg it turns by twice the arctangent of this, which needs no trigonometry. */
  const vec3 half = scale(path->spin, t / 2);
  const quat turn = {{half.v[0], half.v[1], half.v[2], 1}};
  return LITERAL(rubble_pose){add(path->pose.position, scale(add(path->velocity, fall), t)),
                              normalised(product(turn, path->pose.rotation))};
}

/* Ends the leg, now or when it was due. */
static void halt(const rubble_world* world, flight* path) {
  const float t = clamp((float)(world->time - path->since), 0, path->seconds);
  path->pose = rbl_flight_pose(world, path);
  if (path->stage == FLIGHT_FALLING) path->velocity = add(path->velocity, scale(world->settings.gravity, t));
  if (path->stage == FLIGHT_SETTLING) path->velocity = path->spin = vec(0, 0, 0);
  path->since += t;
  path->seconds = 0;
  path->stage = FLIGHT_WAITING;
}

void rbl_launch(rubble_instance* in, uint32_t chip) {
  rubble_world* world = in->world;
  chip_table* table = in->chips;
  const uint32_t chunk = chunk_of_chip(in->bundle, chip), number = chunk_count(in) + chip;
  const body_state* body = carrier(in, chunk);
  const vec3 position = world_point(body, chip_centre(in, chip)), kick = table->chunks[chunk].kick;
  const vec3 chance = rbl_random_direction(in, number);
  const vec3 own = add(scale(kick, 0.5f + rbl_chance(in, ~number)), scale(chance, SCATTER_SHARE * length(kick)));
  const vec3 carried = add(body->motion.velocity, cross(body->motion.spin, sub(position, body->motion.pose.position)));
  const float spin = least(length(own) / (2 * cube_root(chip_volume(in, chip))), MOST_SPIN);
  table->flights[chip] = LITERAL(flight){.since = world->time,
                                         .gone_at = INFINITY,
                                         .pose = {position, body->motion.pose.rotation},
                                         .velocity = add(carried, world_direction(body, own)),
                                         .spin = scale(perpendicular(chance), spin),
                                         .serial = world->chips.serial++,
                                         .stage = FLIGHT_WAITING,
                                         .stood = (uint8_t)stands(in, chunk)};
  RBL_ASSERT(table->launched_count < in->bundle->chips.count);
  table->launched[table->launched_count++] = chip;
  ++table->loose_count;
  ++world->chips.count;
  set_add(&table->moving, chip);
  rbl_enlist(in, ROSTER_CHIPPED);
}

static void begin_to_shrink(rubble_instance* in, uint32_t chip) {
  flight* path = &in->chips->flights[chip];
  if (path->gone_at < INFINITY) return;
  path->gone_at = in->world->time + SHRINK_SECONDS;
  --in->world->chips.count;
  set_add(&in->chips->moving, chip);
}

/* When a point that is `height` over a plane comes down to it. INFINITY if it never does. */
static float seconds_to_plane(float height, float speed, float acceleration) {
  const float square = squared(speed) - 2 * acceleration * height;
  if (!(square >= 0)) return INFINITY;
  if (speed < 0) return 2 * height / (sqrtf(square) - speed);
  return acceleration < 0 ? (speed + sqrtf(square)) / -acceleration : INFINITY;
}

/* Ends the leg at the first obstacle of this kind on a line along its chord, unless it ends sooner. */
static void stop_at_obstacle(rubble_world* world, flight* path, obstacle kind, vec3 from, vec3 to) {
  rubble_ray_hit hit;
  if (!rbl_cast(world, kind, from, to, &hit)) return;
  const vec3 normal = unit(scale(hit.normal, dot(hit.normal, sub(to, from)) > 0 ? -1.0f : 1.0f), world->up);
  const float height = dot(sub(path->pose.position, hit.point), normal);
  if (height < 0) path->pose.position = add(path->pose.position, scale(normal, path->clearance - height));
  const float arrival = seconds_to_plane(most(height - path->clearance, 0), dot(path->velocity, normal),
                                         dot(world->settings.gravity, normal));
  if (!(arrival <= path->seconds)) return;
  path->seconds = arrival;
  path->meets = (uint8_t)kind;
  path->normal = normal;
  path->offset = dot(hit.point, normal);
  path->other = hit.other;
}

/* The first leg from a standing chunk leaves the hole, and passes through chunks. That from a body is looked along from
 * above, since an engine lets a landing body sink into the floor. */
static void plan_leg(rubble_instance* in, uint32_t chip) {
  rubble_world* world = in->world;
  flight* path = &in->chips->flights[chip];
  const int is_first = path->clearance == 0, is_in_hole = is_first && path->stood;
  if (is_first) path->clearance = rbl_flat_side(in, chip).height;
  float seconds = LEAST_LEG_SECONDS * (1 + rbl_chance(in, path->serial + path->legs));
  if (is_in_hole) seconds = clamp(2 * cube_root(chip_volume(in, chip)) / length(path->velocity), 0, seconds);
  const vec3 chord = scale(add(path->velocity, scale(world->settings.gravity, seconds / 2)), seconds);
  const vec3 from = add(path->pose.position, scale(world->up, is_first && !path->stood ? SUNK_METRES : 0));
  const vec3 to = add(path->pose.position, add(chord, scale(unit(chord, chord), path->clearance)));
  path->stage = FLIGHT_FALLING;
  path->seconds = seconds;
  path->meets = OBSTACLE_NONE;
  if (!is_in_hole) stop_at_obstacle(world, path, OBSTACLE_CHUNK, from, to);
  stop_at_obstacle(world, path, OBSTACLE_LEVEL, from, to);
}

static void begin_to_settle(rubble_instance* in, uint32_t chip) {
  flight* path = &in->chips->flights[chip];
  vec3 axis = rotate(path->pose.rotation, rbl_flat_side(in, chip).axis);
  if (dot(axis, path->normal) < 0) axis = scale(axis, -1);
  const float rise = path->offset + path->clearance - dot(path->pose.position, path->normal);
  path->velocity = scale(path->normal, rise / SETTLE_SECONDS);
  path->spin = scale(cross(axis, path->normal), 2 / ((1 + dot(axis, path->normal)) * SETTLE_SECONDS));
  path->seconds = SETTLE_SECONDS;
  path->stage = FLIGHT_SETTLING;
}

static void end_leg(rubble_instance* in, uint32_t chip) {
  const rubble_world* world = in->world;
  flight* path = &in->chips->flights[chip];
  const int has_settled = path->stage == FLIGHT_SETTLING;
  halt(world, path);
  if (has_settled) path->stage = FLIGHT_RESTING;
  if (has_settled || path->meets == OBSTACLE_NONE) return;
  const float closing = -dot(path->velocity, path->normal);
  if (closing < SETTLING_SPEED && dot(path->normal, world->up) >= FLOOR_COSINE && world->gravity > 0) {
    begin_to_settle(in, chip);
    return;
  }
  const vec3 sliding = add(path->velocity, scale(path->normal, closing));
  path->velocity = add(scale(sliding, SLIDE_SHARE), scale(path->normal, most(BOUNCE_SHARE * closing, LEAST_BOUNCE)));
  path->spin = scale(path->spin, SLIDE_SHARE);
  path->meets = OBSTACLE_NONE;
}

/* Takes it through the legs that end in this step, while there are rays left. */
static void fly(rubble_instance* in, uint32_t chip, double step_start, uint32_t* rays) {
  flight* path = &in->chips->flights[chip];
  if (path->stage == FLIGHT_WAITING && path->since < step_start) path->since = step_start;
  while (path->stage != FLIGHT_RESTING && path->since + path->seconds <= in->world->time) {
    if (path->stage != FLIGHT_WAITING) {
      end_leg(in, chip);
    } else if (path->legs == MOST_LEGS) {
      begin_to_shrink(in, chip);
      path->stage = FLIGHT_FALLING;
      path->seconds = 2 * SHRINK_SECONDS;
      return;
    } else if (*rays > 0) {
      --*rays;
      ++path->legs;
      plan_leg(in, chip);
    } else {
      return;
    }
  }
}

static void fly_all_of(rubble_instance* in, double step_start, uint32_t* rays) {
  chip_table* table = in->chips;
  if (table->moving.count > 0) rbl_enlist(in, ROSTER_ANNOUNCING);
  for (uint32_t i = table->moving.count; i-- > 0;) {
    const uint32_t chip = table->moving.items[i];
    flight* path = &table->flights[chip];
    set_add(&table->moved, chip);
    if (in->world->time >= path->gone_at) {
      halt(in->world, path);
      path->stage = FLIGHT_NONE;
      --table->loose_count;
    } else {
      fly(in, chip, step_start, rays);
    }
    if (path->stage == FLIGHT_NONE || (path->stage == FLIGHT_RESTING && path->gone_at == INFINITY))
      set_remove_at(&table->moving, i);
  }
}

/* `bounds` is null for an obstacle of the level, and `other` counts only then. */
static void look_again(rubble_world* world, const box* bounds, uint64_t other) {
  FOR_ROSTER (in, world, ROSTER_CHIPPED) {
    for (uint32_t i = in->chips->oldest; i < in->chips->launched_count; ++i) {
      const uint32_t chip = in->chips->launched[i];
      flight* path = &in->chips->flights[chip];
      if (path->stage == FLIGHT_NONE || path->meets != (bounds ? OBSTACLE_CHUNK : OBSTACLE_LEVEL)) continue;
      const float reach = 2 * (path->clearance + length(path->velocity) * path->seconds) + JOIN_METRES;
      if (bounds ? gap_to_box(*bounds, path->pose.position) > reach : path->other != other) continue;
      if (path->stage >= FLIGHT_SETTLING) path->legs = 0;
      halt(world, path);
      path->meets = OBSTACLE_NONE;
      set_add(&in->chips->moving, chip);
    }
  }
}

void rbl_shake_chips(rubble_world* world, box bounds) {
  world->chips.shaken = world->chips.is_shaken ? box_round(world->chips.shaken, bounds) : bounds;
  world->chips.is_shaken = 1;
}

void rbl_wake_chips(rubble_world* world, uint64_t other) { look_again(world, NULL, other); }

/* The oldest go first. */
static void limit_chips(rubble_world* world) {
  while (world->chips.count > world->settings.most_chips) {
    rubble_instance* chosen = NULL;
    uint32_t greatest_age = 0;
    FOR_ROSTER (in, world, ROSTER_CHIPPED) {
      const chip_table* table = in->chips;
      if (table->oldest == table->launched_count) continue;
      const uint32_t age = world->chips.serial - table->flights[table->launched[table->oldest]].serial;
      if (chosen && age <= greatest_age) continue;
      chosen = in;
      greatest_age = age;
    }
    RBL_ASSERT(chosen);
    if (!chosen) return;
    begin_to_shrink(chosen, chosen->chips->launched[chosen->chips->oldest++]);
  }
}

void rbl_fly_chips(rubble_world* world, float seconds) {
  if (world->chips.is_shaken) look_again(world, &world->chips.shaken, 0);
  world->chips.is_shaken = 0;
  limit_chips(world);
  const uint32_t in_a_step = LEAST_RAYS + world->settings.most_chips / CHIPS_FOR_A_RAY;
  uint32_t rays = (uint32_t)least((float)in_a_step * most(seconds / CONTACT_SECONDS, 1), 1e9f);
  for (rubble_instance* in = world->rosters[ROSTER_CHIPPED].first, *next; in; in = next) {
    next = in->rosters[ROSTER_CHIPPED].next;
    fly_all_of(in, world->time - seconds, &rays);
    if (in->chips->loose_count == 0) rbl_delist(in, ROSTER_CHIPPED);
  }
}

void rbl_forget_flights(rubble_instance* in) {
  chip_table* table = in->chips;
  if (!table) return;
  while (table->launched_count > 0) {
    flight* path = &table->flights[table->launched[--table->launched_count]];
    in->world->chips.count -= path->gone_at == INFINITY;
    path->stage = FLIGHT_NONE;
  }
  table->oldest = table->loose_count = 0;
  set_clear(&table->moving);
  set_clear(&table->moved);
  rbl_delist(in, ROSTER_CHIPPED);
}

chip_pose rbl_chip_pose(const rubble_instance* in, uint32_t chip) {
  const rubble_chip* row = chip_row(in->bundle, chip);
  if (!is_loose_chip(in, chip)) return LITERAL(chip_pose){chunk_pose(in, row->chunk), 0};
  const flight* path = &in->chips->flights[chip];
  const float size = (float)fmin((path->gone_at - in->world->time) / SHRINK_SECONDS, 1);
  rubble_pose pose = rbl_flight_pose(in->world, path);
  pose.position = outer_point(pose, scale(scaled(in, vec_of(row->centre)), -size));
  return LITERAL(chip_pose){pose, size};
}

rubble_pose rbl_shown_pose(const rubble_instance* in, uint32_t chunk) {
  rubble_pose pose = chunk_pose(in, chunk);
  if (!has_shattered(in, chunk)) return pose;
  float volume = 0, largest = 0;
  FOR_SPAN (chip, chips_of(in->bundle, chunk)) {
    const float own = chip_volume(in, chip);
    if (!(in->chips->flags[chip] & CHIP_IN_SHATTER) || !(own > 0)) continue;
    const rubble_pose flown = rbl_flight_pose(in->world, &in->chips->flights[chip]);
    volume += own;
    pose.position = between(pose.position, flown.position, own / volume);
    if (own > largest) pose.rotation = flown.rotation;
    largest = most(own, largest);
  }
  return pose;
}
