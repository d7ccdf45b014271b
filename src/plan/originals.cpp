#include "plan/originals.h"

#include "diagnostics/diagnostics.h"
#include "plan/name_list.h"
#include "plan/rules.h"

namespace rubble {
namespace {

uint32_t only_original(std::span<const Node> nodes, const std::vector<uint32_t>& fits, const Node& fragment) {
  if (fits.size() == 1) return fits.front();
  std::vector<std::string> paths;
  paths.reserve(fits.size());
  for (const uint32_t node : fits) paths.push_back(nodes[node].path);
  const std::string cause = paths.empty() ? "is not in the model, or is skipped" : "could be " + name_list(paths);
  throw Error(Fault::input,
              "part \"" + fragment.path + "\": its original \"" + fragment.rule.original.value_or("") + "\" " + cause);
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

std::map<std::string, std::vector<uint32_t>> possible_originals(std::span<const Node> nodes) {
  std::map<std::string, std::vector<uint32_t>> fits;
  std::vector<std::string_view> patterns;
  for (const Node& node : nodes) {
    const std::optional<std::string>& pattern = node.rule.original;
    if (pattern && fits.try_emplace(*pattern).second) patterns.push_back(*pattern);
  }
  const PatternIndex index(patterns);
  for (uint32_t i = 0; i < nodes.size(); ++i) {
    for (const uint32_t candidate : index.candidates(nodes[i].path)) {
      const std::string pattern(patterns[candidate]);
      if (part_matches(pattern, nodes[i].name, nodes[i].path)) fits[pattern].push_back(i);
    }
  }
  return fits;
}

std::vector<uint32_t> join_fragments_to_originals(std::span<Node> nodes) {
  std::vector<uint32_t> original_of(nodes.size(), kNone);
  const std::map<std::string, std::vector<uint32_t>> fits = possible_originals(nodes);
  for (uint32_t i = 0; i < nodes.size(); ++i) {
    const std::optional<std::string>& pattern = nodes[i].rule.original;
    if (!pattern) continue;
    const uint32_t found = only_original(nodes, fits.at(*pattern), nodes[i]);
    // A rule for `Wall*` takes in the original `Wall` too.
    if (found != i) original_of[i] = found;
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
