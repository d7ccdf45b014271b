/* SPDX-License-Identifier: MIT
 * Decides how strong each bond is.
 *
 * Game models are not engineered, and their masses and sizes are often arbitrary. So a bond has its material's
 * strength, or a few times what it and its neighbours bear in the whole model if that is more. */
#include "structure.h"

#include <string.h>

#define PASCALS_PER_TOUGHNESS 10.0f /* gives stone 600 kPa in tension, as masonry has */
#define SHEAR_STRENGTH 1.5f         /* of the strength in tension */
#define CRUSH_STRENGTH 5.0f         /* the same */
#define BOND_FRICTION 0.7f          /* the shear that a pascal of compression lets a bond bear besides */
#define FULL_SIZE 6.0f              /* m: a model with a smaller diagonal is a miniature, and weaker in proportion */
#define LEAST_HANGING_CHUNKS 12.0f  /* the column of its own chunks that even the frailest material holds up */
#define SAFETY 4.0f                 /* times what the whole model puts on a bond */
#define SEAM_SAFETY 3.0f
#define SEAM_STRENGTH 0.6f      /* of the material's */
#define CHUNKS_IN_A_CLUSTER 12u /* where the bundle has no clusters */
#define MOST_CLUSTERS 48u

static const rubble_chunk* chunk_in(const rubble_bundle* b, uint32_t chunk) {
  return RUBBLE_ROW(rubble_chunk, b->chunks, chunk);
}

float rbl_toughness(const rubble_bundle* b, uint32_t chunk) {
  const rubble_chunk* row = chunk_in(b, chunk);
  const rubble_surface* surface = RUBBLE_ROW(rubble_surface, b->surfaces, row->surface);
  return surface->toughness * row->body.mass / (row->body.volume * surface->density);
}

bond_stress rbl_bond_stress(const statics* s, const rubble_bond* bond) {
  const bond_load load = rbl_bond_load(s, bond);
  const vec3 normal = vec_of(bond->normal);
  const float area = bond_area(s, bond), side_cubed = area * sqrtf(area);
  const float pull = dot(load.force, normal), twist = dot(load.moment, normal);
  /* A square's section moduli are a sixth of its cubed side in bending, and 0.208 in torsion. */
  const float tension = pull / area, bending = length(sub(load.moment, scale(normal, twist))) * 6 / side_cubed;
  const float shear = length(sub(load.force, scale(normal, pull))) / area + fabsf(twist) / (0.208f * side_cubed);
  const float parting = most(tension + bending, (shear - BOND_FRICTION * most(-tension, 0)) / SHEAR_STRENGTH);
  const float crushing = (bending - tension) / CRUSH_STRENGTH;
  return LITERAL(bond_stress){most(most(parting, crushing), 0), crushing > parting};
}

float rbl_bond_strength(const rubble_structure* structure, uint32_t bond, float sturdiness) {
  const bond_strength* strength = &structure->strengths[bond];
  const float safety = strength->is_seam ? SEAM_SAFETY : SAFETY;
  return most(strength->material * sturdiness, strength->borne * (1 + (safety - 1) * sturdiness));
}

static float material_strength(const rubble_bundle* b, uint32_t chunk) {
  const rubble_body* body = &chunk_in(b, chunk)->body;
  const float diagonal = length(sub(vec_of(b->model->bounds_max), vec_of(b->model->bounds_min)));
  const float own_weight = STANDARD_GRAVITY * body->mass / body->volume * cube_root(body->volume);
  return most(PASCALS_PER_TOUGHNESS * rbl_toughness(b, chunk) * least(diagonal / FULL_SIZE, 1),
              LEAST_HANGING_CHUNKS * own_weight);
}

static void solve_whole(statics* s, const rubble_bundle* b) {
  rbl_clear_statics(s, b);
  /* Outwards from the anchors, which come first. */
  for (uint32_t i = 0; i < b->chunks.count + s->free_count; ++i) {
    const uint32_t chunk = i < b->chunks.count ? i : s->free_chunks[i - b->chunks.count];
    const rubble_chunk* row = chunk_in(b, chunk);
    if (i < b->chunks.count && !(row->flags & RUBBLE_ANCHORED)) continue;
    for (uint32_t k = 0; k < row->bonds.count; ++k) {
      const uint32_t bond = *RUBBLE_ROW(uint32_t, b->chunk_bonds, row->bonds.first + k);
      const uint32_t* ends = RUBBLE_ROW(rubble_bond, b->bonds, bond)->chunks;
      const uint32_t other = ends[0] ^ ends[1] ^ chunk;
      if (s->node_of[other] == RUBBLE_NONE && !(chunk_in(b, other)->flags & RUBBLE_ANCHORED))
        rbl_add_free_chunk(s, other);
    }
  }
  for (uint32_t bond = 0; bond < b->bonds.count; ++bond) rbl_add_spring(s, RUBBLE_ROW(rubble_bond, b->bonds, bond));
  rbl_begin_solve(s, b, NULL);
  while (!rbl_is_solved(s, FINE_TOLERANCE / 20)) rbl_iterate(s);
}

