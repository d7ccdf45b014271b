/* SPDX-License-Identifier: MIT
 * Follows what the engine does with loose bodies. */
#include "state.h"

#define LINGER_METRES 0.03f
#define PLACEMENT_SECONDS 0.2 /* between the owner's reports of a moving body */

/* By a point off its centre, so that turning counts too. */
static void notice_lingering(const rubble_instance* in, body_state* body) {
  const vec3 mark = add(body->motion.pose.position, world_direction(body, scale(vec(0.3f, 0.4f, 0.2f), body->size)));
  if (length(sub(mark, body->lingering_at)) <= LINGER_METRES) return;
  body->lingering_at = mark;
  body->lingering_since = in->time;
  body->flags &= ~(uint32_t)BODY_BEARS_ITSELF;
}

rubble_result rubble_move(rubble_instance* in, uint32_t id, const rubble_motion* motion) {
  if (!in || !motion || !is_vector(motion->pose.position) || !is_rotation(motion->pose.rotation) ||
      !is_vector(motion->velocity) || !is_vector(motion->spin))
    return RUBBLE_ERROR_ARGUMENT;
  body_state* body = rbl_announced_body(in, id);
  if (!body) return RUBBLE_ERROR_OUT_OF_RANGE;
  if (body->flags & BODY_FROZEN || in->moved.contains[id]) return RUBBLE_OK;

  const pace before = {body->motion.velocity, body->motion.spin};
  const vec3 came_from = body->motion.pose.position, path = sub(motion->pose.position, came_from);
  if (dot(path, path) > 0) {
    if (in->step - body->moved_at > 1) body->moving_since = in->step;
    body->moved_at = in->moved_at = in->step;
    if (in->time >= body->placement_due) {
      body->placement_due = in->time + PLACEMENT_SECONDS;
      rbl_send_placement(in, id);
    }
  }
  body->motion = *motion;
  body->motion.pose.rotation = normalised(motion->pose.rotation);
  const rubble_hints* hints = &chunk_row(in, id)->hints;
  if (length(motion->velocity) > hints->sleep_speed || length(motion->spin) > hints->sleep_spin)
    body->still_since = in->time;
  if (in->has_options) notice_lingering(in, body);
  if (body->flags & BODY_AWAITED) {
    rbl_end_arrival_waits(in, id, came_from);
    rbl_break(in);
  }
  if (body->flags & BODY_ANNOUNCED) rbl_notice_landing(in, id, before);
  return RUBBLE_OK;
}

static int rests_on_standing(const rubble_instance* in, const body_state* body) {
  for (uint32_t i = 0; i < body->support_count; ++i)
    if (!(body->foreign_supports >> i & 1) && in->links[body->supports[i]].body == RUBBLE_STANDING) return 1;
  return 0;
}

rubble_result rubble_place(rubble_instance* in, const rubble_pose* pose) {
  if (!in || !pose || !is_vector(pose->position) || !is_rotation(pose->rotation)) return RUBBLE_ERROR_ARGUMENT;
  const body_state before = in->standing;
  in->standing.motion.pose = LITERAL(rubble_pose){pose->position, normalised(pose->rotation)};
  for (uint32_t i = 0; i < in->added.count; ++i) {
    body_state* body = &in->bodies[in->added.items[i]];
    body->motion = rbl_world_motion(&in->standing, rbl_model_motion(&before, body->motion));
  }
  for (uint32_t i = 0; i < in->frozen.count; ++i)
    if (rests_on_standing(in, &in->bodies[in->frozen.items[i]])) rbl_wake(in, in->frozen.items[i]);
  rbl_wake_unsupported(in);
  return RUBBLE_OK;
}
