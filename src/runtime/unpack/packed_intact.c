/* SPDX-License-Identifier: MIT
 * The stream of intact meshes. Triangles come in the order in which they are drawn, so most lie beyond an edge that a
 * recent one left open, their gate. That gives two corners, and predicts the third. */
#include "unpack.h"

typedef struct intact_reader {
  pk_decoder* d;
  pk_reader* r;
  pk_intact_odds m;
  rubble_mesh* mesh;
  const float* centre;
  int32_t last_at[3];
  uint32_t last_gate, last_shared;
} intact_reader;

static const int32_t* place_of_point(const intact_reader* in, uint32_t point) { return in->d->piece.points[point].at; }

static int unpack_gate(intact_reader* in, pk_gate* gate) {
  const pk_piece* p = &in->d->piece;
  uint32_t rank = pk_get_rank(in->r, &in->m.gate[in->last_gate], PK_GATE_WINDOW);
  in->last_gate = pk_least(rank, 2);
  if (rank == 0) return 0;
  for (uint32_t age = 1; age <= pk_least(p->edge_count, PK_GATE_WINDOW); ++age) {
    const pk_edge* recent = &p->edges[p->edge_count - age];
    if (recent->from == RUBBLE_NONE || --rank > 0) continue;
    *gate = pk_gate_of(in->d->sources, recent);
    return 1;
  }
  return pk_require(in->r, 0);
}

static uint32_t unpack_fresh_point(intact_reader* in, const pk_gate* gate) {
  int32_t anchor[3], at[3];
  int64_t normal[3] = {0, 0, 0};
  uint32_t size_class = 0, choice = 1;
  memcpy(anchor, in->last_at, sizeof anchor);
  if (gate) {
    choice = pk_get_rank(in->r, &in->m.anchor, 2);
    pk_anchor_beyond(in->d->piece.points, gate, choice, anchor, normal);
    size_class = pk_distance_class(place_of_point(in, gate->points[0]), place_of_point(in, gate->points[1]));
  }
  pk_get_point(in->r, &in->m.offset[choice > 0], anchor, normal, size_class, at);
  return pk_add_point(in->d, in->r, at);
}

/* The third corner beyond a gate, or any corner of a triangle that has none. Or RUBBLE_NONE. */
static uint32_t unpack_intact_point(intact_reader* in, const pk_gate* gate) {
  pk_piece* p = &in->d->piece;
  const uint32_t can_follow = gate && pk_follow(p, gate->points[1], 0) != RUBBLE_NONE;
  const uint32_t count = in->d->used.points;
  switch (pk_get_rank(in->r, &in->m.third[in->last_gate][can_follow], PK_THIRD_KNOWN)) {
    case PK_THIRD_FRESH:
      return unpack_fresh_point(in, gate);
    case PK_THIRD_FOLLOW:
      return gate ? pk_follow(p, gate->points[1], pk_get_rank(in->r, &in->m.follow, PK_MOST_STEPS)) : RUBBLE_NONE;
    case PK_THIRD_BACK:
      return gate ? pk_back(p, gate->points[0]) : RUBBLE_NONE;
    default: {
      const uint32_t age = pk_get_number(in->r, &in->m.known);
      return age < count ? count - 1 - age : RUBBLE_NONE;
    }
  }
}

/* Gives corner `k` of a triangle its vertex. `shared` counts the corners before that have the gate's. */
static uint32_t unpack_intact_vertex(intact_reader* in, const pk_gate* gate, const pk_source* own, uint32_t k,
                                     uint32_t shared) {
  pk_decoder* d = in->d;
  const uint32_t point = own->points[k], first = in->mesh->vertices.first, latest = pk_vertex_at(&d->piece, point, 0);
  if (latest != RUBBLE_NONE) {
    const uint32_t rank = pk_get_rank(in->r, &in->m.vertex[gate ? 1 + (k == 2) : 0][shared > 0], PK_MOST_STEPS);
    if (rank > 0) {
      const uint32_t vertex = pk_vertex_at(&d->piece, point, rank - 1);
      return vertex == RUBBLE_NONE ? RUBBLE_NONE : first + vertex;
    }
  }
  pk_kin kin = {latest == RUBBLE_NONE ? RUBBLE_NONE : first + latest, RUBBLE_NONE, RUBBLE_NONE, RUBBLE_NONE};
  if (k > 0 || d->used.vertices > first) kin.from = k > 0 ? own->vertices[k - 1] : d->used.vertices - 1;
  if (shared == 2) {
    kin.other = gate->vertices[0];
    kin.opposite = gate->vertices[2];
  }
  const uint32_t vertex = rbl_unpack_vertex(d, in->r, point, PK_SPELT_KEY, in->centre);
  if (vertex == RUBBLE_NONE) return RUBBLE_NONE;
  rbl_unpack_channels(d, in->r, &in->m.attributes, in->mesh, &kin, vertex);
  rbl_unpack_tangent(d, in->r, &in->m.attributes, in->mesh, vertex);
  memset(d->facings[vertex - first], 0, sizeof *d->facings);
  return vertex;
}

