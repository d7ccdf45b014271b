/* demolition BUNDLE
 * Shoots, strikes and blows up three copies of a bundle on a host, keeps a guest in step, and prints all that the
 * runtime says, bit for bit. tests/csharp/Demolition.cs is the same game, call for call. Its bodies fall without
 * turning, in steps of 1/64 s, so that each sum rounds once and every language and processor agrees. */
#include <rubble/drawing.h>
#include <rubble/network.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STEP (1.0f / 64)
#define STEPS 320u
#define FIRST_ID 0x123456789ull
/* How many bytes an instance takes depends on the size of a pointer, and so does the padding before that figure. */
#define STATUS_BYTES (offsetof(rubble_status, is_idle) + sizeof(int))
#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "failed: %s\n", #condition), exit(1)))

enum { GROUND = 7, BALL = 8 }; /* the game's numbers for its own things */
/* UPPER stands on LOWER, mirrored and stretched. APART is beside them, on its baked anchors. */
enum { LOWER, UPPER, APART, PIECES };

typedef struct loose_body {
  rubble_motion motion;
  float mass; /* 0 unless it is moving */
} loose_body;

typedef struct player {
  rubble_world* world;
  rubble_instance* pieces[PIECES];
} player;

static rubble_bundle bundle;
static player host, guest;
static loose_body* bodies[PIECES]; /* the host's */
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

static int piece_of(const player* in, const rubble_instance* instance) {
  int piece = 0;
  while (piece < PIECES && in->pieces[piece] != instance) ++piece;
  return piece;
}

/* The level is the ground, and a roof a metre over LOWER that stops blasts from below. */
static int touches(void* user, const rubble_instance* instance, const rubble_float3* points, uint32_t count) {
  (void)user, (void)instance;
  for (uint32_t i = 0; i < count; ++i)
    if (points[i].v[1] <= bundle.model->bounds_min[1]) return 1;
  return 0;
}

static int shields(void* user, rubble_float3 from, rubble_float3 to) {
  (void)user;
  const float roof = bundle.model->bounds_max[1] + 1;
  return from.v[1] < roof && to.v[1] > roof;
}

static int stops(void* user, rubble_float3 from, rubble_float3 to, rubble_ray_hit* hit) {
  (void)user;
  const float ground = bundle.model->bounds_min[1];
  if (!(from.v[1] >= ground && to.v[1] < ground)) return 0;
  *hit = (rubble_ray_hit){{{to.v[0], ground, to.v[2]}}, {{0, 1, 0}}, GROUND};
  return 1;
}

static rubble_float3 position_of(int piece, uint32_t chunk) {
  rubble_chunk_state state;
  REQUIRE(rubble_get_chunk(host.pieces[piece], chunk, &state) == RUBBLE_OK);
  return state.pose.position;
}

static void follow(loose_body* of_piece, const rubble_event* event) {
  if (event->type == RUBBLE_EVENT_CLEAR) memset(of_piece, 0, bundle.chunks.count * sizeof *of_piece);
  if (event->body >= bundle.chunks.count) return;
  loose_body* body = &of_piece[event->body];
  if (event->type == RUBBLE_EVENT_REMOVE || event->type == RUBBLE_EVENT_FREEZE) body->mass = 0;
  if (event->mass.mass > 0 && event->type != RUBBLE_EVENT_CHIP) *body = (loose_body){event->motion, event->mass.mass};
  for (int axis = 0; axis < 3 && body->mass > 0; ++axis)
    body->motion.velocity.v[axis] += event->impulse.v[axis] / body->mass;
}

static void take_events(const player* of) {
  for (rubble_event e; rubble_next_event(of->world, &e);) {
    const int piece = piece_of(of, e.instance);
    const float figures[] = {e.loudness, e.lost, e.seconds}, of_chip[] = {e.size, (float)(e.rests ? e.chip : 0)};
    printf("event %d piece %d part %d chunk %d body %d flags %d material %d sound %d '%s' redraw %d floats %u\n",
           (int)e.type, piece, (int)e.part, (int)e.chunk, (int)e.body, (int)e.body_flags, (int)e.material, (int)e.sound,
           e.clip, rubble_changes_indices(&e) != 0,
           (unsigned)(hash(&e.motion, sizeof e.motion) + hash(&e.mass, sizeof e.mass) +
                      hash(&e.impulse, sizeof e.impulse) + hash(&e.angular_impulse, sizeof e.angular_impulse) +
                      hash(figures, sizeof figures) + hash(of_chip, sizeof of_chip)));
    if (of == &host) follow(bodies[piece], &e);
  }
}

