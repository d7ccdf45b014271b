/* SPDX-License-Identifier: MIT
 * A hash table of entries that live in what they stand for. Several may have one key. */
#ifndef RUBBLE_TABLE_H
#define RUBBLE_TABLE_H

#include "memory.h"

typedef struct table_entry {
  struct table_entry* next;
  uint64_t key;
  void* owner;
} table_entry;

typedef struct hash_table {
  table_entry** buckets;
  uint32_t capacity, count;
} hash_table;

static inline uint64_t scramble(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9ull;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebull;
  return bits ^ bits >> 31;
}

static inline uint64_t hash_in(uint64_t hash, uint64_t bits) { return scramble(hash + 0x9e3779b97f4a7c15ull) + bits; }

/* Makes room for one more entry, so that adding it cannot fail. Returns 0 if there is no memory. */
int rbl_make_room(heap* memory, hash_table* entries);
void rbl_insert(hash_table* entries, table_entry* entry, uint64_t key, void* owner);
void rbl_erase(hash_table* entries, table_entry* entry);
/* The first entry with this key, or the next after `after`. Null if there is none. */
table_entry* rbl_look_up(const hash_table* entries, uint64_t key, const table_entry* after);

#endif
