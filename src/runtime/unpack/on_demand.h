/* SPDX-License-Identifier: MIT
 * What a world calls to decode a bundle's regions as it needs them. */
#ifndef RUBBLE_UNPACK_ON_DEMAND_H
#define RUBBLE_UNPACK_ON_DEMAND_H

#include "rubble/bundle.h"

/* Makes `rest` a bundle of RUBBLE_TIER_ON_DEMAND, which `intact` must outlive. Gives 0 if there is no memory. */
int rbl_unpack_on_demand(rubble_bundle* rest, const rubble_bundle* intact, const rubble_allocator* allocator);

/* Decodes the region of this chunk, unless it has been. If it is corrupt, its chunks and chips stay empty. */
void rbl_unpack_chunk(const rubble_bundle* rest, uint32_t chunk);

#endif
