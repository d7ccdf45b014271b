#include <utility>

#include "bundle/pack/packing.h"

namespace rubble {
namespace {

/// On each axis of a unit vector: about half a degree, and one degree.
constexpr float kNormalSlack = 0.008F, kTangentSlack = 0.02F;

bool are_within(const float* a, const float* b, size_t count, float slack) {
  bool within = true;
  for (size_t i = 0; i < count; ++i) within &= std::abs(a[i] - b[i]) <= slack;
  return within;
}

}  // namespace

void pack_channels(const pk_shades& shades, StreamWriter& out, pk_vertex_odds& odds, const rubble_mesh& mesh,
                   const pk_kin& kin, uint32_t vertex) {
  const auto units = [&](uint32_t of, uint32_t set, uint32_t i) -> int64_t {
    return of == RUBBLE_NONE ? 0 : nearest_whole(double{pk_channels(&shades, &mesh, set, of)[i]} * PK_CHANNEL_UNIT);
  };
  const auto is_as_twin = [&] {
    for (uint32_t set = 0; set < pk_set_count(&mesh); ++set) {
      for (uint32_t i = 0; i < pk_set_width(&mesh, set); ++i) {
        if (units(vertex, set, i) != units(kin.twin, set, i)) return false;
      }
    }
    return true;
  };
  const int has_three = kin.opposite != RUBBLE_NONE ? 1 : 0;
  if (pk_set_count(&mesh) == 0 || (kin.twin != RUBBLE_NONE && out.bit(odds.as_twin[has_three], is_as_twin()))) return;
  for (uint32_t set = 0; set < pk_set_count(&mesh); ++set) {
    for (uint32_t i = 0; i < pk_set_width(&mesh, set); ++i) {
      const int64_t guess = units(kin.from, set, i) + units(kin.other, set, i) - units(kin.opposite, set, i);
      out.signed_number(odds.channels[set >= mesh.uv_sets ? 1 : 0][has_three][i], units(vertex, set, i) - guess);
    }
  }
}

void pack_layout(Packing& packing, StreamWriter& out, pk_layout_odds& odds, const rubble_mesh& like,
                 const rubble_mesh& mesh) {
  out.label(odds.has_tangents, mesh.has_tangents, like.has_tangents);
  out.label(odds.uv_sets, mesh.uv_sets, like.uv_sets);
  out.label(odds.colour_sets, mesh.colour_sets, like.colour_sets);
  out.number(odds.ranges, mesh.ranges.count);
  uint32_t material = 0;
  for (const rubble_range& range : rows_in(packing.tables.ranges, mesh.ranges)) {
    out.signed_number(odds.material, int64_t{range.material} - material);
    out.number(odds.triangles, range.count);
    material = range.material;
  }
  packing.used.ranges += mesh.ranges.count;
  packing.used.triangles += mesh.triangles.count;
}

void pack_tangent(Packing& packing, StreamWriter& out, pk_vertex_odds& odds, const rubble_mesh& mesh, uint32_t vertex) {
  if (mesh.has_tangents == 0) return;
  const float* plain = packing.tables.tangents[vertex].v;
  pk_last_tangent tangent{.is_mirrored = plain[3] < 0 ? 1U : 0U};
  round_direction(plain, PK_TANGENT_BITS, tangent.direction);
  const pk_last_tangent last = std::exchange(packing.last_tangent, tangent);
  const bool is_same = std::ranges::equal(tangent.direction, last.direction) && tangent.is_mirrored == last.is_mirrored;
  if (out.bit(odds.same_tangent, is_same)) return;
  const int64_t guess[3] = {last.direction[0], last.direction[1], last.direction[2]};
  out.direction(odds.tangent, tangent.direction, guess, PK_TANGENT_BITS);
  out.bit(odds.mirrored[last.is_mirrored], tangent.is_mirrored != 0);
}

uint32_t rank_of_vertex(const pk_piece& piece, uint32_t point, const uint32_t* plain_vertices, uint32_t plain) {
  uint32_t vertex = piece.points[point].vertex;
  for (uint32_t rank = 1; rank <= PK_MOST_STEPS && vertex != RUBBLE_NONE; ++rank) {
    if (plain_vertices[vertex] == plain) return rank;
    vertex = piece.vertices[vertex].earlier;
  }
  return 0;
}

TrialVertex::TrialVertex() : shades_{normal_, tangent_} {
  for (uint32_t set = 0; set < RUBBLE_MAX_SETS; ++set) {
    shades_.uvs[set] = uvs_[set];
    shades_.colours[set] = colours_[set];
  }
}

bool TrialVertex::has_normal_of(const pk_shades& plain, size_t vertex) const {
  return are_within(normal_, plain.normals + 3 * vertex, 3, kNormalSlack);
}

bool TrialVertex::has_tangent_of(const pk_shades& plain, size_t vertex) const {
  return are_within(tangent_, plain.tangents + 4 * vertex, 4, kTangentSlack);
}

bool TrialVertex::has_channels_of(const pk_shades& plain, const rubble_mesh& mesh, size_t vertex, uint32_t set,
                                  float slack) const {
  return are_within(pk_channels(&shades_, &mesh, set, 0), pk_channels(&plain, &mesh, set, vertex),
                    pk_set_width(&mesh, set), slack);
}

}  // namespace rubble
