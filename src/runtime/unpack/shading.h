/* SPDX-License-Identifier: MIT
 * Works out a vertex's normal, tangent, UVs and colours: on the skin from the intact triangle that it was cut from, and
 * on a cut face from its plane. The encoder runs this too, and spells out the vertices for which it is wrong. */
#ifndef RUBBLE_UNPACK_SHADING_H
#define RUBBLE_UNPACK_SHADING_H

#include "piece.h"

/* Vertex tables, as plain floats. */
typedef struct pk_shades {
  float *normals, *tangents, *uvs[RUBBLE_MAX_SETS], *colours[RUBBLE_MAX_SETS];
} pk_shades;

/* A mesh's UVs and then its colours are its sets of channels. */
static inline uint32_t pk_set_count(const rubble_mesh* mesh) { return mesh->uv_sets + mesh->colour_sets; }
static inline uint32_t pk_set_width(const rubble_mesh* mesh, uint32_t set) { return set < mesh->uv_sets ? 2 : 4; }

static inline float* pk_channels(const pk_shades* s, const rubble_mesh* mesh, uint32_t set, size_t vertex) {
  return set < mesh->uv_sets ? s->uvs[set] + 2 * vertex : s->colours[set - mesh->uv_sets] + 4 * vertex;
}

static inline float pk_dot(const float a[3], const float b[3]) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

/* Leaves a vector as it is and gives 0, unless its square is above `least`. */
static inline int pk_normalise(float v[3], float least) {
  const float square = pk_dot(v, v);
  if (!(square > least)) return 0;
  const float length = pk_root(square);
  for (int i = 0; i < 3; ++i) v[i] /= length;
  return 1;
}

/* A unit vector across `normal`: level, unless the normal is nearly plumb. */
static inline void pk_across(const float normal[3], float out[3]) {
  const int is_plumb = normal[1] >= 0.95f || normal[1] <= -0.95f;
  out[0] = is_plumb ? normal[1] : normal[2];
  out[1] = is_plumb ? -normal[0] : 0;
  out[2] = is_plumb ? 0 : -normal[0];
  pk_normalise(out, 0);
}

/* The unit vector across `normal` that is nearest to `along`, if more than `least` of its square is left. */
static inline void pk_across_along(const float normal[3], const float along[3], float least, float out[3]) {
  const float height = pk_dot(along, normal);
  for (int i = 0; i < 3; ++i) out[i] = along[i] - normal[i] * height;
  if (!pk_normalise(out, least)) pk_across(normal, out);
}

/* The skin */

/* Where a point lies in an intact triangle. */
typedef struct pk_spot {
  uint32_t edges; /* a bit for each that it lies on */
  float weights[3];
  uint64_t key; /* the same from both triangles at an edge, if they share its vertices */
} pk_spot;

static inline pk_spot pk_corner_spot(const pk_source* source, uint32_t corner) {
  pk_spot spot = {1u << corner | 1u << (corner + 2) % 3, {0, 0, 0}, (uint64_t)source->vertices[corner] * 0x100000001u};
  spot.weights[corner] = 1;
  return spot;
}

static inline uint32_t pk_first_edge(uint32_t edges) { return edges & 1 ? 0 : edges & 2 ? 1 : 2; }

/* An intact triangle that a face is cut from. */
typedef struct pk_stock {
  const pk_source* source;
  uint32_t number;
  const int32_t* corners[3];
  int64_t normal[3];
} pk_stock;

static inline pk_stock pk_stock_of(const pk_point* points, const pk_source* sources, uint32_t number) {
  const uint32_t* own = sources[number].points;
  pk_stock stock = {&sources[number], number, {points[own[0]].at, points[own[1]].at, points[own[2]].at}, {0, 0, 0}};
  pk_add_area(stock.corners[0], stock.corners[1], stock.corners[2], stock.normal);
  return stock;
}

