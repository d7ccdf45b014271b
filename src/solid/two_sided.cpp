#include "solid/two_sided.h"

#include <set>

namespace rubble {
namespace {

/// The triangles of a quad bend by under 50 degrees. Those of a real tetrahedron bend by about 110.
constexpr double kLeastQuadCosine = 0.64;

uint32_t next_of(uint32_t halfedge) { return halfedge - halfedge % 3 + (halfedge + 1) % 3; }

/// Whether the two triangles at this halfedge are a quad that is hollow when seen from the front.
bool is_valley(const Soup& soup, uint32_t diagonal, uint32_t opposite) {
  const Vec3 normal = unit(area_vector(soup.corners(diagonal / 3)), {});
  const Vec3 across = soup.points[soup.apex_of(opposite)] - soup.points[soup.start_of(diagonal)];
  return dot(normal, across) > 1e-6 * soup.size &&
         dot(normal, unit(area_vector(soup.corners(opposite / 3)), {})) > kLeastQuadCosine;
}

void turn_diagonal(Soup& soup, uint32_t diagonal, uint32_t opposite) {
  const auto take_apex = [&](uint32_t own, uint32_t other) {
    const uint32_t end = (own + 1) % 3, apex = (other + 2) % 3;
    soup.triangles[own / 3][end] = soup.triangles[other / 3][apex];
    soup.faces[own / 3].vertices[end] = soup.faces[other / 3].vertices[apex];
  };
  take_apex(diagonal, opposite);
  take_apex(opposite, diagonal);
}

}  // namespace

bool align_two_sided_quads(Soup& soup, const Halfedges& halfedges) {
  // A quad's key is its diagonal, then its other diagonal. The other side has the two the other way round.
  using Ends = std::pair<uint32_t, uint32_t>;
  std::set<std::pair<Ends, Ends>> valleys;
  bool any = false;
  for (uint32_t diagonal = 0; diagonal < halfedges.opposite.size(); ++diagonal) {
    const uint32_t opposite = halfedges.opposite[diagonal];
    if (opposite == kNone || opposite < diagonal) continue;
    const uint32_t beside = halfedges.opposite[next_of(diagonal)];
    if (beside != kNone && soup.apex_of(beside) != soup.apex_of(opposite)) continue;
    if (!is_valley(soup, diagonal, opposite)) continue;
    const auto ends = [](uint32_t a, uint32_t b) { return Ends{std::min(a, b), std::max(a, b)}; };
    const Ends own = ends(soup.start_of(diagonal), soup.end_of(diagonal));
    const Ends other = ends(soup.apex_of(diagonal), soup.apex_of(opposite));
    if (valleys.erase({other, own}) > 0) {
      turn_diagonal(soup, diagonal, opposite);
      any = true;
    } else {
      valleys.emplace(own, other);
    }
  }
  return any;
}

}  // namespace rubble
