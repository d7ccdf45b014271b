/* SPDX-License-Identifier: MIT */
#include "wire.h"

#include <string.h>

#define MESSAGE_MAGIC 0x6252u /* "Rb" */

void rbl_put_fixed(writer* out, uint64_t value, int size) {
  for (int i = 0; i < size; ++i, ++out->size)
    if (out->size < out->capacity) out->bytes[out->size] = (uint8_t)(value >> 8 * i);
}

void rbl_put_varint(writer* out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) rbl_put_fixed(out, value | 0x80, 1);
  rbl_put_fixed(out, value, 1);
}

void rbl_put_vector(writer* out, vec3 value) {
  if (!is_vector(value)) value = vec(0, 0, 0); /* a reader would refuse the whole message */
  for (int axis = 0; axis < 3; ++axis) {
    uint32_t bits;
    memcpy(&bits, &value.v[axis], sizeof bits);
    rbl_put_fixed(out, bits, 4);
  }
}

void rbl_put_rounded(writer* out, float value, float steps) {
  rbl_put_fixed(out, (uint16_t)(int32_t)roundf(clamp(value * steps, -32767, 32767)), 2);
}

static uint32_t fail(reader* from) {
  from->failed = 1;
  from->left = 0;
  return 0;
}

uint64_t rbl_get_fixed(reader* from, int size) {
  if (from->left < (size_t)size) return fail(from);
  uint64_t value = 0;
  for (int i = 0; i < size; ++i) value |= (uint64_t)from->bytes[i] << 8 * i;
  from->bytes += size;
  from->left -= (size_t)size;
  return value;
}

static uint64_t get_varint(reader* from) {
  uint64_t value = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const uint64_t byte = rbl_get_fixed(from, 1);
    value |= (byte & 0x7f) << shift;
    if (byte < 0x80) return value;
  }
  return fail(from);
}

uint32_t rbl_get_index(reader* from, uint64_t limit) {
  const uint64_t value = get_varint(from);
  return value < limit ? (uint32_t)value : fail(from);
}

vec3 rbl_get_vector(reader* from) {
  vec3 value;
  for (int axis = 0; axis < 3; ++axis) {
    const uint32_t bits = (uint32_t)rbl_get_fixed(from, 4);
    memcpy(&value.v[axis], &bits, sizeof bits);
  }
  if (is_vector(value)) return value;
  fail(from);
  return vec(0, 0, 0);
}

float rbl_get_rounded(reader* from, float steps) {
  const int32_t bits = (int32_t)rbl_get_fixed(from, 2);
  return (float)(bits < 0x8000 ? bits : bits - 0x10000) / steps;
}

static uint32_t fnv1a(const uint8_t* bytes, size_t size) {
  uint32_t hash = 0x811c9dc5u;
  for (size_t i = 0; i < size; ++i) hash = (hash ^ bytes[i]) * 0x01000193u;
  return hash;
}

void rbl_begin_message(writer* out, const rubble_instance* in, rubble_message_type type) {
  rbl_put_fixed(out, MESSAGE_MAGIC, 2);
  rbl_put_fixed(out, RUBBLE_MESSAGE_VERSION, 1);
  rbl_put_fixed(out, type, 1);
  rbl_put_fixed(out, in->bundle->model->layout_hash, 8);
  rbl_put_varint(out, in->settings.id);
  rbl_put_varint(out, in->world->settings.peer);
  rbl_put_varint(out, in->ledger.epoch);
}

rubble_result rbl_end_message(writer* out, size_t* size) {
  *size = out->size + CHECKSUM_BYTES;
  if (*size > out->capacity) return RUBBLE_ERROR_TOO_SMALL;
  rbl_put_fixed(out, fnv1a(out->bytes, out->size), CHECKSUM_BYTES);
  return RUBBLE_OK;
}

rubble_result rbl_open_message(envelope* message, const void* bytes, size_t size) {
  if (!bytes && size > 0) return RUBBLE_ERROR_ARGUMENT;
  if (size < 4 + CHECKSUM_BYTES) return RUBBLE_ERROR_TRUNCATED;
  const size_t checked = size - CHECKSUM_BYTES;
  reader from = {(const uint8_t*)bytes, checked, 0}, trailer = {(const uint8_t*)bytes + checked, CHECKSUM_BYTES, 0};
  if (rbl_get_fixed(&from, 2) != MESSAGE_MAGIC) return RUBBLE_ERROR_CORRUPT;
  const uint64_t version = rbl_get_fixed(&from, 1);
  if (version > RUBBLE_MESSAGE_VERSION) return RUBBLE_ERROR_NEWER_VERSION;
  if (rbl_get_fixed(&trailer, CHECKSUM_BYTES) != fnv1a((const uint8_t*)bytes, checked)) return RUBBLE_ERROR_CHECKSUM;
  message->header.type = (rubble_message_type)rbl_get_index(&from, RUBBLE_MESSAGE_SNAPSHOT + 1);
  message->layout_hash = rbl_get_fixed(&from, 8);
  message->header.instance = get_varint(&from);
  message->header.sender = rbl_get_index(&from, MOST_PEERS);
  message->epoch = rbl_get_index(&from, ANY_INDEX);
  message->version = (uint32_t)version;
  message->payload = from;
  return from.failed || version == 0 ? RUBBLE_ERROR_CORRUPT : RUBBLE_OK;
}
