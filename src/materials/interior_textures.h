#pragma once

#include <filesystem>
#include <map>

#include "materials/substances.h"
#include "plan/plan.h"

namespace rubble {

/// Adds the textures of inner faces to the plan's, each once, and gives their indices there.
class InteriorTextures {
 public:
  struct Maps {
    uint32_t colour = kNone, normal = kNone;
  };

  explicit InteriorTextures(Plan& plan) : plan_(plan) {}

  /// Throws Error.
  uint32_t from_file(const std::filesystem::path& file);
  /// Their images have no bytes until draw().
  Maps of(Substance substance);
  /// Generates all that were asked for, side by side.
  void draw();

 private:
  uint32_t add(Image image);

  Plan& plan_;
  std::map<std::filesystem::path, uint32_t> files_;
  std::map<Substance, Maps> substances_;
};

}  // namespace rubble
