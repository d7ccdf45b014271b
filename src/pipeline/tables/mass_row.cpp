#include "pipeline/tables/mass_row.h"

#include <algorithm>
#include <cmath>

#include "diagnostics/diagnostics.h"
#include "geometry/floats.h"
#include "plan/number_text.h"

namespace rubble {
namespace {

/// Of the largest moment. Rounding can take a needle's least moment to zero, which no engine accepts.
constexpr double kLeastMomentShare = 1e-9;

}  // namespace

rubble_body mass_row(const MassProperties& properties, const std::string& part_path) {
  rubble_body row{static_cast<float>(properties.volume), static_cast<float>(properties.mass)};
  if (!std::isnormal(row.volume) || !std::isnormal(row.mass) || properties.volume < 0) {
    throw Error(Fault::input, "part \"" + part_path + "\": a chunk of " + number_text(properties.volume) + " m^3 and " +
                                  number_text(properties.mass) + " kg does not fit single precision; see --scale");
  }
  const PrincipalAxes principal = principal_axes(properties.inertia);
  const double least = std::max<double>(principal.values.x * kLeastMomentShare, std::numeric_limits<float>::min());
  store(row.inertia, max(principal.values, {least, least, least}));
  if (!std::isfinite(row.inertia[0])) {
    throw Error(Fault::input,
                "part \"" + part_path + "\": its inertia does not fit single precision; see --scale and --total-mass");
  }
  store(row.centre, properties.centre);
  std::ranges::copy(to_quaternion(principal.axes), row.inertia_rotation);
  return row;
}

}  // namespace rubble
