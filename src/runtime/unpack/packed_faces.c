/* SPDX-License-Identifier: MIT
 * The stream of faces, which make the chunks' meshes. Each piece has three kinds, in this order:
 *
 * 1. Faces that earlier pieces offered: the other sides of their cut faces. These cost next to nothing.
 * 2. The skin. Each face lies in an intact triangle, which gives its vertices all that they have.
 * 3. The rest: new cut faces, linings and patches. Their outlines mostly follow the rim that the others left. */
#include "faces.h"

/* Labels */

/* Gives the face's row of ranges, or RUBBLE_NONE if that has no room for its triangles. */
static uint32_t unpack_range(pk_face_reader* f, pk_odds* same) {
  const rubble_span ranges = f->mesh->ranges;
  if (!pk_get_bit(f->r, same)) f->habits.range = pk_get_number(f->r, &f->m.range);
  if (!pk_require(f->r, f->habits.range < ranges.count)) return RUBBLE_NONE;
  const uint32_t row = ranges.first + f->habits.range;
  const uint32_t end = f->mesh->triangles.first + f->d->ranges[row].first + f->d->ranges[row].count;
  return pk_require(f->r, f->count - 2 <= end - f->d->range_ends[row]) ? row : RUBBLE_NONE;
}

static uint32_t unpack_covering_chunk(pk_face_reader* f) {
  const pk_decoder* d = f->d;
  const rubble_span bonds = d->chunks[f->own.chunk].bonds;
  const uint32_t kind = pk_get_rank(f->r, &f->m.chunk, PK_ANY_ROW);
  if (kind == PK_ANY_ROW) return pk_get_below(f->r, d->header.chunks);
  if (kind != PK_NEAR_ROW) return kind == PK_OWN_ROW ? f->own.chunk : RUBBLE_NONE;
  const uint32_t rank = pk_get_number(f->r, &f->m.bond);
  if (!pk_require(f->r, rank < bonds.count)) return RUBBLE_NONE;
  const uint32_t* chunks = d->bonds[d->chunk_bonds[bonds.first + bonds.count - 1 - rank]].chunks;
  return chunks[chunks[0] == f->own.chunk];
}

static uint32_t unpack_covering_chip(pk_face_reader* f, uint32_t chunk) {
  const pk_decoder* d = f->d;
  const uint32_t kind = pk_get_rank(f->r, &f->m.chip[pk_chunk_class(chunk, f->own)], PK_ANY_ROW);
  if (kind == PK_ANY_ROW) return pk_get_below(f->r, d->room.chips);
  if (kind != PK_NEAR_ROW) return kind == PK_OWN_ROW ? f->own.chip : RUBBLE_NONE;
  if (!pk_require(f->r, chunk != RUBBLE_NONE)) return RUBBLE_NONE;
  return d->chip_spans[chunk].first + pk_get_below(f->r, d->chip_spans[chunk].count);
}

static pk_cover unpack_cover(pk_face_reader* f, int kind) {
  pk_cover* cover = &f->habits.cover[kind];
  if (pk_get_bit(f->r, &f->m.same_cover[kind])) return *cover;
  cover->chunk = unpack_covering_chunk(f);
  cover->chip = f->d->room.chips > 0 ? unpack_covering_chip(f, cover->chunk) : RUBBLE_NONE;
  return *cover;
}

static void add_face_triangles(pk_face_reader* f, uint32_t range, pk_cover cover, int is_turned) {
  pk_decoder* d = f->d;
  uint32_t stack[PK_MOST_CORNERS], depth = 0, row = d->range_ends[range];
  for (uint32_t i = 0; i < f->count; ++i) {
    const uint32_t vertex = f->vertices[i] - f->mesh->vertices.first;
    for (uint32_t ear = 0; ear < f->corners[i].ears; ++ear, ++row, --depth) {
      const rubble_triangle triangle = {{stack[depth - 2 + is_turned], stack[depth - 1 - is_turned], vertex}};
      d->triangles[row] = triangle;
      d->triangle_neighbours[row] = cover.chunk;
      if (d->room.chips > 0) d->triangle_chips[row] = cover.chip;
    }
    stack[depth++] = vertex;
  }
  d->range_ends[range] = row;
  pk_add_cover(&f->covers, cover.chip, f->own.chip);
}

/* The skin */

static uint32_t unpack_source(pk_face_reader* f, const pk_edge* gate) {
  if (gate && gate->note != RUBBLE_NONE && pk_get_bit(f->r, &f->m.across))
    f->habits.source = gate->note;
  else
    f->habits.source += (uint32_t)pk_get_signed(f->r, &f->m.source);
  return f->habits.source;
}

