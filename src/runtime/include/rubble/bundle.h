/* SPDX-License-Identifier: MIT
 * Opens a Rubble bundle: a plain one in place, and a packed one into one block of memory. No global state and no
 * dependency. docs/bundle-format.md is the specification. Units are metres, kilograms and seconds, right-handed, Y up.
 * "Model space" is measured from rubble_model.origin. A mesh or collider is measured from its body's centre of mass,
 * along the model's axes. */
#ifndef RUBBLE_BUNDLE_H
#define RUBBLE_BUNDLE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Define RUBBLE_SHARED when the runtime is a shared library. CMake's target does so for you. */
#if defined(RUBBLE_SHARED) && defined(_WIN32) && defined(RUBBLE_EXPORTS)
#define RUBBLE_API __declspec(dllexport)
#elif defined(RUBBLE_SHARED) && defined(_WIN32)
#define RUBBLE_API __declspec(dllimport)
#elif defined(RUBBLE_SHARED)
#define RUBBLE_API __attribute__((visibility("default")))
#else
#define RUBBLE_API
#endif

#define RUBBLE_API_VERSION 3u    /* rises when a call or a struct changes */
#define RUBBLE_FORMAT_VERSION 2u /* the newest that this loader reads */
#define RUBBLE_FORMAT_PLAIN 1u
#define RUBBLE_FORMAT_PACKED 2u
#define RUBBLE_NONE 0xffffffffu
#define RUBBLE_MAX_SETS 8u /* of UVs, and of colours */

typedef enum rubble_result {
  RUBBLE_OK = 0,
  RUBBLE_ERROR_ARGUMENT = 1,
  RUBBLE_ERROR_ALIGNMENT = 2,
  RUBBLE_ERROR_NOT_A_BUNDLE = 3,
  RUBBLE_ERROR_TRUNCATED = 4,
  RUBBLE_ERROR_NEWER_VERSION = 5,
  RUBBLE_ERROR_CHECKSUM = 6,
  RUBBLE_ERROR_CORRUPT = 7,
  RUBBLE_ERROR_OUT_OF_RANGE = 8,
  RUBBLE_ERROR_TOO_SMALL = 9,
  RUBBLE_ERROR_OTHER_LAYOUT = 10,
  RUBBLE_ERROR_OTHER_INSTANCE = 11,
  RUBBLE_ERROR_OUT_OF_MEMORY = 12,
  RUBBLE_ERROR_ID_TAKEN = 13,
  RUBBLE_ERROR_ONLY_INTACT = 14 /* the call needs a chunk's faces, which RUBBLE_TIER_INTACT lacks */
} rubble_result;

/* Rows [first, first + count) of another table. */
typedef struct rubble_span {
  uint32_t first, count;
} rubble_span;

/* The offset of NUL-terminated UTF-8 in the strings table. 0 is the empty string. */
typedef uint32_t rubble_string;

typedef struct rubble_model {
  double origin[3];     /* zero unless the model lies far from its own origin */
  uint64_t layout_hash; /* of the chunk layout alone: identifies the bundle to saves and peers */
  float bounds_min[3], bounds_max[3];
  rubble_string name;
  uint32_t flags;
} rubble_model;

typedef struct rubble_body {
  float volume, mass;
  float centre[3];           /* of mass, in model space */
  float inertia[3];          /* principal moments, kg m^2 */
  float inertia_rotation[4]; /* x, y, z, w: from the principal axes to the model's */
} rubble_body;

/* Advice for the physics engine and the renderer. */
typedef struct rubble_hints {
  float margin;                    /* collision margin */
  float sleep_speed, sleep_spin;   /* m/s, rad/s */
  float linear_drag, angular_drag; /* share of velocity lost in a second */
  float lifetime;                  /* seconds as debris; 0 is for ever */
} rubble_hints;

/* Flags of parts and chunks. */
#define RUBBLE_BULLET 0x01u      /* bullets break it off */
#define RUBBLE_ANCHORED 0x02u    /* chunks only */
#define RUBBLE_COSMETIC 0x04u    /* chunks only: too small to matter to play */
#define RUBBLE_MOVABLE 0x08u     /* has no bond to the rest of the model */
#define RUBBLE_UNBREAKABLE 0x10u /* damage never breaks it off */
#define RUBBLE_CONTINUOUS 0x20u  /* wants continuous collision detection */
#define RUBBLE_NO_SHADOW 0x40u

