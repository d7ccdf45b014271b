/* SPDX-License-Identifier: MIT */
#include "rubble/bundle.h"

#include <stdlib.h>
#include <string.h>

#include "unpack/unpack.h"

#define FOURCC(a, b, c, d) ((uint32_t)(a) | (uint32_t)(b) << 8 | (uint32_t)(c) << 16 | (uint32_t)(d) << 24)

typedef struct file_header {
  uint64_t magic, checksum;
  uint32_t version, section_count;
  uint64_t size;
} file_header;

typedef struct file_section {
  uint32_t type, offset, count, stride;
} file_section;

/* "\x89RUBBLE\n", read as a number, so that a big-endian machine refuses the file. */
#define MAGIC 0x0a454c4242555289ull
#define SECTION_ALIGNMENT 16u

/* The checksum is XXH64 with seed 0. */

#define PRIME_1 0x9e3779b185ebca87ull
#define PRIME_2 0xc2b2ae3d27d4eb4full
#define PRIME_3 0x165667b19e3779f9ull
#define PRIME_4 0x85ebca77c2b2ae63ull
#define PRIME_5 0x27d4eb2f165667c5ull

static uint64_t rotate_left(uint64_t bits, int by) { return bits << by | bits >> (64 - by); }
static uint64_t mix(uint64_t lane, uint64_t word) { return rotate_left(lane + word * PRIME_2, 31) * PRIME_1; }
static uint64_t merge(uint64_t hash, uint64_t lane) { return (hash ^ mix(0, lane)) * PRIME_1 + PRIME_4; }

static uint64_t word_at(const uint8_t* bytes) {
  uint64_t word;
  memcpy(&word, bytes, sizeof word);
  return word;
}

/* `size` is a multiple of 8, as every bundle's is. */
static uint64_t checksum(const uint8_t* bytes, size_t size) {
  uint64_t hash = PRIME_5;
  size_t at = 0;
  if (size >= 32) {
    uint64_t a = PRIME_1 + PRIME_2, b = PRIME_2, c = 0, d = 0 - PRIME_1;
    for (; size - at >= 32; at += 32) {
      a = mix(a, word_at(bytes + at));
      b = mix(b, word_at(bytes + at + 8));
      c = mix(c, word_at(bytes + at + 16));
      d = mix(d, word_at(bytes + at + 24));
    }
    hash = rotate_left(a, 1) + rotate_left(b, 7) + rotate_left(c, 12) + rotate_left(d, 18);
    hash = merge(merge(merge(merge(hash, a), b), c), d);
  }
  hash += size;
  for (; at < size; at += 8) hash = rotate_left(hash ^ mix(0, word_at(bytes + at)), 27) * PRIME_1 + PRIME_4;
  hash = (hash ^ hash >> 33) * PRIME_2;
  hash = (hash ^ hash >> 29) * PRIME_3;
  return hash ^ hash >> 32;
}

/* Sections */

typedef struct known_section {
  rubble_table* table; /* null for a type from a later Rubble */
  uint32_t row_size, alignment;
} known_section;

static known_section known(rubble_table* table, uint32_t row_size, uint32_t alignment) {
  const known_section section = {table, row_size, alignment};
  return section;
}

