// For tests that read stored files, or change a bundle's bytes.
#pragma once

#include <xxhash.h>

#include <cstring>
#include <fstream>
#include <iterator>

#include "runtime/game.h"

namespace rubble {

constexpr size_t kChecksumAt = 8, kVersionAt = 16, kSectionCountAt = 20, kSizeAt = 24, kDirectoryAt = 32;

inline Bytes fixture(const std::string& name) {
  std::ifstream file(RUBBLE_SOURCE_DIR "/tests/fixtures/" + name, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

template <class Value>
void poke(Bytes& bytes, size_t at, Value value) {
  std::memcpy(&bytes[at], &value, sizeof value);
}

inline uint32_t peek(const Bytes& bytes, size_t at) {
  uint32_t value = 0;
  std::memcpy(&value, &bytes[at], sizeof value);
  return value;
}

inline void repair_checksum(Bytes& bytes) {
  poke(bytes, kChecksumAt, XXH64(&bytes[kVersionAt], bytes.size() - kVersionAt, 0));
}

inline rubble_result try_open(const Bytes& bytes) {
  rubble_bundle bundle;
  const rubble_result result = rubble_open(&bundle, bytes.data(), bytes.size());
  rubble_close(&bundle);
  return result;
}

/// Reads through every reference that the loader vouches for, by calls that the sanitizers watch.
inline void use_fully(const rubble_bundle& b) {
  size_t letters = std::strlen(rubble_text(&b, b.model->name));
  rubble_hit hit;
  for (uint32_t part = 0; part < b.parts.count; ++part)
    for (uint32_t triangle = 0; rubble_part_hit(&b, part, triangle, &hit) == RUBBLE_OK; ++triangle)
      letters += std::strlen(rubble_text(&b, row<rubble_sound>(b.sounds, hit.sound).name));
  EXPECT_LE(letters, size_t{b.strings.count} * (1 + b.parts.count * b.triangles.count));

  const World owner;
  rubble_world* world = owner.handle;
  rubble_instance *instance = nullptr, *upstairs = nullptr;
  const rubble_settings settings = rubble_default_settings(), on_top = placed_at({0, 3, 0});
  ASSERT_EQ(rubble_create(world, &b, &settings, &instance), RUBBLE_OK);
  ASSERT_EQ(rubble_create(world, &b, &on_top, &upstairs), RUBBLE_OK);
  const rubble_blast blast{{{1, 1, 1}}, 9000, 3};
  rubble_explode(world, &blast);
  rubble_advance(world, 0.1f);
  ASSERT_STREQ(rubble_check_world(world), nullptr);
  for (uint32_t chunk = 0; chunk < b.chunks.count; ++chunk) {
    for (rubble_event event; rubble_next_event(world, &event);) letters += std::strlen(event.clip);
    const rubble_bullet bullet{chunk, {}, {{0, 0, 8}}, 600};
    const rubble_contact crash{.instance = instance, .chunk = chunk, .normal = {{0, 1, 0}}, .speed = 20};
    const rubble_contact rest{instance, instance, chunk, chunk / 2, {}, {{0, 1, 0}}};
    rubble_spot spot;
    rubble_closest_point(instance, chunk, {}, &spot);
    rubble_collide(world, &rest, 1, nullptr);
    rubble_shoot(instance, &bullet);
    rubble_collide(world, &crash, 1, nullptr);
    for (const float speed : {-20.0f, 0.0f, 0.0f}) {
      const rubble_motion motion{{{}, {{0, 0, 0, 1}}}, {{0, speed, 0}}};
      rubble_move(instance, chunk, &motion);
    }
  }
  rubble_world_settings tight = owner.settings;
  tight.most_debris = 3;
  rubble_set_world_settings(world, &tight);
  rubble_advance(world, 0.1f);
  rubble_spot spot;
  rubble_find_chunk(instance, RUBBLE_NONE, {{2, 2, 2}}, &spot);
  uint8_t message[2000];
  size_t size = 0;
  rubble_write_damage(world, message, sizeof message, &size);
  if (rubble_write_snapshot(instance, message, sizeof message, &size) == RUBBLE_OK)
    rubble_load(instance, message, size);
  ASSERT_STREQ(rubble_check_world(world), nullptr);
}

inline uint64_t hash_of_tables(const rubble_bundle& b) {
  uint64_t hash = 0;
  for (const rubble_table& table :
       {b.chunks,      b.meshes,      b.ranges,         b.colliders,           b.hull_points,        b.hull_faces,
        b.bonds,       b.chunk_bonds, b.overlaps,       b.triangles,           b.positions,          b.normals,
        b.tangents,    b.uvs[0],      b.colours[0],     b.triangle_neighbours, b.standing_colliders, b.chips,
        b.chunk_chips, b.chip_links,  b.triangle_chips, b.sections[0]})
    hash = XXH64(table.rows, size_t{table.count} * table.stride, hash);
  return hash;
}

}  // namespace rubble
