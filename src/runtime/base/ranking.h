/* SPDX-License-Identifier: MIT
 * Takes chunks in order of a key, the least first. */
#ifndef RUBBLE_RANKING_H
#define RUBBLE_RANKING_H

#include "dialect.h"
#include "rubble/runtime.h"

typedef struct ranked_chunk {
  rubble_instance* instance;
  uint32_t chunk;
  float key;
} ranked_chunk;

/* Chunks that have been taken stay in the rows past `count`, the latest first. */
typedef struct ranking {
  ranked_chunk* rows;
  uint32_t count, capacity;
} ranking;

void rbl_rank(ranking* queue, rubble_instance* instance, uint32_t chunk, float key);
ranked_chunk rbl_take_nearest(ranking* queue);

#endif