typedef struct rubble_part {
  uint32_t id;
  rubble_string name, path;
  uint32_t parent; /* an earlier part, or RUBBLE_NONE */
  uint32_t flags;
  uint32_t group; /* or RUBBLE_NONE */
  float tag_mass;
  rubble_span tags, chunks;
  uint32_t mesh;     /* the intact mesh */
  uint32_t collider; /* one hull of the whole part. rubble_part_colliders keeps its openings */
  uint32_t surface, sound;
  rubble_body body;
  float transform[16]; /* the pivot in model space, column by column. Meshes do not need it applied */
} rubble_part;

typedef struct rubble_tag {
  uint32_t letter, value;
} rubble_tag;

typedef struct rubble_chunk {
  uint32_t part, flags;
  uint32_t group; /* or RUBBLE_NONE */
  uint32_t mesh, surface, sound;
  rubble_span colliders;
  rubble_span bonds; /* of chunk_bonds */
  float health;      /* joules */
  rubble_body body;
  rubble_hints hints;
} rubble_chunk;

/* One of the small closed pieces that a chunk is made of. Its faces are in its chunk's mesh, and like that mesh it is
 * measured from its chunk's centre of mass. */
typedef struct rubble_chip {
  uint32_t chunk;
  uint32_t collider;    /* one convex shape. As a hull it has points and no faces */
  rubble_span vertices; /* of its chunk's mesh, counting from the mesh's first. No triangle joins two chips */
  rubble_span links;    /* of chip_links */
  float volume;
  float centre[3];
} rubble_chip;

typedef struct rubble_mesh {
  rubble_span vertices;
  rubble_span triangles; /* their corners count from vertices.first */
  rubble_span ranges;
  uint32_t uv_sets, colour_sets, has_tangents; /* which vertex tables mean something for this mesh */
  float bounds_min[3], bounds_max[3];
} rubble_mesh;

/* Triangles [first, first + count) of one mesh. */
typedef struct rubble_range {
  uint32_t first, count, material;
} rubble_range;

#define RUBBLE_COLLIDER_BOX 0u
#define RUBBLE_COLLIDER_HULL 1u

typedef struct rubble_collider {
  uint32_t type;
  float centre[3], half_extents[3], rotation[4]; /* a box */
  rubble_span points, faces;                     /* a hull: of hull_points and hull_faces */
} rubble_collider;

/* Anticlockwise from outside, counting from the collider's first point. */
typedef struct rubble_hull_face {
  uint8_t corners[3];
} rubble_hull_face;

#define RUBBLE_MATERIAL_INTERIOR 0x1u /* for faces that the source did not have */
#define RUBBLE_MATERIAL_CRACKED 0x2u  /* the cracked look of another material */

typedef struct rubble_material {
  rubble_string name;
  uint32_t flags, surface, sound;
  uint32_t cracked;   /* the material to show once the part has cracked; itself if there is no other */
  rubble_string gltf; /* a glTF material object without its name. Each texture `index` is a row of textures */
} rubble_material;

/* The numbers are glTF's. A filter of 0 leaves the choice to the engine. */
typedef struct rubble_texture {
  uint32_t image, mag_filter, min_filter, wrap_s, wrap_t;
} rubble_texture;

typedef struct rubble_image {
  rubble_string name, mime_type;
  rubble_string path; /* from the bundle's folder, where the image is not embedded */
  rubble_span bytes;  /* of image_bytes */
} rubble_image;

#define RUBBLE_SURFACE_FRAGILE 0x1u /* what smashes through it keeps most of its speed */

typedef struct rubble_surface {
  rubble_string name;
  uint32_t flags, sound;
  float density, friction, restitution;
  float crack_impulse, break_impulse; /* N s, for impacts */
  float blast_force;                  /* N, for explosions */
  float toughness;                    /* J/m^2: a chunk's health is this times its volume to the power 2/3 */
} rubble_surface;

typedef struct rubble_sound {
  uint32_t id;
  rubble_string name;
  rubble_string impact, bullet, breaking; /* the game's own event or clip names */
  float quiet_force, loud_force;          /* N, for volumes 0 and 1 */
} rubble_sound;

