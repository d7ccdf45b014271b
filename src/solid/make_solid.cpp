// The repair turns any triangles into closed solids that look the same. It only ever mends what is open, so a closed
// mesh passes through untouched, and it leaves crossing shells crossed.
//
// 1. Mend: weld seams, drop doubled faces, turn stray faces over and split T-junctions, so that faces which were meant
//    to meet share their edges.
// 2. Pair the halfedges, and take each set of faces that they connect as a shell.
// 3. Close each open shell, with patches, alone or with others, or by thickening it.
// 4. Make a cavity of each inward shell that lies in another, and turn the rest outward.
// 5. Gather solids that touch into bodies.
//
// Invariants: after step 2, pairing is mutual and joins opposite halfedges. After step 3, each directed edge of a shell
// has an opposite, which is all that the cutter asks. After step 4, no solid has a negative volume.

#include "solid/make_solid.h"

#include "diagnostics/invariant.h"
#include "geometry/parallel.h"
#include "solid/bodies.h"
#include "solid/cavities.h"
#include "solid/closing.h"
#include "solid/two_sided.h"
#include "solid/weld.h"
#include "solid/winding.h"

namespace rubble {
namespace {

bool pairs_are_opposite(const Soup& soup, const Halfedges& halfedges) {
  for (uint32_t one = 0; one < halfedges.opposite.size(); ++one) {
    const uint32_t other = halfedges.opposite[one];
    if (other != kNone && (halfedges.opposite[other] != one || soup.start_of(one) != soup.end_of(other))) return false;
  }
  return true;
}

bool is_solid(const Shell& shell) { return is_closed(shell.points, shell.triangles) && shell.extent.volume >= 0; }

Halfedges mend(Soup& soup, Repairs& repairs) {
  // A round turns one ring of nested strays. The limit keeps a contrived mesh from taking quadratic time.
  constexpr int kMostFlipRounds = 32;
  Halfedges halfedges = find_halfedges(soup);
  const auto flip_strays = [&] {
    for (int round = 0; round < kMostFlipRounds && flip_stray_tracts(soup, halfedges); ++round)
      halfedges = find_halfedges(soup);
  };
  if (!halfedges.open.empty() && weld_seams(soup, halfedges, repairs)) halfedges = find_halfedges(soup);
  if (!halfedges.crowded.empty() && drop_duplicates(soup, halfedges, repairs)) halfedges = find_halfedges(soup);
  if (align_two_sided_quads(soup, halfedges)) halfedges = find_halfedges(soup);
  flip_strays();
  if (!halfedges.open.empty() && split_t_junctions(soup, halfedges, repairs)) halfedges = find_halfedges(soup);
  pair_crowded_halfedges(soup, halfedges);
  RUBBLE_ASSERT(pairs_are_opposite(soup, halfedges));
  return halfedges;
}

void drop_lines(std::vector<Shell>& shells, Repairs& repairs) {
  std::erase_if(shells, [&](const Shell& shell) {
    // Narrower than the rounding of a float position.
    const bool is_line = shell.extent.area <= 1e-7 * shell.size * bounds_of(shell.points).diagonal();
    if (is_line) repairs.degenerate_faces += shell.count();
    return is_line;
  });
}

std::vector<Shell> find_shells(const SolidRequest& request, RepairedNode& node) {
  Soup soup = weld_exactly(*request.mesh, node.repairs);
  node.sheet_thickness = request.sheet_thickness.value_or(kSheetShare * soup.size);
  Halfedges halfedges = mend(soup, node.repairs);
  std::vector<Shell> shells = split_into_shells(std::move(soup), std::move(halfedges));
  drop_lines(shells, node.repairs);
  node.repairs.shells = static_cast<uint32_t>(shells.size());
  return shells;
}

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

void close_node(std::vector<Shell>& shells, std::optional<double> sheet_thickness, const TriangleSet& source,
                RepairedNode& node) {
  double area = 0;
  Bounds bounds;
  for (const Shell& shell : shells) {
    area += shell.extent.area;
    bounds.add(bounds_of(shell.points));
  }
  for (const Closing& closing : close_shells(shells, sheet_thickness, {source, bounds})) {
    node.repairs.patched_holes += closing.patches;
    node.repairs.thickened_sheets += static_cast<uint32_t>(closing.sheet_area > 0);
    node.sheet_share += closing.sheet_area / area;
    if (closing.encloses) node.enclosing_share += closing.sheet_area / area;
    node.seen_patch_share += closing.seen_patch_area / (area / 4);
    node.seen_lid_share += closing.seen_lid_area / (area / 4);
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
    close_node(shells[i], requests[i].sheet_thickness, source, nodes[i]);
    settle_cavities(shells[i], nodes[i].repairs);
    RUBBLE_ASSERT(std::ranges::all_of(shells[i], is_solid));
    trace_sources(*requests[i].mesh, shells[i], nodes[i]);
    nodes[i].reach = requests[i].reach;
    nodes[i].bodies = gather_bodies(std::move(shells[i]), requests[i].reach);
  });
  return nodes;
}

}  // namespace rubble
