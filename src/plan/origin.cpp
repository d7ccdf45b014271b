#include "plan/origin.h"

#include "geometry/bounds.h"
#include "plan/number_text.h"

namespace rubble {
namespace {

/// In diagonals of the model. Floats this far out are under a hundred thousandth of its size apart.
constexpr double kFarOut = 64;
/// In metres. Not far outside these, the volumes and inertias of chunks fit no float.
constexpr double kSmallestModel = 1e-9, kLargestModel = 1e9;

void shift_points(std::span<Vec3> points, const Vec3& origin) {
  for (Vec3& point : points) point -= origin;
}

}  // namespace

Vec3 choose_origin(std::span<const Mesh> meshes) {
  Bounds bounds;
  for (const Mesh& mesh : meshes) bounds.add(bounds_of(mesh.positions));
  const double size = bounds.diagonal();
  if (!(size >= kSmallestModel && size <= kLargestModel)) {
    throw Error(Fault::input, "the model is " + number_text(size) + " m across, and must be from " +
                                  number_text(kSmallestModel) + " to " + number_text(kLargestModel) +
                                  " m; --scale converts its units");
  }
  const Vec3 centre = bounds.centre();
  if (length(centre) <= kFarOut * size) return {};
  // A multiple of a power of two can be subtracted without rounding.
  const double step = std::ldexp(1.0, std::ilogb(size));
  return Vec3{std::round(centre.x / step), std::round(centre.y / step), std::round(centre.z / step)} * step + Vec3{};
}

void measure_from_origin(Plan& plan) {
  if (plan.origin == Vec3{}) return;
  shift_points(plan.recipe.sites, plan.origin);
  for (NodeRecipe& recipe : plan.recipe.nodes) {
    shift_points(recipe.mesh.positions, plan.origin);
    if (recipe.impact) *recipe.impact -= plan.origin;
  }
  for (PlannedPart& part : plan.parts) {
    part.node.transform.translation -= plan.origin;
    if (part.original) shift_points(part.original->positions, plan.origin);
  }
}

}  // namespace rubble
