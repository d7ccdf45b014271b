// SPDX-License-Identifier: MIT
// RubbleSurvey: what the editor shows of a level. It places the pieces in a world of its own, which has no bodies.
#include <array>
#include <map>
#include <memory>
#include <set>

#include "classes.h"
#include "transforms.h"

namespace rubble_godot {
namespace {

struct Survey {
  static constexpr const char* kName = "RubbleSurvey";

  struct Placed {
    std::shared_ptr<OpenedBundle> opened;
    rubble_instance* instance = nullptr;
  };

  std::map<int64_t, Placed> pieces;  ///< By the instance id of the node.
  std::map<const rubble_instance*, int64_t> nodes;
  Callable touches;
  /// Last, so that it goes before the bundles do.
  std::unique_ptr<rubble_world, decltype(&rubble_destroy_world)> world{nullptr, rubble_destroy_world};
};

void begin_survey(Survey& self, const Callable& touches) {
  if (self.world) return;
  self.touches = touches;
  rubble_world_settings settings = rubble_default_world_settings();
  settings.level.user = &self;
  settings.level.touches = [](void* user, const rubble_instance* instance, const Vector3* points, uint32_t count) {
    const Survey& survey = *static_cast<Survey*>(user);
    return int{survey.touches.call<bool>(survey.nodes.at(instance), PackedVector3Array({points, count}))};
  };
  rubble_world* world = nullptr;
  rubble_create_world(&world, &settings);
  self.world.reset(world);
}

void add_to_survey(Survey& self, int64_t node, const Tables* tables, const rubble_settings& settings) {
  rubble_instance* instance = nullptr;
  if (!tables || self.pieces.contains(node)) return;
  if (rubble_create(self.world.get(), &tables->bundle(), &settings, &instance) != RUBBLE_OK) return;
  self.pieces[node] = {tables->opened, instance};
  self.nodes[instance] = node;
}

/// Returns whether there is more to work out.
bool advance_survey(Survey& self) {
  rubble_status status{};
  if (rubble_advance(self.world.get(), 0) != RUBBLE_OK) return false;
  for (rubble_event event; rubble_next_event(self.world.get(), &event);) continue;
  rubble_get_status(self.world.get(), nullptr, &status);
  return status.is_settling;
}

Dictionary describe_piece(const Survey& self, int64_t node) {
  const auto piece = self.pieces.find(node);
  if (piece == self.pieces.end()) return {};
  const rubble_instance* instance = piece->second.instance;
  std::vector<Vector3> anchors, centres;
  std::vector<int64_t> neighbours;
  rubble_chunk_state state;
  for (uint32_t chunk = 0; rubble_get_chunk(instance, chunk, &state) == RUBBLE_OK; ++chunk)
    if (state.is_anchor) anchors.push_back(state.pose.position);
  std::vector<rubble_join> joins(rubble_list_joins(instance, nullptr, 0));
  rubble_list_joins(instance, joins.data(), joins.size());
  for (const rubble_join& join : joins) {
    centres.push_back(join.centre);
    neighbours.push_back(self.nodes.at(join.other_instance));
  }
  rubble_status status{};
  rubble_get_status(self.world.get(), instance, &status);
  return Dictionary()
      .with("is_prop", status.standing == 0)
      .with("anchors", PackedVector3Array(anchors))
      .with("joins", PackedVector3Array(centres))
      .with("neighbours", PackedInt64Array(neighbours));
}

/// Adds the edges at which a chunk's outside meets a cut, lifted off the outside by `lift`.
void outline_chunk(const rubble_bundle& bundle, uint32_t chunk, float lift, std::vector<Vector3>& ends) {
  using Point = std::array<float, 3>;
  const auto& of_chunk = row<rubble_chunk>(bundle.chunks, chunk);
  const auto& mesh = row<rubble_mesh>(bundle.meshes, of_chunk.mesh);
  const auto for_each_edge = [&](auto is_wanted, auto visit) {
    for (uint32_t triangle = mesh.triangles.first; triangle < mesh.triangles.first + mesh.triangles.count; ++triangle) {
      if (!is_wanted(row<uint32_t>(bundle.triangle_neighbours, triangle))) continue;
      const auto& corners = row<rubble_triangle>(bundle.triangles, triangle).corners;
      for (int i = 0; i < 3; ++i) visit(mesh.vertices.first + corners[i], mesh.vertices.first + corners[(i + 1) % 3]);
    }
  };
  const auto point = [&](uint32_t vertex) { return std::to_array(row<Vector3>(bundle.positions, vertex).v); };

  std::set<std::pair<Point, Point>> cut_edges;
  // Of two chunks, the lower draws the line between them.
  for_each_edge([&](uint32_t neighbour) { return neighbour != RUBBLE_NONE && neighbour > chunk; },
                [&](uint32_t from, uint32_t to) { cut_edges.emplace(point(from), point(to)); });
  for_each_edge([](uint32_t neighbour) { return neighbour == RUBBLE_NONE; },
                [&](uint32_t from, uint32_t to) {
                  if (!cut_edges.contains({point(to), point(from)})) return;
                  for (const uint32_t vertex : {from, to})
                    ends.push_back(for_script(of_chunk.body.centre) + row<Vector3>(bundle.positions, vertex) +
                                   row<Vector3>(bundle.normals, vertex) * lift);
                });
}

}  // namespace

void register_survey() {
  ScriptClass<Survey> survey;
  // `touches` takes a node's instance id and points, as rubble_level's does.
  survey.method("begin", [](Survey& self, const Callable& touches) { begin_survey(self, touches); });
  // `node` and `tables` are instance ids.
  survey.method(
      "add", [](Survey& self, int64_t node, int64_t tables, const Transform3D& pose, const Vector3& scale, bool joins) {
        rubble_settings settings = rubble_default_settings();
        settings.pose = pose_of(pose);
        settings.scale = scale;
        settings.joins = joins;
        add_to_survey(self, node, ScriptClass<Tables>::find(tables), settings);
      });
  survey.method("advance", [](Survey& self) { return advance_survey(self); });
  // Points are global. Each join has its neighbour's node.
  survey.method("describe", [](Survey& self, int64_t node) { return describe_piece(self, node); });
  // The ends of the lines between a bundle's chunks, in model space.
  survey.method("outline", [](Survey&, int64_t tables, double lift) {
    std::vector<Vector3> ends;
    if (const Tables* rows = ScriptClass<Tables>::find(tables)) {
      const rubble_bundle& bundle = rows->opened->wait_for_whole();
      for (uint32_t chunk = 0; chunk < bundle.chunks.count; ++chunk) outline_chunk(bundle, chunk, lift, ends);
    }
    return PackedVector3Array(ends);
  });
}

}  // namespace rubble_godot
