// Finds the intact triangle that each triangle of a chunk's skin was cut from. One is accepted only if it holds the
// triangle, and the decoder would give the vertices from it what they have. Any other triangle is spelt out, so a
// search that gives up costs bytes and nothing else.
#include <string_view>

#include "bundle/pack/packing.h"
#include "geometry/parallel.h"

namespace rubble {
namespace {

/// Of a UV or a colour: a texel of 4096. A UV may also be off by what this many steps of the grid span.
constexpr float kChannelSlack = 1.0F / 4096, kUvSlackSteps = 2;
/// Triangles round a point, and boxes of the tree, that one search may look at.
constexpr uint32_t kMostAround = 32, kMostBoxes = 4096;

struct GridBox {
  std::array<int32_t, 3> low{PK_GRID_REACH, PK_GRID_REACH, PK_GRID_REACH};
  std::array<int32_t, 3> high{-PK_GRID_REACH, -PK_GRID_REACH, -PK_GRID_REACH};

  void add(const int32_t* from, const int32_t* to) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], from[axis]);
      high[axis] = std::max(high[axis], to[axis]);
    }
  }
  /// Give or take a step.
  bool holds(const GridBox& other) const {
    bool within = true;
    for (int axis = 0; axis < 3; ++axis)
      within &= low[axis] <= other.low[axis] + 1 && other.high[axis] <= high[axis] + 1;
    return within;
  }
};

GridBox box_of_points(const Packing& packing, const uint32_t points[3]) {
  GridBox box;
  for (int k = 0; k < 3; ++k) box.add(packing.at(points[k]), packing.at(points[k]));
  return box;
}

/// The intact triangles by point and by place. Neighbours in the order of drawing are mostly near, so the tree of
/// boxes needs no sorting: each node has the next eight of the level below.
class SourceIndex {
 public:
  explicit SourceIndex(const Packing& packing)
      : first_corner_(packing.intact_points, RUBBLE_NONE), next_corner_(3 * packing.sources.size()), levels_(1) {
    levels_[0].reserve(packing.sources.size());
    uint32_t corner = 0;
    for (const pk_source& source : packing.sources) {
      levels_[0].push_back(box_of_points(packing, source.points));
      for (const uint32_t point : source.points) {
        next_corner_[corner] = first_corner_[point];
        first_corner_[point] = corner++;
      }
    }
    while (levels_.back().size() > 1) {
      const std::vector<GridBox>& below = levels_.back();
      std::vector<GridBox> above((below.size() + 7) / 8);
      for (size_t i = 0; i < below.size(); ++i) above[i / 8].add(below[i].low.data(), below[i].high.data());
      levels_.push_back(std::move(above));
    }
  }

  bool holds(uint32_t source, const GridBox& box) const { return levels_[0][source].holds(box); }

  template <class Accept>
  bool any_around(uint32_t point, const Accept& accept) const {
    uint32_t corner = point < first_corner_.size() ? first_corner_[point] : RUBBLE_NONE;
    for (uint32_t tried = 0; corner != RUBBLE_NONE && tried < kMostAround; ++tried, corner = next_corner_[corner]) {
      if (accept(corner / 3)) return true;
    }
    return false;
  }

  template <class Accept>
  bool any_holding(const GridBox& box, rubble_span sources, const Accept& accept) const {
    uint32_t budget = kMostBoxes;
    return sources.count > 0 && search(levels_.size() - 1, 0, box, sources, accept, budget);
  }

 private:
  template <class Accept>
  bool search(size_t level, size_t node, const GridBox& box, rubble_span sources, const Accept& accept,
              uint32_t& budget) const {
    if (level == 0) return accept(node);
    const std::vector<GridBox>& below = levels_[--level];
    const size_t last = std::min<size_t>(8 * node + 7, (sources.first + sources.count - 1) >> 3 * level);
    for (size_t child = std::max<size_t>(8 * node, sources.first >> 3 * level); child <= last && budget > 0; ++child) {
      --budget;
      if (below[child].holds(box) && search(level, child, box, sources, accept, budget)) return true;
    }
    return false;
  }

