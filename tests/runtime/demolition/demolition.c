/* demolition BUNDLE
 * Shoots, strikes and blows up a bundle on a host, keeps a guest in step, and prints all that the runtime says, bit for
 * bit. tests/csharp/Demolition.cs is the same game, call for call. Its bodies fall without turning, in steps of 1/64 s,
 * so that each sum rounds once and every language and processor agrees. */
#include <rubble/collapse.h>
#include <rubble/drawing.h>
#include <rubble/network.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STEP (1.0f / 64)
#define STEPS 320u
#define GROUND 7u /* the game's number for it */
#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "failed: %s\n", #condition), exit(1)))

typedef struct loose_body {
  rubble_motion motion;
  float mass; /* 0 unless it is moving */
} loose_body;

static rubble_bundle bundle;
static rubble_instance *host, *guest, *plain;
static rubble_options options = {.size = sizeof options};
static loose_body* bodies;
static uint8_t message[1 << 20];

static void* allocate(size_t count, size_t size) {
  void* memory = calloc(count + 1, size);
  REQUIRE(memory);
  return memory;
}

/* FNV-1a. */
static uint32_t hash(const void* bytes, size_t size) {
  uint32_t sum = 2166136261u;
  for (size_t i = 0; i < size; ++i) sum = (sum ^ ((const uint8_t*)bytes)[i]) * 16777619u;
  return sum;
}

static void say(const char* what, uint32_t value) { printf("%s %u\n", what, (unsigned)value); }

static void say_bytes(const char* what, rubble_result result, const void* bytes, size_t size) {
  printf("%s %d %u\n", what, (int)result, (unsigned)hash(bytes, result == RUBBLE_OK ? size : 0));
}

#define SAY_ANSWER(what, call, answer) say_bytes(what, call, &(answer), sizeof(answer))

static rubble_float3 centre_of(uint32_t chunk) {
  const float* centre = RUBBLE_ROW(rubble_chunk, bundle.chunks, chunk)->body.centre;
  return (rubble_float3){{centre[0], centre[1], centre[2]}};
}

static void follow(const rubble_event* event) {
  if (event->type == RUBBLE_EVENT_CLEAR) memset(bodies, 0, bundle.chunks.count * sizeof *bodies);
  if (event->body >= bundle.chunks.count) return;
  loose_body* body = &bodies[event->body];
  if (event->type == RUBBLE_EVENT_REMOVE || event->type == RUBBLE_EVENT_FREEZE) body->mass = 0;
  if (event->mass.mass > 0) *body = (loose_body){event->motion, event->mass.mass};
  for (int axis = 0; axis < 3 && body->mass > 0; ++axis)
    body->motion.velocity.v[axis] += event->impulse.v[axis] / body->mass;
}

static void take_events(rubble_instance* instance) {
  for (rubble_event e; rubble_next_event(instance, &e);) {
    printf("event %d part %d chunk %d body %d sound %d '%s' redraw %d floats %u\n", (int)e.type, (int)e.part,
           (int)e.chunk, (int)e.body, (int)e.sound, e.clip, rubble_changes_indices(&e) != 0,
           (unsigned)(hash(&e.motion, sizeof e.motion) + hash(&e.mass, sizeof e.mass) +
                      hash(&e.impulse, sizeof e.impulse) + hash(&e.angular_impulse, sizeof e.angular_impulse) +
                      hash(&e.volume, sizeof e.volume)));
    if (instance == host) follow(&e);
  }
}

static void move_bodies(void) {
  const float ground = bundle.model->bounds_min[1];
  for (uint32_t id = 0; id < bundle.chunks.count; ++id) {
    if (!(bodies[id].mass > 0)) continue;
    rubble_motion* motion = &bodies[id].motion;
    motion->velocity.v[1] -= 10 * STEP;
    for (int axis = 0; axis < 3; ++axis) motion->pose.position.v[axis] += motion->velocity.v[axis] * STEP;
    if (motion->pose.position.v[1] <= ground) {
      motion->pose.position.v[1] = ground;
      motion->velocity = motion->spin = (rubble_float3){{0, 0, 0}};
      const rubble_contact contact = {motion->pose.position, {{0, 1, 0}}, 0, RUBBLE_NONE, GROUND};
      rubble_touch(host, id, &contact, 1);
    }
    rubble_move(host, id, motion);
  }
}