/* Of a point that is no corner, as seen along the major axis of the triangle's normal. */
static inline pk_spot pk_inner_spot(const pk_stock* stock, const int32_t at[3]) {
  const pk_source* source = stock->source;
  const int64_t* normal = stock->normal;
  const uint32_t axis = pk_major_axis(normal), u = (axis + 1) % 3, v = (axis + 2) % 3;
  pk_spot spot = {0, {0, 0, 0}, PK_INSIDE_KEY | stock->number};
  int64_t areas[3], sum = 0;
  for (uint32_t k = 0; k < 3; ++k) {
    const int32_t *from = stock->corners[k], *to = stock->corners[(k + 1) % 3];
    const int64_t du = to[u] - from[u], dv = to[v] - from[v];
    const int64_t area = (du * (at[v] - from[v]) - dv * (at[u] - from[u])) * (normal[axis] < 0 ? -1 : 1);
    if (area <= pk_abs(du) + pk_abs(dv)) spot.edges |= 1u << k;
    sum += areas[(k + 2) % 3] = area;
  }
  if (spot.edges == 0) {
    for (int k = 0; k < 3; ++k) spot.weights[k] = (float)areas[k] / (float)sum;
    return spot;
  }
  /* Only the edge counts, since the triangle beyond it will take the same vertex. */
  const uint32_t first = pk_first_edge(spot.edges), second = (first + 1) % 3;
  const uint32_t a = source->vertices[first], b = source->vertices[second];
  uint32_t major;
  const uint32_t length = pk_edge_length(stock->corners[first], stock->corners[second], &major);
  const int32_t from = stock->corners[first][major];
  const int32_t steps = stock->corners[second][major] < from ? from - at[major] : at[major] - from;
  spot.weights[second] = steps <= 0 ? 0 : (uint32_t)steps >= length ? 1 : (float)steps / (float)length;
  spot.weights[first] = 1 - spot.weights[second];
  spot.key = a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
  return spot;
}

static inline pk_spot pk_spot_of(const pk_stock* stock, const pk_point* points, uint32_t point) {
  for (uint32_t corner = 0; corner < 3; ++corner)
    if (stock->source->points[corner] == point) return pk_corner_spot(stock->source, corner);
  return pk_inner_spot(stock, points[point].at);
}

/* `edges` are those of each corner's spot. An edge that lies along one of the intact triangle's has the triangle beyond
 * that as its note. */
static inline void pk_add_skin_edges(pk_piece* p, const pk_stock* stock, const pk_corner* corners, const uint8_t* edges,
                                     uint32_t count) {
  for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
    const uint32_t along = edges[before] & edges[i];
    pk_add_edge(p, corners[before].point, corners[i].point,
                along ? stock->source->across[pk_first_edge(along)] : RUBBLE_NONE);
  }
}

/* Exact where the corners agree. */
static inline void pk_blend(const float* table, size_t width, uint32_t count, const pk_source* source,
                            const pk_spot* spot, float* out) {
  const uint32_t* v = source->vertices;
  const float *a = table + width * v[0], *b = table + width * v[1], *c = table + width * v[2], *w = spot->weights;
  if (w[1] == 1 || w[2] == 1) a = b = c = w[1] == 1 ? b : c;
  for (uint32_t i = 0; i < count; ++i) out[i] = a[i] + ((b[i] - a[i]) * w[1] + (c[i] - a[i]) * w[2]);
}

/* For an intact mesh that has no tangents: along u, as the triangle's first UVs run. */
static inline void pk_tangent_from_uvs(const float* uvs, const pk_source* source, const int32_t* const corners[3],
                                       const float normal[3], float out[4]) {
  const float *a = uvs + 2 * (size_t)source->vertices[0], *b = uvs + 2 * (size_t)source->vertices[1],
              *c = uvs + 2 * (size_t)source->vertices[2];
  const float su = b[0] - a[0], sv = b[1] - a[1], tu = c[0] - a[0], tv = c[1] - a[1];
  const float side = su * tv - sv * tu < 0 ? -1.0f : 1.0f;
  float right[3], up[3];
  for (int i = 0; i < 3; ++i) {
    const float s = (float)(corners[1][i] - corners[0][i]), t = (float)(corners[2][i] - corners[0][i]);
    right[i] = (s * tv - t * sv) * side;
    up[i] = (s * tu - t * su) * side;
  }
  pk_across_along(normal, right, 1e-6f * pk_dot(right, right), out);
  const float *n = normal,
              third[3] = {n[1] * out[2] - n[2] * out[1], n[2] * out[0] - n[0] * out[2], n[0] * out[1] - n[1] * out[0]};
  out[3] = pk_dot(third, up) < 0 ? -1.0f : 1.0f;
}

