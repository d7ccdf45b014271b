#include "import/3mf/reader.h"

#include <algorithm>
#include <utility>

#include "import/3mf/meshes.h"
#include "import/3mf/slicers.h"
#include "import/reading/text.h"

namespace rubble::import {
namespace {

/// The three axes, and then the translation.
Transform package_transform(std::string_view text) {
  if (trimmed(text).empty()) return {};
  std::array<Vec3, 4> columns{};
  for (Vec3& column : columns) {
    for (int axis = 0; axis < 3; ++axis) column[axis] = package_number(take_word(text));
  }
  return {{columns[0], columns[1], columns[2]}, columns[3]};
}

pugi::xml_node mesh_of(const pugi::xml_node& object) {
  return object.child(object.child("mesh").empty() ? "displacementmesh" : "mesh");
}

class PackageReader {
 public:
  explicit PackageReader(Reading& reading)
      : reading_(reading),
        package_(reading.files),
        main_(package_.main_model()),
        slicer_objects_(read_slicer_objects(package_)),
        materials_(package_, reading) {}

  void read() {
    const Transform space{kFromZUp * metres_in(main_.root.attribute("unit").value())};
    const pugi::xml_node build = main_.root.child("build");
    if (!build.child("item"))
      refuse("it has no faces to fracture: its build lists no object. A sliced plate holds none; save the project");
    for (const pugi::xml_node& item : build.children("item")) visit(main_, item, space, {});
    report_lost_geometry();
    materials_.add_to_scene();
  }

 private:
  using Role = SlicerVolume::Role;

  void report_lost_geometry() {
    Diagnostics& say = reading_.diagnostics;
    if (!negatives_.empty()) {
      say.warn("negative-volume", "the negative volume " + quoted_names(negatives_) +
                                      " cannot be subtracted; export the object as a mesh with it applied");
    }
    if (!lattices_.empty()) {
      say.warn("beam-lattice",
               "the beam lattice of " + quoted_names(lattices_) + " cannot be read; export it as a plain mesh");
    }
    const std::set<std::string>& extensions = package_.unread_extensions();
    if (!extensions.empty() || !extended_.empty()) {
      say.warn(
          "extension-skipped",
          (extensions.empty() ? "the shape of " + quoted_names(extended_) + " needs a 3MF extension"
                              : "it needs the 3MF extension " + quoted_names({extensions.begin(), extensions.end()})) +
              ", which cannot be read; export it as a plain mesh");
    }
  }

  /// Notes what an object has beyond triangles. A file need not say that it requires the extension for that.
  void survey(const pugi::xml_node& object) {
    const std::string name = lineage_.empty() ? reading_.model_name() : lineage_.back();
    const pugi::xml_node mesh = object.child("mesh");
    const pugi::xml_node lattice = mesh.child("beamlattice");
    if (!lattice.child("beams").child("beam").empty() || !lattice.child("balls").child("ball").empty()) {
      lattices_.push_back(name);
    }
    const bool is_in_slices = std::string_view(object.attribute("meshresolution").value()) == "lowres" ||
                              (!object.attribute("slicestackid").empty() && !mesh.child("triangles").first_child());
    const auto has = [&](const char* child) { return !object.child(child).empty(); };
    if (is_in_slices || has("booleanshape") || has("displacementmesh") || has("levelset")) extended_.push_back(name);
  }

