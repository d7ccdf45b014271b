#pragma once

#include "geometry/matrix.h"
#include "import/fbx/document.h"

namespace rubble::import {

/// Where a node is, in metres with Y up.
struct FbxPlacement {
  Transform node;       ///< What its children start from.
  Transform mesh;       ///< With the geometric transform, which moves the node's own mesh alone.
  Transform geometric;  ///< `mesh` is `node` times this.
  Vec3 pivot{};         ///< The point that it turns about.

  // A child may take its parent's scale along its own axes, or not at all, so the scale is also kept apart.
  Mat3 unscaled;                  ///< `node.linear` is this times `scale`.
  Vec3 scale{1, 1, 1};            ///< Its own, times `inherited_scale`.
  Vec3 inherited_scale{1, 1, 1};  ///< What it took along its own axes.
};

/// None for a transform that flattens.
std::optional<Transform> inverse_of(const Transform& transform);

/// The turn from the file's axes to Y up.
Mat3 fbx_axes(const FbxProperties& settings);

/// The file's units and axes, as the parent of the top nodes.
FbxPlacement place_fbx_scene(const FbxProperties& settings);

FbxPlacement place_fbx_node(const FbxProperties& node, const FbxPlacement& parent);

}  // namespace rubble::import
