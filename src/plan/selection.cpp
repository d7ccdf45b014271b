#include "plan/selection.h"

#include <set>

#include "plan/name_list.h"
#include "plan/originals.h"
#include "plan/placement.h"
#include "plan/stable_ids.h"
#include "plan/stand_ins.h"
#include "plan/variants.h"

namespace rubble {
namespace {

constexpr std::string_view kUnnamed = "Part";

std::string name_of(const Part& part) {
  return part.lineage.empty() || part.lineage.back().empty() ? std::string(kUnnamed) : part.lineage.back();
}

std::string path_of(const Part& part) {
  std::string path;
  for (size_t i = 0; i + 1 < part.lineage.size(); ++i) {
    if (!part.lineage[i].empty()) path += part.lineage[i] + '/';
  }
  return path + name_of(part);
}

/// Skipped parts are numbered too, so that skipping one leaves the others' paths and ids alone.
std::vector<Node> name_nodes(const Scene& scene, const Settings& settings, RuleBook& rules) {
  std::vector<std::string> paths(scene.parts.size());
  std::ranges::transform(scene.parts, paths.begin(), path_of);
  make_unique(paths);
  const std::vector<uint32_t> ids = stable_ids(paths);
  std::vector<Node> nodes(paths.size());
  for (uint32_t i = 0; i < nodes.size(); ++i) {
    Node& node = nodes[i];
    node = {i, name_of(scene.parts[i]), std::move(paths[i]), ids[i], scene.parts[i].transform};
    node.rule = rules.for_part(node.name, node.path);
    const bool is_fragment = settings.keep_parts || node.rule.original;
    node.action = node.rule.action.value_or(is_fragment ? PartAction::keep : PartAction::fracture);
  }
  return nodes;
}

uint32_t inherited_detail_level(const Part& part) {
  uint32_t level = 0;
  for (const std::string& name : part.lineage) level = detail_level(name).value_or(level);
  return level;
}

/// A stand-in's name covers the nodes below it, unless it has a mesh itself: then its children are what is drawn.
bool stands_in_for_collision(const Scene& scene, const Part& part) {
  const size_t above = part.parent == kNone ? 0 : scene.parts[part.parent].lineage.size();
  const auto own_names = std::span(part.lineage).subspan(std::min(above, part.lineage.size()));
  return std::ranges::any_of(own_names, is_collision_stand_in);
}

bool is_asked_for_by_name(const Node& node) { return node.rule.match == node.name || node.rule.match == node.path; }

/// Removes the nodes that pass `unwanted`, and returns their paths.
template <class Unwanted>
std::vector<std::string> drop_nodes(std::vector<Node>& nodes, const Unwanted& unwanted) {
  std::vector<std::string> paths;
  std::erase_if(nodes, [&](const Node& node) {
    if (!unwanted(node)) return false;
    paths.push_back(node.path);
    return true;
  });
  return paths;
}

/// The sources of the hidden nodes that no rule asks for. None if they are all that there is.
std::set<uint32_t> unwanted_hidden(std::span<const Node> nodes, const Scene& scene, const RuleBook& rules) {
  std::set<uint32_t> unwanted;
  for (const Node& node : nodes) {
    // Artists hide either an original or its fragments, since the two fill the same space.
    if (scene.parts[node.source].hidden && !node.rule.original && !rules.names_part(node.name, node.path)) {
      unwanted.insert(node.source);
    }
  }
  for (const auto& [pattern, fits] : possible_originals(nodes)) {
    for (const uint32_t original : fits) unwanted.erase(nodes[original].source);
  }
  if (unwanted.size() == nodes.size()) unwanted.clear();
  return unwanted;
}

void drop_skipped(std::vector<Node>& nodes, const Scene& scene, const RuleBook& rules, Diagnostics& diagnostics) {
  std::string reasons;
  const auto skip = [&](const char* code, const std::string& why, const auto& unwanted) {
    const std::vector<std::string> paths = drop_nodes(nodes, unwanted);
    if (paths.empty()) return;
    diagnostics.note(code, "skipped " + name_list(paths) + ": " + why);
    reasons += "; " + diagnostics.notes.back().text;
  };
  skip("skipped-by-rule", "the configuration says so", [&](const Node& node) {
    // Only a rule that skips materials leaves a mesh with no submesh.
    return node.action == PartAction::skip || scene.meshes[scene.parts[node.source].mesh].submeshes.empty();
  });
  skip("skipped-empty", "no face has an area",
       [&](const Node& node) { return !has_area(scene.meshes[scene.parts[node.source].mesh], node.transform); });
  skip("skipped-collision", "named as a collision stand-in", [&](const Node& node) {
    return stands_in_for_collision(scene, scene.parts[node.source]) && !is_asked_for_by_name(node);
  });
  skip("skipped-helper", "named as a helper that Godot does not draw", [&](const Node& node) {
    const bool is_left_out = std::ranges::any_of(scene.parts[node.source].lineage, is_never_imported);
    return (is_left_out || is_helper_mesh(node.name)) && !is_asked_for_by_name(node);
  });
  // A file that holds only lower levels of detail gives the finest of them.
  uint32_t finest = kNone;
  for (const Node& node : nodes) finest = std::min(finest, inherited_detail_level(scene.parts[node.source]));
  skip("skipped-lod", "a lower level of detail", [&](const Node& node) {
    return inherited_detail_level(scene.parts[node.source]) > finest && !is_asked_for_by_name(node);
  });
  const std::set<uint32_t> hidden = unwanted_hidden(nodes, scene, rules);
  skip("skipped-hidden", "hidden in the file, and named by no rule",
       [&](const Node& node) { return hidden.contains(node.source); });
  if (nodes.empty()) throw Error(Fault::input, "there is no part to bake" + reasons);
}

bool decides_tag(const PartRule& rule, char letter) {
  if (letter == 'B') return rule.bullet.has_value();
  if (letter == 'M') return rule.mass.has_value();
  return letter == 'G' ? rule.group.has_value() : rule.custom_tags.contains(letter);
}

void read_name_tags(std::vector<Node>& nodes, const Scene& scene, const Variants& variants, bool is_bullet_given,
                    Diagnostics& diagnostics) {
  constexpr size_t kMostLookalikeWarnings = 8;
  std::set<std::string> lookalikes, variant_names;
  for (Node& node : nodes) {
    // A variant's name has no other tag, so it has nothing to say.
    std::vector<std::string> lineage;
    for (const std::string& name : scene.parts[node.source].lineage) {
      if (!variants.contains(name)) {
        lineage.push_back(name);
      } else if (!node.rule.bullet) {
        variant_names.insert(name);
      }
    }
    TagReading reading = read_inherited_tags(lineage);
    for (const TagRemark& error : reading.errors) {
      if (decides_tag(node.rule, error.letter)) continue;
      throw Error(Fault::input, "part \"" + node.path + "\": " + error.text +
                                    "; rename it, set the tag in the configuration, or pass --no-tags");
    }
    for (const TagRemark& lookalike : reading.lookalikes) {
      if (decides_tag(node.rule, lookalike.letter) || !lookalikes.insert(lookalike.text).second) continue;
      if (lookalikes.size() <= kMostLookalikeWarnings) diagnostics.warn("tag-lookalike", lookalike.text);
    }
    node.tags = std::move(reading.tags);
  }
  if (lookalikes.size() > kMostLookalikeWarnings) {
    diagnostics.warn("tag-lookalike", std::to_string(lookalikes.size() - kMostLookalikeWarnings) +
                                          " more names hold something like a tag; --no-tags ignores them all");
  }
  if (variant_names.empty() || is_bullet_given) return;
  diagnostics.note("variant-name", "the _B in " + name_list({variant_names.begin(), variant_names.end()}) +
                                       " is no tag, since there is a twin with _A; --bullet or a rule sets the tag");
}

}  // namespace

std::vector<Node> select_nodes(const Scene& scene, const Settings& settings, RuleBook& rules, Diagnostics& diagnostics,
                               const std::string& model_name) {
  std::vector<Node> nodes = name_nodes(scene, settings, rules);
  drop_skipped(nodes, scene, rules, diagnostics);
  if (settings.tags)
    read_name_tags(nodes, scene, Variants(scene, settings.has_twin_file ? model_name : ""), settings.bullet.has_value(),
                   diagnostics);
  for (Node& node : nodes) {
    node.tags.bullet = settings.bullet.value_or(node.tags.bullet);
    apply_tag_rule(node.tags, node.rule);
  }
  return nodes;
}

}  // namespace rubble
