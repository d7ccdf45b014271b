#include "materials/earlier_interiors.h"

#include <algorithm>
#include <optional>

#include "colours/gltf_material.h"

namespace rubble {
namespace {

struct DerivedName {
  std::string family;
  FaceRole role;
};

/// Without the `_2` of a further shade, or the `.001` that Blender adds to a copy.
std::string_view without_number(std::string_view name) {
  for (const char mark : {'.', '_'}) {
    const size_t last = name.find_last_not_of("0123456789");
    if (last != std::string_view::npos && last + 1 < name.size() && name[last] == mark) name = name.substr(0, last);
  }
  return name;
}

std::optional<DerivedName> split_derived_name(std::string_view name) {
  name = without_number(name);
  for (const auto& [ending, role] : {std::pair<std::string_view, FaceRole>{"_Interior", FaceRole::cut},
                                     {"_Lining", FaceRole::lining},
                                     {"_Back", FaceRole::back}}) {
    if (name.ends_with(ending)) return DerivedName{std::string(name.substr(0, name.size() - ending.size())), role};
  }
  return std::nullopt;
}

/// A GLB marks its interiors. OBJ cannot, and `Wall_Interior` may be wallpaper, so there the parts' names must agree.
std::vector<bool> find_earlier(const Plan& plan) {
  std::vector<bool> found(plan.materials.size());
  for (size_t i = 0; i < found.size(); ++i) found[i] = is_marked_interior(plan.materials[i].source.gltf);
  if (std::ranges::count(found, true) > 0) return found;
  for (const Node& node : plan.nodes) {
    if (!without_number(node.name).ends_with("_chunk")) continue;
    for (const MaterialUse& use : node.uses)
      found[use.material] = split_derived_name(plan.materials[use.material].source.name).has_value();
  }
  return found;
}

}  // namespace

EarlierInteriors::EarlierInteriors(const Plan& plan) : is_earlier_(find_earlier(plan)) {
  for (uint32_t i = 0; i < plan.materials.size(); ++i) {
    const PlannedMaterial& material = plan.materials[i];
    if (material.rule.is_interior.has_value()) is_earlier_[i] = false;
    const DerivedName name = (is_earlier_[i] ? split_derived_name(material.source.name) : std::nullopt)
                                 .value_or(DerivedName{material.source.name, FaceRole::cut});
    families_.push_back(name.family);
    if (is_earlier_[i]) by_family_[{name.family, name.role}].push_back(i);
  }
}

std::span<const uint32_t> EarlierInteriors::made_for(uint32_t material, FaceRole role) const {
  const auto found = by_family_.find({families_[material], role});
  return found == by_family_.end() ? std::span<const uint32_t>() : found->second;
}

}  // namespace rubble
