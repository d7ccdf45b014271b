#pragma once

#include <assimp/scene.h>

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace rubble::import {

/// Gives each node that is in `names` its name from there.
void rename_nodes(aiNode& root, const std::map<std::string, std::string>& names);

/// The names of the nodes in an FBX file, as text or binary.
std::set<std::string> fbx_node_names(std::string_view bytes);

/// Assimp may number a repeated name, and so turn the tag `_M005` into `_M005001`. This undoes it.
void restore_fbx_names(aiNode& root, const std::set<std::string>& names);

}  // namespace rubble::import