static int take_whole_source(pk_face_reader* f, const pk_source* source) {
  if (!pk_take_triangles(f, 1)) return 0;
  for (f->count = 0; f->count < 3; ++f->count) {
    const pk_corner corner = {source->points[f->count], f->count == 2};
    f->corners[f->count] = corner;
    pk_use(&f->d->piece, corner.point);
  }
  return 1;
}

static void unpack_skin_face(pk_face_reader* f, const pk_edge* gate) {
  pk_decoder* d = f->d;
  const uint32_t source = unpack_source(f, gate);
  if (!pk_require(f->r, source - f->intact->triangles.first < f->intact->triangles.count)) return;
  const pk_stock stock = pk_stock_of(d->piece.points, d->sources, source);
  f->habits.whole = pk_get_bit(f->r, &f->m.whole[pk_corners_at(stock.source, gate)][f->habits.whole]);
  if (!(f->habits.whole ? take_whole_source(f, stock.source) : rbl_unpack_outline(f, gate, &stock))) return;
  const uint32_t range = unpack_range(f, &f->m.same_range[PK_SKIN]);
  const pk_cover cover = unpack_cover(f, PK_SKIN);
  if (f->r->failed) return;

  uint8_t edges[PK_MOST_CORNERS];
  for (uint32_t i = 0; i < f->count; ++i) {
    const uint32_t point = f->corners[i].point;
    const pk_spot spot = pk_spot_of(&stock, d->piece.points, point);
    const uint32_t known = pk_find_vertex(&d->piece, point, spot.key);
    edges[i] = (uint8_t)spot.edges;
    f->vertices[i] =
        known != RUBBLE_NONE ? f->first_vertex + known : rbl_unpack_vertex(d, f->r, point, spot.key, f->centre);
    if (f->r->failed) return;
    if (known == RUBBLE_NONE) pk_shade_skin(&d->shades, f->intact, &stock, &spot, f->mesh, &d->shades, f->vertices[i]);
  }
  add_face_triangles(f, range, cover, 0);
  pk_add_skin_edges(&d->piece, &stock, f->corners, edges, f->count);
}

/* The other faces */

typedef struct face_look {
  int is_flat;
  int32_t direction[3];
  float normal[3];
  const pk_style* style; /* null if its vertices are spelt out */
  pk_frame frame;
} face_look;

static void unpack_flat_normal(pk_face_reader* f, pk_cover cover, const pk_offer* offer, face_look* look) {
  pk_kept_normal* kept = pk_normal_for(&f->habits, cover);
  for (int i = 0; i < 3 && offer; ++i) kept->normal[i] = -offer->normal[i];
  if (!pk_get_bit(f->r, &f->m.same_normal[offer ? 2 : pk_same_cover(kept->cover, cover)]))
    pk_get_direction(f->r, &f->m.normal, f->area, PK_FLAT_NORMAL_BITS, kept->normal);
  kept->cover = cover;
  memcpy(look->direction, kept->normal, sizeof look->direction);
  if (pk_require(f->r, (kept->normal[0] | kept->normal[1] | kept->normal[2]) != 0))
    pk_unit_vector(look->direction, look->normal);
}

/* A style is named by its number plus one, and 0 is none. The next number brings a new style with it. */
static const pk_style* unpack_style(pk_face_reader* f, uint32_t material, int is_mirror) {
  pk_decoder* d = f->d;
  uint32_t* name = &f->habits.styles[material % PK_STYLES_KEPT];
  if (!pk_get_bit(f->r, &f->m.same_style[is_mirror])) {
    const uint32_t age = pk_get_number(f->r, &f->m.style);
    if (age == 1 && pk_require(f->r, d->used.styles < d->room.styles)) {
      float values[PK_STYLE_FLOATS];
      for (int i = 0; i < PK_STYLE_FLOATS; ++i) values[i] = pk_float_of(pk_get_bits(f->r, 32));
      memcpy(&d->styles[d->used.styles++], values, sizeof values);
    }
    *name = age == 0 ? 0 : d->used.styles - (age < 2 ? 0 : age - 2);
  }
  return *name > 0 && pk_require(f->r, *name <= d->used.styles) ? &d->styles[*name - 1] : NULL;
}

/* The back of a sheet has the channels of its front, and the opposite normal. A patch has those of its border. */
static uint32_t unpack_borrowed_vertex(pk_face_reader* f, uint32_t point, uint32_t copied) {
  pk_decoder* d = f->d;
  const int has_copy = copied != RUBBLE_NONE;
  f->habits.lender = (has_copy ? copied : f->habits.lender) + (uint32_t)pk_get_signed(f->r, &f->m.lender[has_copy]);
  const uint32_t lender = f->habits.lender;
  if (!pk_require(f->r, lender - f->intact->vertices.first < f->intact->vertices.count)) return RUBBLE_NONE;
  const uint32_t vertex = rbl_unpack_vertex(d, f->r, point, PK_BORROWED_KEY | lender, f->centre);
  if (vertex == RUBBLE_NONE) return vertex;
  for (uint32_t set = 0; set < pk_set_count(f->mesh); ++set)
    memcpy(pk_channels(&d->shades, f->mesh, set, vertex), pk_channels(&d->shades, f->mesh, set, lender),
           sizeof(float) * pk_set_width(f->mesh, set));
  for (size_t i = 0; i < 3; ++i) d->shades.normals[3 * (size_t)vertex + i] = -d->shades.normals[3 * (size_t)lender + i];
  return vertex;
}

