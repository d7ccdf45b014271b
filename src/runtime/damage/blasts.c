/* SPDX-License-Identifier: MIT
 * Turns explosions into lost health and pushes, and finds what is shielded from them. The instances within reach are
 * those on ROSTER_FOUND, and each has the force on its chunks in `forces`. */
#include "../world/instance.h"

#define SKIN_METRES 0.02f /* a blast this far inside a surface is on it */
/* Of the way to a chunk's middle: where the level's line ends, clear of what it stands on. */
#define INWARD_SHARE 0.3f

#define CORE_METRES 0.3f /* round the middle of a chunk that has chips */

/* A chunk shatters if its middle is in the heart of a blast that is far more than enough to break it off. */
#define HEART_SHARE 0.35f /* of the radius */
#define WIDEST_HEART 2.0f /* metres */
#define HEART_FORCES 3.0f
#define HEART_CHIP_SPEED 6.0f /* m/s */
#define RIM_CHIP_SPEED 3.0f

static float gap_to_chunk(const rubble_instance* in, vec3 centre, uint32_t chunk) {
  return is_present(in, chunk) ? gap_to_box(chunk_box(in, chunk), local_point(carrier(in, chunk), centre)) : INFINITY;
}

/* With nothing in the way. A large chunk that has chips loses its near edge, so it is judged nearer its middle. */
static float open_force(const rubble_instance* in, const rubble_blast* blast, uint32_t chunk) {
  float gap = gap_to_chunk(in, blast->centre, chunk);
  if (gap < blast->radius && can_chip(in, chunk))
    gap = most(length(sub(chunk_centre(in, chunk), local_point(carrier(in, chunk), blast->centre))) - CORE_METRES, gap);
  return gap < blast->radius ? blast->force * squared(1 - gap / blast->radius) : 0;
}

/* Energy goes with the square of a force. */
static float share_taken(const rubble_instance* in, uint32_t chunk, float force) {
  return squared(share_of(force, surface_of(in->bundle, chunk)->blast_force * in->settings.toughness));
}

/* Marks each node of the tree that has a shield below it, so that a line through the crater costs little. */
static void find_shields(rubble_instance* in, const rubble_blast* blast) {
  const tree_node* nodes = in->shared->tree.nodes;
  for (uint32_t i = in->shared->tree.count; i-- > 0;) {
    const uint32_t chunk = nodes[i].chunk;
    if (chunk == RUBBLE_NONE) {
      in->shielding[i] = in->shielding[i + 1] | in->shielding[nodes[i + 1].end];
      continue;
    }
    const float force = in->forces[chunk] = open_force(in, blast, chunk);
    in->shielding[i] = force > 0 && stands(in, chunk) &&
                       (!can_break(in, chunk) || share_taken(in, chunk, force) < health_left(in, chunk));
  }
}

/* Whether a path in unscaled model space comes out of the chunk's mesh, which unlike its colliders leaves no gaps.
 * Going in is not enough: a blast on a wall's face enters nothing. `skin` is a share of the path. */
static int passes_through(const rubble_instance* in, uint32_t chunk, vec3 from, vec3 path, float skin) {
  const rubble_mesh* mesh = mesh_of(in->bundle, chunk);
  const vec3 start = sub(from, vec_of(chunk_row(in->bundle, chunk)->body.centre));
  for (uint32_t i = 0; i < mesh->triangles.count; ++i) {
    float along;
    if (is_on_surface(in, chunk, i) && crosses_triangle(in->bundle, mesh, i, start, path, &along) > 0 && along > skin &&
        along < 1)
      return 1;
  }
  return 0;
}

static int has_shield_between(const rubble_instance* in, vec3 centre, vec3 target, uint32_t but) {
  const box_tree* tree = &in->shared->tree;
  if (tree->count == 0 || !in->shielding[0]) return 0;
  const vec3 from = unstretch(local_point(&in->bodies.standing, centre), in->settings.scale);
  const vec3 path = sub(unstretch(local_point(&in->bodies.standing, target), in->settings.scale), from);
  for (uint32_t i = 0; i < tree->count;) {
    const tree_node* at = &tree->nodes[i];
    const int enters = in->shielding[i] && !line_misses(at->bounds, from, path);
    if (enters && at->chunk != RUBBLE_NONE && at->chunk != but &&
        passes_through(in, at->chunk, from, path, SKIN_METRES / length(sub(target, centre))))
      return 1;
    i = enters ? i + 1 : at->end;
  }
  return 0;
}

static int is_shielded(const rubble_instance* in, vec3 centre, uint32_t chunk) {
  const body_state* body = carrier(in, chunk);
  const box bounds = chunk_box(in, chunk);
  const vec3 closest = nearest_in_box(bounds, local_point(body, centre));
  /* Just inside the nearest point of its box, or the line would run along the seams of a flat wall. */
  const vec3 target = world_point(body, between(closest, bounds.centre, 0.01f));
  FOR_ROSTER (other, in->world, ROSTER_FOUND) {
    if (has_shield_between(other, centre, target, other == in ? chunk : RUBBLE_NONE)) return 1;
  }
  const rubble_level* level = &in->world->settings.level;
  const vec3 inside = world_point(body, between(closest, bounds.centre, INWARD_SHARE));
  const float skin = SKIN_METRES / length(sub(inside, centre));
  return level->shields && skin < 1 && level->shields(level->user, between(centre, inside, skin), inside);
}

static vec3 blast_direction(const rubble_instance* in, vec3 centre, uint32_t chunk) {
  return unit(sub(chunk_centre(in, chunk), local_point(carrier(in, chunk), centre)), vec(0, 1, 0));
}

