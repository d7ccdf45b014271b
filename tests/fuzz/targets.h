// What the fuzzer feeds. Each target takes any bytes, and may refuse them, but must not crash or break a promise.
#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <string_view>

namespace rubble::fuzz {

/// Returns whether the bytes were accepted.
using Target = bool (*)(std::string_view bytes);

bool read_as_model(std::string_view bytes, const std::string& extension);
/// Unless the bytes are an archive, they are packed into one as its XML, past checksums that a fuzzer would never
/// guess.
bool read_as_package(std::string_view bytes);
/// First mends the checksums of a PNG file.
bool read_as_image(std::string_view bytes);
bool read_as_settings(std::string_view bytes);
/// These first mend the checksum, which a fuzzer would never guess.
bool open_as_bundle(std::string_view bytes);
/// Decodes in each tier and plays little, and so gets through many more inputs.
bool open_as_packed(std::string_view bytes);
bool receive_as_message(std::string_view bytes);

inline const std::map<std::string, Target> kTargets{
    {"gltf", [](std::string_view bytes) { return read_as_model(bytes, bytes.starts_with("glTF") ? "glb" : "gltf"); }},
    {"fbx", [](std::string_view bytes) { return read_as_model(bytes, "fbx"); }},
    {"obj", [](std::string_view bytes) { return read_as_model(bytes, "obj"); }},
    {"ply", [](std::string_view bytes) { return read_as_model(bytes, "ply"); }},
    {"stl", [](std::string_view bytes) { return read_as_model(bytes, "stl"); }},
    {"3mf", read_as_package},
    {"image", read_as_image},
    {"settings", read_as_settings},
    {"loader", open_as_bundle},
    {"packed", open_as_packed},
    {"messages", receive_as_message}};

inline void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(std::string("not so: ") + promise);
}

}  // namespace rubble::fuzz
