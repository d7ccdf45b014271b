#include "runtime/blocks.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>

namespace rubble {
namespace {

constexpr uint8_t kCubeFaces[12][3] = {{0, 2, 1}, {1, 2, 3}, {4, 5, 6}, {5, 7, 6}, {0, 1, 4}, {1, 5, 4},
                                       {2, 6, 3}, {3, 6, 7}, {0, 4, 2}, {2, 4, 6}, {1, 3, 5}, {3, 7, 5}};

void add_cube(BundleTables& tables) {
  for (int corner = 0; corner < 8; ++corner) {
    tables.positions.push_back({{corner & 1 ? 0.5f : -0.5f, corner & 2 ? 0.5f : -0.5f, corner & 4 ? 0.5f : -0.5f}});
    tables.normals.push_back({{0, 1, 0}});
  }
  tables.hull_points = tables.positions;
  for (const auto& [a, b, c] : kCubeFaces) {
    tables.triangles.push_back({{a, b, c}});
    tables.hull_faces.push_back({{a, b, c}});
  }
  tables.ranges = {{0, 4, kStone}, {4, 8, kGlass}};
  tables.meshes = {{.vertices = {0, 8}, .triangles = {0, 12}, .ranges = {0, 2}}};
  tables.colliders = {{RUBBLE_COLLIDER_BOX, {0, 0, 0}, {0.5f, 0.5f, 0.5f}, {0, 0, 0, 1}},
                      {.type = RUBBLE_COLLIDER_HULL, .points = {0, 8}, .faces = {0, 12}}};
}

void add_surface(BundleTables& tables, const std::string& name, uint32_t flags, float strength) {
  const auto index = static_cast<uint32_t>(tables.surfaces.size());
  const rubble_string text = tables.add_string(name);
  tables.surfaces.push_back({text, flags, index, 10, 0.5f, 0, kCrackImpulse * strength, kBreakImpulse * strength,
                             kBlastForce * strength, kBlockHealth});
  tables.sounds.push_back({index + 100, text, tables.add_string(name + "/impact"), tables.add_string(name + "/bullet"),
                           tables.add_string(name + "/break"), kQuietForce, kLoudForce});
  tables.materials.push_back({text, 0, index, index, index, tables.add_string("{}")});
}

rubble_body cube_body(const Block& block) {
  constexpr float kInertia = kBlockMass / 6;
  return {
      1, kBlockMass, {block.x + 0.5f, block.y + 0.5f, block.z + 0.5f}, {kInertia, kInertia, kInertia}, {0, 0, 0, 1}};
}

bool are_bonded(const Block& a, const Block& b) {
  return std::abs(a.x - b.x) + std::abs(a.y - b.y) + std::abs(a.z - b.z) == 1 &&
         !((a.flags ^ b.flags) & RUBBLE_MOVABLE);
}

rubble_bond bond_between(const std::vector<Block>& blocks, uint32_t first, uint32_t second) {
  const rubble_body a = cube_body(blocks[first]), b = cube_body(blocks[second]);
  rubble_bond bond{{first, second}, 1};
  for (int axis = 0; axis < 3; ++axis) {
    bond.centre[axis] = (a.centre[axis] + b.centre[axis]) / 2;
    bond.normal[axis] = b.centre[axis] - a.centre[axis];
  }
  return bond;
}

void widen_bounds(rubble_model& model, const Block& block, bool is_first) {
  for (int axis = 0; axis < 3; ++axis) {
    const float low = cube_body(block).centre[axis] - 0.5f;
    model.bounds_min[axis] = is_first ? low : std::min(model.bounds_min[axis], low);
    model.bounds_max[axis] = is_first ? low + 1 : std::max(model.bounds_max[axis], low + 1);
  }
}

using Cell = std::array<int, 3>;

/// Of all the chips in a model, on one grid.
std::vector<Cell> cells_of(const BundleTables& tables, int side) {
  std::vector<Cell> cells;
  for (const rubble_chunk& chunk : tables.chunks)
    for (int own = 0; own < side * side * side; ++own) {
      Cell& cell = cells.emplace_back(Cell{own % side, own / side % side, own / (side * side)});
      for (int axis = 0; axis < 3; ++axis) cell[axis] += side * int(std::floor(chunk.body.centre[axis]));
    }
  return cells;
}

void add_chip(BundleTables& tables, uint32_t chunk, const Cell& cell, int side, const std::map<Cell, uint32_t>& rows) {
  constexpr Cell kAcrossFaces[6] = {{0, 0, -1}, {0, 0, 1}, {0, -1, 0}, {0, 1, 0}, {-1, 0, 0}, {1, 0, 0}};
  const uint32_t per_chunk = side * side * side, first = 8 * (tables.chips.size() % per_chunk);
  rubble_chip chip{
      chunk, uint32_t(tables.colliders.size()), {first, 8}, {uint32_t(tables.chip_links.size()), 0}, 1.0f / per_chunk};
  for (int axis = 0; axis < 3; ++axis)
    chip.centre[axis] = (cell[axis] + 0.5f) / side - tables.chunks[chunk].body.centre[axis];
  tables.colliders.push_back({.type = RUBBLE_COLLIDER_HULL, .points = {uint32_t(tables.hull_points.size()), 8}});
  for (int corner = 0; corner < 8; ++corner) {
    rubble_float3 point = tables.positions[corner];
    for (int axis = 0; axis < 3; ++axis) point.v[axis] = point.v[axis] / side + chip.centre[axis];
    tables.positions.push_back(point);
    tables.hull_points.push_back(point);
    tables.normals.push_back({{0, 1, 0}});
  }
  for (int face = 0; face < 12; ++face) {
    const auto [a, b, c] = kCubeFaces[face];
    const Cell& step = kAcrossFaces[face / 2];
    const auto across = rows.find({cell[0] + step[0], cell[1] + step[1], cell[2] + step[2]});
    const bool is_open = across == rows.end();
    tables.triangles.push_back({{first + a, first + b, first + c}});
    tables.triangle_chips.push_back(is_open ? RUBBLE_NONE : across->second);
    tables.triangle_neighbours.push_back(is_open ? RUBBLE_NONE : across->second / per_chunk);
    if (!is_open && face % 2 == 0) tables.chip_links.push_back(across->second);
  }
  std::sort(tables.chip_links.begin() + chip.links.first, tables.chip_links.end());
  chip.links.count = tables.chip_links.size() - chip.links.first;
  tables.chips.push_back(chip);
}

}  // namespace

std::vector<Block> wall_of(int width, int height, uint32_t flags) {
  std::vector<Block> blocks;
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x) blocks.push_back({.x = x, .y = y, .flags = flags});
  return blocks;
}

