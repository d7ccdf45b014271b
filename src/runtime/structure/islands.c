/* SPDX-License-Identifier: MIT
 * Makes chains of chunks. */
#include "islands.h"

#include "structure.h"

void rbl_append(chunk_links* links, chain* chunks, uint32_t chunk, uint32_t body) {
  links[chunk] = LITERAL(chunk_links){body, RUBBLE_NONE};
  if (chunks->first == RUBBLE_NONE)
    chunks->first = chunk;
  else
    links[chunks->last].next = chunk;
  chunks->last = chunk;
}

void rbl_flood(const structure* shared, chunk_links* links, chain* chunks, const uint8_t* bond_flags, uint8_t failed) {
  FOR_CHAIN (chunk, links, chunks->first) {
    RBL_ASSERT(links[chunk].body != UNPLACED);
    FOR_BONDS (listed, shared, chunk) {
      if (links[listed->other].body == UNPLACED && !(bond_flags[listed->bond] & failed))
        rbl_append(links, chunks, listed->other, links[chunk].body);
    }
  }
}

uint32_t rbl_name_island(chunk_links* links, chain chunks) {
  uint32_t lowest = chunks.first, before_lowest = RUBBLE_NONE;
  for (uint32_t chunk = chunks.first; chunk != chunks.last; chunk = links[chunk].next) {
    if (links[chunk].next > lowest) continue;
    lowest = links[chunk].next;
    before_lowest = chunk;
  }
  if (before_lowest != RUBBLE_NONE) {
    links[before_lowest].next = links[lowest].next;
    links[lowest].next = chunks.first;
  }
  FOR_CHAIN (chunk, links, lowest) links[chunk].body = lowest;
  return lowest;
}
