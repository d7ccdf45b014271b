/* SPDX-License-Identifier: MIT
 * Puts bodies where another peer has them. The news may come before the breaks that make the body, so it is kept until
 * a body of that name has that many chunks. */
#include "../world/instance.h"

/* A moving body is left alone while it is within this of the owner's, plus what it covers in LAG_SECONDS. */
#define DRIFT_METRES 0.05f
#define LAG_SECONDS 0.3f
#define SAME_PLACE 0.002f /* metres and radians: more than a message rounds away */

void rbl_send_placement(rubble_instance* in, uint32_t id) {
  if (in->world->settings.peer_count == 1 || !is_owner(in->world) || !is_cover(in, body_named(in, id))) return;
  set_add(&in->outbox.placements, id);
  rbl_enlist(in, ROSTER_SENDING);
}

static int has_drifted(const body_state* body, const rubble_motion* target) {
  const quat turn = product(inverse(body->motion.pose.rotation), target->pose.rotation);
  const float drift =
      length(sub(target->pose.position, body->motion.pose.position)) + length(vec_of(turn.v)) * body->size;
  const float speed = most(length(target->velocity), length(body->motion.velocity)) + length(target->spin) * body->size;
  return drift > DRIFT_METRES + LAG_SECONDS * speed;
}

int rbl_lies_at(const body_state* body, rubble_pose pose) {
  const rubble_pose change = inner_pose(body->motion.pose, pose);
  return length(change.position) + length(vec_of(change.rotation.v)) <= SAME_PLACE;
}

static void put_in_place(rubble_instance* in, uint32_t id, const placement* place) {
  body_state* body = body_named(in, id);
  const rubble_motion motion = rbl_world_motion(&in->bodies.standing, place->motion);
  const int was_pinned = (body->flags & BODY_PINNED) != 0, pins = place->rests && !(body->flags & BODY_PROP);
  const int is_rough = !place->is_exact && body->flags & BODY_ANNOUNCED && pins == was_pinned;
  if (is_rough && (pins ? rbl_lies_at(body, motion.pose) : !has_drifted(body, &motion))) return;

  rbl_wake(in, id);
  if (pins) rbl_wake_unsupported(in); /* what lies on it, before it is static again */
  body->motion = motion;
  body->flags &= ~(uint32_t)BODY_JOLTED;
  body->impulse = body->angular_impulse = vec(0, 0, 0);
  if (pins) {
    body->support_count = 0;
    body->flags |= BODY_PINNED;
    rbl_freeze(in, id);
  } else if (body->flags & BODY_ANNOUNCED) {
    set_add(&in->events.moved, id);
  }
}

void rbl_show_placements(rubble_instance* in) {
  for (uint32_t i = in->inbox.placing.count; i-- > 0;) {
    const uint32_t id = in->inbox.placing.items[i];
    const uint32_t count = body_of(in, id) == id ? body_named(in, id)->chunk_count : UINT32_MAX;
    if (count == in->inbox.placements[id].chunk_count) put_in_place(in, id, &in->inbox.placements[id]);
    /* Bodies only get smaller. */
    if (count <= in->inbox.placements[id].chunk_count || body_of(in, id) == RUBBLE_NONE)
      set_remove_at(&in->inbox.placing, i);
  }
}