/* The least row sizes are part of the format, and never change. */
static known_section identify(rubble_bundle* b, rubble_table* model, uint32_t type) {
  const uint32_t set = (type >> 24) - '0', stem = type & 0xffffffu;
  if (stem == FOURCC('U', 'V', 'S', 0) && set < RUBBLE_MAX_SETS) return known(&b->uvs[set], 8, 4);
  if (stem == FOURCC('C', 'O', 'L', 0) && set < RUBBLE_MAX_SETS) return known(&b->colours[set], 16, 4);
  /* clang-format off */
  switch (type) {
    case FOURCC('M', 'O', 'D', 'L'): return known(model, 64, 8);
    case FOURCC('S', 'T', 'R', 'S'): return known(&b->strings, 1, 1);
    case FOURCC('P', 'A', 'R', 'T'): return known(&b->parts, 172, 4);
    case FOURCC('T', 'A', 'G', 'S'): return known(&b->tags, 8, 4);
    case FOURCC('C', 'H', 'N', 'K'): return known(&b->chunks, 116, 4);
    case FOURCC('M', 'E', 'S', 'H'): return known(&b->meshes, 60, 4);
    case FOURCC('R', 'N', 'G', 'S'): return known(&b->ranges, 12, 4);
    case FOURCC('C', 'L', 'D', 'R'): return known(&b->colliders, 60, 4);
    case FOURCC('H', 'P', 'T', 'S'): return known(&b->hull_points, 12, 4);
    case FOURCC('H', 'F', 'C', 'S'): return known(&b->hull_faces, 3, 1);
    case FOURCC('M', 'A', 'T', 'L'): return known(&b->materials, 24, 4);
    case FOURCC('T', 'E', 'X', 'R'): return known(&b->textures, 20, 4);
    case FOURCC('I', 'M', 'G', 'S'): return known(&b->images, 20, 4);
    case FOURCC('I', 'M', 'G', 'B'): return known(&b->image_bytes, 1, 1);
    case FOURCC('S', 'U', 'R', 'F'): return known(&b->surfaces, 40, 4);
    case FOURCC('S', 'N', 'D', 'S'): return known(&b->sounds, 28, 4);
    case FOURCC('B', 'O', 'N', 'D'): return known(&b->bonds, 36, 4);
    case FOURCC('C', 'B', 'N', 'D'): return known(&b->chunk_bonds, 4, 4);
    case FOURCC('O', 'V', 'L', 'P'): return known(&b->overlaps, 8, 4);
    case FOURCC('T', 'R', 'I', 'S'): return known(&b->triangles, 12, 4);
    case FOURCC('P', 'O', 'S', 'N'): return known(&b->positions, 12, 4);
    case FOURCC('N', 'O', 'R', 'M'): return known(&b->normals, 12, 4);
    case FOURCC('T', 'A', 'N', 'G'): return known(&b->tangents, 16, 4);
    case FOURCC('C', 'L', 'S', 'T'): return known(&b->sections[RUBBLE_SECTION_CHUNK_CLUSTERS], 4, 4);
    case FOURCC('T', 'N', 'B', 'R'): return known(&b->sections[RUBBLE_SECTION_TRIANGLE_NEIGHBOURS], 4, 4);
    case FOURCC('S', 'C', 'L', 'D'): return known(&b->sections[RUBBLE_SECTION_STANDING_COLLIDERS], 8, 4);
    case FOURCC('P', 'C', 'L', 'D'): return known(&b->sections[RUBBLE_SECTION_PART_COLLIDERS], 8, 4);
    case FOURCC('C', 'H', 'I', 'P'): return known(&b->chips, 40, 4);
    case FOURCC('C', 'C', 'H', 'P'): return known(&b->chunk_chips, 8, 4);
    case FOURCC('C', 'L', 'N', 'K'): return known(&b->chip_links, 4, 4);
    case FOURCC('T', 'C', 'H', 'P'): return known(&b->triangle_chips, 4, 4);
    default: return known(NULL, 0, 1);
  }
  /* clang-format on */
}

static known_section identify_packed(rubble_bundle* b, rubble_table* model, pk_sections* packed, uint32_t type) {
  if (type == FOURCC('P', 'A', 'C', 'K')) return known(&packed->header, sizeof(pk_header), 4);
  for (size_t stream = 0; stream < PK_STREAMS; ++stream)
    if (memcmp(&type, &PK_STREAM_TYPES[4 * stream], 4) == 0) return known(&packed->streams[stream], 1, 1);
  return identify(b, model, type);
}

static file_section directory_row(const uint8_t* bytes, uint32_t index) {
  file_section section;
  memcpy(&section, bytes + sizeof(file_header) + index * sizeof section, sizeof section);
  return section;
}

static int read_sections(rubble_bundle* b, pk_sections* packed, const uint8_t* bytes, const file_header* header) {
  rubble_table model = {NULL, 0, 0};
  uint64_t end = sizeof(file_header) + (uint64_t)header->section_count * sizeof(file_section);
  if (end > header->size) return 0;
  for (uint32_t i = 0; i < header->section_count; ++i) {
    const file_section section = directory_row(bytes, i);
    if (section.offset < end || section.offset % SECTION_ALIGNMENT != 0) return 0;
    end = section.offset + (uint64_t)section.count * section.stride;
    if (end > header->size) return 0;

    const known_section kind = header->version == RUBBLE_FORMAT_PACKED
                                   ? identify_packed(b, &model, packed, section.type)
                                   : identify(b, &model, section.type);
    if (!kind.table) continue;
    if (kind.table->rows || section.stride < kind.row_size || section.stride % kind.alignment != 0) return 0;
    if (kind.row_size == 1 && section.stride != 1) return 0;
    kind.table->rows = bytes + section.offset;
    kind.table->count = section.count;
    kind.table->stride = section.stride;
  }
  if (model.count != 1) return 0;
  b->model = RUBBLE_ROW(rubble_model, model, 0);
  return 1;
}

