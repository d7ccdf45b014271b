#include "bundle/pack/lenders.h"

#include <bit>

namespace rubble {
namespace {

/// Many vertices may have one UV of a palette. Where none of these few will do, that UV is cheap to spell out.
constexpr uint32_t kMostLenders = 12;

}  // namespace

bool LenderFinder::lends(uint32_t lender, const rubble_mesh& mesh, uint32_t vertex, bool is_flat) const {
  const uint32_t plain = packing_.intact_vertices[lender];
  for (uint32_t set = 0; set < pk_set_count(&mesh); ++set) {
    const float* own = pk_channels(&packing_.shades, &mesh, set, vertex);
    if (!std::equal(own, own + pk_set_width(&mesh, set), pk_channels(&packing_.shades, &mesh, set, plain)))
      return false;
  }
  const std::vector<rubble_float3>& normals = packing_.tables.normals;
  return is_flat || vec_at(normals[vertex].v) == -vec_at(normals[plain].v);
}

size_t LenderFinder::bucket_of(uint32_t vertex) const {
  const uint64_t uv = packing_.tables.uvs.empty() ? 0 : std::bit_cast<uint64_t>(packing_.tables.uvs[0][vertex]);
  return ((uv ^ uv >> 29) * 0x9e3779b97f4a7c15 >> 32) & (first_in_bucket_.size() - 1);
}

void LenderFinder::index_part(uint32_t part) {
  const rubble_span vertices = packing_.part_vertices[part];
  part_ = part;
  first_in_bucket_.assign(std::bit_ceil(size_t{vertices.count}), RUBBLE_NONE);
  next_in_bucket_.resize(vertices.count);
  for (uint32_t i = 0; i < vertices.count; ++i) {
    uint32_t& first = first_in_bucket_[bucket_of(packing_.intact_vertices[vertices.first + i])];
    next_in_bucket_[i] = first;
    first = i;
  }
}

uint32_t LenderFinder::find(uint32_t chunk, uint32_t vertex, bool is_flat, uint32_t guess) {
  const uint32_t part = packing_.tables.chunks[chunk].part;
  const rubble_mesh& mesh = packing_.mesh_of(chunk);
  const rubble_span vertices = packing_.part_vertices[part];
  if (guess - vertices.first < vertices.count && lends(guess, mesh, vertex, is_flat)) return guess;
  if (part != part_) index_part(part);
  const auto distance = [&](uint32_t lender) { return pk_abs(int64_t{lender} - guess); };
  uint32_t best = RUBBLE_NONE, next = first_in_bucket_[bucket_of(vertex)];
  for (uint32_t tried = 0; tried < kMostLenders && next != RUBBLE_NONE; ++tried, next = next_in_bucket_[next]) {
    const uint32_t lender = vertices.first + next;
    if (distance(lender) < distance(best) && lends(lender, mesh, vertex, is_flat)) best = lender;
  }
  return best;
}

}  // namespace rubble
