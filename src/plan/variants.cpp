#include "plan/variants.h"

#include "plan/letters.h"
#include "plan/tags.h"

namespace rubble {
namespace {

/// Without the `.001` that Blender adds to a copy.
std::string_view without_copy_number(std::string_view name) {
  const size_t dot = name.find_last_not_of("0123456789");
  return dot != std::string_view::npos && name[dot] == '.' ? name.substr(0, dot) : name;
}

/// Empty if the name has no lone `_B`.
std::string variant_stem(std::string_view name) {
  return in_lower_case(name.substr(0, variant_letter(name).value_or(0)));
}

}  // namespace

Variants::Variants(const Scene& scene, std::string_view variant_file) : file_stem_(variant_stem(variant_file)) {
  std::set<std::string_view> names;
  for (const Part& part : scene.parts) {
    for (const std::string& name : part.lineage) names.insert(without_copy_number(name));
  }
  for (const std::string_view name : names) {
    const std::optional<std::string> twin = variant_twin(name);
    if (twin && names.contains(*twin)) stems_.insert(variant_stem(name));
  }
}

bool Variants::contains(std::string_view name) const {
  const std::string stem = variant_stem(name);
  if (stem.empty()) return false;
  if (stems_.contains(stem)) return true;
  // Either the file or its node may have a prefix, such as `SM_`, that the other lacks.
  return !file_stem_.empty() && (stem.ends_with(file_stem_) || file_stem_.ends_with(stem));
}

}  // namespace rubble
