#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "export/chips.h"
#include "export/collider_shape.h"
#include "export/export.h"
#include "export/faces.h"
#include "export/images.h"
#include "export/json_text.h"
#include "export/rows.h"
#include "export/validate/chip_faults.h"
#include "export/validate/closure.h"
#include "export/validate/numbers.h"
#include "export/validate/slack.h"
#include "geometry/bounds.h"
#include "images/gpu_image.h"
#include "images/pixels.h"
#include "platform/paths.h"
#include "platform/reading.h"
#include "platform/shared_image.h"

namespace rubble {
namespace {

template <size_t N>
bool has_unit_length(const float (&values)[N]) {
  double sum = 0;
  for (const double value : values) sum += value * value;
  return std::abs(std::sqrt(sum) - 1) <= kUnitSlack;
}

Bounds stated_bounds(const rubble_mesh& mesh) { return {vec3_of(mesh.bounds_min), vec3_of(mesh.bounds_max)}; }

bool is_convex(const Shape& hull) {
  const double size = bounds_of(hull.points).diagonal();
  for (const auto& [a, b, c] : hull.triangles) {
    const Vec3 area = area_vector(hull.points[a], hull.points[b], hull.points[c]);
    // Rounding can turn a sliver of a face any way, so the volume that a point adds is judged too.
    const double slack = std::max(kPlaceSlack * size * length(area), 1e-5 * size * size * size);
    for (const Vec3& point : hull.points) {
      if (dot(area, point - hull.points[a]) > slack) return false;
    }
  }
  return true;
}

class FaultFinder {
 public:
  FaultFinder(const rubble_bundle& bundle, const std::optional<BundleFolder>& folder)
      : bundle_(bundle), folder_(folder) {}

  std::vector<std::string> run() {
    subject_ = "the bundle";
    expect(bundle_.chunks.count > 0, "has no chunks");
    for (uint32_t part = 0; part < bundle_.parts.count; ++part) check_part(part);
    for (uint32_t chunk = 0; chunk < bundle_.chunks.count; ++chunk) check_chunk(chunk);
    for (uint32_t bond = 0; bond < bundle_.bonds.count; ++bond) check_bond(bond);
    for (uint32_t material = 0; material < bundle_.materials.count; ++material) check_material(material);
    for (uint32_t image = 0; image < bundle_.images.count; ++image) check_image(image);
    const std::vector<std::vector<uint32_t>> clusters = chunks_by_cluster(bundle_);
    for (size_t cluster = 0; cluster < clusters.size(); ++cluster) {
      subject_ = "cluster " + std::to_string(cluster);
      expect(!clusters[cluster].empty(), "has no chunks");
    }
    return std::move(faults_);
  }

 private:
  void expect(bool holds, std::string_view otherwise) {
    if (!holds) faults_.push_back(subject_ + " " + std::string(otherwise));
  }

  void check_part(uint32_t index) {
    const auto& part = row<rubble_part>(bundle_.parts, index);
    subject_ = "part " + in_quotes(rubble_text(&bundle_, part.path));
    const auto [first, is_new] = part_with_id_.try_emplace(part.id, index);
    expect(is_new, "has the same id as part " + std::to_string(first->second));
    expect(part.chunks.count > 0, "has no chunks");
    for (const rubble_tag& tag : Rows<rubble_tag>(bundle_.tags, part.tags)) {
      expect(tag.letter >= 'A' && tag.letter <= 'Z', "has a tag that is not a capital letter");
    }
    check_mesh(row<rubble_mesh>(bundle_.meshes, part.mesh));
    expect(!has_hidden_face(row<rubble_mesh>(bundle_.meshes, part.mesh)), "has an intact face that a chunk hides");
    check_mass_properties(part.body);
    check_collider(row<rubble_collider>(bundle_.colliders, part.collider));
    const rubble_span hulls = rubble_part_colliders(&bundle_, index);
    if (hulls.first == part.collider && hulls.count == 1) return;
    for (const rubble_collider& hull : Rows<rubble_collider>(bundle_.colliders, hulls)) check_collider(hull);
  }

