#pragma once

#include <vector>

#include "solid/loops.h"

namespace rubble {

/// Triangles that close a hole, on its shell's points.
struct Patch {
  std::vector<Triangle> triangles;
  std::vector<uint32_t> loops;  ///< The rim, then any islands in it.
  uint32_t fringe = 0;          ///< How many of the first triangles only follow the fine detail of the rim.
  bool has_waists = false;      ///< Its rim is long and bent, so another choice of Waist may give another patch.
};

/// Where a long, bent loop is split first. A patch that bulges from a wavy rim shows under it, but one that is drawn
/// inward may cut through the sides of a hull.
enum class Waist { inward, narrowest };

/// Closes each loop: flat ones with the loops inside them left open, and bent ones with the least area.
/// It may add points to the shell.
std::vector<Patch> make_patches(Shell& shell, std::span<const Loop> loops, Waist waist);

}  // namespace rubble
