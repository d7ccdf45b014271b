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

/// Forgets the points, offers and styles of the one before.
void start_region(Packing& packing, rubble_span chunks, uint32_t intact_points) {
  for (const uint32_t point : std::span(packing.known).subspan(intact_points)) packing.numbers[point] = RUBBLE_NONE;
  packing.known.resize(intact_points);
  packing.used.points = intact_points;
  packing.used.offers = packing.used.offer_corners = packing.used.styles = 0;
  for (uint32_t chunk = chunks.first; chunk < chunks.first + chunks.count; ++chunk) {
    const rubble_span chips = packing.chips_of(chunk);
    packing.mailboxes[chunk] = RUBBLE_NONE;
    std::fill_n(packing.mailboxes.begin() + packing.header.chunks + chips.first, chips.count, RUBBLE_NONE);
  }
}

}  // namespace

void pack_regions(Packing& packing) {
  StreamWriter& out = packing.streams[PK_REGIONS];
  pk_region_odds odds{};
  pk_counts& used = packing.used;
  for (uint32_t chunk = 0; chunk < packing.header.chunks; ++chunk)
    out.number(odds.chips, packing.chips_of(chunk).count);
  used.chips = packing.tables.chips.size();

  packing.mailboxes.resize(packing.header.chunks + used.chips);
  PolygonMaker polygons(packing);
  LenderFinder lenders(packing);
  const uint32_t intact_points = used.points;
  for (const rubble_span chunks : choose_regions(packing)) {
    const pk_counts before = used;
    start_region(packing, chunks, intact_points);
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