std::vector<Block> solid_of(int width, int height, int depth) {
  std::vector<Block> blocks;
  blocks.reserve(width * height * depth);
  for (int cell = 0; cell < width * height * depth; ++cell)
    blocks.push_back({cell % width, cell / width % height, cell / (width * height)});
  return blocks;
}

BundleTables tables_of(const std::vector<Block>& blocks, bool is_prop) {
  BundleTables tables;
  add_cube(tables);
  add_surface(tables, "stone", 0, 1);
  add_surface(tables, "glass", RUBBLE_SURFACE_FRAGILE, 0.1f);
  for (uint32_t index = 0; index < blocks.size(); ++index) {
    const Block& block = blocks[index];
    if (block.part == tables.parts.size()) {
      const rubble_string name = tables.add_string("Part" + std::to_string(block.part));
      tables.parts.push_back({.id = 1000 + block.part,
                              .name = name,
                              .path = name,
                              .parent = RUBBLE_NONE,
                              .flags = block.flags,
                              .group = block.group,
                              .chunks = {index, 0},
                              .collider = 1,
                              .surface = block.surface,
                              .sound = block.surface,
                              .body = cube_body(block)});
    }
    ++tables.parts.back().chunks.count;
    const bool anchored = block.y == 0 && !is_prop && !(block.flags & RUBBLE_MOVABLE);
    tables.chunks.push_back({.part = block.part,
                             .flags = block.flags | (anchored ? RUBBLE_ANCHORED : 0),
                             .group = block.group,
                             .surface = block.surface,
                             .sound = block.surface,
                             .colliders = {index % 2, 1},
                             .health = kBlockHealth,
                             .body = cube_body(block),
                             .hints = {.sleep_speed = 0.1f, .sleep_spin = 0.1f}});
    for (uint32_t other = index + 1; other < blocks.size(); ++other)
      if (are_bonded(block, blocks[other])) tables.bonds.push_back(bond_between(blocks, index, other));
    widen_bounds(tables.model, block, index == 0);
  }
  return tables;
}

