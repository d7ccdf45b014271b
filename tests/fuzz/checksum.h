#pragma once

#include <xxhash.h>

#include <cstdint>
#include <cstring>
#include <vector>

namespace rubble::fuzz {

inline void mend_checksum(std::vector<uint8_t>& file) {
  constexpr size_t kChecksumAt = 8, kCheckedFrom = 16;
  if (file.size() <= kCheckedFrom) return;
  const uint64_t checksum = XXH64(&file[kCheckedFrom], file.size() - kCheckedFrom, 0);
  std::memcpy(&file[kChecksumAt], &checksum, sizeof checksum);
}

}  // namespace rubble::fuzz
