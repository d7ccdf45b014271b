// SPDX-License-Identifier: MIT
#include "level.h"

namespace rubble_godot {
namespace {

constexpr size_t kMostBodiesPassed = 16;

}  // namespace

std::optional<Level::Hit> Level::cast(const Vector3& from, const Vector3& to, int64_t mask,
                                      const std::function<bool(const Hit&)>& counts) const {
  GDExtensionObjectPtr query = GODOT_FUNCTION(ObjectGetInstanceFromId, "object_get_instance_from_id")(query_id);
  GDExtensionObjectPtr state = physics::space_get_direct_state(space);
  if (!query || !state) return {};
  ray_query::set_from.on(query, from);
  ray_query::set_to.on(query, to);
  ray_query::set_collision_mask.on(query, mask);
  std::optional<Hit> found;
  std::vector<Rid> passed;
  while (!found && passed.size() < kMostBodiesPassed) {
    Dictionary result = space_state::intersect_ray.on(state, query);
    if (result.size() == 0) break;
    const Hit hit{result.get<Vector3>("position"), result.get<Vector3>("normal"), result.get<Rid>("rid"),
                  result.get<int64_t>("collider_id"), result.get<int64_t>("shape")};
    if (counts(hit)) {
      found = hit;
    } else {
      passed.push_back(hit.body);
      ray_query::set_exclude.on(query, Array::of(passed));
    }
  }
  if (!passed.empty()) ray_query::set_exclude.on(query, Array());
  return found;
}

}  // namespace rubble_godot
