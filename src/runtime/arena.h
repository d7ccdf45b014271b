/* SPDX-License-Identifier: MIT
 * Lays tables out in the caller's memory. */
#ifndef RUBBLE_ARENA_H
#define RUBBLE_ARENA_H

#include "rubble/bundle.h"

/* With a null `base` it only measures. */
typedef struct arena {
  uint8_t* base;
  uint64_t used;
} arena;

static inline void* take(arena* memory, uint64_t count, size_t row_size) {
  void* rows = memory->base ? memory->base + memory->used : NULL;
  memory->used += (count * row_size + 7) / 8 * 8;
  return rows;
}

#define TAKE(memory, count, type) ((type*)take(memory, count, sizeof(type)))

/* 0 if it is more than the machine can address. */
static inline size_t arena_size(arena memory) { return memory.used == (size_t)memory.used ? (size_t)memory.used : 0; }

static inline rubble_result check_memory(const void* memory, size_t size, size_t needed) {
  if (!memory || needed == 0) return RUBBLE_ERROR_ARGUMENT;
  if ((uintptr_t)memory % 8 != 0) return RUBBLE_ERROR_ALIGNMENT;
  return size < needed ? RUBBLE_ERROR_TOO_SMALL : RUBBLE_OK;
}

#endif
