// The inner and outer skin of a tray, or the six loose sides of a box, each look like a sheet. Whether they bound a
// solid is a question about all of them: the generalised winding number just behind a sheet is a half from the sheet
// itself, plus half the share of directions in which the back of a sheet is seen. Rays estimate that share.
//
// Where it is high, rims that run alongside each other are joined by one quad. Two rims then are one, and the least
// area that spans it is the strip between them, so ordinary patching does the rest.
//
// Invariant: a quad joins two different rims, and uses each edge once, so every rim is still a closed loop.

#include "solid/stitch.h"

#include <map>

#include "diagnostics/invariant.h"
#include "geometry/disjoint_sets.h"
#include "geometry/parallel.h"
#include "geometry/surface_samples.h"

namespace rubble {
namespace {

/// Just behind a sheet, this winding number is plainly inside.
constexpr double kEnclosedWinding = 0.78;
/// Of a sheet's diagonal: the widest gap to the rim of another.
constexpr double kWidestGapShare = 0.3;
/// Of the shorter of two rims: how much must run alongside the other. One side of a long plank has more.
constexpr double kLeastSharedRim = 0.02;

double winding_behind(const Shell& sheet, const TriangleSet& sheets) {
  constexpr int kRays = 32;
  const double near = 2e-4 * sheet.size;
  int backs = 0;
  Random random(0);
  sample_surface(
      sheet.points, sheet.triangles, sheet.extent.area / kRays, random, [&](const Vec3& at, const Vec3& normal) {
        const Vec3 any = random.direction();
        const auto hit = sheets.first_hit(at - normal * near, dot(any, normal) < 0 ? any : -any, 0, sheet.size);
        // The other side of a two-sided sheet cancels it.
        if (hit && !sheets.first_hit(at, -normal, -near, near, Facing::back)) backs += hit->front ? -1 : 1;
      });
  return 0.5 + 0.5 * backs / kRays;
}

struct RimEdge {
  uint32_t shell, halfedge;
  uint32_t rim;  ///< A number of its own for each connected rim, less than the number of edges.
  Vec3 from, to;
  double reach;
};

std::vector<RimEdge> rim_edges(std::span<const Shell> shells, std::span<const uint32_t> sheets) {
  std::vector<RimEdge> edges;
  for (const uint32_t index : sheets) {
    const Shell& sheet = shells[index];
    DisjointSets connected(sheet.points.size());
    for (const uint32_t halfedge : sheet.border) connected.join(sheet.start_of(halfedge), sheet.end_of(halfedge));
    std::map<uint32_t, uint32_t> rims;
    const double reach = kWidestGapShare * bounds_of(sheet.points).diagonal();
    for (const uint32_t halfedge : sheet.border) {
      const uint32_t rim = rims.try_emplace(connected.root(sheet.start_of(halfedge)), edges.size()).first->second;
      edges.push_back(
          {index, halfedge, rim, sheet.points[sheet.start_of(halfedge)], sheet.points[sheet.end_of(halfedge)], reach});
    }
  }
  return edges;
}

/// Two edges that run back along each other.
struct Seam {
  std::array<uint32_t, 2> edges{kNone, kNone};
  double gap = Bounds::kFar;  ///< The longer side of the quad between them.
  double length = 0;          ///< Of all the edges of their rims that run so.
};

/// The nearest edge of another sheet that runs back along this one, or kNone.
uint32_t partner_of(const RimEdge& edge, std::span<const RimEdge> edges, const BoundsTree& tree) {
  constexpr double kLeastCosine = 0.7;
  const Vec3 middle = lerp(edge.from, edge.to, 0.5), along = unit(edge.to - edge.from);
  uint32_t partner = kNone;
  // The tree is not searched nearest first, so look nearby before looking far.
  for (const double share : {1.0 / 64, 1.0 / 8, 1.0}) {
    double nearest = share * share * edge.reach * edge.reach;
    tree.search([&](const Bounds& box) { return distance_squared(middle, box) < nearest; },
                [&](uint32_t index) {
                  const RimEdge& other = edges[index];
                  if (other.shell == edge.shell || dot(unit(other.from - other.to), along) < kLeastCosine) return true;
                  const double distance = segment_distance_squared(middle, other.from, other.to);
                  if (distance < nearest) partner = index;
                  nearest = std::min(nearest, distance);
                  return true;
                });
    if (partner != kNone) break;
  }
  return partner;
}

/// For each pair of rims that run alongside each other, the narrowest seam. The longest runs come first.
std::vector<Seam> find_seams(std::span<const RimEdge> edges) {
  std::vector<Bounds> boxes(edges.size());
  std::vector<double> rim_lengths(edges.size());
  for (size_t i = 0; i < edges.size(); ++i) {
    boxes[i].add(edges[i].from);
    boxes[i].add(edges[i].to);
    rim_lengths[edges[i].rim] += length(edges[i].to - edges[i].from);
  }
  const BoundsTree tree(boxes);
  std::vector<uint32_t> partners(edges.size());
  for_each_index(
      edges.size(), [&](size_t i) { partners[i] = partner_of(edges[i], edges, tree); }, 64);

  std::map<std::pair<uint32_t, uint32_t>, Seam> by_rims;
  for (uint32_t i = 0; i < edges.size(); ++i) {
    if (partners[i] == kNone || partners[partners[i]] == kNone) continue;
    const RimEdge &edge = edges[i], &partner = edges[partners[i]];
    if (edges[partners[partners[i]]].rim != edge.rim) continue;
    Seam& seam = by_rims[std::minmax(edge.rim, partner.rim)];
    const double gap = std::max(length(edge.from - partner.to), length(edge.to - partner.from));
    if (gap < seam.gap) seam = {{i, partners[i]}, gap, seam.length};
    seam.length += length(edge.to - edge.from) / 2;
  }
  std::vector<Seam> seams;
  for (const auto& [rims, seam] : by_rims) {
    if (seam.length >= kLeastSharedRim * std::min(rim_lengths[rims.first], rim_lengths[rims.second]))
      seams.push_back(seam);
  }
  std::ranges::stable_sort(seams, std::greater(), &Seam::length);
  return seams;
}

/// Leaves the two halfedges in the border, for the caller to remove.
void add_quad(Shell& shell, uint32_t one, uint32_t other) {
  const Face face = patch_face_beside(shell.faces[one / 3]);
  shell.border.insert(shell.border.end(), {3 * shell.count() + 1, 3 * shell.count() + 5});
  shell.add({shell.end_of(one), shell.start_of(one), shell.end_of(other)}, face);
  shell.add({shell.end_of(one), shell.end_of(other), shell.start_of(other)}, face);
}

bool border_is_of_loops(const Shell& shell) {
  std::vector<int> balance(shell.points.size());
  for (const uint32_t halfedge : shell.border) {
    ++balance[shell.start_of(halfedge)];
    --balance[shell.end_of(halfedge)];
  }
  return std::ranges::all_of(balance, [](int surplus) { return surplus == 0; });
}

}  // namespace

std::vector<uint32_t> enclosing_sheets(std::span<const Shell> shells, std::span<const uint32_t> sheets) {
  if (sheets.empty()) return {};
  Shape all;
  for (const uint32_t sheet : sheets) all.append(shells[sheet].points, shells[sheet].triangles);
  TriangleSet faces(all.points, all.triangles);
  faces.index();
  std::vector<double> windings(sheets.size());
  for_each_index(sheets.size(), [&](size_t i) { windings[i] = winding_behind(shells[sheets[i]], faces); });
  std::vector<uint32_t> enclosing;
  for (size_t i = 0; i < sheets.size(); ++i) {
    if (windings[i] >= kEnclosedWinding) enclosing.push_back(sheets[i]);
  }
  return enclosing;
}

std::vector<Stitched> stitch_sheets(std::span<const Shell> shells, std::span<const uint32_t> sheets) {
  if (sheets.size() < 2) return {};
  const std::vector<RimEdge> edges = rim_edges(shells, sheets);
  DisjointSets rims(edges.size()), groups(shells.size());
  std::vector<bool> is_used(edges.size());
  std::vector<Seam> joined;
  for (const Seam& seam : find_seams(edges)) {
    const auto [a, b] = seam.edges;
    if (is_used[a] || is_used[b] || rims.root(edges[a].rim) == rims.root(edges[b].rim)) continue;
    is_used[a] = is_used[b] = true;
    rims.join(edges[a].rim, edges[b].rim);
    groups.join(edges[a].shell, edges[b].shell);
    joined.push_back(seam);
  }

  std::map<uint32_t, Stitched> by_group;
  std::vector<uint32_t> first_halfedge(shells.size(), kNone);
  std::map<uint32_t, std::vector<uint32_t>> closed;
  for (const Seam& seam : joined) {
    const uint32_t group = groups.root(edges[seam.edges[0]].shell);
    Stitched& stitched = by_group[group];
    const auto place = [&](const RimEdge& edge) {
      if (first_halfedge[edge.shell] == kNone) {
        first_halfedge[edge.shell] = 3 * stitched.shell.count();
        stitched.shell.append(shells[edge.shell]);
        stitched.members.push_back(edge.shell);
      }
      return closed[group].emplace_back(first_halfedge[edge.shell] + edge.halfedge);
    };
    const uint32_t one = place(edges[seam.edges[0]]);
    add_quad(stitched.shell, one, place(edges[seam.edges[1]]));
  }
  std::vector<Stitched> all;
  for (auto& [group, stitched] : by_group) {
    std::vector<uint32_t>& gone = closed[group];
    std::ranges::sort(gone);
    std::erase_if(stitched.shell.border, [&](uint32_t halfedge) { return std::ranges::binary_search(gone, halfedge); });
    RUBBLE_ASSERT(std::ranges::adjacent_find(gone) == gone.end());
    RUBBLE_ASSERT(border_is_of_loops(stitched.shell));
    stitched.shell.measure();
    all.push_back(std::move(stitched));
  }
  return all;
}

}  // namespace rubble
