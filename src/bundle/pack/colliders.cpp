// Colliders that were apart must stay apart, so one that moves as a rigid body is shrunk by as much as rounding can
// add. It then lies within the plain one. Standing hulls are not shrunk: they meet at the points that they share.
#include "bundle/pack/packing.h"

namespace rubble {
namespace {

/// How far rounding can move a point, in spacings of its lattice.
constexpr double kRounding = 0.867;
/// In a hull's inradius, in spacings: enough that it cannot go flat, and that a free one loses at most 0.5% of its
/// volume, since the baker leaves that much over the share that it promises.
constexpr double kLeastSolidSpacings = 4, kFreeSpacings = 1024;
/// A scaled hull also has the rounding of its shift, and the misfit that it is allowed. It loses at most 4% of a volume
/// that is nearly its chunk's.
constexpr double kScaledRounding = 1.25, kMostMisfit = 0.1, kLeastScaledSteps = 96;

/// Writes the spacing of a lattice, which is the longest that is at most `wanted`.
double pack_spacing(const Packing& packing, StreamWriter& out, pk_collider_odds& odds, double wanted) {
  require_packable(std::isnormal(wanted) && std::abs(std::ilogb(wanted)) <= PK_MOST_EXPONENT);
  out.signed_number(odds.exponent, std::ilogb(wanted) - packing.grid.exponent);
  return pk_power_of_two(std::ilogb(wanted));
}

void pack_box(const Packing& packing, StreamWriter& out, pk_collider_odds& odds, const rubble_collider& box) {
  const double spacing = pack_spacing(packing, out, odds, std::ranges::min(box.half_extents) / kFreeSpacings);
  // A quaternion that is rounded to n bits turns a corner by less than 2^(1 - n) of its distance.
  const double corner = length(vec_at(box.half_extents)) / spacing;
  require_packable(corner < 0x1p30);
  const int bits = std::min(24, std::ilogb(corner) + 2);
  const double inset = kRounding + std::ldexp(corner, 1 - bits);
  for (int axis = 0; axis < 3; ++axis) {
    out.signed_number(odds.coordinate, nearest_whole(box.centre[axis] / spacing));
    out.number(odds.half_extent, static_cast<uint32_t>(box.half_extents[axis] / spacing - inset));
  }
  out.number(odds.rotation_bits, bits);
  out.rotation(box.rotation, bits);
}

void count_hull(Packing& packing, uint32_t points, bool has_faces) {
  require_packable(points >= 4 && points <= PK_MOST_HULL_POINTS);
  packing.used.hull_points += points;
  if (has_faces) packing.used.hull_faces += 2 * points - 4;
}

class StandingPacker {
 public:
  StandingPacker(Packing& packing, pk_collider_odds& odds)
      : packing_(packing), out_(packing.streams[PK_STANDING]), odds_(odds), wanted_by_(packing.points.size()) {}

  void pack(uint32_t chunk) {
    const rubble_span rows = packing_.tables.standing_colliders[chunk];
    require_packable(rows.count > 0);
    out_.rank(odds_.count, rows.count - 1, RUBBLE_NONE);
    packing_.chunk_points.push_back({static_cast<uint32_t>(packing_.hull_points.size()), 0});
    for (uint32_t row = rows.first; row < rows.first + rows.count; ++row) {
      const HullShape& shape = packing_.hull_shapes[row];
      const double step = packing_.grid.step;
      if (shape.inradius >= kLeastSolidSpacings * step && shape.extent < (PK_HULL_REACH - 4) * step) {
        pack_shared_hull(chunk, row);
      } else {
        pack_free_collider(packing_, out_, odds_, row, false);
      }
    }
    pack_bounds(chunk);
  }

 private:
  [[gnu::flatten]] void offer_points(uint32_t chunk, const pk_bond_plane* plane) {
    const rubble_span span = packing_.chunk_points[chunk];
    for (uint32_t i = 0; i < span.count && offered_ < PK_MOST_CANDIDATES; ++i, ++offered_) {
      const uint32_t point = packing_.hull_points[span.first + i];
      if (pk_is_used(&packing_.piece, point) != 0) continue;
      pk_odds& odds = odds_.taken[plane != nullptr ? pk_is_in_plane(plane, packing_.at(point)) : 2];
      if (out_.bit(odds, wanted_by_[point] == packing_.piece.number)) take(point);
    }
  }

