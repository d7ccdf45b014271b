#include "fracture/chunks/links.h"

#include "diagnostics/invariant.h"
#include "geometry/contact.h"

namespace rubble {
namespace {

/// Links a cap to the nearest one that faces it from the next cell.
void link_cap(const Cut& cut, uint32_t index, uint32_t cap_index, std::vector<Link>& links) {
  const Piece& piece = cut.pieces[index];
  const Cap& cap = piece.caps[cap_index];
  const auto first = cut.pieces.begin() + cut.cell_starts[cap.neighbour],
             end = cut.pieces.begin() + cut.cell_starts[cap.neighbour + 1];
  Link best{{index, kNone}, {cap_index, kNone}, cap.area, cap.centre, cap.normal};
  // A twin differs only by rounding. A cap whose centre is half its width away is some other stretch of the face.
  double nearest = 0.25 * cap.area;
  for (auto other = std::partition_point(first, end, [&](const Piece& p) { return p.solid < piece.solid; });
       other != end && other->solid == piece.solid; ++other) {
    for (uint32_t f = 0; f < other->caps.size(); ++f) {
      const Cap& twin = other->caps[f];
      if (twin.neighbour != piece.cell) continue;
      const double mismatch = length_squared(twin.centre - cap.centre) + 0.2 * std::abs(twin.area - cap.area);
      if (mismatch >= nearest) continue;
      nearest = mismatch;
      best.pieces[1] = static_cast<uint32_t>(other - cut.pieces.begin());
      best.caps[1] = f;
      best.area = std::min(cap.area, twin.area);
    }
  }
  if (best.pieces[1] != kNone) links.push_back(best);
}

/// With no cap to measure, the contact is taken to be half the largest side of the box that both pieces share.
Link estimate_contact(const Cut& cut, uint32_t a, uint32_t b, double reach) {
  const Bounds first = cut.pieces[a].bounds.grown(reach / 2), second = cut.pieces[b].bounds.grown(reach / 2);
  const Bounds shared{max(first.low, second.low), min(first.high, second.high)};
  const Vec3 size = max(shared.size(), {reach, reach, reach});
  const int across = size.x <= size.y && size.x <= size.z ? 0 : size.y <= size.z ? 1 : 2;
  Vec3 normal{};
  normal[across] = second.centre()[across] >= first.centre()[across] ? 1 : -1;
  return {{a, b}, {kNone, kNone}, 0.5 * size[(across + 1) % 3] * size[(across + 2) % 3], shared.centre(), normal};
}

}  // namespace

std::vector<Link> find_links(const Cut& cut, double reach) {
  std::vector<Link> links;
  links.reserve(6 * cut.pieces.size());
  // link_cap searches a cell's pieces by solid.
  RUBBLE_ASSERT(std::ranges::is_sorted(cut.pieces, {}, [](const Piece& p) { return std::pair(p.cell, p.solid); }));
  for (uint32_t i = 0; i < cut.pieces.size(); ++i) {
    const Piece& piece = cut.pieces[i];
    for (uint32_t f = 0; f < piece.caps.size(); ++f) {
      if (piece.caps[f].neighbour != kNone && piece.caps[f].neighbour > piece.cell) link_cap(cut, i, f, links);
    }
  }

  DisjointSets islands(cut.pieces.size());
  for (uint32_t i = 0; i < cut.pieces.size(); ++i) islands.join(i, cut.clumps[i]);
  for (const Link& link : links) islands.join(link.pieces[0], link.pieces[1]);
  std::vector<uint32_t> island_of;
  if (islands.label(island_of) <= 1) return links;

  std::vector<TriangleSet> sets;
  sets.reserve(cut.pieces.size());
  for (const Piece& piece : cut.pieces) sets.emplace_back(piece.points, piece.triangles);
  for_each_near_pair(sets, reach, [&](uint32_t a, uint32_t b) {
    if (island_of[a] == island_of[b] || cut.pieces[a].cell == cut.pieces[b].cell) return;
    if (sets[a].touches(sets[b], reach)) links.push_back(estimate_contact(cut, a, b, reach));
  });
  return links;
}

}  // namespace rubble
