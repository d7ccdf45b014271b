#include "fracture/messages.h"

#include <cstdio>

namespace rubble {
namespace {

/// Sheets and patches that make up less of a node than this are trim, and how they are closed hardly matters.
constexpr double kNoticeableGuess = 0.05;
/// Less than this is an awning, a pipe or a lampshade on a part that is otherwise solid.
constexpr double kNoticeableHollow = 0.25;

std::string named(const NodeRecipe& node) { return "part \"" + node.path + "\""; }

std::string rounded(double value) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.3g", value);
  return text.data();
}

std::string list_repairs(const Repairs& repairs) {
  std::string list;
  const auto add = [&](uint32_t count, const char* one, const char* many) {
    if (count > 0) list += (list.empty() ? "" : ", ") + std::to_string(count) + " " + (count == 1 ? one : many);
  };
  add(repairs.welded_vertices, "vertex welded", "vertices welded");
  add(repairs.degenerate_faces, "face without area dropped", "faces without area dropped");
  add(repairs.duplicate_faces, "doubled face dropped", "doubled faces dropped");
  add(repairs.t_junctions, "T-junction mended", "T-junctions mended");
  add(repairs.flipped_faces, "face turned over", "faces turned over");
  add(repairs.patched_holes, "hole patched", "holes patched");
  add(repairs.thickened_sheets, "sheet thickened", "sheets thickened");
  return list;
}

}  // namespace

void refuse_unusable(const NodeRecipe& node, const RepairedNode& solid) {
  if (solid.bodies.empty()) throw Error(Fault::input, named(node) + " has no face with an area");
  if (solid.repairs.thickened_sheets == 0 || !node.sheet_thickness) return;
  constexpr double kLeastSheetShare = 1e-5;
  const double least = kLeastSheetShare * bounds_of(node.mesh.positions).diagonal();
  if (*node.sheet_thickness >= least) return;
  throw Error(Fault::input, named(node) +
                                " is too large for sheets that thin to survive rounding; --sheet-thickness must be " +
                                rounded(1.01 * least) + " or more");
}

void refuse_too_thin_walls(const NodeRecipe& node, const Bounds& bounds) {
  const double least = kThinnestWallShare * bounds.diagonal();
  if (node.hollow.is_word || node.hollow.number >= least) return;
  throw Error(Fault::input, named(node) + " is too large for walls that thin to survive rounding; --hollow must be " +
                                rounded(1.01 * least) + " or more");
}

void report_repairs(const NodeRecipe& node, const RepairedNode& solid, Diagnostics& diagnostics) {
  if (const std::string list = list_repairs(solid.repairs); !list.empty())
    diagnostics.note("repaired", named(node) + ": " + list);
  const std::string thickness = solid.sheet_thickness < 0.5 ? rounded(1000 * solid.sheet_thickness) + " mm"
                                                            : rounded(solid.sheet_thickness) + " m";
  const auto sheets = [&](double share, const std::string& what) {
    return named(node) + ": " + rounded(std::round(100 * share)) + "% of it is sheets " + what + " up to " + thickness +
           " thick; ";
  };
  if (solid.enclosing_share > kNoticeableHollow && !node.sheet_thickness) {
    diagnostics.warn(
        "guessed-thickness",
        sheets(solid.enclosing_share, "round a space that stays hollow, since filling it would show. They were made") +
            "close the mesh to make it solid, or pass --sheet-thickness");
  } else if (solid.sheet_share > kNoticeableGuess && !node.sheet_thickness) {
    diagnostics.note("guessed-thickness", sheets(solid.sheet_share, "with no thickness, which were made") +
                                              "--sheet-thickness chooses another");
  }
  // The pieces of a kit leave out the ends and backs that meet their neighbours. An open top may be that of a cup.
  if (solid.seen_lid_share > kNoticeableGuess) {
    diagnostics.warn("visible-patch", named(node) +
                                          " is open at the top, and got a lid of its interior material; close it, or "
                                          "give it an inner wall to keep it hollow");
  } else if (solid.seen_patch_share > kNoticeableGuess) {
    diagnostics.note("visible-patch", named(node) + " has open sides, which were patched with its interior material");
  }
}

void report_outcome(const NodeRecipe& node, const NodeOutcome& outcome, Diagnostics& diagnostics) {
  if (outcome.pattern_replaced) {
    diagnostics.note("pattern-replaced",
                     named(node) + " has a body whose shape does not suit its pattern, which got plain cells instead");
  }
  if (outcome.made == outcome.asked) return;
  const std::string counts =
      named(node) + " was to have " + std::to_string(outcome.asked) + " chunks and has " + std::to_string(outcome.made);
  if (outcome.has_lattice) {
    diagnostics.note("pattern-count", counts + ", so as not to spoil the pattern");
  } else {
    diagnostics.warn("count-missed", counts + ", because it is too thin or too finely divided");
  }
}

void report_allocation(const Recipe& recipe, std::span<const RepairedNode> nodes, const Allocation& allocation,
                       Diagnostics& diagnostics) {
  size_t bodies = 0;
  for (size_t i = 0; i < nodes.size(); ++i) {
    const NodeRecipe& node = recipe.nodes[i];
    bodies += nodes[i].bodies.size();
    const uint32_t limit = node.chunks.value_or(node.most_chunks);
    if (nodes[i].bodies.size() <= limit) continue;
    diagnostics.warn("more-bodies-than-chunks", named(node) + " has " + std::to_string(nodes[i].bodies.size()) +
                                                    " separate bodies, and each needs a chunk, so it has more than " +
                                                    std::to_string(limit));
  }
  if (allocation.shared == 0) return;
  const auto in_place_of = [&](uint32_t count) {
    return "made " + std::to_string(allocation.shared) + " chunks in place of " + std::to_string(count);
  };
  const std::string crowded = ", because each part and separate body needs one";
  if (allocation.shared > allocation.wanted && bodies >= allocation.shared) {
    (recipe.count_is_default ? diagnostics.notes : diagnostics.warnings)
        .push_back({"more-bodies-than-chunks", in_place_of(allocation.wanted) + crowded + "; raise --chunks"});
  } else if (allocation.shared != allocation.wanted) {
    diagnostics.warn("count-missed",
                     in_place_of(allocation.wanted) + ", because of the least and most chunks set for its parts");
  } else if (allocation.shared > recipe.chunks && bodies >= recipe.chunks) {
    diagnostics.note("more-bodies-than-chunks", in_place_of(recipe.chunks) + crowded);
  }
}

}  // namespace rubble
