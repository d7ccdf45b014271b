#include "fracture/cutting/tidy.h"

#include <numeric>

#include "diagnostics/invariant.h"
#include "geometry/contact.h"

namespace rubble {
namespace {

std::vector<TriangleSet> triangle_sets(const std::vector<Piece>& pieces) {
  std::vector<TriangleSet> sets;
  sets.reserve(pieces.size());
  for (const Piece& piece : pieces) sets.emplace_back(piece.points, piece.triangles);
  return sets;
}

void turn_over(Piece& piece) {
  for (Triangle& triangle : piece.triangles) std::swap(triangle[1], triangle[2]);
  piece.extent.volume = -piece.extent.volume;
}

void settle_inside_out(std::vector<Piece>& pieces, double tolerance) {
  const auto is_inside_out = [&](const Piece& piece) { return piece.extent.volume < -tolerance * piece.extent.area; };
  if (std::none_of(pieces.begin(), pieces.end(), is_inside_out)) return;
  std::vector<TriangleSet> sets = triangle_sets(pieces);
  std::vector<uint32_t> container(pieces.size(), kNone);
  const auto consider = [&](uint32_t inner, uint32_t outer) {
    if (!is_inside_out(pieces[inner]) || !pieces[inner].caps.empty() || pieces[inner].solid != pieces[outer].solid)
      return;
    if (pieces[outer].extent.volume <= -pieces[inner].extent.volume) return;
    if (sets[outer].winding(centroid(sets[inner][0])) > 0) container[inner] = outer;
  };
  for_each_near_pair(sets, 0, [&](uint32_t a, uint32_t b) {
    consider(a, b);
    consider(b, a);
  });
  std::vector<std::vector<const Piece*>> cavities(pieces.size());
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (container[i] != kNone) cavities[container[i]].push_back(&pieces[i]);
  }
  std::vector<Piece> settled;
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (container[i] != kNone) continue;
    cavities[i].insert(cavities[i].begin(), &pieces[i]);
    settled.push_back(concatenate(cavities[i]));
    if (is_inside_out(settled.back())) turn_over(settled.back());
  }
  pieces = std::move(settled);
}

/// Caps prove nothing, since those of both pieces lie in the cell's faces. If the skins do not meet, each stretch of
/// one is wholly inside the other piece or wholly outside.
bool lies_inside(const Piece& inner, const TriangleSet& inner_set, const Piece& outer, TriangleSet& outer_set,
                 double tolerance) {
  if (inner.extent.volume > outer.extent.volume * (1 + 1e-9) ||
      !outer.bounds.grown(4 * tolerance).contains(inner.bounds))
    return false;
  if (outer.faces.empty()) return true;
  if (inner.faces.empty()) return false;
  for (size_t t = 0; t < inner.faces.size(); ++t) {
    if (t == 3) outer_set.index();
    if (outer_set.winding(centroid(inner_set[t])) <= 0) return false;
  }
  TriangleSet inner_skin(inner.points, inner.skin());
  std::vector<Triangle> nearby;
  const Bounds near = inner.bounds.grown(4 * tolerance);
  for (size_t t = 0; t < outer.faces.size(); ++t) {
    if (!bounds_of(outer_set[t]).overlaps(near)) continue;
    if (inner_set.winding(centroid(outer_set[t])) > 0) return false;
    nearby.push_back(outer.triangles[t]);
  }
  TriangleSet outer_skin(outer.points, nearby);
  return nearby.empty() || !inner_skin.touches(outer_skin, tolerance);
}

void drop_buried(std::vector<Piece>& pieces, double tolerance) {
  std::vector<TriangleSet> sets = triangle_sets(pieces);
  std::vector<bool> buried(pieces.size());
  // Only the largest pieces are tried as hosts, or else a heap of decals would take quadratic time.
  constexpr size_t kMostHosts = 12;
  std::vector<uint32_t> largest_first(pieces.size());
  std::iota(largest_first.begin(), largest_first.end(), 0U);
  std::ranges::stable_sort(largest_first, std::greater(), [&](uint32_t i) { return pieces[i].extent.volume; });
  std::vector<uint32_t> hosts;
  for (const uint32_t i : largest_first) {
    buried[i] = std::ranges::any_of(
        hosts, [&](uint32_t host) { return lies_inside(pieces[i], sets[i], pieces[host], sets[host], tolerance); });
    if (!buried[i] && hosts.size() < kMostHosts) hosts.push_back(i);
  }
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (buried[i]) pieces[i].triangles.clear();
  }
  std::erase_if(pieces, [](const Piece& piece) { return piece.triangles.empty(); });
}

}  // namespace

void tidy_pieces(std::vector<Piece>& pieces, double tolerance) {
  // A speck has no more area than a rod as thin as the tolerance.
  std::erase_if(pieces,
                [&](const Piece& piece) { return piece.extent.area <= 4 * tolerance * piece.bounds.diagonal(); });
  settle_inside_out(pieces, tolerance);
  RUBBLE_ASSERT(
      std::ranges::all_of(pieces, [&](const Piece& p) { return p.extent.volume >= -tolerance * p.extent.area; }));
  if (pieces.size() > 1) drop_buried(pieces, tolerance);
}

}  // namespace rubble