BundleTables with_chips(BundleTables blocks, int side) {
  const uint32_t per_chunk = side * side * side;
  const std::vector<Cell> cells = cells_of(blocks, side);
  std::map<Cell, uint32_t> rows;
  for (uint32_t row = 0; row < cells.size(); ++row) rows[cells[row]] = row;
  blocks.triangle_chips = blocks.triangle_neighbours = std::vector(blocks.triangles.size(), RUBBLE_NONE);
  for (uint32_t chunk = 0; chunk < blocks.chunks.size(); ++chunk) {
    blocks.chunks[chunk].mesh = blocks.meshes.size();
    blocks.chunk_chips.push_back({chunk * per_chunk, per_chunk});
    blocks.meshes.push_back({.vertices = {uint32_t(blocks.positions.size()), 8 * per_chunk},
                             .triangles = {uint32_t(blocks.triangles.size()), 12 * per_chunk},
                             .ranges = {uint32_t(blocks.ranges.size()), 1}});
    blocks.ranges.push_back({0, 12 * per_chunk, blocks.chunks[chunk].surface});
    for (uint32_t own = 0; own < per_chunk; ++own) add_chip(blocks, chunk, cells[chunk * per_chunk + own], side, rows);
  }
  return blocks;
}

BundleTables house_tables() {
  std::vector<Block> blocks = wall_of(4, 3);
  for (const int x : {1, 2}) blocks.push_back({x, 3, 0, 1, RUBBLE_BULLET, 1, kGlass});
  for (const int y : {0, 1}) blocks.push_back({4, y, 0, 2, RUBBLE_BULLET | RUBBLE_MOVABLE});
  BundleTables tables = tables_of(blocks);
  tables.model.name = tables.add_string("house");
  tables.tags = {{'L', 10}};
  tables.parts[2].tags = {0, 1};
  tables.parts[2].parent = 0;
  tables.overlaps = {{{0, 1}}, {{9, 12}}};
  tables.image_bytes = {1, 2, 3};
  tables.images = {{tables.add_string("bricks"), tables.add_string("image/png"), 0, {0, 3}}};
  tables.textures = {{0, 0, 0, 10497, 10497}};
  tables.tangents.assign(8, {{1, 0, 0, 1}});
  tables.uvs = {std::vector<rubble_float2>(8, {{0.25f, 0.5f}})};
  tables.colours = {std::vector<rubble_float4>(8, {{1, 1, 1, 1}})};
  tables.meshes[0].uv_sets = tables.meshes[0].colour_sets = tables.meshes[0].has_tangents = 1;
  return tables;
}

BundleTables house_with_added_sections() {
  BundleTables tables = house_tables();
  for (uint32_t chunk = 0; chunk < 16; ++chunk)
    tables.chunk_clusters.push_back(chunk < 12 ? chunk % 4 / 2 : RUBBLE_NONE);
  tables.triangle_neighbours.assign(12, RUBBLE_NONE);
  tables.triangle_neighbours[4] = 3;
  tables.standing_colliders.assign(16, {0, 2});
  return tables;
}

}  // namespace rubble
