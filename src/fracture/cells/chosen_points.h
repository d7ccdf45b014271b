#pragma once

#include <bit>
#include <optional>
#include <utility>
#include <vector>

#include "geometry/mesh.h"

namespace rubble {

/// Finds a chosen point near a place, through a hashed grid whose squares are twice the largest radius wide.
class ChosenPoints {
 public:
  void regrid(double radius, size_t expected) {
    density_ = 0.5 / radius;
    heads_.assign(std::bit_ceil(4 * expected), kNone);
    for (uint32_t i = 0; i < points_.size(); ++i) link(i);
  }
  void add(const Vec3& point) {
    points_.push_back(point);
    next_.push_back(kNone);
    link(static_cast<uint32_t>(points_.size() - 1));
  }
  /// The squared distance to some point that is nearer than `radius`, if there is one.
  std::optional<double> find_near(const Vec3& point, double radius) const {
    const Vec3 at = point * density_;
    const auto step = [](double value) { return value - std::floor(value) < 0.5 ? -1.0 : 1.0; };
    const Vec3 steps{step(at.x), step(at.y), step(at.z)};
    for (int square = 0; square < 8; ++square) {
      const Vec3 shift{steps.x * (square & 1), steps.y * (square >> 1 & 1), steps.z * (square >> 2)};
      for (uint32_t i = heads_[slot(at + shift)]; i != kNone; i = next_[i]) {
        const double squared = length_squared(points_[i] - point);
        if (squared < radius * radius) return squared;
      }
    }
    return std::nullopt;
  }

 private:
  size_t slot(const Vec3& at) const {
    const auto whole = [](double value) { return static_cast<uint64_t>(static_cast<int64_t>(value + 0x1p30)); };
    return (whole(at.x) * 0x9e3779b97f4a7c15ULL + whole(at.y) * 0xc2b2ae3d27d4eb4fULL +
            whole(at.z) * 0x165667b19e3779f9ULL) >>
               40 &
           (heads_.size() - 1);
  }
  void link(uint32_t index) { next_[index] = std::exchange(heads_[slot(points_[index] * density_)], index); }

  double density_ = 1;
  std::vector<Vec3> points_;
  std::vector<uint32_t> heads_, next_;
};

}  // namespace rubble
