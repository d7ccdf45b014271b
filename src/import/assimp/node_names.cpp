#include "import/assimp/node_names.h"

#include <vector>

namespace rubble::import {
namespace {

template <class Visit>
void for_each_node(aiNode& root, const Visit& visit) {
  for (std::vector<aiNode*> waiting{&root}; !waiting.empty();) {
    aiNode& node = *waiting.back();
    waiting.pop_back();
    visit(node);
    waiting.insert(waiting.end(), node.mChildren, node.mChildren + node.mNumChildren);
  }
}

void rename_node(aiNode& node, const std::string& name) { node.mName.Set(name.substr(0, sizeof node.mName.data - 1)); }

}  // namespace

void rename_nodes(aiNode& root, const std::map<std::string, std::string>& names) {
  for_each_node(root, [&](aiNode& node) {
    if (const auto found = names.find(node.mName.C_Str()); found != names.end()) rename_node(node, found->second);
  });
}

std::set<std::string> fbx_node_names(std::string_view bytes) {
  constexpr std::string_view kTextStart = "\"Model::";
  constexpr std::string_view kBinaryEnd("\0\1Model", 7);
  std::set<std::string> names;
  for (size_t at = bytes.find(kTextStart); at != std::string_view::npos; at = bytes.find(kTextStart, at)) {
    at += kTextStart.size();
    names.emplace(bytes.substr(at, bytes.find('"', at) - at));
  }
  // A binary string follows its length, whose last byte is zero.
  for (size_t at = bytes.find(kBinaryEnd, 1); at != std::string_view::npos; at = bytes.find(kBinaryEnd, at + 1)) {
    const size_t start = bytes.rfind('\0', at - 1) + 1;
    names.emplace(bytes.substr(start, at - start));
  }
  return names;
}

void restore_fbx_names(aiNode& root, const std::set<std::string>& names) {
  constexpr size_t kLeastDigits = 3;
  for_each_node(root, [&](aiNode& node) {
    const std::string numbered = node.mName.C_Str();
    if (names.contains(numbered)) return;
    for (std::string name = numbered; !name.empty() && name.back() >= '0' && name.back() <= '9';) {
      name.pop_back();
      if (numbered.size() - name.size() >= kLeastDigits && names.contains(name)) return rename_node(node, name);
    }
  });
}

}  // namespace rubble::import
