/* SPDX-License-Identifier: MIT
 * The mass properties of a body, at its instance's scale. */
#include "../world/instance.h"

#define MOST_SWEEPS 12

typedef struct tensor {
  double m[3][3];
} tensor;

static void add_outer_product(tensor* sum, vec3 a, double weight) {
  for (int row = 0; row < 3; ++row)
    for (int column = 0; column < 3; ++column) sum->m[row][column] += weight * a.v[row] * a.v[column];
}

/* A chunk's spread of mass about `centre`. Unlike an inertia, that stretches as the chunk does. */
static void add_spread(tensor* sum, const rubble_instance* in, uint32_t chunk, vec3 centre) {
  const rubble_body* mass = &chunk_row(in->bundle, chunk)->body;
  const double half_trace = ((double)mass->inertia[0] + mass->inertia[1] + mass->inertia[2]) / 2;
  add_outer_product(sum, sub(chunk_centre(in, chunk), centre), chunk_mass(in, chunk));
  for (int axis = 0; axis < 3; ++axis)
    add_outer_product(sum, scaled(in, rotate(quat_of(mass->inertia_rotation), on_axis(axis, 1))),
                      (half_trace - mass->inertia[axis]) * in->volume_scale);
}

static void turn_pair(double* a, double* b, double cosine, double sine) {
  const double first = *a;
  *a = cosine * first + sine * *b;
  *b = cosine * *b - sine * first;
}

/* One step of Jacobi's method: turns the axes about one of them so that the other two have no product of inertia. */
static int turn_about(tensor* t, double rotation[4], int axis) {
  const int p = (axis + 1) % 3, q = (axis + 2) % 3;
  if (!(fabs(t->m[p][q]) > 1e-9 * (fabs(t->m[p][p]) + fabs(t->m[q][q])))) return 0;
  const double cotangent = (t->m[p][p] - t->m[q][q]) / (2 * t->m[p][q]); /* of twice the angle */
  const double tangent = (cotangent < 0 ? -1 : 1) / (fabs(cotangent) + sqrt(cotangent * cotangent + 1));
  const double cosine = 1 / sqrt(tangent * tangent + 1), sine = tangent * cosine;
  for (int i = 0; i < 3; ++i) turn_pair(&t->m[p][i], &t->m[q][i], cosine, sine);
  for (int i = 0; i < 3; ++i) turn_pair(&t->m[i][p], &t->m[i][q], cosine, sine);

  const double half_cosine = sqrt((1 + cosine) / 2), half_sine = sine / (2 * half_cosine);
  turn_pair(&rotation[p], &rotation[q], half_cosine, half_sine);
  turn_pair(&rotation[axis], &rotation[3], half_cosine, half_sine);
  return 1;
}

rubble_body rbl_mass_properties(const rubble_instance* in, uint32_t id) {
  const body_state* body = body_named(in, id);
  const vec3 by = in->settings.scale;
  rubble_body mass = chunk_row(in->bundle, id)->body;
  mass.volume = body->volume;
  mass.mass = body->mass;
  if (body->chunk_count == 1 && by.v[0] == by.v[1] && by.v[1] == by.v[2]) {
    for (int axis = 0; axis < 3; ++axis) mass.inertia[axis] *= in->volume_scale * squared(by.v[0]);
    return mass;
  }
  tensor spread = {{{0}}};
  FOR_CHAIN (chunk, in->bodies.links, id) add_spread(&spread, in, chunk, body->centre);
  double rotation[4] = {0, 0, 0, 1};
  for (int sweep = 0, turns = 1; sweep < MOST_SWEEPS && turns > 0; ++sweep) {
    turns = 0;
    for (int axis = 0; axis < 3; ++axis) turns += turn_about(&spread, rotation, axis);
  }
  for (int a = 0, b = 1, c = 2; a < 3; b = c, c = a++) {
    mass.centre[a] = body->centre.v[a] / by.v[a];
    mass.inertia[a] = (float)(spread.m[b][b] + spread.m[c][c]);
  }
  for (int i = 0; i < 4; ++i) mass.inertia_rotation[i] = (float)rotation[i];
  return mass;
}