static void attack(uint32_t step) {
  const uint32_t chunk = step * 37 % bundle.chunks.count;
  const rubble_float3 point = centre_of(chunk);
  const rubble_bullet bullet = {chunk, point, {{0, 0, -8}}, 3500};
  rubble_impact impact = {chunk, RUBBLE_CAUSE_STRUCK, point, {{0, 0, -3000}}, 0.25f, {{0, 1, -9}}, {{2, 0, 0}}};
  const rubble_blast blast = {point, 90000, 3};
  const rubble_pose moved = {{{0.5f, 0, 0}}, {{0, 0.6f, 0, 0.8f}}};
  rubble_instance* const both[] = {host, plain};
  rubble_outcome outcome;
  if (step % 8 == 1) say("shoot", rubble_shoot(host, &bullet));
  if (step % 32 == 2) SAY_ANSWER("strike", rubble_strike(host, &impact, &outcome), outcome);
  if (step % 32 == 3) say("damage", rubble_damage(host, chunk, 500));
  if (step == 4) SAY_ANSWER("collide", rubble_collide(plain, &impact, &outcome), outcome);
  impact.impulse.v[2] = -RUBBLE_ROW(rubble_surface, bundle.surfaces, 0)->crack_impulse;
  if (step % 32 == 0) SAY_ANSWER("crack", rubble_collide(host, &impact, &outcome), outcome);
  if (step == 20) say("load", rubble_set_load(host, chunk, point, (rubble_float3){{0, -600000, 0}}));
  if (step % 64 == 60) say("detonate", rubble_detonate(both, 2, &blast));
  if (step == 100) say("explode", rubble_explode(host, &blast));
  for (uint32_t i = 0; step == 140 && i < bundle.chunks.count; ++i)
    if (RUBBLE_ROW(rubble_chunk, bundle.chunks, i)->flags & RUBBLE_ANCHORED) rubble_damage(host, i, 1e9f);
  if (step == 200) say("wake", rubble_wake(host, GROUND));
  if (step == 210) say("discard", rubble_discard(host, chunk));
  if (step == 220) say("place", rubble_place(host, &moved));
  if (step == 230) options.lifetime_scale = 0.25f;
  if (step == 230) say("options", rubble_set_options(host, &options));
}

static void look(uint32_t step) {
  const uint32_t chunk = step % bundle.chunks.count;
  const rubble_float3 point = {{1, 2, 3}};
  rubble_status status = {.size = sizeof status};
  rubble_bond_state bond = {.size = sizeof bond};
  rubble_chunk_state state;
  rubble_spot spot;
  rubble_hit hit;
  SAY_ANSWER("status", rubble_get_status(host, &status), status);
  SAY_ANSWER("bond", rubble_get_bond(host, step, &bond), bond);
  SAY_ANSWER("chunk", rubble_get_chunk(host, chunk, &state), state);
  SAY_ANSWER("find", rubble_find_chunk(host, RUBBLE_NONE, point, &spot), spot);
  SAY_ANSWER("closest", rubble_closest_point(host, chunk, point, &spot), spot);
  SAY_ANSWER("point hit", rubble_point_hit(host, chunk, point, &hit), hit);
  SAY_ANSWER("chunk hit", rubble_chunk_hit(&bundle, chunk, 1, &hit), hit);
  SAY_ANSWER("part hit", rubble_part_hit(&bundle, 0, step, &hit), hit);
  say("part", rubble_find_part(&bundle, RUBBLE_ROW(rubble_part, bundle.parts, step % bundle.parts.count)->id));
  say("skips", rubble_skips_contact(host, chunk, 1) != 0);
  say("ignores", rubble_ignores_contact(plain, chunk, 1) != 0);
}

static void draw(void) {
  const size_t pose_count = (size_t)bundle.chunks.count + bundle.parts.count;
  const size_t index_count = (size_t)3 * bundle.triangles.count, list_count = bundle.materials.count;
  rubble_matrix* poses = allocate(pose_count, sizeof *poses);
  uint32_t* indices = allocate(index_count, sizeof *indices);
  rubble_span* lists = allocate(list_count, sizeof *lists);
  rubble_child_shape* children = allocate(bundle.colliders.count, sizeof *children);
  size_t count = 0;
  say_bytes("poses", rubble_write_poses(host, poses, pose_count), poses, pose_count * sizeof *poses);
  rubble_result result = rubble_write_indices(host, indices, index_count, lists, list_count);
  say_bytes("lists", result, lists, list_count * sizeof *lists);
  const rubble_span last = result == RUBBLE_OK ? lists[list_count - 1] : (rubble_span){0, 0};
  say("indices", hash(indices, (last.first + last.count) * sizeof *indices));
  result = rubble_write_standing_shape(host, children, bundle.colliders.count, &count);
  say_bytes("shape", result, children, count * sizeof *children);
  free(poses);
  free(indices);
  free(lists);
  free(children);
}

static void deliver(size_t size) {
  rubble_message_header header;
  rubble_claim claim = {.size = sizeof claim};
  say("message", hash(message, size));
  SAY_ANSWER("header", rubble_read_header(message, size, &header), header);
  SAY_ANSWER("preview", rubble_preview(guest, message, size, &claim), claim);
  say("receive", rubble_receive(guest, message, size, 0.125f));
}