/* Rows */

static int within(rubble_span span, rubble_table table) { return (uint64_t)span.first + span.count <= table.count; }

/* Takes a span's rows from those left in its table. Spans that shared rows could make checking quadratic. */
static int claim(rubble_span span, rubble_table table, uint64_t* claimed) {
  *claimed += span.count;
  return within(span, table) && *claimed <= table.count;
}

static int is_text(const rubble_bundle* b, rubble_string string) { return string < b->strings.count; }

static int strings_hold(const rubble_bundle* b) {
  return b->strings.count > 0 && b->strings.rows[0] == 0 && b->strings.rows[b->strings.count - 1] == 0 &&
         is_text(b, b->model->name);
}

static int parts_hold(const rubble_bundle* b) {
  uint32_t next_chunk = 0;
  for (uint32_t i = 0; i < b->parts.count; ++i) {
    const rubble_part* part = RUBBLE_ROW(rubble_part, b->parts, i);
    if (!is_text(b, part->name) || !is_text(b, part->path) || (part->parent >= i && part->parent != RUBBLE_NONE) ||
        !within(part->tags, b->tags) || part->mesh >= b->meshes.count || part->collider >= b->colliders.count ||
        part->surface >= b->surfaces.count || part->sound >= b->sounds.count || part->chunks.first != next_chunk ||
        !within(part->chunks, b->chunks))
      return 0;
    for (; next_chunk < part->chunks.first + part->chunks.count; ++next_chunk)
      if (RUBBLE_ROW(rubble_chunk, b->chunks, next_chunk)->part != i) return 0;
  }
  return next_chunk == b->chunks.count;
}

static int chunks_hold(const rubble_bundle* b) {
  for (uint32_t i = 0; i < b->chunks.count; ++i) {
    const rubble_chunk* chunk = RUBBLE_ROW(rubble_chunk, b->chunks, i);
    if (chunk->mesh >= b->meshes.count || chunk->surface >= b->surfaces.count || chunk->sound >= b->sounds.count ||
        chunk->colliders.count == 0 || !within(chunk->colliders, b->colliders))
      return 0;
  }
  return 1;
}

/* Each bond is listed once by each of its two chunks, so a walk finds the same graph from either end. */
static int bonds_hold(const rubble_bundle* b) {
  for (uint32_t i = 0; i < b->bonds.count; ++i) {
    const uint32_t* chunks = RUBBLE_ROW(rubble_bond, b->bonds, i)->chunks;
    if (chunks[0] >= chunks[1] || chunks[1] >= b->chunks.count) return 0;
  }
  uint64_t claimed = 0;
  for (uint32_t i = 0; i < b->chunks.count; ++i) {
    const rubble_span span = RUBBLE_ROW(rubble_chunk, b->chunks, i)->bonds;
    if (!claim(span, b->chunk_bonds, &claimed)) return 0;
    uint32_t least = 0;
    for (uint32_t k = 0; k < span.count; ++k) {
      const uint32_t bond = *RUBBLE_ROW(uint32_t, b->chunk_bonds, span.first + k);
      if (bond < least || bond >= b->bonds.count) return 0;
      const uint32_t* chunks = RUBBLE_ROW(rubble_bond, b->bonds, bond)->chunks;
      if (chunks[0] != i && chunks[1] != i) return 0;
      least = bond + 1;
    }
  }
  return claimed == b->chunk_bonds.count && claimed == 2 * (uint64_t)b->bonds.count;
}

static int overlaps_hold(const rubble_bundle* b) {
  uint64_t previous = 0;
  for (uint32_t i = 0; i < b->overlaps.count; ++i) {
    const uint32_t* chunks = RUBBLE_ROW(rubble_overlap, b->overlaps, i)->chunks;
    const uint64_t key = (uint64_t)chunks[0] << 32 | chunks[1];
    if (chunks[0] >= chunks[1] || chunks[1] >= b->chunks.count || key <= previous) return 0;
    previous = key;
  }
  return 1;
}

