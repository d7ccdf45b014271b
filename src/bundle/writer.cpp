#include "bundle/writer.h"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>

#include "bundle/file_layout.h"
#include "bundle/pack/pack.h"
#include "diagnostics/diagnostics.h"

namespace rubble {
namespace {

static_assert(std::endian::native == std::endian::little, "Rows are copied into the file as they lie in memory");

constexpr uint64_t kSectionAlignment = 16;

struct Section {
  std::string type;
  std::span<const std::byte> bytes;
  uint32_t stride;
};

uint64_t aligned(uint64_t offset) { return (offset + kSectionAlignment - 1) / kSectionAlignment * kSectionAlignment; }

/// Fills each chunk's `bonds` and gives the table that they point into.
std::vector<uint32_t> list_bonds_by_chunk(BundleTables& tables) {
  for (rubble_chunk& chunk : tables.chunks) chunk.bonds = {0, 0};
  for (const rubble_bond& bond : tables.bonds)
    for (const uint32_t chunk : bond.chunks) ++tables.chunks.at(chunk).bonds.count;
  uint32_t next = 0;
  for (rubble_chunk& chunk : tables.chunks) {
    const uint32_t count = chunk.bonds.count;
    chunk.bonds = {next, 0};
    next += count;
  }
  std::vector<uint32_t> chunk_bonds(next);
  for (uint32_t bond = 0; bond < tables.bonds.size(); ++bond) {
    for (const uint32_t chunk : tables.bonds[bond].chunks) {
      rubble_span& span = tables.chunks[chunk].bonds;
      chunk_bonds[span.first + span.count++] = bond;
    }
  }
  return chunk_bonds;
}

void measure_bounds(rubble_mesh& mesh, const std::vector<rubble_float3>& positions) {
  const size_t end = std::min(positions.size(), size_t{mesh.vertices.first} + mesh.vertices.count);
  if (mesh.vertices.first >= end) return;
  rubble_float3 low = positions[mesh.vertices.first], high = low;
  for (size_t vertex = mesh.vertices.first; vertex < end; ++vertex) {
    const float* p = positions[vertex].v;
    low = {{std::min(low.v[0], p[0]), std::min(low.v[1], p[1]), std::min(low.v[2], p[2])}};
    high = {{std::max(high.v[0], p[0]), std::max(high.v[1], p[1]), std::max(high.v[2], p[2])}};
  }
  std::copy_n(low.v, 3, mesh.bounds_min);
  std::copy_n(high.v, 3, mesh.bounds_max);
}

/// Where the chunks are and what holds them. Looks, sounds, masses and strengths can change without breaking a save.
uint64_t hash_layout(const BundleTables& tables) {
  std::vector<uint32_t> words{static_cast<uint32_t>(tables.chunks.size())};
  for (const rubble_chunk& chunk : tables.chunks) {
    words.insert(words.end(), {chunk.part, chunk.group, chunk.flags & (RUBBLE_ANCHORED | RUBBLE_UNBREAKABLE)});
    for (const float coordinate : chunk.body.centre) words.push_back(std::bit_cast<uint32_t>(coordinate));
    words.push_back(std::bit_cast<uint32_t>(chunk.body.volume));
  }
  for (const rubble_bond& bond : tables.bonds) words.insert(words.end(), bond.chunks, bond.chunks + 2);
  for (const rubble_chip& chip : tables.chips) {
    words.insert(words.end(), {chip.chunk, chip.links.count, std::bit_cast<uint32_t>(chip.volume)});
    for (const float coordinate : chip.centre) words.push_back(std::bit_cast<uint32_t>(coordinate));
  }
  words.insert(words.end(), tables.chip_links.begin(), tables.chip_links.end());
  return XXH64(words.data(), words.size() * sizeof(uint32_t), 0);
}

template <class Rows>
void add_section(std::vector<Section>& sections, const std::string& type, const Rows& rows) {
  if (!rows.empty()) sections.push_back({type, std::as_bytes(std::span(rows)), sizeof(rows[0])});
}

/// Those that are the same in both forms, but for the images.
std::vector<Section> list_small_sections(const BundleTables& tables) {
  std::vector<Section> sections;
  const auto add = [&](const std::string& type, const auto& rows) { add_section(sections, type, rows); };
  add("MODL", std::span(&tables.model, 1));
  add("STRS", tables.strings);
  add("PART", tables.parts);
  add("TAGS", tables.tags);
  add("MATL", tables.materials);
  add("TEXR", tables.textures);
  add("IMGS", tables.images);
  add("SURF", tables.surfaces);
  add("SNDS", tables.sounds);
  add("PCLD", tables.part_colliders);
  return sections;
}

void add_plain_sections(std::vector<Section>& sections, const BundleTables& tables,
                        const std::vector<uint32_t>& chunk_bonds) {
  const auto add = [&](const std::string& type, const auto& rows) { add_section(sections, type, rows); };
  add("CHNK", tables.chunks);
  add("MESH", tables.meshes);
  add("RNGS", tables.ranges);
  add("CLDR", tables.colliders);
  add("HPTS", tables.hull_points);
  add("HFCS", tables.hull_faces);
  add("BOND", tables.bonds);
  add("CBND", chunk_bonds);
  add("OVLP", tables.overlaps);
  add("TRIS", tables.triangles);
  add("POSN", tables.positions);
  add("NORM", tables.normals);
  add("TANG", tables.tangents);
  for (size_t set = 0; set < tables.uvs.size(); ++set) add("UVS" + std::to_string(set), tables.uvs[set]);
  for (size_t set = 0; set < tables.colours.size(); ++set) add("COL" + std::to_string(set), tables.colours[set]);
  add("CLST", tables.chunk_clusters);
  add("TNBR", tables.triangle_neighbours);
  add("SCLD", tables.standing_colliders);
  add("CHIP", tables.chips);
  add("CCHP", tables.chunk_chips);
  add("CLNK", tables.chip_links);
  add("TCHP", tables.triangle_chips);
}

std::vector<uint8_t> join_sections(const std::vector<Section>& sections, uint32_t version) {
  FileHeader header{.version = version};
  header.section_count = static_cast<uint32_t>(sections.size());
  header.size = sizeof header + sections.size() * sizeof(DirectoryRow);
  std::vector<DirectoryRow> directory;
  for (const auto& [type, rows, stride] : sections) {
    directory.push_back({{type[0], type[1], type[2], type[3]},
                         static_cast<uint32_t>(header.size),
                         static_cast<uint32_t>(rows.size() / stride),
                         stride});
    header.size = aligned(header.size + rows.size());
  }
  if (header.size > UINT32_MAX)
    throw Error(Fault::input, "the bundle would be larger than 4 GiB; try fewer --chunks, or --textures reference");

  std::vector<uint8_t> bytes;
  bytes.reserve(header.size);
  const auto append = [&](std::span<const std::byte> rows) {
    const auto* first = reinterpret_cast<const uint8_t*>(rows.data());
    bytes.insert(bytes.end(), first, first + rows.size());
    bytes.resize(aligned(bytes.size()));
  };
  append(std::as_bytes(std::span(&header, 1)));
  append(std::as_bytes(std::span(directory)));
  for (const Section& section : sections) append(section.bytes);

  constexpr size_t kCheckedFrom = offsetof(FileHeader, version);
  header.checksum = XXH64(bytes.data() + kCheckedFrom, bytes.size() - kCheckedFrom, 0);
  std::memcpy(bytes.data(), &header, sizeof header);
  return bytes;
}

}  // namespace

rubble_string BundleTables::add_string(std::string_view text) {
  if (text.empty()) return 0;
  const auto [entry, added] = string_offsets.try_emplace(std::string(text), static_cast<rubble_string>(strings.size()));
  if (added) strings.append(text).push_back('\0');
  return entry->second;
}

std::vector<uint8_t> write_bundle(BundleTables tables, BundleForm form) {
  if (tables.uvs.size() > RUBBLE_MAX_SETS || tables.colours.size() > RUBBLE_MAX_SETS)
    throw Error(Fault::input, "a bundle holds at most 8 sets of UVs and 8 of vertex colours");
  const std::vector<uint32_t> chunk_bonds = list_bonds_by_chunk(tables);
  for (rubble_mesh& mesh : tables.meshes) measure_bounds(mesh, tables.positions);
  tables.model.layout_hash = hash_layout(tables);
  const auto packed = form == BundleForm::packed ? pack_tables(tables, chunk_bonds) : std::nullopt;
  std::vector<Section> sections = list_small_sections(tables);
  if (packed) {
    for (const auto& [type, bytes, stride] : *packed)
      sections.push_back({type, std::as_bytes(std::span(bytes)), stride});
  } else {
    add_plain_sections(sections, tables, chunk_bonds);
  }
  add_section(sections, "IMGB", tables.image_bytes);
  return join_sections(sections, packed ? RUBBLE_FORMAT_PACKED : RUBBLE_FORMAT_PLAIN);
}

BundleForm form_of(std::span<const uint8_t> bundle) {
  FileHeader header;
  std::memcpy(&header, bundle.data(), sizeof header);
  return header.version == RUBBLE_FORMAT_PACKED ? BundleForm::packed : BundleForm::plain;
}

}  // namespace rubble
