#include "solid/shell.h"

#include "geometry/buckets.h"
#include "geometry/disjoint_sets.h"
#include "geometry/parallel.h"

namespace rubble {
namespace {

/// The usual dense mesh is one closed shell, which then need not be copied.
std::optional<Extent> extent_as_one_solid(const Soup& soup) {
  Extent extent;
  uint32_t shells = 0;
  side_by_side([&] { extent = extent_of(soup.points, soup.triangles); },
               [&] {
                 DisjointSets connected(soup.points.size());
                 for (const Triangle& triangle : soup.triangles) connected.join_all(triangle);
                 std::vector<uint32_t> labels;
                 shells = connected.label(labels);
               });
  return shells == 1 && !is_flat(extent, soup.size) ? std::optional(extent) : std::nullopt;
}

void mark_flat_shells(const Soup& soup, std::span<const uint32_t> shell_of, uint32_t shells,
                      std::vector<bool>& two_sided) {
  std::vector<Extent> extents(shells);
  std::vector<uint32_t> origins(shells, kNone);
  for (uint32_t t = 0; t < soup.count(); ++t) {
    const uint32_t shell = shell_of[t];
    if (origins[shell] == kNone) origins[shell] = soup.triangles[t][0];
    const Corners corners = soup.corners(t);
    const Vec3 area = area_vector(corners);
    extents[shell].volume += dot(corners[0] - soup.points[origins[shell]], area) / 3;
    extents[shell].area += length(area);
  }
  for (uint32_t t = 0; t < soup.count(); ++t) two_sided[t] = is_flat(extents[shell_of[t]], soup.size);
}

/// A fin is a stretch of a shell whose triangles lie back to back.
void mark_fins(const Soup& soup, const Halfedges& halfedges, std::span<const uint32_t> shell_of,
               std::vector<bool>& two_sided) {
  std::vector<std::array<uint32_t, 3>> uses;
  for (const std::vector<uint32_t>& edge : halfedges.crowded) {
    uses.clear();
    for (const uint32_t halfedge : edge) uses.push_back({shell_of[halfedge / 3], soup.apex_of(halfedge), halfedge / 3});
    std::sort(uses.begin(), uses.end());
    for (size_t i = 1; i < uses.size(); ++i) {
      if (uses[i][0] == uses[i - 1][0] && uses[i][1] == uses[i - 1][1])
        two_sided[uses[i][2]] = two_sided[uses[i - 1][2]] = true;
    }
  }
}

/// Unpairs the halfedges at which a sheet without volume folds back on itself or joins a solid. Returns whether there
/// were any.
bool open_two_sided_sheets(const Soup& soup, Halfedges& halfedges, std::span<const uint32_t> shell_of,
                           uint32_t shells) {
  std::vector<bool> two_sided(soup.count());
  mark_flat_shells(soup, shell_of, shells, two_sided);
  mark_fins(soup, halfedges, shell_of, two_sided);
  bool any = false;
  for (uint32_t t = 0; t < soup.count(); ++t) {
    if (!two_sided[t]) continue;
    for (uint32_t halfedge = 3 * t; halfedge < 3 * t + 3; ++halfedge) {
      // Within eight degrees of lying back to back.
      constexpr double kFoldCosine = -0.99;
      const uint32_t other = halfedges.opposite[halfedge];
      if (other == kNone) continue;
      const Vec3 mine = area_vector(soup.corners(t)), theirs = area_vector(soup.corners(other / 3));
      if (two_sided[other / 3] && dot(mine, theirs) > kFoldCosine * length(mine) * length(theirs)) continue;
      halfedges.opposite[halfedge] = halfedges.opposite[other] = kNone;
      any = true;
    }
  }
  return any;
}

}  // namespace

void Shell::drop_unused_points() {
  std::vector<uint32_t> renumbered(points.size(), kNone);
  std::vector<Vec3> used;
  for (Triangle& triangle : triangles) {
    for (uint32_t& point : triangle) {
      if (renumbered[point] == kNone) {
        renumbered[point] = static_cast<uint32_t>(used.size());
        used.push_back(points[point]);
      }
      point = renumbered[point];
    }
  }
  points = std::move(used);
}

void Shell::append(const Shell& other) {
  source = other.source;
  size = other.size;
  for (const uint32_t halfedge : other.border) border.push_back(3 * count() + halfedge);
  const auto shift = static_cast<uint32_t>(points.size());
  points.insert(points.end(), other.points.begin(), other.points.end());
  for (uint32_t t = 0; t < other.count(); ++t) {
    const auto [a, b, c] = other.triangles[t];
    add({a + shift, b + shift, c + shift}, other.faces[t]);
  }
  extent = {extent.volume + other.extent.volume, extent.area + other.extent.area};
}

std::vector<Shell> split_into_shells(Soup soup, Halfedges halfedges) {
  if (const std::optional<Extent> extent = halfedges.is_manifold() ? extent_as_one_solid(soup) : std::nullopt) {
    std::vector<Shell> only;
    only.push_back({std::move(soup), {}, *extent});
    return only;
  }
  std::vector<uint32_t> shell_of;
  uint32_t count = label_shells(halfedges, shell_of);
  if (open_two_sided_sheets(soup, halfedges, shell_of, count)) count = label_shells(halfedges, shell_of);

  std::vector<Shell> shells(count);
  const Buckets<uint32_t> members = members_by_label(shell_of, count);
  // Corners share a point only if paired halfedges lead from one to the other, so a sheet's front and back do not.
  DisjointSets fans(halfedges.opposite.size());
  for (uint32_t halfedge = 0; halfedge < halfedges.opposite.size(); ++halfedge) {
    const uint32_t other = halfedges.opposite[halfedge];
    if (other != kNone) fans.join(halfedge, other - other % 3 + (other + 1) % 3);
  }
  std::vector<uint32_t> local(halfedges.opposite.size(), kNone);
  for (uint32_t index = 0; index < count; ++index) {
    Shell& shell = shells[index];
    shell.source = soup.source;
    shell.size = soup.size;
    shell.triangles.reserve(members[index].size());
    shell.faces.reserve(members[index].size());
    for (const uint32_t t : members[index]) {
      Triangle triangle = soup.triangles[t];
      for (uint32_t k = 0; k < 3; ++k) {
        uint32_t& point = local[fans.root(3 * t + k)];
        if (point == kNone) {
          point = static_cast<uint32_t>(shell.points.size());
          shell.points.push_back(soup.points[triangle[k]]);
        }
        triangle[k] = point;
        if (halfedges.opposite[3 * t + k] == kNone) shell.border.push_back(3 * shell.count() + k);
      }
      shell.add(triangle, soup.faces[t]);
    }
    shell.measure();
  }
  return shells;
}

}  // namespace rubble
