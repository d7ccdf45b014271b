// Greedy k-medoids: each new shade is the colour that removes most visible error. Shades are colours that the model
// has, never mixtures of them.
#include "colours/shades.h"

#include <algorithm>

#include "colours/main_colour.h"

namespace rubble {
namespace {

constexpr size_t kMostShades = 8;
/// By colour_difference(). Light and shadow change a face by more than this.
constexpr double kUnseenDifference = 0.06;
/// Error, averaged over all cut faces, that is not worth a draw call: a quite wrong colour on a thousandth of them.
constexpr double kLeastGain = 3e-4;
/// Colours that are tried for each shade, at equal steps of the error that is left.
constexpr int kCandidates = 24;

double visible_error(const ColouredArea& face, const Float4& shade) {
  return face.area * std::max(0.0, colour_difference(face.colour, shade) - kUnseenDifference);
}

}  // namespace

std::vector<Float4> choose_shades(std::span<const ColouredArea> areas) {
  constexpr double kWorstDifference = 3;
  std::vector<double> errors;
  double area = 0;
  for (const ColouredArea& face : areas) {
    errors.push_back(face.area * kWorstDifference);
    area += face.area;
  }
  std::vector<Float4> shades;
  for (double left = area * kWorstDifference; shades.size() < kMostShades;) {
    Float4 best = areas[0].colour;
    double most = 0, due = left / kCandidates / 2;
    for (size_t candidate = 0; candidate < areas.size(); ++candidate) {
      if ((due -= errors[candidate]) >= 0) continue;
      due = left / kCandidates;
      double gain = 0;
      for (size_t i = 0; i < areas.size(); ++i)
        gain += errors[i] > 0 ? std::max(0.0, errors[i] - visible_error(areas[i], areas[candidate].colour)) : 0;
      if (gain > most) std::tie(best, most) = std::pair(areas[candidate].colour, gain);
    }
    if (!shades.empty() && most <= kLeastGain * area) break;
    shades.push_back(best);
    left -= most;
    for (size_t i = 0; i < areas.size(); ++i) errors[i] = std::min(errors[i], visible_error(areas[i], best));
  }
  return shades;
}

size_t nearest_shade(std::span<const Float4> shades, const Float4& colour) {
  const auto difference = [&](const Float4& shade) { return colour_difference(shade, colour); };
  return std::ranges::min_element(shades, {}, difference) - shades.begin();
}

}  // namespace rubble
