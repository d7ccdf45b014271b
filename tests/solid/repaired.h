#pragma once

#include <gtest/gtest.h>

#include "solid/make_solid.h"
#include "solid/meshes.h"

namespace rubble::shapes {

/// The first of the parts, made solid among the others.
struct Repaired {
  explicit Repaired(const std::vector<Shape>& parts, std::optional<double> thickness = {}) {
    std::vector<SolidRequest> requests;
    requests.reserve(parts.size());
    for (const Shape& part : parts) meshes.push_back(mesh_of(part));
    for (const Mesh& mesh : meshes) requests.push_back({&mesh, thickness, 0.003});
    solid = std::move(make_solids(requests)[0]);
    repairs = solid.repairs;
    for (const Body& body : solid.bodies) {
      EXPECT_EQ(open_edges(body.points, body.triangles), 0U);
      volume += enclosed_volume(body.points, body.triangles);
    }
  }
  bool holds(const Vec3& point) const {
    return std::ranges::any_of(solid.bodies,
                               [&](const Body& b) { return winding_number(b.points, b.triangles, point) > 0.5; });
  }

  std::vector<Mesh> meshes;
  RepairedNode solid;
  Repairs repairs;
  double volume = 0;
};

}  // namespace rubble::shapes