static int ranges_hold(const rubble_bundle* b, const rubble_mesh* mesh) {
  uint64_t next = 0;
  for (uint32_t i = 0; i < mesh->ranges.count; ++i) {
    const rubble_range* range = RUBBLE_ROW(rubble_range, b->ranges, mesh->ranges.first + i);
    if (range->first != next) return 0;
    next += range->count;
  }
  return next == mesh->triangles.count;
}

static int corners_hold(const rubble_bundle* b, const rubble_mesh* mesh) {
  const uint32_t limit = mesh->vertices.count;
  for (uint32_t i = 0; i < mesh->triangles.count; ++i) {
    const uint32_t* corners = RUBBLE_ROW(rubble_triangle, b->triangles, mesh->triangles.first + i)->corners;
    if (corners[0] >= limit || corners[1] >= limit || corners[2] >= limit) return 0;
  }
  return 1;
}

/* How many of a kind's vertex tables, from the first on, have a row for every position. -1 if one has another length.
 */
static int64_t full_sets(const rubble_bundle* b, const rubble_table* sets, uint32_t count) {
  uint32_t full = 0;
  for (uint32_t i = 0; i < count; ++i) {
    if (sets[i].count != 0 && sets[i].count != b->positions.count) return -1;
    if (full == i && sets[i].count == b->positions.count) ++full;
  }
  return full;
}

static int meshes_hold(const rubble_bundle* b) {
  const int64_t uv_sets = full_sets(b, b->uvs, RUBBLE_MAX_SETS), tangent_sets = full_sets(b, &b->tangents, 1);
  const int64_t colour_sets = full_sets(b, b->colours, RUBBLE_MAX_SETS);
  if (b->normals.count != b->positions.count || uv_sets < 0 || tangent_sets < 0 || colour_sets < 0) return 0;
  uint64_t triangles = 0, ranges = 0;
  for (uint32_t i = 0; i < b->meshes.count; ++i) {
    const rubble_mesh* mesh = RUBBLE_ROW(rubble_mesh, b->meshes, i);
    if (!within(mesh->vertices, b->positions) || !claim(mesh->triangles, b->triangles, &triangles) ||
        !claim(mesh->ranges, b->ranges, &ranges) || mesh->uv_sets > uv_sets || mesh->colour_sets > colour_sets ||
        mesh->has_tangents > tangent_sets || !ranges_hold(b, mesh) || !corners_hold(b, mesh))
      return 0;
  }
  for (uint32_t i = 0; i < b->ranges.count; ++i)
    if (RUBBLE_ROW(rubble_range, b->ranges, i)->material >= b->materials.count) return 0;
  return 1;
}

static int colliders_hold(const rubble_bundle* b) {
  uint64_t faces = 0;
  for (uint32_t i = 0; i < b->colliders.count; ++i) {
    const rubble_collider* collider = RUBBLE_ROW(rubble_collider, b->colliders, i);
    const uint32_t points = collider->points.count;
    if (!within(collider->points, b->hull_points) || !claim(collider->faces, b->hull_faces, &faces)) return 0;
    if (collider->type != RUBBLE_COLLIDER_BOX && (collider->type != RUBBLE_COLLIDER_HULL || points < 4)) return 0;
    for (uint32_t k = 0; k < collider->faces.count; ++k) {
      const uint8_t* corners = RUBBLE_ROW(rubble_hull_face, b->hull_faces, collider->faces.first + k)->corners;
      if (corners[0] >= points || corners[1] >= points || corners[2] >= points) return 0;
    }
  }
  return 1;
}

static int materials_hold(const rubble_bundle* b) {
  for (uint32_t i = 0; i < b->materials.count; ++i) {
    const rubble_material* material = RUBBLE_ROW(rubble_material, b->materials, i);
    if (!is_text(b, material->name) || !is_text(b, material->gltf) || material->surface >= b->surfaces.count ||
        material->sound >= b->sounds.count || material->cracked >= b->materials.count)
      return 0;
  }
  for (uint32_t i = 0; i < b->textures.count; ++i)
    if (RUBBLE_ROW(rubble_texture, b->textures, i)->image >= b->images.count) return 0;
  for (uint32_t i = 0; i < b->images.count; ++i) {
    const rubble_image* image = RUBBLE_ROW(rubble_image, b->images, i);
    if (!is_text(b, image->name) || !is_text(b, image->mime_type) || !is_text(b, image->path) ||
        !within(image->bytes, b->image_bytes))
      return 0;
  }
  return 1;
}

