#include "pipeline/tables/part_hulls.h"

#include "geometry/parallel.h"
#include "physics/prop_hulls.h"

namespace rubble {

void fit_part_hulls(Plan& plan, std::span<const RepairedNode> solids, const Settings& settings) {
  const bool has_no_anchors = std::ranges::all_of(plan.nodes, [&](const Node& node) {
    return node.rule.anchor.value_or(node.rule.movable.value_or(false) ? Anchor::none : settings.anchor) ==
           Anchor::none;
  });
  for_each_index(plan.parts.size(), [&](size_t i) {
    PlannedPart& part = plan.parts[i];
    const NodePhysicsOptions& options = plan.physics[part.first_node];
    if (!has_no_anchors && !options.movable) return;
    Shape shape;
    for (const RepairedNode& node : solids.subspan(part.first_node, part.node_count)) {
      for (const Body& body : node.bodies) {
        shape.append(body.points, body.triangles);
        shape.overlaps = shape.overlaps || body.solids.size() > 1;
      }
    }
    if (!shape.triangles.empty()) part.hulls = prop_hulls(shape, options);
  });
}

}  // namespace rubble
