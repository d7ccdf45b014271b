#pragma once

#include "fracture/breakage.h"
#include "fracture/fracture.h"

namespace rubble {

struct BodyChunks {
  std::vector<Chunk> chunks;
  std::vector<Bond> bonds;  ///< By index into `chunks`, in order.
  uint32_t chip_count = 0;
  std::vector<std::array<uint32_t, 2>> chip_links;
};

/// Makes the chunks' meshes and bonds. Throws Error rather than return a chunk that is open.
BodyChunks assemble_chunks(const BodyJob& job, Breakage breakage);

}  // namespace rubble
