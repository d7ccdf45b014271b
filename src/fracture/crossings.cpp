#include "fracture/crossings.h"

#include "geometry/parallel.h"
#include "geometry/triangle_set.h"

namespace rubble {
namespace {

/// A square grid over the lines, with an empty border for all that lies outside it.
class LineGrid {
 public:
  using Place = std::array<uint16_t, 2>;

  explicit LineGrid(std::span<const Vec2> lines, size_t triangles)
      : side_(2 + static_cast<size_t>(std::sqrt(static_cast<double>(std::min(lines.size() * 32, 2 * triangles))))) {
    Bounds box;
    for (const Vec2& line : lines) box.add(Vec3{line.x, line.y, 0});
    low_ = {box.low.x, box.low.y};
    // The squares round a lone line are tiny, so that the border takes the triangles that pass it by.
    const auto density = [&](double size) { return size > 0 ? (side_ - 0.01) / size : 1e30; };
    density_ = {density(box.size().x), density(box.size().y)};
    squares_ = Buckets<uint32_t>((side_ + 3) * (side_ + 3), [&](const auto& put) {
      for (uint32_t i = 0; i < lines.size(); ++i) {
        const auto [column, row] = place_of(lines[i]);
        put(key(column, row), i);
      }
    });
    before_.resize(squares_.size());
    for (size_t row = 0; row < side_ + 2; ++row) {
      for (size_t column = 0; column < side_ + 3; ++column) {
        before_[key(column, row) + side_ + 3] =
            before_[key(column, row)] + squares_.run(key(0, row), key(column, row)).size();
      }
    }
  }

  Place place_of(Vec2 at) const {
    const auto step = [&](double value) { return static_cast<uint16_t>(std::clamp(value + 1, 0.0, side_ + 1.0)); };
    return {step((at.x - low_.x) * density_.x), step((at.y - low_.y) * density_.y)};
  }

  template <class Visit>
  void for_each_line_near(Place a, Place b, Place c, const Visit& visit) const {
    const size_t left = std::min(std::min<int>(a[0], b[0]), int{c[0]}),
                 right = std::max(std::max<int>(a[0], b[0]), int{c[0]}) + 1;
    const size_t top = std::min(std::min<int>(a[1], b[1]), int{c[1]}),
                 bottom = std::max(std::max<int>(a[1], b[1]), int{c[1]}) + 1;
    if (before_[key(right, bottom)] - before_[key(left, bottom)] == before_[key(right, top)] - before_[key(left, top)])
      return;
    for (size_t row = top; row < bottom; ++row) {
      for (const uint32_t line : squares_.run(key(left, row), key(right, row))) visit(line);
    }
  }

 private:
  size_t key(size_t column, size_t row) const { return row * (side_ + 3) + column; }

  size_t side_;
  Vec2 low_{}, density_{};
  Buckets<uint32_t> squares_;
  std::vector<uint32_t> before_;  ///< For each square, how many lines lie in both earlier rows and earlier columns.
};

}  // namespace

Buckets<Crossing> cross_lines(const Body& body, std::span<const Vec2> lines) {
  if (lines.empty()) return {};
  const LineGrid grid(lines, body.triangles.size());
  std::vector<LineGrid::Place> places(body.points.size());
  for_each_index(
      places.size(), [&](size_t i) { places[i] = grid.place_of(sight_line_of(body.points[i])); }, 8192);

  using Found = std::pair<uint32_t, Crossing>;
  const auto blocks = gather_blocks<Found>(body.triangles.size(), 4096, [&](size_t first, size_t end, auto& found) {
    for (auto t = static_cast<uint32_t>(first); t < end; ++t) {
      const Triangle& triangle = body.triangles[t];
      grid.for_each_line_near(places[triangle[0]], places[triangle[1]], places[triangle[2]], [&](uint32_t line) {
        const Corners corners = corners_of(triangle, body.points);
        const int sign = crossing_of(corners, lines[line]);
        if (sign != 0) found.push_back({line, {crossing_x(corners, lines[line]), t, sign}});
      });
    }
  });
  Buckets<Crossing> crossings(lines.size(), [&](const auto& put) {
    for (const auto& block : blocks) {
      for (const auto& [line, crossing] : block) put(line, crossing);
    }
  });
  for_each_index(
      lines.size(),
      [&](size_t line) {
        std::sort(crossings[line].begin(), crossings[line].end(), [](const Crossing& a, const Crossing& b) {
          return a.x != b.x ? a.x < b.x : a.triangle < b.triangle;
        });
      },
      1024);
  return crossings;
}

}  // namespace rubble