static uint32_t unpack_spelt_vertex(pk_face_reader* f, uint32_t point, int is_flat) {
  pk_decoder* d = f->d;
  const uint32_t twin = pk_find_vertex(&d->piece, point, PK_SPELT_KEY);
  const uint32_t vertex = rbl_unpack_vertex(d, f->r, point, PK_SPELT_KEY, f->centre);
  if (vertex == RUBBLE_NONE) return vertex;
  if (!is_flat) {
    int32_t direction[3];
    pk_get_direction(f->r, &f->m.attributes.normal, f->area, PK_NORMAL_BITS, direction);
    pk_unit_vector(direction, d->shades.normals + 3 * (size_t)vertex);
  }
  const pk_kin kin = {twin == RUBBLE_NONE ? twin : f->first_vertex + twin, f->last_spelt, RUBBLE_NONE, RUBBLE_NONE};
  rbl_unpack_channels(d, f->r, &f->m.attributes, f->mesh, &kin, vertex);
  return f->last_spelt = vertex;
}

/* Gives its row of the tables, or RUBBLE_NONE. */
static uint32_t unpack_inner_vertex(pk_face_reader* f, const face_look* look, uint32_t point) {
  pk_decoder* d = f->d;
  if (pk_vertex_at(&d->piece, point, 0) != RUBBLE_NONE) {
    const uint32_t rank = pk_get_rank(f->r, &f->m.vertex[look->is_flat][look->style != NULL], PK_MOST_STEPS);
    const uint32_t known = rank > 0 ? pk_vertex_at(&d->piece, point, rank - 1) : RUBBLE_NONE;
    if (rank > 0) return pk_require(f->r, known != RUBBLE_NONE) ? f->first_vertex + known : RUBBLE_NONE;
  }
  uint32_t vertex;
  if (look->style) {
    vertex = rbl_unpack_vertex(d, f->r, point, PK_STYLED_KEY, f->centre);
    if (vertex == RUBBLE_NONE) return vertex;
    pk_shade_styled(look->style, &look->frame, d->piece.points[point].at, f->mesh, &d->shades, vertex);
  } else {
    const uint32_t copied = pk_copied_at(&d->piece, point);
    f->habits.borrows = pk_get_bit(f->r, &f->m.borrows[look->is_flat][copied != RUBBLE_NONE][f->habits.borrows]);
    vertex =
        f->habits.borrows ? unpack_borrowed_vertex(f, point, copied) : unpack_spelt_vertex(f, point, look->is_flat);
    if (vertex == RUBBLE_NONE) return vertex;
    rbl_unpack_tangent(d, f->r, &f->m.attributes, f->mesh, vertex);
  }
  if (look->is_flat) memcpy(d->shades.normals + 3 * (size_t)vertex, look->normal, sizeof look->normal);
  return vertex;
}

static void offer_face(pk_face_reader* f, pk_cover cover, const face_look* look) {
  pk_decoder* d = f->d;
  rubble_span row, corners;
  if (!PK_TAKE_ROWS(d, f->r, offers, 1, &row) || !PK_TAKE_ROWS(d, f->r, offer_corners, f->count, &corners)) return;
  memcpy(&d->offer_corners[corners.first], f->corners, f->count * sizeof *f->corners);
  uint32_t* mailbox = &d->mailboxes[pk_mailbox(cover, d->header.chunks)];
  const pk_offer offer = {corners, f->own, {look->direction[0], look->direction[1], look->direction[2]}, *mailbox};
  d->offers[*mailbox = row.first] = offer;
}

/* All that follows the outline, of a face that may be the other side of an offer. */
static void unpack_inner_face(pk_face_reader* f, const pk_offer* offer) {
  const int is_mirror = offer != NULL;
  const uint32_t range = unpack_range(f, &f->m.same_range[PK_INNER + is_mirror]);
  const pk_cover cover = offer ? offer->from : unpack_cover(f, PK_INNER);
  if (f->r->failed) return;
  face_look look;
  memset(&look, 0, sizeof look);
  f->habits.flat = pk_get_bit(f->r, &f->m.flat[f->habits.flat]);
  look.is_flat = (int)f->habits.flat;
  if (look.is_flat) {
    unpack_flat_normal(f, cover, offer, &look);
    look.style = unpack_style(f, f->d->ranges[range].material, is_mirror);
    if (look.style) look.frame = pk_frame_of(look.style, look.normal);
  }
  for (uint32_t i = 0; i < f->count && !f->r->failed; ++i)
    f->vertices[i] = unpack_inner_vertex(f, &look, f->corners[i].point);
  if (f->r->failed) return;
  add_face_triangles(f, range, cover, is_mirror);
  pk_add_inner_edges(&f->d->piece, f->corners, f->count, is_mirror);
  if (!offer && pk_is_later(cover, f->own, f->end_chunk)) offer_face(f, cover, &look);
}

