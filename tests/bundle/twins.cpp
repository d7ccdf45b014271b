#include "bundle/twins.h"

#include <algorithm>
#include <cstring>

#include "export/collider_shape.h"
#include "export/rows.h"
#include "export/validate/closure.h"
#include "geometry/bounds.h"

namespace rubble {
namespace {

bool near(double a, double b, double share) { return std::abs(a - b) <= share * std::abs(a); }

template <size_t N>
double distance(const float (&a)[N], const float (&b)[N]) {
  double most = 0;
  for (size_t i = 0; i < N; ++i) most = std::max<double>(most, std::abs(a[i] - b[i]));
  return most;
}

bool same_bytes(const rubble_table& a, const rubble_table& b) {
  return a.count == b.count && (a.count == 0 || std::memcmp(a.rows, b.rows, size_t{a.count} * a.stride) == 0);
}

Vec3 position_of(const rubble_bundle& bundle, uint32_t vertex) {
  return vec3_of(row<rubble_float3>(bundle.positions, vertex).v);
}

/// Rows of the vertex tables, for finding those at a place.
class VerticesByX {
 public:
  VerticesByX(const rubble_bundle& bundle, std::vector<uint32_t> vertices)
      : bundle_(bundle), sorted_(std::move(vertices)) {
    std::ranges::sort(sorted_, {},
                      [&](uint32_t vertex) { return std::pair(across(position_of(bundle, vertex)), vertex); });
    sorted_.erase(std::unique(sorted_.begin(), sorted_.end()), sorted_.end());
  }

  bool any_near(const Vec3& place, double reach, const auto& accept) const {
    const auto key = [&](uint32_t vertex) { return across(position_of(bundle_, vertex)); };
    auto at = std::ranges::lower_bound(sorted_, across(place) - reach, {}, key);
    for (; at != sorted_.end() && key(*at) <= across(place) + reach; ++at) {
      if (length(position_of(bundle_, *at) - place) <= reach && accept(*at)) return true;
    }
    return false;
  }

 private:
  static double across(const Vec3& place) { return dot(place, {0.48, 0.6, 0.64}); }

  const rubble_bundle& bundle_;
  std::vector<uint32_t> sorted_;
};

std::vector<uint32_t> corners_in(const rubble_bundle& bundle, const rubble_mesh& mesh, const rubble_range& range) {
  std::vector<uint32_t> corners;
  for (const rubble_triangle& triangle : triangles_of(bundle, mesh, range)) {
    for (const uint32_t corner : triangle.corners) corners.push_back(mesh.vertices.first + corner);
  }
  return corners;
}

class TwinCheck {
 public:
  TwinCheck(const rubble_bundle& plain, const rubble_bundle& packed)
      : a_(plain), b_(packed), size_(length(vec3_of(plain.model->bounds_max) - vec3_of(plain.model->bounds_min))) {
    step_ = std::min(size_ / 40000, 0.00025);
  }

  std::map<std::string, int> run() {
    expect(a_.model->layout_hash == b_.model->layout_hash && origin_of(a_) == origin_of(b_), "model");
    for (const auto table :
         {&rubble_bundle::strings, &rubble_bundle::tags, &rubble_bundle::ranges, &rubble_bundle::materials,
          &rubble_bundle::textures, &rubble_bundle::images, &rubble_bundle::image_bytes, &rubble_bundle::surfaces,
          &rubble_bundle::sounds, &rubble_bundle::chunk_bonds, &rubble_bundle::overlaps, &rubble_bundle::chunk_chips,
          &rubble_bundle::chip_links})
      expect(same_bytes(a_.*table, b_.*table), "exact table");
    expect(same_bytes(a_.sections[RUBBLE_SECTION_CHUNK_CLUSTERS], b_.sections[RUBBLE_SECTION_CHUNK_CLUSTERS]),
           "clusters");
    for (const auto table : {&rubble_bundle::parts, &rubble_bundle::chunks, &rubble_bundle::bonds,
                             &rubble_bundle::chips, &rubble_bundle::triangles, &rubble_bundle::colliders})
      expect((a_.*table).count == (b_.*table).count, "count");
    if (!losses_.empty()) return losses_;
    for (uint32_t part = 0; part < a_.parts.count; ++part) check_part(part);
    for (uint32_t chunk = 0; chunk < a_.chunks.count; ++chunk) check_chunk(chunk);
    for (uint32_t bond = 0; bond < a_.bonds.count; ++bond) check_bond(bond);
    for (uint32_t chip = 0; chip < a_.chips.count; ++chip) check_chip(chip);
    return losses_;
  }

