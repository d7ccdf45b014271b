// SPDX-License-Identifier: MIT
#pragma once

#include "servers.h"
#include "shapes.h"

namespace rubble_godot {

class LooseBody;
class Piece;

/// What a shape is of: a chunk or, if negative, the complement of an intact part.
using Owner = int32_t;

/// A body of a piece in the physics engine. Its world can find it by its RID for as long as it lasts.
class EngineBody {
 public:
  /// With a `prop_rid` it stands for that node's body, which has its shapes and is not ours to free.
  EngineBody(Piece& of_piece, LooseBody* of_loose, bool is_small, Rid prop_rid = {});
  EngineBody(const EngineBody&) = delete;
  EngineBody& operator=(const EngineBody&) = delete;
  ~EngineBody();

  void add_shapes(Owner owner, std::span<const PlacedShape> shapes, const Transform3D& place);
  void set_state(int64_t state, const auto& value) const { physics::body_set_state(rid, state, Variant(value)); }
  void set_parameter(int64_t name, const auto& value) const {
    physics::body_set_param(rid, name, Variant(for_script(value)));
  }
  void apply_layers() const;

  /// The chunk behind a shape's index in a contact or a query.
  uint32_t chunk_at(int64_t shape, const Vector3& point) const;

  /// Passes through these from now on, in place of the last ones.
  void ignore(std::vector<EngineBody*> others);
  const std::vector<EngineBody*>& ignored() const { return ignored_; }
  const std::vector<EngineBody*>& ignored_by() const { return ignored_by_; }

  Piece& piece;
  LooseBody* const loose;  ///< Null if it is static.
  const Rid rid;
  std::vector<Owner> owners;  ///< For each shape.

 private:
  bool is_small_;  ///< It is debris that is no cover, and has layers of its own.
  bool is_prop_;
  std::vector<EngineBody*> ignored_, ignored_by_;  ///< The first is sorted.
};

}  // namespace rubble_godot
