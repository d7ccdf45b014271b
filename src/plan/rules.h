#pragma once

#include <string>
#include <vector>

#include "diagnostics/diagnostics.h"
#include "plan/pattern_index.h"
#include "plan/tags.h"
#include "settings/settings.h"

namespace rubble {

/// Merges the rules that fit a part or a material, later ones winning, and remembers which were of use.
class RuleBook {
 public:
  explicit RuleBook(const Settings& settings);

  /// The result's `match` is that of the rule that gave the action. `path` holds `name`.
  PartRule for_part(const std::string& name, const std::string& path);
  MaterialRule for_material(const std::string& name);

  /// Whether a rule has this very name or path, and not only a pattern that fits it.
  bool names_part(const std::string& name, const std::string& path) const;

  void report_unmatched(Diagnostics& diagnostics) const;

 private:
  const Settings& settings_;
  PatternIndex part_patterns_, material_patterns_;
  std::vector<bool> part_rule_used_, material_rule_used_;
};

bool part_matches(const std::string& pattern, const std::string& name, const std::string& path);

/// Sets and cancels the tags that `rule` speaks of.
void apply_tag_rule(Tags& tags, const PartRule& rule);

/// `look` with whatever `over` says in its place.
InteriorLook overlaid(InteriorLook look, const InteriorLook& over);

}  // namespace rubble
