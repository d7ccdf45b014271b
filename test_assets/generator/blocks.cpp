#include "generator/blocks.h"

#include <algorithm>

#include "geometry/floats.h"

namespace rubble::test_models {
namespace {

using Cell = std::array<int, 3>;

Bounds cell_bounds(const Grid& grid, const Cell& cell) {
  Bounds bounds;
  for (int axis = 0; axis < 3; ++axis) {
    bounds.low[axis] = grid[axis][cell[axis]];
    bounds.high[axis] = grid[axis][cell[axis] + 1];
  }
  return bounds;
}

void add_face(Mesh& mesh, const Bounds& cell, int axis, int side) {
  const int u = (axis + (side > 0 ? 1 : 2)) % 3, v = 3 - axis - u;
  const uint32_t first = mesh.positions.size();
  Vec3 normal{};
  normal[axis] = side;
  for (int corner = 0; corner < 4; ++corner) {
    Vec3 point = side > 0 ? cell.high : cell.low;
    point[u] = (corner == 1 || corner == 2 ? cell.high : cell.low)[u];
    point[v] = (corner >= 2 ? cell.high : cell.low)[v];
    mesh.positions.push_back(point);
    mesh.normals.push_back(to_floats(normal));
    mesh.uvs[0].push_back({static_cast<float>(point[u]), static_cast<float>(point[v])});
  }
  mesh.triangles.push_back({first, first + 1, first + 2});
  mesh.triangles.push_back({first, first + 2, first + 3});
}

}  // namespace

Mesh grid_solid(const Grid& grid, const std::function<bool(const Vec3&)>& filled, uint32_t material) {
  const Cell size{static_cast<int>(grid[0].size()) - 1, static_cast<int>(grid[1].size()) - 1,
                  static_cast<int>(grid[2].size()) - 1};
  const auto is_filled = [&](const Cell& cell) {
    for (int axis = 0; axis < 3; ++axis) {
      if (cell[axis] < 0 || cell[axis] >= size[axis]) return false;
    }
    return filled(cell_bounds(grid, cell).centre());
  };
  Mesh mesh;
  mesh.uvs.resize(1);
  for (int i = 0; i < size[0] * size[1] * size[2]; ++i) {
    const Cell cell{i % size[0], i / size[0] / size[2], i / size[0] % size[2]};
    for (int face = 0; face < 6 && is_filled(cell); ++face) {
      const int axis = face / 2, side = face % 2 * 2 - 1;
      Cell neighbour = cell;
      neighbour[axis] += side;
      if (!is_filled(neighbour)) add_face(mesh, cell_bounds(grid, cell), axis, side);
    }
  }
  mesh.submeshes = {{0, static_cast<uint32_t>(mesh.triangles.size()), material}};
  return mesh;
}

Mesh carved_box(const Bounds& outside, const std::vector<Bounds>& hollows, uint32_t material) {
  Grid grid;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double>& planes = grid[axis];
    planes = {outside.low[axis], outside.high[axis]};
    for (const Bounds& hollow : hollows) planes.insert(planes.end(), {hollow.low[axis], hollow.high[axis]});
    std::ranges::sort(planes);
    planes.erase(std::unique(planes.begin(), planes.end()), planes.end());
  }
  const auto filled = [&](const Vec3& point) {
    return std::ranges::none_of(hollows, [&](const Bounds& hollow) { return hollow.contains(point); });
  };
  return grid_solid(grid, filled, material);
}

void Pile::add_shell(uint32_t material, const Mesh& shell, const std::function<Vec3(const Vec3&)>& place) {
  for (const Triangle& triangle : shell.triangles) {
    std::array<Vec3, 3> corners{};
    for (int k = 0; k < 3; ++k) corners[k] = place(shell.positions[triangle[k]]);
    if (length(area_vector(corners[0], corners[1], corners[2])) > 0) faces_[material].push_back(corners);
  }
}

void Pile::add(uint32_t material, const Bounds& box, const std::function<Vec3(const Vec3&)>& place) {
  add_shell(material, carved_box(box), place);
}

void Pile::add_beam(uint32_t material, const Vec3& from, const Vec3& to, const Vec3& out, double half) {
  const Vec3 along = unit(to - from), side = cross(out, along);
  add(material, {{0, -half, -0.1}, {length(to - from), half, half - 0.03}},
      [&](const Vec3& p) { return from + along * p.x + side * p.y + out * p.z; });
}

Mesh Pile::mesh() const {
  Mesh mesh;
  for (const auto& [material, faces] : faces_) {
    mesh.submeshes.push_back(
        {static_cast<uint32_t>(mesh.triangles.size()), static_cast<uint32_t>(faces.size()), material});
    for (const auto& [a, b, c] : faces) {
      const auto first = static_cast<uint32_t>(mesh.positions.size());
      mesh.positions.insert(mesh.positions.end(), {a, b, c});
      mesh.normals.resize(first + 3, to_floats(unit(area_vector(a, b, c))));
      mesh.triangles.push_back({first, first + 1, first + 2});
    }
  }
  mesh.uvs.assign(1, std::vector<Float2>(mesh.positions.size()));
  return mesh;
}

}  // namespace rubble::test_models
