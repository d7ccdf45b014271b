/* SPDX-License-Identifier: MIT
 * Puts bodies where another peer has them. The news may come before the breaks that make the body, so it is kept until
 * a body of that name has that many chunks. */
#include "state.h"

/* A moving body is left alone while it is within this of the owner's, plus what it covers in LAG_SECONDS. */
#define DRIFT_METRES 0.05f
#define LAG_SECONDS 0.3f

static int has_drifted(const body_state* body, const rubble_motion* target) {
  const quat turn = product(inverse(body->motion.pose.rotation), target->pose.rotation);
  const float drift =
      length(sub(target->pose.position, body->motion.pose.position)) + length(vec_of(turn.v)) * body->size;
  const float speed = most(length(target->velocity), length(body->motion.velocity)) + length(target->spin) * body->size;
  return drift > DRIFT_METRES + LAG_SECONDS * speed;
}

static void put_in_place(rubble_instance* in, uint32_t id, const placement* place) {
  body_state* body = &in->bodies[id];
  const rubble_motion motion = rbl_world_motion(&in->standing, place->motion);
  const int was_pinned = (body->flags & BODY_PINNED) != 0, pins = place->rests && in->has_options;
  const int is_rough = !place->is_exact && body->flags & BODY_ANNOUNCED && pins == was_pinned;
  if (is_rough &&
      (pins ? length(sub(motion.pose.position, body->motion.pose.position)) == 0 : !has_drifted(body, &motion)))
    return;

  rbl_wake(in, id);
  if (pins) rbl_wake_unsupported(in); /* what lies on it, before it is static again */
  body->motion = motion;
  body->flags &= ~(uint32_t)BODY_JOLTED;
  body->impulse = body->angular_impulse = vec(0, 0, 0);
  if (pins) {
    body->support_count = 0;
    body->flags |= BODY_PINNED;
    rbl_freeze(in, id);
  } else if (body->flags & BODY_ANNOUNCED && in->has_options) {
    set_add(&in->moved, id);
  } else if (body->flags & BODY_ANNOUNCED) {
    /* The game knows no RUBBLE_EVENT_MOVE, so it gets the body anew. */
    body->flags = (body->flags & (BODY_ALIVE | BODY_WHOLE | BODY_AWAITED | BODY_BROKEN_OFF)) | BODY_SILENT;
    set_add(&in->removed, id);
    set_add(&in->added, id);
  }
}

void rbl_show_placements(rubble_instance* in) {
  if (in->placing.count == 0) return;
  for (uint32_t i = in->placing.count; i-- > 0;) {
    const uint32_t id = in->placing.items[i];
    const uint32_t count = in->links[id].body == id ? in->bodies[id].chunk_count : UINT32_MAX;
    if (count == in->placements[id].chunk_count) put_in_place(in, id, &in->placements[id]);
    /* Bodies only get smaller. */
    if (count <= in->placements[id].chunk_count || in->links[id].body == RUBBLE_NONE) set_remove_at(&in->placing, i);
  }
  rbl_wake_unsupported(in);
}
