#include "fracture/piece.h"

namespace rubble {

void Piece::measure() {
  bounds = bounds_of(points);
  extent = {};
  if (points.empty()) return;
  const Vec3 origin = points[0];
  for (const auto& [a, b, c] : skin()) {
    const Vec3 area = area_vector(points[a], points[b], points[c]);
    extent.volume += dot(points[a] - origin, area);
    extent.area += length(area);
  }
  for (Cap& cap : caps) {
    Vec3 moment{};
    cap.area = 0;
    for (const auto& [a, b, c] : triangles_of(cap)) {
      const double area = dot(area_vector(points[a], points[b], points[c]), cap.normal);
      extent.volume += area * dot(points[a] - origin, cap.normal);
      cap.area += std::abs(area);
      moment += (points[a] + points[b] + points[c]) * std::abs(area);
    }
    cap.centre = cap.area > 0 ? moment / (3 * cap.area) : points[triangles[cap.first][0]];
    extent.area += cap.area;
  }
  extent.volume /= 3;
}

Piece concatenate(std::span<const Piece* const> pieces, const std::vector<bool>& dropped) {
  Piece all{pieces[0]->cell, pieces[0]->solid};
  size_t points = 0, triangles = 0;
  for (const Piece* piece : pieces) {
    points += piece->points.size();
    triangles += piece->triangles.size();
  }
  all.points.reserve(points);
  all.origins.reserve(points);
  all.triangles.reserve(triangles);
  const auto append = [&](std::span<const Triangle> from, uint32_t shift) {
    for (const auto& [a, b, c] : from) all.triangles.push_back({a + shift, b + shift, c + shift});
  };
  for (const Piece* piece : pieces) {
    append(piece->skin(), all.points.size());
    all.faces.insert(all.faces.end(), piece->faces.begin(), piece->faces.end());
    all.points.insert(all.points.end(), piece->points.begin(), piece->points.end());
    all.origins.insert(all.origins.end(), piece->origins.begin(), piece->origins.end());
    all.bounds.add(piece->bounds);
    all.extent.volume += piece->extent.volume;
    all.extent.area += piece->extent.area;
  }
  size_t shift = 0, seen = 0;
  for (const Piece* piece : pieces) {
    for (const Cap& cap : piece->caps) {
      if (!dropped.empty() && dropped[seen++]) continue;
      all.caps.emplace_back(cap).first = static_cast<uint32_t>(all.triangles.size());
      append(piece->triangles_of(cap), shift);
    }
    shift += piece->points.size();
  }
  return all;
}

}  // namespace rubble
