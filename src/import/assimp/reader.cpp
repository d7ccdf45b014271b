#include "import/assimp/reader.h"

#include <assimp/config.h>
#include <assimp/scene.h>
#include <assimp/version.h>

#include <assimp/Importer.hpp>
#include <map>

#include "import/assimp/amf_file.h"
#include "import/assimp/file_system.h"
#include "import/assimp/materials.h"
#include "import/assimp/mesh.h"
#include "import/assimp/prepare.h"
#include "import/assimp/space.h"
#include "import/reading/archive.h"
#include "import/reading/text.h"
#include "import/reading/vertices.h"

namespace rubble::import {
namespace {

class SceneWalk {
 public:
  /// `names` replace those that Assimp gives the nodes.
  SceneWalk(const aiScene& source, const std::map<std::string, std::string>& names, Reading& reading)
      : source_(source), names_(names), reading_(reading) {}

  void visit_root(const Transform& space, bool root_is_scene) {
    const aiNode& root = *source_.mRootNode;
    visit(root, root_is_scene ? "" : name_of(root), space * to_transform(root.mTransformation), kNone, 0);
  }

 private:
  std::string name_of(const aiNode& node) const {
    const auto found = names_.find(node.mName.C_Str());
    return found == names_.end() ? node.mName.C_Str() : found->second;
  }

  void visit(const aiNode& node, std::string name, const Transform& world, uint32_t parent, uint64_t depth) {
    if (is_made_up(name)) name = node.mNumMeshes > 0 ? reading_.name_for_unnamed(lineage_, parent) : "";
    reading_.enter_node(depth);
    if (!name.empty()) lineage_.push_back(name);
    if (node.mNumMeshes > 0) parent = add_part(node, world, parent);
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
      visit(*child, name_of(*child), world * to_transform(child->mTransformation), parent, depth + 1);
    }
    if (!name.empty()) lineage_.pop_back();
  }

  /// Returns the parent for the parts below this node.
  uint32_t add_part(const aiNode& node, const Transform& world, uint32_t parent) {
    const std::vector<unsigned> primitives(node.mMeshes, node.mMeshes + node.mNumMeshes);
    const auto [known, is_new] = meshes_.try_emplace(primitives, kNone);
    if (is_new) known->second = reading_.add_mesh(join(primitives));
    return known->second == kNone ? parent : reading_.add_part({lineage_, parent, known->second, world});
  }

  Mesh join(const std::vector<unsigned>& primitives) {
    Mesh mesh;
    for (const unsigned index : primitives) {
      if (index >= source_.mNumMeshes) refuse("the file is damaged: a node uses a mesh that it does not have");
      const aiMesh& primitive = *source_.mMeshes[index];
      const bool plain = primitive.mMaterialIndex >= source_.mNumMaterials ||
                         is_invented(*source_.mMaterials[primitive.mMaterialIndex]);
      append_submesh(mesh, from_assimp(primitive, reading_.skipped), plain ? kNone : primitive.mMaterialIndex);
    }
    return mesh;
  }

  const aiScene& source_;
  const std::map<std::string, std::string>& names_;
  Reading& reading_;
  std::vector<std::string> lineage_;
  std::map<std::vector<unsigned>, uint32_t> meshes_;
};

[[noreturn]] void refuse_for_assimp(const Assimp::Importer& importer, const std::string& extension) {
  const std::string cause(trimmed(importer.GetErrorString()));
  if (extension.empty() || !importer.IsExtensionSupported(extension)) {
    refuse("it is in no format that can be read; export it as glTF, FBX or OBJ");
  }
  if (cause.find("No suitable reader") != std::string::npos)
    refuse("it is damaged, or is not a " + extension + " file");
  if (extension == ".blend") refuse("Assimp cannot read this .blend file; export it from Blender as glTF or FBX");
  refuse("it is damaged, or uses something that Assimp cannot read: " + in_quotes(cause));
}

}  // namespace

void read_with_assimp(std::string bytes, const std::string& extension, Reading& reading) {
  bytes = prepare_for_assimp(std::move(bytes), extension);
  if (bytes.starts_with("PK\3\4")) Archive(reading.files).check_all();
  const bool is_amf = extension == ".amf";
  const AmfFile amf = is_amf ? read_amf_file(bytes, reading.files) : AmfFile{};
  // Some formats look for files with the model's stem. A backslash would be taken for a folder.
  std::string name = reading.files.model().stem().string() + extension;
  std::ranges::replace(name, '\\', '_');

  Assimp::Importer importer;
  importer.SetIOHandler(new AssimpFileSystem(name, std::move(bytes), reading.files));
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  if (importer.ReadFile(name, 0) == nullptr) refuse_for_assimp(importer, extension);
  const std::unique_ptr<aiScene> scene(importer.GetOrphanedScene());
  if (scene->mRootNode == nullptr) return;

  reading.states_up_axis = states_up_axis(extension);
  // Assimp stands a model up by its root.
  reading.to_y_up = is_amf ? kFromZUp : to_transform(scene->mRootNode->mTransformation).linear;
  reading.skipped.cameras = scene->mNumCameras;
  reading.skipped.lights = scene->mNumLights;
  reading.skipped.animations = scene->mNumAnimations;
  const bool root_is_scene =
      extension == ".dae" || extension == ".zae" || is_amf || name == scene->mRootNode->mName.C_Str();
  SceneWalk(*scene, amf.names, reading).visit_root({is_amf ? kFromZUp * amf.metres : Mat3{}}, root_is_scene);
  read_assimp_materials(*scene, reading);
}

std::string assimp_version() {
  return std::to_string(aiGetVersionMajor()) + "." + std::to_string(aiGetVersionMinor()) + "." +
         std::to_string(aiGetVersionPatch()) + "." + std::to_string(aiGetVersionRevision());
}

}  // namespace rubble::import
