#pragma once

#include <optional>
#include <span>

#include "physics/face_index.h"
#include "physics/hull.h"

namespace rubble {

/// Finds where a hull fills an opening of a shape: an empty place that a ball of some radius fits into.
class OpeningFinder {
 public:
  /// Only the first `framing` triangles raise a suspicion.
  explicit OpeningFinder(const Shape& shape, size_t framing = SIZE_MAX)
      : shape_(shape), framing_(std::span(shape.triangles).first(std::min(framing, shape.triangles.size()))) {}

  /// Whether probes in front of the shape's faces, or only of its large plumb and level ones, find an opening in
  /// `hull`. This is quick for a shape that has none.
  bool suspects(const Hull& hull, double radius, bool frames_only);

  /// Whether `hull` fills an opening. `surface` is what it holds of the shape's.
  bool is_blocked(const Shape& surface, const Hull& hull, double radius);

  /// If it does, the plane to cut it by.
  std::optional<Plane> cut_for(const Shape& surface, const Hull& hull, double radius);

  bool is_solid(const Vec3& point) { return solid().encloses(point); }

 private:
  bool probe_finds_opening(const Shape& surface, const Hull& hull, double radius);
  bool is_open(const Vec3& point, double room);
  std::optional<Plane> across_longest_bridge(const Hull& hull, double radius);
  const FaceIndex& solid();

  const Shape& shape_;
  std::span<const Triangle> framing_;
  std::optional<FaceIndex> solid_;
  int questions_ = 0;
  size_t last_near_vertex_ = 0;
};

}  // namespace rubble
