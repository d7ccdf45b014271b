// A region shares no face and no point of its own with another, and learns its odds afresh. So small ones cost bytes,
// and large ones keep a hit waiting.
#include "bundle/pack/lenders.h"
#include "bundle/pack/polygons.h"

namespace rubble {
namespace {

/// A thousand decode in about a third of a millisecond. Most faces of chips lie within their chunk, so small regions
/// cost them little.
constexpr uint32_t kRegionTriangles = 16384, kRegionTrianglesOfChips = 1024;

/// Each has at least so many triangles, unless it is the only one.
std::vector<rubble_span> choose_regions(const Packing& packing) {
  const uint32_t least = packing.tables.chips.empty() ? kRegionTriangles : kRegionTrianglesOfChips;
  std::vector<rubble_span> regions{{0, 1}};
  for (uint32_t chunk = 1; chunk < packing.header.chunks; ++chunk) {
    const uint32_t next = packing.mesh_of(chunk).triangles.first;
    const size_t behind = next - packing.mesh_of(regions.back().first).triangles.first;
    if (std::min(behind, packing.tables.triangles.size() - next) >= least) regions.push_back({chunk, 0});
    ++regions.back().count;
  }
  return regions;
}

void forget_points_after(Packing& packing, uint32_t count) {
  for (const uint32_t point : std::span(packing.known).subspan(count)) packing.numbers[point] = RUBBLE_NONE;
  packing.known.resize(count);
  packing.used.points = count;
}

}  // namespace

void pack_regions(Packing& packing) {
  StreamWriter& out = packing.streams[PK_REGIONS];
  pk_region_odds odds{};
  pk_counts& used = packing.used;
  for (uint32_t chunk = 0; chunk < packing.header.chunks; ++chunk)
    out.number(odds.chips, packing.chips_of(chunk).count);
  used.chips = packing.tables.chips.size();

  PolygonMaker polygons(packing);
  LenderFinder lenders(packing);
  const uint32_t intact_points = used.points;
  for (const rubble_span chunks : choose_regions(packing)) {
    const pk_counts before = used;
    forget_points_after(packing, intact_points);
    used.offers = used.offer_corners = used.styles = 0;
    pack_faces(packing, polygons, lenders, chunks);
    const uint32_t counts[PK_REGION_SPANS] = {chunks.count,
                                              used.vertices - before.vertices,
                                              used.triangles - before.triangles,
                                              used.ranges - before.ranges,
                                              used.hull_points - before.hull_points,
                                              used.links - before.links,
                                              packing.streams[PK_FACES].end(),
                                              used.chips > 0 ? packing.streams[PK_CHIPS].end() : 0};
    for (size_t i = 0; i < PK_REGION_SPANS; ++i) out.number(odds.counts[i], counts[i]);
    for (const auto in_mind : {&pk_counts::points, &pk_counts::offers, &pk_counts::offer_corners, &pk_counts::styles})
      used.*in_mind = std::max(used.*in_mind, before.*in_mind);
  }
  out.end();
}

}  // namespace rubble
