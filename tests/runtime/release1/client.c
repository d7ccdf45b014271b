/* A game as release 1 let it be written. It prints the layout of every public struct, then plays and prints what it is
 * told. Each struct that the library writes lies between guards. */
#include <rubble/network.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GUARD 0x5a5a5a5a5a5a5a5aull
/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration takes none. */
#define GUARDED(type, name) \
  struct {                  \
    uint64_t before;        \
    type value;             \
    uint64_t after;         \
  } name = {.before = GUARD, .after = GUARD}
/* NOLINTEND(bugprone-macro-parentheses) */
#define IS_INTACT(name) ((name).before == GUARD && (name).after == GUARD)
#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "failed: %s\n", #condition), exit(1)))
#define LAYOUT(type, last) printf(#type " %zu %zu\n", sizeof(rubble_##type), offsetof(rubble_##type, last))

static void print_layouts(void) {
  /* clang-format off */
  LAYOUT(span, count); LAYOUT(model, flags); LAYOUT(body, inertia_rotation); LAYOUT(hints, lifetime);
  LAYOUT(part, transform); LAYOUT(tag, value); LAYOUT(chunk, hints); LAYOUT(mesh, bounds_max); LAYOUT(range, material);
  LAYOUT(collider, faces); LAYOUT(hull_face, corners); LAYOUT(material, gltf); LAYOUT(texture, wrap_t);
  LAYOUT(image, bytes); LAYOUT(surface, toughness); LAYOUT(sound, loud_force); LAYOUT(bond, normal);
  LAYOUT(overlap, chunks); LAYOUT(triangle, corners); LAYOUT(table, stride); LAYOUT(bundle, colours);
  LAYOUT(hit, sound); LAYOUT(pose, rotation); LAYOUT(motion, spin); LAYOUT(settings, arrival_distance);
  LAYOUT(event, volume); LAYOUT(bullet, energy); LAYOUT(blast, radius); LAYOUT(impact, spin); LAYOUT(outcome, spin);
  LAYOUT(contact, other); LAYOUT(chunk_state, pose); LAYOUT(spot, distance); LAYOUT(message_header, instance);
  /* clang-format on */
}

static void print_events(rubble_instance* instance, const char* cause) {
  GUARDED(rubble_event, event);
  printf("> %s\n", cause);
  while (rubble_next_event(instance, &event.value)) {
    const rubble_event* e = &event.value;
    printf("> type %d, part %d, body %d, height %.2f, impulse %.1f, clip '%s'\n", (int)e->type, (int)e->part,
           (int)e->body, e->motion.pose.position.v[1], e->impulse.v[2], e->clip);
  }
  REQUIRE(IS_INTACT(event));
}

static rubble_instance* create(const rubble_bundle* bundle, uint32_t peer) {
  GUARDED(rubble_settings, settings);
  settings.value = rubble_default_settings();
  settings.value.peer = peer;
  settings.value.peer_count = 2;
  const size_t size = rubble_instance_size(bundle, &settings.value);
  rubble_instance* instance = NULL;
  REQUIRE(rubble_create(&instance, bundle, &settings.value, malloc(size), size) == RUBBLE_OK && IS_INTACT(settings));
  print_events(instance, "create");
  return instance;
}

static void damage(rubble_instance* house) {
  const rubble_bullet bullet = {12, {{1.5f, 3.5f, 1}}, {{0, 0, -8}}, 3500};
  REQUIRE(rubble_shoot(house, &bullet) == RUBBLE_OK);
  print_events(house, "shoot");
  GUARDED(rubble_outcome, outcome);
  const rubble_impact impact = {4, RUBBLE_CAUSE_STRUCK, {{0.5f, 1.5f, 1}}, {{0, 0, -400}}, 0.1f};
  REQUIRE(rubble_collide(house, &impact, &outcome.value) == RUBBLE_OK && IS_INTACT(outcome));
  print_events(house, "collide");
  const rubble_blast blast = {{{2.5f, 1.5f, 1.2f}}, 12000, 2};
  REQUIRE(rubble_explode(house, &blast) == RUBBLE_OK && rubble_damage(house, 8, 1e6f) == RUBBLE_OK);
  print_events(house, "explode");
}

static void land(rubble_instance* house) {
  const rubble_motion motion = {{{{9, 0.5f, 0}}, {{0, 0, 0, 1}}}};
  const rubble_contact floor = {{{9, 0, 0}}, {{0, 1, 0}}, 0, RUBBLE_NONE, 7};
  REQUIRE(rubble_move(house, 4, &motion) == RUBBLE_OK && rubble_touch(house, 4, &floor, 1) == RUBBLE_OK);
  REQUIRE(rubble_advance(house, 0.1f) == RUBBLE_OK && rubble_ignores_contact(house, 0, 1));
  print_events(house, "land");
  REQUIRE(rubble_wake(house, 7) == RUBBLE_OK && rubble_discard(house, 12) == RUBBLE_OK);
  print_events(house, "wake and discard");
  GUARDED(rubble_spot, spot);
  GUARDED(rubble_chunk_state, state);
  REQUIRE(rubble_find_chunk(house, RUBBLE_NONE, floor.point, &spot.value) == RUBBLE_OK && spot.value.chunk == 4);
  REQUIRE(rubble_closest_point(house, 4, floor.point, &spot.value) == RUBBLE_OK && IS_INTACT(spot));
  REQUIRE(rubble_get_chunk(house, 4, &state.value) == RUBBLE_OK && state.value.broken && IS_INTACT(state));
}

static void tell(rubble_instance* house, rubble_instance* peer) {
  uint8_t bytes[1200];
  size_t size = 0;
  GUARDED(rubble_message_header, header);
  REQUIRE(rubble_write_damage(house, bytes, sizeof bytes, &size) == RUBBLE_OK);
  REQUIRE(rubble_read_header(bytes, size, &header.value) == RUBBLE_OK && IS_INTACT(header));
  REQUIRE(rubble_receive(peer, bytes, size, 0) == RUBBLE_OK);
  print_events(peer, "receive");
  REQUIRE(rubble_write_correction(house, bytes, sizeof bytes, &size) == RUBBLE_OK);
  REQUIRE(rubble_write_snapshot(house, bytes, sizeof bytes, &size) == RUBBLE_OK && rubble_reset(peer) == RUBBLE_OK);
  REQUIRE(rubble_load(peer, bytes, size) == RUBBLE_OK);
  print_events(peer, "load");
}

int main(int argc, char** argv) {
  static uint64_t bytes[4096];
  FILE* file = argc == 2 ? fopen(argv[1], "rb") : NULL;
  REQUIRE(file);
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  GUARDED(rubble_bundle, bundle);
  REQUIRE(rubble_open(&bundle.value, bytes, size) == RUBBLE_OK && IS_INTACT(bundle));
  print_layouts();
  rubble_instance *house = create(&bundle.value, 0), *peer = create(&bundle.value, 1);
  damage(house);
  land(house);
  tell(house, peer);
  free(house);
  free(peer);
  return 0;
}
