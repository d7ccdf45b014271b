// Triangles keep their order, which is good for the GPU and is what a game's hits are counted by. A triangle may start
// at another of its corners.
#include <bit>

#include "bundle/pack/packing.h"

namespace rubble {
namespace {

class IntactPacker {
 public:
  explicit IntactPacker(Packing& packing)
      : packing_(packing), piece_(packing.piece), out_(packing.streams[PK_INTACT]) {}

  void pack(const rubble_mesh& before, const rubble_mesh& mesh) {
    mesh_ = &mesh;
    first_vertex_ = packing_.intact_vertices.size();
    pack_layout(packing_, out_, odds_.layout, before, mesh);
    packing_.used.piece_triangles = std::max(packing_.used.piece_triangles, mesh.triangles.count);
    pk_start_piece(&piece_);
    facings_.clear();
    facings_.reserve(mesh.vertices.count);
    for (uint32_t i = 0; i < mesh.triangles.count; ++i) pack_triangle(mesh.triangles.first + i);
    for (size_t i = 0; i < facings_.size(); ++i) {
      int32_t normal[3];
      round_direction(packing_.tables.normals[plain_of(first_vertex_ + i)].v, PK_NORMAL_BITS, normal);
      out_.direction(odds_.attributes.normal, normal, facings_[i].data(), PK_NORMAL_BITS);
    }
    packing_.used.vertices = packing_.intact_vertices.size();
    packing_.part_vertices.push_back({first_vertex_, piece_.vertex_count});
  }

 private:
  uint32_t plain_of(uint32_t vertex) const { return packing_.intact_vertices[vertex]; }

  /// Takes the latest open edge that the triangle closes, and turns the triangle to start there.
  const pk_edge* pack_gate(std::array<uint32_t, 3>& points, std::array<uint32_t, 3>& plain) {
    const pk_edge* gate = nullptr;
    uint32_t rank = 0;
    for (uint32_t age = 1; age <= pk_least(piece_.edge_count, PK_GATE_WINDOW) && gate == nullptr; ++age) {
      const pk_edge& edge = piece_.edges[piece_.edge_count - age];
      if (edge.from == RUBBLE_NONE) continue;
      ++rank;
      for (int k = 0; k < 3 && gate == nullptr; ++k) {
        const int next = k == 2 ? 0 : k + 1, third = 3 - k - next;
        if (edge.to != points[k] || edge.from != points[next]) continue;
        points = {points[k], points[next], points[third]};
        plain = {plain[k], plain[next], plain[third]};
        gate = &edge;
      }
    }
    if (gate == nullptr) rank = 0;
    out_.rank(odds_.gate[last_gate_], rank, PK_GATE_WINDOW);
    last_gate_ = pk_least(rank, 2);
    return gate;
  }

  uint32_t cheapest_anchor(const pk_gate& gate, const int32_t at[3]) const {
    std::array<int, 3> bits{};
    for (uint32_t choice = 0; choice < 3; ++choice) {
      int32_t anchor[3];
      int64_t normal[3];
      pk_anchor_beyond(piece_.points, &gate, choice, anchor, normal);
      const uint32_t axis = pk_major_axis(normal), u = (axis + 1) % 3, v = (axis + 2) % 3;
      const int32_t across = at[u] - anchor[u], up = at[v] - anchor[v];
      for (const int64_t miss :
           {int64_t{across}, int64_t{up}, at[axis] - anchor[axis] - pk_rise(normal, axis, across, up)})
        bits[choice] += static_cast<int>(std::bit_width(static_cast<uint64_t>(pk_abs(miss))));
    }
    // Another choice has to pay for naming it.
    bits[0] -= 2;
    return std::ranges::min_element(bits) - bits.begin();
  }

  void pack_fresh_point(const pk_gate* gate, uint32_t point) {
    std::array<int32_t, 3> anchor = last_at_;
    int64_t normal[3] = {0, 0, 0};
    uint32_t size_class = 0, choice = 1;
    if (gate != nullptr) {
      choice = cheapest_anchor(*gate, packing_.at(point));
      out_.rank(odds_.anchor, choice, 2);
      pk_anchor_beyond(piece_.points, gate, choice, anchor.data(), normal);
      size_class = pk_distance_class(packing_.at(gate->points[0]), packing_.at(gate->points[1]));
    }
    out_.point(odds_.offset[choice > 0 ? 1 : 0], packing_.at(point), anchor.data(), normal, size_class);
    packing_.make_known(point);
  }

