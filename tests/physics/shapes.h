#pragma once

#include <numbers>
#include <utility>
#include <vector>

#include "geometry/bounds.h"
#include "geometry/random.h"
#include "physics/hull.h"
#include "physics/physics.h"

/// Shapes and small models for the tests and benchmarks of the physics stage.
namespace rubble::shapes {

inline Shape block(const Vec3& low, const Vec3& high) {
  Shape shape;
  for (int i = 0; i < 8; ++i) {
    shape.points.push_back({i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z});
  }
  shape.triangles = {{0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}, {0, 1, 5}, {0, 5, 4},
                     {2, 6, 7}, {2, 7, 3}, {0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}};
  return shape;
}

inline Shape inside_out(Shape shape) {
  for (Triangle& triangle : shape.triangles) std::swap(triangle[0], triangle[1]);
  return shape;
}

/// One shape of several shells, which may cross.
inline Shape heap(const std::vector<Shape>& shells) {
  Shape all{.overlaps = true};
  for (const Shape& shell : shells) all.append(shell.points, shell.triangles);
  return all;
}

inline Shape moved(Shape shape, const Transform& transform) {
  for (Vec3& point : shape.points) point = transform * point;
  return shape;
}

inline Mat3 random_turn(Random& random) {
  const Vec3 x = random.direction(), z = unit(cross(x, random.direction()));
  return {x, cross(z, x), z};
}

inline std::vector<Vec3> points_on_a_sphere(Random& random, size_t count) {
  std::vector<Vec3> points(count);
  for (Vec3& point : points) point = random.direction();
  return points;
}

inline double enclosed_volume(const std::vector<Vec3>& points, const std::vector<Triangle>& triangles) {
  double sum = 0;
  for (const auto& [a, b, c] : triangles)
    sum += dot(points[a] - points[0], area_vector(points[a], points[b], points[c]));
  return sum / 3;
}

/// The convex shape's share behind the plane.
inline Shape cut(const Shape& convex, const Plane& plane) {
  std::vector<Vec3> kept;
  for (const Vec3& point : convex.points) {
    if (plane.distance(point) <= 0) kept.push_back(point);
  }
  if (kept.size() == convex.points.size()) return convex;
  for (const Triangle& triangle : convex.triangles) {
    for (int k = 0; k < 3; ++k) {
      const Vec3 &a = convex.points[triangle[k]], &b = convex.points[triangle[(k + 1) % 3]];
      const double from = plane.distance(a), to = plane.distance(b);
      if (from < 0 && to > 0) kept.push_back(lerp(a, b, from / (from - to)));
    }
  }
  Hull hull = convex_hull(kept, bounds_of(kept).centre(), kMostHullVertices);
  return {std::move(hull.points), std::move(hull.triangles)};
}

/// Owns what build_physics() reads.
struct Model {
  struct OwnedChunk {
    uint32_t node;
    Shape shape;
    Mesh mesh;
    std::vector<Plane> cell;
    uint32_t region = 0;
  };
  std::vector<OwnedChunk> owned;
  std::vector<NodePhysicsOptions> nodes;
  std::vector<Bond> cut_bonds;