static int unpack_intact_corners(intact_reader* in, pk_source* own) {
  pk_gate found;
  const pk_gate* gate = unpack_gate(in, &found) ? &found : NULL;
  for (uint32_t k = 0; k < 3; ++k) {
    own->points[k] = gate && k < 2 ? gate->points[k] : unpack_intact_point(in, gate);
    if (!pk_require(in->r, own->points[k] != RUBBLE_NONE)) return 0;
    pk_use(&in->d->piece, own->points[k]);
    memcpy(in->last_at, place_of_point(in, own->points[k]), sizeof in->last_at);
  }
  uint32_t shared = 0;
  for (uint32_t k = 0; k < 3; ++k) {
    if (gate && k < 2) in->last_shared = pk_get_bit(in->r, &in->m.as_gate[k][in->last_shared]);
    const int as_gate = gate && k < 2 && in->last_shared;
    own->vertices[k] = as_gate ? gate->vertices[k] : unpack_intact_vertex(in, gate, own, k, shared);
    if (!pk_require(in->r, own->vertices[k] != RUBBLE_NONE)) return 0;
    shared += (uint32_t)as_gate;
  }
  return 1;
}

static void unpack_intact_triangle(intact_reader* in, uint32_t triangle) {
  pk_decoder* d = in->d;
  pk_source* own = &d->sources[triangle];
  if (!unpack_intact_corners(in, own)) return;
  int32_t facing[3];
  pk_facing_of(d->piece.points, own, facing);
  for (uint32_t k = 0; k < 3; ++k) {
    const uint32_t vertex = d->triangles[triangle].corners[k] = own->vertices[k] - in->mesh->vertices.first;
    for (int axis = 0; axis < 3; ++axis) d->facings[vertex][axis] += facing[axis];
  }
  pk_join_source(&d->piece, d->sources, triangle);
  d->triangle_neighbours[triangle] = RUBBLE_NONE;
}

/* The normals come last, since the triangles round a vertex predict it. */
static void unpack_normals_and_bounds(intact_reader* in) {
  pk_decoder* d = in->d;
  rubble_mesh* mesh = in->mesh;
  for (uint32_t i = 0; i < mesh->vertices.count && !in->r->failed; ++i) {
    const size_t vertex = (size_t)mesh->vertices.first + i;
    int32_t normal[3];
    pk_get_direction(in->r, &in->m.attributes.normal, d->facings[i], PK_NORMAL_BITS, normal);
    pk_unit_vector(normal, d->shades.normals + 3 * vertex);
    for (int axis = 0; axis < 3; ++axis) {
      const float at = d->positions[vertex].v[axis];
      if (i == 0 || at < mesh->bounds_min[axis]) mesh->bounds_min[axis] = at;
      if (i == 0 || at > mesh->bounds_max[axis]) mesh->bounds_max[axis] = at;
    }
  }
}

void rbl_unpack_intact(pk_decoder* d) {
  intact_reader in;
  memset(&in, 0, sizeof in);
  in.d = d;
  in.r = &d->readers[PK_INTACT];
  d->last_tangent = pk_first_tangent();
  memset(d->meshes, 0, ((size_t)d->file.parts.count + d->header.chunks) * sizeof *d->meshes);
  for (uint32_t part = 0; part < d->file.parts.count && !in.r->failed; ++part) {
    rubble_mesh* mesh = in.mesh = &d->meshes[part];
    in.centre = pk_part(d, part)->body.centre;
    rbl_unpack_layout(d, in.r, &in.m.layout, &d->meshes[part - (part > 0)], mesh);
    pk_require(in.r, d->used.triangles <= d->header.tiers[RUBBLE_TIER_INTACT].triangles);
    if (!pk_require(in.r, mesh->triangles.count <= d->room.piece_triangles) || in.r->failed) return;
    pk_start_piece(&d->piece);
    for (uint32_t i = 0; i < mesh->triangles.count && !in.r->failed; ++i)
      unpack_intact_triangle(&in, mesh->triangles.first + i);
    rbl_finish_mesh(d, mesh);
    unpack_normals_and_bounds(&in);
  }
}
