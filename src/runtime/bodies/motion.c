/* SPDX-License-Identifier: MIT
 * Follows what the engine does with loose bodies. */
#include "../world/instance.h"

#define LINGER_METRES 0.03f
/* Some engines rock a small chunk so that it creeps along for ever. Once it is this old, that is lingering too. */
#define CREEP_AGE_SECONDS 5.0
#define CREEP_METRES 0.15f
#define PLACEMENT_SECONDS 0.2 /* between the owner's reports of a moving body */

/* By a point off its centre, so that turning counts too. */
static void notice_lingering(body_state* body, double now) {
  const vec3 mark = outer_point(body->motion.pose, scale(vec(0.3f, 0.4f, 0.2f), body->size));
  const int may_creep = body->chunk_count == 1 && now - body->loose_since >= CREEP_AGE_SECONDS;
  if (length(sub(mark, body->lingering_at)) <= (may_creep ? CREEP_METRES : LINGER_METRES)) return;
  body->lingering_at = mark;
  body->lingering_since = now;
  body->flags &= ~(uint32_t)BODY_BEARS_ITSELF;
}

static void notice_travel(rubble_instance* in, uint32_t id, body_state* body) {
  if (!is_roused(in)) return;
  in->bodies.moved_at = in->world->step;
  rbl_enlist(in, ROSTER_AWAKE);
  if (in->world->time < body->placement_due) return;
  body->placement_due = in->world->time + PLACEMENT_SECONDS;
  rbl_send_placement(in, id);
}

rubble_result rubble_move(rubble_instance* in, uint32_t id, const rubble_motion* motion) {
  if (!in || !is_motion(motion)) return RUBBLE_ERROR_ARGUMENT;
  body_state* body = rbl_announced_body(in, id);
  if (!body) return RUBBLE_ERROR_OUT_OF_RANGE;
  if (body->flags & BODY_FROZEN || in->events.moved.contains[id]) return RUBBLE_OK;
  if (rbl_may_break_up(body, motion) && !rbl_rouse(in)) return RUBBLE_ERROR_OUT_OF_MEMORY;
  body = body_named(in, id);

  const pace before = {body->motion.velocity, body->motion.spin};
  const vec3 came_from = body->motion.pose.position, path = sub(motion->pose.position, came_from);
  if (dot(path, path) > 0) notice_travel(in, id, body);
  body->motion = *motion;
  body->motion.pose.rotation = normalised(motion->pose.rotation);
  const rubble_hints* hints = &chunk_row(in->bundle, id)->hints;
  if (length(motion->velocity) > hints->sleep_speed || length(motion->spin) > hints->sleep_spin)
    body->still_since = in->world->time;
  notice_lingering(body, in->world->time);
  if (body->flags & BODY_AWAITED) {
    rbl_end_arrival_waits(in, id, came_from);
    rbl_enlist(in, ROSTER_CHANGED);
    rbl_commit(in->world);
  }
  if (body->flags & BODY_ANNOUNCED) rbl_notice_landing(in, id, before);
  rbl_commit(in->world);
  return RUBBLE_OK;
}
