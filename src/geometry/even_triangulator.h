#pragma once

#include "geometry/triangulate.h"

namespace rubble {

/// Gives what fill_delaunay does, several times as quickly for the usual small outline. It keeps its working memory
/// between calls.
class EvenTriangulator {
 public:
  /// All the `extra` points lie inside the outline.
  void fill(std::vector<Vec3>& points, std::span<const Edge> edges, std::span<const uint32_t> extra, const Vec3& normal,
            std::vector<Triangle>& out);

 private:
  /// Three in a row are a triangle. Each runs from its own point to that of the next.
  struct Halfedge {
    Vec2 at;
    uint32_t point;
    uint32_t twin;  ///< kNone on the outline.
  };

  /// Edges that end at a point that was just inserted need no flip.
  enum class Suspects { anywhere, round_new_point };

  bool link(std::span<const Vec3> points, std::span<const Triangle> triangles, const Projection& project);
  bool insert(uint32_t point, Vec2 at);
  bool flip_until_even(Suspects where);
  void pair_up(uint32_t a, uint32_t b);

  Triangulator ears_;
  std::vector<Halfedge> halfedges_;
  std::vector<uint32_t> suspects_;  ///< Halfedges that may need a flip.
  std::vector<uint32_t> latest_;    ///< For each point, the last halfedge that leaves it. kNone between calls.
  std::vector<uint32_t> earlier_;   ///< For each halfedge, the one before it that leaves the same point.
};

}  // namespace rubble
