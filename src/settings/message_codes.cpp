#include "settings/message_codes.h"

#include <algorithm>

namespace rubble {

// clang-format off
const std::vector<std::string>& warning_codes() {
  static const std::vector<std::string> codes = {
      "attribute-damaged",
      "attribute-not-finite",
      "beam-lattice",
      "clusters-missed",
      "count-missed",
      "cut-short",
      "extension-skipped",
      "guessed-thickness",
      "mass-ratio",
      "material-missing",
      "maybe-cut-short",
      "more-bodies-than-chunks",
      "mtl-missing",
      "negative-volume",
      "no-anchor-path",
      "nurbs-skipped",
      "tag-lookalike",
      "texture-missing",
      "texture-unusable",
      "too-dense",
      "unknown-material",
      "unmatched-rule",
      "unused-name",
      "visible-patch",
      "weak-neck",
  };
  return codes;
}

const std::vector<std::string>& note_codes() {
  static const std::vector<std::string> codes = {
      "cache-not-written",
      "default-surface",
      "guessed-thickness",
      "height-map-skipped",
      "mass-spread",
      "material-simplified",
      "more-bodies-than-chunks",
      "mtl-substituted",
      "no-core",
      "not-fractured",
      "not-packed",
      "not-subdivided",
      "other-scenes",
      "pattern-count",
      "pattern-replaced",
      "preset-overridden",
      "preset-surface",
      "repaired",
      "root-ignored",
      "skipped-by-rule",
      "skipped-collision",
      "skipped-empty",
      "skipped-helper",
      "skipped-hidden",
      "skipped-lod",
      "texture-not-decoded",
      "texture-substituted",
      "unused-rule",
      "up-ignored",
      "variant-name",
      "vertex-colours",
      "visible-patch",
      "weak-neck",
      "zero-scale",
  };
  return codes;
}
// clang-format on

bool is_known_code(const std::string& code) {
  const bool is_retired = code == "outside-data" || code == "outside-image";
  return is_retired || std::ranges::count(warning_codes(), code) > 0 || std::ranges::count(note_codes(), code) > 0;
}

bool is_loss(const std::string& code) {
  return code == "beam-lattice" || code == "cut-short" || code == "extension-skipped" || code == "negative-volume" ||
         code == "nurbs-skipped";
}

}  // namespace rubble