static void tell_guest(uint32_t step) {
  size_t size = 0;
  while (rubble_write_damage(host, message, 1200, &size) == RUBBLE_OK && size > 0) deliver(size);
  if (step == 90 && rubble_write_correction(host, message, sizeof message, &size) == RUBBLE_OK) deliver(size);
  uint32_t cursor = 0;
  while (step == 180 && rubble_write_packet(host, RUBBLE_MESSAGE_SNAPSHOT, &cursor, message, 400, &size) == RUBBLE_OK &&
         size > 0)
    deliver(size);
}

static void play_step(uint32_t step) {
  say("step", step);
  move_bodies();
  rubble_advance(host, STEP);
  rubble_advance(guest, STEP);
  attack(step);
  take_events(host);
  rubble_limit_debris(&host, 1, 120);
  take_events(host);
  tell_guest(step);
  take_events(guest);
  take_events(plain);
  if (step % 4 == 0) look(step);
  if (step % 64 == 0) draw();
}

static void save_and_load(void) {
  size_t size = 0;
  say("measure", rubble_write_snapshot(host, NULL, 0, &size));
  const rubble_result result = rubble_write_snapshot(host, message, size, &size);
  say_bytes("save", result, message, size);
  say("refuse", rubble_refuse(guest, message, size));
  say("reset", rubble_reset(host));
  take_events(host);
  say("load", rubble_load(host, message, size));
  take_events(host);
}

static void say_tables(void) {
  /* clang-format off */
  const rubble_table tables[] = {
      bundle.parts, bundle.tags, bundle.chunks, bundle.meshes, bundle.ranges, bundle.colliders, bundle.hull_points,
      bundle.hull_faces, bundle.materials, bundle.textures, bundle.images, bundle.image_bytes, bundle.surfaces,
      bundle.sounds, bundle.bonds, bundle.chunk_bonds, bundle.overlaps, bundle.triangles, bundle.positions,
      bundle.normals, bundle.tangents, bundle.uvs[0], bundle.uvs[1], bundle.colours[0],
      rubble_get_section(&bundle, RUBBLE_SECTION_CHUNK_CLUSTERS),
      rubble_get_section(&bundle, RUBBLE_SECTION_TRIANGLE_NEIGHBOURS),
      rubble_get_section(&bundle, RUBBLE_SECTION_STANDING_COLLIDERS)};
  /* clang-format on */
  say(rubble_text(&bundle, bundle.model->name), hash(bundle.model, sizeof *bundle.model));
  for (size_t i = 0; i < sizeof tables / sizeof *tables; ++i)
    say("table", hash(tables[i].rows, (size_t)tables[i].count * tables[i].stride));
  uint32_t* pose_indices = allocate(bundle.positions.count, sizeof *pose_indices);
  say_bytes("pose indices", rubble_write_pose_indices(&bundle, pose_indices, bundle.positions.count), pose_indices,
            bundle.positions.count * sizeof *pose_indices);
  free(pose_indices);
}

static void open_bundle(const char* path) {
  FILE* file = fopen(path, "rb");
  REQUIRE(file && fseek(file, 0, SEEK_END) == 0);
  const size_t size = (size_t)ftell(file);
  void* bytes = allocate(size, 1);
  REQUIRE(fseek(file, 0, SEEK_SET) == 0 && fread(bytes, 1, size, file) == size && fclose(file) == 0);
  REQUIRE(rubble_open(&bundle, bytes, size) == RUBBLE_OK);
}

static void create_instances(void) {
  rubble_structure* structure = NULL;
  size_t size = rubble_structure_size(&bundle);
  REQUIRE(rubble_create_structure(&structure, &bundle, allocate(size, 1), size) == RUBBLE_OK);
  rubble_default_options(&options);
  options.structure = structure;
  rubble_settings settings = rubble_default_settings();
  settings.id = 0x123456789ull;
  settings.peer_count = 2;
  size = rubble_instance_size_with(&bundle, &settings, &options);
  REQUIRE(rubble_create_with(&host, &bundle, &settings, &options, allocate(size, 1), size) == RUBBLE_OK);
  settings.peer = 1;
  REQUIRE(rubble_create_with(&guest, &bundle, &settings, &options, allocate(size, 1), size) == RUBBLE_OK);
  size = rubble_instance_size(&bundle, &settings);
  REQUIRE(rubble_create(&plain, &bundle, &settings, allocate(size, 1), size) == RUBBLE_OK);
}

int main(int argc, char** argv) {
  REQUIRE(argc == 2);
  open_bundle(argv[1]);
  say_tables();
  create_instances();
  bodies = allocate(bundle.chunks.count, sizeof *bodies);
  for (uint32_t step = 0; step < STEPS; ++step) play_step(step);
  save_and_load();
  return 0;
}
