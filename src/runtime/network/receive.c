/* SPDX-License-Identifier: MIT
 * Finds the instance that a message is for, and whether it is for this life of it. */
#include <string.h>

#include "wire.h"

rubble_result rubble_read_header(const void* bytes, size_t size, rubble_message_header* header) {
  if (!header) return RUBBLE_ERROR_ARGUMENT;
  envelope message;
  const rubble_result result = rbl_open_message(&message, bytes, size);
  if (result == RUBBLE_OK) *header = message.header;
  return result;
}

static rubble_result read_payload(rubble_instance* in, envelope* message, float delay, int is_saved_game, pass mode) {
  memset(message->notes, 0, sizeof(uint32_t) * chunk_count(in));
  return message->header.type == RUBBLE_MESSAGE_DAMAGE ? rbl_read_damage(in, message, delay, mode)
                                                       : rbl_read_state(in, message, is_saved_game, mode);
}

static rubble_result check_for(rubble_instance* in, envelope* message, int is_saved_game) {
  if (message->layout_hash != in->bundle->model->layout_hash) return RUBBLE_ERROR_OTHER_LAYOUT;
  if (is_saved_game && message->header.type != RUBBLE_MESSAGE_SNAPSHOT) return RUBBLE_ERROR_ARGUMENT;
  if (!is_saved_game && message->header.sender >= in->world->settings.peer_count) return RUBBLE_ERROR_OUT_OF_RANGE;
  if (!rbl_find_footings(in->world, 0)) return RUBBLE_ERROR_OUT_OF_MEMORY;
  message->notes = (uint32_t*)rbl_buffer(in->world, sizeof(uint32_t) * (uint64_t)chunk_count(in));
  if (!message->notes) return RUBBLE_ERROR_OUT_OF_MEMORY;
  message->claim = LITERAL(rubble_claim){.instance = in, .resets = is_after(message->epoch, in->ledger.epoch)};
  message->has_content = message->is_founded = message->lacks_memory = 0;
  message->own_latest = in->outbox.latest;
  const rubble_result result = read_payload(in, message, 0, is_saved_game, PASS_CHECK);
  return message->lacks_memory ? RUBBLE_ERROR_OUT_OF_MEMORY : result;
}

/* The instance is then in the message's claim. */
static rubble_result route(rubble_world* world, envelope* message, const void* bytes, size_t size) {
  if (!world) return RUBBLE_ERROR_ARGUMENT;
  const rubble_result result = rbl_open_message(message, bytes, size);
  if (result != RUBBLE_OK) return result;
  const table_entry* entry = rbl_look_up(&world->ids, message->header.instance, NULL);
  return entry ? check_for((rubble_instance*)entry->owner, message, 0) : RUBBLE_ERROR_OTHER_INSTANCE;
}

static int is_current(const envelope* message) {
  return message->claim.resets || message->epoch == message->claim.instance->ledger.epoch;
}

static void begin_epoch(rubble_instance* in, uint32_t epoch) {
  in->ledger.epoch = epoch;
  in->outbox.has_reset = 0;
  rbl_clear_ledger(in);
  rbl_respawn(in);
}

/* A ledger only grows, so to take damage back takes a new epoch, which starts with a snapshot of what is kept. */
static uint32_t epoch_after(const rubble_instance* in, const envelope* message) {
  return (is_after(message->epoch, in->ledger.epoch) ? message->epoch : in->ledger.epoch) + 1;
}

/* An instance stays untouched if all that it is told is that it is. */
static void apply(rubble_instance* in, envelope* message, float delay, int is_saved_game) {
  in->outbox.latest = message->own_latest;
  if (is_roused(in)) read_payload(in, message, delay, is_saved_game, PASS_APPLY);
  rbl_enlist(in, ROSTER_CHANGED);
}

rubble_result rubble_receive(rubble_world* world, const void* bytes, size_t size, float delay) {
  if (!is_amount(delay)) return RUBBLE_ERROR_ARGUMENT;
  envelope message;
  const rubble_result result = route(world, &message, bytes, size);
  if (result != RUBBLE_OK) return result;
  rubble_instance* in = message.claim.instance;
  if (is_current(&message) && message.has_content && !rbl_rouse(in)) return RUBBLE_ERROR_OUT_OF_MEMORY;

  if (message.claim.resets) {
    begin_epoch(in, message.epoch);
    rbl_place_afresh(in, 1);
  }
  if (is_current(&message)) {
    apply(in, &message, delay, 0);
  } else if (message.header.type == RUBBLE_MESSAGE_CORRECTION) {
    in->outbox.has_reset = 1; /* its sender may never have heard. Its next correction shows what else it lacks */
    rbl_enlist(in, ROSTER_SENDING);
  }
  rbl_commit(world);
  return RUBBLE_OK;
}

rubble_result rubble_preview(rubble_world* world, const void* bytes, size_t size, rubble_claim* claim) {
  if (!claim) return RUBBLE_ERROR_ARGUMENT;
  envelope message;
  const rubble_result result = route(world, &message, bytes, size);
  if (result != RUBBLE_OK) return result;
  *claim = is_current(&message) ? message.claim : LITERAL(rubble_claim){.instance = message.claim.instance};
  return RUBBLE_OK;
}

rubble_result rubble_refuse(rubble_world* world, const void* bytes, size_t size) {
  envelope message;
  const rubble_result result = route(world, &message, bytes, size);
  if (result != RUBBLE_OK || !is_current(&message)) return result;
  rubble_instance* in = message.claim.instance;
  in->ledger.epoch = epoch_after(in, &message);
  send_state(in, RUBBLE_MESSAGE_SNAPSHOT, 0, chunk_count(in));
  return RUBBLE_OK;
}

static int has_history(const rubble_instance* in) {
  for (uint32_t chunk = 0; chunk < chunk_count(in); ++chunk)
    if (in->ledger.chunks[chunk] != 0 || health_left(in, chunk) < 1 || is_chipped(in, chunk)) return 1;
  for (uint32_t bond = 0; bond < in->bundle->bonds.count; ++bond)
    if (in->ledger.bonds[bond] != 0) return 1;
  return 0;
}

rubble_result rubble_load(rubble_instance* in, const void* bytes, size_t size) {
  if (!in) return RUBBLE_ERROR_ARGUMENT;
  envelope message;
  rubble_result result = rbl_open_message(&message, bytes, size);
  if (result == RUBBLE_OK) result = check_for(in, &message, 1);
  if (result != RUBBLE_OK) return result;
  if (message.has_content && !rbl_rouse(in)) return RUBBLE_ERROR_OUT_OF_MEMORY;

  /* Peers that each load the same game as they start take nothing back, and must not reset each other. */
  const int has_peers = in->world->settings.peer_count > 1;
  const int takes_back = has_peers && (is_after(in->ledger.epoch, message.epoch) || has_history(in));
  begin_epoch(in, takes_back ? epoch_after(in, &message) : message.epoch);
  rbl_load_footing(in, message.is_founded);
  apply(in, &message, 0, 1);
  rbl_doubt(in);
  if (has_peers) send_state(in, RUBBLE_MESSAGE_SNAPSHOT, 0, chunk_count(in));
  rbl_commit(in->world);
  return RUBBLE_OK;
}
