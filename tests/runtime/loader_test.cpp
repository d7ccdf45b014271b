#include "geometry/random.h"
#include "runtime/files.h"

namespace rubble {
namespace {

TEST(Loader, GivesTheAddedSectionsOrEmptyTables) {
  const Model plain(house_tables()), whole(house_with_added_sections());
  for (const auto section :
       {RUBBLE_SECTION_CHUNK_CLUSTERS, RUBBLE_SECTION_TRIANGLE_NEIGHBOURS, RUBBLE_SECTION_STANDING_COLLIDERS})
    EXPECT_EQ(rubble_get_section(&plain.bundle, section).count, 0);
  EXPECT_EQ(row<uint32_t>(rubble_get_section(&whole.bundle, RUBBLE_SECTION_CHUNK_CLUSTERS), 11), 1);
  EXPECT_EQ(row<uint32_t>(rubble_get_section(&whole.bundle, RUBBLE_SECTION_TRIANGLE_NEIGHBOURS), 4), 3);
  EXPECT_EQ(row<rubble_span>(rubble_get_section(&whole.bundle, RUBBLE_SECTION_STANDING_COLLIDERS), 15).count, 2);
  EXPECT_EQ(whole.bundle.model->layout_hash, plain.bundle.model->layout_hash);
}

TEST(Loader, StandsInForTheSectionsThatAFileLacks) {
  const Model plain(house_tables());
  const rubble_bundle& b = plain.bundle;
  ASSERT_EQ(b.triangle_neighbours.count, b.triangles.count);
  ASSERT_EQ(b.standing_colliders.count, b.chunks.count);
  for (uint32_t triangle = 0; triangle < b.triangles.count; ++triangle)
    EXPECT_EQ(row<uint32_t>(b.triangle_neighbours, triangle), RUBBLE_NONE);
  for (uint32_t chunk = 0; chunk < b.chunks.count; ++chunk)
    EXPECT_THAT(row<rubble_span>(b.standing_colliders, chunk), testing::FieldsAre(chunk % 2, 1));
  EXPECT_THAT(rubble_part_colliders(&b, 2), testing::FieldsAre(1, 1));
  EXPECT_EQ(rubble_part_colliders(&b, 3).count, 0);
}

TEST(Loader, MapsTrianglesToSubmeshMaterialAndSound) {
  BundleTables tables = tables_of(wall_of(1, 1));
  tables.triangles.resize(160);
  tables.ranges = {{0, 70, kStone}, {70, 50, kGlass}, {120, 40, kStone}};
  tables.meshes[0].triangles.count = 160;
  tables.meshes[0].ranges.count = 3;
  const Model model(std::move(tables));
  for (const auto& [triangle, submesh] : {std::pair{0u, 0u}, {69, 0}, {70, 1}, {74, 1}, {119, 1}, {122, 2}, {159, 2}}) {
    for (const auto find : {rubble_part_hit, rubble_chunk_hit}) {
      rubble_hit hit;
      ASSERT_EQ(find(&model.bundle, 0, triangle, &hit), RUBBLE_OK);
      EXPECT_EQ(hit.submesh, submesh);
      EXPECT_EQ(hit.material, submesh == 1 ? kGlass : kStone);
      EXPECT_STREQ(rubble_text(&model.bundle, row<rubble_sound>(model.bundle.sounds, hit.sound).name),
                   submesh == 1 ? "glass" : "stone");
    }
  }
  rubble_hit hit;
  EXPECT_EQ(rubble_part_hit(&model.bundle, 0, 160, &hit), RUBBLE_ERROR_OUT_OF_RANGE);
  EXPECT_EQ(rubble_part_hit(&model.bundle, 1, 0, &hit), RUBBLE_ERROR_OUT_OF_RANGE);
  EXPECT_EQ(rubble_find_part(&model.bundle, 1000), 0);
  EXPECT_EQ(rubble_find_part(&model.bundle, 7), RUBBLE_NONE);
}

TEST(Loader, NamesWhatIsWrong) {
  Bytes bytes = write_bundle(house_tables());
  rubble_bundle bundle;
  EXPECT_EQ(rubble_open(&bundle, bytes.data() + 4, bytes.size() - 4), RUBBLE_ERROR_ALIGNMENT);
  EXPECT_EQ(rubble_open(&bundle, nullptr, 10), RUBBLE_ERROR_ARGUMENT);
  EXPECT_EQ(try_open(Bytes(100, 'x')), RUBBLE_ERROR_NOT_A_BUNDLE);
  bytes.back() ^= 1;
  EXPECT_EQ(rubble_open(&bundle, bytes.data(), bytes.size()), RUBBLE_ERROR_CHECKSUM);
  EXPECT_EQ(bundle.chunks.count, 0);
  poke(bytes, kVersionAt, RUBBLE_FORMAT_VERSION + 1);
  EXPECT_EQ(try_open(bytes), RUBBLE_ERROR_NEWER_VERSION);
}

TEST(Loader, RefusesEveryPrefix) {
  const Bytes whole = write_bundle(house_with_added_sections());
  for (size_t size = 0; size < whole.size(); ++size) {
    Bytes prefix(whole.data(), whole.data() + size);
    ASSERT_EQ(try_open(prefix), RUBBLE_ERROR_TRUNCATED) << size;
    if (size < kDirectoryAt) continue;
    poke(prefix, kSizeAt, uint64_t{size});
    repair_checksum(prefix);
    ASSERT_EQ(try_open(prefix), RUBBLE_ERROR_CORRUPT) << size;
  }
}

TEST(Loader, NoticesAChangeToAnyByte) {
  Bytes bytes = write_bundle(house_tables());
  for (size_t at = 0; at < bytes.size(); ++at) {
    bytes[at] ^= 1 << at % 8;
    ASSERT_NE(try_open(bytes), RUBBLE_OK) << at;
    bytes[at] ^= 1 << at % 8;
  }
}

TEST(Loader, WhatItOpensAfterRandomChangesIsSafeToUse) {
  constexpr uint32_t kEdgeWords[] = {0, 1, 2, 16, 0x7f800000, 0x7fc00000, 0x7fffffff, 0xbf800000, 0xfffffffe, ~0u};
  constexpr int kTrials = 8000;
  const Bytes whole = write_bundle(house_with_added_sections());
  int opened = 0;
  for (int seed = 0; seed < kTrials; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Bytes bytes = whole;
    for (uint32_t changes = 1 + random.below(4); changes > 0; --changes) {
      const size_t at = random.below(bytes.size());
      if (random.below(2))
        bytes[at] = random.below(256);
      else
        poke(bytes, at / 4 * 4, kEdgeWords[random.below(std::size(kEdgeWords))]);
    }
    repair_checksum(bytes);
    rubble_bundle bundle;
    if (rubble_open(&bundle, bytes.data(), bytes.size()) != RUBBLE_OK) continue;
    ++opened;
    use_fully(bundle);
  }
  EXPECT_GT(opened, kTrials / 10);
  EXPECT_LT(opened, kTrials * 9 / 10);
}

TEST(Loader, RefusesAReferenceOutsideItsTable) {
  using Change = void (*)(BundleTables&);
  const Change changes[] = {[](auto& t) { t.parts[0].mesh = 1; },
                            [](auto& t) { t.parts[0].collider = 2; },
                            [](auto& t) { t.parts[1].parent = 1; },
                            [](auto& t) { t.parts[2].tags.count = 2; },
                            [](auto& t) { t.parts[0].name = t.strings.size(); },
                            [](auto& t) { t.chunks[0].part = 1; },
                            [](auto& t) { t.chunks[0].surface = 2; },
                            [](auto& t) {
                              t.chunks[0].colliders = {~0u, 2};
                            },
                            [](auto& t) { t.triangles[11].corners[2] = 8; },
                            [](auto& t) { t.hull_faces[0].corners[0] = 8; },
                            [](auto& t) { t.ranges[1].first = 5; },
                            [](auto& t) { t.ranges[1].material = 2; },
                            [](auto& t) { t.meshes[0].uv_sets = 2; },
                            [](auto& t) { t.tangents.pop_back(); },
                            [](auto& t) { t.materials[0].cracked = 2; },
                            [](auto& t) { t.textures[0].image = 1; },
                            [](auto& t) { t.images[0].bytes.count = 4; },
                            [](auto& t) { t.overlaps[1].chunks[1] = 16; },
                            [](auto& t) { t.chunk_clusters[0] = 16; },
                            [](auto& t) { t.chunk_clusters.pop_back(); },
                            [](auto& t) { t.triangle_neighbours[0] = 16; },
                            [](auto& t) { t.triangle_neighbours.push_back(0); },
                            [](auto& t) { t.standing_colliders[0].first = 1; },
                            [](auto& t) { t.standing_colliders[0].count = 0; },
                            [](auto& t) { t.standing_colliders.pop_back(); },
                            [](auto& t) { t.strings.back() = 'x'; }};
  for (const Change& change : changes) {
    BundleTables tables = house_with_added_sections();
    change(tables);
    EXPECT_EQ(try_open(write_bundle(std::move(tables))), RUBBLE_ERROR_CORRUPT) << &change - changes;
  }
}

TEST(Loader, ReadsLongerRowsAndSkipsUnknownSections) {
  const Bytes today = write_bundle(house_tables());
  const uint32_t sections = peek(today, kSectionCountAt);
  Bytes later(today.data(), today.data() + kDirectoryAt + 16 * sections);
  later.resize(later.size() + 16, 'X');
  for (size_t entry = kDirectoryAt; entry < kDirectoryAt + 16 * sections; entry += 16) {
    const uint32_t stride = peek(today, entry + 12), longer = stride == 1 ? 1 : stride + 8;
    poke(later, entry + 4, static_cast<uint32_t>(later.size()));
    poke(later, entry + 12, longer);
    for (uint32_t index = 0; index < peek(today, entry + 8); ++index) {
      const uint8_t* first = &today[peek(today, entry + 4) + index * stride];
      later.insert(later.end(), first, first + stride);
      later.resize(later.size() + longer - stride, 0xff);
    }
    later.resize((later.size() + 15) / 16 * 16);
  }
  poke(later, kDirectoryAt + 16 * sections + 4, std::array<uint32_t, 3>{static_cast<uint32_t>(later.size()), 2, 8});
  later.resize(later.size() + 16, 0xff);
  poke(later, kSectionCountAt, sections + 1);
  poke(later, kSizeAt, uint64_t{later.size()});
  repair_checksum(later);

  const Model old_model(today), new_model(later);
  Game old_game(old_model), new_game(new_model);
  for (Game* game : {&old_game, &new_game}) game->explode({2, 1, 1}, 9000, 3);
  EXPECT_FALSE(old_game.broken().empty());
  EXPECT_EQ(new_game.snapshot(), old_game.snapshot());
}

TEST(Writer, LayoutHashIgnoresLooksAndStrengths) {
  const uint64_t hash = Model(house_tables()).bundle.model->layout_hash;
  BundleTables repainted = house_tables(), recut = house_tables();
  repainted.image_bytes = {9, 9, 9};
  repainted.chunks[0].health *= 2;
  recut.chunks[3].body.centre[0] += 0.01f;
  EXPECT_EQ(Model(std::move(repainted)).bundle.model->layout_hash, hash);
  EXPECT_NE(Model(std::move(recut)).bundle.model->layout_hash, hash);
}

TEST(Writer, MeasuresMeshBounds) {
  BundleTables tables = house_tables();
  tables.positions[7] = {{3, -2, 0.25f}};
  const Model model(std::move(tables));
  EXPECT_THAT(row<rubble_mesh>(model.bundle.meshes, 0).bounds_min, testing::ElementsAre(-0.5f, -2, -0.5f));
  EXPECT_THAT(row<rubble_mesh>(model.bundle.meshes, 0).bounds_max, testing::ElementsAre(3, 0.5f, 0.5f));
}

}  // namespace
}  // namespace rubble
