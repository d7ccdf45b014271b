#include "fracture/cells/voronoi.h"

#include <numeric>
#include <utility>
#include <voro++.hh>

#include "fracture/cells/site_tree.h"
#include "geometry/parallel.h"

namespace rubble {
namespace {

/// What all cells share. Voro++ has an absolute tolerance, so it works in a box of unit size about the origin.
struct Diagram {
  Diagram(std::span<const Vec3> given, const Mat3& map, const Bounds& body)
      : sites(given),
        metric(map),
        squared_metric(transposed(map) * map),
        box(body.grown(0.01 * body.diagonal())),
        centre(box.centre()),
        scale(box.diagonal()),
        mapped(map_sites()),
        tree(mapped) {}

  std::vector<Vec3> map_sites() const {
    std::vector<Vec3> result;
    result.reserve(sites.size());
    for (const Vec3& site : sites) result.push_back(metric * ((site - centre) / scale));
    return result;
  }
  Plane bisector(uint32_t own, uint32_t other) const {
    const Vec3 normal = unit(squared_metric * (sites[other] - sites[own]));
    return {normal, dot(normal, (sites[own] + sites[other]) * 0.5)};
  }

  std::span<const Vec3> sites;
  Mat3 metric, squared_metric;
  Bounds box;
  Vec3 centre;
  double scale;
  std::vector<Vec3> mapped;
  SiteTree tree;
};

class CellMaker {
 public:
  Cell make(const Diagram& diagram, uint32_t site) {
    diagram_ = &diagram;
    site_ = site;
    const Vec3 half = diagram.box.size() / (2 * diagram.scale);
    shape_.init(-half.x, half.x, -half.y, half.y, -half.z, half.z);
    empty_ = false;
    cut_by_nearest();
    cut_by_rest();
    return empty_ ? Cell{} : describe();
  }

 private:
  static constexpr uint32_t kWalls = 6;
  using Candidate = std::pair<double, uint32_t>;
  struct Ball {
    Vec3 centre;
    double radius_squared;
  };

  /// Voro++ stores twice the position.
  Vec3 corner(int index) const {
    return Vec3{shape_.pts[3 * index], shape_.pts[3 * index + 1], shape_.pts[3 * index + 2]} * 0.5;
  }

  bool cut(uint32_t other) {
    const Plane plane = diagram_->bisector(site_, other);
    double offset = -plane.distance(diagram_->centre) / diagram_->scale;
    for (;;) {
      // Voro++ can give up, by calling exit(), on a plane within 1e-11 of a corner. Keep well clear of that.
      constexpr double kClearance = 3e-10;
      double farthest = -1, nearest = 1;
      for (int i = 0; i < shape_.p; ++i) {
        const double height = dot(plane.normal, corner(i)) - offset;
        farthest = std::max(farthest, height);
        nearest = std::min(nearest, std::abs(height));
      }
      if (farthest <= 8 * kClearance) return false;
      if (nearest > kClearance) break;
      offset -= 2.5 * kClearance;
    }
    empty_ = !shape_.nplane(plane.normal.x, plane.normal.y, plane.normal.z, 2 * offset, static_cast<int>(other));
    return true;
  }

  /// Cutting nearest first wastes the fewest cuts.
  void cut_by_nearest() {
    constexpr size_t kNearest = 14;
    const Vec3 own = diagram_->mapped[site_];
    nearest_.assign(kNearest, {Bounds::kFar, kNone});
    diagram_->tree.search(
        own, [&](const Bounds& box) { return distance_squared(own, box) <= nearest_.back().first; },
        [&](uint32_t other) {
          const Candidate candidate{length_squared(diagram_->mapped[other] - own), other};
          if (other == site_ || !(candidate < nearest_.back())) return;
          size_t at = kNearest - 1;
          for (; at > 0 && candidate < nearest_[at - 1]; --at) nearest_[at] = nearest_[at - 1];
          nearest_[at] = candidate;
        });
    for (const auto& [distance, other] : nearest_) {
      if (other != kNone && !empty_) cut(other);
    }
  }

  /// Another site cuts the cell only if it is nearer to some corner than the cell's own site is.
  void cut_by_rest() {
    const Vec3 own = diagram_->mapped[site_];
    const auto find_balls = [&] {
      balls_.clear();
      reach_ = {};
      for (int i = 0; i < shape_.p && !empty_; ++i) {
        const Vec3 centre = diagram_->metric * corner(i);
        const double radius_squared = length_squared(centre - own);
        if (4 * radius_squared < nearest_.back().first) continue;
        balls_.push_back({centre, radius_squared});
        reach_.add(Bounds{centre, centre}.grown(std::sqrt(radius_squared)));
      }
    };
    find_balls();
    const auto in_a_ball = [&](const Bounds& box) {
      const auto meets = [&](const Ball& b) { return distance_squared(b.centre, box) < b.radius_squared; };
      return reach_.overlaps(box) && std::any_of(balls_.begin(), balls_.end(), meets);
    };
    diagram_->tree.search(own, in_a_ball, [&](uint32_t other) {
      const Vec3& at = diagram_->mapped[other];
      if (!reach_.contains(at) || Candidate{length_squared(at - own), other} <= nearest_.back()) return;
      const auto holds = [&](const Ball& b) { return length_squared(b.centre - at) < b.radius_squared; };
      if (std::any_of(balls_.begin(), balls_.end(), holds) && cut(other)) find_balls();
    });
  }

