#include "fracture/chunks/assemble.h"

#include "diagnostics/invariant.h"
#include "fracture/chunks/chunk_mesh.h"
#include "fracture/chunks/fuse.h"
#include "fracture/chunks/roughen.h"
#include "geometry/buckets.h"
#include "geometry/parallel.h"

namespace rubble {
namespace {

bool is_jagged(const Breakage& breakage) {
  return breakage.grouping.chunk_count > 1 && breakage.chips.chunk_count > breakage.grouping.chunk_count;
}

std::vector<Bond> sum_bonds(const Breakage& breakage) {
  const std::vector<uint32_t>& chunk_of = breakage.grouping.chunk_of_piece;
  const Buckets<Bond> by_first_chunk(breakage.grouping.chunk_count, [&](const auto& put) {
    for (const Link& link : breakage.links) {
      const uint32_t a = chunk_of[link.pieces[0]], b = chunk_of[link.pieces[1]];
      const Vec3 normal = link.normal * (a < b ? link.area : -link.area);
      if (a != b && link.area > 0)
        put(std::min(a, b), Bond{{std::min(a, b), std::max(a, b)}, link.area, link.centre * link.area, normal});
    }
  });
  std::vector<Bond> bonds;
  bonds.reserve(breakage.links.size());
  for (size_t chunk = 0; chunk < by_first_chunk.size(); ++chunk) {
    const auto first = static_cast<std::ptrdiff_t>(bonds.size());
    for (const Bond& share : by_first_chunk[chunk]) {
      const auto place = std::find_if(bonds.begin() + first, bonds.end(),
                                      [&](const Bond& b) { return b.chunks[1] >= share.chunks[1]; });
      if (place == bonds.end() || place->chunks != share.chunks) {
        bonds.insert(place, share);
      } else {
        *place = {share.chunks, place->area + share.area, place->centre + share.centre, place->normal + share.normal};
      }
    }
  }
  for (Bond& bond : bonds) {
    // The teeth of a jagged seam add area, and should add no strength.
    const double area = is_jagged(breakage) ? std::max(length(bond.normal), bond.area / 2) : bond.area;
    bond = {bond.chunks, area, bond.centre / bond.area, unit(bond.normal)};
  }
  return bonds;
}

/// The planes round the members, if they all lie in one cell or one brick.
std::vector<Plane> holding_cell(const Breakage& breakage, std::span<const uint32_t> members) {
  if (breakage.cells.empty()) return {};
  const auto group = [&](uint32_t cell) { return breakage.layout.convex_groups ? breakage.layout.groups[cell] : cell; };
  const uint32_t own = group(breakage.cut.pieces[members[0]].cell);
  std::vector<uint32_t> cells{breakage.cut.pieces[members[0]].cell};
  if (std::any_of(members.begin(), members.end(),
                  [&](uint32_t m) { return group(breakage.cut.pieces[m].cell) != own; }))
    return {};
  std::vector<Plane> planes;
  for (size_t at = 0; at < cells.size(); ++at) {
    const Cell& cell = breakage.cells[cells[at]];
    for (size_t face = 0; face < cell.neighbours.size(); ++face) {
      const uint32_t next = cell.neighbours[face];
      if (group(next) != own) {
        planes.push_back(cell.planes[face]);
      } else if (std::find(cells.begin(), cells.end(), next) == cells.end()) {
        cells.push_back(next);
      }
    }
  }
  return planes;
}

/// Whether two of the members, which are in order of cell, lie in one cell and may share space there.
bool members_overlap(const Cut& cut, std::span<const uint32_t> members, bool has_chips, double tolerance) {
  constexpr size_t kMostToCompare = 64;
  // A chunk of chips has many members, and few in any one cell.
  if (members.size() > kMostToCompare && !has_chips) return true;
  for (size_t i = 0; i < members.size(); ++i) {
    const Piece& a = cut.pieces[members[i]];
    for (size_t j = i + 1; j < members.size() && cut.pieces[members[j]].cell == a.cell; ++j) {
      if (a.bounds.grown(-2 * tolerance).overlaps(cut.pieces[members[j]].bounds)) return true;
    }
  }
  return false;
}

uint32_t largest_solid(const Cut& cut, std::span<const uint32_t> members) {
  const auto is_smaller = [&](uint32_t a, uint32_t b) {
    return cut.pieces[a].extent.volume < cut.pieces[b].extent.volume;
  };
  return cut.pieces[*std::max_element(members.begin(), members.end(), is_smaller)].solid;
}

void note_covered_caps(Breakage& breakage, double tolerance) {
  const std::vector<uint32_t>& chunk_of = breakage.grouping.chunk_of_piece;
  const std::vector<uint32_t>& chip_of = breakage.chips.chunk_of_piece;
  for (const Link& link : breakage.links) {
    if (link.caps[0] == kNone) continue;
    // Within a chunk both sides are covered or neither is, so that the rest of its faces are closed.
    const bool is_inner = chunk_of[link.pieces[0]] == chunk_of[link.pieces[1]];
    if (is_inner && !links_twins(breakage.cut, link, tolerance)) continue;
    for (int side = 0; side < 2; ++side) {
      Cap& cap = breakage.cut.pieces[link.pieces[side]].caps[link.caps[side]];
      // The link has the area of the smaller cap, which hides the larger only if they differ by rounding alone.
      if (!is_inner && cap.area > 1.001 * link.area) continue;
      cap.covered_by = chunk_of[link.pieces[1 - side]];
      if (!chip_of.empty()) cap.covering_chip = chip_of[link.pieces[1 - side]];
    }
  }
}

/// Numbers the chips in order of chunk. Returns the first of each chunk, and then their number.
std::vector<uint32_t> order_chips(Breakage& breakage, const Buckets<uint32_t>& members) {
  std::vector<uint32_t> starts{0}, renumbered(breakage.chips.chunk_count, kNone);
  for (size_t chunk = 0; chunk < members.size(); ++chunk) {
    uint32_t next = starts.back();
    for (const uint32_t piece : renumbered.empty() ? std::span<const uint32_t>() : members[chunk]) {
      uint32_t& chip = breakage.chips.chunk_of_piece[piece];
      if (renumbered[chip] == kNone) renumbered[chip] = next++;
      RUBBLE_ASSERT(renumbered[chip] >= starts.back());
      chip = renumbered[chip];
    }
    starts.push_back(next);
  }
  return starts;
}

/// The pieces of each chunk or chip, and the links among them.
struct Groups {
  Groups(const Grouping& grouping, std::span<const Link> links)
      : members(members_by_label(grouping.chunk_of_piece, grouping.chunk_count)),
        inner_links(grouping.chunk_count, [&](const auto& put) {
          for (const Link& link : grouping.chunk_count == 0 ? std::span<const Link>() : links) {
            const uint32_t group = grouping.chunk_of_piece[link.pieces[0]];
            if (group == grouping.chunk_of_piece[link.pieces[1]]) put(group, link);
          }
        }) {}

