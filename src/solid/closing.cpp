// An open shell is either a solid with faces left out, or a sheet. Nothing in the mesh says which, so we patch its
// holes on trial and keep the patches only if they enclose something and change little of what a player sees. Shells
// that fail alone are tried together (stitch.h). What is left is thickened, which always works and always keeps the
// look, but leaves it hollow.

#include "solid/closing.h"

#include "diagnostics/invariant.h"
#include "geometry/parallel.h"
#include "geometry/surface_samples.h"
#include "solid/exposure.h"
#include "solid/reshape.h"
#include "solid/stitch.h"
#include "solid/thicken.h"

namespace rubble {
namespace {

/// A shell whose patches are bare over this share of its own area is a sail or a canopy, not a solid with a hole.
/// The lid of a half sphere is 0.5 of it, and that of a billowing sail about 0.8.
constexpr double kSailShare = 0.6;
/// A shell on the ground is a mound if its base is under this share of its own area, and otherwise a tarpaulin.
/// A cone reaches it at a slope of 32 degrees, about that of a heap of sand.
constexpr double kMoundShare = 0.85;
/// So is one whose sides rise that steeply from its rim, however flat its top: a floor tile, or a pavement.
constexpr double kMoundCosine = kMoundShare;
/// A shell with this many holes, through which little but its own inside is seen, is a damaged solid, as scans are.
/// The share of those views that leave by a second hole is about 1 less the winding number inside.
constexpr size_t kManyHoles = 8;
constexpr double kMostSeenThrough = 0.3;
/// Sheets are taken for one solid only if what joins them is no more of an average view than the rim of a wall is.
constexpr double kMostSeenStitching = 0.3;
/// A shell that encloses a negative volume is taken for an inside-out solid only if its holes are smaller than this
/// share of its area. A cube that lacks one face has 0.2. A bowl or a niche, meant to be seen from within, has 0.5.
constexpr double kInsideOutShare = 0.35;
/// Patches may hide this share of what an average view shows of their shell: enough for the rim of a patch that peeps
/// out of a joint, and too little for a lid over a doorway.
constexpr double kHiddenShare = 0.025;
/// Patches may stand out through their own shell over this share of its area. It lets one of piercing_area's samples
/// fail on a patch as large as half the shell.
constexpr double kPiercingShare = 0.02;
/// A shell is worth the work of reshaping its patches if it is on average this share of its node's size thick. That is
/// three sheets: anything thinner comes out much the same when thickened.
constexpr double kBulkyShare = 0.006;
/// How far each side of a two-sided sheet moves by default, as a share of its node's size: a tenth of a pixel when the
/// node is a thousand wide, and still a thousand times the rounding of a float.
constexpr double kForwardShare = 1e-4;

std::vector<Triangle> triangles_of(std::span<const Patch> patches, bool reversed = false) {
  std::vector<Triangle> all;
  for (const Patch& patch : patches) {
    for (const auto& [a, b, c] : patch.triangles) all.push_back(reversed ? Triangle{a, c, b} : Triangle{a, b, c});
  }
  return all;
}

/// The area of the patches that stands out through their own shell, where the solid would be inside out.
double piercing_area(const Shell& shell, std::span<const Triangle> added, double added_area) {
  constexpr int kSamples = 32;
  // Most patches have the whole shell behind them. Up to this many tests, showing that is cheaper than a tree.
  constexpr size_t kMostPairs = 20'000;
  const auto has_all_behind = [&](const Triangle& triangle) {
    const Corners corners = corners_of(triangle, shell.points);
    const Vec3 normal = unit(area_vector(corners), {});
    return std::all_of(shell.points.begin(), shell.points.end(),
                       [&](const Vec3& p) { return dot(p - corners[0], normal) <= 1e-5 * shell.size; });
  };
  if (added.size() * shell.points.size() < kMostPairs && std::all_of(added.begin(), added.end(), has_all_behind))
    return 0;

  std::vector<Triangle> all = shell.triangles;
  all.insert(all.end(), added.begin(), added.end());
  TriangleSet solid(shell.points, all);
  solid.index();
  const double step = added_area / kSamples;
  double piercing = 0;
  Random random(0);
  sample_surface(shell.points, added, step, random, [&](const Vec3& point, const Vec3& normal) {
    if (solid.winding(point + normal * (1e-6 * shell.size)) < 0) piercing += step;
  });
  return piercing;
}

void add_patches(Shell& shell, std::span<const Patch> patches, std::span<const Loop> loops) {
  for (const Patch& patch : patches) {
    const Face face = patch_face_beside(shell.faces[loops[patch.loops[0]].beside[0]]);
    for (const Triangle& triangle : patch.triangles) shell.add(triangle, face);
  }
  RUBBLE_ASSERT(is_closed(shell.points, shell.triangles));
  shell.border.clear();
  shell.drop_unused_points();
  shell.measure();
}

bool has_steep_sides(const Shell& shell, std::span<const Loop> loops) {
  double steep = 0, all = 0;
  for (const Loop& loop : loops) {
    for (size_t i = 0; i < loop.points.size(); ++i) {
      const double edge =
          length(shell.points[loop.points[i]] - shell.points[loop.points[(i + 1) % loop.points.size()]]);
      all += edge;
      if (unit(area_vector(shell.corners(loop.beside[i])), {}).y < kMoundCosine) steep += edge;
    }
  }
  return steep > 0.75 * all;
}

/// Leaves the shell's triangles as they were if the patches do not suit it.
std::optional<Closing> try_patches(Shell& shell, std::span<const Loop> loops, const std::vector<Patch>& patches,
                                   const Surroundings& round) {
  // An average view of a convex shape shows a quarter of its area.
  const double own_area = shell.extent.area, may_hide = kHiddenShare * own_area / 4;
  std::vector<Triangle> all = triangles_of(patches);
  all.insert(all.end(), shell.triangles.begin(), shell.triangles.end());
  const Extent patched = extent_of(shell.points, all);
  const bool inside_out = patched.volume < 0;
  if (is_flat(patched, shell.size) || (inside_out && patched.area - own_area > kInsideOutShare * own_area))
    return std::nullopt;

  const double most_bare = kSailShare * own_area;
  const bool is_mound = patched.area - own_area < kMoundShare * own_area || has_steep_sides(shell, loops);
  if (patched.area - own_area > most_bare &&
      bare_area(shell.points, triangles_of(patches), is_mound, round) > most_bare)
    return std::nullopt;

  const auto take_if_sound = [&](std::span<const Patch> tried, const Exposure& exposure) -> std::optional<Closing> {
    if (exposure.hiding > may_hide) return std::nullopt;
    if (!inside_out && piercing_area(shell, triangles_of(tried), exposure.area) > kPiercingShare * own_area)
      return std::nullopt;
    add_patches(shell, tried, loops);
    if (inside_out) shell.flip_all();
    return Closing{static_cast<uint32_t>(tried.size()), exposure.seen, exposure.lid};
  };
  Exposure plain = measure_exposure(shell.points, triangles_of(patches, inside_out), round);
  if (patches.size() >= kManyHoles && plain.through < kMostSeenThrough * plain.seen) plain.hiding -= plain.through;
  // Well within the limit a patch is still worth sinking, since the shell may be one of many.
  if (plain.hiding > may_hide / 4 && patched.volume > kBulkyShare * shell.size * patched.area / 2) {
    std::vector<Patch> reshaped = patches;
    reshape_hiding_patches(shell, reshaped, loops, round);
    if (auto closing = take_if_sound(reshaped, measure_exposure(shell.points, triangles_of(reshaped), round)))
      return closing;
  }
  return take_if_sound(patches, plain);
}

std::optional<Closing> try_patching(Shell& shell, const Surroundings& round) {
  const std::vector<Loop> loops = find_loops(shell);
  const std::vector<Patch> patches = make_patches(shell, loops, Waist::inward);
  const std::optional<Closing> closing = try_patches(shell, loops, patches, round);
  if (closing || std::ranges::none_of(patches, &Patch::has_waists)) return closing;
  return try_patches(shell, loops, make_patches(shell, loops, Waist::narrowest), round);
}

/// Replaces each set of sheets that make a sound solid together by that solid and by empty shells.
void patch_together(std::span<Shell> shells, std::span<Closing> closings, const Surroundings& round) {
  std::vector<uint32_t> sheets;
  for (uint32_t i = 0; i < shells.size(); ++i) {
    if (!shells[i].border.empty()) sheets.push_back(i);
  }
  sheets = enclosing_sheets(shells, sheets);
  for (const uint32_t sheet : sheets) closings[sheet].encloses = true;
  std::vector<Stitched> groups = stitch_sheets(shells, sheets);
  for_each_index(groups.size(), [&](size_t i) {
    auto& [members, solid] = groups[i];
    const double own_area = solid.extent.area;
    const std::optional<Closing> closing = try_patching(solid, round);
    // Thickening fills what is thinner than two sheets.
    if (!closing || closing->seen_patch_area > kMostSeenStitching * own_area / 4 ||
        solid.extent.volume < kSheetShare * solid.size * solid.extent.area / 2)
      return;
    for (const uint32_t member : members) shells[member] = {};
    shells[members[0]] = std::move(solid);
    closings[members[0]] = *closing;
  });
}

/// A rope or a strap drawn as a ribbon would become a plank at the thickness that suits a sail.
double guess_thickness(const Shell& shell) {
  double outline = 0;
  for (const uint32_t halfedge : shell.border)
    outline += length(shell.points[shell.end_of(halfedge)] - shell.points[shell.start_of(halfedge)]);
  // Twice the area over the outline is a ribbon's width. The least share is well clear of what is_flat refuses.
  constexpr double kShareOfWidth = 0.1, kLeastShare = 2e-5;
  return std::clamp(kShareOfWidth * 2 * shell.extent.area / outline, kLeastShare * shell.size,
                    kSheetShare * shell.size);
}

void thicken_sheet(Shell& shell, std::optional<double> sheet_thickness, const Surroundings& round) {
  shell.drop_unused_points();
  // Faces that move change the look, so they do so only a little unless the thickness was asked for.
  const double thickness = sheet_thickness.value_or(guess_thickness(shell));
  thicken(shell, thickness, sheet_thickness ? thickness / 2 : std::min(thickness / 2, kForwardShare * shell.size),
          round.faces);
}

}  // namespace

std::vector<Closing> close_shells(std::vector<Shell>& shells, std::optional<double> sheet_thickness,
                                  const Surroundings& round) {
  std::vector<Closing> closings(shells.size());
  for_each_index(shells.size(), [&](size_t i) {
    if (needs_closing(shells[i])) closings[i] = try_patching(shells[i], round).value_or(Closing{});
  });
  patch_together(shells, closings, round);
  for_each_index(shells.size(), [&](size_t i) {
    if (closings[i].patches > 0 || shells[i].count() == 0 || !needs_closing(shells[i])) return;
    closings[i].sheet_area = shells[i].extent.area;
    thicken_sheet(shells[i], sheet_thickness, round);
  });
  std::erase_if(shells, [](const Shell& shell) { return shell.count() == 0; });
  RUBBLE_ASSERT(std::ranges::all_of(shells, [](const Shell& shell) { return shell.border.empty(); }));
  return closings;
}

}  // namespace rubble
