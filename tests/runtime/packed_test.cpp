// The decoder, on the stored packed bundles. tests/bundle holds what it decodes against the plain form.
#include <future>

#include "geometry/random.h"
#include "runtime/files.h"

namespace rubble {
namespace {

const char* const kPackedFixtures[] = {"packed/building.rubble", "packed/wall.rubble", "packed/sheet.rubble"};

size_t directory_row_of(const Bytes& bytes, const char* type) {
  size_t at = kDirectoryAt;
  while (std::memcmp(&bytes.at(at), type, 4) != 0) at += 16;
  return at;
}

size_t section_at(const Bytes& bytes, const char* type) { return peek(bytes, directory_row_of(bytes, type) + 4); }

Bytes bytes_of_rows(const rubble_table& table, uint32_t count) {
  return {table.rows, table.rows + size_t{count} * table.stride};
}

/// An allocator that keeps books, and gives only so many blocks.
struct Lender {
  rubble_result open(rubble_bundle& bundle, const Bytes& bytes, rubble_tier tier = RUBBLE_TIER_WHOLE) {
    const rubble_allocator allocator{allocate, release, this};
    return rubble_open_tier(&bundle, bytes.data(), bytes.size(), tier, &allocator);
  }
  static void* allocate(void* user, size_t size) {
    Lender& self = *static_cast<Lender*>(user);
    if (self.blocks_left-- <= 0) return nullptr;
    self.held += size;
    self.asked += size;
    return std::malloc(size);
  }
  static void release(void* user, void* memory, size_t size) {
    static_cast<Lender*>(user)->held -= size;
    std::free(memory);
  }