 private:
  void expect(bool holds, const char* what) {
    if (!holds) ++losses_[what];
  }

  bool has_normal_map(uint32_t material) const {
    return std::strstr(rubble_text(&a_, row<rubble_material>(a_.materials, material).gltf), "normalTexture") != nullptr;
  }

  bool looks_alike(const rubble_mesh& mesh, uint32_t a, uint32_t b, double uv_slack, bool with_tangent) const {
    bool alike = distance(row<rubble_float3>(a_.normals, a).v, row<rubble_float3>(b_.normals, b).v) < 0.012;
    for (uint32_t set = 0; set < mesh.uv_sets; ++set)
      alike &= distance(row<rubble_float2>(a_.uvs[set], a).v, row<rubble_float2>(b_.uvs[set], b).v) < uv_slack;
    for (uint32_t set = 0; set < mesh.colour_sets; ++set)
      alike &= distance(row<rubble_float4>(a_.colours[set], a).v, row<rubble_float4>(b_.colours[set], b).v) < 0.004;
    return alike && (!with_tangent || mesh.has_tangents == 0 ||
                     distance(row<rubble_float4>(a_.tangents, a).v, row<rubble_float4>(b_.tangents, b).v) < 0.04);
  }

  void check_part(uint32_t index) {
    const auto &a = row<rubble_part>(a_.parts, index), &b = row<rubble_part>(b_.parts, index);
    expect(a.id == b.id && a.flags == b.flags && a.sound == b.sound && a.body.mass == b.body.mass, "part");
    check_colliders({a.collider, 1}, {b.collider, 1}, true);
    check_colliders(rubble_part_colliders(&a_, index), rubble_part_colliders(&b_, index), true);
    const auto &from = row<rubble_mesh>(a_.meshes, a.mesh), &to = row<rubble_mesh>(b_.meshes, b.mesh);
    const rubble_range all{0, from.triangles.count, 0};
    const std::vector<uint32_t> was = corners_in(a_, from, all), is = corners_in(b_, to, all);
    for (size_t first = 0; first < was.size(); first += 3) {
      bool found = false;
      for (size_t turn = 0; turn < 3 && !found; ++turn) {
        found = true;
        for (size_t k = 0; k < 3; ++k) {
          const uint32_t v = was[first + k], w = is[first + (k + turn) % 3];
          found &= length(position_of(a_, v) - position_of(b_, w)) <= step_ && looks_alike(from, v, w, 1e-4, true);
        }
      }
      expect(found, "intact triangle");
    }
  }

  void check_chunk(uint32_t index) {
    const auto &a = row<rubble_chunk>(a_.chunks, index), &b = row<rubble_chunk>(b_.chunks, index);
    expect(a.part == b.part && a.flags == b.flags && a.group == b.group && a.surface == b.surface &&
               a.sound == b.sound && a.health == b.health && a.body.mass == b.body.mass &&
               a.body.volume == b.body.volume && distance(a.body.centre, b.body.centre) == 0,
           "chunk");
    for (int i = 0; i < 3; ++i) expect(near(a.body.inertia[i], b.body.inertia[i], 0.001), "inertia");
    expect(distance(a.body.inertia_rotation, b.body.inertia_rotation) < 0.001, "inertia rotation");
    for (const auto hint : {&rubble_hints::margin, &rubble_hints::sleep_speed, &rubble_hints::sleep_spin,
                            &rubble_hints::linear_drag, &rubble_hints::angular_drag, &rubble_hints::lifetime})
      expect(b.hints.*hint <= a.hints.*hint && near(a.hints.*hint, b.hints.*hint, 0.004), "hint");
    check_colliders(a.colliders, b.colliders, true);
    check_colliders(standing_colliders_of(a_, index), standing_colliders_of(b_, index), false);
    const rubble_mesh &from = mesh_of(a_, index), &to = mesh_of(b_, index);
    for (const rubble_range& range : Rows<rubble_range>(a_.ranges, from.ranges)) {
      expect(covers_in(a_, from, range) == covers_in(b_, to, range), "covers");
      check_looks(from, to, range);
    }
    Bounds bounds;
    for (uint32_t i = 0; i < to.vertices.count; ++i) bounds.add(position_of(b_, to.vertices.first + i));
    expect(bounds.low == vec3_of(to.bounds_min) && bounds.high == vec3_of(to.bounds_max), "bounds");
    expect(count_open_edges(welded(b_, to)) == 0, "open chunk");
    expect(count_cracks(b_, index) <= count_cracks(a_, index), "crack");
  }

