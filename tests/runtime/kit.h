// Pieces of blocks to build levels from.
#pragma once

#include "runtime/game.h"

namespace rubble {

struct Kit {
  /// Two storeys, each of four walls that overlap at the corners and then a slab.
  void build_house(World& world, float sturdiness = 1) const {
    for (const double y : {0, 3}) {
      for (rubble_settings settings : {placed_at({0, y, 0}), placed_at({0, y, 3}), placed_at({0, y, 4}, kQuarterTurn),
                                       placed_at({3, y, 4}, kQuarterTurn), placed_at({0, y + 2, 0})}) {
        settings.sturdiness = sturdiness;
        world.create(settings.pose.position.v[1] > y ? slab : wall, settings);
      }
    }
  }

  BundleTables tables(const std::vector<Block>& blocks, bool is_prop = false) const {
    return has_chips ? with_chips(tables_of(blocks, is_prop), 2) : tables_of(blocks, is_prop);
  }

  bool has_chips = false;
  Model wall{tables(wall_of(4, 2, RUBBLE_BULLET))}, slab{tables(solid_of(4, 1, 4))};
  Model post{tables(wall_of(1, 3))}, beam{tables(wall_of(6, 1))}, crate{tables(wall_of(2, 1), true)};
};

}  // namespace rubble
