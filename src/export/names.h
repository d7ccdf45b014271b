#pragma once

#include <rubble/bundle.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace rubble {

/// Letters, digits, `-`, `_` and valid text beyond ASCII are kept, and all else becomes `_`. What is left means nothing
/// special in a file name, an OBJ line or an engine's node path.
std::string plain_name(std::string_view name, std::string_view if_empty);

/// Hands out names that differ in more than letter case, which Windows and Unreal ignore.
class UniqueNames {
 public:
  std::string claim(const std::string& wanted);

 private:
  std::unordered_set<std::string> taken_;
};

/// Names of the exported objects. A name depends only on its part and its place within that part.
struct ObjectNames {
  std::vector<std::string> chunks;
  std::vector<std::string> parts;
};

ObjectNames name_objects(const rubble_bundle& bundle);

/// Of the chip at this place among those of its chunk.
std::string chip_name(const std::string& chunk, uint32_t place);

/// `number` with zeros in front, up to `digits`.
std::string padded(uint32_t number, size_t digits);

/// The name by which Unreal knows collider `index` of a mesh.
std::string unreal_collider_name(const std::string& mesh, const rubble_collider& collider, uint32_t index);

/// With its dot, in lower case.
std::string extension_of(const std::filesystem::path& path);

}  // namespace rubble
