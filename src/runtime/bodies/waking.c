/* SPDX-License-Identifier: MIT
 * Wakes frozen debris when what it rests on goes. */
#include "../world/instance.h"

typedef enum loss { LOSS_OF_STATIC, LOSS_OF_STANDING, LOSS_OF_ALL } loss;

/* With no instance, `gone` is a thing of the game's. */
static int is_taken_away(support on, support gone, loss kind) {
  if (on.instance != gone.instance) return 0;
  if (!on.instance) return on.number == gone.number;
  const uint32_t chunk = (uint32_t)on.number;
  return kind == LOSS_OF_ALL ||
         (kind == LOSS_OF_STANDING ? stands(on.instance, chunk) : !is_static(on.instance, chunk));
}

/* `frozen` is in order of freezing, so one pass wakes nearly all of a heap. It also drops what is frozen no longer. */
static void wake_in(rubble_instance* in, support gone, loss kind) {
  index_set* frozen = &in->bodies.frozen;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < frozen->count; ++i) {
    const uint32_t id = frozen->items[i];
    const body_state* body = body_named(in, id);
    for (uint32_t k = 0; body->flags & BODY_FROZEN && k < body->support_count; ++k)
      if (is_taken_away(body->supports[k], gone, kind)) rbl_wake(in, id);
    if (body->flags & BODY_FROZEN)
      frozen->items[kept++] = id;
    else
      frozen->contains[id] = 0;
  }
  frozen->count = kept;
}

static void wake_what_lay_on(rubble_instance* in, loss kind) {
  const support gone = {in, 0};
  wake_in(in, gone, kind);
  if (!in->bodies.has_guests) return;
  FOR_ROSTER (guest, in->world, ROSTER_LOOSE) {
    if (guest != in) wake_in(guest, gone, kind);
  }
}

void rbl_wake_unsupported(rubble_instance* in) {
  while (in->bodies.has_lost_support) {
    in->bodies.has_lost_support = 0;
    wake_what_lay_on(in, LOSS_OF_STATIC);
  }
}

void rbl_evict(rubble_instance* in, int on_debris) {
  wake_what_lay_on(in, on_debris ? LOSS_OF_ALL : LOSS_OF_STANDING);
  if (!on_debris) return;
  in->bodies.has_guests = 0;
  rbl_shake_chips(in->world, in->bounds);
}

rubble_result rubble_wake(rubble_world* world, uint64_t other) {
  if (!world) return RUBBLE_ERROR_ARGUMENT;
  FOR_ROSTER (in, world, ROSTER_LOOSE) wake_in(in, LITERAL(support){NULL, other}, LOSS_OF_ALL);
  rbl_wake_chips(world, other);
  rbl_commit(world);
  return RUBBLE_OK;
}
