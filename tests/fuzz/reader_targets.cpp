#include <unistd.h>
#include <zlib.h>

#include <fstream>

#include "fuzz/targets.h"
#include "images/gpu_image.h"
#include "images/image_file.h"
#include "images/pixels.h"
#include "import/read_model.h"
#include "import/reading/bytes.h"
#include "import/zip_file.h"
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

/// A chunk is its size, its name, its data, and the checksum of the last two.
void mend_png_checksums(std::vector<uint8_t>& file) {
  for (size_t at = 8; at + 12 <= file.size();) {
    const size_t size = import::load_ordered<uint32_t>(reinterpret_cast<const char*>(&file[at]), true);
    if (size > file.size() - at - 12) return;
    const uLong sum = crc32(0, &file[at + 4], size + 4);
    at += size + 8;
    for (const int shift : {24, 16, 8, 0}) file[at++] = static_cast<uint8_t>(sum >> shift);
  }
}

const ScratchFolder& scratch_folder() {
  static const ScratchFolder folder;
  return folder;
}

bool is_sound_model(const std::filesystem::path& model) {
  return is_accepted([&] {
    Unwatched observer;
    Diagnostics diagnostics;
    require_sound(import::read_model(model, {}, observer, diagnostics));
  });
}

}  // namespace

bool read_as_model(std::string_view bytes, const std::string& extension) {
  // glTF 1 goes to Assimp, which is safe only in the guarded process.
  for (const std::string_view first_version : {"glTF\1", R"("version":"1)", R"("version":1)"}) {
    if (bytes.find(first_version) != std::string_view::npos) return false;
  }
  const ScratchFolder& folder = scratch_folder();
  // One input serves as the model and as its material library.
  if (extension == "obj") folder.write("model.mtl", bytes.substr(std::min(bytes.find("newmtl"), bytes.size())));
  return is_sound_model(folder.write("model." + extension, bytes));
}

bool read_as_package(std::string_view bytes) {
  if (bytes.starts_with("PK")) return read_as_model(bytes, "3mf");
  const auto png = [](uint8_t alpha) {
    const std::vector<uint8_t> file = encode_png({2, 1, {200, 100, 50, 255, 0, 0, 0, alpha}});
    return std::string(file.begin(), file.end());
  };
  static const std::string opaque = png(255), clear = png(0);
  // One input serves as the model and as each slicer's settings.
  const size_t split = std::min(bytes.find("<config"), bytes.size());
  const std::string model(bytes.substr(0, split)), settings(bytes.substr(split));
  const std::filesystem::path package = scratch_folder().path / "model.3mf";
  remove(package);
  samples::write_zip(package, {{"3D/3dmodel.model", model},
                               {"other.model", model},
                               {"Metadata/Slic3r_PE_model.config", settings},
                               {"Metadata/model_settings.config", settings},
                               {"opaque.png", opaque},
                               {"clear.png", clear}});
  return is_sound_model(package);
}

bool read_as_image(std::string_view bytes) {
  // Larger images are within the limits, and would only slow the search.
  constexpr uint64_t kMostPixels = 1 << 18;
  std::vector<uint8_t> file(bytes.begin(), bytes.end());
  if (bytes.starts_with("\x89PNG")) mend_png_checksums(file);
  return is_accepted([&] {
    const Image image = accept_image("a.tga", file, [](uint64_t pixels) {
      if (pixels > kMostPixels) throw Error(Fault::input, "too large to fuzz");
    });
    if (gpu_format_of(image.bytes) != nullptr || pixel_count(image.bytes) > kMostPixels) return;
    require(is_accepted_as_it_is(image.bytes), "what was accepted is accepted again");
    const std::optional<Pixels> pixels = decode_image(image.bytes);
    require(pixels || image.bytes == file, "a converted image decodes");
    require(pixels.has_value() == is_decodable(image.bytes), "rows and the whole image agree on damage");
    require(!pixels || pixels->rgba.size() == 4 * pixel_count(image.bytes), "an image has the size that it states");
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
