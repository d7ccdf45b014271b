#include "fracture/breakage.h"

#include <numeric>

#include "diagnostics/diagnostics.h"
#include "fracture/cells/scatter.h"
#include "fracture/cells/site_tree.h"
#include "fracture/cells/skin_sites.h"
#include "fracture/cells/voronoi.h"
#include "fracture/chunks/gather.h"
#include "fracture/cutting/shards.h"
#include "solid/bodies.h"

namespace rubble {
namespace {

/// Of the usual chunk's size. Anything smaller across would look like dust beside it, and cost a rigid body.
constexpr double kCrumbShare = 0.17;
/// Where small chunks are the point of the pattern.
constexpr double kFineCrumbShare = 0.03;
/// How far glass and brick may miss the count.
constexpr double kCountSlack = 0.1;
/// A splinter's length over its width.
constexpr double kGrainStretch = 7;
/// Each cuts the whole body again, so this bounds the time.
constexpr int kMostAttempts = 8;

Breakage unbroken(const Body& body) {
  Breakage result;
  result.cut = leave_uncut(body);
  result.grouping = {1, result.cut.clumps};
  return result;
}

void regroup(const BodyJob& job, JoinRule rule, Breakage& result) {
  std::vector<uint32_t> groups;
  if (!result.layout.groups.empty()) {
    for (const Piece& piece : result.cut.pieces) groups.push_back(result.layout.groups[piece.cell]);
  }
  rule.groups = groups;
  result.grouping = join_pieces(result.cut, result.links, rule, plane_tolerance(job.body.bounds));
}

void sort_by_place(Layout& layout) {
  const Layout unsorted = layout;
  const SiteTree tree(unsorted.sites);
  for (size_t i = 0; i < layout.sites.size(); ++i) {
    layout.sites[i] = unsorted.sites[tree.order()[i]];
    if (!layout.groups.empty()) layout.groups[i] = unsorted.groups[tree.order()[i]];
  }
}

Breakage break_along(const BodyJob& job, Layout layout, const JoinRule& rule) {
  if (layout.sites.size() < 2) return unbroken(job.body);
  // Chunks and chips are numbered in the order of their first cells.
  if (job.numbers_by_place || job.chips > 0) sort_by_place(layout);
  Breakage result{std::move(layout)};
  result.cells = voronoi_cells(result.layout.sites, result.layout.metric, job.body.bounds);
  result.cut = cut_body(job.body, result.cells, job.reach);
  result.links = find_links(result.cut, job.reach);
  regroup(job, rule, result);
  return result;
}

/// Every site gives a chunk or more, so joining reaches the count exactly. Only crumbs can leave it short.
Breakage break_scattered(const BodyJob& job, const Spread& spread) {
  Breakage result;
  uint32_t sites = job.count;
  for (int attempt = 0; attempt < kMostAttempts && result.grouping.chunk_count < job.count; ++attempt) {
    if (attempt > 0) sites += std::min(sites, (job.count - result.grouping.chunk_count + 1) << attempt);
    Random random(job.seed);
    const double crumbs = attempt > kMostAttempts / 2 ? 0 : spread.focus ? kFineCrumbShare : kCrumbShare;
    result = break_along(job, {scatter_sites(job.body, sites, spread, random), spread.metric}, {job.count, crumbs});
  }
  return result;
}

/// A lattice knows the body's box but not its holes, so its density is corrected by what the cut gives.
template <class LayOut>
Breakage break_on_lattice(const BodyJob& job, double density, double crumbs, const LayOut& lay_out) {
  // Among a few chunks one more or less matters, and joining one does not spoil the pattern.
  constexpr uint32_t kFewChunks = 30;
  const double slack = job.count < kFewChunks ? 0 : kCountSlack * job.count;
  std::optional<Breakage> least_over;
  for (int attempt = 0; attempt < kMostAttempts && !(least_over && attempt > 3); ++attempt) {
    Breakage result = break_along(job, lay_out(density), {kNone, crumbs});
    const double count = result.grouping.chunk_count;
    if (std::abs(count - job.count) <= slack) return result;
    if (count > job.count && (!least_over || count < least_over->grouping.chunk_count)) least_over = std::move(result);
    if (count > job.count && count <= (1 + 2 * kCountSlack) * job.count && slack == 0) break;
    density *= job.count / std::max(count, 1.0) * (attempt > 1 ? 1.1 : 1);
    density = std::clamp(density, 2.0, 24.0 * job.count);
  }
  if (least_over) {
    regroup(job, {job.count, crumbs}, *least_over);
    return std::move(*least_over);
  }
  Breakage plain = break_scattered(job, {});
  plain.pattern_replaced = true;
  return plain;
}

/// An impact on another window says nothing about this one.
Vec3 impact_on(const BodyJob& job, const Vec3& middle) {
  const Bounds near = job.body.bounds.grown(0.25 * job.body.bounds.diagonal());
  return job.node.impact && near.contains(*job.node.impact) ? *job.node.impact : middle;
}

bool is_pane(const OrientedBox& box) { return box.size().z <= 0.5 * box.size().y; }

Breakage break_glass(const BodyJob& job) {
  const OrientedBox box = snug_box(job.body);
  const Vec3 impact = impact_on(job, box.centre);
  if (!is_pane(box)) {
    Breakage chunky = break_scattered(job, {{}, impact});
    chunky.pattern_replaced = true;
    return chunky;
  }
  return break_on_lattice(job, job.count, kFineCrumbShare, [&](double density) {
    Random random(job.seed);
    return glass_layout(box, impact, density, random);
  });
}

Breakage break_brick(const BodyJob& job) {
  const OrientedBox box = snug_box(job.body);
  return break_on_lattice(job, job.count, kCrumbShare, [&](double density) { return brick_layout(box, density); });
}

/// How sites are scattered for the pattern, or for what stands in for its lattice.
Spread spread_of(const BodyJob& job) {
  // Chunks of bricks are longer than they are high, since a wall parts most easily along its courses.
  constexpr double kCourseStretch = 1.5;
  switch (job.pattern) {
    case Pattern::impact:
      return {{}, job.node.impact.value_or(job.body.bounds.centre())};
    case Pattern::wood:
      return {Mat3{} + outer(*job.grain, *job.grain) * (1 / kGrainStretch - 1)};
    case Pattern::brick:
      return {{{1 / kCourseStretch, 0, 0}, {0, 1, 0}, {0, 0, 1 / kCourseStretch}}};
    default:
      return {};
  }
}

/// A hollow body as it was before, if it was convex: its rooms then touched none of its faces.
Body without_lining(const Body& body) {
  BodyBuilder builder(body.points);
  for (const Solid& solid : body.solids) {
    std::vector<Triangle> triangles;
    std::vector<Face> faces;
    for (uint32_t t = solid.first; t < solid.first + solid.count; ++t) {
      if (body.faces[t].role == FaceRole::lining) continue;
      triangles.push_back(body.triangles[t]);
      faces.push_back(body.faces[t]);
    }
    builder.add(solid, triangles, faces);
  }
  return builder.finish();
}

/// The cells of the solid body's shards, cut from the hollow one.
void hollow_shards(const BodyJob& job, Breakage& result) {
  for (size_t i = 0; i < result.cells.size(); ++i) {
    const std::vector<Vec3>& corners = result.cut.pieces[i].points;
    Cell cell =
        convex_cell((corners[0] + corners[1] + corners[2] + corners[3]) / 4, result.cells[i].planes, job.body.bounds);
    for (uint32_t& neighbour : cell.neighbours) neighbour = result.cells[i].neighbours[neighbour];
    result.cells[i] = std::move(cell);
  }
  result.cut = cut_body_slowly(job.body, result.cells, job.reach);
  result.links = find_links(result.cut, job.reach);
  regroup(job, {}, result);
}

Breakage break_shards(const BodyJob& job) {
  const bool is_hollow = std::ranges::count(job.body.faces, FaceRole::lining, &Face::role) > 0;
  const Body whole = is_hollow ? without_lining(job.body) : job.body;
  if (const std::string reason = why_no_shards(whole); !reason.empty()) {
    throw Error(Fault::input,
                "part \"" + job.node.path + "\" does not suit the pattern shards: " + reason + "; try --pattern glass");
  }
  Breakage result;
  result.cut = cut_shards(whole, impact_on(job, job.body.bounds.centre()), result.cells);
  if (is_hollow) {
    hollow_shards(job, result);
    return result;
  }
  result.links = find_links(result.cut, job.reach);
  result.grouping = {static_cast<uint32_t>(result.cells.size()), result.cut.clumps};
  return result;
}

/// Leaves out the sites that are too far away to own any of the body.
Breakage break_at_sites(const BodyJob& job) {
  const Vec3 centre = job.body.bounds.centre();
  double nearest = Bounds::kFar;
  for (const Vec3& site : job.sites) nearest = std::min(nearest, length(site - centre));
  Layout layout;
  for (const Vec3& site : job.sites) {
    if (length(site - centre) <= nearest + job.body.bounds.diagonal()) layout.sites.push_back(site);
  }
  return break_along(job, std::move(layout), {kNone, kCrumbShare, true});
}

Breakage break_into_chunks(const BodyJob& job) {
  if (job.node.whole) return unbroken(job.body);
  if (!job.sites.empty()) return break_at_sites(job);
  if (job.pattern == Pattern::shards) return break_shards(job);
  if (job.count == 1) return unbroken(job.body);
  if (job.pattern == Pattern::glass) return break_glass(job);
  if (job.pattern == Pattern::brick) return break_brick(job);
  return break_scattered(job, spread_of(job));
}

/// The pattern that chips are gathered by.
struct ChunkPattern {
  Layout layout;
  JoinRule rule;
};

/// `pane` is the box of a body that breaks as glass does.
ChunkPattern chunk_pattern(const BodyJob& job, const std::optional<OrientedBox>& pane, Random& random) {
  if (!job.sites.empty() || job.pattern == Pattern::shards) {
    // Only the cut tells how many chunks these give.
    Breakage flat = break_into_chunks(job);
    if (job.sites.empty()) {
      for (const Piece& piece : flat.cut.pieces) {
        const Vec3 sum = std::accumulate(piece.points.begin(), piece.points.end(), Vec3{});
        flat.layout.sites.push_back(sum / static_cast<double>(piece.points.size()));
        flat.layout.groups.push_back(piece.cell);
      }
    }
    return {std::move(flat.layout), {flat.grouping.chunk_count}};
  }
  if (job.count == 1) return {{}, {1}};
  if (pane) return {glass_layout(*pane, impact_on(job, pane->centre), job.count, random), {job.count, kFineCrumbShare}};
  // A few chips that a hole or a corner has cut off from their cell are no chunk.
  constexpr double kStrayShare = 0.3;
  const Spread spread = spread_of(job);
  return {{scatter_sites(job.body, job.count, spread, random), spread.metric},
          {job.count, spread.focus ? kFineCrumbShare : kStrayShare}};
}

Layout chip_layout(const BodyJob& job, const std::optional<OrientedBox>& pane, uint32_t chunks, Random& random) {
  constexpr double kSliverSlenderness = 2.5;
  // Where chips are coarsest, a chunk should still have a few.
  constexpr double kFewestInAChunk = 4, kCoarsest = 3;
  if (pane) return glass_layout(*pane, impact_on(job, pane->centre), job.chips, random, kSliverSlenderness);
  if (job.pattern == Pattern::brick) return brick_layout_within(job.body, snug_box(job.body), job.chips, random);
  const ChipGrading grading{job.foot, std::clamp(std::sqrt(job.chips / (kFewestInAChunk * chunks)), 1.0, kCoarsest)};
  const Spread spread = spread_of(job);
  return {scatter_under_skin(job.body, job.chips, spread, grading, random), spread.metric};
}

/// The body is cut once, into chips. Nothing if they are too few to make the chunks of.
std::optional<Breakage> break_into_chips(const BodyJob& job) {
  constexpr double kFewestForEachChunk = 1.5;
  std::optional<OrientedBox> pane;
  if (job.pattern == Pattern::glass) {
    if (const OrientedBox box = snug_box(job.body); is_pane(box)) pane = box;
  }
  Random random(job.seed);
  const ChunkPattern pattern = chunk_pattern(job, pane, random);
  const uint32_t count = pattern.rule.most_chunks;
  if (job.chips < kFewestForEachChunk * count) return std::nullopt;

  Breakage result =
      break_along(job, chip_layout(job, pane, count, random), {kNone, pane ? kFineCrumbShare : kCrumbShare});
  result.chips = std::move(result.grouping);
  result.grouping = gather_chips(result.cut, result.links, result.chips, pattern.layout, pattern.rule,
                                 plane_tolerance(job.body.bounds));
  if (result.grouping.chunk_count != count) return std::nullopt;
  result.pattern_replaced = job.pattern == Pattern::glass && !pane && count > 1;
  return result;
}

}  // namespace

Breakage break_body(const BodyJob& job) {
  if (std::optional<Breakage> chipped = job.chips > 1 ? break_into_chips(job) : std::nullopt)
    return std::move(*chipped);
  Breakage result = break_into_chunks(job);
  if (job.chips > 0) result.chips = result.grouping;
  return result;
}

}  // namespace rubble