static int surfaces_hold(const rubble_bundle* b) {
  for (uint32_t i = 0; i < b->surfaces.count; ++i) {
    const rubble_surface* surface = RUBBLE_ROW(rubble_surface, b->surfaces, i);
    if (!is_text(b, surface->name) || surface->sound >= b->sounds.count) return 0;
  }
  for (uint32_t i = 0; i < b->sounds.count; ++i) {
    const rubble_sound* sound = RUBBLE_ROW(rubble_sound, b->sounds, i);
    if (!is_text(b, sound->name) || !is_text(b, sound->impact) || !is_text(b, sound->bullet) ||
        !is_text(b, sound->breaking))
      return 0;
  }
  return 1;
}

static int names_rows(rubble_table named, rubble_table table, uint32_t count) {
  for (uint32_t i = 0; i < table.count; ++i) {
    const uint32_t row = *RUBBLE_ROW(uint32_t, table, i);
    if (row >= named.count && row != RUBBLE_NONE) return 0;
  }
  return table.count == 0 || table.count == count;
}

static int names_colliders(const rubble_bundle* b, rubble_table table, uint32_t count, uint32_t least) {
  for (uint32_t i = 0; i < table.count; ++i) {
    const rubble_span span = *RUBBLE_ROW(rubble_span, table, i);
    if (span.count < least || !within(span, b->colliders)) return 0;
  }
  return table.count == 0 || table.count == count;
}

static int optional_sections_hold(const rubble_bundle* b) {
  return names_rows(b->chunks, b->sections[RUBBLE_SECTION_CHUNK_CLUSTERS], b->chunks.count) &&
         names_rows(b->chunks, b->sections[RUBBLE_SECTION_TRIANGLE_NEIGHBOURS], b->triangles.count) &&
         names_colliders(b, b->sections[RUBBLE_SECTION_STANDING_COLLIDERS], b->chunks.count, 1) &&
         names_colliders(b, b->sections[RUBBLE_SECTION_PART_COLLIDERS], b->parts.count, 0);
}

/* The chunks' spans cover the chips in order, and a chunk's chips its vertices. */
static int chips_hold(const rubble_bundle* b) {
  const int has_chips = b->chips.count > 0;
  if (b->chunk_chips.count != (has_chips ? b->chunks.count : 0) ||
      b->triangle_chips.count != (has_chips ? b->triangles.count : 0))
    return 0;
  uint32_t next_chip = 0;
  uint64_t links = 0;
  for (uint32_t i = 0; i < b->chunk_chips.count; ++i) {
    const rubble_span span = *RUBBLE_ROW(rubble_span, b->chunk_chips, i);
    if (span.first != next_chip || !within(span, b->chips)) return 0;
    uint64_t next_vertex = 0;
    for (; next_chip < span.first + span.count; ++next_chip) {
      const rubble_chip* chip = RUBBLE_ROW(rubble_chip, b->chips, next_chip);
      if (chip->chunk != i || chip->collider >= b->colliders.count || chip->vertices.first != next_vertex ||
          !claim(chip->links, b->chip_links, &links))
        return 0;
      next_vertex += chip->vertices.count;
    }
    const rubble_mesh* mesh = RUBBLE_ROW(rubble_mesh, b->meshes, RUBBLE_ROW(rubble_chunk, b->chunks, i)->mesh);
    if (span.count > 0 && next_vertex != mesh->vertices.count) return 0;
  }
  for (uint32_t i = 0; i < b->chip_links.count; ++i)
    if (*RUBBLE_ROW(uint32_t, b->chip_links, i) >= b->chips.count) return 0;
  return next_chip == b->chips.count && names_rows(b->chips, b->triangle_chips, b->triangles.count);
}

static int tables_hold(const rubble_bundle* b) {
  return strings_hold(b) && parts_hold(b) && chunks_hold(b) && bonds_hold(b) && overlaps_hold(b) && meshes_hold(b) &&
         colliders_hold(b) && materials_hold(b) && surfaces_hold(b) && optional_sections_hold(b) && chips_hold(b);
}

