#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "geometry/scene.h"

namespace rubble {

/// Gives a PNG file, or nothing for a damaged image.
using Conversion = std::function<std::vector<uint8_t>()>;

/// The one way in for an image: it must be whole and within the limits, and what glTF cannot hold becomes PNG.
/// Throws Error with the reason. `name` is the file's, if it has one. `before_converting` is told the number of
/// pixels, once that has passed the limits. `recall` gives what the conversion does, perhaps without running it.
Image accept_image(const std::string& name, std::span<const uint8_t> file,
                   const std::function<void(uint64_t pixels)>& before_converting = {},
                   const std::function<std::vector<uint8_t>(const Conversion&)>& recall = {});

/// Whether accept_image() would give these very bytes, as it does for a whole PNG, JPEG, DDS or KTX2 file.
bool is_accepted_as_it_is(std::span<const uint8_t> file);

/// Whether it is an image in a format that Rubble knows and has no decoder for.
bool is_undecodable_image(std::span<const uint8_t> file);

/// In lower case, with its dot.
bool is_image_extension(std::string_view extension);

/// With its dot, for one of the types that accept_image() gives.
std::string extension_for_mime_type(std::string_view mime_type);

std::string image_library_versions();

}  // namespace rubble
