#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "geometry/matrix.h"
#include "geometry/mesh.h"

namespace rubble {

struct Image {
  std::string name;
  std::string mime_type;  ///< `image/png`, `image/jpeg` or a GpuFormat's. Other formats are converted to PNG.
  /// Relative to the model's folder, with `/`. Empty if the model held the image or it was converted.
  std::string path;
  std::vector<uint8_t> bytes;  ///< The encoded file, known to be an image.
};

/// An image and how to sample it, in glTF's numbers. A filter of 0 leaves the choice to the engine.
struct Texture {
  uint32_t image = 0;
  uint32_t mag_filter = 0;
  uint32_t min_filter = 0;
  uint32_t wrap_s = 10497;
  uint32_t wrap_t = 10497;
};

struct Material {
  std::string name;
  /// The whole material as a glTF material object without its name. Each texture `index` is into Scene::textures.
  std::string gltf = "{}";
};

/// A node with geometry. Each instance of a mesh is a part.
struct Part {
  std::vector<std::string> lineage;  ///< Node names from the top of the scene down to this one, in UTF-8.
  uint32_t parent = kNone;           ///< The nearest ancestor that is a part. It comes earlier in the list.
  uint32_t mesh = 0;
  Transform transform;  ///< From the mesh to metres, right-handed, Y up. It may mirror, and is never singular.
  bool hidden = false;  ///< The file hides it or an ancestor.
};

/// A model as its file gives it: triangulated and finite, but neither welded nor repaired.
struct Scene {
  std::vector<Part> parts;
  /// Normals and tangents have unit length, or are empty where the file has none. Every vertex is used, no submesh is
  /// empty, and a mesh has each UV set that its materials ask for.
  std::vector<Mesh> meshes;
  std::vector<Material> materials;
  std::vector<Texture> textures;
  std::vector<Image> images;
};

}  // namespace rubble