  void pack_point(const pk_gate* gate, uint32_t point) {
    const bool can_follow = gate != nullptr && pk_follow(&piece_, gate->points[1], 0) != RUBBLE_NONE;
    const auto tell = [&](uint32_t how) {
      out_.rank(odds_.third[last_gate_][can_follow ? 1 : 0], how, PK_THIRD_KNOWN);
    };
    if (!packing_.is_known(point)) {
      tell(PK_THIRD_FRESH);
      pack_fresh_point(gate, point);
    } else if (const uint32_t rank = can_follow ? rank_to_follow(piece_, gate->points[1], point) : RUBBLE_NONE;
               rank != RUBBLE_NONE) {
      tell(PK_THIRD_FOLLOW);
      out_.rank(odds_.follow, rank, PK_MOST_STEPS);
    } else if (gate != nullptr && pk_back(&piece_, gate->points[0]) == point) {
      tell(PK_THIRD_BACK);
    } else {
      tell(PK_THIRD_KNOWN);
      out_.number(odds_.known, packing_.used.points - 1 - packing_.numbers[point]);
    }
  }

  uint32_t pack_vertex(const pk_gate* gate, const pk_source& own, uint32_t k, uint32_t shared, uint32_t plain) {
    const uint32_t point = own.points[k], latest = pk_vertex_at(&piece_, point, 0);
    pk_kin kin{RUBBLE_NONE, RUBBLE_NONE, RUBBLE_NONE, RUBBLE_NONE};
    if (latest != RUBBLE_NONE) {
      const uint32_t rank = rank_of_vertex(piece_, point, &packing_.intact_vertices[first_vertex_], plain);
      out_.rank(odds_.vertex[gate == nullptr ? 0 : k == 2 ? 2 : 1][shared > 0 ? 1 : 0], rank, PK_MOST_STEPS);
      if (rank > 0) return first_vertex_ + pk_vertex_at(&piece_, point, rank - 1);
      kin.twin = plain_of(first_vertex_ + latest);
    }
    if (k > 0 || piece_.vertex_count > 0)
      kin.from = k > 0 ? plain_of(own.vertices[k - 1]) : packing_.intact_vertices.back();
    if (shared == 2) {
      kin.other = plain_of(gate->vertices[0]);
      kin.opposite = plain_of(gate->vertices[2]);
    }
    pack_channels(packing_.shades, out_, odds_.attributes, *mesh_, kin, plain);
    pack_tangent(packing_, out_, odds_.attributes, *mesh_, plain);
    packing_.intact_vertices.push_back(plain);
    facings_.emplace_back();
    return first_vertex_ + pk_add_vertex(&piece_, point, PK_SPELT_KEY);
  }

  [[gnu::flatten]] void pack_triangle(uint32_t triangle) {
    std::array<uint32_t, 3> points{}, plain{};
    for (int k = 0; k < 3; ++k) {
      plain[k] = mesh_->vertices.first + packing_.tables.triangles[triangle].corners[k];
      points[k] = packing_.point_of_vertex[plain[k]];
    }
    const pk_edge* edge = pack_gate(points, plain);
    const pk_gate behind = edge != nullptr ? pk_gate_of(packing_.sources.data(), edge) : pk_gate{};
    const pk_gate* gate = edge != nullptr ? &behind : nullptr;
    pk_source& own = packing_.sources.emplace_back(pk_source{{points[0], points[1], points[2]}});
    for (uint32_t k = gate != nullptr ? 2 : 0; k < 3; ++k) {
      pack_point(gate, points[k]);
      pk_use(&piece_, points[k]);
      std::copy_n(packing_.at(points[k]), 3, last_at_.begin());
    }
    int32_t facing[3];
    pk_facing_of(piece_.points, &own, facing);
    for (uint32_t k = 0, shared = 0; k < 3; ++k) {
      const bool is_of_gate = gate != nullptr && k < 2;
      if (is_of_gate)
        last_shared_ = out_.bit(odds_.as_gate[k][last_shared_ ? 1 : 0], plain_of(gate->vertices[k]) == plain[k]);
      const bool as_gate = is_of_gate && last_shared_;
      own.vertices[k] = as_gate ? gate->vertices[k] : pack_vertex(gate, own, k, shared, plain[k]);
      shared += as_gate ? 1 : 0;
      for (int axis = 0; axis < 3; ++axis) facings_[own.vertices[k] - first_vertex_][axis] += facing[axis];
    }
    pk_join_source(&piece_, packing_.sources.data(), triangle);
  }

  Packing& packing_;
  pk_piece& piece_;
  StreamWriter& out_;
  pk_intact_odds odds_{};
  const rubble_mesh* mesh_ = nullptr;
  uint32_t first_vertex_ = 0, last_gate_ = 0;
  bool last_shared_ = false;
  std::array<int32_t, 3> last_at_{};
  std::vector<std::array<int64_t, 3>> facings_;
};

}  // namespace

void pack_intact(Packing& packing) {
  const BundleTables& tables = packing.tables;
  const rubble_mesh& first_of_chunks = tables.meshes[tables.parts.size()];
  packing.sources.reserve(first_of_chunks.triangles.first);
  packing.intact_vertices.reserve(first_of_chunks.vertices.first);
  IntactPacker packer(packing);
  for (size_t part = 0; part < tables.parts.size(); ++part)
    packer.pack(part > 0 ? tables.meshes[part - 1] : rubble_mesh{}, tables.meshes[part]);
}

}  // namespace rubble