  void take(uint32_t point) {
    packing_.points[point].piece = packing_.piece.number;
    taken_.push_back(point);
  }

  void pack_shared_hull(uint32_t chunk, uint32_t row) {
    const BundleTables& tables = packing_.tables;
    out_.rank(odds_.kind, PK_DERIVED_HULL, PK_BOX);
    pk_start_piece(&packing_.piece);
    taken_.clear();
    offered_ = 0;
    const std::span<const uint32_t> points = rows_in(packing_.point_of_hull_point, tables.colliders[row].points);
    for (const uint32_t point : points) wanted_by_[point] = packing_.piece.number;
    const rubble_span bonds = tables.chunks[chunk].bonds;
    for (const uint32_t bond : packing_.chunk_bonds.subspan(bonds.first, pk_least(bonds.count, PK_MOST_CANDIDATES))) {
      if (const uint32_t other = tables.bonds[bond].chunks[0]; other != chunk)
        offer_points(other, &packing_.bond_planes[bond]);
    }
    offer_points(chunk, nullptr);

    const size_t first_of_rest = taken_.size();
    for (const uint32_t point : points) {
      if (pk_is_used(&packing_.piece, point) == 0) take(point);
    }
    out_.number(odds_.points, taken_.size() - first_of_rest);
    const std::array<int32_t, 3> middle = packing_.middle_of(chunk);
    const int64_t no_plane[3] = {0, 0, 0};
    for (const uint32_t point : std::span(taken_).subspan(first_of_rest)) {
      if (out_.bit(odds_.known, packing_.is_known(point))) {
        out_.below(packing_.numbers[point], packing_.used.points);
      } else {
        out_.point(odds_.offset, packing_.at(point), middle.data(), no_plane, 0);
        packing_.make_known(point);
      }
    }
    packing_.hull_points.insert(packing_.hull_points.end(), taken_.begin(), taken_.end());
    packing_.chunk_points[chunk].count += taken_.size();
    packing_.is_shared[row] = 1;
    ++packing_.used.colliders;
    count_hull(packing_, taken_.size(), true);
  }

  void pack_bounds(uint32_t chunk) {
    const std::span<const uint32_t> of_hulls = rows_in(packing_.hull_points, packing_.chunk_points[chunk]);
    const std::span<const uint32_t> of_mesh = rows_in(packing_.point_of_vertex, packing_.mesh_of(chunk).vertices);
    require_packable(!of_mesh.empty());
    int32_t guessed_low[3], guessed_high[3], low[3], high[3];
    const pk_point* points = packing_.points.data();
    pk_bounds_of(points, of_hulls.data(), of_hulls.size(), packing_.middle_of(chunk).data(), guessed_low, guessed_high);
    pk_bounds_of(points, of_mesh.data(), of_mesh.size(), packing_.at(of_mesh[0]), low, high);
    for (int axis = 0; axis < 3; ++axis) {
      out_.signed_number(odds_.bounds, low[axis] - guessed_low[axis]);
      out_.signed_number(odds_.bounds, high[axis] - guessed_high[axis]);
    }
  }

