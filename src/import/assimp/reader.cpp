#include "import/assimp/reader.h"

#include <assimp/config.h>
#include <assimp/scene.h>
#include <assimp/version.h>

#include <assimp/Importer.hpp>
#include <map>

#include "import/assimp/file_system.h"
#include "import/assimp/materials.h"
#include "import/assimp/mesh.h"
#include "import/assimp/node_names.h"
#include "import/assimp/prepare.h"
#include "import/assimp/space.h"
#include "import/reading/text.h"
#include "import/reading/vertices.h"

namespace rubble::import {
namespace {

/// Assimp spreads an FBX node's transform over a chain of ancestors with this in their names, one for each step.
constexpr std::string_view kFbxStep = "_$AssimpFbx$_";

/// Whether the step lies before the point that the node turns about.
bool leads_to_pivot(std::string_view step) {
  return step == "Translation" || step == "RotationOffset" || step == "RotationPivot" ||
         (step.starts_with("Geometric") && step.ends_with("Inverse"));
}

class SceneWalk {
 public:
  SceneWalk(const aiScene& source, Reading& reading) : source_(source), reading_(reading) {}

  void visit_root(const Transform& space, bool root_is_scene) {
    const aiNode& root = *source_.mRootNode;
    visit(root, root_is_scene ? "" : root.mName.C_Str(), space, std::nullopt, kNone, 0);
  }

 private:
  void visit(const aiNode& node, std::string name, const Transform& world, std::optional<Vec3> pivot, uint32_t parent,
             uint64_t depth) {
    const bool is_step = name.find(kFbxStep) != std::string::npos;
    if (is_step || is_made_up(name)) name = node.mNumMeshes > 0 ? reading_.name_for_unnamed(lineage_, parent) : "";
    reading_.enter_node(depth);
    if (!name.empty()) lineage_.push_back(name);
    if (node.mNumMeshes > 0) parent = add_part(node, world, pivot, parent);
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
      const std::string_view child_name = child->mName.C_Str();
      const Transform child_world = world * to_transform(child->mTransformation);
      const size_t mark = child_name.find(kFbxStep);
      std::optional<Vec3> child_pivot = is_step ? pivot : std::nullopt;
      if (mark != std::string_view::npos) {
        const bool before = leads_to_pivot(child_name.substr(mark + kFbxStep.size()));
        child_pivot = before ? child_world.translation : child_pivot.value_or(world.translation);
      } else if (!child->mTransformation.IsIdentity()) {
        child_pivot.reset();
      }
      visit(*child, std::string(child_name), child_world, child_pivot, parent,
            depth + (mark == std::string_view::npos ? 1 : 0));
    }
    if (!name.empty()) lineage_.pop_back();
  }

  /// Returns the parent for the parts below this node.
  uint32_t add_part(const aiNode& node, Transform world, std::optional<Vec3> pivot, uint32_t parent) {
    // The part's origin moves to its pivot, and its mesh the other way.
    Vec3 shift{};
    if (const double volume = determinant(world.linear); pivot && volume != 0) {
      shift = transposed(cofactors(world.linear)) * (world.translation - *pivot) / volume;
      world.translation = *pivot;
    }
    const std::vector<unsigned> primitives(node.mMeshes, node.mMeshes + node.mNumMeshes);
    const auto [known, is_new] = meshes_.try_emplace({primitives, {shift.x, shift.y, shift.z}}, kNone);
    if (is_new) known->second = reading_.add_mesh(join(primitives, shift));
    return known->second == kNone ? parent : reading_.add_part({lineage_, parent, known->second, world});
  }

  Mesh join(const std::vector<unsigned>& primitives, const Vec3& shift) {
    Mesh mesh;
    for (const unsigned index : primitives) {
      if (index >= source_.mNumMeshes) refuse("the file is damaged: a node uses a mesh that it does not have");
      const aiMesh& primitive = *source_.mMeshes[index];
      const bool plain = primitive.mMaterialIndex >= source_.mNumMaterials ||
                         is_invented(*source_.mMaterials[primitive.mMaterialIndex]);
      append_submesh(mesh, from_assimp(primitive, reading_.skipped), plain ? kNone : primitive.mMaterialIndex);
    }
    for (Vec3& position : mesh.positions) position += shift;
    return mesh;
  }

  const aiScene& source_;
  Reading& reading_;
  std::vector<std::string> lineage_;
  std::map<std::pair<std::vector<unsigned>, std::array<double, 3>>, uint32_t> meshes_;
};

[[noreturn]] void refuse_for_assimp(const Assimp::Importer& importer, const std::string& extension) {
  const std::string cause(trimmed(importer.GetErrorString()));
  if (extension.empty() || !importer.IsExtensionSupported(extension)) {
    refuse("it is in no format that can be read; export it as glTF, FBX or OBJ");
  }
  if (cause.find("No suitable reader") != std::string::npos)
    refuse("it is damaged, or is not a " + extension + " file");
  if (extension == ".blend") refuse("Assimp cannot read this .blend file; export it from Blender as glTF or FBX");
  if (cause.find("old format version") != std::string::npos) {
    refuse("it is FBX 6 or older, which cannot be read; export it as FBX 2011 or later, or as glTF");
  }
  refuse("it is damaged, or uses something that Assimp cannot read: " + in_quotes(cause));
}

}  // namespace

void read_with_assimp(std::string bytes, const std::string& extension, Reading& reading) {
  bytes = prepare_for_assimp(std::move(bytes), extension);
  const std::optional<PrintFile> print = read_print_file(bytes, extension, reading.files);
  const std::set<std::string> fbx_names = extension == ".fbx" ? fbx_node_names(bytes) : std::set<std::string>();
  if (extension == ".fbx" && bytes.find("NurbsSurface") != std::string::npos) {
    reading.diagnostics.warn("nurbs-skipped", "its NURBS surfaces were skipped; convert them to polygons to keep them");
  }
  // Some formats look for files with the model's stem. A backslash would be taken for a folder.
  std::string name = reading.files.model().stem().string() + extension;
  std::ranges::replace(name, '\\', '_');

  Assimp::Importer importer;
  importer.SetIOHandler(new AssimpFileSystem(name, std::move(bytes), reading.files));
  // Folding the steps is left to SceneWalk, because Assimp misplaces a mesh with a geometric transform when it does.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  if (importer.ReadFile(name, 0) == nullptr) refuse_for_assimp(importer, extension);
  const std::unique_ptr<aiScene> scene(importer.GetOrphanedScene());
  if (scene->mRootNode == nullptr) return;
  if (extension == ".fbx") restore_fbx_names(*scene->mRootNode, fbx_names);
  if (print) rename_nodes(*scene->mRootNode, print->names);

  reading.states_up_axis = states_up_axis(extension);
  reading.skipped.cameras = scene->mNumCameras;
  reading.skipped.lights = scene->mNumLights;
  reading.skipped.animations = scene->mNumAnimations;
  const bool root_is_scene = extension == ".fbx" || extension == ".dae" || extension == ".zae" || extension == ".3mf" ||
                             extension == ".amf" || name == scene->mRootNode->mName.C_Str();
  SceneWalk(*scene, reading).visit_root(root_transform(*scene, extension, print), root_is_scene);
  read_assimp_materials(*scene, reading);
}

std::string assimp_version() {
  return std::to_string(aiGetVersionMajor()) + "." + std::to_string(aiGetVersionMinor()) + "." +
         std::to_string(aiGetVersionPatch()) + "." + std::to_string(aiGetVersionRevision());
}

}  // namespace rubble::import