/* Chunks that are about to break off have their own impulse. */
static void blow_body(rubble_instance* in, vec3 centre, uint32_t id) {
  vec3 impulse = vec(0, 0, 0), point = vec(0, 0, 0);
  float total = 0;
  FOR_CHAIN (chunk, in->bodies.links, id) {
    const float force = in->forces[chunk];
    if (!(force > 0) || in->ledger.breaking.contains[chunk]) continue;
    impulse = add(impulse, scale(blast_direction(in, centre, chunk), force * CONTACT_SECONDS));
    point = add(point, scale(chunk_centre(in, chunk), force));
    total += force;
  }
  if (!(total > 0)) return;
  point = scale(point, 1 / total);
  rbl_push(in, id, point, impulse);
  /* Each peer's small debris lies elsewhere, but props and cover matter to play. */
  const body_state* body = body_named(in, id);
  if (body->flags & BODY_PROP || (is_cover(in, body) && !is_owner(in->world)))
    rbl_send_push(in, LITERAL(unsent_push){id, point, impulse, 0});
}

/* Comes after all the damage, since only a chunk that holds is a rim. */
static void chip_in_blast(rubble_instance* in, const rubble_blast* blast, uint32_t chunk) {
  const vec3 centre = local_point(carrier(in, chunk), blast->centre), away = blast_direction(in, blast->centre, chunk);
  if (in->ledger.breaking.contains[chunk]) rbl_chip_rim(in, chunk, scale(away, RIM_CHIP_SPEED));
  if (in->forces[chunk] >= HEART_FORCES * surface_of(in->bundle, chunk)->blast_force * in->settings.toughness &&
      length(sub(chunk_centre(in, chunk), centre)) <= least(HEART_SHARE * blast->radius, WIDEST_HEART))
    rbl_shatter(in, chunk, scale(away, HEART_CHIP_SPEED));
  else
    rbl_dent(in, chunk, centre, scale(away, -RIM_CHIP_SPEED));
}

static void take_blast(rubble_instance* in, const rubble_blast* blast) {
  const vec3 centre = blast->centre;
  uint32_t loudest = RUBBLE_NONE;
  for (uint32_t place = 0; place < chunk_count(in); ++place) {
    const uint32_t chunk = in->shared->tree.leaves[place].chunk;
    if (in->forces[chunk] > 0 && is_shielded(in, centre, chunk)) in->forces[chunk] = 0;
    const float force = in->forces[chunk];
    if (!(force > 0)) continue;
    rbl_apply_damage(in, chunk,
                     LITERAL(chunk_damage){share_taken(in, chunk, force), blast_direction(in, centre, chunk),
                                           force * CONTACT_SECONDS / chunk_mass(in, chunk),
                                           rbl_loudness(in, chunk, force), WAIT_NONE});
    if (loudest == RUBBLE_NONE || force > in->forces[loudest]) loudest = chunk;
  }
  if (loudest == RUBBLE_NONE) return;
  for (uint32_t chunk = 0; in->chips && chunk < chunk_count(in); ++chunk)
    if (in->forces[chunk] > 0) chip_in_blast(in, blast, chunk);
  rbl_sound(in, loudest, chunk_centre(in, loudest), rbl_loudness(in, loudest, in->forces[loudest]), 0);
  for (uint32_t id = 0; id < chunk_count(in); ++id)
    if (is_body(in, id)) blow_body(in, centre, id);
}

static int feels(const rubble_instance* in, const rubble_blast* blast) {
  /* Nearly all of a level's props are far away, and have one body. */
  if (!is_roused(in) && in->bodies.standing_count == 0 && in->shared->whole_count == 1) {
    const box bounds = scaled_box(in, in->shared->bounds);
    if (gap_to_box(bounds, local_point(body_named(in, in->shared->wholes[0]), blast->centre)) > blast->radius) return 0;
  }
  for (uint32_t chunk = 0; chunk < chunk_count(in); ++chunk)
    if (blast->force > 0 && gap_to_chunk(in, blast->centre, chunk) < blast->radius) return 1;
  return 0;
}

/* Returns 0 if there is no memory. */
static int rouse_within_reach(rubble_world* world, const rubble_blast* blast) {
  if (blast->instance) {
    rbl_enlist(blast->instance, ROSTER_FOUND);
  } else {
    rbl_find_near(world, grown(LITERAL(box){blast->centre, vec(0, 0, 0)}, blast->radius));
    FOR_ROSTER (in, world, ROSTER_LOOSE) rbl_enlist(in, ROSTER_FOUND);
  }
  for (rubble_instance* in = world->rosters[ROSTER_FOUND].first, *next; in; in = next) {
    next = in->rosters[ROSTER_FOUND].next;
    if (!feels(in, blast))
      rbl_delist(in, ROSTER_FOUND);
    else if (!rbl_rouse(in))
      return 0;
  }
  return 1;
}

rubble_result rubble_explode(rubble_world* world, const rubble_blast* blast) {
  if (!world || !blast || !is_vector(blast->centre) || !is_amount(blast->force) || !is_amount(blast->radius) ||
      (blast->instance && blast->instance->world != world))
    return RUBBLE_ERROR_ARGUMENT;
  const int is_ready = rbl_find_footings(world, 0) && rouse_within_reach(world, blast);
  if (is_ready) {
    FOR_ROSTER (in, world, ROSTER_FOUND) find_shields(in, blast);
    FOR_ROSTER (in, world, ROSTER_FOUND) take_blast(in, blast);
  }
  rbl_clear_roster(world, ROSTER_FOUND);
  rbl_commit(world);
  return is_ready ? RUBBLE_OK : RUBBLE_ERROR_OUT_OF_MEMORY;
}