  int blocks_left = 100;
  size_t held = 0, asked = 0;
};

TEST(Packed, DecodesToTheSameBitsOnEveryPortAndInEveryRelease) {
  const uint64_t hashes[] = {0x2fca12a42517c76d, 0x929d160bfb614c1d, 0x6932c8025bdafefd};
  for (size_t i = 0; i < std::size(hashes); ++i)
    EXPECT_EQ(hash_of_tables(Model(fixture(kPackedFixtures[i])).bundle), hashes[i]) << kPackedFixtures[i];
}

TEST(Packed, HasWhatItsModelHad) {
  const Model wall(fixture("packed/wall.rubble"));
  const rubble_bundle& b = wall.bundle;
  EXPECT_EQ(b.format_version, RUBBLE_FORMAT_PACKED);
  EXPECT_EQ(b.chunks.count, 4);
  EXPECT_GT(b.chips.count, 4);
  EXPECT_EQ(b.tangents.count, b.positions.count);
  EXPECT_THAT(row<rubble_mesh>(b.meshes, 0).bounds_max,
              testing::Pointwise(testing::FloatNear(1e-4f), {2.0f, 1.5f, 0.15f}));
  double volume = 0;
  for (uint32_t chip = 0; chip < b.chips.count; ++chip) volume += row<rubble_chip>(b.chips, chip).volume;
  EXPECT_NEAR(volume, 4 * 3 * 0.3, 1e-3);
  rubble_hit hit;
  ASSERT_EQ(rubble_chunk_hit(&b, 3, 0, &hit), RUBBLE_OK);
  EXPECT_STREQ(rubble_text(&b, row<rubble_sound>(b.sounds, hit.sound).name), "concrete");
}

TEST(Packed, HasAVersionThatEarlierLoadersCallNewer) {
  EXPECT_EQ(peek(fixture("packed/wall.rubble"), kVersionAt), 2);
  EXPECT_EQ(peek(write_bundle(house_tables()), kVersionAt), 1);
}

TEST(Packed, TheIntactTierIsTheStartOfTheWhole) {
  const Bytes bytes = fixture("packed/building.rubble");
  const OpenedBundle whole(bytes), intact(bytes, RUBBLE_TIER_INTACT);
  EXPECT_EQ(intact.tier, RUBBLE_TIER_INTACT);
  EXPECT_LT(intact.memory_size, whole.memory_size / 2);
  EXPECT_EQ(intact.whole_size, whole.memory_size);
  EXPECT_EQ(intact.chips.count, 0);
  using B = rubble_bundle;
  for (const auto table : {&B::chunks, &B::bonds, &B::chunk_bonds, &B::ranges, &B::triangles, &B::positions,
                           &B::normals, &B::colliders, &B::hull_points, &B::hull_faces, &B::standing_colliders}) {
    const uint32_t count = (intact.*table).count;
    ASSERT_THAT(count, testing::AllOf(testing::Gt(0), testing::Le((whole.*table).count)));
    EXPECT_EQ(bytes_of_rows(intact.*table, count), bytes_of_rows(whole.*table, count));
  }
  for (uint32_t i = 0; i < whole.chunks.count; ++i) {
    const auto& chunk = row<rubble_chunk>(intact.chunks, i);
    const auto &mesh = row<rubble_mesh>(intact.meshes, chunk.mesh), &full = row<rubble_mesh>(whole.meshes, chunk.mesh);
    EXPECT_EQ(mesh.triangles.count, 0);
    EXPECT_THAT(mesh.bounds_min, testing::ElementsAreArray(full.bounds_min));
    EXPECT_THAT(mesh.bounds_max, testing::ElementsAreArray(full.bounds_max));
  }
  rubble_hit hit;
  EXPECT_EQ(rubble_part_hit(&intact, 0, 0, &hit), RUBBLE_OK);
  EXPECT_EQ(rubble_chunk_hit(&intact, 0, 0, &hit), RUBBLE_ERROR_ONLY_INTACT);
}

TEST(Packed, TheRestOpensOnAnotherThreadWhileAWorldUsesTheFirstTier) {
  const Bytes bytes = fixture("packed/building.rubble");
  const auto blow_up = [&](rubble_tier tier) {
    const OpenedBundle first(bytes, tier);
    std::shared_future<OpenedBundle> rest = std::async(std::launch::async, [&] { return OpenedBundle(bytes); });
    rubble_world_settings level = rubble_default_world_settings();
    level.level.user = &rest;
    level.level.open_whole = [](void* user, const rubble_instance*) -> const rubble_bundle* {
      return &static_cast<decltype(rest)*>(user)->get();
    };
    rubble_world* world = nullptr;
    EXPECT_EQ(rubble_create_world(&world, &level), RUBBLE_OK);
    const rubble_settings settings = rubble_default_settings();
    rubble_instance* instance = nullptr;
    EXPECT_EQ(rubble_create(world, &first, &settings, &instance), RUBBLE_OK);
    for (int step = 0; step < 20; ++step) rubble_advance(world, 0.1f);
    const rubble_blast blast{{{0, 1, 2}}, 1e6f, 4};
    EXPECT_EQ(rubble_explode(world, &blast), RUBBLE_OK);
    Bytes snapshot(4000);
    size_t size = 0;
    EXPECT_EQ(rubble_write_snapshot(instance, snapshot.data(), snapshot.size(), &size), RUBBLE_OK);
    EXPECT_GT(size, 60);
    rubble_destroy_world(world);
    return snapshot;
  };
  EXPECT_EQ(blow_up(RUBBLE_TIER_INTACT), blow_up(RUBBLE_TIER_WHOLE));
}

TEST(Packed, KeepsOneBlockOfTheGamesAllocatorUntilItIsClosed) {
  const Bytes bytes = fixture("packed/wall.rubble");
  rubble_bundle bundle;
  for (const int blocks : {0, 1}) {
    Lender poor{blocks};
    EXPECT_EQ(poor.open(bundle, bytes), RUBBLE_ERROR_OUT_OF_MEMORY);
    EXPECT_EQ(poor.held + bundle.chunks.count, 0);
  }
  Lender lender;
  ASSERT_EQ(lender.open(bundle, bytes), RUBBLE_OK);
  EXPECT_EQ(lender.held, bundle.memory_size);
  for (int times = 0; times < 2; ++times) rubble_close(&bundle);
  rubble_close(nullptr);
  EXPECT_EQ(lender.held + bundle.chunks.count, 0);

  const rubble_allocator half{Lender::allocate, nullptr, &lender};
  EXPECT_EQ(rubble_open_tier(&bundle, bytes.data(), bytes.size(), RUBBLE_TIER_WHOLE, &half), RUBBLE_ERROR_ARGUMENT);
}

TEST(Packed, APlainBundleTakesNoMemoryAndIsAlwaysWhole) {
  const Bytes bytes = fixture("v1/building.rubble");
  Lender poor{0};
  rubble_bundle bundle;
  ASSERT_EQ(poor.open(bundle, bytes, RUBBLE_TIER_INTACT), RUBBLE_OK);
  EXPECT_EQ(bundle.tier, RUBBLE_TIER_WHOLE);
  rubble_close(&bundle);
}

TEST(Packed, RefusesEveryPrefixOfTheFileAndOfEachStream) {
  const Bytes whole = fixture("packed/building.rubble");
  for (size_t size = 0; size < whole.size(); ++size)
    ASSERT_EQ(try_open(Bytes(whole.data(), whole.data() + size)), RUBBLE_ERROR_TRUNCATED) << size;
  const Bytes wall = fixture("packed/wall.rubble");
  for (const char* stream : {"PCHK", "PBND", "PINT", "PSTN", "PDEB", "PREG", "PFAC", "PCHP"}) {
    const size_t count_at = directory_row_of(wall, stream) + 8;
    Bytes cut = wall;
    for (uint32_t size = 0; size < peek(wall, count_at); ++size) {
      poke(cut, count_at, size);
      repair_checksum(cut);
      ASSERT_EQ(try_open(cut), RUBBLE_ERROR_CORRUPT) << stream << size;
    }
  }
}

TEST(Packed, NoCountInItsHeaderCanAskForMuchMemory) {
  const Bytes whole = fixture("packed/sheet.rubble");
  const size_t first = section_at(whole, "PACK"), size = peek(whole, directory_row_of(whole, "PACK") + 12);
  for (size_t at = first; at < first + size; at += 4) {
    for (const uint32_t word : {0u, 1u, peek(whole, at) - 1, peek(whole, at) + 1, 5000u, 1u << 20, 1u << 31, ~0u}) {
      Bytes bytes = whole;
      poke(bytes, at, word);
      repair_checksum(bytes);
      for (const rubble_tier tier : {RUBBLE_TIER_INTACT, RUBBLE_TIER_WHOLE}) {
        Lender lender;
        rubble_bundle bundle;
        EXPECT_THAT(lender.open(bundle, bytes, tier), testing::AnyOf(RUBBLE_OK, RUBBLE_ERROR_CORRUPT));
        rubble_close(&bundle);
        EXPECT_LE(lender.asked, 256 * bytes.size() + 65536) << at - first << " " << word;
        EXPECT_EQ(lender.held, 0);
      }
    }
  }
}

TEST(Packed, WhatItOpensAfterRandomChangesIsSafeToUse) {
  constexpr int kTrials = 1500;
  int opened = 0;
  for (const char* name : kPackedFixtures) {
    const Bytes whole = fixture(name);
    const size_t first = section_at(whole, "PACK"), end = whole.size() - Model(whole).bundle.image_bytes.count;
    for (int seed = 0; seed < kTrials / 3; ++seed) {
      SCOPED_TRACE(name + std::to_string(seed));
      Random random(seed);
      Bytes bytes = whole;
      bytes[first + random.below(end - first)] ^= 1 << random.below(8);
      ASSERT_EQ(try_open(bytes), RUBBLE_ERROR_CHECKSUM);
      repair_checksum(bytes);
      rubble_bundle bundle;
      if (rubble_open(&bundle, bytes.data(), bytes.size()) == RUBBLE_OK) {
        ++opened;
      } else if (seed % 8 != 0 ||
                 rubble_open_tier(&bundle, bytes.data(), bytes.size(), RUBBLE_TIER_INTACT, nullptr) != RUBBLE_OK) {
        continue;
      }
      // With only the intact tier, a world meets the corrupt region by itself.
      use_fully(bundle);
      rubble_close(&bundle);
    }
  }
  EXPECT_GT(opened, 10);
  EXPECT_LT(opened, kTrials / 2);
}

}  // namespace
}  // namespace rubble
