/* SPDX-License-Identifier: MIT
 * Chains, in a power of two of buckets that is no less than the number of entries. */
#include "table.h"

#include "dialect.h"

static table_entry** bucket_of(const hash_table* entries, uint64_t key) {
  return &entries->buckets[scramble(key) & (entries->capacity - 1)];
}

int rbl_make_room(heap* memory, hash_table* entries) {
  if (entries->count < entries->capacity) return 1;
  hash_table larger = {NULL, entries->capacity > 0 ? 2 * entries->capacity : 8, 0};
  larger.buckets = (table_entry**)rbl_allocate(memory, (uint64_t)larger.capacity * sizeof(void*));
  if (!larger.buckets) return 0;
  for (uint32_t i = 0; i < entries->capacity; ++i)
    for (table_entry *entry = entries->buckets[i], *next; entry; entry = next) {
      next = entry->next;
      rbl_insert(&larger, entry, entry->key, entry->owner);
    }
  rbl_release(memory, entries->buckets);
  *entries = larger;
  return 1;
}

void rbl_insert(hash_table* entries, table_entry* entry, uint64_t key, void* owner) {
  RBL_ASSERT(entries->count < entries->capacity);
  *entry = LITERAL(table_entry){*bucket_of(entries, key), key, owner};
  *bucket_of(entries, key) = entry;
  ++entries->count;
}

void rbl_erase(hash_table* entries, table_entry* entry) {
  table_entry** place = bucket_of(entries, entry->key);
  while (*place != entry) place = &(*place)->next;
  *place = entry->next;
  --entries->count;
}

table_entry* rbl_look_up(const hash_table* entries, uint64_t key, const table_entry* after) {
  if (entries->count == 0) return NULL;
  table_entry* entry = after ? after->next : *bucket_of(entries, key);
  while (entry && entry->key != key) entry = entry->next;
  return entry;
}