  Buckets<uint32_t> members;
  Buckets<Link> inner_links;
};

class Assembler {
 public:
  Assembler(const BodyJob& job, Breakage& breakage)
      : job_(job),
        breakage_(breakage),
        cut_(breakage.cut),
        tolerance_(plane_tolerance(job.body.bounds)),
        chunks_(breakage.grouping, breakage.links),
        chip_starts_(order_chips(breakage, chunks_.members)),
        chips_(breakage.chips, breakage.links) {
    note_covered_caps(breakage, tolerance_);
    const Grouping& finest = breakage.chips.chunk_count > 0 ? breakage.chips : breakage.grouping;
    if (job.node.roughness > 0 && finest.chunk_count > 1)
      roughener_.emplace(job.body, job.node.roughness, middles_of(cut_, finest), job.seed);
  }

  Chunk assemble(size_t index) {
    Chunk chunk;
    const bool has_chips = chip_starts_.back() > 0;
    const std::span<const uint32_t> own = chunks_.members[index];
    chunk.cell = holding_cell(breakage_, own);
    chunk.shape.overlaps = cut_.crosses_itself || members_overlap(cut_, own, has_chips, tolerance_);
    chunk.first_chip = chip_starts_[index];
    chunk.jagged = is_jagged(breakage_);
    const CapLook look{largest_solid(cut_, own), roughener_.has_value(), job_.grain};
    for (const uint32_t member : own) {
      for (Cap& cap : cut_.pieces[member].caps) cap.solid = cut_.pieces[member].solid;
    }

    Piece piece = has_chips ? fuse_pieces(cut_, own, chunks_.inner_links[index], tolerance_) : take(chunks_, index);
    if (has_chips) {
      build_from_chips(chip_starts_[index + 1], look, chunk);
    } else if (roughener_) {
      Piece rough = piece;
      roughener_->roughen(rough);
      build_chunk_mesh(rough, job_.body, job_.node, look, chunk);
    } else {
      build_chunk_mesh(piece, job_.body, job_.node, look, chunk);
    }
    chunk.skin_triangles = piece.faces.size();
    chunk.shape.points = std::move(piece.points);
    chunk.shape.triangles = std::move(piece.triangles);
    if (!is_closed(chunk.mesh.positions, chunk.mesh.triangles))
      throw bug("part \"" + job_.node.path + "\" gave a chunk that is not closed");
    return chunk;
  }

