#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "geometry/vec.h"
#include "import/fbx/records.h"

namespace rubble::import {

/// An object's properties, and those of its template. Names are asked for in lower case, since writers vary.
class FbxProperties {
 public:
  FbxProperties() = default;
  FbxProperties(const FbxRecord& owner, const FbxProperties* defaults);

  std::optional<double> number(const std::string& name) const;
  /// A single number counts for all three.
  std::optional<Vec3> triple(const std::string& name) const;
  std::string_view text(const std::string& name) const;
  const std::map<std::string, const FbxRecord*>& own() const { return own_; }

 private:
  const FbxRecord* find(const std::string& name) const;

  std::map<std::string, const FbxRecord*> own_;
  const FbxProperties* defaults_ = nullptr;
};

struct FbxObject;
using FbxObjects = std::vector<const FbxObject*>;

struct FbxObject {
  struct Source {
    const FbxObject* object;
    std::string_view property;  ///< The one that it is connected to. Empty for the object as a whole.
  };

  const FbxRecord& record;
  std::string_view kind;  ///< "Model", "Geometry", "Material".
  std::string_view type;  ///< "Mesh", "LodGroup", "Camera".
  std::string name;
  const FbxProperties* defaults = nullptr;
  std::vector<Source> sources;  ///< What is connected to it, in the file's order.

  FbxProperties properties() const { return {record, defaults}; }
  /// Those that are connected to the object as a whole.
  FbxObjects sources_of(std::string_view source_kind) const;
};

/// The program that wrote a file. Each gives the same properties a meaning of its own.
enum class FbxWriter { blender, max, other };

/// The objects of an FBX file and their connections, as FBX 7 has them. `bytes` must outlive it.
class FbxDocument {
 public:
  explicit FbxDocument(std::string_view bytes);
  FbxDocument(const FbxDocument&) = delete;

  const std::deque<FbxObject>& objects() const { return objects_; }
  /// The nodes at the top of the scene, and then those that are connected to nothing.
  const FbxObjects& top_nodes() const { return top_nodes_; }
  FbxProperties settings() const { return properties_of(file_, "GlobalSettings"); }
  FbxWriter writer() const;
  uint64_t animation_count() const;

 private:
  using Id = std::variant<int64_t, std::string_view>;
  static constexpr Id kScene{int64_t{0}};

  static Id id_of(const FbxValue& value);
  const FbxProperties* template_for(const FbxRecord& object) const;
  void connect(const std::map<Id, FbxObject*>& by_id);
  void split_off_held_objects();
  /// Of a child of `holder`, which FBX 6 keeps among the objects.
  FbxProperties properties_of(const FbxRecord& holder, std::string_view name) const;

  FbxRecord file_;
  std::map<std::string, FbxProperties> templates_;
  std::deque<FbxObject> objects_;
  FbxObjects top_nodes_;
};

}  // namespace rubble::import
