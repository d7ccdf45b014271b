#include "export/validate/chip_faults.h"

#include <algorithm>
#include <set>

#include "export/chips.h"
#include "export/collider_shape.h"
#include "export/faces.h"
#include "export/validate/closure.h"
#include "export/validate/slack.h"
#include "geometry/bounds.h"

namespace rubble {
namespace {

/// The share of a chunk's volume by which the sum of its chips' may miss it: far above a float's rounding.
constexpr double kSumSlack = 1e-4;

bool is_linked(const rubble_bundle& bundle, uint32_t chip, uint32_t other) {
  for (const uint32_t link : Rows<uint32_t>(bundle.chip_links, row<rubble_chip>(bundle.chips, chip).links)) {
    if (link == other) return true;
  }
  return false;
}

/// Whether no plane holds all the points.
bool has_volume(const std::vector<Vec3>& points) {
  if (points.empty()) return false;
  const auto furthest = [&](const auto& distance) {
    return std::ranges::max(points, {}, [&](const Vec3& point) { return distance(point - points[0]); }) - points[0];
  };
  const Vec3 along = furthest([](const Vec3& way) { return length(way); });
  const Vec3 normal = cross(along, furthest([&](const Vec3& way) { return length(cross(along, way)); }));
  return dot(normal, furthest([&](const Vec3& way) { return std::abs(dot(normal, way)); })) != 0;
}

class ChipChecker {
 public:
  ChipChecker(const rubble_bundle& bundle, uint32_t chunk, const std::string& subject)
      : bundle_(bundle), chunk_(chunk), chips_(chips_of(bundle, chunk)), subject_(subject) {}

  std::vector<std::string> run() {
    check_hidden_faces();
    if (chips_.count == 0) return std::move(faults_);
    try {
      uint32_t chip = chips_.first;
      for (const Faces& faces : faces_of_chips(bundle_, chunk_)) check_shape(chip++, faces);
    } catch (const Error& error) {
      faults_.emplace_back(error.what());
    }
    double volume = 0;
    for (uint32_t chip = chips_.first; chip < chips_.first + chips_.count; ++chip) {
      check_links(chip);
      volume += row<rubble_chip>(bundle_.chips, chip).volume;
    }
    const double whole = row<rubble_chunk>(bundle_.chunks, chunk_).body.volume;
    expect(RUBBLE_NONE, std::abs(volume - whole) <= kSumSlack * whole,
           "has chips whose volumes do not add up to its own");
    return std::move(faults_);
  }

 private:
  /// Of a chip, or with RUBBLE_NONE of the chunk. Each fault is told once.
  void expect(uint32_t chip, bool holds, std::string_view otherwise) {
    if (holds || !told_.emplace(chip, otherwise).second) return;
    const std::string which = chip == RUBBLE_NONE ? "" : "chip " + std::to_string(chip) + " in ";
    faults_.push_back(which + subject_ + " " + std::string(otherwise));
  }

  void check_shape(uint32_t index, const Faces& faces) {
    const auto& chip = row<rubble_chip>(bundle_.chips, index);
    expect(index, chip.volume > 0, "has no volume");
    if (faces.runs.empty()) return expect(index, false, "has no triangles");
    const Shape shape = welded_shape(bundle_, faces);
    const size_t open_edges = count_open_edges(shape);
    expect(index, open_edges == 0, "is open: " + std::to_string(open_edges) + " edges have no opposite");
    expect(index, open_edges > 0 || enclosed_volume(shape) > 0, "is inside out or flat");

    const Bounds bounds = bounds_of(shape.points), reach = bounds.grown(kPlaceSlack * bounds.diagonal());
    const Vec3 size = reach.size();
    expect(index, reach.contains(vec3_of(chip.centre)), "has its centre outside its bounds");
    expect(index, chip.volume <= kSamplingSlack * size.x * size.y * size.z, "states more volume than its bounds hold");
    const std::vector<Vec3> corners =
        collider_shape(bundle_, row<rubble_collider>(bundle_.colliders, chip.collider)).points;
    expect(index, has_volume(corners), "has a flat collider");
    expect(index, bounds_of(corners).overlaps(reach), "has a collider that lies away from its mesh");
  }

  void check_links(uint32_t chip) {
    int64_t last = -1;
    for (const uint32_t other : Rows<uint32_t>(bundle_.chip_links, row<rubble_chip>(bundle_.chips, chip).links)) {
      expect(chip, other > std::exchange(last, other), "has links that are not in rising order");
      expect(chip, other != chip, "is linked to itself");
      if (!is_linked(bundle_, other, chip))
        expect(chip, false, "is linked to chip " + std::to_string(other) + ", which is not linked to it");
    }
  }

  /// A reader that knows no chips goes by the chunk across a face, so the two must agree.
  void check_hidden_faces() {
    const rubble_span triangles = mesh_of(bundle_, chunk_).triangles;
    for (uint32_t triangle = triangles.first; triangle < triangles.first + triangles.count; ++triangle) {
      const uint32_t across = chip_across(bundle_, triangle);
      if (across == RUBBLE_NONE) continue;
      const uint32_t own = chip_of_triangle(bundle_, chunk_, triangle);
      expect(own, row<uint32_t>(bundle_.triangle_neighbours, triangle) == row<rubble_chip>(bundle_.chips, across).chunk,
             "has a face that a chip hides, and that chip's chunk does not");
      expect(own, own == RUBBLE_NONE || own == across || is_linked(bundle_, own, across),
             "has a face that is hidden by a chip which it is not linked to");
    }
  }

  const rubble_bundle& bundle_;
  uint32_t chunk_;
  rubble_span chips_;
  const std::string& subject_;
  std::vector<std::string> faults_;
  std::set<std::pair<uint32_t, std::string>> told_;
};

}  // namespace

std::vector<std::string> find_chip_faults(const rubble_bundle& bundle, uint32_t chunk, const std::string& subject) {
  return ChipChecker(bundle, chunk, subject).run();
}

}  // namespace rubble
