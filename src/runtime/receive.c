/* SPDX-License-Identifier: MIT
 * Decides whether a message is for this instance and this life of it. */
#include "wire.h"

rubble_result rubble_read_header(const void* bytes, size_t size, rubble_message_header* header) {
  if (!header) return RUBBLE_ERROR_ARGUMENT;
  envelope message;
  const rubble_result result = rbl_open_message(&message, bytes, size);
  if (result == RUBBLE_OK) *header = message.header;
  return result;
}

static rubble_result open_for(const rubble_instance* in, envelope* message, const void* bytes, size_t size) {
  if (!in) return RUBBLE_ERROR_ARGUMENT;
  const rubble_result result = rbl_open_message(message, bytes, size);
  if (result != RUBBLE_OK) return result;
  return message->layout_hash == in->bundle.model->layout_hash ? RUBBLE_OK : RUBBLE_ERROR_OTHER_LAYOUT;
}

static rubble_result read_payload(rubble_instance* in, const envelope* message, float delay, pass mode) {
  return message->header.type == RUBBLE_MESSAGE_DAMAGE ? rbl_read_damage(in, message, delay, mode)
                                                       : rbl_read_state(in, message, 0, mode);
}

static void begin_epoch(rubble_instance* in, uint32_t epoch) {
  in->epoch = epoch;
  in->reset_is_unsent = 0;
  rbl_clear_ledger(in);
  rbl_respawn(in);
}

/* A ledger only grows, so to take damage back takes a new epoch, which starts with a snapshot of what is kept. */
static uint32_t epoch_after(const rubble_instance* in, const envelope* message) {
  return (is_after(message->epoch, in->epoch) ? message->epoch : in->epoch) + 1;
}

static rubble_result check_message(rubble_instance* in, envelope* message, const void* bytes, size_t size) {
  const rubble_result result = open_for(in, message, bytes, size);
  if (result != RUBBLE_OK) return result;
  if (message->header.instance != in->settings.id) return RUBBLE_ERROR_OTHER_INSTANCE;
  if (message->header.sender >= in->settings.peer_count) return RUBBLE_ERROR_OUT_OF_RANGE;
  return read_payload(in, message, 0, PASS_CHECK);
}

rubble_result rubble_receive(rubble_instance* in, const void* bytes, size_t size, float delay) {
  if (!is_amount(delay)) return RUBBLE_ERROR_ARGUMENT;
  envelope message;
  const rubble_result result = check_message(in, &message, bytes, size);
  if (result != RUBBLE_OK) return result;

  if (is_after(message.epoch, in->epoch)) begin_epoch(in, message.epoch);
  if (message.epoch == in->epoch) {
    read_payload(in, &message, delay, PASS_APPLY);
    rbl_show_placements(in);
    rbl_show_discards(in);
  } else if (message.header.type == RUBBLE_MESSAGE_CORRECTION) {
    in->reset_is_unsent = 1; /* its sender may never have heard. Its next correction shows what else it lacks */
  }
  return RUBBLE_OK;
}

rubble_result rubble_preview(rubble_instance* in, const void* bytes, size_t size, rubble_claim* claim) {
  if (!HAS_SIZE(claim)) return RUBBLE_ERROR_ARGUMENT;
  envelope message;
  const rubble_result result = check_message(in, &message, bytes, size);
  if (result != RUBBLE_OK) return result;
  *claim = LITERAL(rubble_claim){.size = claim->size, .resets = is_after(message.epoch, in->epoch)};
  message.claim = claim;
  if (claim->resets || message.epoch == in->epoch) read_payload(in, &message, 0, PASS_CHECK);
  set_clear(&in->walked);
  return RUBBLE_OK;
}

rubble_result rubble_refuse(rubble_instance* in, const void* bytes, size_t size) {
  envelope message;
  const rubble_result result = check_message(in, &message, bytes, size);
  if (result != RUBBLE_OK || is_after(in->epoch, message.epoch)) return result;
  in->epoch = epoch_after(in, &message);
  send_state(in, RUBBLE_MESSAGE_SNAPSHOT, 0, in->bundle.chunks.count);
  return RUBBLE_OK;
}

static int has_history(const rubble_instance* in) {
  for (uint32_t chunk = 0; chunk < in->bundle.chunks.count; ++chunk)
    if (in->links[chunk].flags != 0 || health_left(in, chunk) < 1) return 1;
  for (uint32_t bond = 0; bond < in->bundle.bonds.count; ++bond)
    if (in->bond_flags[bond] != 0) return 1;
  return 0;
}

rubble_result rubble_load(rubble_instance* in, const void* bytes, size_t size) {
  envelope message;
  rubble_result result = open_for(in, &message, bytes, size);
  if (result != RUBBLE_OK) return result;
  if (message.header.type != RUBBLE_MESSAGE_SNAPSHOT) return RUBBLE_ERROR_ARGUMENT;
  result = rbl_read_state(in, &message, 1, PASS_CHECK);
  if (result != RUBBLE_OK) return result;

  /* Peers that each load the same game as they start take nothing back, and must not reset each other. */
  const int has_peers = in->settings.peer_count > 1;
  const int takes_back = has_peers && (is_after(in->epoch, message.epoch) || has_history(in));
  begin_epoch(in, takes_back ? epoch_after(in, &message) : message.epoch);
  rbl_read_state(in, &message, 1, PASS_APPLY);
  rbl_show_discards(in);
  if (has_peers) send_state(in, RUBBLE_MESSAGE_SNAPSHOT, 0, in->bundle.chunks.count);
  return RUBBLE_OK;
}
