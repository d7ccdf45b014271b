#include "export/bond_states.h"

#include <memory>
#include <new>

namespace rubble {

std::vector<rubble_bond_state> bond_states(const rubble_bundle& bundle) {
  const rubble_world_settings world_settings = rubble_default_world_settings();
  const rubble_settings settings = rubble_default_settings();
  rubble_world* world = nullptr;
  rubble_instance* instance = nullptr;
  rubble_result result = rubble_create_world(&world, &world_settings);
  const std::unique_ptr<rubble_world, decltype(&rubble_destroy_world)> owner(world, rubble_destroy_world);
  if (result == RUBBLE_OK) result = rubble_create(world, &bundle, &settings, &instance);

  std::vector<rubble_bond_state> states(bundle.bonds.count);
  for (uint32_t bond = 0; result == RUBBLE_OK && bond < states.size(); ++bond)
    result = rubble_get_bond(instance, bond, &states[bond]);
  if (result == RUBBLE_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
  return states;
}

}  // namespace rubble
