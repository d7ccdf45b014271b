#include "generator/models.h"

#include <nlohmann/json.hpp>

#include "generator/blocks.h"

namespace rubble::test_models {
namespace {

uint32_t add_brick(Scene& scene) { return add_material(scene, "Brick", {0.45F, 0.13F, 0.07F, 1}); }
uint32_t add_concrete(Scene& scene) { return add_material(scene, "Concrete", {0.45F, 0.44F, 0.41F, 1}); }
uint32_t add_glass(Scene& scene) { return add_material(scene, "Glass", {0.45F, 0.7F, 0.8F, 0.5F}, 0.1); }
uint32_t add_wood(Scene& scene) { return add_material(scene, "Wood", {0.4F, 0.22F, 0.08F, 1}); }

}  // namespace

void add_part(Scene& scene, std::vector<std::string> lineage, Mesh mesh, const Vec3& place) {
  scene.parts.push_back({std::move(lineage), kNone, static_cast<uint32_t>(scene.meshes.size()), {{}, place}});
  scene.meshes.push_back(std::move(mesh));
}

uint32_t add_material(Scene& scene, const std::string& name, const Float4& colour, double roughness) {
  nlohmann::json gltf;
  gltf["pbrMetallicRoughness"] = {{"baseColorFactor", colour}, {"metallicFactor", 0}, {"roughnessFactor", roughness}};
  if (colour[3] < 1) gltf["alphaMode"] = "BLEND";
  scene.materials.push_back({name, gltf.dump()});
  return scene.materials.size() - 1;
}

Scene building() {
  Scene scene;
  const uint32_t brick = add_brick(scene), concrete = add_concrete(scene);
  const uint32_t wood = add_wood(scene), glass = add_glass(scene);
  const std::vector<Vec3> windows{{-1.75, 1.5, 1.875}, {1.75, 1.5, 1.875}, {0, 1.5, -1.875}};
  const Vec3 hinge{-0.5, 0, 1.875}, opening{0.5, 0.5, 0.125};

  std::vector<Bounds> hollows{{{-2.75, 0, -1.75}, {2.75, 3, 1.75}}, {{-0.5, 0, 1.75}, {0.5, 2, 2}}};
  for (const Vec3& middle : windows) hollows.push_back({middle - opening, middle + opening});
  add_part(scene, {"House", "Walls"}, carved_box({{-3, 0, -2}, {3, 3, 2}}, hollows, brick));
  add_part(scene, {"House", "Roof_M150"}, carved_box({{-3.2, 0, -2.2}, {3.2, 0.2, 2.2}}, {}, concrete), {0, 3, 0});
  add_part(scene, {"House", "Door_B_M020_L10"}, carved_box({{0, 0, -0.03}, {1, 2, 0.03}}, {}, wood), hinge);

  const Vec3 frame{0.5, 0.5, 0.0625}, light{0.4375, 0.4375, 0.0625}, sheet{0.4375, 0.4375, 0.01};
  for (size_t i = 0; i < windows.size(); ++i) {
    const std::string window = "Window_B_M005_G0" + std::to_string(i + 1);
    add_part(scene, {"House", window, "Frame_M010"}, carved_box({-frame, frame}, {{-light, light}}, wood), windows[i]);
    add_part(scene, {"House", window, "Pane"}, carved_box({-sheet, sheet}, {}, glass), windows[i]);
  }
  return scene;
}

Scene wall() {
  Scene scene;
  add_part(scene, {"Wall"}, carved_box({{-2, 0, -0.15}, {2, 3, 0.15}}, {}, add_concrete(scene)));
  return scene;
}

Scene tower() {
  Scene scene;
  const uint32_t stone = add_material(scene, "Stone", {0.36F, 0.33F, 0.28F, 1});
  add_part(scene, {"Tower"}, carved_box({{-1, 0, -1}, {1, 8, 1}}, {{{-0.6, 0, -0.6}, {0.6, 8, 0.6}}}, stone));
  return scene;
}

Scene pane() {
  Scene scene;
  add_part(scene, {"Pane_B_M001"}, carved_box({{-0.75, 0, -0.01}, {0.75, 2, 0.01}}, {}, add_glass(scene)));
  return scene;
}

Scene submeshes() {
  Scene scene;
  const Grid grid{{{-1, -0.5, 0, 0.5, 1}, {0, 0.5, 1, 1.5, 2}, {-0.75, -0.25, 0.25, 0.75}}};
  Mesh mesh = grid_solid(grid, [](const Vec3&) { return true; });
  mesh.submeshes = {{0, 70, add_brick(scene)}, {70, 50, add_glass(scene)}, {120, 40, add_wood(scene)}};
  add_part(scene, {"Block"}, std::move(mesh));
  return scene;
}

std::map<std::string, Scene> all_models() {
  std::map<std::string, Scene> models = kit();
  models.insert({{"building.glb", building()},
                 {"cottage.glb", cottage()},
                 {"wall.glb", wall()},
                 {"tower.glb", tower()},
                 {"pane.glb", pane()},
                 {"submeshes.glb", submeshes()}});
  return models;
}

}  // namespace rubble::test_models