/* Pieces */

static void unpack_mirrors(pk_face_reader* f) {
  pk_decoder* d = f->d;
  uint32_t next = d->mailboxes[pk_mailbox(f->own, d->header.chunks)];
  for (; next != RUBBLE_NONE && !f->r->failed; next = d->offers[next].earlier) {
    const pk_offer* offer = &d->offers[next];
    if (!pk_get_bit(f->r, &f->m.mirrors) || !pk_take_triangles(f, offer->corners.count - 2)) continue;
    f->count = offer->corners.count;
    memcpy(f->corners, &d->offer_corners[offer->corners.first], f->count * sizeof *f->corners);
    pk_use_turned_face(&d->piece, f->corners, f->count, f->area);
    unpack_inner_face(f, offer);
  }
}

/* Asks at each open edge whether a face of this kind lies beyond, and at the end whether one starts afresh. */
static void unpack_faces_of_kind(pk_face_reader* f, int kind) {
  pk_tour tour = pk_start_tour(&f->d->piece);
  while (!f->r->failed) {
    const pk_edge* gate = pk_next_gate(&f->d->piece, &tour);
    if (!pk_get_bit(f->r, gate ? &f->m.beyond[kind][gate->note != RUBBLE_NONE] : &f->m.seed[kind])) {
      if (!gate) return;
    } else if (kind == PK_SKIN) {
      unpack_skin_face(f, gate);
    } else if (rbl_unpack_outline(f, gate, NULL)) {
      unpack_inner_face(f, NULL);
    }
  }
}

static void unpack_piece(pk_face_reader* f, uint32_t chunk, uint32_t chip) {
  f->own.chunk = chunk;
  f->own.chip = chip;
  f->first_vertex = f->d->used.vertices;
  f->triangles_left = f->d->room.piece_triangles;
  f->last_spelt = RUBBLE_NONE;
  f->covers.count = 0;
  pk_start_piece(&f->d->piece);
  unpack_mirrors(f);
  unpack_faces_of_kind(f, PK_SKIN);
  unpack_faces_of_kind(f, PK_INNER);
}

static void unpack_chunk_mesh(pk_face_reader* f, pk_chip_odds* chip_odds, uint32_t chunk) {
  pk_decoder* d = f->d;
  rubble_mesh* mesh = f->mesh = pk_chunk_mesh(d, chunk);
  f->intact = &d->meshes[d->chunks[chunk].part];
  f->centre = d->chunks[chunk].body.centre;
  pk_point_near(&d->grid, f->centre, f->middle); /* the standing stream has checked that there is one */
  rbl_unpack_layout(d, f->r, &f->m.layout, f->intact, mesh);
  const rubble_span chips = d->chip_spans[chunk];
  if (chips.count == 0) unpack_piece(f, chunk, RUBBLE_NONE);
  for (uint32_t chip = chips.first; chip < chips.first + chips.count && !f->r->failed; ++chip) {
    unpack_piece(f, chunk, chip);
    d->chips[chip].vertices.first = f->first_vertex - mesh->vertices.first;
    d->chips[chip].vertices.count = d->piece.vertex_count;
    rbl_unpack_chip(d, chip_odds, chip, &f->covers);
    pk_require(f->r, !d->readers[PK_CHIPS].failed);
  }
  for (uint32_t row = mesh->ranges.first; row < mesh->ranges.first + mesh->ranges.count && !f->r->failed; ++row)
    pk_require(f->r, d->range_ends[row] == mesh->triangles.first + d->ranges[row].first + d->ranges[row].count);
  if (!f->r->failed) rbl_finish_mesh(d, mesh);
}

void rbl_unpack_faces(pk_decoder* d, rubble_span chunks) {
  pk_face_reader f;
  pk_chip_odds chip_odds;
  memset(&f, 0, sizeof f);
  memset(&chip_odds, 0, sizeof chip_odds);
  f.d = d;
  f.r = &d->readers[PK_FACES];
  f.end_chunk = chunks.first + chunks.count;
  pk_start_habits(&f.habits);
  d->last_tangent = pk_first_tangent();
  for (uint32_t chunk = chunks.first; chunk < f.end_chunk && !f.r->failed; ++chunk)
    unpack_chunk_mesh(&f, &chip_odds, chunk);
}