  void add_chunk(const Shape& shape, const std::vector<Plane>& cell = {}) {
    const auto node = static_cast<uint32_t>(nodes.size() - 1);
    owned.push_back({node, shape, {.positions = shape.points, .triangles = shape.triangles}, cell});
  }
  void add_node(const std::vector<Shape>& chunks, const NodePhysicsOptions& options = {}) {
    nodes.push_back(options);
    for (const Shape& chunk : chunks) add_chunk(chunk);
  }
  /// Turns each node into a region of the first.
  void split_one_node() {
    nodes.resize(1);
    for (OwnedChunk& chunk : owned) chunk.region = std::exchange(chunk.node, 0);
  }
  Physics build() const {
    std::vector<ChunkGeometry> chunks;
    chunks.reserve(owned.size());
    for (const OwnedChunk& own : owned) chunks.push_back({own.node, &own.mesh, &own.shape, own.cell, own.region});
    return build_physics(chunks, nodes, cut_bonds);
  }
};

inline Plane bisector(const Vec3& own, const Vec3& other) {
  const Vec3 normal = unit(other - own);
  return {normal, dot(normal, lerp(own, other, 0.5))};
}

/// Adds a node: the convex shape in Voronoi chunks, with their cells and bonds.
inline void add_broken_node(Model& model, const Shape& convex, const std::vector<Vec3>& sites,
                            const NodePhysicsOptions& options) {
  model.nodes.push_back(options);
  const auto first = static_cast<uint32_t>(model.owned.size()), count = static_cast<uint32_t>(sites.size());
  for (uint32_t own = 0; own < count; ++own) {
    std::vector<std::pair<double, uint32_t>> others;
    for (uint32_t i = 0; i < count; ++i) {
      if (i != own) others.emplace_back(length_squared(sites[i] - sites[own]), i);
    }
    std::ranges::sort(others);
    Shape shape = convex;
    std::vector<Plane> cell;
    for (const auto& [distance_squared, other] : others) {
      const auto reaches = [&, limit = distance_squared / 4](const Vec3& p) {
        return length_squared(p - sites[own]) > limit;
      };
      if (std::ranges::none_of(shape.points, reaches)) break;
      const Plane plane = bisector(sites[own], sites[other]);
      if (std::ranges::none_of(shape.points, [&](const Vec3& p) { return plane.distance(p) > 0; })) continue;
      shape = cut(shape, plane);
      cell.push_back(plane);
      if (own < other) model.cut_bonds.push_back({{first + own, first + other}, 1, sites[own], plane.normal});
    }
    model.add_chunk(shape, cell);
  }
}

inline void add_broken_block(Model& model, const Bounds& box, uint32_t count, Random& random,
                             const NodePhysicsOptions& options = {}) {
  std::vector<Vec3> sites(count);
  for (Vec3& site : sites) {
    for (int axis = 0; axis < 3; ++axis) site[axis] = random.between(box.low[axis], box.high[axis]);
  }
  add_broken_node(model, block(box.low, box.high), sites, options);
}

/// A wall of 4 x 3 x 0.3 m in one chunk, with a gap from `low` to `high`.
inline Shape wall_with_opening(const Vec2& low, const Vec2& high) {
  std::vector<Shape> slabs{block({}, {low.x, 3, 0.3}), block({high.x, 0, 0}, {4, 3, 0.3}),
                           block({low.x, high.y, 0}, {high.x, 3, 0.3})};
  if (low.y > 0) slabs.push_back(block({low.x, 0, 0}, {high.x, low.y, 0.3}));
  return heap(slabs);
}

/// A ring about the z axis, of 2 * `around` * `across` triangles.
inline Shape ring(double radius, double tube, uint32_t around, uint32_t across) {
  Shape shape;
  for (uint32_t i = 0; i < around; ++i) {
    for (uint32_t j = 0; j < across; ++j) {
      const double u = 2 * std::numbers::pi * i / around, v = 2 * std::numbers::pi * j / across;
      const double reach = radius + tube * std::cos(v);
      shape.points.push_back({reach * std::cos(u), reach * std::sin(u), tube * std::sin(v)});
      const auto at = [&](uint32_t di, uint32_t dj) { return (i + di) % around * across + (j + dj) % across; };
      shape.triangles.push_back({at(0, 0), at(1, 0), at(1, 1)});
      shape.triangles.push_back({at(0, 0), at(1, 1), at(0, 1)});
    }
  }
  return shape;
}

inline ChunkPhysics physics_of(const Shape& shape, const NodePhysicsOptions& options = {}) {
  Model model;
  model.add_node({shape}, options);
  return model.build().chunks[0];
}

}  // namespace rubble::shapes