/* What is known of a chunk while strengths are being decided. */
typedef struct chunk_notes {
  float material, borne, squared_distance;
  uint32_t cluster;
} chunk_notes;

/* Each cluster is what lies nearest to a chunk, and each of those is the farthest from the ones before. */
static void make_clusters(const rubble_bundle* b, chunk_notes* notes) {
  const uint32_t count = b->chunks.count;
  for (uint32_t cluster = 0, seed = 0; cluster * CHUNKS_IN_A_CLUSTER < count && cluster < MOST_CLUSTERS; ++cluster) {
    const vec3 centre = vec_of(chunk_in(b, seed)->body.centre);
    for (uint32_t chunk = 0; chunk < count; ++chunk) {
      const vec3 offset = sub(vec_of(chunk_in(b, chunk)->body.centre), centre);
      if (cluster > 0 && !(dot(offset, offset) < notes[chunk].squared_distance)) continue;
      notes[chunk].squared_distance = dot(offset, offset);
      notes[chunk].cluster = cluster;
    }
    for (uint32_t chunk = 0; chunk < count; ++chunk)
      if (notes[chunk].squared_distance > notes[seed].squared_distance) seed = chunk;
  }
}

static void decide_strengths(rubble_structure* structure, const rubble_bundle* b, chunk_notes* notes) {
  const rubble_table clusters = rubble_get_section(b, RUBBLE_SECTION_CHUNK_CLUSTERS);
  for (uint32_t chunk = 0; chunk < b->chunks.count; ++chunk) notes[chunk].material = material_strength(b, chunk);
  for (uint32_t chunk = 0; chunk < clusters.count; ++chunk)
    notes[chunk].cluster = *RUBBLE_ROW(uint32_t, clusters, chunk);
  if (clusters.count == 0) make_clusters(b, notes);
  for (uint32_t bond = 0; bond < b->bonds.count; ++bond) {
    const rubble_bond* row = RUBBLE_ROW(rubble_bond, b->bonds, bond);
    const float stress = rbl_bond_stress(&structure->whole, row).pascals;
    for (int end = 0; end < 2; ++end) notes[row->chunks[end]].borne = most(stress, notes[row->chunks[end]].borne);
  }
  for (uint32_t bond = 0; bond < b->bonds.count; ++bond) {
    const uint32_t* ends = RUBBLE_ROW(rubble_bond, b->bonds, bond)->chunks;
    const chunk_notes *first = &notes[ends[0]], *second = &notes[ends[1]];
    const int is_seam = first->cluster != second->cluster;
    structure->strengths[bond] =
        LITERAL(bond_strength){least(first->material, second->material) * (is_seam ? SEAM_STRENGTH : 1),
                               most(first->borne, second->borne), (uint32_t)is_seam};
  }
}

static chunk_notes* lay_out_structure(rubble_structure* structure, arena* memory, const rubble_bundle* bundle) {
  take(memory, 1, sizeof *structure);
  rbl_lay_out_statics(&structure->whole, memory, bundle);
  structure->strengths = TAKE(memory, bundle->bonds.count, bond_strength);
  return TAKE(memory, bundle->chunks.count, chunk_notes);
}

size_t rubble_structure_size(const rubble_bundle* bundle) {
  if (!bundle || !bundle->model) return 0;
  rubble_structure measured;
  arena memory = {NULL, 0};
  lay_out_structure(&measured, &memory, bundle);
  return arena_size(memory);
}

rubble_result rubble_create_structure(rubble_structure** structure, const rubble_bundle* bundle, void* memory,
                                      size_t size) {
  const size_t needed = rubble_structure_size(bundle);
  const rubble_result result = structure ? check_memory(memory, size, needed) : RUBBLE_ERROR_ARGUMENT;
  if (result != RUBBLE_OK) return result;
  rubble_structure* made = (rubble_structure*)memset(memory, 0, needed);
  arena tables = {(uint8_t*)memory, 0};
  chunk_notes* notes = lay_out_structure(made, &tables, bundle);
  made->model = bundle->model;
  solve_whole(&made->whole, bundle);
  decide_strengths(made, bundle, notes);
  *structure = made;
  return RUBBLE_OK;
}
