#pragma once

#include <cstdint>

// What the settings offer and the cutter or the physics carries out. It lies below all three.
namespace rubble {

inline constexpr uint32_t kMostChunks = 100'000;

enum class Pattern { uniform, impact, glass, wood, brick, shards };

enum class Split { none, surfaces, shells };

/// A value that is a number, or else the one word that its key takes.
template <class Number>
struct NumberOrWord {
  Number number = 0;
  bool is_word = false;

  friend bool operator==(const NumberOrWord&, const NumberOrWord&) = default;
};

/// In metres, and 0 for solid. The word is `auto`.
using WallThickness = NumberOrWord<double>;

inline constexpr uint32_t kMostChips = 200'000;

/// About how many chips in all, and 0 for none. The word is `auto`, which goes by size.
using ChipCount = NumberOrWord<uint32_t>;

enum class ColliderChoice { by_volume, box, hull };

}  // namespace rubble
