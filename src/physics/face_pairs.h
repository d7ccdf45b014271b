#pragma once

#include <bit>
#include <vector>

#include "geometry/lanes.h"
#include "physics/face_index.h"

namespace rubble {

/// Some faces, whose boxes are tested four at a time.
class FaceList {
 public:
  void clear() { faces_.clear(); }
  size_t size() const { return faces_.size(); }
  const Bounds& bounds() const { return bounds_; }

  void add(const IndexedFace& face) {
    const size_t quad = faces_.size() / 4, lane = faces_.size() % 4;
    if (faces_.empty()) bounds_ = {};
    if (quad == quads_.size()) quads_.emplace_back();
    for (int axis = 0; axis < 3; ++axis) {
      quads_[quad].low[axis][lane] = static_cast<float>(face.box.low[axis]);
      quads_[quad].high[axis][lane] = static_cast<float>(face.box.high[axis]);
    }
    faces_.push_back(&face);
    bounds_.add(face.box);
  }

  /// Calls `visit(face)` for each whose box meets `box`, in order. Rounding to floats keeps order, so none is missed.
  template <class Visit>
  void for_each_in(const Bounds& box, const Visit& visit) const {
    Quad own;
    for (int axis = 0; axis < 3; ++axis) {
      own.low[axis] = Lanes{} + static_cast<float>(box.low[axis]);
      own.high[axis] = Lanes{} + static_cast<float>(box.high[axis]);
    }
    for (size_t first = 0; first < faces_.size(); first += 4) {
      const Quad& quad = quads_[first / 4];
      const auto along = [&](int axis) {
        return (quad.low[axis] <= own.high[axis]) & (own.low[axis] <= quad.high[axis]);
      };
      const LaneBits meets = along(0) & along(1) & along(2);
      const auto halves = std::bit_cast<std::array<uint64_t, 2>>(meets);
      if ((halves[0] | halves[1]) == 0) continue;
      for (size_t i = first; i < std::min(first + 4, faces_.size()); ++i) {
        if (meets[i - first] != 0 && boxes_meet(box, faces_[i]->box)) visit(*faces_[i]);
      }
    }
  }

 private:
  struct Quad {
    std::array<Lanes, 3> low, high;
  };

  std::vector<const IndexedFace*> faces_;
  std::vector<Quad> quads_;  ///< Kept when the list is cleared.
  Bounds bounds_;
};

/// Calls `visit(a, b)` for each face of the first shape and each of the second whose boxes lie within `reach`.
template <class Visit>
void for_each_face_pair(const FaceIndex& first, const FaceIndex& second, double reach, const Visit& visit) {
  constexpr size_t kMostListed = 1024;  // Up to this many, a list is quicker than the tree.
  thread_local FaceList kept;
  FaceList& listed = kept;
  listed.clear();
  const bool too_many = second.any_face_in(first.bounds().grown(reach), [&](const IndexedFace& face) {
    listed.add(face);
    return listed.size() == kMostListed;
  });
  if (listed.size() == 0) return;
  first.any_face_in((too_many ? second.bounds() : listed.bounds()).grown(reach), [&](const IndexedFace& a) {
    const auto offer = [&](const IndexedFace& b) {
      visit(a, b);
      return false;
    };
    if (too_many) return second.any_face_in(a.box.grown(reach), offer);
    listed.for_each_in(a.box.grown(reach), offer);
    return false;
  });
}

}  // namespace rubble
