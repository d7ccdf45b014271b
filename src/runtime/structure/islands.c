/* SPDX-License-Identifier: MIT
 * Makes chains of chunks. */
#include "islands.h"

void rbl_append(chunk_links* links, chain* chunks, uint32_t chunk, uint32_t body) {
  links[chunk] = LITERAL(chunk_links){body, RUBBLE_NONE};
  if (chunks->first == RUBBLE_NONE)
    chunks->first = chunk;
  else
    links[chunks->last].next = chunk;
  chunks->last = chunk;
}

void rbl_flood(const rubble_bundle* b, chunk_links* links, chain* chunks, const uint8_t* bond_flags, uint8_t failed) {
  FOR_CHAIN (chunk, links, chunks->first) {
    RBL_ASSERT(links[chunk].body != UNPLACED);
    const rubble_span bonds = chunk_row(b, chunk)->bonds;
    for (uint32_t i = bonds.first; i < bonds.first + bonds.count; ++i) {
      const uint32_t bond = listed_bond(b, i), other = across(b, bond, chunk);
      if (links[other].body == UNPLACED && !(bond_flags[bond] & failed))
        rbl_append(links, chunks, other, links[chunk].body);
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
