#include <unistd.h>

#include <fstream>

#include "fuzz/targets.h"
#include "import/read_model.h"
#include "settings/layer.h"
#include "settings/sites_file.h"

namespace rubble::fuzz {
namespace {

struct ScratchFolder {
  ScratchFolder() { std::filesystem::create_directories(path); }
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder() { std::filesystem::remove_all(path); }

  std::filesystem::path write(const std::string& name, std::string_view bytes) const {
    std::ofstream(path / name, std::ios::binary) << bytes;
    return path / name;
  }

  std::filesystem::path path = std::filesystem::temp_directory_path() / ("rubble-fuzz-" + std::to_string(getpid()));
};

struct Unwatched : import::ReadObserver {
  void looked_at(FileRead /*file*/) override {}
  void expect_work(uint64_t /*bytes*/) override {}
};

void require_sound(const Scene& scene) {
  for (const Part& part : scene.parts) require(part.mesh < scene.meshes.size(), "a part has a mesh");
  for (const Mesh& mesh : scene.meshes) {
    const size_t vertices = mesh.positions.size();
    for (const Vec3& p : mesh.positions) require(std::isfinite(p.x + p.y + p.z), "positions are finite");
    for (const auto& [a, b, c] : mesh.triangles) require(std::max({a, b, c}) < vertices, "corners are vertices");
    require(mesh.normals.empty() || mesh.normals.size() == vertices, "each vertex has a normal, or none has");
    for (const auto& set : mesh.uvs) require(set.size() == vertices, "each vertex has UVs");
    for (const Submesh& submesh : mesh.submeshes) {
      require(submesh.first + submesh.count <= mesh.triangles.size(), "a submesh lies in its mesh");
      require(submesh.material < scene.materials.size(), "a submesh has a material");
    }
  }
}

template <class Read>
bool is_accepted(const Read& read) {
  try {
    read();
    return true;
  } catch (const Error& error) {
    require(!std::string_view(error.what()).starts_with("this is a bug"), error.what());
    return false;
  }
}

}  // namespace

bool read_as_model(std::string_view bytes, const std::string& extension) {
  // glTF 1 goes to Assimp, which is safe only in the guarded process.
  for (const std::string_view first_version : {"glTF\1", R"("version":"1)", R"("version":1)"}) {
    if (bytes.find(first_version) != std::string_view::npos) return false;
  }
  static const ScratchFolder folder;
  // One input serves as the model and as its material library.
  if (extension == "obj") folder.write("model.mtl", bytes.substr(std::min(bytes.find("newmtl"), bytes.size())));
  const std::filesystem::path model = folder.write("model." + extension, bytes);
  return is_accepted([&] {
    Unwatched observer;
    Diagnostics diagnostics;
    require_sound(import::read_model(model, {}, observer, diagnostics));
  });
}

bool read_as_settings(std::string_view bytes) {
  const bool as_sites = is_accepted([&] { parse_sites(std::string(bytes), "sites"); });
  const bool as_layer = is_accepted([&] {
    Layers layers;
    read_layer({std::string(bytes), "rubble.json"}, "houses/House_1.glb", layers);
  });
  return as_sites || as_layer;
}

}  // namespace rubble::fuzz