  static std::map<std::pair<uint32_t, uint32_t>, int> covers_in(const rubble_bundle& bundle, const rubble_mesh& mesh,
                                                                const rubble_range& range) {
    std::map<std::pair<uint32_t, uint32_t>, int> counts;
    for (uint32_t i = 0; i < range.count; ++i) {
      const uint32_t triangle = mesh.triangles.first + range.first + i;
      ++counts[{row<uint32_t>(bundle.triangle_neighbours, triangle),
                bundle.chips.count > 0 ? row<uint32_t>(bundle.triangle_chips, triangle) : RUBBLE_NONE}];
    }
    return counts;
  }

  /// A UV may be off by half a texel of 1024, or by what a little way over the surface changes it.
  void check_looks(const rubble_mesh& from, const rubble_mesh& to, const rubble_range& range) {
    const std::vector<uint32_t> was = corners_in(a_, from, range), is = corners_in(b_, to, range);
    double density = 0;
    for (size_t i = 0; i < was.size(); ++i) {
      const uint32_t v = was[i], w = was[i / 3 * 3 + (i + 1) % 3];
      const double span = std::max(step_, length(position_of(a_, v) - position_of(a_, w)));
      for (uint32_t set = 0; set < from.uv_sets; ++set)
        density = std::max(density,
                           distance(row<rubble_float2>(a_.uvs[set], v).v, row<rubble_float2>(a_.uvs[set], w).v) / span);
    }
    const bool is_interior = (row<rubble_material>(a_.materials, range.material).flags & RUBBLE_MATERIAL_INTERIOR) != 0;
    const double uv_slack = 0.0005 + density * (is_interior ? 0.001 * size_ : 4 * step_);
    const bool with_tangent = has_normal_map(range.material);
    const VerticesByX plain(a_, was);
    for (const uint32_t w : is) {
      const auto is_alike = [&](uint32_t v) { return looks_alike(from, v, w, uv_slack, with_tangent); };
      expect(plain.any_near(position_of(b_, w), step_, is_alike), is_interior ? "look inside" : "look outside");
    }
    // A face that was turned over, or filled in another way than its outline allows, would change this.
    double outlines = 0;
    const auto area_of = [&](const rubble_bundle& bundle, const std::vector<uint32_t>& corners) {
      Vec3 sum{};
      for (size_t i = 0; i < corners.size(); i += 3) {
        const Vec3 p = position_of(bundle, corners[i]), q = position_of(bundle, corners[i + 1]),
                   r = position_of(bundle, corners[i + 2]);
        sum += area_vector(p, q, r);
        outlines += length(q - p) + length(r - p);
      }
      return sum;
    };
    const Vec3 change = area_of(a_, was) - area_of(b_, is);
    expect(length(change) <= outlines * step_, "area");
  }

  static Shape welded(const rubble_bundle& bundle, const rubble_mesh& mesh) {
    std::map<Float3, uint32_t> points;
    Shape shape;
    for (const rubble_triangle& triangle : Rows<rubble_triangle>(bundle.triangles, mesh.triangles)) {
      Triangle& corners = shape.triangles.emplace_back();
      for (int k = 0; k < 3; ++k) {
        const Float3 place =
            std::to_array(row<rubble_float3>(bundle.positions, mesh.vertices.first + triangle.corners[k]).v);
        corners[k] = points.try_emplace(place, points.size()).first->second;
      }
    }
    return shape;
  }

