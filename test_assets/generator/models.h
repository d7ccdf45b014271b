#pragma once

#include <map>
#include <string>
#include <vector>

#include "geometry/scene.h"

namespace rubble::test_models {

/// Adds a part with a mesh of its own, with its pivot at `place`.
void add_part(Scene& scene, std::vector<std::string> lineage, Mesh mesh, const Vec3& place = {});

/// Adds a material that is no metal, and gives its index.
uint32_t add_material(Scene& scene, const std::string& name, const Float4& colour = {1, 1, 1, 1},
                      double roughness = 0.9);

// test_assets/README.md describes each.
Scene building();
Scene cottage();
Scene wall();
Scene tower();
Scene pane();
Scene submeshes();

/// The pieces of the kit, by file name.
std::map<std::string, Scene> kit();

/// All of them, by file name.
std::map<std::string, Scene> all_models();

}  // namespace rubble::test_models
