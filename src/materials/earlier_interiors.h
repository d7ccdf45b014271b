#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "plan/plan.h"

namespace rubble {

/// The source materials that Rubble itself made, when it broke the model before. New cuts use them again, so that each
/// round does not add an interior for every interior.
class EarlierInteriors {
 public:
  explicit EarlierInteriors(const Plan& plan);

  bool contains(uint32_t material) const { return is_earlier_[material]; }

  /// The name of the outer material: `Brick` for `Brick`, `Brick_Interior_2` and `Brick_Lining`.
  const std::string& family_of(uint32_t material) const { return families_[material]; }

  /// Those of the material's family that were made for faces of this role.
  std::span<const uint32_t> made_for(uint32_t material, FaceRole role) const;

 private:
  std::vector<bool> is_earlier_;
  std::vector<std::string> families_;
  std::map<std::pair<std::string, FaceRole>, std::vector<uint32_t>> by_family_;
};

}  // namespace rubble
