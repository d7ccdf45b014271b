#include "plan/originals.h"

#include <map>

#include "diagnostics/diagnostics.h"
#include "plan/name_list.h"
#include "plan/rules.h"

namespace rubble {
namespace {

uint32_t find_original(std::span<const Node> nodes, const std::string& pattern, const Node& fragment) {
  uint32_t found = kNone;
  std::vector<std::string> paths;
  for (uint32_t i = 0; i < nodes.size(); ++i) {
    if (!part_matches(pattern, nodes[i].name, nodes[i].path)) continue;
    found = i;
    paths.push_back(nodes[i].path);
  }
  if (paths.size() == 1) return found;
  const std::string cause = paths.empty() ? "is not in the model, or is skipped" : "could be " + name_list(paths);
  throw Error(Fault::input, "part \"" + fragment.path + "\": its original \"" + pattern + "\" " + cause);
}

void inherit_from_original(Node& fragment, const Node& original) {
  Tags& tags = fragment.tags;
  tags.bullet |= original.tags.bullet;
  if (!tags.mass) tags.mass = original.tags.mass;
  if (!tags.group) tags.group = original.tags.group;
  apply_tag_rule(tags, fragment.rule);

  const auto inherit = [&](auto... fields) {
    ((fragment.rule.*fields = fragment.rule.*fields ? fragment.rule.*fields : original.rule.*fields), ...);
  };
  using R = PartRule;
  inherit(&R::surface, &R::mass_mode, &R::density, &R::friction, &R::restitution, &R::collider, &R::box_below,
          &R::hull_vertices, &R::anchor, &R::clusters, &R::movable);
  fragment.rule.interior = overlaid(original.rule.interior, fragment.rule.interior);
}

}  // namespace

std::vector<uint32_t> join_fragments_to_originals(std::span<Node> nodes) {
  std::vector<uint32_t> original_of(nodes.size(), kNone);
  std::map<std::string, uint32_t> found;
  for (uint32_t i = 0; i < nodes.size(); ++i) {
    const std::optional<std::string>& pattern = nodes[i].rule.original;
    if (!pattern) continue;
    if (!found.contains(*pattern)) found[*pattern] = find_original(nodes, *pattern, nodes[i]);
    // A rule for `Wall*` takes in the original `Wall` too.
    if (found[*pattern] != i) original_of[i] = found[*pattern];
  }
  for (uint32_t i = 0; i < nodes.size(); ++i) {
    const uint32_t original = original_of[i];
    if (original == kNone) continue;
    if (original_of[original] != kNone) {
      throw Error(Fault::input, "part \"" + nodes[i].path + "\": its original \"" + nodes[original].path +
                                    "\" is itself a piece of \"" + nodes[original_of[original]].path + "\"");
    }
    inherit_from_original(nodes[i], nodes[original]);
  }
  return original_of;
}

}  // namespace rubble
