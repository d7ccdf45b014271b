#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "bundle/view.h"
#include "bundle/writer.h"
#include "export/export.h"
#include "geometry/vec.h"
#include "images/pixels.h"

namespace rubble {

using nlohmann::json;
using testing::HasSubstr;

enum CubeMaterial : uint32_t { kBrick, kBrickInterior, kGlass };

/// A box about the origin. Its first four triangles face +Z and -Z and have the material `outer`; the rest are cut.
inline uint32_t add_box_mesh(BundleTables& t, const Vec3& half, uint32_t outer) {
  const auto next = [](const auto& rows) { return static_cast<uint32_t>(rows.size()); };
  t.meshes.push_back({{next(t.positions), 24}, {next(t.triangles), 12}, {next(t.ranges), 2}, 1});
  t.ranges.insert(t.ranges.end(), {{0, 4, outer}, {4, 8, kBrickInterior}});
  uint32_t first = 0;
  for (const Vec3 normal : {Vec3{0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}}) {
    const Vec3 right = perpendicular(normal), up = cross(normal, right);
    for (const auto& [u, v] : {std::pair{0.0F, 1.0F}, {1.0F, 1.0F}, {1.0F, 0.0F}, {0.0F, 0.0F}}) {
      const Vec3 p = normal + right * (2 * u - 1) + up * (1 - 2 * v);
      t.positions.push_back({{float(p.x * half.x), float(p.y * half.y), float(p.z * half.z)}});
      t.normals.push_back({{float(normal.x), float(normal.y), float(normal.z)}});
      t.uvs[0].push_back({{u, v}});
    }
    t.triangles.insert(t.triangles.end(), {{{first, first + 1, first + 2}}, {{first, first + 2, first + 3}}});
    first += 4;
  }
  return next(t.meshes) - 1;
}

/// Three metre cubes along X, centred at -1, 0 and 1. The first two are the part `Wall`, whose front is red and green
/// above and blue and white below. The last is the glass `Pane`. Chunk 1 has a hull, and the others have boxes.
inline BundleTables three_cubes(std::string_view wall = "Wall", std::string_view brick = "Brick") {
  BundleTables t;
  t.uvs.resize(1);
  t.model = {{}, 0, {-1.5F, -0.5F, -0.5F}, {1.5F, 0.5F, 0.5F}, t.add_string(wall)};
  t.sounds = {{11, t.add_string("stone"), t.add_string("sfx/stone_hit"), 0, 0, 1, 100},
              {12, t.add_string("glass"), 0, 0, 0, 1, 100}};
  t.surfaces = {{t.add_string("stone"), 0, 0, 2400, 0.75F, 0.125F, 1, 2, 3, 4},
                {t.add_string("glass"), RUBBLE_SURFACE_FRAGILE, 1, 2500, 0.25F, 0.5F, 1, 2, 3, 4}};
  t.image_bytes = encode_png({2, 2, {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255}});
  t.images = {{t.add_string(brick), t.add_string("image/png"), 0, {0, static_cast<uint32_t>(t.image_bytes.size())}}};
  t.textures = {{0, 9728, 0, 33071, 10497}};
  t.materials = {
      {t.add_string(brick), 0, 0, 0, kBrick,
       t.add_string(R"({"pbrMetallicRoughness":{"baseColorTexture":{"index":0},"metallicFactor":0}})")},
      {t.add_string("Brick_Interior"), RUBBLE_MATERIAL_INTERIOR, 0, 0, kBrickInterior,
       t.add_string(R"({"pbrMetallicRoughness":{"baseColorFactor":[0.5,0.25,0.125,1],"metallicFactor":0}})")},
      {t.add_string("Glass"), 0, 1, 1, kGlass,
       t.add_string(R"({"alphaMode":"BLEND","pbrMetallicRoughness":{"baseColorFactor":[1,1,1,0.25]}})")}};

  t.hull_points = {{{0.5F, 0.5F, 0.5F}}, {{0.5F, -0.5F, -0.5F}}, {{-0.5F, 0.5F, -0.5F}}, {{-0.5F, -0.5F, 0.5F}}};
  t.hull_faces = {{{0, 1, 2}}, {{0, 3, 1}}, {{0, 2, 3}}, {{1, 3, 2}}};
  t.colliders = {{RUBBLE_COLLIDER_BOX, {0.125F, 0, 0}, {0.25F, 0.375F, 0.5F}, {0, 0.6F, 0, 0.8F}},
                 {RUBBLE_COLLIDER_HULL, {}, {}, {0, 0, 0, 1}, {0, 4}, {0, 4}}};
  const auto body = [](float x, float mass) { return rubble_body{1, mass, {x, 0, 0}, {4, 3, 2}, {0, 0, 0, 1}}; };
  const auto cube = [&](uint32_t outer) { return add_box_mesh(t, {0.5, 0.5, 0.5}, outer); };
  t.chunks = {{0, RUBBLE_ANCHORED, RUBBLE_NONE, cube(kBrick), 0, 0, {0, 1}, {}, 10, body(-1, 100)},
              {0, 0, RUBBLE_NONE, cube(kBrick), 0, 0, {1, 1}, {}, 10, body(0, 50)},
              {1, RUBBLE_BULLET | RUBBLE_COSMETIC, 0, cube(kGlass), 1, 1, {0, 1}, {}, 10, body(1, 0.1F)}};
  t.tags = {{'L', 10}};
  t.parts = {{101,
              t.add_string(wall),
              t.add_string("House/" + std::string(wall)),
              RUBBLE_NONE,
              0,
              RUBBLE_NONE,
              100,
              {0, 0},
              {0, 2},
              add_box_mesh(t, {1, 0.5, 0.5}, kBrick),
              1,
              0,
              0,
              body(-0.5F, 150)},
             {202,
              t.add_string("Pane"),
              t.add_string("House/Pane"),
              0,
              RUBBLE_BULLET,
              0,
              5,
              {0, 1},
              {2, 1},
              cube(kGlass),
              1,
              1,
              1,
              body(1, 0.1F)}};
  for (rubble_part& part : t.parts) part.transform[0] = part.transform[5] = part.transform[10] = part.transform[15] = 1;
  t.bonds = {{{0, 1}, 1, {-0.5F, 0, 0}, {1, 0, 0}}, {{1, 2}, 1, {0.5F, 0, 0}, {1, 0, 0}}};
  t.overlaps = {{{0, 1}}};
  return t;
}

/// The same with every optional section. The wall is cluster 0, each cube hides the sides that touch it, and the pane
/// stands on the hull.
inline BundleTables cubes_with_sections() {
  BundleTables t = three_cubes();
  t.chunk_clusters = {0, 0, RUBBLE_NONE};
  t.triangle_neighbours.resize(t.triangles.size(), RUBBLE_NONE);
  for (uint32_t left = 0; left < 2; ++left) {
    std::fill_n(&t.triangle_neighbours[12 * left + 4], 2, left + 1);
    std::fill_n(&t.triangle_neighbours[12 * (left + 1) + 6], 2, left);
  }
  t.standing_colliders = {{0, 1}, {1, 1}, {1, 1}};
  return t;
}

/// The three cubes, of which the middle one is two chips, left and right. It has the last mesh.
inline BundleTables cubes_with_chips() {
  BundleTables t = three_cubes();
  const auto next = [](const auto& rows) { return static_cast<uint32_t>(rows.size()); };
  const uint32_t mesh = t.chunks[1].mesh = next(t.meshes), first = next(t.triangles);
  for (uint32_t chip = 0; chip < 2; ++chip) {
    const float x = chip == 0 ? -0.25F : 0.25F;
    add_box_mesh(t, {0.25, 0.5, 0.5}, kBrick);
    std::for_each(t.positions.end() - 24, t.positions.end(), [&](rubble_float3& position) { position.v[0] += x; });
    t.chips.push_back({1, next(t.colliders), {24 * chip, 24}, {chip, 1}, 0.5F, {x, 0, 0}});
    t.colliders.push_back(
        {RUBBLE_COLLIDER_HULL, {}, {}, {0, 0, 0, 1}, {next(t.hull_points), 4}, {next(t.hull_faces), 0}});
    for (int corner = 0; corner < 4; ++corner) {
      const rubble_float3 point = t.hull_points[corner];
      t.hull_points.push_back({{point.v[0] / 2 + x, point.v[1], point.v[2]}});
    }
  }
  t.meshes.pop_back();
  t.meshes[mesh].vertices.count = 48;
  t.meshes[mesh].triangles.count = 24;
  t.meshes[mesh].ranges.count = 4;
  std::for_each(t.ranges.end() - 2, t.ranges.end(), [](rubble_range& range) { range.first += 12; });
  for (uint32_t triangle = first + 12; triangle < first + 24; ++triangle) {
    for (uint32_t& corner : t.triangles[triangle].corners) corner += 24;
  }
  t.chunk_chips = {{0, 0}, {0, 2}, {2, 0}};
  t.chip_links = {1, 0};
  t.triangle_chips = t.triangle_neighbours = std::vector<uint32_t>(t.triangles.size(), RUBBLE_NONE);
  for (const uint32_t triangle : {4, 5, 18, 19}) {
    t.triangle_chips[first + triangle] = triangle < 12 ? 1 : 0;
    t.triangle_neighbours[first + triangle] = 1;
  }
  return t;
}

/// A wide pane that glows red, with two small blue ones close behind it. From 40 degrees to either side, the middle of
/// a blue one is the nearest of the three.
inline BundleTables layered_panes() {
  BundleTables t = three_cubes();
  for (const auto& [material, glow] : {std::pair{kBrick, "[1, 0, 0]"}, {kGlass, "[0, 0, 1]"}}) {
    t.materials[material].gltf = t.add_string(std::string(R"({"alphaMode": "BLEND", "emissiveFactor": )") + glow +
                                              R"(, "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 0.9]}})");
  }
  t.chunks[1].mesh = add_box_mesh(t, {2, 1, 0.001}, kBrick);
  for (const uint32_t small : {0, 2}) {
    t.chunks[small].mesh = add_box_mesh(t, {0.4, 0.4, 0.001}, kGlass);
    t.chunks[small].body.centre[2] = -0.02F;
  }
  t.bonds.clear();
  return t;
}

/// Tables, written and opened again.
struct Opened {
  explicit Opened(BundleTables tables = three_cubes()) : bytes(write_bundle(std::move(tables))) {}
  std::vector<uint8_t> bytes;
  OpenedBundle bundle{bytes};
};

inline std::string text_of(const OutputFile& file) { return {file.bytes.begin(), file.bytes.end()}; }

/// The message of the Error that `call` must throw.
template <class Call>
std::string refusal(Fault fault, Call call) {
  try {
    call();
  } catch (const Error& error) {
    EXPECT_EQ(error.fault(), fault) << error.what();
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace rubble