  /// Corners of covered faces at which the covering chunk has no point, but for the rounding of floats.
  int count_cracks(const rubble_bundle& bundle, uint32_t chunk) {
    const rubble_mesh& mesh = mesh_of(bundle, chunk);
    const auto centre_of = [&](uint32_t of) { return vec3_of(row<rubble_chunk>(bundle.chunks, of).body.centre); };
    std::map<std::pair<uint32_t, Float3>, bool> met;
    for (uint32_t triangle = mesh.triangles.first; triangle < mesh.triangles.first + mesh.triangles.count; ++triangle) {
      const uint32_t other = row<uint32_t>(bundle.triangle_neighbours, triangle);
      if (other == RUBBLE_NONE || other == chunk) continue;
      const rubble_mesh& beyond = mesh_of(bundle, other);
      auto index = indices_.find(&beyond);
      if (index == indices_.end())
        index = indices_.try_emplace(&beyond, bundle, corners_in(bundle, beyond, {0, beyond.triangles.count, 0})).first;
      for (const uint32_t corner : row<rubble_triangle>(bundle.triangles, triangle).corners) {
        const auto& position = row<rubble_float3>(bundle.positions, mesh.vertices.first + corner).v;
        met[{other, std::to_array(position)}] = index->second.any_near(
            vec3_of(position) + centre_of(chunk) - centre_of(other), 6e-8 * size_, [](uint32_t) { return true; });
      }
    }
    return static_cast<int>(std::ranges::count_if(met, [](const auto& entry) { return !entry.second; }));
  }

  void check_colliders(rubble_span a, rubble_span b, bool stays_inside) {
    expect(a.count == b.count, "colliders");
    for (uint32_t i = 0; i < std::min(a.count, b.count); ++i) {
      const auto &from = row<rubble_collider>(a_.colliders, a.first + i),
                 &to = row<rubble_collider>(b_.colliders, b.first + i);
      const Shape was = collider_shape(a_, from), is = collider_shape(b_, to);
      const double reach = bounds_of(was.points).diagonal();
      double area = 0, outside = 0;
      for (const auto& [p, q, r] : was.triangles) {
        const Vec3 face = area_vector(was.points[p], was.points[q], was.points[r]);
        area += length(face);
        if (length(face) < 1e-4 * reach * reach) continue;
        for (const Vec3& point : is.points) outside = std::max(outside, dot(unit(face), point - was.points[p]));
      }
      const double moved = std::max(step_, 4e-6 * reach);
      expect(from.type == to.type && count_open_edges(is) == 0, "collider");
      expect(outside <= (stays_inside ? 1e-6 * reach : moved), stays_inside ? "debris grew" : "standing hull grew");
      expect(
          near(enclosed_volume(was), enclosed_volume(is), stays_inside ? 0.045 : area * moved / enclosed_volume(was)),
          "collider's volume");
    }
  }

  void check_bond(uint32_t index) {
    const auto &a = row<rubble_bond>(a_.bonds, index), &b = row<rubble_bond>(b_.bonds, index);
    expect(a.chunks[0] == b.chunks[0] && a.chunks[1] == b.chunks[1] && near(a.area, b.area, 0.001), "bond");
    expect(distance(a.centre, b.centre) <= step_ + 0.01 * std::sqrt(a.area), "bond's centre");
    expect(distance(a.normal, b.normal) < 0.003, "bond's normal");
  }

  void check_chip(uint32_t index) {
    const auto &a = row<rubble_chip>(a_.chips, index), &b = row<rubble_chip>(b_.chips, index);
    expect(a.chunk == b.chunk && a.links.first == b.links.first && a.links.count == b.links.count &&
               near(a.volume, b.volume, 2e-5) &&
               distance(a.centre, b.centre) < 0.002 * std::cbrt(a.volume) + 1e-6 * size_,
           "chip");
    const Bounds was = bounds_of(collider_shape(a_, row<rubble_collider>(a_.colliders, a.collider)).points);
    const Bounds is = bounds_of(collider_shape(b_, row<rubble_collider>(b_.colliders, b.collider)).points);
    expect(length(was.low - is.low) + length(was.high - is.high) < 2 * step_ + 0.01 * was.diagonal(),
           "chip's collider");
  }

  const rubble_bundle &a_, &b_;
  double size_, step_;  ///< The diagonal, and the most that a point may move.
  std::map<const rubble_mesh*, VerticesByX> indices_;
  std::map<std::string, int> losses_;
};

}  // namespace

std::map<std::string, int> losses(const rubble_bundle& plain, const rubble_bundle& packed) {
  return TwinCheck(plain, packed).run();
}

}  // namespace rubble
