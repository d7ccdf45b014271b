#include "bundle/pack/pack.h"

#include <algorithm>
#include <utility>

#include "bundle/pack/packing.h"
#include "geometry/parallel.h"

namespace rubble {
namespace {

/// The decoder gives each part and then each chunk a mesh, and the intact triangles the first rows.
bool is_laid_out_as_baked(const BundleTables& tables) {
  if (tables.chunks.empty() || tables.meshes.size() != tables.parts.size() + tables.chunks.size() ||
      tables.standing_colliders.size() != tables.chunks.size() ||
      tables.triangle_neighbours.size() != tables.triangles.size())
    return false;
  uint32_t mesh = 0, triangles = 0, vertices = 0;
  const auto is_next = [&](const auto& body) {
    const rubble_mesh& row = tables.meshes[mesh];
    return body.mesh == mesh++ && row.triangles.first == std::exchange(triangles, triangles + row.triangles.count) &&
           row.vertices.first == std::exchange(vertices, vertices + row.vertices.count);
  };
  return std::ranges::all_of(tables.parts, is_next) && std::ranges::all_of(tables.chunks, is_next);
}

pk_shades shades_of(BundleTables& tables) {
  pk_shades shades{reinterpret_cast<float*>(tables.normals.data()), reinterpret_cast<float*>(tables.tangents.data())};
  for (size_t set = 0; set < tables.uvs.size(); ++set)
    shades.uvs[set] = reinterpret_cast<float*>(tables.uvs[set].data());
  for (size_t set = 0; set < tables.colours.size(); ++set)
    shades.colours[set] = reinterpret_cast<float*>(tables.colours[set].data());
  return shades;
}

/// The plain rows of the parts' colliders: each part's one hull, and then any others that it has.
std::vector<uint32_t> list_part_colliders(const BundleTables& tables) {
  std::vector<uint32_t> rows;
  for (size_t part = 0; part < tables.parts.size(); ++part) {
    rows.push_back(tables.parts[part].collider);
    const rubble_span others = tables.part_colliders.empty() ? rubble_span{} : tables.part_colliders[part];
    for (uint32_t i = 0; i < others.count; ++i) rows.push_back(others.first + i);
  }
  return rows;
}

void renumber_part_colliders(BundleTables& tables) {
  uint32_t next = 0;
  for (size_t part = 0; part < tables.parts.size(); ++part) {
    tables.parts[part].collider = next++;
    if (tables.part_colliders.empty()) continue;
    tables.part_colliders[part].first = next;
    next += tables.part_colliders[part].count;
  }
}

void start_pieces(Packing& packing) {
  const size_t corners = 3 * size_t{std::ranges::max(packing.tables.meshes, {}, [](const rubble_mesh& mesh) {
                                      return mesh.triangles.count;
                                    }).triangles.count};
  packing.piece_edges = std::make_unique_for_overwrite<pk_edge[]>(corners);
  packing.piece_vertices = std::make_unique_for_overwrite<pk_vertex[]>(corners);
  packing.piece_points = std::make_unique_for_overwrite<uint32_t[]>(corners);
  packing.piece = {packing.points.data(), packing.piece_edges.get(), packing.piece_vertices.get(),
                   packing.piece_points.get()};
  packing.numbers.assign(packing.points.size(), RUBBLE_NONE);
}

void write_streams(Packing& packing) {
  const std::vector<uint32_t> part_colliders = list_part_colliders(packing.tables);
  packing.header.part_colliders = part_colliders.size();
  choose_grid(packing);
  side_by_side(
      [&] {
        start_pieces(packing);
        pack_intact(packing);
      },
      [&] {
        pack_chunks(packing);
        pack_bonds(packing);
      });
  side_by_side(
      [&] {
        pack_standing(packing, part_colliders);
        pack_debris(packing);
      },
      [&] { find_sources(packing); });
  for (size_t stream = 0; stream <= PK_DEBRIS; ++stream) packing.streams[stream].end();
  packing.header.tiers[RUBBLE_TIER_INTACT] = packing.used;
  pack_regions(packing);
  packing.header.tiers[RUBBLE_TIER_WHOLE] = packing.used;
}

std::vector<PackedSection> finish_sections(Packing& packing) {
  const pk_header& header = packing.header;
  const auto* first = reinterpret_cast<const uint8_t*>(&header);
  std::vector<PackedSection> sections{{"PACK", {first, first + sizeof header}, sizeof header}};
  uint64_t size = 0;
  for (size_t stream = 0; stream < (packing.tables.chips.empty() ? PK_CHIPS : PK_STREAMS); ++stream) {
    sections.push_back({std::string(&PK_STREAM_TYPES[4 * stream], 4), packing.streams[stream].bytes()});
    size += sections.back().bytes.size();
  }
  // Something very regular can pack so well that the loader would take it for an attack.
  const uint64_t memory = pk_memory_bound(&header, &header.tiers[RUBBLE_TIER_WHOLE], packing.tables.parts.size());
  require_packable(memory <= UINT32_MAX);
  if (const uint64_t least = memory / PK_MOST_GROWTH; size < least)
    sections.push_back({"FILL", std::vector<uint8_t>(least - size)});
  return sections;
}

}  // namespace

std::optional<std::vector<PackedSection>> pack_tables(BundleTables& tables, std::span<const uint32_t> chunk_bonds) {
  if (!is_laid_out_as_baked(tables)) return std::nullopt;
  Packing packing{tables, chunk_bonds, shades_of(tables)};
  pk_header& header = packing.header;
  header.chunks = tables.chunks.size();
  header.bonds = tables.bonds.size();
  header.overlaps = tables.overlaps.size();
  header.has_clusters = tables.chunk_clusters.empty() ? 0 : 1;
  header.has_tangents = tables.tangents.empty() ? 0 : 1;
  header.uv_sets = tables.uvs.size();
  header.colour_sets = tables.colours.size();
  try {
    write_streams(packing);
    std::vector<PackedSection> sections = finish_sections(packing);
    renumber_part_colliders(tables);
    return sections;
  } catch (const Unpackable&) {
    return std::nullopt;
  }
}

}  // namespace rubble