/* Fills row `vertex` of `to`, for a vertex of `mesh`, from rows of `from` that are of `intact`. */
static inline void pk_shade_skin(const pk_shades* from, const rubble_mesh* intact, const pk_stock* stock,
                                 const pk_spot* spot, const rubble_mesh* mesh, const pk_shades* to, size_t vertex) {
  const pk_source* source = stock->source;
  float* normal = to->normals + 3 * vertex;
  const float* first = from->normals + 3 * (size_t)source->vertices[0];
  pk_blend(from->normals, 3, 3, source, spot, normal);
  /* A copy needs no root. */
  const float square = pk_dot(normal, normal);
  if ((square < 0.999999f || square > 1.000001f) && !pk_normalise(normal, 1e-12f)) memcpy(normal, first, 12);
  for (uint32_t set = 0; set < pk_set_count(mesh); ++set) {
    const uint32_t width = pk_set_width(mesh, set);
    pk_blend(pk_channels(from, mesh, set, 0), width, width, source, spot, pk_channels(to, mesh, set, vertex));
  }
  if (!mesh->has_tangents) return;
  float *tangent = to->tangents + 4 * vertex, blend[4];
  if (intact->has_tangents) {
    pk_blend(from->tangents, 4, 4, source, spot, blend);
    pk_across_along(normal, blend, 1e-6f, tangent);
    tangent[3] = blend[3] < 0 ? -1.0f : 1.0f;
  } else if (mesh->uv_sets > 0) {
    pk_tangent_from_uvs(from->uvs[0], source, stock->corners, normal, tangent);
  } else {
    pk_across(normal, tangent);
    tangent[3] = 1;
  }
}

/* Cut faces */

/* How a texture is projected straight on to flat faces. Lengths are in steps of the grid. */
#define PK_STYLE_FLOATS 9

typedef struct pk_style {
  float origin[3];
  float grain[3];     /* u runs along it, on every face but those that cut across it. It may be zero */
  float repeats[2];   /* in a step, of the first set of UVs and of the others */
  float tangent_is_u; /* 0 if the tangent ignores the grain */
} pk_style;

typedef struct pk_frame {
  float right[3], down[3], tangent[3];
} pk_frame;

static inline pk_frame pk_frame_of(const pk_style* style, const float normal[3]) {
  pk_frame frame;
  const float *n = normal, *r = frame.right;
  pk_across_along(normal, style->grain, 0.01f, frame.right);
  frame.down[0] = r[1] * n[2] - r[2] * n[1];
  frame.down[1] = r[2] * n[0] - r[0] * n[2];
  frame.down[2] = r[0] * n[1] - r[1] * n[0];
  if (style->tangent_is_u != 0)
    memcpy(frame.tangent, frame.right, sizeof frame.tangent);
  else
    pk_across(normal, frame.tangent);
  return frame;
}

/* Fills row `vertex` of `to`, but for its normal. */
static inline void pk_shade_styled(const pk_style* style, const pk_frame* frame, const int32_t at[3],
                                   const rubble_mesh* mesh, const pk_shades* to, size_t vertex) {
  const float offset[3] = {(float)at[0] - style->origin[0], (float)at[1] - style->origin[1],
                           (float)at[2] - style->origin[2]};
  const float u = pk_dot(offset, frame->right), v = pk_dot(offset, frame->down);
  for (uint32_t set = 0; set < mesh->uv_sets; ++set) {
    to->uvs[set][2 * vertex] = u * style->repeats[set > 0];
    to->uvs[set][2 * vertex + 1] = v * style->repeats[set > 0];
  }
  for (uint32_t set = 0; set < mesh->colour_sets; ++set)
    for (size_t i = 0; i < 4; ++i) to->colours[set][4 * vertex + i] = 1;
  if (!mesh->has_tangents) return;
  memcpy(to->tangents + 4 * vertex, frame->tangent, sizeof frame->tangent);
  to->tangents[4 * vertex + 3] = 1;
}

/* Vertices that are spelt out */

/* The vertices, as rows of the tables, that predict one's channels. Any may be RUBBLE_NONE. */
typedef struct pk_kin {
  uint32_t twin;            /* an earlier one at the same point, which may have the same */
  uint32_t from;            /* what they are told from */
  uint32_t other, opposite; /* with `from`, three corners of a parallelogram */
} pk_kin;

typedef struct pk_last_tangent {
  int32_t direction[3];
  uint32_t is_mirrored;
} pk_last_tangent;

static inline pk_last_tangent pk_first_tangent(void) {
  const pk_last_tangent first = {{1 << PK_TANGENT_BITS, 0, 0}, 0};
  return first;
}

/* A vertex's normal is predicted by the sum of the normals of its triangles, each of this length. */
#define PK_FACING_UNIT 16384

static inline void pk_facing_of(const pk_point* points, const pk_source* source, int32_t facing[3]) {
  int64_t area[3] = {0, 0, 0}, n[3];
  pk_add_area(points[source->points[0]].at, points[source->points[1]].at, points[source->points[2]].at, area);
  pk_shorten(area, pk_major_axis(area), n);
  const int64_t square = n[0] * n[0] + n[1] * n[1] + n[2] * n[2];
  const float scale = square == 0 ? 0 : PK_FACING_UNIT / pk_root((float)square);
  for (int i = 0; i < 3; ++i) facing[i] = (int32_t)((float)n[i] * scale);
}

#endif
