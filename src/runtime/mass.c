/* SPDX-License-Identifier: MIT
 * The mass properties of a body of several chunks. */
#include "state.h"

#define MOST_SWEEPS 12

typedef struct tensor {
  double m[3][3];
} tensor;

static void add_outer_product(tensor* sum, vec3 a, double weight) {
  for (int row = 0; row < 3; ++row)
    for (int column = 0; column < 3; ++column) sum->m[row][column] += weight * a.v[row] * a.v[column];
}

static void add_inertia(tensor* sum, const rubble_body* chunk, vec3 centre) {
  const vec3 arm = sub(vec_of(chunk->centre), centre);
  add_outer_product(sum, arm, -chunk->mass);
  for (int axis = 0; axis < 3; ++axis) {
    vec3 direction = vec(0, 0, 0);
    direction.v[axis] = 1;
    add_outer_product(sum, rotate(quat_of(chunk->inertia_rotation), direction), chunk->inertia[axis]);
    sum->m[axis][axis] += (double)chunk->mass * dot(arm, arm);
  }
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

static rubble_body unscaled_mass(const rubble_instance* in, uint32_t id) {
  if (in->links[id].next == RUBBLE_NONE) return chunk_row(in, id)->body;
  const body_state* body = &in->bodies[id];
  tensor inertia = {{{0}}};
  double volume = 0;
  for (uint32_t chunk = id; chunk != RUBBLE_NONE; chunk = in->links[chunk].next) {
    add_inertia(&inertia, &chunk_row(in, chunk)->body, body->centre);
    volume += chunk_row(in, chunk)->body.volume;
  }
  double rotation[4] = {0, 0, 0, 1};
  for (int sweep = 0, turns = 1; sweep < MOST_SWEEPS && turns > 0; ++sweep) {
    turns = 0;
    for (int axis = 0; axis < 3; ++axis) turns += turn_about(&inertia, rotation, axis);
  }
  rubble_body combined = {.volume = (float)volume, .mass = body->mass / cubed(body->scale)};
  for (int axis = 0; axis < 3; ++axis) {
    combined.centre[axis] = body->centre.v[axis];
    combined.inertia[axis] = (float)inertia.m[axis][axis];
  }
  for (int i = 0; i < 4; ++i) combined.inertia_rotation[i] = (float)rotation[i];
  return combined;
}

rubble_body rbl_mass_properties(const rubble_instance* in, uint32_t id) {
  const float by = in->options.scale;
  rubble_body mass = unscaled_mass(in, id);
  mass.volume *= cubed(by);
  mass.mass *= cubed(by);
  for (int axis = 0; axis < 3; ++axis) mass.inertia[axis] *= cubed(by) * squared(by);
  return mass;
}