  std::vector<uint32_t> first_corner_, next_corner_;
  std::vector<std::vector<GridBox>> levels_;
};

/// Whether a point lies in an intact triangle, give or take what snapping did to both.
bool lies_in(const pk_stock& stock, const int32_t at[3]) {
  const int64_t* normal = stock.normal;
  const uint32_t axis = pk_major_axis(normal), u = (axis + 1) % 3, v = (axis + 2) % 3;
  double height = 0;
  int64_t slack = 0;
  for (int k = 0; k < 3; ++k) {
    const int32_t *from = stock.corners[k], *to = stock.corners[k == 2 ? 0 : k + 1];
    const int64_t du = to[u] - from[u], dv = to[v] - from[v];
    const int64_t area = du * (at[v] - from[v]) - dv * (at[u] - from[u]), length = pk_abs(du) + pk_abs(dv);
    if ((normal[axis] < 0 ? -area : area) < -2 * length) return false;
    height += static_cast<double>(normal[k]) * (at[k] - stock.corners[0][k]);
    slack += 2 * (pk_abs(normal[k]) + length);
  }
  return std::abs(height) <= static_cast<double>(slack);
}

class SourceFinder {
 public:
  SourceFinder(const Packing& packing, const SourceIndex& index, uint32_t chunk)
      : packing_(packing),
        index_(index),
        mesh_(packing.mesh_of(chunk)),
        intact_(packing.tables.meshes[packing.tables.chunks[chunk].part]),
        checked_(mesh_.vertices.count) {}

  /// Tangents that the intact mesh does not have only fill a column, unless the material has a use for them.
  uint32_t find(uint32_t triangle, bool shows_tangents) {
    needs_tangents_ = mesh_.has_tangents != 0 && (shows_tangents || intact_.has_tangents != 0);
    vertices_ = packing_.tables.triangles[triangle].corners;
    for (int k = 0; k < 3; ++k) points_[k] = packing_.point_of_vertex[mesh_.vertices.first + vertices_[k]];
    const GridBox box = box_of_points(packing_, points_);
    const auto accept = [&](uint32_t source) {
      if (source - intact_.triangles.first >= intact_.triangles.count || !index_.holds(source, box) || !suits(source))
        return false;
      last_ = source;
      return true;
    };
    const uint32_t lowest = std::ranges::min(points_);
    const bool is_uncut = std::ranges::max(points_) < packing_.intact_points;
    const auto is_same = [&](uint32_t source) {
      const uint32_t* own = packing_.sources[source].points;
      return own[0] + own[1] + own[2] == points_[0] + points_[1] + points_[2] && accept(source);
    };
    // Shells come in order, so in a heap of them the first that fits after the last is nearly always the one.
    const auto [first, count] = intact_.triangles;
    const uint32_t passed = last_ - first < count ? last_ - first : 0;
    const bool is_found = (is_uncut && index_.any_around(lowest, is_same)) || accept(last_) ||
                          index_.any_around(lowest, accept) ||
                          index_.any_holding(box, {first + passed, count - passed}, accept) ||
                          index_.any_holding(box, {first, passed}, accept);
    return is_found ? last_ : RUBBLE_NONE;
  }

 private:
  /// The last spot that was found to give a vertex.
  struct Checked {
    uint64_t key = PK_SPELT_KEY;
    uint32_t source = RUBBLE_NONE;
  };

  [[gnu::flatten]] bool suits(uint32_t number) {
    const auto is_new = [&](int k) { return checked_[vertices_[k]].source != number; };
    pk_source source = packing_.sources[number];
    for (uint32_t& vertex : source.vertices) vertex = packing_.intact_vertices[vertex];
    pk_stock stock = pk_stock_of(packing_.points.data(), &source, 0);
    stock.number = number;
    for (int k = 0; k < 3; ++k) {
      if (is_new(k) && std::ranges::count(source.points, points_[k]) == 0 && !lies_in(stock, packing_.at(points_[k])))
        return false;
    }
    for (int k = 0; k < 3; ++k) {
      if (!is_new(k)) continue;
      const pk_spot spot = pk_spot_of(&stock, packing_.points.data(), points_[k]);
      Checked& checked = checked_[vertices_[k]];
      if (checked.key != spot.key && !gives_vertex(stock, spot, mesh_.vertices.first + vertices_[k])) return false;
      checked = {spot.key, number};
    }
    return true;
  }

