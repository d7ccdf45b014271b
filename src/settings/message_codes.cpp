#include "settings/message_codes.h"

namespace rubble {

// clang-format off
const std::vector<std::string>& warning_codes() {
  static const std::vector<std::string> codes = {
      "attribute-damaged",
      "attribute-not-finite",
      "clusters-missed",
      "count-missed",
      "guessed-thickness",
      "mass-ratio",
      "material-missing",
      "maybe-cut-short",
      "more-bodies-than-chunks",
      "mtl-missing",
      "negative-volume",
      "no-anchor-path",
      "nurbs-skipped",
      "outside-data",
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
      "height-map-skipped",
      "mass-spread",
      "material-simplified",
      "mtl-substituted",
      "no-core",
      "not-fractured",
      "not-subdivided",
      "other-scenes",
      "outside-image",
      "pattern-count",
      "pattern-replaced",
      "preset-overridden",
      "repaired",
      "skipped-by-rule",
      "skipped-collision",
      "skipped-empty",
      "skipped-hidden",
      "skipped-lod",
      "texture-not-decoded",
      "texture-substituted",
      "unused-rule",
      "up-ignored",
      "vertex-colours",
      "weak-neck",
      "zero-scale",
  };
  return codes;
}
// clang-format on

}  // namespace rubble
