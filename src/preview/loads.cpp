#include "preview/loads.h"

#include "export/bond_states.h"
#include "export/rows.h"

namespace rubble {

std::vector<double> carried_masses(const rubble_bundle& bundle) {
  std::vector<double> carried;
  for (const rubble_chunk& chunk : Rows<rubble_chunk>(bundle.chunks)) carried.push_back(chunk.body.mass);

  const float gravity = rubble_default_world_settings().gravity.v[1];
  const std::vector<rubble_bond_state> states = bond_states(bundle);
  for (uint32_t bond = 0; bond < bundle.bonds.count; ++bond) {
    // The force is on the first chunk, so it points up where the second bears the first.
    const double lift = -states[bond].force.v[1] / gravity;
    if (std::isfinite(lift)) carried[row<rubble_bond>(bundle.bonds, bond).chunks[lift > 0 ? 1 : 0]] += std::abs(lift);
  }
  return carried;
}

}  // namespace rubble