/* A stand-in takes no memory: its rows are one constant with a stride of 0, or a column of another table. */
static void stand_in_for_missing_sections(rubble_bundle* b) {
  static const uint32_t none = RUBBLE_NONE;
  const rubble_table no_neighbours = {(const uint8_t*)&none, b->triangles.count, 0};
  b->triangle_neighbours = b->sections[RUBBLE_SECTION_TRIANGLE_NEIGHBOURS];
  if (b->triangle_neighbours.count == 0) b->triangle_neighbours = no_neighbours;
  b->standing_colliders = b->sections[RUBBLE_SECTION_STANDING_COLLIDERS];
  if (b->standing_colliders.count == b->chunks.count) return;
  b->standing_colliders = b->chunks;
  b->standing_colliders.rows += offsetof(rubble_chunk, colliders);
}

static rubble_result read_header(file_header* header, const uint8_t* bytes, size_t size) {
  const uint64_t magic = MAGIC;
  const size_t checked_from = offsetof(file_header, version);
  if (size > 0 && memcmp(bytes, &magic, size < sizeof magic ? size : sizeof magic) != 0)
    return RUBBLE_ERROR_NOT_A_BUNDLE;
  if (size < sizeof *header) return RUBBLE_ERROR_TRUNCATED;
  memcpy(header, bytes, sizeof *header);
  /* Before the checksum, which a later version may work out in another way. */
  if (header->version > RUBBLE_FORMAT_VERSION) return RUBBLE_ERROR_NEWER_VERSION;
  if (header->size > size) return RUBBLE_ERROR_TRUNCATED;
  if (header->version == 0 || header->size != size || size % SECTION_ALIGNMENT != 0) return RUBBLE_ERROR_CORRUPT;
  return checksum(bytes + checked_from, size - checked_from) == header->checksum ? RUBBLE_OK : RUBBLE_ERROR_CHECKSUM;
}

rubble_result rubble_open(rubble_bundle* bundle, const void* bytes, size_t size) {
  return rubble_open_tier(bundle, bytes, size, RUBBLE_TIER_WHOLE, NULL);
}

void rubble_close(rubble_bundle* bundle) {
  if (!bundle) return;
  if (bundle->memory && bundle->allocator.release)
    bundle->allocator.release(bundle->allocator.user, bundle->memory, bundle->memory_size);
  else
    free(bundle->memory);
  memset(bundle, 0, sizeof *bundle);
}

rubble_result rubble_open_tier(rubble_bundle* bundle, const void* bytes, size_t size, rubble_tier tier,
                               const rubble_allocator* allocator) {
  if (!bundle) return RUBBLE_ERROR_ARGUMENT;
  memset(bundle, 0, sizeof *bundle);
  if ((!bytes && size > 0) || (uint32_t)tier > RUBBLE_TIER_INTACT) return RUBBLE_ERROR_ARGUMENT;
  if (allocator && !allocator->allocate != !allocator->release) return RUBBLE_ERROR_ARGUMENT;
  if ((uintptr_t)bytes % 8 != 0) return RUBBLE_ERROR_ALIGNMENT;

  file_header header;
  rubble_result result = read_header(&header, (const uint8_t*)bytes, size);
  if (result != RUBBLE_OK) return result;
  rubble_bundle b = *bundle;
  b.format_version = header.version;
  if (allocator) b.allocator = *allocator;
  pk_sections packed;
  memset(&packed, 0, sizeof packed);
  if (!read_sections(&b, &packed, (const uint8_t*)bytes, &header)) return RUBBLE_ERROR_CORRUPT;
  if (header.version == RUBBLE_FORMAT_PACKED) result = rbl_unpack(&b, &packed, size, tier);
  if (result == RUBBLE_OK && !tables_hold(&b)) result = RUBBLE_ERROR_CORRUPT;
  if (result != RUBBLE_OK) {
    rubble_close(&b);
    return result;
  }
  stand_in_for_missing_sections(&b);
  *bundle = b;
  return RUBBLE_OK;
}

rubble_table rubble_get_section(const rubble_bundle* bundle, rubble_section section) {
  const rubble_table none = {NULL, 0, 0};
  return bundle && (uint32_t)section < RUBBLE_SECTIONS ? bundle->sections[section] : none;
}

uint32_t rubble_api_version(void) { return RUBBLE_API_VERSION; }

