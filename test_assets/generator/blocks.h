#pragma once

#include <array>
#include <functional>
#include <map>
#include <vector>

#include "geometry/bounds.h"
#include "geometry/mesh.h"

namespace rubble::test_models {

/// The positions of a grid's planes along each axis, in rising order.
using Grid = std::array<std::vector<double>, 3>;

/// The closed surface of the cells whose middles pass `filled`: one submesh, with flat normals and UVs in metres.
Mesh grid_solid(const Grid& grid, const std::function<bool(const Vec3&)>& filled, uint32_t material = 0);

/// `outside` less the `hollows`, which lie within it.
Mesh carved_box(const Bounds& outside, const std::vector<Bounds>& hollows = {}, uint32_t material = 0);

/// Piles shells into one mesh, as the artist of a kit does.
class Pile {
 public:
  /// A shell, mapped by `place`, which does not mirror.
  void add_shell(uint32_t material, const Mesh& shell, const std::function<Vec3(const Vec3&)>& place = std::identity());
  void add(uint32_t material, const Bounds& box, const std::function<Vec3(const Vec3&)>& place = std::identity());

  /// A square timber between two points of a wall that faces `out`.
  void add_beam(uint32_t material, const Vec3& from, const Vec3& to, const Vec3& out, double half = 0.1);

  Mesh mesh() const;

 private:
  std::map<uint32_t, std::vector<std::array<Vec3, 3>>> faces_;
};

}  // namespace rubble::test_models