static rubble_contact contact_with(uint64_t other, int piece, uint32_t chunk, rubble_float3 point) {
  return (rubble_contact){
      .instance = host.pieces[piece], .chunk = chunk, .other_chunk = RUBBLE_NONE, .point = point, .other = other};
}

static void move_bodies(int piece) {
  const float ground = bundle.model->bounds_min[1];
  for (uint32_t id = 0; id < bundle.chunks.count; ++id) {
    if (!(bodies[piece][id].mass > 0)) continue;
    rubble_motion* motion = &bodies[piece][id].motion;
    motion->velocity.v[1] -= 10 * STEP;
    for (int axis = 0; axis < 3; ++axis) motion->pose.position.v[axis] += motion->velocity.v[axis] * STEP;
    if (motion->pose.position.v[1] <= ground) {
      motion->pose.position.v[1] = ground;
      rubble_contact contact = contact_with(GROUND, piece, id, motion->pose.position);
      contact.normal.v[1] = 1;
      contact.speed = -motion->velocity.v[1];
      motion->velocity = motion->spin = (rubble_float3){{0, 0, 0}};
      rubble_collide(host.world, &contact, 1, NULL);
    }
    rubble_move(host.pieces[piece], id, motion);
  }
}

static void throw_ball(int piece, uint32_t chunk, float mass, float speed) {
  rubble_contact contact = contact_with(BALL, piece, chunk, position_of(piece, chunk));
  contact.normal.v[2] = -1;
  contact.speed = speed;
  contact.other_mass = mass;
  contact.other_box = (rubble_box){{contact.point, {{0, 0, 0, 1}}}, {{0.25f, 0.25f, 0.25f}}};
  rubble_outcome outcome;
  SAY_ANSWER("collide", rubble_collide(host.world, &contact, 1, &outcome), outcome);
}

static void attack(uint32_t step) {
  const uint32_t chunk = step * 37 % bundle.chunks.count;
  const int piece = (int)(step / 8 % PIECES);
  rubble_instance* const target = host.pieces[piece];
  const rubble_float3 point = position_of(piece, chunk);
  const rubble_bullet bullet = {chunk, point, {{0, 0, -8}}, 3500};
  const rubble_blast blast = {point, 90000, 3, step == 100 ? target : NULL};
  if (step % 8 == 1) say("shoot", rubble_shoot(target, &bullet));
  if (step % 32 == 2) throw_ball(piece, chunk, 1000, 16);
  if (step % 32 == 3) say("damage", rubble_damage(target, chunk, 500));
  if (step % 32 == 20) throw_ball(piece, chunk, 64, 6);
  if (step == 20) say("load", rubble_set_load(target, chunk, point, (rubble_float3){{0, -600000, 0}}));
  if (step % 64 == 60 || step == 100) say("explode", rubble_explode(host.world, &blast));
  for (uint32_t i = 0; step == 140 && i < bundle.chunks.count; ++i)
    if (RUBBLE_ROW(rubble_chunk, bundle.chunks, i)->flags & RUBBLE_ANCHORED) rubble_damage(host.pieces[LOWER], i, 1e9f);
  if (step == 210) say("discard", rubble_discard(target, chunk));
}

static rubble_world_settings world_settings(uint32_t peer) {
  rubble_world_settings settings = rubble_default_world_settings();
  settings.level.touches = touches;
  settings.level.shields = shields;
  settings.level.stops = stops;
  settings.most_chips = 300;
  settings.peer = peer;
  settings.peer_count = 2;
  return settings;
}

static void change_level(uint32_t step) {
  const rubble_motion carried = {{{{64, 0, 0}}, {{0, 0.6f, 0, 0.8f}}}, {{4, 0, 0}}, {{0, 0.5f, 0}}, 0};
  rubble_world_settings budget = world_settings(0);
  budget.most_debris = budget.most_chips = 120;
  rubble_settings brief = rubble_default_settings();
  brief.lifetime_scale = 0.25f;
  brief.joins = 0;
  if (step == 180) say("world settings", rubble_set_world_settings(host.world, &budget));
  if (step == 200) say("wake", rubble_wake(host.world, GROUND));
  if (step == 220) say("place", rubble_place(host.pieces[APART], &carried));
  if (step == 230) say("settings", rubble_set_settings(host.pieces[APART], &brief));
}

