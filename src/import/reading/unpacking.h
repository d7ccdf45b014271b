#pragma once

#include <cstdint>
#include <set>

#include "import/reading/source_files.h"

namespace rubble::import {

/// Holds what a model unpacks to a multiple of the bytes that it really has, whatever sizes it claims.
class Unpacking {
 public:
  Unpacking(SourceFiles& files, uint64_t packed_bytes) : files_(files), packed_bytes_(packed_bytes) {}

  /// For each further file of the model.
  void add_packed(uint64_t bytes) { packed_bytes_ += bytes; }

  /// Call before anything is allocated. Refuses the model if it passes a limit. `source`, unless it is null, is
  /// where the packed form lies in memory, so that what is unpacked again for another instance counts once.
  void admit(const void* source, uint64_t bytes);

 private:
  SourceFiles& files_;
  uint64_t packed_bytes_;
  uint64_t unpacked_bytes_ = 0;
  std::set<const void*> sources_;
};

}  // namespace rubble::import
