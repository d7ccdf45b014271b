#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "diagnostics/diagnostics.h"
#include "diagnostics/stage_timer.h"
#include "geometry/scene.h"
#include "images/texel_reader.h"
#include "platform/writing.h"
#include "settings/settings.h"
#include "solid/repairs.h"

namespace rubble {

struct PartSummary {
  std::string path;
  std::string surface;
  uint32_t chunks = 0;
  Repairs repairs;
};

struct Baked {
  std::vector<uint8_t> bundle;
  std::vector<OutputFile> shared_images;  ///< By name.
  std::vector<PartSummary> parts;
  uint32_t chunks = 0;
  uint32_t chips = 0;
  uint32_t boxes = 0;
  uint32_t hulls = 0;
  uint64_t triangles = 0;  ///< Of the chunks.
  double mass = 0;
  std::array<double, 3> size{};  ///< In metres.
};

/// Where the model came from and where its output goes.
struct BakeContext {
  std::string model_name;  ///< The file's name without folder or extension. It may hint at a surface.
  /// From the output's folder to the model's, ending in `/` unless empty. Referenced images' paths start with it.
  std::string image_prefix;
  TexelReader read_texels = rubble::read_texels;
  std::function<void()> after_last_texels = [] {};
};

/// The whole pipeline after import, on the threads of the current task arena. Throws Error.
Baked bake(Scene scene, const Settings& settings, const BakeContext& context, Diagnostics& diagnostics,
           StageTimer& timer);

}  // namespace rubble
