/* SPDX-License-Identifier: MIT
 * Takes chunks nearest first, from a binary heap: most hits spend themselves on the first few. */
#include "state.h"

void rbl_rank(ranking* heap, uint32_t chunk, float key) {
  uint32_t at = heap->count++;
  for (; at > 0 && key < heap->rows[(at - 1) / 2].key; at = (at - 1) / 2) heap->rows[at] = heap->rows[(at - 1) / 2];
  heap->rows[at] = LITERAL(ranked_chunk){chunk, key};
}

ranked_chunk rbl_take_nearest(ranking* heap) {
  const ranked_chunk first = heap->rows[0], last = heap->rows[--heap->count];
  uint32_t at = 0;
  for (uint32_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
    if (child + 1 < heap->count && heap->rows[child + 1].key < heap->rows[child].key) ++child;
    if (!(heap->rows[child].key < last.key)) break;
    heap->rows[at] = heap->rows[child];
  }
  heap->rows[at] = last;
  heap->rows[heap->count] = first;
  return first;
}
