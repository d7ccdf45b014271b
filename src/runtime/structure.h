/* SPDX-License-Identifier: MIT */
#ifndef RUBBLE_STRUCTURE_H
#define RUBBLE_STRUCTURE_H

#include "rubble/collapse.h"
#include "statics.h"

/* Of a chunk's weight, left unbalanced when a solve is done. */
#define FINE_TOLERANCE 0.02

/* Stresses are in pascals of tension, or what strains a bond as much. */
typedef struct bond_strength {
  float material;
  float borne;      /* the most that any bond of its two chunks bears in the whole model */
  uint32_t is_seam; /* it joins two clusters */
} bond_strength;

struct rubble_structure {
  const rubble_model* model; /* tells which bundle it is for */
  statics whole;
  bond_strength* strengths;
};

typedef struct bond_stress {
  float pascals;
  int crushes; /* compression is the worst of it */
} bond_stress;

bond_stress rbl_bond_stress(const statics* s, const rubble_bond* bond);
float rbl_bond_strength(const rubble_structure* structure, uint32_t bond, float sturdiness);
/* J/m^2. A chunk that is heavier than its surface would make it is as much tougher, so that it breaks as that would. */
float rbl_toughness(const rubble_bundle* bundle, uint32_t chunk);

#endif