 private:
  /// The group's pieces as one. They are not to be used again.
  Piece take(const Groups& groups, size_t index) {
    const std::span<const uint32_t> own = groups.members[index];
    return own.size() == 1 ? std::move(cut_.pieces[own[0]])
                           : fuse_pieces(cut_, own, groups.inner_links[index], tolerance_);
  }

  void build_from_chips(uint32_t end, const CapLook& look, Chunk& chunk) {
    std::vector<Piece> chips;
    std::vector<const Piece*> all;
    std::vector<uint32_t> chip_of_point;
    chips.reserve(end - chunk.first_chip);
    for (uint32_t chip = chunk.first_chip; chip < end; ++chip) {
      chunk.solid_of_chip.push_back(job_.body.solids[largest_solid(cut_, chips_.members[chip])].number);
      Piece& piece = chips.emplace_back(take(chips_, chip));
      if (roughener_) roughener_->roughen(piece);
      chip_of_point.insert(chip_of_point.end(), piece.points.size(), chip - chunk.first_chip);
      all.push_back(&piece);
    }
    build_chunk_mesh(concatenate(all), job_.body, job_.node, look, chunk, chip_of_point);
  }

  const BodyJob& job_;
  const Breakage& breakage_;
  Cut& cut_;  ///< Each chunk touches only its own pieces.
  double tolerance_;
  Groups chunks_;
  std::vector<uint32_t> chip_starts_;
  Groups chips_;
  std::optional<Roughener> roughener_;
};

}  // namespace

BodyChunks assemble_chunks(const BodyJob& job, Breakage breakage) {
  Assembler assembler(job, breakage);
  BodyChunks result{std::vector<Chunk>(breakage.grouping.chunk_count), sum_bonds(breakage), breakage.chips.chunk_count};
  for_each_index(result.chunks.size(), [&](size_t index) { result.chunks[index] = assembler.assemble(index); });
  for (const Link& link : result.chip_count == 0 ? std::span<const Link>() : breakage.links) {
    const uint32_t a = breakage.chips.chunk_of_piece[link.pieces[0]], b = breakage.chips.chunk_of_piece[link.pieces[1]];
    if (a != b) result.chip_links.push_back({a, b});
  }
  return result;
}

}  // namespace rubble
