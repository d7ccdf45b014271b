#include "plan/rules.h"

#include <algorithm>

#include "settings/glob.h"

namespace rubble {
namespace {

template <class Rule, class... Field>
void take_given(Rule& merged, const Rule& rule, Field... fields) {
  ((merged.*fields = rule.*fields ? rule.*fields : merged.*fields), ...);
}

void merge_part_rule(PartRule& merged, const PartRule& rule) {
  using R = PartRule;
  if (rule.action) merged.match = rule.match;
  // A count and a size are two answers to one question.
  if (rule.chunks) merged.chunk_size.reset();
  if (rule.chunk_size) merged.chunks.reset();
  take_given(merged, rule, &R::action, &R::chunks, &R::least_chunks, &R::most_chunks, &R::chunk_size, &R::chips,
             &R::pattern, &R::impact, &R::grain, &R::roughness, &R::sheet_thickness, &R::hollow, &R::floors, &R::split,
             &R::clusters, &R::bullet, &R::mass, &R::group, &R::surface, &R::mass_mode, &R::density, &R::friction,
             &R::restitution, &R::collider, &R::box_below, &R::hull_vertices, &R::anchor, &R::movable, &R::original);
  for (const auto& [letter, value] : rule.custom_tags) merged.custom_tags[letter] = value;
  merged.interior = overlaid(merged.interior, rule.interior);
}

template <class Rule>
PatternIndex index_of_rules(const std::vector<Rule>& rules) {
  std::vector<std::string_view> patterns;
  patterns.reserve(rules.size());
  for (const Rule& rule : rules) patterns.push_back(rule.match);
  return PatternIndex(patterns);
}

template <class Rule>
void report_unused(const std::vector<Rule>& rules, const std::vector<bool>& used, const std::string& kind,
                   Diagnostics& diagnostics) {
  for (size_t i = 0; i < rules.size(); ++i) {
    if (used[i]) continue;
    const std::string text = "the rule for \"" + rules[i].match + "\" matches no " + kind;
    // A rule that serves a whole library is expected to miss most models.
    if (rules[i].shared) {
      diagnostics.note("unused-rule", text);
    } else {
      diagnostics.warn("unmatched-rule", text);
    }
  }
}

}  // namespace

InteriorLook overlaid(InteriorLook look, const InteriorLook& over) {
  // A named material, an area of the atlas, and a colour or texture are rival looks.
  if (over.material || over.atlas) look = {.uv_scale = look.uv_scale, .textured = look.textured};
  if (over.colour || over.texture) {
    look.material.reset();
    look.atlas.reset();
  }
  using L = InteriorLook;
  take_given(look, over, &L::material, &L::colour, &L::texture, &L::uv_scale, &L::textured, &L::atlas);
  return look;
}

RuleBook::RuleBook(const Settings& settings)
    : settings_(settings),
      part_patterns_(index_of_rules(settings.parts)),
      material_patterns_(index_of_rules(settings.materials)),
      part_rule_used_(settings.parts.size()),
      material_rule_used_(settings.materials.size()) {}

PartRule RuleBook::for_part(const std::string& name, const std::string& path) {
  PartRule merged;
  for (const uint32_t i : part_patterns_.candidates(path)) {
    const PartRule& rule = settings_.parts[i];
    if (!part_matches(rule.match, name, path)) continue;
    part_rule_used_[i] = true;
    merge_part_rule(merged, rule);
  }
  return merged;
}

MaterialRule RuleBook::for_material(const std::string& name) {
  using R = MaterialRule;
  MaterialRule merged;
  for (const uint32_t i : material_patterns_.candidates(name)) {
    const MaterialRule& rule = settings_.materials[i];
    if (rule.match != name && !glob_matches(rule.match, name)) continue;
    material_rule_used_[i] = true;
    // One surface and a palette are two answers to one question.
    if (rule.surface) merged.colours.reset();
    take_given(merged, rule, &R::skip, &R::surface, &R::colours, &R::pattern, &R::is_interior, &R::cracked);
    take_given(merged.tags, rule.tags, &MaterialTags::bullet, &MaterialTags::mass, &MaterialTags::group);
    merged.interior = overlaid(merged.interior, rule.interior);
  }
  return merged;
}

bool RuleBook::names_part(const std::string& name, const std::string& path) const {
  return std::ranges::any_of(part_patterns_.candidates(path), [&](uint32_t i) {
    return settings_.parts[i].match == name || settings_.parts[i].match == path;
  });
}

void RuleBook::report_unmatched(Diagnostics& diagnostics) const {
  report_unused(settings_.parts, part_rule_used_, "part", diagnostics);
  report_unused(settings_.materials, material_rule_used_, "material", diagnostics);
}

void apply_tag_rule(Tags& tags, const PartRule& rule) {
  tags.bullet = rule.bullet.value_or(tags.bullet);
  tags.mass = rule.mass.value_or(tags.mass);
  tags.group = rule.group.value_or(tags.group);
  for (const auto& [letter, value] : rule.custom_tags) {
    tags.custom.erase(letter);
    if (value) tags.custom[letter] = *value;
  }
}

bool part_matches(const std::string& pattern, const std::string& name, const std::string& path) {
  // A name such as `Wall[1]` matches itself, though it reads as a pattern.
  return pattern == name || pattern == path || glob_matches(pattern, name) || glob_matches(pattern, path);
}

}  // namespace rubble