  void check_chunk(uint32_t index) {
    const auto& chunk = row<rubble_chunk>(bundle_.chunks, index);
    const auto& mesh = row<rubble_mesh>(bundle_.meshes, chunk.mesh);
    subject_ = "chunk " + std::to_string(index) + " of part " +
               in_quotes(name_of<rubble_part>(bundle_, bundle_.parts, chunk.part));
    check_mesh(mesh);
    check_mass_properties(chunk.body);
    expect(chunk.health >= 0, "has negative health");

    const Shape shape = welded_shape(bundle_, all_faces(bundle_, mesh));
    const size_t open_edges = count_open_edges(shape);
    expect(open_edges == 0, "is open: " + std::to_string(open_edges) + " edges have no opposite");
    expect(open_edges > 0 || enclosed_volume(shape) > 0, "is inside out or flat");

    const Bounds bounds = stated_bounds(mesh);
    const Bounds reach = bounds.grown(kPlaceSlack * bounds.diagonal());
    const Vec3 size = reach.size();
    expect(reach.contains(Vec3{0, 0, 0}), "has its centre of mass outside its bounds");
    expect(chunk.body.volume <= kSamplingSlack * size.x * size.y * size.z, "states more volume than its bounds hold");
    for (const rubble_collider& collider : Rows<rubble_collider>(bundle_.colliders, chunk.colliders)) {
      expect(collider.type != RUBBLE_COLLIDER_BOX || chunk.colliders.count == 1, "has a box among several colliders");
      expect(check_collider(collider).overlaps(reach), "has a collider that lies away from its mesh");
    }
    const rubble_span standing = standing_colliders_of(bundle_, index);
    if (standing.first != chunk.colliders.first || standing.count != chunk.colliders.count) {
      for (const rubble_collider& collider : Rows<rubble_collider>(bundle_.colliders, standing)) {
        expect(check_collider(collider).overlaps(reach), "has a standing collider that lies away from its mesh");
      }
    }
    if (open_edges == 0) {
      expect(count_exposed(shape, faces_hidden_by_itself(index)) == 0,
             "hides a face of its own that is not buried in it");
    }
    std::ranges::move(find_chip_faults(bundle_, index, subject_), std::back_inserter(faults_));
  }

  bool has_hidden_face(const rubble_mesh& mesh) const {
    for (uint32_t triangle = mesh.triangles.first; triangle < mesh.triangles.first + mesh.triangles.count; ++triangle) {
      if (row<uint32_t>(bundle_.triangle_neighbours, triangle) != RUBBLE_NONE ||
          chip_across(bundle_, triangle) != RUBBLE_NONE) {
        return true;
      }
    }
    return false;
  }

  /// They count from the first triangle of the chunk's mesh.
  std::vector<uint32_t> faces_hidden_by_itself(uint32_t chunk) const {
    const Rows<uint32_t> neighbours(bundle_.triangle_neighbours, mesh_of(bundle_, chunk).triangles);
    std::vector<uint32_t> hidden;
    for (uint32_t triangle = 0; triangle < neighbours.size(); ++triangle) {
      if (neighbours[triangle] == chunk) hidden.push_back(triangle);
    }
    return hidden;
  }

  void check_mesh(const rubble_mesh& mesh) {
    expect(mesh.triangles.count > 0, "has no triangles");
    const Bounds bounds = stated_bounds(mesh);
    bool inside = true, unit_normals = true;
    for (uint32_t vertex = mesh.vertices.first; vertex < mesh.vertices.first + mesh.vertices.count; ++vertex) {
      inside = inside && bounds.contains(vec3_of(row<rubble_float3>(bundle_.positions, vertex).v));
      unit_normals = unit_normals && has_unit_length(row<rubble_float3>(bundle_.normals, vertex).v);
    }
    expect(inside, "has vertices outside its stated bounds");
    expect(unit_normals, "has normals that are not of unit length");
  }

