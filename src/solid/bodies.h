#pragma once

#include <utility>

#include "solid/shell.h"

namespace rubble {

/// Gathers solids that come within `reach` of each other, or lie one inside the other. An infinite reach gives one
/// body.
std::vector<Body> gather_bodies(std::vector<Shell> solids, double reach);

/// Makes bodies of solids whose triangles are on the points of another body.
class BodyBuilder {
 public:
  explicit BodyBuilder(std::span<const Vec3> points) : points_(points), local_(points.size(), kNone) {}

  /// `like` gives the new solid's number and material.
  void add(const Solid& like, std::span<const Triangle> triangles, std::span<const Face> faces);
  void add(const Body& from, uint32_t solid) {
    const Solid& like = from.solids[solid];
    add(like, from.triangles_of(like), std::span(from.faces).subspan(like.first, like.count));
  }
  /// All that was added since the last call.
  Body finish() { return std::exchange(body_, {}); }

 private:
  std::span<const Vec3> points_;
  std::vector<uint32_t> local_;  ///< All kNone between calls.
  Body body_;
};

/// The solids of `heap`, gathered in the same way.
std::vector<Body> separate_bodies(Body heap, double reach);

}  // namespace rubble