typedef struct rubble_bond {
  uint32_t chunks[2]; /* the lower first */
  float area;
  float centre[3]; /* in model space */
  float normal[3]; /* from the first chunk to the second */
} rubble_bond;

/* Two chunks whose colliders overlap at rest. The table is sorted, the lower chunk first. */
typedef struct rubble_overlap {
  uint32_t chunks[2];
} rubble_overlap;

typedef struct rubble_float2 {
  float v[2];
} rubble_float2;
typedef struct rubble_float3 {
  float v[3];
} rubble_float3;
typedef struct rubble_float4 {
  float v[4];
} rubble_float4;
typedef struct rubble_triangle {
  uint32_t corners[3];
} rubble_triangle;

/* Rows in the caller's memory. A row may be longer than its struct, so step by `stride`, or use RUBBLE_ROW. */
typedef struct rubble_table {
  const uint8_t* rows;
  uint32_t count, stride;
} rubble_table;

#define RUBBLE_ROW(type, table, index) ((const type*)(const void*)((table).rows + (size_t)(index) * (table).stride))

/* Tables that a file may lack. Each is empty, or has one row for each row of the table named. */
typedef enum rubble_section {
  /* uint32_t for each chunk: its cluster, numbered from 0, or RUBBLE_NONE */
  RUBBLE_SECTION_CHUNK_CLUSTERS = 0,
  /* uint32_t for each triangle: the chunk whose presence hides this cut face, or RUBBLE_NONE if it is always drawn */
  RUBBLE_SECTION_TRIANGLE_NEIGHBOURS = 1,
  /* rubble_span of colliders for each chunk: its shape while it stands, with no gaps */
  RUBBLE_SECTION_STANDING_COLLIDERS = 2,
  /* rubble_span of colliders for each part, which may be empty: see rubble_part_colliders */
  RUBBLE_SECTION_PART_COLLIDERS = 3
} rubble_section;

#define RUBBLE_SECTIONS 4u

/* Where a bundle or a world gets its memory. Give both functions, or neither for malloc and free. */
typedef struct rubble_allocator {
  void* (*allocate)(void* user, size_t size); /* aligned to 8, or null if there is none left */
  void (*release)(void* user, void* memory, size_t size);
  void* user;
} rubble_allocator;

/* How much of a packed bundle is opened. A plain one is always whole. */
typedef enum rubble_tier {
  RUBBLE_TIER_WHOLE = 0,
  /* What an unbroken model needs: all but the chunks' faces and the chips. A chunk's mesh has its bounds and no
   * vertices, triangles or ranges. Every other row is as in the whole bundle, and has the same number. */
  RUBBLE_TIER_INTACT = 1,
  /* What a world makes of the intact tier when it is given no more: see rubble_status.bundle. It cannot be asked for.
   * Its tables are as long as the whole bundle's. The faces and chips of a chunk are decoded when the world first needs
   * them, and until then its mesh and its chips have no vertices. */
  RUBBLE_TIER_ON_DEMAND = 2
} rubble_tier;

typedef struct rubble_bundle {
  uint32_t format_version; /* RUBBLE_FORMAT_PLAIN or RUBBLE_FORMAT_PACKED */
  uint32_t tier;           /* the rubble_tier that these tables are */
  const rubble_model* model;
  rubble_table strings, parts, tags, chunks, meshes, ranges, colliders;
  rubble_table hull_points; /* rubble_float3 */
  rubble_table hull_faces, materials, textures, images, image_bytes, surfaces, sounds, bonds;
  rubble_table chunk_bonds; /* uint32_t: rows of bonds */
  rubble_table overlaps, triangles;
  /* Vertex tables. Each is empty or as long as positions. */
  rubble_table positions, normals;       /* rubble_float3, never empty */
  rubble_table tangents;                 /* rubble_float4 */
  rubble_table uvs[RUBBLE_MAX_SETS];     /* rubble_float2, v pointing down */
  rubble_table colours[RUBBLE_MAX_SETS]; /* rubble_float4, linear */
  /* These sections always have their rows. Where the file lacks them, every face is drawn and a chunk stands with its
   * own colliders. */
  rubble_table triangle_neighbours, standing_colliders;
  /* The tables of chips. All are empty in a bundle that has none. */
  rubble_table chips;          /* in order of chunk */
  rubble_table chunk_chips;    /* rubble_span of chips for each chunk, which may be empty */
  rubble_table chip_links;     /* uint32_t: each chip lists those that it touches, of any chunk, in rising order */
  rubble_table triangle_chips; /* uint32_t for each triangle: the chip whose presence hides it, or RUBBLE_NONE */
  rubble_table sections[RUBBLE_SECTIONS]; /* for rubble_get_section */
  /* The block that a packed bundle was decoded into, or null. Every table lies in it or in the file's bytes, but for a
   * stand-in with a stride of 0. */
  void* memory;
  size_t memory_size;
  size_t whole_size; /* the memory_size that the file has as RUBBLE_TIER_WHOLE, for a game that keeps a budget */
  rubble_allocator allocator;
} rubble_bundle;

