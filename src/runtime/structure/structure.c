/* SPDX-License-Identifier: MIT
 * Finds what stands and what is loose in a model before any hit, and which of its bonds are seams. */
#include "structure.h"

#define CHUNKS_IN_A_CLUSTER 12u /* for a model that was baked without clusters */
#define MOST_CLUSTERS 48u

/* The loader has checked that each chunk lists just the bonds that name it. */
static void list_neighbours(structure* s) {
  const rubble_bundle* b = &s->bundle;
  for (uint32_t chunk = 0, end = 0; chunk <= b->chunks.count; ++chunk)
    s->first_neighbours[chunk] = end += chunk < b->chunks.count ? chunk_row(b, chunk)->bonds.count : 0;
  for (uint32_t bond = b->bonds.count; bond-- > 0;) {
    const uint32_t* ends = bond_row(b, bond)->chunks;
    for (int end = 0; end < 2; ++end)
      s->neighbours[--s->first_neighbours[ends[end]]] = LITERAL(neighbour){ends[!end], bond};
  }
}

static void append_part(structure* s, chain* chunks, uint32_t part) {
  const rubble_span span = part_row(&s->bundle, part)->chunks;
  for (uint32_t chunk = span.first; chunk < span.first + span.count; ++chunk)
    if (s->links[chunk].body != UNPLACED) return; /* an intact part is never in two bodies */
  for (uint32_t chunk = span.first; chunk < span.first + span.count; ++chunk)
    rbl_append(s->links, chunks, chunk, RUBBLE_NONE);
}

/* Makes one body of these parts and all that are bonded to them, such as the fragments of a door broken by hand. */
static void add_whole(structure* s, uint32_t first_part, uint32_t end_part) {
  const rubble_bundle* b = &s->bundle;
  chain chunks = empty_chain();
  for (uint32_t part = first_part; part < end_part; ++part) append_part(s, &chunks, part);
  FOR_CHAIN (chunk, s->links, chunks.first) {
    FOR_BONDS (listed, s, chunk) append_part(s, &chunks, chunk_row(b, listed->other)->part);
  }
  if (chunks.first == RUBBLE_NONE) return;
  const uint32_t body = rbl_name_island(s->links, chunks);
  s->whole_numbers[body] = s->whole_count;
  s->wholes[s->whole_count++] = body;
}

static void stand_islands(structure* s, uint32_t needed_flags) {
  for (uint32_t seed = 0; seed < s->bundle.chunks.count; ++seed) {
    if (s->links[seed].body != UNPLACED || ~chunk_row(&s->bundle, seed)->flags & needed_flags) continue;
    chain chunks = empty_chain();
    rbl_append(s->links, &chunks, seed, RUBBLE_STANDING);
    rbl_flood(s, s->links, &chunks, s->zeros, 0);
    FOR_CHAIN (chunk, s->links, seed) ++s->standing_count;
    ++s->island_count;
  }
}

static void place_whole(structure* s) {
  const rubble_bundle* b = &s->bundle;
  for (uint32_t chunk = 0; chunk < b->chunks.count; ++chunk) s->links[chunk].body = UNPLACED;
  stand_islands(s, RUBBLE_ANCHORED);
  for (uint32_t part = 0; part < b->parts.count; ++part)
    if (part_row(b, part)->flags & RUBBLE_MOVABLE) add_whole(s, part, part + 1);
  if (s->island_count == 0) add_whole(s, 0, b->parts.count);
  /* A level must not crumble as it loads, so what the artist left floating stays until something breaks. */
  stand_islands(s, 0);
}

typedef struct cluster_note {
  float squared_distance;
  uint32_t cluster;
} cluster_note;

/* Each cluster is what lies nearest to a chunk, and each of those is the farthest from the ones before. */
static void make_clusters(const rubble_bundle* b, cluster_note* notes) {
  const uint32_t count = b->chunks.count;
  for (uint32_t cluster = 0, seed = 0; cluster * CHUNKS_IN_A_CLUSTER < count && cluster < MOST_CLUSTERS; ++cluster) {
    const vec3 centre = vec_of(chunk_row(b, seed)->body.centre);
    for (uint32_t chunk = 0; chunk < count; ++chunk) {
      const vec3 offset = sub(vec_of(chunk_row(b, chunk)->body.centre), centre);
      if (cluster == 0 || dot(offset, offset) < notes[chunk].squared_distance)
        notes[chunk] = LITERAL(cluster_note){dot(offset, offset), cluster};
    }
    for (uint32_t chunk = 0; chunk < count; ++chunk)
      if (notes[chunk].squared_distance > notes[seed].squared_distance) seed = chunk;
  }
}

