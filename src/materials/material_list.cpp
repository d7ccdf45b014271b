#include "materials/material_list.h"

#include "colours/gltf_material.h"

namespace rubble {

std::string derived_name(const std::string& name, const std::string& suffix) {
  return name.empty() ? suffix : name + '_' + suffix;
}

MaterialList::MaterialList(const Plan& plan, Diagnostics& diagnostics)
    : plan_(plan), diagnostics_(diagnostics), earlier_(plan) {
  for (uint32_t i = 0; i < plan.materials.size(); ++i) sources_.try_emplace(plan.materials[i].source.name, i);
}

uint32_t MaterialList::source_named(const std::string& name) const {
  const auto found = sources_.find(name);
  return found == sources_.end() ? kNone : found->second;
}

uint32_t MaterialList::outer(uint32_t material, uint32_t surface) {
  const auto [entry, is_new] = outer_rows_.try_emplace({material, surface}, rows_.size());
  if (!is_new) return entry->second;
  const PlannedMaterial& planned = plan_.materials[material];
  rows_.push_back(
      {planned.source, surface, entry->second, planned.rule.is_interior.value_or(earlier_.contains(material))});
  outer_names_.insert(planned.source.name);
  return entry->second;
}

uint32_t MaterialList::back(uint32_t material, uint32_t surface) {
  const Material& front = plan_.materials[material].source;
  return interior(derived_name(front.name, "Back"), front.gltf, surface);
}

uint32_t MaterialList::interior(const std::string& name, const std::string& gltf, uint32_t surface) {
  std::string& given = names_of_looks_[{name, gltf}];
  while (given.empty()) {
    const uint32_t number = ++names_tried_[name];
    const std::string candidate = number == 1 ? name : name + '_' + std::to_string(number);
    if (!sources_.contains(candidate) && look_of_name_.try_emplace(candidate, gltf).second) given = candidate;
  }
  return add_interior(given, gltf, surface);
}

uint32_t MaterialList::borrowed(const std::string& name, const std::string& stand_in, uint32_t surface) {
  const uint32_t source = source_named(name);
  if (source == kNone) {
    warn_of_missing(name, "cut faces get a plain material of that name");
    return add_interior(name, look_of_name_.try_emplace(name, stand_in).first->second, surface);
  }
  const PlannedMaterial& material = plan_.materials[source];
  if (material.rule.is_interior.value_or(earlier_.contains(source))) return outer(source, surface);
  const std::string gltf = on_first_uv_set(material.source.gltf);
  // Engines match materials by name, so an interior cannot share that of an outer material.
  if (outer_names_.contains(name)) return interior(derived_name(name, "Interior"), gltf, surface);
  return add_interior(name, gltf, surface);
}

std::vector<ChosenMaterial> MaterialList::finish() {
  for (const auto& [use, row] : std::map(outer_rows_)) {
    const PlannedMaterial& material = plan_.materials[use.first];
    const std::string name = material.rule.cracked.value_or(derived_name(material.source.name, "Cracked"));
    const uint32_t source = source_named(name);
    if (source == kNone && material.rule.cracked)
      warn_of_missing(name, "\"" + material.source.name + "\" has no cracked look");
    if (source == kNone || source == use.first) continue;
    const uint32_t cracked = outer(source, use.second);
    rows_[cracked].is_cracked = true;
    rows_[row].cracked = cracked;
  }
  return std::move(rows_);
}

uint32_t MaterialList::add_interior(const std::string& name, const std::string& gltf, uint32_t surface) {
  const auto [entry, is_new] = interior_rows_.try_emplace({name, gltf, surface}, rows_.size());
  if (is_new) rows_.push_back({{name, gltf}, surface, entry->second, true});
  return entry->second;
}

void MaterialList::warn_of_missing(const std::string& name, const std::string& outcome) {
  if (!missing_.insert(name).second) return;
  diagnostics_.warn("unknown-material",
                    "the configuration names the material \"" + name + "\", which the model lacks, so " + outcome);
}

}  // namespace rubble
