#include "import/reading/unpacking.h"

#include "import/reading/limits.h"
#include "import/reading/reading.h"

namespace rubble::import {

void Unpacking::admit(const void* source, uint64_t bytes) {
  check_limit(bytes, kMostFileBytes, "bytes once unpacked");
  if (source == nullptr || sources_.insert(source).second) unpacked_bytes_ += bytes;
  if (unpacked_bytes_ > kSpareUnpackedBytes + kMostExpansion * packed_bytes_) {
    refuse("it unpacks to more than the limit of " + std::to_string(kMostExpansion) + " times its size plus " +
           std::to_string(kSpareUnpackedBytes >> 20) + " MiB; if it is sound, export it uncompressed");
  }
  // Unpacked data is lighter work than as many bytes of a file, which may be packed themselves.
  files_.expect_work(bytes / 8);
}

}  // namespace rubble::import
