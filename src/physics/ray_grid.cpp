#include "physics/ray_grid.h"

#include <utility>
#include <vector>

#include "geometry/bounds.h"
#include "geometry/oriented_box.h"

namespace rubble {
namespace {

/// The grid is turned to a slope of the golden ratio, so that no row runs along a wall's edge.
constexpr double kGridCosine = 0.8506508083520399, kGridSine = 0.5257311121191336;
/// Of the volume. Less shared space than this is two faces that touch.
constexpr double kLeastOverlapShare = 1e-7;

/// Where a ray passes through the surface.
struct Crossing {
  double depth;
  int32_t turn;  ///< The change in the winding number.
  uint32_t next;
};

/// The first column and row at or after a point.
struct Lines {
  int column, row;
};

/// Where a triangle lies on one row.
struct Run {
  double x, depth, width, rise;
  int row, from_column, to_column;
  int32_t turn;
};

/// Rays run along z, through the points with whole x and y.
struct RayGrid {
  Transform to_model, from_model;
  std::vector<Vec3> points;
  std::vector<Lines> lines;
  int side = 0;
  std::vector<uint32_t> first_crossing;
  std::vector<Run> runs;
  std::vector<Crossing> crossings;
  size_t run_count = 0, crossing_count = 0;  ///< Those lists only grow.
};

template <class Row>
Row* room_for(std::vector<Row>& rows, size_t used, size_t more) {
  if (used + more > rows.size()) rows.resize(2 * (used + more));
  return rows.data() + used;
}

int ceiling(double positive) {
  const int whole = static_cast<int>(positive);
  return whole + (whole < positive ? 1 : 0);
}

/// The first row or column at or after a coordinate, which may lie off the grid.
int line_from(const RayGrid& grid, double coordinate) {
  return ceiling(std::min(std::max(coordinate, 0.0), static_cast<double>(grid.side)));
}

void place_grid(RayGrid& grid, std::span<const Vec3> points, uint32_t rays) {
  const OrientedBox box = with_thickness(bounding_box(points, spread_axes(points)));
  const double across = std::sqrt(static_cast<double>(rays));
  const Vec3 u = box.axes.x * (2 * box.half_extents.x / across), v = box.axes.y * (2 * box.half_extents.y / across);
  const Mat3 steps{u * kGridCosine + v * kGridSine, v * kGridCosine - u * kGridSine, box.axes.z};
  const double middle = across * (kGridCosine + kGridSine) / 2 + 0.5;
  grid.to_model = {steps, box.centre - steps * Vec3{middle, middle, 0}};
  grid.side = ceiling(2 * middle) + 1;

  const Mat3 to_grid = transposed(cofactors(steps)) * (1 / determinant(steps));
  grid.from_model = {to_grid, -(to_grid * grid.to_model.translation)};
  grid.first_crossing.assign(static_cast<size_t>(grid.side) * grid.side, kNone);
  grid.crossing_count = 0;
}

/// Two triangles that share an edge work it out alike, from its lower end, so no ray slips between them.
void add_runs(RayGrid& grid, Triangle corners, int32_t turn) {
  const Vec3* points = grid.points.data();
  // Little here can be predicted, so only the loop branches.
  const auto order = [&](uint32_t& first, uint32_t& second) {
    const uint32_t swaps = 0 - static_cast<uint32_t>(points[first].y > points[second].y),
                   both = (first ^ second) & swaps;
    first ^= both;
    second ^= both;
    turn *= static_cast<int32_t>(swaps | 1);
  };
  order(corners[0], corners[1]);
  order(corners[1], corners[2]);
  order(corners[0], corners[1]);
  const Vec3* ends[] = {&points[corners[0]], &points[corners[1]], &points[corners[2]]};
  const int first_row = grid.lines[corners[0]].row, end_row = grid.lines[corners[2]].row;
  const int middle_row = grid.lines[corners[1]].row;

  Run* run = room_for(grid.runs, grid.run_count, end_row - first_row);
  for (int row = first_row; row < end_row; ++row) {
    const auto on_row = [&](const Vec3& p, const Vec3& q) { return lerp(p, q, (row - p.y) / (q.y - p.y)); };
    const int upper = row < middle_row ? 0 : 1;
    const Vec3 from = on_row(*ends[0], *ends[2]), to = on_row(*ends[upper], *ends[upper + 1]);
    const int from_column = line_from(grid, from.x), to_column = line_from(grid, to.x);
    *run = {from.x, from.z, to.x - from.x, to.z - from.z, row, from_column, to_column, turn};
    run += from_column != to_column ? 1 : 0;
  }
  grid.run_count = run - grid.runs.data();
}

void add_crossings(RayGrid& grid, const Run run) {
  const int first = std::min(run.from_column, run.to_column), end = std::max(run.from_column, run.to_column);
  const double slope = run.rise / run.width;
  const int32_t turn = run.turn * (1 - 2 * static_cast<int32_t>(run.from_column < run.to_column));
  Crossing* crossing = room_for(grid.crossings, grid.crossing_count, end - first);
  uint32_t* const latest = &grid.first_crossing[static_cast<size_t>(run.row) * grid.side];
  auto number = static_cast<uint32_t>(grid.crossing_count);
  for (int column = first; column < end; ++column)
    *crossing++ = {run.depth + (column - run.x) * slope, turn, std::exchange(latest[column], number++)};
  grid.crossing_count = number;
}

/// Each crossing changes the winding number by `turn`.
void add_surface(RayGrid& grid, std::span<const Vec3> points, std::span<const Triangle> triangles, int32_t turn) {
  grid.points.resize(points.size());
  grid.lines.resize(points.size());
  for (size_t i = 0; i < points.size(); ++i) {
    const Vec3 at = grid.points[i] = grid.from_model * points[i];
    grid.lines[i] = {line_from(grid, at.x), line_from(grid, at.y)};
  }
  constexpr size_t kBatch = 32;
  for (size_t first = 0; first < triangles.size(); first += kBatch) {
    std::array<Triangle, kBatch> crossed;
    size_t count = 0;
    for (const Triangle& triangle : triangles.subspan(first, std::min(kBatch, triangles.size() - first))) {
      const Lines &a = grid.lines[triangle[0]], &b = grid.lines[triangle[1]], &c = grid.lines[triangle[2]];
      crossed[count] = triangle;
      // Most triangles lie between two rows or two columns.
      count += std::min((a.row ^ b.row) | (a.row ^ c.row), (a.column ^ b.column) | (a.column ^ c.column)) != 0 ? 1 : 0;
    }
    grid.run_count = 0;
    for (const Triangle& triangle : std::span(crossed).first(count)) add_runs(grid, triangle, turn);
    for (const Run& run : std::span(grid.runs).first(grid.run_count)) add_crossings(grid, run);
  }
}

/// The columns of one row of rays, each given by the integrals of 1, z and z squared along it.
class RowSums {
 public:
  void add(double x, const Vec3& along) {
    plain_ += along;
    by_x_ += Vec3{along.x, along.x * x, along.y} * x;
  }

