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
  tier = first = std::make_shared<Tier>(bytes, RUBBLE_TIER_INTACT);
  bundle = tier->tables;
  return tier->result;
}

size_t OpenedBundle::decode_rest() {
  const std::lock_guard lock(mutex_);
  if (!rest_ && first && first->tables.tier != RUBBLE_TIER_WHOLE)
    rest_ = std::make_shared<Tier>(first->bytes, RUBBLE_TIER_WHOLE);
  return rest_ ? rest_->tables.memory_size : 0;
}

void OpenedBundle::drop_rest() {
  const std::lock_guard lock(mutex_);
  if (!is_whole()) rest_.reset();
}

const rubble_bundle& OpenedBundle::whole() {
  if (is_whole()) return bundle;
  decode_rest();
  tier = fullest();
  bundle = tier->tables;
  return bundle;
}

std::shared_ptr<Tier> OpenedBundle::fullest() {
  const std::lock_guard lock(mutex_);
  return rest_ && rest_->result == RUBBLE_OK ? rest_ : tier;
}

}  // namespace rubble_godot
