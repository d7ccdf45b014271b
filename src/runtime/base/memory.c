/* SPDX-License-Identifier: MIT
 * Each block starts with its size, which the game's allocator is told again when the block is released. */
#include "memory.h"

#include <stdlib.h>
#include <string.h>

void* rbl_allocate(heap* memory, uint64_t size) {
  if (size > SIZE_MAX / 2) return NULL;
  const size_t whole = (size_t)size + sizeof(uint64_t);
  const rubble_allocator* from = &memory->allocator;
  uint64_t* block = (uint64_t*)(from->allocate ? from->allocate(from->user, whole) : malloc(whole));
  if (!block) return NULL;
  memset(block, 0, whole);
  block[0] = whole;
  memory->used += whole;
  return block + 1;
}

size_t rbl_block_size(const void* block) { return block ? (size_t)((const uint64_t*)block)[-1] : 0; }

void rbl_release(heap* memory, void* block) {
  if (!block) return;
  const rubble_allocator to = memory->allocator;
  const size_t whole = rbl_block_size(block);
  memory->used -= whole;
  if (to.release)
    to.release(to.user, (uint64_t*)block - 1, whole);
  else
    free((uint64_t*)block - 1);
}
