#include "import/3mf/slicers.h"

#include "platform/text.h"

namespace rubble::import {
namespace {

std::string slicer_setting(const pugi::xml_node& owner, const char* key) {
  return owner.find_child_by_attribute("metadata", "key", key).attribute("value").value();
}

SlicerVolume slicer_volume(const pugi::xml_node& volume) {
  const std::string type = lower_case(slicer_setting(volume, "volume_type") + volume.attribute("subtype").value());
  const auto has = [&](const char* word) { return type.find(word) != std::string::npos; };
  const bool helper = has("modifier") || has("support") || slicer_setting(volume, "modifier") == "1";
  using Role = SlicerVolume::Role;
  return {slicer_setting(volume, "name"),
          has("negative") ? Role::negative
          : helper        ? Role::helper
                          : Role::solid,
          volume.attribute("firstid").as_uint(0), volume.attribute("lastid").as_uint(kNone)};
}

}  // namespace

std::map<std::string, SlicerObject> read_slicer_objects(Package& package) {
  std::map<std::string, SlicerObject> objects;
  for (const char* path : {"Metadata/Slic3r_PE_model.config", "Metadata/model_settings.config"}) {
    for (const pugi::xml_node& listed : package.xml(path).children("object")) {
      SlicerObject& object = objects[listed.attribute("id").value()] = {slicer_setting(listed, "name")};
      for (const pugi::xml_node& volume : listed.children("volume")) object.ranges.push_back(slicer_volume(volume));
      for (const pugi::xml_node& part : listed.children("part")) {
        object.components[part.attribute("id").value()] = slicer_volume(part);
      }
    }
  }
  return objects;
}

}  // namespace rubble::import