typedef struct rubble_hit {
  uint32_t submesh, material, sound;
} rubble_hit;

/* The RUBBLE_API_VERSION of the library, which must be that of the headers. */
RUBBLE_API uint32_t rubble_api_version(void);

/* Checks the checksum and every offset, count and index. `bytes` is aligned to 8 and outlives `bundle`.
 * A packed bundle is decoded into memory from malloc, which rubble_close frees. After an error every table is empty,
 * and there is nothing to free. */
RUBBLE_API rubble_result rubble_open(rubble_bundle* bundle, const void* bytes, size_t size);

/* rubble_open with a choice of tier, and of allocator if that is not null. A packed bundle keeps one block, and gives
 * back its working memory before this returns. A plain one takes none.
 *
 * Bundles share nothing but `bytes`, which is only read. So to get the rest of a bundle that is open as
 * RUBBLE_TIER_INTACT, open the same bytes into another rubble_bundle, on any thread, while the first is in use. */
RUBBLE_API rubble_result rubble_open_tier(rubble_bundle* bundle, const void* bytes, size_t size, rubble_tier tier,
                                          const rubble_allocator* allocator);

/* Frees what opening took, and empties the tables. Call it on one copy of the struct, once no instance uses the bundle.
 * It does nothing more for a bundle that is plain, closed, zeroed or failed to open, and nothing for null. */
RUBBLE_API void rubble_close(rubble_bundle* bundle);

/* The section as the file has it: empty if it has none. rubble_open has checked its rows. */
RUBBLE_API rubble_table rubble_get_section(const rubble_bundle* bundle, rubble_section section);

/* The colliders of a whole part as a rigid body: a few hulls that keep its openings or, if the bundle has none for it,
 * its one hull. Empty for a part that does not exist. */
static inline rubble_span rubble_part_colliders(const rubble_bundle* bundle, uint32_t part) {
  rubble_span span = {0, 0};
  if (!bundle || part >= bundle->parts.count) return span;
  const rubble_table spans = bundle->sections[RUBBLE_SECTION_PART_COLLIDERS];
  if (spans.count > 0) span = *RUBBLE_ROW(rubble_span, spans, part);
  if (span.count > 0) return span;
  span.first = RUBBLE_ROW(rubble_part, bundle->parts, part)->collider;
  span.count = 1;
  return span;
}

/* A sentence for a person. Never null. */
RUBBLE_API const char* rubble_result_text(rubble_result result);

/* Never null: an offset outside the table gives the empty string. */
RUBBLE_API const char* rubble_text(const rubble_bundle* bundle, rubble_string string);

/* The row of the part with this id, or RUBBLE_NONE. */
RUBBLE_API uint32_t rubble_find_part(const rubble_bundle* bundle, uint32_t id);

/* What a triangle of a part's intact mesh, or of a chunk's mesh, is made of. */
RUBBLE_API rubble_result rubble_part_hit(const rubble_bundle* bundle, uint32_t part, uint32_t triangle,
                                         rubble_hit* hit);
RUBBLE_API rubble_result rubble_chunk_hit(const rubble_bundle* bundle, uint32_t chunk, uint32_t triangle,
                                          rubble_hit* hit);

#ifdef __cplusplus
}
#endif
#endif