static void look_at_joins(const rubble_instance* instance, uint32_t chunk) {
  rubble_join joins[4];
  rubble_overlapped overlapped[4];
  const uint32_t count = rubble_list_joins(instance, joins, 4);
  say("joins", count);
  for (uint32_t i = 0; i < count && i < 4; ++i)
    printf("join %d %d %d %d %u\n", piece_of(&host, joins[i].other_instance), (int)joins[i].chunk,
           (int)joins[i].other_chunk, joins[i].holds != 0,
           (unsigned)(hash(&joins[i].centre, sizeof joins[i].centre) + hash(&joins[i].area, sizeof joins[i].area)));
  const uint32_t overlaps = rubble_list_overlaps(instance, chunk, overlapped, 4);
  for (uint32_t i = 0; i < overlaps && i < 4; ++i)
    printf("overlap %d %d\n", piece_of(&host, overlapped[i].instance), (int)overlapped[i].body);
  say("ignores", rubble_ignores_contact(instance, chunk, host.pieces[LOWER], 1) != 0);
}

static void look(uint32_t step) {
  rubble_instance* const instance = host.pieces[step % PIECES];
  const uint32_t chunk = step % bundle.chunks.count;
  const rubble_float3 point = {{1, 2, 3}};
  rubble_status status;
  rubble_bond_state bond;
  rubble_chunk_state state;
  rubble_spot spot;
  rubble_hit hit;
  say_bytes("status", rubble_get_status(host.world, instance, &status), &status, STATUS_BYTES);
  say_bytes("world", rubble_get_status(host.world, NULL, &status), &status, STATUS_BYTES);
  SAY_ANSWER("bond", rubble_get_bond(instance, step, &bond), bond);
  SAY_ANSWER("chunk", rubble_get_chunk(instance, chunk, &state), state);
  SAY_ANSWER("find", rubble_find_chunk(instance, RUBBLE_NONE, point, &spot), spot);
  SAY_ANSWER("closest", rubble_closest_point(instance, chunk, point, &spot), spot);
  SAY_ANSWER("point hit", rubble_point_hit(instance, chunk, point, &hit), hit);
  SAY_ANSWER("chunk hit", rubble_chunk_hit(&bundle, chunk, 1, &hit), hit);
  SAY_ANSWER("part hit", rubble_part_hit(&bundle, 0, step, &hit), hit);
  say("part", rubble_find_part(&bundle, RUBBLE_ROW(rubble_part, bundle.parts, step % bundle.parts.count)->id));
  say("part colliders", rubble_part_colliders(&bundle, step % bundle.parts.count).count);
  look_at_joins(instance, chunk);
}

static void draw(const rubble_instance* instance) {
  const size_t pose_count = (size_t)bundle.chunks.count + bundle.parts.count + bundle.chips.count;
  const size_t index_count = (size_t)3 * bundle.triangles.count, list_count = bundle.materials.count;
  rubble_matrix* poses = allocate(pose_count, sizeof *poses);
  uint32_t* indices = allocate(index_count, sizeof *indices);
  rubble_span* lists = allocate(list_count, sizeof *lists);
  rubble_child_shape* children = allocate(bundle.colliders.count, sizeof *children);
  size_t count = 0;
  say_bytes("poses", rubble_write_poses(instance, poses, pose_count), poses, pose_count * sizeof *poses);
  rubble_result result = rubble_write_indices(instance, indices, index_count, lists, list_count);
  say_bytes("lists", result, lists, list_count * sizeof *lists);
  const rubble_span last = result == RUBBLE_OK ? lists[list_count - 1] : (rubble_span){0, 0};
  say("indices", hash(indices, (last.first + last.count) * sizeof *indices));
  result = rubble_write_standing_shape(instance, RUBBLE_NONE, children, bundle.colliders.count, &count);
  say_bytes("shape", result, children, count * sizeof *children);
  result = rubble_write_standing_shape(instance, 0, children, bundle.colliders.count, &count);
  say_bytes("chunk shape", result, children, count * sizeof *children);
  free(poses);
  free(indices);
  free(lists);
  free(children);
}

static void deliver(size_t size) {
  rubble_message_header header;
  rubble_claim claim;
  say("message", hash(message, size));
  SAY_ANSWER("header", rubble_read_header(message, size, &header), header);
  say_bytes("preview", rubble_preview(guest.world, message, size, &claim), &claim.resets,
            offsetof(rubble_claim, bounds_max) + sizeof claim.bounds_max - offsetof(rubble_claim, resets));
  say("receive", rubble_receive(guest.world, message, size, 0.125f));
}

