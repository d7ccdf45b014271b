/* SPDX-License-Identifier: MIT
 * Chunks that bonds hold together, as chains. */
#ifndef RUBBLE_ISLANDS_H
#define RUBBLE_ISLANDS_H

#include "rows.h"

#define UNPLACED 0xfffffffdu /* a chunk's body while islands are being found */

typedef struct chunk_links {
  uint32_t body, next;
} chunk_links;

/* Chunks linked through `next`. A flood uses one as its queue. */
typedef struct chain {
  uint32_t first, last;
} chain;

static inline chain empty_chain(void) { return LITERAL(chain){RUBBLE_NONE, RUBBLE_NONE}; }

#define FOR_CHAIN(chunk, links, first) \
  for (uint32_t chunk = (first); (chunk) != RUBBLE_NONE; (chunk) = (links)[chunk].next)

struct structure;

void rbl_append(chunk_links* links, chain* chunks, uint32_t chunk, uint32_t body);
/* Adds every UNPLACED chunk that bonds lead to, but for bonds whose flags have a bit of `failed`. */
void rbl_flood(const struct structure* shared, chunk_links* links, chain* chunks, const uint8_t* bond_flags,
               uint8_t failed);
/* Puts the lowest chunk first and makes it the body of them all, so that every peer gives the body the same name. */
uint32_t rbl_name_island(chunk_links* links, chain chunks);

#endif