  /// Walls have the numbers -1 to -6, which puts them last.
  uint32_t& place_of(uint32_t face) { return places_[face + kWalls]; }

  void list_faces() {
    for (const uint32_t face : faces_) place_of(face) = kNone;
    places_.resize(std::max(places_.size(), diagram_->sites.size() + kWalls), kNone);
    faces_.resize(std::accumulate(shape_.nu, shape_.nu + shape_.p, 0));
    uint32_t count = 0;
    // Whether a face is new cannot be predicted, so this has no branch.
    for (int i = 0; i < shape_.p; ++i) {
      for (int j = 0; j < shape_.nu[i]; ++j) {
        const uint32_t face = faces_[count] = static_cast<uint32_t>(shape_.ne[i][j]);
        count += static_cast<uint32_t>(std::exchange(place_of(face), 0) == kNone);
      }
    }
    faces_.resize(count);
    std::sort(faces_.begin(), faces_.end());
    for (uint32_t place = 0; place < count; ++place) place_of(faces_[place]) = place;
  }

  Cell describe() {
    list_faces();
    Cell cell;
    cell.planes.reserve(faces_.size());
    cell.neighbours.reserve(faces_.size());
    for (const uint32_t face : faces_) {
      const int wall = -1 - static_cast<int>(face);
      if (wall < 0) {
        cell.planes.push_back(diagram_->bisector(site_, face));
        cell.neighbours.push_back(face);
        continue;
      }
      Vec3 normal{};
      normal[wall / 2] = wall % 2 == 0 ? -1 : 1;
      cell.planes.push_back({normal, dot(normal, wall % 2 == 0 ? diagram_->box.low : diagram_->box.high)});
    }
    add_corners_and_edges(cell);
    return cell;
  }

  void add_corners_and_edges(Cell& cell) {
    cell.corners.reserve(shape_.p);
    cell.edges.reserve(3 * shape_.p / 2);
    number_.assign(shape_.p, kNone);
    queue_.assign(1, 0);
    number_[0] = 0;
    for (uint32_t from = 0; from < queue_.size(); ++from) {
      const int i = queue_[from];
      cell.corners.push_back(diagram_->centre + corner(i) * diagram_->scale);
      for (int j = 0; j < shape_.nu[i]; ++j) {
        const int k = shape_.ed[i][j];
        if (number_[k] == kNone) {
          number_[k] = static_cast<uint32_t>(queue_.size());
          queue_.push_back(k);
        }
        if (number_[k] < from) continue;
        const int back = shape_.ed[i][shape_.nu[i] + j];
        cell.edges.push_back({from, number_[k], place_of(shape_.ne[k][back]), place_of(shape_.ne[i][j])});
      }
    }
  }

  const Diagram* diagram_ = nullptr;
  uint32_t site_ = 0;
  bool empty_ = false;
  voro::voronoicell_neighbor shape_;
  std::vector<Candidate> nearest_;
  std::vector<Ball> balls_;
  Bounds reach_;  ///< Of the balls.
  std::vector<uint32_t> faces_, number_;
  std::vector<uint32_t> places_;  ///< In `faces_`, and kNone for all that it lacks.
  std::vector<int> queue_;
};

}  // namespace

std::vector<Cell> voronoi_cells(std::span<const Vec3> sites, const Mat3& metric, const Bounds& body) {
  const Diagram diagram(sites, metric, body);
  std::vector<Cell> cells(sites.size());
  for_each_range(cells.size(), 8, [&](size_t first, size_t end) {
    thread_local CellMaker maker;
    for (size_t site = first; site < end; ++site) cells[site] = maker.make(diagram, site);
  });
  return cells;
}

Cell convex_cell(const Vec3& inside, std::span<const Plane> planes, const Bounds& body) {
  // Each plane lies halfway between the point and its mirror image.
  std::vector<Vec3> sites;
  sites.reserve(planes.size() + 1);
  for (const Plane& plane : planes) sites.push_back(inside - plane.normal * (2 * plane.distance(inside)));
  sites.push_back(inside);
  Cell cell = CellMaker().make(Diagram(sites, {}, body), planes.size());
  for (size_t face = 0; face < cell.neighbours.size(); ++face) cell.planes[face] = planes[cell.neighbours[face]];
  return cell;
}

}  // namespace rubble