  void check_mass_properties(const rubble_body& body) {
    expect(body.volume > 0, "has no volume");
    expect(body.mass > 0, "has no mass");
    const auto [least, most] = std::minmax({body.inertia[0], body.inertia[1], body.inertia[2]});
    const double others = static_cast<double>(body.inertia[0]) + body.inertia[1] + body.inertia[2] - most;
    expect(least > 0 && most <= kSamplingSlack * others, "has an inertia that no solid can have");
    expect(has_unit_length(body.inertia_rotation), "has an inertia rotation that is not a unit quaternion");
  }

  /// Returns its bounds.
  Bounds check_collider(const rubble_collider& collider) {
    const Shape shape = collider_shape(bundle_, collider);
    if (collider.type == RUBBLE_COLLIDER_BOX) {
      expect(*std::min_element(collider.half_extents, collider.half_extents + 3) > 0, "has a flat box");
      expect(has_unit_length(collider.rotation), "has a box whose rotation is not a unit quaternion");
    } else if (count_open_edges(shape) > 0) {
      expect(false, "has an open hull");
    } else if (enclosed_volume(shape) > 0) {
      expect(is_convex(shape), "has a hull that is not convex");
    } else {
      expect(false, "has a hull that is inside out or flat");
    }
    return bounds_of(shape.points);
  }

  void check_bond(uint32_t index) {
    const auto& bond = row<rubble_bond>(bundle_.bonds, index);
    subject_ = "bond " + std::to_string(index);
    expect(bond.area > 0, "has no area");
    expect(has_unit_length(bond.normal), "has a normal that is not of unit length");
    expect(bonded_.emplace(bond.chunks[0], bond.chunks[1]).second, "joins the same chunks as an earlier one");
  }

  void check_material(uint32_t index) {
    try {
      material_json(bundle_, index);
    } catch (const Error& error) {
      faults_.emplace_back(error.what());
    }
  }

  void check_image(uint32_t index) {
    const auto& image = row<rubble_image>(bundle_.images, index);
    subject_ = "image " + std::to_string(index) + " " + in_quotes(rubble_text(&bundle_, image.name));
    if (image.bytes.count == 0) return check_linked_image(rubble_text(&bundle_, image.path));
    const std::vector<uint8_t> file = embedded_image(bundle_, image);
    if (const GpuFormat* format = gpu_format_of(rubble_text(&bundle_, image.mime_type)))
      return expect(gpu_format_of(file) == format && is_whole_gpu_image(file), "is not a whole DDS or KTX2 file");
    expect(image_size(file).has_value(), "is not a PNG or JPEG file");
  }

  void check_linked_image(const std::string& path) {
    expect(!path.empty(), "has neither bytes nor a path");
    if (!folder_ || !shared_image_hash(path_from_text(path))) return;
    const std::filesystem::path file = folder_->path / path_from_text(path);
    subject_ += " is shared, and " + in_quotes(path_text(file));
    if (!folder_->may_read(file)) return expect(false, kOutsideScope);
    if (!identity_of(file)) return expect(false, "is not there; copy it with the bundle, or bake again");
    expect(is_intact_shared_image(file), "has changed; bake again");
  }

  const rubble_bundle& bundle_;
  const std::optional<BundleFolder>& folder_;
  std::string subject_;
  std::vector<std::string> faults_;
  std::map<uint32_t, uint32_t> part_with_id_;
  std::set<std::pair<uint32_t, uint32_t>> bonded_;
};

}  // namespace

std::vector<std::string> find_faults(const rubble_bundle& bundle, const std::optional<BundleFolder>& bundle_folder) {
  // Nothing can be sorted or measured while a number is not finite.
  std::vector<std::string> faults = find_non_finite(bundle);
  return faults.empty() ? FaultFinder(bundle, bundle_folder).run() : faults;
}

}  // namespace rubble
