#pragma once

#include <set>

#include "physics/shapes.h"

/// Slow and plain answers to check the physics stage against.
namespace rubble::oracle {

inline Shape shape_of(const Collider& collider) {
  if (!collider.is_box) return {collider.points, collider.triangles};
  return shapes::moved(shapes::block(-collider.half_extents, collider.half_extents), {collider.axes, collider.centre});
}

inline double volume_of(const ChunkPhysics& result) {
  double volume = 0;
  for (const Collider& collider : result.colliders) {
    const Shape shape = shape_of(collider);
    volume += shapes::enclosed_volume(shape.points, shape.triangles);
  }
  return volume;
}

inline bool holds(std::span<const Collider> colliders, const Vec3& point) {
  return std::ranges::any_of(colliders, [&](const Collider& collider) {
    const Shape shape = shape_of(collider);
    return std::ranges::all_of(shape.triangles, [&](const Triangle& t) {
      return dot(area_vector(shape.points[t[0]], shape.points[t[1]], shape.points[t[2]]), point - shape.points[t[0]]) <=
             0;
    });
  });
}

inline bool holds(const ChunkPhysics& chunk, const Vec3& point) { return holds(chunk.colliders, point); }

/// Whether some face, or some pair of edges or corners, shows more than `gap` between two convex shapes.
inline bool apart(const Shape& a, const Shape& b, double gap) {
  const auto parts = [&](const Vec3& direction) {
    const Vec3 axis = unit(direction);
    Bounds of_a, of_b;
    for (const Vec3& point : a.points) of_a.add(Vec3{dot(point, axis), 0, 0});
    for (const Vec3& point : b.points) of_b.add(Vec3{dot(point, axis), 0, 0});
    return !of_a.grown(gap).overlaps(of_b);
  };
  std::array<std::vector<std::array<Vec3, 2>>, 2> edges;
  for (const Shape* shape : {&a, &b}) {
    for (const Triangle& t : shape->triangles) {
      if (parts(area_vector(shape->points[t[0]], shape->points[t[1]], shape->points[t[2]]))) return true;
      for (int k = 0; k < 3; ++k) {
        const Vec3 &from = shape->points[t[k]], &to = shape->points[t[(k + 1) % 3]];
        if (t[k] < t[(k + 1) % 3]) edges[shape == &a ? 0 : 1].push_back({from, to - from});
      }
    }
  }
  for (const auto& [p, u] : edges[0]) {
    for (const auto& [q, v] : edges[1]) {
      if (parts(cross(u, v))) return true;
    }
  }
  for (const Shape* shape : {&a, &b}) {
    for (const Vec3& corner : shape->points) {
      for (const auto& [p, u] : edges[shape == &a ? 1 : 0]) {
        if (parts(cross(u, cross(u, corner - p))) || parts(corner - p) || parts(corner - p - u)) return true;
      }
    }
  }
  return false;
}

/// The pairs of chunks whose colliders meet once hulls are grown by their margins.
inline std::vector<std::array<uint32_t, 2>> overlaps(const Physics& physics) {
  struct Entry {
    uint32_t chunk;
    Shape shape;
    double skin;
    Bounds bounds;
  };
  std::vector<Entry> entries;
  for (uint32_t chunk = 0; chunk < physics.chunks.size(); ++chunk) {
    for (const Collider& collider : physics.chunks[chunk].colliders) {
      const double skin = collider.is_box ? 0 : physics.chunks[chunk].margin;
      const Shape shape = shape_of(collider);
      entries.push_back({chunk, shape, skin, bounds_of(shape.points).grown(skin)});
    }
  }
  std::set<std::array<uint32_t, 2>> pairs;
  for (const Entry& a : entries) {
    for (const Entry& b : entries) {
      if (a.chunk < b.chunk && a.bounds.overlaps(b.bounds) && !apart(a.shape, b.shape, a.skin + b.skin)) {
        pairs.insert({a.chunk, b.chunk});
      }
    }
  }
  return {pairs.begin(), pairs.end()};
}

}  // namespace rubble::oracle
