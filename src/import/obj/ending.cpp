// OBJ has no end marker. What a cut leaves is vertices that wait for their faces, and a hole where those would be.
#include "import/obj/ending.h"

#include <algorithm>

#include "import/reading/vertices.h"

namespace rubble::import {
namespace {

/// A few stray vertices are common in whole files.
constexpr double kSuspiciousUnusedShare = 0.1;

/// A person may leave out the last line break, and an exporter does not.
constexpr size_t kMostTypedFaces = 100;

/// The largest share of one of the file's lists that nothing uses.
double unused_share(const ObjFile& file) {
  double share = 0;
  for (const auto& [field, rows] : {std::pair{&ObjCorner::position, file.positions.size()},
                                    {&ObjCorner::uv, file.uvs.size()},
                                    {&ObjCorner::normal, file.normals.size()}}) {
    if (file.corners.back().*field == kNone) continue;
    std::vector<uint8_t> used(rows);
    for (const ObjCorner& corner : file.corners) {
      if (corner.*field != kNone) used[corner.*field] = 1;
    }
    if (field == &ObjCorner::position) {
      for (const uint32_t position : file.loose_positions) used[position] = 1;
    }
    share = std::max(share, static_cast<double>(std::ranges::count(used, 0)) / static_cast<double>(rows));
  }
  return share;
}

/// Whether the faces stop partway across a surface: the last one lies on a hole, and many points wait beside it.
bool stops_partway(const ObjFile& file) {
  constexpr size_t kFewestWaiting = 3;
  constexpr double kNearInEdges = 3;
  std::vector<uint8_t> used(file.positions.size());
  for (const ObjCorner& corner : file.corners) used[corner.position] = 1;
  for (const uint32_t position : file.loose_positions) used[position] = 1;
  const auto are_many = [&](size_t count) {
    return count >= kFewestWaiting && count > kSuspiciousUnusedShare * static_cast<double>(used.size() - file.last_run);
  };
  if (!are_many(std::count(used.begin() + file.last_run, used.end(), 0))) return false;

  const std::span<const ObjCorner> last = file.corners_of(file.faces.back());
  const Vec3 start = file.positions[last.front().position];
  double edge = 0;
  for (const ObjCorner& corner : last) edge = std::max(edge, length(file.positions[corner.position] - start));
  // A stray copy of a point that is in use waits for nothing.
  const std::vector<uint32_t> point_of = identical_positions(file.positions);
  std::vector<uint8_t> point_used(point_of.size());
  for (size_t position = 0; position < used.size(); ++position) point_used[point_of[position]] |= used[position];
  size_t waiting = 0;
  bool is_near = false;
  for (size_t position = file.last_run; position < used.size(); ++position) {
    if (point_used[point_of[position]] != 0) continue;
    ++waiting;
    is_near = is_near || length(file.positions[position] - start) <= kNearInEdges * edge;
  }
  if (!are_many(waiting) || !is_near) return false;

  std::vector<uint8_t> on_hole(point_of.size());
  for (const uint64_t ends : open_edges(file, file.faces, point_of)) on_hole[ends >> 32] = on_hole[ends & kNone] = 1;
  return std::ranges::any_of(last, [&](const ObjCorner& corner) { return on_hole[point_of[corner.position]] != 0; });
}

}  // namespace

void check_obj_ending(const ObjFile& file, Diagnostics& diagnostics) {
  const auto is_cut = [&](const std::string& sign) { diagnostics.warn("cut-short", "the file is cut short: " + sign); };
  const auto may_be_cut = [&](const std::string& sign) {
    diagnostics.warn("maybe-cut-short", "the file may be cut short: " + sign);
  };
  if (!file.broken_end.empty()) return is_cut(file.broken_end);
  if (file.faces.empty()) {
    if (file.ends_in_mid_line && file.ending != ObjEnding::element) may_be_cut("it stops in mid-line");
    return;
  }
  const double unused = unused_share(file);
  const auto has_holes = [&] { return !open_edges(file, file.faces, identical_positions(file.positions)).empty(); };
  const bool waiting = unused > 0 && file.ending == ObjEnding::vertex;
  if (file.ends_in_mid_line && unused > 0 && (waiting || has_holes())) {
    is_cut("it stops in mid-line, and has vertices that no face uses. If it is whole, end it with a line break");
  } else if (waiting && file.announces_faces) {
    is_cut("it ends where the faces of its last vertices should begin");
  } else if (waiting) {
    may_be_cut("it ends with vertices that no face uses");
  } else if (unused > 0 && stops_partway(file)) {
    is_cut("its faces stop partway across a surface, and leave many vertices unused");
  } else if (file.ends_in_mid_line && file.ending == ObjEnding::name) {
    may_be_cut("it stops in mid-line, at a name that no face follows");
  } else if (file.ends_in_mid_line && file.faces.size() > kMostTypedFaces && has_holes()) {
    may_be_cut("it stops in mid-line, and has holes");
  } else if (unused > kSuspiciousUnusedShare && has_holes()) {
    may_be_cut("it has holes, and many vertices that no face uses");
  }
}

}  // namespace rubble::import
