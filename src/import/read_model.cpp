#include "import/read_model.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "images/image_file.h"
#include "import/3mf/reader.h"
#include "import/assimp/reader.h"
#include "import/fbx/reader.h"
#include "import/fbx/records.h"
#include "import/gltf/reader.h"
#include "import/obj/reader.h"
#include "import/ply/reader.h"
#include "import/reading/finish.h"
#include "import/reading/text.h"
#include "import/stl/reader.h"
#include "platform/paths.h"

namespace rubble {
namespace import {
namespace {

using namespace std::string_view_literals;

/// Assimp also claims .xml, .raw, .mesh, .prj and others that a folder holds for other reasons, and .blend, which
/// usually lies beside its own export. They are read only when named.
constexpr std::array kModelExtensions{".3ds", ".3mf",  ".ac",   ".amf", ".ase", ".b3d", ".dae", ".fbx",
                                      ".glb", ".gltf", ".iqm",  ".lwo", ".lxo", ".md2", ".md3", ".ms3d",
                                      ".obj", ".off",  ".ogex", ".ply", ".stl", ".x",   ".x3d", ".zae"};

void refuse_stand_ins(std::string_view bytes, std::string_view extension) {
  if (bytes.empty()) refuse("the file is empty");
  if (bytes.find_first_not_of('\0') == std::string_view::npos) {
    refuse("the file holds only zeros; it was probably not copied to its end");
  }
  const std::string start = decode_text(std::string(bytes.substr(0, 256)));
  if (bytes.size() <= 256 && trimmed(start).empty()) refuse("the file is empty");
  if (is_lfs_pointer(start)) refuse("it is a Git LFS pointer, not the model; run `git lfs pull` to fetch the model");
  const std::string markup = lower_case(trimmed(start));
  if (markup.starts_with("<!doctype html") || markup.starts_with("<html")) {
    refuse("it is a web page, not a model; download the file itself");
  }
  if (extension.starts_with(".usd") || markup.starts_with("#usda") || bytes.starts_with("PXR-USDC")) {
    refuse("it is USD, which cannot be read; export it as glTF or FBX");
  }
  const bool archive = bytes.starts_with("PK\3\4") || bytes.starts_with("\x1f\x8b\x08");
  for (const std::string_view plain : {".obj"sv, ".gltf"sv, ".glb"sv, ".fbx"sv, ".ply"sv, ".zip"sv, ".gz"sv}) {
    if (archive && extension == plain) refuse("it is a compressed archive; unpack it first");
  }
}

void read_any_format(std::string bytes, Reading& reading) {
  std::string extension = extension_of(reading.files.model());
  refuse_stand_ins(bytes, extension);
  // A signature outranks the file's name.
  if (bytes.starts_with(kFbxSignature) || bytes.starts_with("; FBX ")) extension = ".fbx";
  if (bytes.starts_with("ply\n") || bytes.starts_with("ply\r")) extension = ".ply";
  if (bytes.starts_with("glTF") || extension == ".glb" || extension == ".gltf") {
    extension = bytes.starts_with("glTF") ? ".glb" : ".gltf";
    if (read_gltf(bytes, reading)) return;
  }
  if (extension == ".obj") {
    read_obj(std::move(bytes), reading);
  } else if (extension == ".ply") {
    read_ply(std::move(bytes), reading);
  } else if (extension == ".stl") {
    read_stl(std::move(bytes), reading);
  } else if (extension == ".fbx") {
    read_fbx(std::move(bytes), reading);
  } else if (extension == ".3mf") {
    read_3mf(reading);
  } else {
    read_with_assimp(std::move(bytes), extension, reading);
  }
}

/// Stands the model on the axis of the file's own coordinates that is truly up.
void overrule_up_axis(bool z_up, Reading& reading) {
  const Vec3 top = reading.to_y_up[z_up ? 2 : 1];
  const double least = length(top) / 2;
  Mat3 turn;
  if (std::abs(top.z) > least) {
    turn = top.z > 0 ? kFromZUp : transposed(kFromZUp);
  } else if (std::abs(top.x) > least) {
    const Mat3 from_x_up{{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}};
    turn = top.x > 0 ? from_x_up : transposed(from_x_up);
  } else if (top.y < 0) {
    turn = kFromZUp * kFromZUp;
  }
  for (Part& part : reading.scene.parts) part.transform = Transform{turn} * part.transform;
}

}  // namespace

Scene read_model(const std::filesystem::path& model, const ImportOptions& options, ReadObserver& observer,
                 Diagnostics& diagnostics) {
  Reading reading(model, options.scope ? *options.scope : ReadScope::around(model), observer, diagnostics);
  std::optional<std::string> bytes = reading.files.read_model_file();
  if (!bytes) refuse(path_exists(model) ? "it is not a regular file" : "there is no such file");
  try {
    read_any_format(std::move(*bytes), reading);
  } catch (const Error&) {
    // To a reader such a file is only missing.
    reading.files.refuse_barred_data();
    throw;
  }
  reading.files.refuse_barred_data();
  if (!options.own_z_up || !reading.states_up_axis) return finish_scene(reading, options);
  overrule_up_axis(*options.own_z_up, reading);
  return finish_scene(reading, {.scale = options.scale});
}

}  // namespace import

std::span<const char* const> model_extensions() { return import::kModelExtensions; }

bool is_model_file(const std::filesystem::path& file) {
  // macOS leaves a `._name` file of metadata beside each file that it copies to another system.
  if (file.filename().string().starts_with("._")) return false;
  const std::string extension = import::extension_of(file);
  return std::ranges::find(import::kModelExtensions, extension) != import::kModelExtensions.end();
}

std::string import_library_versions() {
  return "assimp " + import::assimp_version() + ", " + import::gltf_library_versions() + ", " +
         image_library_versions();
}

}  // namespace rubble
