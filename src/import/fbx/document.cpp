#include "import/fbx/document.h"

#include <set>

#include "platform/text.h"

namespace rubble::import {
namespace {

/// A property is its name, type, label and flags, and then its values.
constexpr size_t kFirstPropertyValue = 4;

/// Text has `Model::Wall`, and binary has `Wall`, the bytes 0 and 1, and `Model`.
std::string fbx_object_name(const FbxValue& value) {
  if (value.type != FbxValue::kQuoted) return std::string(value.bytes.substr(0, value.bytes.find('\0')));
  const size_t colons = value.bytes.find("::");
  std::string name(colons == std::string_view::npos ? value.bytes : value.bytes.substr(colons + 2));
  constexpr std::string_view kQuote = "&quot;";
  for (size_t at = 0; (at = name.find(kQuote, at)) != std::string::npos;) name.replace(at, kQuote.size(), "\"");
  return name;
}

}  // namespace

FbxProperties::FbxProperties(const FbxRecord& owner, const FbxProperties* defaults) : defaults_(defaults) {
  for (const FbxRecord& property : owner.child("Properties70").children) {
    if (property.values.size() > kFirstPropertyValue) own_.try_emplace(lower_case(property.text()), &property);
  }
}

const FbxRecord* FbxProperties::find(const std::string& name) const {
  if (const auto found = own_.find(name); found != own_.end()) return found->second;
  return defaults_ != nullptr ? defaults_->find(name) : nullptr;
}

std::optional<float> FbxProperties::number(const std::string& name) const {
  const FbxRecord* property = find(name);
  return property != nullptr ? std::optional(property->value(kFirstPropertyValue).real()) : std::nullopt;
}

std::optional<Float3> FbxProperties::triple(const std::string& name) const {
  const FbxRecord* property = find(name);
  if (property == nullptr) return std::nullopt;
  const auto at = [&](size_t index) {
    return property->values[std::min(kFirstPropertyValue + index, property->values.size() - 1)].real();
  };
  return Float3{at(0), at(1), at(2)};
}

std::string_view FbxProperties::text(const std::string& name) const {
  const FbxRecord* property = find(name);
  return property != nullptr ? property->text(kFirstPropertyValue) : "";
}

std::vector<const FbxObject*> FbxObject::sources_of(std::string_view source_kind) const {
  std::vector<const FbxObject*> found;
  for (const auto& [object, property] : sources) {
    if (property.empty() && object->kind() == source_kind) found.push_back(object);
  }
  return found;
}

FbxDocument::FbxDocument(std::string_view bytes) : file_(parse_fbx(bytes)) {
  for (const FbxRecord& kind : file_.child("Definitions").children) {
    for (const FbxRecord& defaults : kind.children) {
      if (defaults.name != "PropertyTemplate") continue;
      // Before 2012 these names began with a K.
      templates_.try_emplace(lower_case(trimmed(defaults.text(), "K")), defaults, nullptr);
    }
  }
  std::map<int64_t, FbxObject*> by_id;
  for (const FbxRecord& record : file_.child("Objects").children) {
    objects_.push_back({record, fbx_object_name(record.value(1)), template_for(record)});
    by_id[record.value().integer()] = &objects_.back();
  }
  connect(by_id);
}

const FbxProperties* FbxDocument::template_for(const FbxRecord& object) const {
  const std::string name = object.name == "Model"      ? "fbxnode"
                           : object.name == "Texture"  ? "fbxfiletexture"
                           : object.name == "Material" ? "fbxsurface" + lower_case(object.child("ShadingModel").text())
                                                       : "";
  const auto found = templates_.find(name);
  return found == templates_.end() || name.empty() ? nullptr : &found->second;
}

void FbxDocument::connect(const std::map<int64_t, FbxObject*>& by_id) {
  constexpr int64_t kScene = 0;
  std::set<const FbxObject*> placed;
  for (const FbxRecord& connection : file_.child("Connections").children) {
    const bool to_property = connection.text() == "OP";
    const auto source = by_id.find(connection.value(1).integer());
    if ((!to_property && connection.text() != "OO") || source == by_id.end()) continue;
    const int64_t target_id = connection.value(2).integer();
    const bool is_node = source->second->kind() == "Model" && !to_property;
    if (target_id == kScene) {
      if (is_node && placed.insert(source->second).second) top_nodes_.push_back(source->second);
    } else if (const auto target = by_id.find(target_id); target != by_id.end()) {
      target->second->sources.push_back({source->second, to_property ? connection.text(3) : ""});
      if (is_node && target->second->kind() == "Model") placed.insert(source->second);
    }
  }
  for (const FbxObject& object : objects_) {
    if (object.kind() == "Model" && !placed.contains(&object)) top_nodes_.push_back(&object);
  }
}

FbxWriter FbxDocument::writer() const {
  const FbxRecord& header = file_.child("FBXHeaderExtension");
  const std::string names =
      lower_case(header.child("Creator").text()) + lower_case(file_.child("Creator").text()) +
      lower_case(FbxProperties(header.child("SceneInfo"), nullptr).text("original|applicationname"));
  if (names.find("blender") != std::string::npos) return FbxWriter::blender;
  return names.find("3ds max") != std::string::npos ? FbxWriter::max : FbxWriter::other;
}

}  // namespace rubble::import
