#pragma once

#include <span>
#include <vector>

#include "geometry/bounds_tree.h"
#include "geometry/mesh.h"

namespace rubble {

struct Edge {
  uint32_t from, to;
  bool operator==(const Edge&) const = default;
  bool operator<(const Edge& other) const { return from != other.from ? from < other.from : to < other.to; }
};

/// Looks along a normal by dropping one coordinate, which rounds nothing and keeps anticlockwise as it is.
struct Projection {
  explicit Projection(const Vec3& normal) {
    const Vec3 size{std::abs(normal.x), std::abs(normal.y), std::abs(normal.z)};
    dropped = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    across = (dropped + (normal[dropped] < 0 ? 2 : 1)) % 3;
    up = 3 - dropped - across;
  }
  Vec2 operator()(const Vec3& point) const { return {point[across], point[up]}; }

  int dropped, across, up;
};

/// What the edge from `a` to `b` adds to the winding number about the origin. The reverse edge gives the negative.
inline int winding_step(Vec2 a, Vec2 b) {
  // Which edges cross cannot be predicted, so this has no branch.
  const int rise = static_cast<int>(b.y > 0) - static_cast<int>(a.y > 0);
  return rise * static_cast<int>(rise * cross(a, b) > 0);
}

/// Removes loops of one point and each pair of opposite edges. The rest come back sorted.
void cancel_opposites(std::vector<Edge>& edges);

/// The edges of `triangles` that have no opposite among them.
std::vector<Edge> outline_of(std::span<const Triangle> triangles);

/// Closes each loop of the sorted `edges` with a fan, whatever its shape.
void fan_outline(std::span<const Edge> edges, std::vector<Triangle>& out);

/// Fills flat outlines with triangles. It keeps its working memory between calls.
class Triangulator {
 public:
  /// `edges` run anticlockwise about `normal`, as many into each point as out of it. They may be concave, have holes,
  /// touch and cross. The outline of the appended triangles is exactly `edges`. A crossing adds a point.
  /// Returns true if the triangles are known to be one connected polygon.
  bool fill(std::vector<Vec3>& points, std::span<const Edge> edges, const Vec3& normal, std::vector<Triangle>& out);

  /// Appends exactly n - 2 triangles for a loop of n points, at least 3, and adds no point. The loop may touch itself.
  /// Where it crosses itself the triangles overlap, and their outline is still the loop.
  void fill_loop(std::span<const Vec3> points, std::span<const uint32_t> loop, const Vec3& normal,
                 std::vector<Triangle>& out);

 private:
  /// What clipping does with a loop that is not simple.
  enum class Tangle { give_up, cut_through };

  struct Corner {
    Vec2 at;
    uint32_t point, before, after;
    bool convex;
  };

  bool trace_loops(const std::vector<Vec3>& points, std::span<const Edge> edges, const Projection& project);
  bool loops_are_apart() const;
  bool clip_ears(uint32_t first, uint32_t end, Tangle tangle, std::vector<Triangle>& out);
  bool is_ear(uint32_t corner, Tangle tangle) const;
  uint32_t flattest_corner(uint32_t start) const;
  void index_reflex_corners();

  std::vector<uint32_t> next_;
  std::vector<Corner> corners_;
  std::vector<uint32_t> loop_ends_;
  std::vector<uint32_t> reflex_;          ///< The corners that may block an ear, but for those in the tree.
  std::vector<uint32_t> indexed_reflex_;  ///< The corner of each item of the tree.
  BoundsTree reflex_tree_;
};

}  // namespace rubble
