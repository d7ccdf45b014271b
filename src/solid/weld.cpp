#include "solid/weld.h"

#include <numeric>

#include "geometry/parallel.h"
#include "geometry/point_table.h"

namespace rubble {

Soup weld_exactly(const Mesh& mesh, Repairs& repairs) {
  Soup soup;
  soup.source = &mesh;
  std::vector<uint32_t> point_of(mesh.positions.size());
  const auto number_points = [&] {
    PointTable table;
    table.reset(mesh.positions.size());
    soup.points.reserve(mesh.positions.size());
    for (size_t i = 0; i < point_of.size(); ++i) point_of[i] = table.index_of(mesh.positions[i], soup.points);
  };
  const auto describe_faces = [&] {
    soup.size = bounds_of(mesh.positions).diagonal();
    soup.triangles = mesh.triangles;
    soup.faces.resize(mesh.triangles.size());
    for (const Submesh& submesh : mesh.submeshes) {
      for (uint32_t i = submesh.first; i < submesh.first + submesh.count; ++i) {
        soup.faces[i] = {mesh.triangles[i], i, submesh.material, 0, submesh.role, Shading::as_given};
      }
    }
  };
  side_by_side(number_points, describe_faces);
  for (Triangle& triangle : soup.triangles)
    triangle = {point_of[triangle[0]], point_of[triangle[1]], point_of[triangle[2]]};
  repairs.degenerate_faces += soup.remove_if([&](uint32_t i) { return is_collapsed(soup.triangles[i]); });
  return soup;
}

bool weld_seams(Soup& soup, const Halfedges& halfedges, Repairs& repairs) {
  // A point never moves far compared with its own edges, so fine detail does not collapse.
  constexpr double kShareOfEdge = 0.25;
  std::vector<double> reach(soup.points.size(), -1);
  for (const uint32_t halfedge : halfedges.open) {
    const double edge = length(soup.points[soup.start_of(halfedge)] - soup.points[soup.end_of(halfedge)]);
    for (const uint32_t point : {soup.start_of(halfedge), soup.end_of(halfedge)}) {
      reach[point] = std::min(reach[point] < 0 ? kSeamShare * soup.size : reach[point], kShareOfEdge * edge);
    }
  }
  std::vector<Bounds> boxes(soup.points.size());
  for (size_t point = 0; point < boxes.size(); ++point) {
    if (reach[point] >= 0) boxes[point].add(soup.points[point]);
  }
  const BoundsTree tree(boxes);

  std::vector<uint32_t> target(soup.points.size());
  std::iota(target.begin(), target.end(), 0U);
  uint32_t welded = 0;
  for (uint32_t point = 0; point < target.size(); ++point) {
    if (reach[point] < 0 || target[point] != point) continue;
    tree.for_each_overlap(boxes[point].grown(reach[point]), [&](uint32_t other) {
      if (other <= point || target[other] != other) return;
      if (length(soup.points[other] - soup.points[point]) > std::min(reach[point], reach[other])) return;
      target[other] = point;
      ++welded;
    });
  }
  if (welded == 0) return false;
  for (Triangle& triangle : soup.triangles) {
    for (uint32_t& point : triangle) point = target[point];
  }
  repairs.welded_vertices += welded;
  repairs.degenerate_faces += soup.remove_if([&](uint32_t i) { return is_collapsed(soup.triangles[i]); });
  return true;
}

bool drop_duplicates(Soup& soup, const Halfedges& halfedges, Repairs& repairs) {
  std::vector<bool> repeated(soup.count());
  std::vector<std::array<uint32_t, 3>> uses;
  for (const std::vector<uint32_t>& edge : halfedges.crowded) {
    uses.clear();
    for (const uint32_t halfedge : edge)
      uses.push_back({soup.start_of(halfedge), soup.apex_of(halfedge), halfedge / 3});
    std::sort(uses.begin(), uses.end());
    for (size_t i = 1; i < uses.size(); ++i) {
      if (uses[i][0] == uses[i - 1][0] && uses[i][1] == uses[i - 1][1]) repeated[uses[i][2]] = true;
    }
  }
  const uint32_t dropped = soup.remove_if([&](uint32_t i) { return repeated[i]; });
  repairs.duplicate_faces += dropped;
  return dropped > 0;
}

}  // namespace rubble
