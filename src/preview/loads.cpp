#include "preview/loads.h"

#include <rubble/runtime.h>

#include <memory>

#include "export/rows.h"

namespace rubble {

std::vector<double> carried_masses(const rubble_bundle& bundle) {
  std::vector<double> carried;
  for (const rubble_chunk& chunk : Rows<rubble_chunk>(bundle.chunks)) carried.push_back(chunk.body.mass);

  const rubble_world_settings world_settings = rubble_default_world_settings();
  const rubble_settings settings = rubble_default_settings();
  rubble_world* world = nullptr;
  rubble_instance* instance = nullptr;
  rubble_create_world(&world, &world_settings);
  const std::unique_ptr<rubble_world, decltype(&rubble_destroy_world)> owner(world, rubble_destroy_world);
  if (rubble_create(world, &bundle, &settings, &instance) != RUBBLE_OK) throw std::bad_alloc();

  for (uint32_t bond = 0; bond < bundle.bonds.count; ++bond) {
    rubble_bond_state state{};
    rubble_get_bond(instance, bond, &state);
    // The force is on the first chunk, so it points up where the second bears the first.
    const double lift = -state.force.v[1] / world_settings.gravity.v[1];
    if (std::isfinite(lift)) carried[row<rubble_bond>(bundle.bonds, bond).chunks[lift > 0 ? 1 : 0]] += std::abs(lift);
  }
  return carried;
}

}  // namespace rubble
