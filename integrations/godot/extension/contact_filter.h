// SPDX-License-Identifier: MIT
#pragma once

#include <unordered_set>

#include "loose_body.h"

namespace rubble_godot {

class World;

/// Godot has no filter for contacts, so this keeps each loose body's collision exceptions: the chunks that it
/// overlapped as placed, and all that is in its way while it leaves its hole.
class ContactFilter {
 public:
  explicit ContactFilter(World& world) : world_(world) {}

  void refresh(LooseBody& body);
  /// Also those that pass through it, or that it passes through.
  void refresh_with_partners(LooseBody& body);
  /// It is about to lose its rigid body.
  void forget(LooseBody& body);
  /// There is a new static body or island, which what is escaping must pass through.
  void note_obstacle() { has_new_obstacle_ = true; }

  void commit();

 private:
  std::vector<EngineBody*> find_overlapped(const LooseBody& body);
  bool is_stacked(const LooseBody& body, std::span<const rubble_overlapped> pairs);
  float slope_between(const Piece& piece, const rubble_overlapped& pair);
  std::vector<EngineBody*> find_obstacles(const Piece& piece) const;

  World& world_;
  std::unordered_set<LooseBody*> stale_;
  std::vector<rubble_overlapped> pairs_;
  /// By the node and chunk of each side. They are slow to find, and asked for at each change round a body.
  std::map<std::tuple<int64_t, uint32_t, int64_t, uint32_t>, float> slopes_;
  bool has_new_obstacle_ = false;
};

}  // namespace rubble_godot