  /// `reference` is an item of the build or a component of an object.
  void visit(const PackageModel& holder, const pugi::xml_node& reference, const Transform& above, SlicerVolume volume) {
    const std::string path = reference.attribute("path").value();
    const PackageModel& model = path.empty() ? holder : package_.model(path);
    const std::string id(trimmed(reference.attribute("objectid").value()));
    const auto found = model.resources.find(id);
    if (found == model.resources.end())
      refuse("the file is damaged: it uses an object " + in_quotes(id) + " that it does not have");
    const pugi::xml_node object = found->second;
    if (std::ranges::find(path_, object) != path_.end())
      refuse("the file is damaged: an object is a component of itself");
    path_.push_back(object);
    reading_.enter_node(path_.size());

    const SlicerObject unlisted;
    const auto listed = path_.size() == 1 ? slicer_objects_.find(id) : slicer_objects_.end();
    const SlicerObject& slicer = listed == slicer_objects_.end() ? unlisted : listed->second;
    if (volume.role == Role::solid && std::string_view(object.attribute("type").value()).ends_with("support")) {
      volume.role = Role::helper;
    }
    std::string name = object.attribute("name").value();
    if (name.empty()) name = slicer.name.empty() ? volume.name : slicer.name;
    // A slicer names an object's only component after the object.
    if (is_made_up(name) || (!lineage_.empty() && name == lineage_.back())) name.clear();
    if (name.empty() && !mesh_of(object).empty()) name = reading_.name_for_unnamed(lineage_, kNone);
    if (!name.empty()) lineage_.push_back(name);

    const Transform world = above * package_transform(reference.attribute("transform").value());
    if (volume.role == Role::solid && surveyed_.insert(object).second) survey(object);
    add_parts(model, object, slicer, world, volume.role);
    // It names the object that its operations start from.
    if (const pugi::xml_node shape = object.child("booleanshape")) visit(model, shape, world, {"", volume.role});
    for (const pugi::xml_node& component : object.child("components").children("component")) {
      const auto known = slicer.components.find(component.attribute("objectid").value());
      visit(model, component, world, known == slicer.components.end() ? SlicerVolume{"", volume.role} : known->second);
    }
    if (!name.empty()) lineage_.pop_back();
    path_.pop_back();
  }

  void add_parts(const PackageModel& model, const pugi::xml_node& object, const SlicerObject& slicer,
                 const Transform& world, Role role) {
    const auto [known, is_new] = shares_.try_emplace(object);
    if (is_new) known->second = shares_of(model, object, slicer);
    for (const auto& [volume, mesh] : known->second) {
      if (mesh == kNone) continue;
      Part part{lineage_, kNone, mesh, world, role != Role::solid || volume.role != Role::solid};
      if (!volume.name.empty()) part.lineage.push_back(volume.name);
      if (role == Role::negative || volume.role == Role::negative) negatives_.push_back(part.lineage.back());
      reading_.add_part(std::move(part));
    }
  }

  /// A mesh for each range of triangles that is not to be printed, and one for the rest.
  std::vector<std::pair<SlicerVolume, uint32_t>> shares_of(const PackageModel& model, const pugi::xml_node& object,
                                                           const SlicerObject& slicer) {
    const pugi::xml_node source = mesh_of(object);
    PackageMeshes meshes(model, source, materials_);
    const auto listed = source.child("triangles").children("triangle");
    std::vector<pugi::xml_node> triangles(listed.begin(), listed.end());
    std::vector<std::pair<SlicerVolume, uint32_t>> shares(1);
    for (SlicerVolume volume : slicer.ranges) {
      if (volume.role == Role::solid) continue;
      std::vector<pugi::xml_node> own;
      for (size_t at = volume.first; at <= volume.last && at < triangles.size(); ++at) {
        if (!triangles[at].empty()) own.push_back(std::exchange(triangles[at], {}));
      }
      if (volume.name.empty()) volume.name = "Modifier";
      shares.emplace_back(volume, reading_.add_mesh(meshes.make(own)));
    }
    std::erase(triangles, pugi::xml_node());
    shares[0].second = reading_.add_mesh(meshes.make(triangles));
    return shares;
  }

  Reading& reading_;
  Package package_;
  const PackageModel& main_;
  std::map<std::string, SlicerObject> slicer_objects_;
  PackageMaterials materials_;
  std::map<pugi::xml_node, std::vector<std::pair<SlicerVolume, uint32_t>>> shares_;
  std::vector<pugi::xml_node> path_;
  std::vector<std::string> lineage_;
  std::set<pugi::xml_node> surveyed_;
  std::vector<std::string> negatives_, lattices_, extended_;
};

}  // namespace

void read_3mf(Reading& reading) {
  reading.states_up_axis = true;
  reading.to_y_up = kFromZUp;
  PackageReader(reading).read();
}

}  // namespace rubble::import