const char* rubble_result_text(rubble_result result) {
  /* clang-format off */
  switch (result) {
    case RUBBLE_OK: return "no error";
    case RUBBLE_ERROR_ARGUMENT: return "an argument is null, not finite or otherwise unusable";
    case RUBBLE_ERROR_ALIGNMENT: return "the memory is not aligned to 8 bytes";
    case RUBBLE_ERROR_NOT_A_BUNDLE: return "not a Rubble bundle";
    case RUBBLE_ERROR_TRUNCATED: return "the data is cut short (truncated)";
    case RUBBLE_ERROR_NEWER_VERSION: return "the data has a newer format version than this Rubble reads";
    case RUBBLE_ERROR_CHECKSUM: return "the data is corrupt: its checksum does not match";
    case RUBBLE_ERROR_CORRUPT: return "the data is corrupt: a size, offset, count or index is wrong";
    case RUBBLE_ERROR_OUT_OF_RANGE: return "the index is out of range";
    case RUBBLE_ERROR_TOO_SMALL: return "the memory given is too small";
    case RUBBLE_ERROR_OTHER_LAYOUT: return "the data is for a bundle with another chunk layout";
    case RUBBLE_ERROR_OTHER_INSTANCE: return "the message is for an instance that the world does not have";
    case RUBBLE_ERROR_OUT_OF_MEMORY: return "the allocator has no memory left";
    case RUBBLE_ERROR_ID_TAKEN: return "another instance of the world has this id";
    case RUBBLE_ERROR_ONLY_INTACT: return "this needs the whole bundle, and only its intact tier is open";
  }
  /* clang-format on */
  return "unknown error";
}

const char* rubble_text(const rubble_bundle* bundle, rubble_string string) {
  return bundle && is_text(bundle, string) ? (const char*)bundle->strings.rows + string : "";
}

uint32_t rubble_find_part(const rubble_bundle* bundle, uint32_t id) {
  for (uint32_t i = 0; bundle && i < bundle->parts.count; ++i)
    if (RUBBLE_ROW(rubble_part, bundle->parts, i)->id == id) return i;
  return RUBBLE_NONE;
}

static rubble_result mesh_hit(const rubble_bundle* b, uint32_t mesh_row, uint32_t triangle, rubble_hit* hit) {
  const rubble_mesh* mesh = RUBBLE_ROW(rubble_mesh, b->meshes, mesh_row);
  if (triangle >= mesh->triangles.count) return RUBBLE_ERROR_OUT_OF_RANGE;
  /* The last range that starts at or before the triangle. */
  uint32_t low = 0, high = mesh->ranges.count;
  while (high - low > 1) {
    const uint32_t middle = low + (high - low) / 2;
    if (RUBBLE_ROW(rubble_range, b->ranges, mesh->ranges.first + middle)->first <= triangle)
      low = middle;
    else
      high = middle;
  }
  hit->submesh = low;
  hit->material = RUBBLE_ROW(rubble_range, b->ranges, mesh->ranges.first + low)->material;
  hit->sound = RUBBLE_ROW(rubble_material, b->materials, hit->material)->sound;
  return RUBBLE_OK;
}

rubble_result rubble_part_hit(const rubble_bundle* bundle, uint32_t part, uint32_t triangle, rubble_hit* hit) {
  if (!bundle || !hit) return RUBBLE_ERROR_ARGUMENT;
  if (part >= bundle->parts.count) return RUBBLE_ERROR_OUT_OF_RANGE;
  return mesh_hit(bundle, RUBBLE_ROW(rubble_part, bundle->parts, part)->mesh, triangle, hit);
}

rubble_result rubble_chunk_hit(const rubble_bundle* bundle, uint32_t chunk, uint32_t triangle, rubble_hit* hit) {
  if (!bundle || !hit) return RUBBLE_ERROR_ARGUMENT;
  if (chunk >= bundle->chunks.count) return RUBBLE_ERROR_OUT_OF_RANGE;
  if (bundle->tier == RUBBLE_TIER_INTACT) return RUBBLE_ERROR_ONLY_INTACT;
  if (bundle->tier == RUBBLE_TIER_ON_DEMAND) rbl_unpack_chunk(bundle, chunk);
  return mesh_hit(bundle, RUBBLE_ROW(rubble_chunk, bundle->chunks, chunk)->mesh, triangle, hit);
}
