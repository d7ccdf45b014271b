#include "plan/vertex_colours.h"

#include <algorithm>

#include "plan/name_list.h"

namespace rubble {
namespace {

/// One step of eight bits.
constexpr float kColourStep = 1.0F / 255;

bool is_white(const Float4& colour) { return std::ranges::min(colour) > 1 - kColourStep; }
bool is_black(const Float4& colour) { return std::max({colour[0], colour[1], colour[2]}) < kColourStep; }

void note_tinted_parts(std::span<const Mesh> meshes, std::span<const Node> nodes, Diagnostics& diagnostics) {
  std::vector<std::string> tinted;
  bool all_black = true;
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (meshes[i].colours.empty() || std::ranges::all_of(meshes[i].colours[0], is_white)) continue;
    tinted.push_back(nodes[i].path);
    all_black = all_black && std::ranges::all_of(meshes[i].colours[0], is_black);
  }
  if (tinted.empty()) return;
  const std::string effect = all_black ? "turn " + name_list(tinted) + " black" : "tint " + name_list(tinted);
  diagnostics.note("vertex-colours", "vertex colours " + effect +
                                         "; if they are masks for a shader, --vertex-colours drop leaves them out");
}

}  // namespace

void settle_vertex_colours(std::span<Mesh> meshes, std::span<const Node> nodes, const Settings& settings,
                           Diagnostics& diagnostics) {
  if (!settings.keep_vertex_colours) return note_tinted_parts(meshes, nodes, diagnostics);
  if (*settings.keep_vertex_colours) return;
  for (Mesh& mesh : meshes) mesh.colours.clear();
}

}  // namespace rubble
