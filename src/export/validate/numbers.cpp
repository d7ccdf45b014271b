#include "export/validate/numbers.h"

#include "export/rows.h"

namespace rubble {
namespace {

bool is_finite(double value) { return std::isfinite(value); }

template <class Number, size_t N>
bool is_finite(const Number (&values)[N]) {
  return std::all_of(values, values + N, [](Number value) { return std::isfinite(value); });
}

template <class... Fields>
bool all_finite(const Fields&... fields) {
  return (is_finite(fields) && ...);
}

bool holds_numbers(const rubble_body& b) {
  return all_finite(b.volume, b.mass, b.centre, b.inertia, b.inertia_rotation);
}
bool holds_numbers(const rubble_part& p) { return holds_numbers(p.body) && all_finite(p.tag_mass, p.transform); }
bool holds_numbers(const rubble_chunk& c) {
  const rubble_hints& h = c.hints;
  return holds_numbers(c.body) &&
         all_finite(c.health, h.margin, h.sleep_speed, h.sleep_spin, h.linear_drag, h.angular_drag, h.lifetime);
}
bool holds_numbers(const rubble_chip& c) { return all_finite(c.volume, c.centre); }
bool holds_numbers(const rubble_mesh& m) { return all_finite(m.bounds_min, m.bounds_max); }
bool holds_numbers(const rubble_collider& c) { return all_finite(c.centre, c.half_extents, c.rotation); }
bool holds_numbers(const rubble_surface& s) {
  return all_finite(s.density, s.friction, s.restitution, s.crack_impulse, s.break_impulse, s.blast_force, s.toughness);
}
bool holds_numbers(const rubble_sound& s) { return all_finite(s.quiet_force, s.loud_force); }
bool holds_numbers(const rubble_bond& b) { return all_finite(b.area, b.centre, b.normal); }
bool holds_numbers(const rubble_float2& row) { return is_finite(row.v); }
bool holds_numbers(const rubble_float3& row) { return is_finite(row.v); }
bool holds_numbers(const rubble_float4& row) { return is_finite(row.v); }

template <class Row>
void check_numbers(const rubble_table& table, const std::string& name, std::vector<std::string>& faults) {
  for (uint32_t index = 0; index < table.count; ++index) {
    if (holds_numbers(row<Row>(table, index))) continue;
    faults.push_back("row " + std::to_string(index) + " of the " + name + " holds a number that is not finite");
    return;
  }
}

}  // namespace

std::vector<std::string> find_non_finite(const rubble_bundle& bundle) {
  std::vector<std::string> faults;
  if (!all_finite(bundle.model->origin, bundle.model->bounds_min, bundle.model->bounds_max)) {
    faults.emplace_back("the model's origin or bounds hold a number that is not finite");
  }
  check_numbers<rubble_part>(bundle.parts, "parts", faults);
  check_numbers<rubble_chunk>(bundle.chunks, "chunks", faults);
  check_numbers<rubble_chip>(bundle.chips, "chips", faults);
  check_numbers<rubble_mesh>(bundle.meshes, "meshes", faults);
  check_numbers<rubble_collider>(bundle.colliders, "colliders", faults);
  check_numbers<rubble_float3>(bundle.hull_points, "hull points", faults);
  check_numbers<rubble_surface>(bundle.surfaces, "surfaces", faults);
  check_numbers<rubble_sound>(bundle.sounds, "sounds", faults);
  check_numbers<rubble_bond>(bundle.bonds, "bonds", faults);
  check_numbers<rubble_float3>(bundle.positions, "positions", faults);
  check_numbers<rubble_float3>(bundle.normals, "normals", faults);
  check_numbers<rubble_float4>(bundle.tangents, "tangents", faults);
  for (uint32_t set = 0; set < RUBBLE_MAX_SETS; ++set) {
    check_numbers<rubble_float2>(bundle.uvs[set], "UVs of set " + std::to_string(set), faults);
    check_numbers<rubble_float4>(bundle.colours[set], "colours of set " + std::to_string(set), faults);
  }
  return faults;
}

void require_finite(const rubble_bundle& bundle) {
  const std::vector<std::string> faults = find_non_finite(bundle);
  if (!faults.empty()) throw Error(Fault::input, "the bundle is corrupt: " + faults[0]);
}

}  // namespace rubble
