#pragma once

#include <cstdint>
#include <vector>

#include "bundle/writer.h"
#include "plan/surfaces.h"

namespace rubble {

/// Adds surfaces and their sounds to the tables as they are first asked for, so that a bundle holds only its own.
class SurfaceRows {
 public:
  SurfaceRows(const SurfaceCatalogue& catalogue, BundleTables& tables);

  /// Sets the `surface` and `sound` of a part's, a chunk's or a material's row.
  template <class Row>
  void assign(Row& row, uint32_t surface) {
    row.surface = surface_row(surface);
    row.sound = tables_.surfaces[row.surface].sound;
  }

 private:
  uint32_t surface_row(uint32_t surface);
  uint32_t sound_row(uint32_t sound);

  const SurfaceCatalogue& catalogue_;
  BundleTables& tables_;
  std::vector<uint32_t> surface_rows_, sound_rows_;
};

}  // namespace rubble
