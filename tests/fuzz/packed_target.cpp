#include <rubble/bundle.h>

#include <algorithm>
#include <cstdlib>

#include "fuzz/checksum.h"
#include "fuzz/targets.h"

namespace rubble::fuzz {
namespace {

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

}  // namespace

bool open_as_packed(std::string_view bytes) {
  using B = rubble_bundle;
  std::vector<uint8_t> file(bytes.begin(), bytes.end());
  mend_checksum(file);
  const Decoded intact(file, RUBBLE_TIER_INTACT, 0x55), whole(file, RUBBLE_TIER_WHOLE, 0xaa);
  if (!whole.is_open) return false;
  require(!intact.is_open || starts_with(whole.bundle, intact.bundle,
                                         {&B::bonds, &B::chunk_bonds, &B::overlaps, &B::ranges, &B::triangles,
                                          &B::positions, &B::normals, &B::colliders, &B::hull_points, &B::hull_faces}),
          "the intact tier's rows are the whole bundle's first");
  const Decoded again(file, RUBBLE_TIER_WHOLE, 0);
  require(starts_with(whole.bundle, again.bundle,
                      {&B::chunks, &B::meshes, &B::ranges, &B::triangles, &B::triangle_neighbours, &B::positions,
                       &B::normals, &B::tangents, &B::colliders, &B::hull_points, &B::hull_faces, &B::chips,
                       &B::chip_links, &B::triangle_chips}) &&
              starts_with(whole.bundle.uvs[0], again.bundle.uvs[0]) &&
              starts_with(whole.bundle.colours[0], again.bundle.colours[0]),
          "no row depends on what the memory held before");
  return intact.is_open;
}

}  // namespace rubble::fuzz
