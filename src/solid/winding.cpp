#include "solid/winding.h"

#include <numeric>

namespace rubble {

bool flip_stray_tracts(Soup& soup, const Halfedges& halfedges) {
  struct Tract {
    double area = 0;
    double outline = 0;
    double disputed = 0;
    std::vector<uint32_t> rivals;
    bool flip = false;
  };
  const auto is_dispute = [](const std::vector<uint32_t>& edge) { return edge.size() == 2; };
  if (std::none_of(halfedges.crowded.begin(), halfedges.crowded.end(), is_dispute)) return false;

  std::vector<uint32_t> tract_of;
  std::vector<Tract> tracts(label_shells(halfedges, tract_of));
  const auto halfedge_length = [&](uint32_t halfedge) {
    return length(soup.points[soup.end_of(halfedge)] - soup.points[soup.start_of(halfedge)]);
  };
  for (uint32_t t = 0; t < soup.count(); ++t) tracts[tract_of[t]].area += length(area_vector(soup.corners(t)));
  for (const uint32_t halfedge : halfedges.open) tracts[tract_of[halfedge / 3]].outline += halfedge_length(halfedge);
  for (const std::vector<uint32_t>& edge : halfedges.crowded) {
    if (!is_dispute(edge) || tract_of[edge[0] / 3] == tract_of[edge[1] / 3]) continue;
    for (int i = 0; i < 2; ++i) {
      tracts[tract_of[edge[i] / 3]].disputed += halfedge_length(edge[i]);
      tracts[tract_of[edge[i] / 3]].rivals.push_back(tract_of[edge[1 - i] / 3]);
    }
  }

  const auto is_smaller = [&](uint32_t a, uint32_t b) {
    return tracts[a].area != tracts[b].area ? tracts[a].area < tracts[b].area : a > b;
  };
  std::vector<uint32_t> order(tracts.size());
  std::iota(order.begin(), order.end(), 0U);
  std::sort(order.begin(), order.end(), is_smaller);
  bool any = false;
  for (const uint32_t index : order) {
    Tract& tract = tracts[index];
    // Just under half, so that rounding cannot decide a tract that is disputed along exactly half of its outline.
    tract.flip =
        tract.disputed > 0.49 * tract.outline &&
        std::any_of(tract.rivals.begin(), tract.rivals.end(), [&](uint32_t r) { return is_smaller(index, r); }) &&
        std::none_of(tract.rivals.begin(), tract.rivals.end(), [&](uint32_t r) { return tracts[r].flip; });
    any = any || tract.flip;
  }
  for (uint32_t t = 0; t < soup.count(); ++t) {
    if (tracts[tract_of[t]].flip) soup.flip(t);
  }
  return any;
}

}  // namespace rubble
