#include <algorithm>

#include "generator/blocks.h"
#include "generator/models.h"

namespace rubble::test_models {
namespace {

constexpr double kCell = 3, kHalfCell = kCell / 2, kHalfWall = 0.125, kRoofRise = 2;

uint32_t add_timber(Scene& scene) { return add_material(scene, "Timber", {0.13F, 0.06F, 0.025F, 1}); }
uint32_t add_boards(Scene& scene) { return add_material(scene, "OakBoards", {0.42F, 0.24F, 0.1F, 1}); }

/// A box through a wall, which stands `proud` of both its faces.
Bounds through_wall(double left, double right, double bottom, double top, double proud = 0) {
  return {{left, bottom, -kHalfWall - proud}, {right, top, kHalfWall + proud}};
}

/// The post is on the grid's corner, so the end of the next wall sinks into it, whichever way that runs.
void add_post(Pile& pile, uint32_t stone) {
  constexpr int kBlocks = 6;
  for (int block = 0; block < kBlocks; ++block) {
    const double half = block % 2 == 0 ? 0.22 : 0.19;
    pile.add(stone, {{-kHalfCell - half, kCell * block / kBlocks, -half},
                     {-kHalfCell + half, kCell * (block + 1) / kBlocks, half}});
  }
}

/// A few bricks that stand out, clear of the `opening` and its dressings.
void add_proud_bricks(Pile& pile, uint32_t brick, const Bounds& opening) {
  const std::vector<std::array<double, 2>> places{{-1.15, 0.62}, {-1.02, 0.74}, {0.92, 0.98}, {1.05, 1.1},
                                                  {0.9, 1.22},   {-1.12, 1.94}, {0.98, 2.42}, {-0.3, 2.66},
                                                  {-0.43, 2.78}, {-0.2, 1.46},  {0.08, 1.46}, {-0.06, 1.58}};
  for (const auto& [x, y] : places)
    if (!opening.contains(Vec3{x, y, 0})) pile.add(brick, through_wall(x, x + 0.25, y, y + 0.09, 0.015));
}

/// Brickwork on a stone plinth, with a lintel and a timber frame if it has an `opening`.
Scene masonry(const std::string& name, const std::vector<Bounds>& openings) {
  Scene scene;
  const uint32_t brick = add_material(scene, "Brick", {0.42F, 0.13F, 0.07F, 1});
  const uint32_t dark_brick = add_material(scene, "DarkBrick", {0.29F, 0.08F, 0.05F, 1});
  const uint32_t stone = add_material(scene, "Sandstone", {0.58F, 0.5F, 0.37F, 1});
  constexpr double kFooting = 0.3, kFrame = 0.07;
  Pile pile;
  std::vector<Bounds> gaps_in_brick, gaps_in_plinth;
  for (const auto& [low, high] : openings) {
    gaps_in_brick.push_back(through_wall(low.x, high.x, std::max(low.y, kFooting), high.y));
    pile.add(stone, through_wall(low.x - 0.18, high.x + 0.18, high.y - 0.01, high.y + 0.22, 0.03));
    const bool has_sill = low.y > 0;
    if (has_sill)
      pile.add(stone, through_wall(low.x - 0.1, high.x + 0.1, low.y - 0.11, low.y + 0.01, 0.07));
    else
      gaps_in_plinth.push_back(through_wall(low.x, high.x, 0, kFooting, 0.04));
    const Bounds light =
        through_wall(low.x + kFrame, high.x - kFrame, has_sill ? low.y + kFrame : 0, high.y - kFrame, -0.07);
    pile.add_shell(add_timber(scene), carved_box(through_wall(low.x, high.x, low.y, high.y, -0.07), {light}));
  }
  pile.add_shell(brick, carved_box(through_wall(-kHalfCell, kHalfCell, kFooting, kCell), gaps_in_brick));
  pile.add_shell(stone, carved_box(through_wall(-kHalfCell, kHalfCell, 0, kFooting, 0.04), gaps_in_plinth));
  add_post(pile, stone);
  add_proud_bricks(pile, dark_brick, openings.empty() ? Bounds{} : openings[0]);
  add_part(scene, {name}, pile.mesh());
  return scene;
}

Scene kit_window() {
  Scene scene = masonry("Window", {through_wall(-0.6, 0.6, 0.95, 2.25)});
  const uint32_t glass = add_material(scene, "Glass", {0.3F, 0.5F, 0.62F, 0.55F}, 0.1);
  add_part(scene, {"Pane_B"}, carved_box({{-0.53, 1.02, -0.01}, {0.53, 2.18, 0.01}}, {}, glass));
  return scene;
}

Scene kit_door() {
  Scene scene = masonry("Doorway", {through_wall(-0.6, 0.6, 0, 2.25)});
  const uint32_t wood = add_material(scene, "PaintedWood", {0.04F, 0.16F, 0.13F, 1}, 0.6);
  Pile leaf;
  for (int plank = 0; plank < 4; ++plank) {
    const double left = -0.53 + plank * 0.2675;
    leaf.add(wood, {{left, 0.02, -0.025}, {left + 0.2575, 2.18, 0.025}});
  }
  for (const double height : {0.35, 1.7}) leaf.add(wood, {{-0.5, height, -0.05}, {0.5, height + 0.14, 0.05}});
  add_part(scene, {"Door_B"}, leaf.mesh());
  return scene;
}

Scene kit_floor() {
  Scene scene;
  const uint32_t timber = add_timber(scene), boards = add_boards(scene);
  Pile pile;
  for (const double x : {-1.41, -0.47, 0.47, 1.41})
    pile.add(timber, {{x - 0.09, 0, -kHalfCell}, {x + 0.09, 0.15, kHalfCell}});
  constexpr int kBoards = 8;
  for (int board = 0; board < kBoards; ++board) {
    const double near = -kHalfCell + kCell * board / kBoards;
    pile.add(boards, {{-kHalfCell, 0.15, near + 0.004}, {kHalfCell, 0.2, near + kCell / kBoards - 0.004}});
  }
  add_part(scene, {"Floor"}, pile.mesh());
  return scene;
}

Scene kit_stairs() {
  Scene scene;
  const uint32_t timber = add_timber(scene), boards = add_boards(scene);
  constexpr int kTreads = 13;
  constexpr double kFoot = 1.1, kGoing = (kFoot + kHalfCell) / kTreads, kString = 0.36;
  Pile pile;
  for (const double x : {-0.55, 0.47}) {
    pile.add(timber, {{x, 0, -kString}, {x + 0.08, kCell, 0}}, [](const Vec3& p) {
      return Vec3{p.x, p.y, p.z + kFoot + (kString - kFoot - kHalfCell - kGoing) * p.y / kCell};
    });
  }
  for (int tread = 1; tread <= kTreads; ++tread) {
    const double top = kCell * tread / kTreads, back = kFoot - kGoing * tread;
    pile.add(boards, {{-0.5, top - 0.06, back}, {0.5, top - 0.005, back + kGoing + 0.04}});
  }
  add_part(scene, {"Stairs"}, pile.mesh());
  return scene;
}

Scene kit_roof() {
  Scene scene;
  const uint32_t timber = add_timber(scene), plaster = add_material(scene, "Plaster", {0.78F, 0.7F, 0.54F, 1});
  const uint32_t slate = add_material(scene, "Slate", {0.07F, 0.09F, 0.13F, 1}, 0.6);
  constexpr int kCourses = 6, kSlates = 4;
  constexpr double kVerge = -kHalfCell - 0.4, kCourse = 0.63, kSlate = (kHalfCell - kVerge) / kSlates, kEave = 0.2;
  const Vec3 ridge{0, kEave + kRoofRise, 0};
  Pile pile;
  pile.add(plaster, {{-kHalfCell - 0.08, kEave, -kCell}, {-kHalfCell + 0.08, ridge.y, kCell}}, [&](const Vec3& p) {
    return Vec3{p.x, p.y, p.y == ridge.y ? 0 : p.z};
  });
  for (const double x : {-kHalfCell, 0.0, kHalfCell - 0.14}) {
    pile.add(timber, {{x - 0.13, 0, -kCell - 0.15}, {x + 0.13, kEave, kCell + 0.15}});
    pile.add(timber, {{x - 0.11, kEave, -0.09}, {x + 0.11, ridge.y, 0.09}});
  }
  for (const double side : {-1.0, 1.0}) {
    const Vec3 down = unit({0, -kRoofRise, side * kCell}), out = cross({-side, 0, 0}, down);
    // A box whose z runs down the slope from `start`, and whose far end is lifted. x is turned so as not to mirror.
    const auto add_on_slope = [&](uint32_t material, const Bounds& box, double start, double lift) {
      pile.add(material, box, [&](const Vec3& p) {
        const double x = side > 0 ? p.x : box.low.x + box.high.x - p.x;
        return ridge + Vec3{x, 0, 0} + down * (start + p.z) + out * (p.y + lift * p.z);
      });
    };
    pile.add(timber, {{-kHalfCell, 0, side * kCell - 0.14}, {kHalfCell, kEave + 0.04, side * kCell + 0.14}});
    for (const double x : {-kHalfCell, -0.75, 0.0, 0.75, kHalfCell - 0.14})
      add_on_slope(timber, {{x - 0.12, -0.08, 0}, {x + 0.12, 0.08, 3.75}}, 0, 0);
    for (int course = 0; course < kCourses; ++course) {
      for (int tile = 0; tile < kSlates + course % 2; ++tile) {
        const double left = kVerge + (tile - course % 2 / 2.0) * kSlate;
        const Bounds box{{std::max(left, kVerge), 0.05, 0},
                         {std::min(left + kSlate - 0.012, kHalfCell), 0.11, kCourse + 0.06}};
        add_on_slope(slate, box, course * kCourse, 0.07);  // Each course rides up on the next.
      }
    }
  }
  pile.add(slate, {{kVerge - 0.02, ridge.y + 0.02, -0.13}, {kHalfCell, ridge.y + 0.2, 0.13}});
  add_part(scene, {"Roof"}, pile.mesh());
  return scene;
}

}  // namespace

std::map<std::string, Scene> kit() {
  return {{"kit/wall.glb", masonry("Wall", {})}, {"kit/window.glb", kit_window()}, {"kit/door.glb", kit_door()},
          {"kit/floor.glb", kit_floor()},        {"kit/stairs.glb", kit_stairs()}, {"kit/roof.glb", kit_roof()}};
}

}  // namespace rubble::test_models
