/* SPDX-License-Identifier: MIT
 * An allocator over a fixed block: first fit, from a list of gaps.
 *
 * Invariants: the list is in order of address, and no two gaps touch. Its head is a gap of no size at the block's
 * start, and every size is a multiple of GRAIN, so what is left of a gap can hold its own record. */
#include "dialect.h"
#include "rubble/runtime.h"

#define GRAIN 16u

typedef struct arena_gap {
  struct arena_gap* next;
  size_t size;
} arena_gap;

static size_t in_grains(size_t size) { return size > 0 ? (size - 1) / GRAIN * GRAIN + GRAIN : GRAIN; }
static arena_gap* past(arena_gap* gap, size_t size) { return (arena_gap*)(void*)((uint8_t*)gap + size); }

static void* arena_allocate(void* user, size_t wanted) {
  const size_t size = in_grains(wanted);
  for (arena_gap* before = (arena_gap*)user; before && before->next && size >= wanted; before = before->next) {
    arena_gap* gap = before->next;
    if (gap->size < size) continue;
    before->next = gap->size > size ? past(gap, size) : gap->next;
    if (gap->size > size) *before->next = LITERAL(arena_gap){gap->next, gap->size - size};
    return gap;
  }
  return NULL;
}

static void merge_with_next(arena_gap* gap) {
  RBL_ASSERT(!gap->next || past(gap, gap->size) <= gap->next);
  if (gap->next && past(gap, gap->size) == gap->next)
    *gap = LITERAL(arena_gap){gap->next->next, gap->size + gap->next->size};
}

static void arena_release(void* user, void* memory, size_t size) {
  arena_gap *before = (arena_gap*)user, *gap = (arena_gap*)memory;
  while (before->next && before->next < gap) before = before->next;
  *gap = LITERAL(arena_gap){before->next, in_grains(size)};
  before->next = gap;
  merge_with_next(gap);
  merge_with_next(before);
}

rubble_allocator rubble_arena(void* memory, size_t size) {
  rubble_allocator allocator = {arena_allocate, arena_release, NULL};
  const size_t skipped = (GRAIN - (uintptr_t)memory % GRAIN) % GRAIN;
  if (!memory || size < skipped + GRAIN + GRAIN) return allocator;
  arena_gap* head = (arena_gap*)(void*)((uint8_t*)memory + skipped);
  *head = LITERAL(arena_gap){past(head, GRAIN), 0};
  *head->next = LITERAL(arena_gap){NULL, (size - skipped) / GRAIN * GRAIN - GRAIN};
  allocator.user = head;
  return allocator;
}
