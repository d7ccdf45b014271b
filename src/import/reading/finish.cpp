#include "import/reading/finish.h"

#include <algorithm>
#include <cmath>

#include "geometry/bounds.h"
#include "import/reading/attributes.h"
#include "import/reading/limits.h"
#include "import/reading/text.h"
#include "import/reading/vertices.h"

namespace rubble::import {
namespace {

/// A transform flattens when its determinant is under this share of its longest axis cubed.
constexpr double kSingularShare = 1e-15;

bool is_finite(const Vec3& v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

std::string name_of(const Part& part) { return "part " + in_quotes(part.lineage.back()); }

std::string list_skipped(const Skipped& skipped) {
  std::string list;
  for (const auto& [count, noun] : {std::pair{skipped.points, "point"},
                                    {skipped.lines, "line"},
                                    {skipped.curves, "curve"},
                                    {skipped.cameras, "camera"},
                                    {skipped.lights, "light"},
                                    {skipped.animations, "animation"}}) {
    if (count > 0) list += (list.empty() ? "" : ", ") + counted(count, noun);
  }
  return list;
}

void check_place(const Part& part, const Bounds& mesh_bounds) {
  const Mat3& axes = part.transform.linear;
  if (!is_finite(axes.x) || !is_finite(axes.y) || !is_finite(axes.z) || !is_finite(part.transform.translation)) {
    refuse(name_of(part) + " has a transform that is not finite (NaN or infinity)");
  }
  const Vec3 half = mesh_bounds.size() * 0.5;
  const double reach = length(part.transform * mesh_bounds.centre()) + length(axes.x) * half.x +
                       length(axes.y) * half.y + length(axes.z) * half.z;
  if (!(reach <= kFarthestMetres)) {
    refuse(name_of(part) + " reaches further from the origin than the limit of 1e12 m; the file may be damaged");
  }
}

/// Gives a part that is scaled flat a flat mesh of its own. False if not even a sheet is left.
bool make_invertible(Part& part, Scene& scene) {
  const Mat3 axes = part.transform.linear;
  const double longest = std::max({length(axes.x), length(axes.y), length(axes.z)});
  if (std::abs(determinant(axes)) > kSingularShare * longest * longest * longest) return true;
  const Mat3 areas = cofactors(axes);
  if (length(areas.x) + length(areas.y) + length(areas.z) <= kSingularShare * longest * longest) return false;
  Mesh flat = scene.meshes[part.mesh];
  for (Vec3& position : flat.positions) position = axes * position;
  flat.normals.clear();
  flat.tangents.clear();
  part.mesh = static_cast<uint32_t>(scene.meshes.size());
  part.transform.linear = {};
  scene.meshes.push_back(std::move(flat));
  return true;
}

void drop_collapsed_parts(Scene& scene, Diagnostics& diagnostics) {
  std::vector<Part> kept;
  std::vector<uint32_t> stand_in;  // A part's new index, or its nearest kept ancestor's.
  for (Part& part : scene.parts) {
    if (part.parent != kNone) part.parent = stand_in[part.parent];
    if (make_invertible(part, scene)) {
      stand_in.push_back(static_cast<uint32_t>(kept.size()));
      kept.push_back(std::move(part));
    } else {
      stand_in.push_back(part.parent);
      diagnostics.note("zero-scale", name_of(part) + " is scaled to nothing and was skipped");
    }
  }
  scene.parts = std::move(kept);
}

void mend_meshes(Scene& scene, Diagnostics& diagnostics) {
  std::vector<Bounds> bounds(scene.meshes.size());
  for (const Part& part : scene.parts) {
    Mesh& mesh = scene.meshes[part.mesh];
    if (bounds[part.mesh].empty()) {
      if (!std::ranges::all_of(mesh.positions, is_finite)) {
        refuse(name_of(part) + " has a vertex whose position is not finite (NaN or infinity)");
      }
      if (!mend_uvs_and_colours(mesh)) {
        diagnostics.warn("attribute-not-finite", name_of(part) + " has UVs or colours that are not finite; 0 was used");
      }
      mend_normals(mesh);
      drop_unused_vertices(mesh);
      mend_tangents(mesh);
      bounds[part.mesh] = bounds_of(mesh.positions);
    }
    check_place(part, bounds[part.mesh]);
  }
}

}  // namespace

Scene finish_scene(Reading& reading, const ImportOptions& options) {
  Scene& scene = reading.scene;
  const std::string skipped = list_skipped(reading.skipped);
  if (scene.parts.empty()) {
    // With no faces, the only warnings are of geometry that was lost.
    const std::vector<Message>& losses = reading.diagnostics.warnings;
    refuse("it has no faces to fracture" + (!losses.empty()   ? ": " + losses.front().text
                                            : skipped.empty() ? ""
                                                              : ", only " + skipped));
  }
  if (!skipped.empty()) reading.diagnostics.note("not-fractured", "skipped " + skipped);
  if (options.z_up && reading.states_up_axis) {
    reading.diagnostics.note("up-ignored",
                             "the file says which way is up, so --up does not apply to it; \"up\" in the model's own "
                             "settings, such as wall.glb.rubble.json beside wall.glb, overrules the file");
  }

  const bool turn = options.z_up.value_or(false) && !reading.states_up_axis;
  const Transform to_result{(turn ? kFromZUp : Mat3{}) * options.scale};
  for (Part& part : scene.parts) {
    part.transform = to_result * part.transform;
    for (std::string& name : part.lineage) name = as_utf8(name);
  }
  mend_meshes(scene, reading.diagnostics);
  drop_collapsed_parts(scene, reading.diagnostics);
  if (scene.parts.empty()) refuse("every part is scaled to nothing");
  return std::move(scene);
}

}  // namespace rubble::import
