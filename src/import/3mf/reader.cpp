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

class PackageReader {
 public:
  explicit PackageReader(Reading& reading)
      : reading_(reading),
        package_(reading.files),
        main_(package_.main_model()),
        slicer_objects_(read_slicer_objects(package_)),
        meshes_(package_, reading) {}

  void read() {
    const Transform space{kFromZUp * metres_in(main_.root.attribute("unit").value())};
    const pugi::xml_node build = main_.root.child("build");
    if (!build.child("item"))
      refuse("it has no faces to fracture: its build lists no object. A sliced plate holds none; save the project");
    for (const pugi::xml_node& item : build.children("item")) visit(main_, item, space, {});
    if (!negatives_.empty()) {
      reading_.diagnostics.warn("negative-volume",
                                "the negative volume " + quoted_names(negatives_) +
                                    " was not subtracted; export the object as a mesh with it applied");
    }
    meshes_.add_materials();
  }

 private:
  using Role = SlicerVolume::Role;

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
    if (name.empty() && !object.child("mesh").empty()) name = reading_.name_for_unnamed(lineage_, kNone);
    if (!name.empty()) lineage_.push_back(name);

    const Transform world = above * package_transform(reference.attribute("transform").value());
    add_parts(model, object, slicer, world, volume.role);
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
    const pugi::xml_node source = object.child("mesh");
    const auto beams = source.child("beamlattice").child("beams").children("beam");
    reading_.skipped.lines += std::distance(beams.begin(), beams.end());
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
      shares.emplace_back(volume, reading_.add_mesh(meshes_.make(model, object, own)));
    }
    std::erase(triangles, pugi::xml_node());
    shares[0].second = reading_.add_mesh(meshes_.make(model, object, triangles));
    return shares;
  }

  Reading& reading_;
  Package package_;
  const PackageModel& main_;
  std::map<std::string, SlicerObject> slicer_objects_;
  PackageMeshes meshes_;
  std::map<pugi::xml_node, std::vector<std::pair<SlicerVolume, uint32_t>>> shares_;
  std::vector<pugi::xml_node> path_;
  std::vector<std::string> lineage_;
  std::vector<std::string> negatives_;
};

}  // namespace

void read_3mf(Reading& reading) {
  reading.states_up_axis = true;
  PackageReader(reading).read();
}

}  // namespace rubble::import