  Moments moments(double y) const {
    const double own_spread = plain_.x / 12;  // A column is one step wide.
    const Vec3 first{by_x_.x, y * plain_.x, plain_.y};
    return {plain_.x,
            first,
            {{by_x_.y + own_spread, y * first.x, by_x_.z},
             first * y + Vec3{0, own_spread, 0},
             {by_x_.z, y * first.z, plain_.z}}};
  }

 private:
  Vec3 plain_{};
  Vec3 by_x_{};  ///< The sums of x, x squared and x times z.
};

/// Crossings at one depth enclose nothing, so their order does not matter.
void gather_by_depth(const RayGrid& grid, uint32_t first, std::vector<Crossing>& along) {
  along.clear();
  for (uint32_t at = first; at != kNone; at = grid.crossings[at].next) along.push_back(grid.crossings[at]);
  constexpr size_t kFew = 8;
  if (along.size() > kFew) {
    std::ranges::sort(along, {}, &Crossing::depth);
    return;
  }
  for (size_t i = 1; i < along.size(); ++i) {
    for (size_t j = i; j > 0 && along[j].depth < along[j - 1].depth; --j) std::swap(along[j], along[j - 1]);
  }
}

Vec3 integrals_between(double a, double b) {
  return Vec3{1, (a + b) / 2, (a * a + a * b + b * b) * (1.0 / 3)} * (b - a);
}

void sample_row(const RayGrid& grid, int row, std::vector<Crossing>& along, RaySamples& samples) {
  RowSums solid, wound;
  for (int column = 0; column < grid.side; ++column) {
    const uint32_t first = grid.first_crossing[row * grid.side + column];
    if (first == kNone) continue;
    ++samples.hits;
    gather_by_depth(grid, first, along);
    Vec3 inside{}, counted{};
    int winding = 0;
    for (size_t i = 0; i + 1 < along.size(); ++i) {
      winding += along[i].turn;
      const Vec3 stretch = integrals_between(along[i].depth, along[i + 1].depth);
      inside += stretch * std::clamp(winding, 0, 1);
      counted += stretch * winding;
      samples.unsigned_volume += stretch.x * std::abs(winding);
    }
    solid.add(column, inside);
    wound.add(column, counted);
  }
  samples.solid = samples.solid + solid.moments(row);
  samples.wound = samples.wound + wound.moments(row);
}

Moments transformed(const Moments& moments, const Mat3& linear, const Vec3& shift) {
  const Vec3 first = linear * moments.first;
  const Mat3 second = linear * moments.second * transposed(linear) + outer(first, shift) + outer(shift, first) +
                      outer(shift, shift) * moments.volume;
  return Moments{moments.volume, first + shift * moments.volume, second} * determinant(linear);
}

}  // namespace

RaySamples sample_along_rays(std::span<const Vec3> points, std::span<const Triangle> triangles, const Vec3& origin,
                             uint32_t rays) {
  thread_local RayGrid grid;
  place_grid(grid, points, rays);
  add_surface(grid, points, triangles, 1);

  RaySamples samples;
  std::vector<Crossing> along;
  for (int row = 0; row < grid.side; ++row) sample_row(grid, row, along, samples);
  samples.crossings = grid.crossing_count;
  samples.met_overlap = samples.unsigned_volume > samples.solid.volume * (1 + kLeastOverlapShare);
  const Vec3 shift = grid.to_model.translation - origin;
  samples.solid = transformed(samples.solid, grid.to_model.linear, shift);
  samples.wound = transformed(samples.wound, grid.to_model.linear, shift);
  samples.unsigned_volume *= determinant(grid.to_model.linear);
  return samples;
}

double share_outside(const Shape& shape, std::span<const Shape* const> others, uint32_t rays) {
  constexpr int32_t kTurnOfOthers = 2;  // Tells their crossings from the shape's own.
  thread_local RayGrid grid;
  place_grid(grid, shape.points, rays);
  add_surface(grid, shape.points, shape.triangles, 1);
  const auto own_crossings = static_cast<uint32_t>(grid.crossing_count);
  for (const Shape* other : others) add_surface(grid, other->points, other->triangles, kTurnOfOthers);

  double inside = 0, alone = 0;
  std::vector<Crossing> along;
  for (const uint32_t first : grid.first_crossing) {
    uint32_t own = first;
    while (own != kNone && own >= own_crossings) own = grid.crossings[own].next;
    if (own == kNone) continue;
    gather_by_depth(grid, first, along);
    int winding = 0, winding_of_others = 0;
    for (size_t i = 0; i + 1 < along.size(); ++i) {
      (std::abs(along[i].turn) == kTurnOfOthers ? winding_of_others : winding) += along[i].turn;
      const double stretch = winding > 0 ? along[i + 1].depth - along[i].depth : 0;
      inside += stretch;
      alone += winding_of_others > 0 ? 0 : stretch;
    }
  }
  return inside > 0 ? alone / inside : 1;
}

}  // namespace rubble
