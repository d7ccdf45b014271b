#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "diagnostics/diagnostics.h"
#include "geometry/scene.h"
#include "import/reading/source_files.h"
#include "import/reading/texture_store.h"

namespace rubble::import {

[[noreturn]] inline void refuse(const std::string& cause) { throw Error(Fault::input, cause); }

[[noreturn]] void refuse_cut_short(uint64_t held, uint64_t stated, const std::string& things,
                                   const std::string& what = "the file");

/// Refuses a model with more than `limit` of something.
void check_limit(uint64_t count, uint64_t limit, const char* things);

/// Where a model has no name, programs make one up: "<unnamed>", "$dummy_root".
inline bool is_made_up(std::string_view name) { return name.empty() || name.starts_with('<') || name.starts_with('$'); }

/// What a file holds that cannot be fractured.
struct Skipped {
  uint64_t points = 0;
  uint64_t lines = 0;
  uint64_t curves = 0;
  uint64_t cameras = 0;
  uint64_t lights = 0;
  uint64_t animations = 0;
};

struct ReadMaterial {
  Material material;
  uint32_t uv_sets = 0;  ///< How many a mesh needs for the material's textures.
};

/// One import in progress. A format's reader fills `scene`, and finish_scene() does what all formats share.
struct Reading {
  Reading(const std::filesystem::path& model, ReadScope scope, ReadObserver& observer, Diagnostics& messages)
      : files(model, std::move(scope), observer), diagnostics(messages), textures(scene, files, messages) {}

  /// The file's name without its extension.
  std::string model_name() const;

  /// The name to add for a part that has none. Empty if it can go by that of its nearest ancestor, which is no part.
  std::string name_for_unnamed(const std::vector<std::string>& ancestors, uint32_t parent) const;

  /// Call for each node on the way down a hierarchy, so that the limits hold.
  void enter_node(uint64_t depth);

  /// Returns its index, or kNone if it has no triangles.
  uint32_t add_mesh(Mesh mesh);

  /// Adds a part with a mesh that is already in the scene, and returns its index.
  uint32_t add_part(Part part);

  /// Call once the meshes are in. Makes the materials that they use, in the file's order, and renumbers the
  /// submeshes' references to them. A submesh with kNone gets a plain material.
  /// The rest of the file's `count` follow, since the configuration may name one as an interior.
  void add_materials(size_t count, const std::function<ReadMaterial(uint32_t)>& make);

  Scene scene;
  SourceFiles files;
  Diagnostics& diagnostics;
  TextureStore textures;
  Skipped skipped;
  bool states_up_axis = false;  ///< The transforms are already Y up, so `--up` does not apply.
  Mat3 to_y_up;                 ///< How the reader turned the file's axes to make them so.
  uint64_t triangles = 0;       ///< With each instance counted.
  uint64_t nodes = 0;
};

/// Z up to Y up.
inline constexpr Mat3 kFromZUp{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}};

/// The name of a material that has none.
inline constexpr const char* kPlainMaterial = "Material";

}  // namespace rubble::import
