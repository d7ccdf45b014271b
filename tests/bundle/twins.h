#pragma once

#include <rubble/bundle.h>

#include <map>
#include <string>

namespace rubble {

/// What matters and differs between a plain bundle and its packed twin, and how often. It shares no code with the
/// packer.
std::map<std::string, int> losses(const rubble_bundle& plain, const rubble_bundle& packed);

}  // namespace rubble
