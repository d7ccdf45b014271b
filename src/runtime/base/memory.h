/* SPDX-License-Identifier: MIT
 * Gets blocks from the game's allocator, and lays tables out in them. */
#ifndef RUBBLE_MEMORY_H
#define RUBBLE_MEMORY_H

#include "rubble/runtime.h"

typedef struct heap {
  rubble_allocator allocator;
  size_t used;
} heap;

/* Zeroed, or null. A block remembers its size. */
void* rbl_allocate(heap* memory, uint64_t size);
/* `block` may be null, and may hold `memory` itself. */
void rbl_release(heap* memory, void* block);
size_t rbl_block_size(const void* block);

/* Tables are laid out twice: with a null `base` to measure them, and then in a block of that size. */
typedef struct layout {
  uint8_t* base;
  uint64_t used;
} layout;

static inline void* take(layout* block, uint64_t count, size_t row_size) {
  void* rows = block->base ? block->base + block->used : NULL;
  block->used += (count * row_size + 7) / 8 * 8;
  return rows;
}

#define TAKE(block, count, type) ((type*)take(block, count, sizeof(type)))

/* Readies a measured layout for its second pass. Returns its block, or null. */
static inline void* allocate_layout(heap* memory, layout* block) {
  block->base = (uint8_t*)rbl_allocate(memory, block->used);
  block->used = 0;
  return block->base;
}

#endif
