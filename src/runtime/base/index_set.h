/* SPDX-License-Identifier: MIT */
#ifndef RUBBLE_INDEX_SET_H
#define RUBBLE_INDEX_SET_H

#include "dialect.h"
#include "memory.h"

/* Indices, each at most once, so that a list as long as its table cannot overflow. */
typedef struct index_set {
  uint32_t* items;
  uint8_t* contains;
  uint32_t count;
} index_set;

static inline void take_set(layout* block, index_set* set, uint32_t count) {
  set->items = TAKE(block, count, uint32_t);
  set->contains = TAKE(block, count, uint8_t);
}

static inline void set_add(index_set* set, uint32_t index) {
  RBL_ASSERT(set->items);
  if (set->contains[index]) return;
  set->contains[index] = 1;
  set->items[set->count++] = index;
}

static inline uint32_t set_pop(index_set* set) {
  RBL_ASSERT(set->count > 0);
  const uint32_t index = set->items[--set->count];
  set->contains[index] = 0;
  return index;
}

static inline void set_clear(index_set* set) {
  while (set->count > 0) set_pop(set);
}

/* The last item takes its place, so a loop that removes runs backwards. */
static inline void set_remove_at(index_set* set, uint32_t position) {
  set->contains[set->items[position]] = 0;
  set->items[position] = set->items[--set->count];
}

#endif
