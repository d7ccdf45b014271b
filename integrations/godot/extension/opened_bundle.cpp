// SPDX-License-Identifier: MIT
#include "opened_bundle.h"

#include "lightmap_spots.h"

namespace rubble_godot {

Tier::Tier(const PackedByteArray& of_bytes, rubble_tier tier) : bytes(of_bytes) {
  const std::span<const uint8_t> file = bytes_of(bytes);
  result =
      file.empty() ? RUBBLE_ERROR_NOT_A_BUNDLE : rubble_open_tier(&tables, file.data(), file.size(), tier, nullptr);
}

const Tier::Lookups& Tier::lookups() {
  const std::lock_guard lock(mutex_);
  if (lookups_) return *lookups_;
  lookups_ = std::make_unique<Lookups>();
  std::vector<uint32_t>& poses = lookups_->pose_of_vertex;
  poses.resize(tables.positions.count);
  if (rubble_write_pose_indices(&tables, poses.data(), poses.size()) != RUBBLE_OK)
    poses.clear();
  else if (tables.uvs[1].count > 0)
    lookups_->lightmap_spots = find_lightmap_spots(tables, poses);
  return *lookups_;
}

rubble_result OpenedBundle::open(const PackedByteArray& bytes) {
  first = std::make_shared<Tier>(bytes, RUBBLE_TIER_INTACT);
  if (first->tables.tier == RUBBLE_TIER_WHOLE) whole_ = rest_ = first;
  return first->result;
}

bool OpenedBundle::decode_rest() {
  const std::lock_guard only_one(decoding_);
  if (const std::lock_guard lock(rest_mutex_); rest_) return true;
  const auto decoded = std::make_shared<Tier>(first->bytes, RUBBLE_TIER_WHOLE);
  const std::lock_guard lock(rest_mutex_);
  if (decoded->result == RUBBLE_OK) rest_ = decoded;
  return rest_ != nullptr;
}

void OpenedBundle::drop_rest() {
  const std::lock_guard lock(rest_mutex_);
  rest_ = whole_;
}

std::shared_ptr<Tier> OpenedBundle::take_whole() {
  const std::lock_guard lock(rest_mutex_);
  return whole_ = rest_;
}

const rubble_bundle& OpenedBundle::wait_for_whole() {
  decode_rest();
  return (take_whole() ? whole_ : first)->tables;
}

}  // namespace rubble_godot
