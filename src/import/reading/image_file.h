#pragma once

#include <string>
#include <string_view>

#include "geometry/scene.h"
#include "import/reading/source_files.h"

namespace rubble::import {

/// Checks that the bytes are an image, and converts what glTF cannot hold. Throws Error with the reason.
/// `name` is the file's name, if it has one, and `path` becomes Image::path unless the image is converted.
Image checked_image(const std::string& name, std::string_view bytes, const std::string& path, SourceFiles& files);

/// Whether it is an image in a format that Rubble knows and has no decoder for.
bool is_undecodable_image(std::string_view bytes);

bool is_image_extension(std::string_view extension);

std::string image_library_versions();

}  // namespace rubble::import
