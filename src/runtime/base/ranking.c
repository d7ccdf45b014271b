/* SPDX-License-Identifier: MIT
 * A binary heap: most hits spend themselves on the first few chunks. */
#include "ranking.h"

void rbl_rank(ranking* queue, rubble_instance* instance, uint32_t chunk, float key) {
  RBL_ASSERT(queue->count < queue->capacity);
  uint32_t at = queue->count++;
  for (; at > 0 && key < queue->rows[(at - 1) / 2].key; at = (at - 1) / 2) queue->rows[at] = queue->rows[(at - 1) / 2];
  queue->rows[at] = LITERAL(ranked_chunk){instance, chunk, key};
}

ranked_chunk rbl_take_nearest(ranking* queue) {
  RBL_ASSERT(queue->count > 0);
  const ranked_chunk first = queue->rows[0], last = queue->rows[--queue->count];
  uint32_t at = 0;
  for (uint32_t child = 1; child < queue->count; at = child, child = 2 * at + 1) {
    if (child + 1 < queue->count && queue->rows[child + 1].key < queue->rows[child].key) ++child;
    if (!(queue->rows[child].key < last.key)) break;
    queue->rows[at] = queue->rows[child];
  }
  queue->rows[at] = last;
  queue->rows[queue->count] = first;
  return first;
}
