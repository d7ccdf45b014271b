/* SPDX-License-Identifier: MIT
 * The streams of chunks and of bonds. Each row is told from the one before. */
#include "unpack.h"

static void unpack_body(pk_reader* r, pk_chunk_odds* m, const rubble_body* before, rubble_body* body) {
  body->volume = pk_get_float(r, &m->volume, before->volume);
  for (int i = 0; i < 3; ++i) body->centre[i] = pk_get_float(r, &m->centre[i], before->centre[i]);
  body->mass = before->mass;
  if (!pk_get_bit(r, &m->same_mass)) body->mass = pk_get_near(r, &m->mass, pk_guess_mass(before, body->volume), 0);
  float guess = pk_guess_inertia(body);
  for (int i = 0; i < 3; ++i) guess = body->inertia[i] = pk_get_near(r, &m->inertia[i], guess, PK_INERTIA_DROP);
  pk_get_rotation(r, PK_INERTIA_ROTATION_BITS, body->inertia_rotation);
}

/* Many hints are at one of their limits, which stay exact. */
typedef struct hint_history {
  float least, most, between;
} hint_history;

static void unpack_hints(pk_reader* r, pk_chunk_odds* m, hint_history* histories, rubble_hints* hints) {
  float values[PK_HINTS];
  for (int i = 0; i < PK_HINTS; ++i) {
    hint_history* history = &histories[i];
    const uint32_t kind = pk_get_rank(r, &m->hint_kinds[i], PK_HINT_MOST);
    if (kind == PK_HINT_BETWEEN) history->between = pk_get_near(r, &m->hints[i], history->between, PK_HINT_DROP);
    values[i] = kind == PK_HINT_BETWEEN ? history->between : kind == PK_HINT_LEAST ? history->least : history->most;
  }
  memcpy(hints, values, sizeof values);
}

void rbl_unpack_chunks(pk_decoder* d) {
  pk_reader* r = &d->readers[PK_CHUNKS];
  pk_chunk_odds m;
  memset(&m, 0, sizeof m);
  hint_history histories[PK_HINTS];
  for (int i = 0; i < PK_HINTS; ++i) {
    histories[i].least = pk_float_of(pk_get_bits(r, 32));
    histories[i].between = histories[i].most = pk_float_of(pk_get_bits(r, 32));
  }
  rubble_chunk row;
  memset(&row, 0, sizeof row);
  row.body.volume = row.body.mass = 1;
  uint32_t chunk = 0, cluster = 0;
  for (row.part = 0; row.part < d->file.parts.count; ++row.part) {
    const uint32_t count = pk_part(d, row.part)->chunks.count;
    if (!pk_require(r, count <= d->header.chunks - chunk)) return;
    for (const uint32_t end = chunk + count; chunk < end; ++chunk) {
      row.mesh = d->file.parts.count + chunk;
      row.flags = pk_get_label(r, &m.flags, row.flags);
      row.group = pk_get_label(r, &m.group, row.group);
      row.surface = pk_get_label(r, &m.surface, row.surface);
      row.sound = pk_get_label(r, &m.sound, row.sound);
      if (d->header.has_clusters) d->clusters[chunk] = cluster = pk_get_label(r, &m.cluster, cluster);
      if (!pk_require(r, row.surface < d->file.surfaces.count) || r->failed) return;
      const rubble_body before = row.body;
      unpack_body(r, &m, &before, &row.body);
      const float toughness = RUBBLE_ROW(rubble_surface, d->file.surfaces, row.surface)->toughness;
      row.health = pk_get_near(r, &m.health, (float)(toughness * pk_side_area(row.body.volume)), 0);
      unpack_hints(r, &m, histories, &row.hints);
      d->chunks[chunk] = row;
    }
  }
  pk_require(r, chunk == d->header.chunks);
}

/* Turns `pair` from the two chunks of the row before into those of this one. */
static int unpack_pair(pk_decoder* d, pk_reader* r, pk_bond_odds* m, uint32_t pair[2]) {
  const uint32_t step = (uint32_t)pk_get_signed(r, &m->first);
  pair[0] += step;
  pair[1] = (step == 0 ? pair[1] : pair[0]) + (uint32_t)pk_get_signed(r, &m->second[step == 0]);
  return pk_require(r, pair[0] < pair[1] && pair[1] < d->header.chunks) && !r->failed;
}

static void unpack_bond_plane(pk_decoder* d, pk_reader* r, pk_bond_odds* m, rubble_bond* bond, pk_bond_plane* plane) {
  const float origin[3] = {0, 0, 0};
  int32_t from[3], to[3];
  if (!pk_require(r, pk_point_near(&d->grid, d->chunks[bond->chunks[0]].body.centre, from) &&
                         pk_point_near(&d->grid, d->chunks[bond->chunks[1]].body.centre, to)))
    return;
  plane->spacing = pk_bond_spacing(&d->grid, bond->area);
  int64_t apart[3];
  for (int i = 0; i < 3; ++i) {
    const int64_t at = (from[i] + to[i]) / 2 + (int64_t)pk_get_signed(r, &m->centre[i]) * plane->spacing;
    plane->centre[i] = pk_require(r, pk_abs(at) <= 2 * PK_GRID_REACH) ? (int32_t)at : 0;
    apart[i] = to[i] - from[i];
  }
  pk_get_direction(r, &m->normal, apart, PK_BOND_NORMAL_BITS, plane->normal);
  pk_place(&d->grid, plane->centre, origin, bond->centre);
  pk_unit_vector(plane->normal, bond->normal);
}

/* Each chunk's `bonds.count` comes in as the number of its bonds. */
static void list_bonds_by_chunk(pk_decoder* d) {
  for (uint32_t chunk = 0, next = 0; chunk < d->header.chunks; ++chunk) {
    rubble_span* span = &d->chunks[chunk].bonds;
    span->first = next;
    next += span->count;
    span->count = 0;
  }
  for (uint32_t bond = 0; bond < d->header.bonds; ++bond) {
    for (int end = 0; end < 2; ++end) {
      rubble_span* span = &d->chunks[d->bonds[bond].chunks[end]].bonds;
      d->chunk_bonds[span->first + span->count++] = bond;
    }
  }
}

void rbl_unpack_bonds(pk_decoder* d) {
  pk_reader* r = &d->readers[PK_BONDS];
  pk_bond_odds m;
  memset(&m, 0, sizeof m);
  rubble_bond row = {{0, 0}, 1, {0, 0, 0}, {0, 0, 0}};
  for (uint32_t bond = 0; bond < d->header.bonds; ++bond) {
    if (!unpack_pair(d, r, &m, row.chunks)) return;
    row.area = pk_get_near(r, &m.area, row.area, PK_AREA_DROP);
    unpack_bond_plane(d, r, &m, &row, &d->bond_planes[bond]);
    d->bonds[bond] = row;
    for (int end = 0; end < 2; ++end) ++d->chunks[row.chunks[end]].bonds.count;
  }
  list_bonds_by_chunk(d);
  rubble_overlap overlap = {{0, 0}};
  for (uint32_t i = 0; i < d->header.overlaps && unpack_pair(d, r, &m, overlap.chunks); ++i) d->overlaps[i] = overlap;
}
