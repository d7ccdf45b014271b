#include "generator/blocks.h"
#include "generator/models.h"

namespace rubble::test_models {
namespace {

constexpr double kHalfLength = 3.5, kHalfWidth = 2.4, kPlinth = 0.9, kEaves = 3.3, kRidge = 5.1;

struct Palette {
  uint32_t plaster, stone, timber, tile, glass;
};

void add_window(Pile& pile, const Palette& palette, const Vec3& middle, const Vec3& out) {
  const Vec3 up{0, 0.45, 0}, right = cross({0, 0.45, 0}, out);
  pile.add(palette.glass, {{-1, -1, -0.02}, {1, 1, 0.02}},
           [&](const Vec3& p) { return middle + right * p.x + up * p.y + out * p.z; });
  for (const double side : {-1.0, 1.0}) {
    pile.add_beam(palette.timber, middle + right * side - up, middle + right * side + up, out, 0.06);
    pile.add_beam(palette.timber, middle + up * side - right * 1.2, middle + up * side + right * 1.2, out, 0.07);
  }
}

/// The wall that faces `out`, `half` wide to each side, in `bays` between posts.
void frame_wall(Pile& pile, const Palette& palette, const Vec3& out, double half, double depth, int bays,
                bool has_door) {
  const Vec3 right = cross({0, 1, 0}, out);
  const auto at = [&](double along, double height) { return out * depth + right * along + Vec3{0, height, 0}; };
  pile.add_beam(palette.timber, at(-half, kEaves - 0.12), at(half, kEaves - 0.12), out, 0.11);
  const double bay = 2 * (half - 0.04) / bays;
  for (int i = 0; i <= bays; ++i) {
    const double post = 0.04 - half + i * bay, middle = post + bay / 2;
    pile.add_beam(palette.timber, at(post, kPlinth - 0.05), at(post, kEaves - 0.1), out);
    if (i == bays) break;
    if (has_door && 2 * i + 1 == bays) {
      for (const double plank : {-0.39, -0.13, 0.13, 0.39})
        pile.add_beam(palette.timber, at(middle + plank, 0.05) + out * 0.04, at(middle + plank, 2.1) + out * 0.04, out,
                      0.125);
    } else if (i == 0 || i + 1 == bays) {
      pile.add_beam(palette.timber, at(i == 0 ? post : post + bay, kPlinth),
                    at(i == 0 ? post + bay : post, kEaves - 0.2), out, 0.08);
    } else {
      add_window(pile, palette, at(middle, 2), out);
    }
  }
}

void tile_roof(Pile& pile, const Palette& palette, double side) {
  const Vec3 ridge{0, kRidge, 0}, down = unit({0, kEaves - kRidge, side * kHalfWidth}), along{-side, 0, 0};
  const Vec3 out = cross(along, down);
  constexpr int kCourses = 7, kTiles = 8;
  constexpr double kCourse = 0.48, kTile = 0.96;
  for (int course = 0; course < kCourses; ++course) {
    for (int tile = 0; tile < kTiles; ++tile) {
      const double start = (tile - kTiles / 2.0) * kTile + (course % 2 == 0 ? -0.04 : 0.04);
      // Each course rides up on the next.
      pile.add(palette.tile, {{start, 0, -0.06}, {start + kTile - 0.01, kCourse + 0.08, 0.05}}, [&](const Vec3& p) {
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
  Pile pile;
  pile.add(palette.stone,
           {{-kHalfLength - 0.08, 0, -kHalfWidth - 0.08}, {kHalfLength + 0.08, kPlinth, kHalfWidth + 0.08}});
  pile.add(palette.plaster, {{-kHalfLength, kPlinth - 0.05, -kHalfWidth}, {kHalfLength, kEaves, kHalfWidth}});
  pile.add(palette.plaster, {{-kHalfLength, kEaves, -kHalfWidth}, {kHalfLength, kRidge, kHalfWidth}},
           [](const Vec3& p) {
             return Vec3{p.x, p.y, p.y == kRidge ? 0 : p.z};
           });
  pile.add(palette.stone, {{1.7, 3.9, -1.2}, {2.4, 5.9, -0.5}});
  for (const double side : {-1.0, 1.0}) {
    frame_wall(pile, palette, {0, 0, side}, kHalfLength, kHalfWidth, 5, side > 0);
    frame_wall(pile, palette, {side, 0, 0}, kHalfWidth, kHalfLength, 3, false);
    pile.add_beam(palette.timber, {side * kHalfLength, kEaves - 0.1, 0}, {side * kHalfLength, kRidge - 0.1, 0},
                  {side, 0, 0});
    tile_roof(pile, palette, side);
  }
  pile.add_beam(palette.timber, {-kHalfLength - 0.4, kRidge + 0.04, 0}, {kHalfLength + 0.4, kRidge + 0.04, 0},
                {0, 1, 0}, 0.12);
  add_part(scene, {"Cottage"}, pile.mesh());
  return scene;
}

}  // namespace rubble::test_models
