#include "preview/loads.h"

#include <rubble/collapse.h>

#include "export/rows.h"

namespace rubble {

std::vector<double> carried_masses(const rubble_bundle& bundle) {
  std::vector<double> carried;
  for (const rubble_chunk& chunk : Rows<rubble_chunk>(bundle.chunks)) carried.push_back(chunk.body.mass);

  const rubble_settings settings = rubble_default_settings();
  rubble_options options{sizeof options};
  rubble_default_options(&options);
  std::vector<uint64_t> structure_memory(rubble_structure_size(&bundle) / 8 + 1);
  rubble_structure* structure = nullptr;
  // The runtime refuses a bundle whose figures make no sense, which `validate` explains. It can still be looked at.
  if (rubble_create_structure(&structure, &bundle, structure_memory.data(), 8 * structure_memory.size()) != RUBBLE_OK) {
    return carried;
  }
  options.structure = structure;
  std::vector<uint64_t> memory(rubble_instance_size_with(&bundle, &settings, &options) / 8 + 1);
  rubble_instance* instance = nullptr;
  if (rubble_create_with(&instance, &bundle, &settings, &options, memory.data(), 8 * memory.size()) != RUBBLE_OK) {
    return carried;
  }

  for (uint32_t bond = 0; bond < bundle.bonds.count; ++bond) {
    rubble_bond_state state{sizeof state};
    rubble_get_bond(instance, bond, &state);
    // The force is on the first chunk, so it points up where the second bears the first.
    const double lift = state.force.v[1] / options.gravity;
    if (std::isfinite(lift)) carried[row<rubble_bond>(bundle.bonds, bond).chunks[lift > 0 ? 1 : 0]] += std::abs(lift);
  }
  return carried;
}

}  // namespace rubble
