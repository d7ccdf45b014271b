#include <rubble/drawing.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "fuzz/checksum.h"
#include "fuzz/targets.h"

namespace rubble::fuzz {
namespace {

using B = rubble_bundle;

/// One tier of a file, in memory that starts as `filling`, so that a byte which the decoder leaves unwritten shows.
class Decoded {
 public:
  Decoded(const std::vector<uint8_t>& file, rubble_tier tier, uint8_t filling) : filling_(filling) {
    const rubble_allocator allocator{allocate, release, this};
    is_open = rubble_open_tier(&bundle, file.data(), file.size(), tier, &allocator) == RUBBLE_OK;
    require(taken_ <= 256 * file.size() + 65536, "a file takes at most 256 times its size");
    require(held_ == bundle.memory_size, "a bundle keeps only its one block, and none after an error");
  }
  Decoded(const Decoded&) = delete;
  ~Decoded() { rubble_close(&bundle); }

  rubble_bundle bundle{};
  bool is_open = false;

 private:
  static void* allocate(void* user, size_t size) {
    auto& self = *static_cast<Decoded*>(user);
    self.taken_ += size;
    self.held_ += size;
    return std::memset(std::malloc(size), self.filling_, size);
  }
  static void release(void* user, void* memory, size_t size) {
    static_cast<Decoded*>(user)->held_ -= size;
    std::free(memory);
  }

  uint8_t filling_;
  size_t taken_ = 0, held_ = 0;
};

bool starts_with(const rubble_table& whole, const rubble_table& part) {
  return part.count <= whole.count && std::equal(part.rows, part.rows + size_t{part.count} * part.stride, whole.rows);
}

bool starts_with(const rubble_bundle& whole, const rubble_bundle& part,
                 std::initializer_list<rubble_table rubble_bundle::*> tables) {
  return std::ranges::all_of(tables, [&](auto table) { return starts_with(whole.*table, part.*table); });
}

bool has_same_rows(const rubble_bundle& a, const rubble_bundle& b) {
  return starts_with(a, b,
                     {&B::chunks, &B::meshes, &B::ranges, &B::triangles, &B::triangle_neighbours, &B::positions,
                      &B::normals, &B::tangents, &B::colliders, &B::hull_points, &B::hull_faces, &B::chips,
                      &B::chip_links, &B::triangle_chips}) &&
         starts_with(a.uvs[0], b.uvs[0]) && starts_with(a.colours[0], b.colours[0]);
}

/// A world decodes the chunks from the last to the first, and uses them even if they are corrupt.
void play_on_demand(const rubble_bundle& intact, const Decoded& whole) {
  const rubble_world_settings world_settings = rubble_default_world_settings();
  const rubble_settings settings = rubble_default_settings();
  rubble_world* world = nullptr;
  rubble_create_world(&world, &world_settings);
  const std::unique_ptr<rubble_world, void (*)(rubble_world*)> owner(world, rubble_destroy_world);
  rubble_instance* instance = nullptr;
  if (rubble_create(world, &intact, &settings, &instance) != RUBBLE_OK || rubble_damage(instance, 0, 0) != RUBBLE_OK)
    return;
  for (uint32_t chunk = intact.chunks.count; chunk-- > 0;) {
    const rubble_bullet bullet{chunk, {}, {{0, 0, 8}}, 3000};
    rubble_shoot(instance, &bullet);
  }
  rubble_advance(world, 0.1F);
  rubble_status status;
  rubble_get_status(world, instance, &status);
  std::vector<uint32_t> indices(3 * size_t{status.bundle->triangles.count} + 1);
  std::vector<rubble_span> lists(intact.materials.count + 1);
  rubble_write_indices(instance, indices.data(), indices.size(), lists.data(), lists.size());
  require(rubble_check_world(world) == nullptr, "a world keeps its invariants");
  require(!whole.is_open || has_same_rows(whole.bundle, *status.bundle), "regions decode alike in any order");
}

}  // namespace

bool open_as_packed(std::string_view bytes) {
  std::vector<uint8_t> file(bytes.begin(), bytes.end());
  mend_checksum(file);
  const Decoded intact(file, RUBBLE_TIER_INTACT, 0x55), whole(file, RUBBLE_TIER_WHOLE, 0xaa);
  if (intact.is_open) play_on_demand(intact.bundle, whole);
  if (!whole.is_open) return false;
  require(!intact.is_open || starts_with(whole.bundle, intact.bundle,
                                         {&B::bonds, &B::chunk_bonds, &B::overlaps, &B::ranges, &B::triangles,
                                          &B::positions, &B::normals, &B::colliders, &B::hull_points, &B::hull_faces}),
          "the intact tier's rows are the whole bundle's first");
  const Decoded again(file, RUBBLE_TIER_WHOLE, 0);
  require(has_same_rows(whole.bundle, again.bundle), "no row depends on what the memory held before");
  return intact.is_open;
}

}  // namespace rubble::fuzz
