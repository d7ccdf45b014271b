#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "geometry/mesh.h"
#include "import/fbx/records.h"

namespace rubble::import {

/// An object's properties, and those of its template. Names are asked for in lower case, since writers vary.
class FbxProperties {
 public:
  FbxProperties() = default;
  FbxProperties(const FbxRecord& owner, const FbxProperties* defaults);

  std::optional<float> number(const std::string& name) const;
  /// A single number counts for all three.
  std::optional<Float3> triple(const std::string& name) const;
  std::string_view text(const std::string& name) const;
  const std::map<std::string, const FbxRecord*>& own() const { return own_; }

 private:
  const FbxRecord* find(const std::string& name) const;

  std::map<std::string, const FbxRecord*> own_;
  const FbxProperties* defaults_ = nullptr;
};

struct FbxObject {
  struct Source {
    const FbxObject* object;
    std::string_view property;  ///< The one that it is connected to. Empty for the object as a whole.
  };

  const FbxRecord& record;
  std::string name;
  const FbxProperties* defaults = nullptr;
  std::vector<Source> sources;  ///< What is connected to it, in the file's order.

  std::string_view kind() const { return record.name; }     ///< "Model", "Geometry", "Material".
  std::string_view type() const { return record.text(2); }  ///< "Mesh", "LodGroup", "Camera".
  FbxProperties properties() const { return {record, defaults}; }
  /// Those that are connected to the object as a whole.
  std::vector<const FbxObject*> sources_of(std::string_view source_kind) const;
};

/// The program that wrote a file. Each gives the same properties a meaning of its own.
enum class FbxWriter { blender, max, other };

/// The objects of an FBX file, and their connections. `bytes` must outlive it.
class FbxDocument {
 public:
  explicit FbxDocument(std::string_view bytes);
  FbxDocument(const FbxDocument&) = delete;

  const std::deque<FbxObject>& objects() const { return objects_; }
  /// The nodes at the top of the scene, and then those that are connected to nothing.
  const std::vector<const FbxObject*>& top_nodes() const { return top_nodes_; }
  FbxProperties settings() const { return {file_.child("GlobalSettings"), nullptr}; }
  FbxWriter writer() const;

 private:
  const FbxProperties* template_for(const FbxRecord& object) const;
  void connect(const std::map<int64_t, FbxObject*>& by_id);

  FbxRecord file_;
  std::map<std::string, FbxProperties> templates_;
  std::deque<FbxObject> objects_;
  std::vector<const FbxObject*> top_nodes_;
};

}  // namespace rubble::import
