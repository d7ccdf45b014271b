#include "generator/blocks.h"
#include "generator/models.h"
#include "geometry/floats.h"

namespace rubble::test_models {
namespace {

constexpr double kHalfLength = 3.5, kHalfWidth = 2.4, kPlinth = 0.9, kEaves = 3.3, kRidge = 5.1;

/// Piles shells into one mesh, as the artist of a kit does.
class Kit {
 public:
  /// The box between two corners, mapped by `place`, which does not mirror.
  template <class Place>
  void add(uint32_t material, const Bounds& box, const Place& place) {
    const Mesh block = carved_box(box);
    for (const Triangle& triangle : block.triangles) {
      std::array<Vec3, 3> corners{};
      for (int k = 0; k < 3; ++k) corners[k] = place(block.positions[triangle[k]]);
      if (length(area_vector(corners[0], corners[1], corners[2])) > 0) faces_[material].push_back(corners);
    }
  }
  void add(uint32_t material, const Bounds& box) {
    add(material, box, [](const Vec3& point) { return point; });
  }

  /// A square timber between two points of a wall that faces `out`.
  void add_beam(uint32_t material, const Vec3& from, const Vec3& to, const Vec3& out, double half = 0.1) {
    const Vec3 along = unit(to - from), side = cross(out, along);
    add(material, {{0, -half, -0.1}, {length(to - from), half, half - 0.03}},
        [&](const Vec3& p) { return from + along * p.x + side * p.y + out * p.z; });
  }

  Mesh mesh() const {
    Mesh mesh;
    for (const auto& [material, faces] : faces_) {
      mesh.submeshes.push_back(
          {static_cast<uint32_t>(mesh.triangles.size()), static_cast<uint32_t>(faces.size()), material});
      for (const auto& [a, b, c] : faces) {
        const auto first = static_cast<uint32_t>(mesh.positions.size());
        mesh.positions.insert(mesh.positions.end(), {a, b, c});
        mesh.normals.resize(first + 3, to_floats(unit(area_vector(a, b, c))));
        mesh.triangles.push_back({first, first + 1, first + 2});
      }
    }
    mesh.uvs.assign(1, std::vector<Float2>(mesh.positions.size()));
    return mesh;
  }

 private:
  std::map<uint32_t, std::vector<std::array<Vec3, 3>>> faces_;
};

struct Palette {
  uint32_t plaster, stone, timber, tile, glass;
};

void add_window(Kit& kit, const Palette& palette, const Vec3& middle, const Vec3& out) {
  const Vec3 up{0, 0.45, 0}, right = cross({0, 0.45, 0}, out);
  kit.add(palette.glass, {{-1, -1, -0.02}, {1, 1, 0.02}},
          [&](const Vec3& p) { return middle + right * p.x + up * p.y + out * p.z; });
  for (const double side : {-1.0, 1.0}) {
    kit.add_beam(palette.timber, middle + right * side - up, middle + right * side + up, out, 0.06);
    kit.add_beam(palette.timber, middle + up * side - right * 1.2, middle + up * side + right * 1.2, out, 0.07);
  }
}

/// The wall that faces `out`, `half` wide to each side, in `bays` between posts.
void frame_wall(Kit& kit, const Palette& palette, const Vec3& out, double half, double depth, int bays, bool has_door) {
  const Vec3 right = cross({0, 1, 0}, out);
  const auto at = [&](double along, double height) { return out * depth + right * along + Vec3{0, height, 0}; };
  kit.add_beam(palette.timber, at(-half, kEaves - 0.12), at(half, kEaves - 0.12), out, 0.11);
  const double bay = 2 * (half - 0.04) / bays;
  for (int i = 0; i <= bays; ++i) {
    const double post = 0.04 - half + i * bay, middle = post + bay / 2;
    kit.add_beam(palette.timber, at(post, kPlinth - 0.05), at(post, kEaves - 0.1), out);
    if (i == bays) break;
    if (has_door && 2 * i + 1 == bays) {
      for (const double plank : {-0.39, -0.13, 0.13, 0.39})
        kit.add_beam(palette.timber, at(middle + plank, 0.05) + out * 0.04, at(middle + plank, 2.1) + out * 0.04, out,
                     0.125);
    } else if (i == 0 || i + 1 == bays) {
      kit.add_beam(palette.timber, at(i == 0 ? post : post + bay, kPlinth),
                   at(i == 0 ? post + bay : post, kEaves - 0.2), out, 0.08);
    } else {
      add_window(kit, palette, at(middle, 2), out);
    }
  }
}

void tile_roof(Kit& kit, const Palette& palette, double side) {
  const Vec3 ridge{0, kRidge, 0}, down = unit({0, kEaves - kRidge, side * kHalfWidth}), along{-side, 0, 0};
  const Vec3 out = cross(along, down);
  constexpr int kCourses = 7, kTiles = 8;
  constexpr double kCourse = 0.48, kTile = 0.96;
  for (int course = 0; course < kCourses; ++course) {
    for (int tile = 0; tile < kTiles; ++tile) {
      const double start = (tile - kTiles / 2.0) * kTile + (course % 2 == 0 ? -0.04 : 0.04);
      // Each course rides up on the next.
      kit.add(palette.tile, {{start, 0, -0.06}, {start + kTile - 0.01, kCourse + 0.08, 0.05}}, [&](const Vec3& p) {
        return ridge + along * p.x + down * (course * kCourse + p.y) + out * (p.z + 0.15 * p.y);
      });
    }
  }
}

}  // namespace

Scene cottage() {
  Scene scene;
  const Palette palette{add_material(scene, "Plaster", {0.78F, 0.7F, 0.54F, 1}),
                        add_material(scene, "Stone", {0.24F, 0.24F, 0.25F, 1}),
                        add_material(scene, "Timber", {0.16F, 0.07F, 0.03F, 1}),
                        add_material(scene, "RoofTiles", {0.42F, 0.1F, 0.05F, 1}),
                        add_material(scene, "Glass", {0.1F, 0.24F, 0.34F, 1}, 0.1)};
  Kit kit;
  kit.add(palette.stone,
          {{-kHalfLength - 0.08, 0, -kHalfWidth - 0.08}, {kHalfLength + 0.08, kPlinth, kHalfWidth + 0.08}});
  kit.add(palette.plaster, {{-kHalfLength, kPlinth - 0.05, -kHalfWidth}, {kHalfLength, kEaves, kHalfWidth}});
  kit.add(palette.plaster, {{-kHalfLength, kEaves, -kHalfWidth}, {kHalfLength, kRidge, kHalfWidth}}, [](const Vec3& p) {
    return Vec3{p.x, p.y, p.y == kRidge ? 0 : p.z};
  });
  kit.add(palette.stone, {{1.7, 3.9, -1.2}, {2.4, 5.9, -0.5}});
  for (const double side : {-1.0, 1.0}) {
    frame_wall(kit, palette, {0, 0, side}, kHalfLength, kHalfWidth, 5, side > 0);
    frame_wall(kit, palette, {side, 0, 0}, kHalfWidth, kHalfLength, 3, false);
    kit.add_beam(palette.timber, {side * kHalfLength, kEaves - 0.1, 0}, {side * kHalfLength, kRidge - 0.1, 0},
                 {side, 0, 0});
    tile_roof(kit, palette, side);
  }
  kit.add_beam(palette.timber, {-kHalfLength - 0.4, kRidge + 0.04, 0}, {kHalfLength + 0.4, kRidge + 0.04, 0}, {0, 1, 0},
               0.12);
  add_part(scene, {"Cottage"}, kit.mesh());
  return scene;
}

}  // namespace rubble::test_models
