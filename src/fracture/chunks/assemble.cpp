#include "fracture/chunks/assemble.h"

#include "diagnostics/invariant.h"
#include "fracture/chunks/chunk_mesh.h"
#include "fracture/chunks/fuse.h"
#include "fracture/chunks/roughen.h"
#include "geometry/buckets.h"
#include "geometry/parallel.h"

namespace rubble {
namespace {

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
  for (Bond& bond : bonds) bond = {bond.chunks, bond.area, bond.centre / bond.area, unit(bond.normal)};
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
bool members_overlap(const Cut& cut, std::span<const uint32_t> members, double tolerance) {
  constexpr size_t kMostToCompare = 64;
  if (members.size() > kMostToCompare) return true;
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

std::vector<Vec3> chunk_middles(const Breakage& breakage) {
  std::vector<Bounds> boxes(breakage.grouping.chunk_count);
  for (size_t i = 0; i < breakage.cut.pieces.size(); ++i)
    boxes[breakage.grouping.chunk_of_piece[i]].add(breakage.cut.pieces[i].bounds);
  std::vector<Vec3> middles(boxes.size());
  std::ranges::transform(boxes, middles.begin(), &Bounds::centre);
  return middles;
}

void note_covered_caps(Breakage& breakage) {
  const std::vector<uint32_t>& chunk_of = breakage.grouping.chunk_of_piece;
  for (const Link& link : breakage.links) {
    if (link.caps[0] == kNone || chunk_of[link.pieces[0]] == chunk_of[link.pieces[1]]) continue;
    for (int side = 0; side < 2; ++side) {
      Cap& cap = breakage.cut.pieces[link.pieces[side]].caps[link.caps[side]];
      // The link has the area of the smaller cap, which hides the larger only if they differ by rounding alone.
      if (cap.area <= 1.001 * link.area) cap.covered_by = chunk_of[link.pieces[1 - side]];
    }
  }
}

}  // namespace

BodyChunks assemble_chunks(const BodyJob& job, Breakage breakage) {
  const Grouping& grouping = breakage.grouping;
  const double tolerance = plane_tolerance(job.body.bounds);
  const Buckets<uint32_t> members = members_by_label(grouping.chunk_of_piece, grouping.chunk_count);
  const Buckets<Link> inner_links(grouping.chunk_count, [&](const auto& put) {
    for (const Link& link : breakage.links) {
      const uint32_t chunk = grouping.chunk_of_piece[link.pieces[0]];
      if (chunk == grouping.chunk_of_piece[link.pieces[1]]) put(chunk, link);
    }
  });
  note_covered_caps(breakage);
  std::optional<Roughener> roughener;
  if (job.node.roughness > 0 && grouping.chunk_count > 1) {
    roughener.emplace(job.body, job.node.roughness, chunk_middles(breakage), job.seed);
  }

  BodyChunks result{std::vector<Chunk>(grouping.chunk_count), sum_bonds(breakage)};
  for_each_index(result.chunks.size(), [&](size_t index) {
    Chunk& chunk = result.chunks[index];
    const std::span<const uint32_t> own = members[index];
    chunk.cell = holding_cell(breakage, own);
    chunk.shape.overlaps = breakage.cut.crosses_itself || members_overlap(breakage.cut, own, tolerance);
    const CapLook look{largest_solid(breakage.cut, own), roughener.has_value(), job.grain};
    for (const uint32_t member : own) {
      for (Cap& cap : breakage.cut.pieces[member].caps) cap.solid = breakage.cut.pieces[member].solid;
    }
    Piece piece = own.size() == 1 ? std::move(breakage.cut.pieces[own[0]])
                                  : fuse_pieces(breakage.cut, own, inner_links[index], tolerance);
    if (roughener) {
      Piece rough = piece;
      roughener->roughen(rough);
      build_chunk_mesh(rough, job.body, job.node, look, chunk);
    } else {
      build_chunk_mesh(piece, job.body, job.node, look, chunk);
    }
    chunk.shape.points = std::move(piece.points);
    chunk.shape.triangles = std::move(piece.triangles);
    if (!is_closed(chunk.mesh.positions, chunk.mesh.triangles))
      throw bug("part \"" + job.node.path + "\" gave a chunk that is not closed");
  });
  return result;
}

}  // namespace rubble
