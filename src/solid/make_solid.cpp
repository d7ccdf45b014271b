#include "solid/make_solid.h"

#include "geometry/parallel.h"
#include "solid/bodies.h"
#include "solid/cavities.h"
#include "solid/closing.h"
#include "solid/weld.h"
#include "solid/winding.h"

namespace rubble {
namespace {

Sides mend(Soup& soup, Repairs& repairs) {
  constexpr int kMostFlipRounds = 32;
  Sides sides = find_sides(soup);
  const auto flip_strays = [&] {
    for (int round = 0; round < kMostFlipRounds && flip_stray_regions(soup, sides); ++round) sides = find_sides(soup);
  };
  if (!sides.open.empty() && weld_seams(soup, sides, repairs)) sides = find_sides(soup);
  if (!sides.crowded.empty() && drop_duplicates(soup, sides, repairs)) sides = find_sides(soup);
  flip_strays();
  if (!sides.open.empty() && split_t_junctions(soup, sides, repairs)) sides = find_sides(soup);
  pair_crowded_sides(soup, sides);
  return sides;
}

void drop_lines(std::vector<Shell>& shells, Repairs& repairs) {
  std::erase_if(shells, [&](const Shell& shell) {
    const bool is_line = shell.extent.area <= 1e-7 * shell.size * bounds_of(shell.points).diagonal();
    if (is_line) repairs.degenerate_faces += shell.count();
    return is_line;
  });
}

std::vector<Shell> find_shells(const SolidRequest& request, RepairedNode& node) {
  Soup soup = weld_exactly(*request.mesh, node.repairs);
  node.sheet_thickness = request.sheet_thickness.value_or(kSheetShare * soup.size);
  Sides sides = mend(soup, node.repairs);
  std::vector<Shell> shells = split_into_shells(std::move(soup), std::move(sides));
  drop_lines(shells, node.repairs);
  node.repairs.shells = static_cast<uint32_t>(shells.size());
  return shells;
}

bool needs_closing(const Shell& shell) { return !shell.border.empty() || is_flat(shell.extent, shell.size); }

/// The faces of the whole model, or none if there is nothing to close.
Shape gather_faces(const std::vector<std::vector<Shell>>& nodes) {
  Shape all;
  const auto any_open = [](const std::vector<Shell>& shells) {
    return std::any_of(shells.begin(), shells.end(), needs_closing);
  };
  if (std::none_of(nodes.begin(), nodes.end(), any_open)) return all;
  for (const std::vector<Shell>& shells : nodes) {
    for (const Shell& shell : shells) all.append(shell.points, shell.triangles);
  }
  return all;
}

void close_shells(std::vector<Shell>& shells, std::optional<double> sheet_thickness, const TriangleSet& source,
                  RepairedNode& node) {
  double area = 0;
  for (const Shell& shell : shells) area += shell.extent.area;
  std::vector<Closing> closings(shells.size());
  for_each_index(shells.size(), [&](size_t i) {
    if (needs_closing(shells[i])) closings[i] = close_shell(shells[i], sheet_thickness, source);
  });
  for (const Closing& closing : closings) {
    node.repairs.patched_holes += closing.patches;
    node.repairs.thickened_sheets += static_cast<uint32_t>(closing.sheet_area > 0);
    node.sheet_share += closing.sheet_area / area;
    node.seen_patch_share += closing.seen_patch_area / (area / 4);
  }
}

/// Notes where each source triangle went, and whether it was turned over.
void trace_sources(const Mesh& mesh, const std::vector<Shell>& solids, RepairedNode& node) {
  node.solid_of_triangle.assign(mesh.triangles.size(), kNone);
  for (uint32_t number = 0; number < solids.size(); ++number) {
    node.solid_volumes.push_back(solids[number].extent.volume);
    for (const Face& face : solids[number].faces) {
      if (face.role != FaceRole::outer || node.solid_of_triangle[face.source] != kNone) continue;
      node.solid_of_triangle[face.source] = number;
      const Triangle& given = mesh.triangles[face.source];
      node.repairs.flipped_faces += static_cast<uint32_t>(face.vertices[1] == given[2] || face.vertices[2] == given[1]);
    }
  }
}

}  // namespace

std::vector<RepairedNode> make_solids(std::span<const SolidRequest> requests) {
  std::vector<RepairedNode> nodes(requests.size());
  std::vector<std::vector<Shell>> shells(requests.size());
  for_each_index(nodes.size(), [&](size_t i) { shells[i] = find_shells(requests[i], nodes[i]); });

  const Shape faces = gather_faces(shells);
  TriangleSet source(faces.points, faces.triangles);
  source.index();
  for_each_index(nodes.size(), [&](size_t i) {
    close_shells(shells[i], requests[i].sheet_thickness, source, nodes[i]);
    settle_cavities(shells[i], nodes[i].repairs);
    trace_sources(*requests[i].mesh, shells[i], nodes[i]);
    nodes[i].bodies = gather_bodies(std::move(shells[i]), requests[i].reach);
  });
  return nodes;
}

}  // namespace rubble
