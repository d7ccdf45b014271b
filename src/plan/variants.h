#pragma once

#include <set>
#include <string>
#include <string_view>

#include "geometry/scene.h"

namespace rubble {

/// The names whose `_B` marks the second variant of a kit's piece, and is no tag.
class Variants {
 public:
  /// `variant_file` is the model's name if its twin lies beside it, and otherwise empty.
  Variants(const Scene& scene, std::string_view variant_file);

  bool contains(std::string_view name) const;

 private:
  // A stem is what comes before the letter. The parts of `tower_B_red` have names such as `tower_B_top_red`.
  std::set<std::string> stems_;
  std::string file_stem_;
};

}  // namespace rubble