  Packing& packing_;
  StreamWriter& out_;
  pk_collider_odds& odds_;
  std::vector<uint32_t> wanted_by_;  ///< For each point, the last hull to have it.
  std::vector<uint32_t> taken_;
  uint32_t offered_ = 0;
};

/// Writes a hull as a smaller copy of a standing one, if it is that.
bool pack_scaled_hull(Packing& packing, pk_collider_odds& odds, uint32_t row, uint32_t standing_row) {
  const BundleTables& tables = packing.tables;
  const HullShape &shape = packing.hull_shapes[row], &standing_shape = packing.hull_shapes[standing_row];
  const std::span<const rubble_float3> own = rows_in(tables.hull_points, tables.colliders[row].points);
  const std::span<const rubble_float3> standing = rows_in(tables.hull_points, tables.colliders[standing_row].points);
  const double step = packing.grid.step;
  if (packing.is_shared[standing_row] == 0 || own.size() != standing.size() ||
      shape.inradius < kLeastScaledSteps * step)
    return false;
  const double scale = length(vec_at(own[0].v) - shape.centre) / length(vec_at(standing[0].v) - standing_shape.centre);
  for (size_t i = 0; i < own.size(); ++i) {
    const Vec3 misfit = (vec_at(standing[i].v) - standing_shape.centre) * scale + shape.centre - vec_at(own[i].v);
    if (!(length_squared(misfit) <= kMostMisfit * kMostMisfit * step * step)) return false;
  }
  const double units = std::floor(scale * (1 - kScaledRounding * step / shape.inradius) * PK_SCALE_UNIT);
  if (units < 1 || units > PK_SCALE_UNIT) return false;

  StreamWriter& out = packing.streams[PK_DEBRIS];
  out.rank(odds.kind, PK_DERIVED_HULL, PK_BOX);
  out.number(odds.shrink, PK_SCALE_UNIT - static_cast<uint32_t>(units));
  const Vec3 shift = shape.centre - standing_shape.centre * (units / PK_SCALE_UNIT);
  for (int axis = 0; axis < 3; ++axis) out.signed_number(odds.shift, nearest_whole(4 * shift[axis] / step));
  ++packing.used.colliders;
  count_hull(packing, own.size(), true);
  return true;
}

}  // namespace

void pack_free_collider(Packing& packing, StreamWriter& out, pk_collider_odds& odds, uint32_t collider,
                        bool stays_inside) {
  const rubble_collider& row = packing.tables.colliders[collider];
  ++packing.used.colliders;
  out.rank(odds.kind, row.type == RUBBLE_COLLIDER_BOX ? PK_BOX : PK_FREE_HULL, PK_BOX);
  if (row.type == RUBBLE_COLLIDER_BOX) return pack_box(packing, out, odds, row);

  const HullShape& shape = packing.hull_shapes[collider];
  const bool has_faces = row.faces.count > 0;
  double wanted = has_faces ? shape.inradius / kFreeSpacings : packing.grid.step;
  if (!stays_inside) wanted = std::min(wanted, packing.grid.step);
  // Twice the least that will do, since the spacing is rounded down.
  const double finest = 2 * std::max(shape.extent / (PK_HULL_REACH - 4), shape.reach / (PK_GRID_REACH - 4));
  const double spacing = pack_spacing(packing, out, odds, std::max(wanted, finest));
  require_packable(!has_faces || shape.inradius >= kLeastSolidSpacings * spacing);
  const double scale = stays_inside ? 1 - kRounding * spacing / shape.inradius : 1;
  out.number(odds.points, row.points.count);
  for (const rubble_float3& point : rows_in(packing.tables.hull_points, row.points)) {
    const Vec3 at = lerp(shape.centre, vec_at(point.v), scale) / spacing;
    for (int axis = 0; axis < 3; ++axis) out.signed_number(odds.coordinate, nearest_whole(at[axis]));
  }
  count_hull(packing, row.points.count, has_faces);
}

void pack_standing(Packing& packing, std::span<const uint32_t> part_colliders) {
  pk_collider_odds odds{};
  for (const uint32_t row : part_colliders) pack_free_collider(packing, packing.streams[PK_STANDING], odds, row, true);
  packing.is_shared.resize(packing.tables.colliders.size());
  StandingPacker packer(packing, odds);
  for (uint32_t chunk = 0; chunk < packing.header.chunks; ++chunk) packer.pack(chunk);
}

void pack_debris(Packing& packing) {
  StreamWriter& out = packing.streams[PK_DEBRIS];
  pk_collider_odds odds{};
  for (uint32_t chunk = 0; chunk < packing.header.chunks; ++chunk) {
    const rubble_span rows = packing.tables.chunks[chunk].colliders,
                      standing = packing.tables.standing_colliders[chunk];
    require_packable(rows.count > 0);
    out.rank(odds.count, rows.count - 1, RUBBLE_NONE);
    for (uint32_t i = 0; i < rows.count; ++i) {
      if (i >= standing.count || !pack_scaled_hull(packing, odds, rows.first + i, standing.first + i))
        pack_free_collider(packing, out, odds, rows.first + i, true);
    }
  }
}

}  // namespace rubble
