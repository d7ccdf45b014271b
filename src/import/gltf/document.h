#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "import/reading/unpacking.h"

namespace rubble::import {

using Json = nlohmann::json;

/// A glTF file's JSON and the bytes that it refers to, which are loaded and decompressed when first asked for.
class GltfDocument {
 public:
  GltfDocument(std::string_view file, SourceFiles& files);

  const Json& root() const { return root_; }

  /// A row of a top-level array, such as "nodes". Refuses an index that is not one.
  const Json& row(const char* array, const Json& index) const;
  size_t count(const char* array) const;

  std::string_view buffer_view(const Json& index);
  Unpacking& unpacking() { return unpacking_; }

 private:
  std::string_view buffer(const Json& index);
  std::string_view range_of_buffer(const Json& range);
  std::string load_buffer(const std::string& uri);
  std::string decompress(const Json& compression);

  SourceFiles& files_;
  Unpacking unpacking_;
  Json root_;
  std::string_view binary_chunk_;
  std::map<uint64_t, std::string> buffers_;
  std::map<uint64_t, std::string> decompressed_views_;
};

/// The member, or null where there is none. Null can be iterated over, as empty.
const Json& member(const Json& object, const char* key);
const Json& extension(const Json& object, const char* name);

/// A member that is a count, an offset or an index.
uint64_t whole_number(const Json& object, const char* key, std::optional<uint64_t> fallback = std::nullopt);

/// The message without the code in brackets that nlohmann/json starts it with.
std::string without_code(const Json::exception& error);

/// Empty where there is none.
std::string gltf_name(const Json& object);

/// The content of a `data:` URI. None for any other URI.
std::optional<std::string> data_of_uri(std::string_view uri);

}  // namespace rubble::import
