#pragma once

#include <string>

namespace rubble {

/// Such as `1.0.0`.
std::string release_version();

/// The hash of Rubble's sources, and the version of each library that has a say in an output.
const std::string& build_description();

}  // namespace rubble