static void deliver_packets(rubble_message_type type, size_t capacity) {
  for (int piece = 0; piece < PIECES; ++piece) {
    uint32_t cursor = 0;
    size_t size = 0;
    while (rubble_write_packet(host.pieces[piece], type, &cursor, message, capacity, &size) == RUBBLE_OK && size > 0)
      deliver(size);
  }
}

static void tell_guest(uint32_t step) {
  size_t size = 0;
  while (rubble_write_damage(host.world, message, 1200, &size) == RUBBLE_OK && size > 0) deliver(size);
  if (step == 90) deliver_packets(RUBBLE_MESSAGE_CORRECTION, sizeof message);
  if (step == 180) deliver_packets(RUBBLE_MESSAGE_SNAPSHOT, 400);
}

static void play_step(uint32_t step) {
  say("step", step);
  for (int piece = 0; piece < PIECES; ++piece) move_bodies(piece);
  rubble_advance(host.world, STEP);
  rubble_advance(guest.world, STEP);
  attack(step);
  change_level(step);
  take_events(&host);
  tell_guest(step);
  take_events(&guest);
  if (step % 4 == 0) look(step);
  if (step % 64 == 0) draw(host.pieces[step % PIECES]);
  if (step % 64 == 63) REQUIRE(!rubble_check_world(host.world) && !rubble_check_world(guest.world));
}

static void save_and_load(int piece) {
  size_t size = 0;
  say("measure", rubble_write_snapshot(host.pieces[piece], NULL, 0, &size));
  const rubble_result result = rubble_write_snapshot(host.pieces[piece], message, size, &size);
  say_bytes("save", result, message, size);
  say("refuse", rubble_refuse(guest.world, message, size));
  say("reset", rubble_reset(host.pieces[piece]));
  take_events(&host);
  say("load", rubble_load(host.pieces[piece], message, size));
  take_events(&host);
}

static void say_tables(void) {
  /* clang-format off */
  const rubble_table tables[] = {
      bundle.parts, bundle.tags, bundle.chunks, bundle.meshes, bundle.ranges, bundle.colliders, bundle.hull_points,
      bundle.hull_faces, bundle.materials, bundle.textures, bundle.images, bundle.image_bytes, bundle.surfaces,
      bundle.sounds, bundle.bonds, bundle.chunk_bonds, bundle.overlaps, bundle.triangles, bundle.positions,
      bundle.normals, bundle.tangents, bundle.uvs[0], bundle.uvs[1], bundle.colours[0],
      bundle.chips, bundle.chunk_chips, bundle.chip_links, bundle.triangle_chips,
      rubble_get_section(&bundle, RUBBLE_SECTION_CHUNK_CLUSTERS),
      rubble_get_section(&bundle, RUBBLE_SECTION_TRIANGLE_NEIGHBOURS),
      rubble_get_section(&bundle, RUBBLE_SECTION_STANDING_COLLIDERS),
      rubble_get_section(&bundle, RUBBLE_SECTION_PART_COLLIDERS)};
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

static void build_level(player* of, uint32_t peer) {
  const rubble_world_settings level = world_settings(peer);
  REQUIRE(rubble_create_world(&of->world, &level) == RUBBLE_OK);
  for (int piece = 0; piece < PIECES; ++piece) {
    rubble_settings settings = rubble_default_settings();
    settings.id = FIRST_ID + (uint64_t)piece;
    if (piece == UPPER) {
      settings.pose.position.v[1] = bundle.model->bounds_max[1] - bundle.model->bounds_min[1];
      settings.scale = (rubble_float3){{-1, 1, 1.25f}};
      settings.toughness = 0.5f;
    }
    if (piece == APART) {
      settings.pose.position.v[0] = 32;
      settings.joins = 0;
    }
    REQUIRE(rubble_create(of->world, &bundle, &settings, &of->pieces[piece]) == RUBBLE_OK);
  }
}

int main(int argc, char** argv) {
  REQUIRE(argc == 2);
  open_bundle(argv[1]);
  say_tables();
  build_level(&host, 0);
  build_level(&guest, 1);
  for (int piece = 0; piece < PIECES; ++piece) bodies[piece] = allocate(bundle.chunks.count, sizeof *bodies[piece]);
  for (uint32_t step = 0; step < STEPS; ++step) play_step(step);
  for (int piece = 0; piece < PIECES; ++piece) save_and_load(piece);
  rubble_destroy(host.pieces[LOWER]);
  say("advance", rubble_advance(host.world, STEP));
  take_events(&host);
  rubble_destroy_world(host.world);
  rubble_destroy_world(guest.world);
  rubble_close(&bundle);
  return 0;
}
