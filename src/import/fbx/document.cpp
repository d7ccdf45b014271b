// In FBX 6 an object's name is its id, a property has no label, and a
// node holds its mesh, camera or light itself.
#include "import/fbx/document.h"

#include <algorithm>
#include <array>
#include <set>

#include "platform/text.h"

namespace rubble::import {
namespace {

/// Text has `Model::Wall`, and binary has `Wall`, the bytes 0 and 1, and `Model`.
std::string fbx_object_name(const FbxValue& value) {
  if (value.type != FbxValue::kQuoted) return std::string(value.bytes.substr(0, value.bytes.find('\0')));
  const size_t colons = value.bytes.find("::");
  std::string name(colons == std::string_view::npos ? value.bytes : value.bytes.substr(colons + 2));
  constexpr std::string_view kQuote = "&quot;";
  for (size_t at = 0; (at = name.find(kQuote, at)) != std::string::npos;) name.replace(at, kQuote.size(), "\"");
  return name;
}

/// FBX 6 makes names unique with an ending such as `_ncl1_2`, which the artist never saw.
std::string without_clash_mark(const std::string& name) {
  constexpr std::string_view kMark = "_ncl1_";
  const size_t mark = name.rfind(kMark);
  const bool has_one =
      mark != std::string::npos && name.find_first_not_of("0123456789", mark + kMark.size()) == std::string::npos;
  return has_one ? name.substr(0, mark) : name;
}

/// A property is its name, type, label and flags, and then its values.
size_t first_value_of(const FbxRecord& property) { return property.name == "Property" ? 3 : 4; }

/// What a node of FBX 6 holds, as the kind of object that FBX 7 would connect to it. Empty for nothing of note.
std::string_view kind_held_by(const FbxObject& node) {
  constexpr std::array kShapes{"Mesh",  "Nurb",   "Nurbs",      "NurbsSurface", "TrimNurbsSurface",
                               "Patch", "Subdiv", "NurbsCurve", "Line"};
  if (std::ranges::find(kShapes, node.type) != kShapes.end()) return "Geometry";
  // Writers add the cameras of MotionBuilder's viewports to every file.
  const bool is_camera = node.type == "Camera" && !node.name.starts_with("Producer ");
  return is_camera || node.type == "Light" ? "NodeAttribute" : "";
}

/// An instance names the mesh of an earlier node, and repeats its records or leaves them out.
bool is_instance_of(const FbxRecord& node, const FbxRecord& first) {
  if (node.child("Vertices").name.empty()) return true;
  // The weights of blend shapes are among a node's own properties.
  return node.child("Shape").name.empty() &&
         std::ranges::equal(node.children, first.children, [](const FbxRecord& a, const FbxRecord& b) {
           return a.name == b.name && (a.name == "Properties60" || a == b);
         });
}

}  // namespace

FbxProperties::FbxProperties(const FbxRecord& owner, const FbxProperties* defaults) : defaults_(defaults) {
  for (const FbxRecord& list : owner.children) {
    if (list.name != "Properties70" && list.name != "Properties60") continue;
    for (const FbxRecord& property : list.children) {
      if (property.values.size() <= first_value_of(property)) continue;
      // The last of a name counts. One in other letters is a user's own, which follows the format's.
      const FbxRecord*& known = own_.try_emplace(lower_case(property.text()), &property).first->second;
      if (known->text() == property.text()) known = &property;
    }
  }
}

const FbxRecord* FbxProperties::find(const std::string& name) const {
  if (const auto found = own_.find(name); found != own_.end()) return found->second;
  return defaults_ != nullptr ? defaults_->find(name) : nullptr;
}

std::optional<double> FbxProperties::number(const std::string& name) const {
  const FbxRecord* property = find(name);
  return property != nullptr ? std::optional(property->value(first_value_of(*property)).real()) : std::nullopt;
}

std::optional<Vec3> FbxProperties::triple(const std::string& name) const {
  const FbxRecord* property = find(name);
  if (property == nullptr) return std::nullopt;
  const auto at = [&](size_t index) {
    return property->values[std::min(first_value_of(*property) + index, property->values.size() - 1)].real();
  };
  return Vec3{at(0), at(1), at(2)};
}

std::string_view FbxProperties::text(const std::string& name) const {
  const FbxRecord* property = find(name);
  return property != nullptr ? property->text(first_value_of(*property)) : "";
}

FbxObjects FbxObject::sources_of(std::string_view source_kind) const {
  FbxObjects found;
  for (const auto& [object, property] : sources) {
    if (property.empty() && object->kind == source_kind) found.push_back(object);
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
  std::map<Id, FbxObject*> by_id;
  for (const FbxRecord& record : file_.child("Objects").children) {
    const bool is_named = record.value().is_text();
    std::string name =
        is_named ? without_clash_mark(fbx_object_name(record.value())) : fbx_object_name(record.value(1));
    std::string_view type = record.text(is_named ? 1 : 2);
    if (type.starts_with("Fbx")) type.remove_prefix(3);
    objects_.push_back({record, record.name, type, std::move(name), template_for(record)});
    by_id[id_of(record.value())] = &objects_.back();
  }
  connect(by_id);
  split_off_held_objects();
}

FbxDocument::Id FbxDocument::id_of(const FbxValue& value) {
  if (!value.is_text()) return value.integer();
  using namespace std::string_view_literals;
  return value.bytes == "Model::Scene" || value.bytes == "Scene\0\1Model"sv ? kScene : Id(value.bytes);
}

const FbxProperties* FbxDocument::template_for(const FbxRecord& object) const {
  const std::string name = object.name == "Model"      ? "fbxnode"
                           : object.name == "Texture"  ? "fbxfiletexture"
                           : object.name == "Material" ? "fbxsurface" + lower_case(object.child("ShadingModel").text())
                                                       : "";
  const auto found = templates_.find(name);
  return found == templates_.end() || name.empty() ? nullptr : &found->second;
}

void FbxDocument::connect(const std::map<Id, FbxObject*>& by_id) {
  std::set<const FbxObject*> placed;
  for (const FbxRecord& connection : file_.child("Connections").children) {
    const bool to_property = connection.text() == "OP";
    const auto source = by_id.find(id_of(connection.value(1)));
    if ((!to_property && connection.text() != "OO") || source == by_id.end()) continue;
    const Id target_id = id_of(connection.value(2));
    const bool is_node = source->second->kind == "Model" && !to_property;
    // In FBX 6 a node that is called Scene has the scene's id, and only nodes are connected to the scene.
    if (target_id == kScene && is_node) {
      if (placed.insert(source->second).second) top_nodes_.push_back(source->second);
    } else if (const auto target = by_id.find(target_id); target != by_id.end()) {
      target->second->sources.push_back({source->second, to_property ? connection.text(3) : ""});
      if (is_node && target->second->kind == "Model") placed.insert(source->second);
    }
  }
  for (const FbxObject& object : objects_) {
    if (object.kind == "Model" && !placed.contains(&object)) top_nodes_.push_back(&object);
  }
}

void FbxDocument::split_off_held_objects() {
  std::map<std::string_view, const FbxObject*> by_name;
  for (size_t at = 0, count = objects_.size(); at < count; ++at) {
    FbxObject& node = objects_[at];
    if (node.kind != "Model" || !node.record.value().is_text()) continue;
    const bool has_mesh = !node.record.child("Vertices").name.empty();
    const std::string_view kind = has_mesh ? "Geometry" : kind_held_by(node);
    if (kind.empty() || (!has_mesh && !node.sources_of(kind).empty())) continue;
    const std::string_view name = node.record.child("NodeAttributeName").text();
    const auto first = by_name.find(name);
    if (first != by_name.end() && is_instance_of(node.record, first->second->record)) {
      node.sources.push_back({first->second});
      continue;
    }
    objects_.push_back({node.record, kind, has_mesh ? "Mesh" : node.type, node.name});
    node.sources.push_back({&objects_.back()});
    if (has_mesh && !name.empty()) by_name.try_emplace(name, &objects_.back());
  }
}

FbxProperties FbxDocument::properties_of(const FbxRecord& holder, std::string_view name) const {
  return {(holder.child(name).name.empty() ? file_.child("Objects") : holder).child(name), nullptr};
}

FbxWriter FbxDocument::writer() const {
  const FbxRecord& header = file_.child("FBXHeaderExtension");
  const std::string names = lower_case(header.child("Creator").text()) + lower_case(file_.child("Creator").text()) +
                            lower_case(properties_of(header, "SceneInfo").text("original|applicationname"));
  // Blender's exporter for FBX 6 wrote plain Phong, and signed as "Blender version 2.79".
  if (names.find("blender version") != std::string::npos) return FbxWriter::other;
  if (names.find("blender") != std::string::npos) return FbxWriter::blender;
  return names.find("3ds max") != std::string::npos ? FbxWriter::max : FbxWriter::other;
}

uint64_t FbxDocument::animation_count() const {
  // Most files have a take, with nothing in it.
  const auto has_curves = [](const FbxObject& take) {
    if (take.kind != "AnimationStack") return false;
    return std::ranges::any_of(take.sources_of("AnimationLayer"), [](const FbxObject* layer) {
      return std::ranges::any_of(layer->sources_of("AnimationCurveNode"),
                                 [](const FbxObject* track) { return !track->sources.empty(); });
    });
  };
  const auto holds_curves = [](const FbxRecord& take) { return !take.child("Model").name.empty(); };
  return std::ranges::count_if(objects_, has_curves) +
         std::ranges::count_if(file_.child("Takes").children, holds_curves);
}

}  // namespace rubble::import
