#include "solid/thicken.h"

#include "diagnostics/invariant.h"
#include "geometry/turn.h"

namespace rubble {
namespace {

/// For each point, the step that takes it about one unit away from all its faces.
std::vector<Vec3> offset_directions(const Shell& shell) {
  std::vector<Vec3> normals(shell.count());
  std::vector<Vec3> directions(shell.points.size());
  for (uint32_t t = 0; t < shell.count(); ++t) {
    const Corners c = shell.corners(t);
    const Vec3 twice_area = area_vector(c) * 2;
    normals[t] = unit(twice_area, {});
    for (int k = 0; k < 3; ++k) {
      const double angle = turn_order({dot(c[(k + 1) % 3] - c[k], c[(k + 2) % 3] - c[k]), length(twice_area)});
      directions[shell.triangles[t][k]] += normals[t] * angle;
    }
  }
  for (Vec3& direction : directions) direction = unit(direction);

  // A cube's corner, at 0.577, still gets its full thickness. A sharper one would shoot a spike through the mesh.
  constexpr double kLeastCosine = 0.55;
  std::vector<double> cosines(shell.points.size(), 1);
  for (uint32_t t = 0; t < shell.count(); ++t) {
    if (normals[t] == Vec3{}) continue;
    for (const uint32_t point : shell.triangles[t])
      cosines[point] = std::min(cosines[point], dot(directions[point], normals[t]));
  }
  for (size_t i = 0; i < directions.size(); ++i) directions[i] = directions[i] / std::max(cosines[i], kLeastCosine);
  return directions;
}

/// For each point, how thick the sheet can be there.
std::vector<double> room_behind(const Shell& shell, std::span<const Vec3> directions, double thickness,
                                const TriangleSet& surroundings) {
  // Under half, so that two sheets that grow towards each other do not meet.
  constexpr double kShareOfGap = 0.45;
  // Among more sheets that lie in one plane and face one way, it is a decal and not the half of a two-sided sheet.
  constexpr uint32_t kMostLayers = 8;
  std::vector<double> room(shell.points.size(), thickness);
  for (uint32_t t = 0; t < shell.count(); ++t) {
    const Corners corners = shell.corners(t);
    const Vec3 inward = -unit(area_vector(corners), {});
    if (inward == Vec3{}) continue;
    // The other side of a bent two-sided quad may lie a little in front, if it is split along the other diagonal.
    const double own_plane = std::min(1e-5 * shell.size, thickness);
    auto hit = surroundings.first_hit(centroid(corners), inward, -std::max(thickness / 4, 1e-6 * shell.size), own_plane,
                                      Facing::back, kMostLayers);
    if (!hit) hit = surroundings.first_hit(centroid(corners), inward, own_plane, thickness / kShareOfGap, Facing::back);
    if (!hit) continue;
    for (const uint32_t point : shell.triangles[t]) room[point] = std::min(room[point], kShareOfGap * hit->distance);
  }
  for (size_t i = 0; i < room.size(); ++i) {
    const double stretch = length(directions[i]);
    const auto hit = surroundings.first_hit(shell.points[i], directions[i] / -stretch, 1e-5 * shell.size,
                                            stretch * room[i] / kShareOfGap, Facing::back);
    if (hit) room[i] = kShareOfGap * hit->distance / stretch;
  }
  return room;
}

void add_back_and_rim(Shell& shell, uint32_t to_back) {
  const uint32_t fronts = shell.count();
  for (uint32_t t = 0; t < fronts; ++t) {
    const auto [a, b, c] = shell.triangles[t];
    Face back = shell.faces[t];
    back.role = FaceRole::back;
    back.shading = back.shading == Shading::reversed ? Shading::as_given : Shading::reversed;
    std::swap(back.vertices[1], back.vertices[2]);
    shell.add({a + to_back, c + to_back, b + to_back}, back);
  }
  for (const uint32_t halfedge : shell.border) {
    const uint32_t from = shell.start_of(halfedge), to = shell.end_of(halfedge);
    Face rim = shell.faces[halfedge / 3];
    const uint32_t from_vertex = rim.vertices[halfedge % 3], to_vertex = rim.vertices[(halfedge + 1) % 3];
    rim.role = FaceRole::back;
    rim.shading = Shading::flat;
    rim.vertices = {to_vertex, from_vertex, from_vertex};
    shell.add({to, from, from + to_back}, rim);
    rim.vertices = {to_vertex, from_vertex, to_vertex};
    shell.add({to, from + to_back, to + to_back}, rim);
  }
  shell.border.clear();
}

}  // namespace

void thicken(Shell& shell, double thickness, double forward_step, const TriangleSet& surroundings) {
  const std::vector<Vec3> directions = offset_directions(shell);
  const std::vector<double> room = room_behind(shell, directions, thickness, surroundings);
  const double least = std::max(0.05 * thickness, std::min(thickness, 1e-5 * shell.size));
  const auto cramped =
      static_cast<size_t>(std::count_if(room.begin(), room.end(), [&](double r) { return r < least; }));
  // With no room behind three quarters of its points, it is one side of a two-sided sheet.
  const bool forward = 4 * cramped > 3 * room.size();

  const auto count = static_cast<uint32_t>(shell.points.size());
  shell.points.resize(2 * size_t{count});
  for (uint32_t i = 0; i < count; ++i) {
    shell.points[count + i] = shell.points[i] - directions[i] * (forward ? 0 : std::max(room[i], least));
    if (forward) shell.points[i] += directions[i] * forward_step;
  }
  add_back_and_rim(shell, count);
  RUBBLE_ASSERT(is_closed(shell.points, shell.triangles));
  shell.measure();
}

}  // namespace rubble
