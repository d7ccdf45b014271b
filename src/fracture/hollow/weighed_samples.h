#pragma once

#include <vector>

#include "geometry/wide_tree.h"

namespace rubble {

/// Points of the core in the bulk's local units, and what a room gains by holding each.
class WeighedSamples {
 public:
  void add(const Float3& at, float worth);
  /// The worth of those beyond a plane, counted only until it is more than `enough`.
  float worth_beyond(const Float3& normal, float offset, float enough) const;
  void drop_beyond(const Float3& normal, float offset);

 private:
  struct Four {
    Lanes x, y, z, worth;

    Lanes along(const Float3& normal) const { return x * normal[0] + y * normal[1] + z * normal[2]; }
  };

  std::vector<Four> fours_;  ///< Spare lanes are worth nothing.
  size_t count_ = 0;
};

}  // namespace rubble