  bool gives_vertex(const pk_stock& stock, const pk_spot& spot, uint32_t vertex) {
    const pk_shades& plain = packing_.shades;
    rubble_mesh wanted = mesh_;
    wanted.has_tangents = needs_tangents_ ? 1 : 0;
    pk_shade_skin(&plain, &intact_, &stock, &spot, &wanted, trial_.shades(), 0);
    if (!trial_.has_normal_of(plain, vertex) || (needs_tangents_ && !trial_.has_tangent_of(plain, vertex)))
      return false;
    for (uint32_t set = 0; set < pk_set_count(&mesh_); ++set) {
      if (!trial_.has_channels_of(plain, mesh_, vertex, set, kChannelSlack) &&
          !trial_.has_channels_of(plain, mesh_, vertex, set, kUvSlackSteps * change_in_a_step(stock, set)))
        return false;
    }
    return true;
  }

  /// Of a set's channels, along the edge where that is greatest.
  float change_in_a_step(const pk_stock& stock, uint32_t set) const {
    float most = 0;
    for (int k = 0; k < 3; ++k) {
      uint32_t axis = 0;
      const uint32_t steps = std::max(1U, pk_edge_length(stock.corners[k], stock.corners[(k + 1) % 3], &axis));
      const float* from = pk_channels(&packing_.shades, &mesh_, set, stock.source->vertices[k]);
      const float* to = pk_channels(&packing_.shades, &mesh_, set, stock.source->vertices[(k + 1) % 3]);
      for (uint32_t i = 0; i < pk_set_width(&mesh_, set); ++i)
        most = std::max(most, std::abs(to[i] - from[i]) / static_cast<float>(steps));
    }
    return most;
  }

  const Packing& packing_;
  const SourceIndex& index_;
  const rubble_mesh &mesh_, &intact_;
  std::vector<Checked> checked_;  ///< For each vertex.
  TrialVertex trial_;
  const uint32_t* vertices_ = nullptr;
  uint32_t points_[3]{};
  uint32_t last_ = RUBBLE_NONE;
  bool needs_tangents_ = false;
};

bool uses_tangents(const BundleTables& tables, uint32_t material) {
  const std::string_view gltf = tables.strings.c_str() + tables.materials.at(material).gltf;
  // Without its first letter, `normalTexture` also finds `clearcoatNormalTexture`.
  return gltf.find("ormalTexture") != std::string_view::npos || gltf.find("anisotropy") != std::string_view::npos;
}

}  // namespace

void find_sources(Packing& packing) {
  const BundleTables& tables = packing.tables;
  struct Use {
    bool is_outside = false, shows_tangents = false;
  };
  std::vector<Use> uses(tables.materials.size());
  for (const rubble_part& part : tables.parts) {
    for (const rubble_range& range : rows_in(tables.ranges, tables.meshes[part.mesh].ranges)) {
      const uint32_t material = range.material;
      if (!uses.at(material).is_outside)
        uses[material] = {true,
                          uses_tangents(tables, material) || uses_tangents(tables, tables.materials[material].cracked)};
    }
  }

  const SourceIndex index(packing);
  packing.source_of_triangle.assign(tables.triangles.size(), RUBBLE_NONE);
  for_each_index(tables.chunks.size(), [&](size_t chunk) {
    SourceFinder finder(packing, index, chunk);
    const rubble_mesh& mesh = packing.mesh_of(chunk);
    for (const rubble_range& range : rows_in(tables.ranges, mesh.ranges)) {
      const Use use = uses.at(range.material);
      for (uint32_t i = 0; i < range.count && use.is_outside; ++i) {
        const uint32_t triangle = mesh.triangles.first + range.first + i, cover = tables.triangle_neighbours[triangle];
        if (cover == RUBBLE_NONE || cover == chunk)
          packing.source_of_triangle[triangle] = finder.find(triangle, use.shows_tangents);
      }
    }
  });
}

}  // namespace rubble
