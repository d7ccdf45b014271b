#pragma once

#include <rubble/bundle.h>

#include <array>
#include <cstdint>

namespace rubble {

struct FileHeader {
  std::array<char, 8> magic{'\x89', 'R', 'U', 'B', 'B', 'L', 'E', '\n'};
  uint64_t checksum = 0;
  uint32_t version = RUBBLE_FORMAT_PLAIN;
  uint32_t section_count = 0;
  uint64_t size = 0;
};

struct DirectoryRow {
  std::array<char, 4> type;
  uint32_t offset, count, stride;
};

}  // namespace rubble
