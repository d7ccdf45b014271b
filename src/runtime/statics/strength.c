/* SPDX-License-Identifier: MIT
 * Decides how strong each bond and join is.
 *
 * Game models are not engineered, and their masses and sizes are often arbitrary. So a bond has its material's
 * strength, or a few times what it and its neighbours bore as they were placed if that is more. */
#include "../world/instance.h"
#include "assembly.h"

#define PASCALS_PER_TOUGHNESS 10.0f /* gives stone 600 kPa in tension, as masonry has */
#define SHEAR_STRENGTH 1.5f         /* of the strength in tension */
#define CRUSH_STRENGTH 5.0f         /* the same */
#define BOND_FRICTION 0.7f          /* the shear that a pascal of compression lets a bond bear besides */
#define FULL_SIZE 6.0f              /* m: a model with a smaller diagonal is a miniature, and weaker in proportion */
#define LEAST_HANGING_CHUNKS 12.0f  /* the column of its own chunks that even the frailest material holds up */
#define SAFETY 4.0f                 /* times what a bond bore as placed */
#define SEAM_SAFETY 3.0f
#define SEAM_STRENGTH 0.6f     /* of the material's */
#define LEAST_AREA_SHARE 1e-9f /* of the squared diagonal */

static float diagonal_of(const rubble_instance* in) { return 2 * length(scaled(in, in->shared->bounds.half)); }

float rbl_bearing_area(const rubble_instance* in, float area) {
  return clamp(area, most(LEAST_AREA_SHARE * squared(diagonal_of(in)), 1e-12f), LARGEST_INPUT);
}

bond_stress rbl_stress(wrench load, vec3 normal, float area) {
  const float side_cubed = area * sqrtf(area);
  const float pull = dot(load.force, normal), twist = dot(load.moment, normal);
  /* A square's section moduli are a sixth of its cubed side in bending, and 0.208 in torsion. */
  const float tension = pull / area, bending = length(sub(load.moment, scale(normal, twist))) * 6 / side_cubed;
  const float shear = length(sub(load.force, scale(normal, pull))) / area + fabsf(twist) / (0.208f * side_cubed);
  const float parting = most(tension + bending, (shear - BOND_FRICTION * most(-tension, 0)) / SHEAR_STRENGTH);
  const float crushing = (bending - tension) / CRUSH_STRENGTH;
  return LITERAL(bond_stress){most(most(parting, crushing), 0), crushing > parting};
}

float rbl_share_of_full_size(const rubble_instance* in) {
  box building = in->bounds;
  FOR_JUNCTIONS (pair, in) building = box_round(building, partner(pair, in)->bounds);
  return least((in->footing.junctions ? 2 * length(building.half) : diagonal_of(in)) / FULL_SIZE, 1);
}

float rbl_material_strength(const rubble_instance* in, uint32_t chunk, float share_of_full_size) {
  const float volume = chunk_volume(in, chunk);
  const float own_weight =
      STANDARD_GRAVITY * chunk_mass(in, chunk) / volume * cube_root(volume) * in->settings.toughness;
  return in->settings.sturdiness *
         most(PASCALS_PER_TOUGHNESS * rbl_toughness(in, chunk) * share_of_full_size, LEAST_HANGING_CHUNKS * own_weight);
}

float rbl_strength(rubble_instance* const instances[2], const uint32_t chunks[2], int is_seam) {
  float material = INFINITY, borne = 0;
  for (int end = 0; end < 2; ++end) {
    const rubble_instance* in = instances[end];
    if (in->loads.assembly != instances[0]->loads.assembly) continue;
    material = least(in->loads.material[chunks[end]], material);
    borne = most(in->loads.borne[chunks[end]] * (1 + ((is_seam ? SEAM_SAFETY : SAFETY) - 1) * in->settings.sturdiness),
                 borne);
  }
  return most(material * (is_seam ? SEAM_STRENGTH : 1), borne);
}