static void find_seams(structure* s, cluster_note* notes) {
  const rubble_bundle* b = &s->bundle;
  const rubble_table clusters = rubble_get_section(b, RUBBLE_SECTION_CHUNK_CLUSTERS);
  for (uint32_t chunk = 0; chunk < clusters.count; ++chunk)
    notes[chunk].cluster = *RUBBLE_ROW(uint32_t, clusters, chunk);
  if (clusters.count == 0) make_clusters(b, notes);
  for (uint32_t bond = 0; bond < b->bonds.count; ++bond)
    s->seams[bond] = notes[bond_row(b, bond)->chunks[0]].cluster != notes[bond_row(b, bond)->chunks[1]].cluster;
}

static cluster_note* lay_out_structure(structure* s, layout* block, const rubble_bundle* b) {
  take(block, 1, sizeof *s);
  s->tree.nodes = TAKE(block, 2 * (uint64_t)b->chunks.count, tree_node);
  s->tree.leaves = TAKE(block, b->chunks.count, tree_leaf);
  s->tree.places = TAKE(block, b->chunks.count, uint32_t);
  s->boxes = TAKE(block, b->chunks.count, box);
  s->neighbours = TAKE(block, b->chunk_bonds.count, neighbour);
  s->first_neighbours = TAKE(block, (uint64_t)b->chunks.count + 1, uint32_t);
  s->seams = TAKE(block, b->bonds.count, uint8_t);
  s->links = TAKE(block, b->chunks.count, chunk_links);
  s->zeros = TAKE(block, (uint64_t)b->chunks.count + b->parts.count + b->bonds.count + b->overlaps.count, uint8_t);
  s->wholes = TAKE(block, b->parts.count, uint32_t);
  s->whole_numbers = TAKE(block, b->chunks.count, uint32_t);
  return TAKE(block, b->chunks.count, cluster_note);
}

static structure* make_structure(heap* memory, const rubble_bundle* bundle) {
  structure measured;
  layout block = {NULL, 0};
  lay_out_structure(&measured, &block, bundle);
  structure* s = (structure*)allocate_layout(memory, &block);
  if (!s) return NULL;
  cluster_note* notes = lay_out_structure(s, &block, bundle);
  s->bundle = *bundle;
  s->bounds = box_between(vec_of(bundle->model->bounds_min), vec_of(bundle->model->bounds_max));
  list_neighbours(s);
  for (uint32_t chunk = 0; chunk < bundle->chunks.count; ++chunk) s->boxes[chunk] = mesh_box(bundle, chunk);
  rbl_build_tree(&s->tree, s->boxes, bundle->chunks.count);
  place_whole(s);
  find_seams(s, notes);
  return s;
}

structure* rbl_share_structure(heap* memory, hash_table* structures, const rubble_bundle* bundle) {
  const uint64_t key = (uintptr_t)bundle->model;
  const table_entry* known = rbl_look_up(structures, key, NULL);
  if (!known && !rbl_make_room(memory, structures)) return NULL;
  structure* shared = known ? (structure*)known->owner : make_structure(memory, bundle);
  if (shared && shared->users++ == 0) rbl_insert(structures, &shared->entry, key, shared);
  return shared;
}

int rbl_open_on_demand(heap* memory, structure* shared) {
  rubble_bundle rest;
  if (!rbl_unpack_on_demand(&rest, &shared->bundle, &memory->allocator)) return 0;
  memory->used += rest.memory_size;
  shared->bundle = rest;
  return 1;
}

static void close_own_tables(heap* memory, structure* shared) {
  if (shared->bundle.tier != RUBBLE_TIER_ON_DEMAND) return;
  memory->used -= shared->bundle.memory_size;
  rubble_close(&shared->bundle);
}

int rbl_complete_structure(heap* memory, hash_table* structures, structure* shared, const rubble_bundle* whole) {
  const rubble_bundle* own = &shared->bundle;
  if (!whole->model || whole->tier != RUBBLE_TIER_WHOLE || whole->model->layout_hash != own->model->layout_hash ||
      whole->chunks.count != own->chunks.count || whole->parts.count != own->parts.count ||
      whole->bonds.count != own->bonds.count || whole->overlaps.count != own->overlaps.count ||
      (own->tier == RUBBLE_TIER_ON_DEMAND && whole->chips.count != own->chips.count))
    return 0;
  close_own_tables(memory, shared);
  rbl_erase(structures, &shared->entry);
  shared->bundle = *whole;
  rbl_insert(structures, &shared->entry, (uintptr_t)whole->model, shared);
  return 1;
}

void rbl_unshare_structure(heap* memory, hash_table* structures, structure* shared) {
  RBL_ASSERT(shared->users > 0);
  if (--shared->users > 0) return;
  rbl_erase(structures, &shared->entry);
  close_own_tables(memory, shared);
  rbl_release(memory, shared);
}
