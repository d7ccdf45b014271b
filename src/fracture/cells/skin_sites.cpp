// Sites for chips lie in three layers. The skin's are thrown like darts at points just under the surface. Where the
// solid is thick enough, a sparser backing keeps their cells shallow, so that a bullet leaves a pock and not a shaft.
// The core has fewer still. All lengths are measured after the pattern's linear map.
//
// A site need not be inside the body, since its cell is cut from the body all the same.
#include "fracture/cells/skin_sites.h"

#include "fracture/cells/chosen_points.h"
#include "fracture/demand.h"
#include "geometry/surface_samples.h"

namespace rubble {
namespace {

/// Together these give about one site for each square of the spacing.
constexpr double kDartsPerSquare = 4, kDartRadius = 0.72;
/// In spacings. A thinner solid has one layer of sites, in its middle. A thicker one than the second has a layer on
/// each side, and a backing. Between them the layers part gradually, so that any count can be met.
constexpr double kOneLayerThickness = 1.3, kBackedThickness = 2;
/// In spacings: how deep the backing lies, and how far apart its sites are.
constexpr double kBackingDepth = 1, kBackingSpacing = 1.9;
/// How much coarser chips are on faces that are seldom seen from near.
constexpr double kLiningCoarseness = 1.5, kUndersideCoarseness = 2;
/// The spacing at the focus of the pattern `impact`, and what it gains towards the far corner.
constexpr double kSpacingAtFocus = 0.4, kSpacingGain = 1.2;

class SkinScatter {
 public:
  SkinScatter(const Body& body, const Spread& spread, const ChipGrading& grading)
      : body_(body),
        spread_(spread),
        grading_(grading),
        centre_(body.bounds.centre()),
        unmap_(transposed(cofactors(spread.metric)) * (1 / determinant(spread.metric))) {
    points_.reserve(body.points.size());
    for (const Vec3& point : body.points) points_.push_back(spread.metric * (point - centre_));
    for (const Solid& solid : body.solids) {
      const Extent extent = extent_of(points_, body.triangles_of(solid));
      thicknesses_.push_back(extent.area > 0 ? std::max(0.0, Demand(extent, body.bounds).thickness()) : 0);
      volumes_.push_back(extent.volume);
      area_ += extent.area;
    }
    if (spread.focus) reach_ = length(max(*spread.focus - body.bounds.low, body.bounds.high - *spread.focus));
  }

  double area() const { return area_; }

  std::vector<Vec3> throw_darts(double spacing, size_t expected, Random random) const {
    const double finest = spacing * (spread_.focus ? kSpacingAtFocus : 1), coarsest = spacing * grading_.coarsest;
    ChosenPoints skin, backing;
    skin.regrid(kDartRadius * coarsest, expected);
    backing.regrid(kDartRadius * kBackingSpacing * coarsest, expected);
    std::vector<Vec3> sites;
    const auto offer = [&](ChosenPoints& layer, const Vec3& point, double apart) {
      if (layer.find_near(point, kDartRadius * apart)) return;
      layer.add(point);
      sites.push_back(centre_ + unmap_ * point);
    };

    const double step = finest * finest / kDartsPerSquare;
    double due = step / 2;
    for (uint32_t t = 0; t < body_.triangles.size(); ++t) {
      const Corners corners = corners_of(body_.triangles[t], points_);
      const Vec3 area = area_vector(corners);
      if ((due -= length(area)) >= 0) continue;
      const Vec3 inwards = -unit(area);
      const double thickness = thicknesses_[body_.faces[t].solid], of_face = spacing * coarseness_of(t);
      for (; due < 0; due += step) {
        const Vec3 point = random_point_in(corners, random);
        const double local = std::min(coarsest, of_face * coarseness_at(centre_ + unmap_ * point));
        if (random.uniform() * local * local > finest * finest) continue;
        const double parted =
            std::clamp((thickness / local - kOneLayerThickness) / (kBackedThickness - kOneLayerThickness), 0.0, 1.0);
        const double chance = random.uniform();
        const double depth = (1 - parted) * thickness * (0.4 + 0.2 * chance) + parted * local * (0.1 + 0.3 * chance);
        offer(skin, point + inwards * depth, local);
        if (thickness < kBackedThickness * local) continue;
        offer(backing, point + inwards * (local * kBackingDepth * random.between(0.9, 1.2)), kBackingSpacing * local);
      }
    }
    return sites;
  }

  /// How many sites belong deeper than the backing.
  double core_count(double spacing) const {
    constexpr double kLayersDepth = 1.6;  // In spacings, on each side.
    double volume = 0;
    for (size_t solid = 0; solid < volumes_.size(); ++solid) {
      if (thicknesses_[solid] > 2 * kLayersDepth * spacing)
        volume += volumes_[solid] * (1 - 2 * kLayersDepth * spacing / thicknesses_[solid]);
    }
    const double apart = spacing * grading_.coarsest;
    return volume / (apart * apart * apart);
  }

 private:
  double coarseness_of(uint32_t triangle) const {
    constexpr double kLooksDown = -0.7;
    if (unit(area_vector(corners_of(body_.triangles[triangle], body_.points))).y < kLooksDown)
      return kUndersideCoarseness;
    return body_.faces[triangle].role == FaceRole::lining ? kLiningCoarseness : 1;
  }

  double coarseness_at(const Vec3& point) const {
    if (spread_.focus) return kSpacingAtFocus + kSpacingGain * length(point - *spread_.focus) / reach_;
    return coarseness_at_height(point.y - grading_.foot);
  }

  const Body& body_;
  const Spread& spread_;
  const ChipGrading& grading_;
  Vec3 centre_;
  Mat3 unmap_;
  std::vector<Vec3> points_;
  std::vector<double> thicknesses_, volumes_;  ///< Of each solid.
  double area_ = 0, reach_ = 1;
};

}  // namespace

std::vector<Vec3> scatter_under_skin(const Body& body, uint32_t count, const Spread& spread, const ChipGrading& grading,
                                     Random& random) {
  constexpr int kMostRounds = 6;
  constexpr double kNearEnough = 0.08;
  // Faces that lie on each other take darts and give no sites, so this bounds the time.
  constexpr double kMostSquaresPerSite = 40;
  const SkinScatter scatter(body, spread, grading);
  const double least_spacing = std::sqrt(scatter.area() / (kMostSquaresPerSite * count));
  const Random darts(random.bits());
  std::vector<Vec3> sites;
  double spacing = std::sqrt(0.5 * scatter.area() / count), core = 0;
  double too_fine = 0, too_coarse = Bounds::kFar;
  for (int round = 0; round < kMostRounds; ++round) {
    sites = scatter.throw_darts(spacing, count, darts);
    core = std::min<double>(scatter.core_count(spacing), count);
    const double share = (static_cast<double>(sites.size()) + core) / count;
    if (std::abs(share - 1) <= kNearEnough + 1.0 / count) break;
    (share > 1 ? too_fine : too_coarse) = spacing;
    spacing = too_fine > 0 && too_coarse < Bounds::kFar
                  ? std::sqrt(too_fine * too_coarse)
                  : std::max(least_spacing, spacing * std::clamp(std::sqrt(share), 0.5, 2.0));
  }
  if (core >= 1)
    std::ranges::copy(scatter_sites(body, static_cast<uint32_t>(core), spread, random), std::back_inserter(sites));
  return sites;
}

}  // namespace rubble
