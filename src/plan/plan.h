#pragma once

#include <optional>
#include <string>
#include <vector>

#include "diagnostics/diagnostics.h"
#include "fracture/recipe.h"
#include "geometry/scene.h"
#include "images/texel_reader.h"
#include "physics/physics.h"
#include "plan/node.h"
#include "plan/surfaces.h"
#include "settings/settings.h"

namespace rubble {

/// A part of the bundle. It is one node, unless it is the original of fragments that were broken by hand.
struct PlannedPart {
  Node node;
  uint32_t parent = kNone;
  uint32_t first_node = 0;
  uint32_t node_count = 0;
  std::optional<Mesh> original;
  std::vector<Collider> hulls;  ///< Set after the repair, if it needs more than one as a rigid body.
};

/// A node that goes to the cutter.
struct PlannedNode : Node {
  uint32_t part = 0;
};

struct PlannedMaterial {
  Material source;
  MaterialRule rule;                ///< All its rules merged.
  std::optional<uint32_t> surface;  ///< What its rules or its own name say that it is made of.
};

/// Every decision that can be made before the cut.
struct Plan {
  Vec3 origin{};  ///< In the result's space. Every other point here is measured from it.
  std::vector<PlannedPart> parts;
  std::vector<PlannedNode> nodes;  ///< In order of part. Goes with `recipe.nodes` and `physics`.
  std::vector<NodePhysicsOptions> physics;
  Recipe recipe;
  SurfaceCatalogue catalogue;
  std::vector<PlannedMaterial> materials;
  std::vector<Texture> textures;
  std::vector<Image> images;

  const Mesh& intact_mesh(const PlannedPart& part) const {
    return part.original ? *part.original : recipe.nodes[part.first_node].mesh;
  }
  Mesh& intact_mesh(PlannedPart& part) { return part.original ? *part.original : recipe.nodes[part.first_node].mesh; }
};

/// Runs on the current task arena. `model_name` may hint at a surface. Throws Error.
Plan make_plan(Scene scene, const Settings& settings, const std::string& model_name, Diagnostics& diagnostics,
               const TexelReader& read_texels = rubble::read_texels);

/// What the configuration says of the cut faces behind `material` on `node`. The part's rules win over the material's.
InteriorLook interior_look(const Settings& settings, const Node& node, const PlannedMaterial& material);

}  // namespace rubble
