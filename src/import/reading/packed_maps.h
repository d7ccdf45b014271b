#pragma once

#include <optional>

#include "import/reading/classic_material.h"

// Older formats keep each map in an image of its own, where glTF packs several into the channels of one.
namespace rubble::import {

/// Whether the image holds directions. The same keyword is used for these and for heights, which glTF cannot hold.
bool is_normal_map(const TextureUse& map, Reading& reading);

/// The colour map, or white, with the opacity map as its alpha. None if that leaves nothing clear.
std::optional<TextureUse> pack_opacity(const std::optional<TextureUse>& colour, const TextureUse& opacity,
                                       Reading& reading);

/// The gloss map inverted. None if its image cannot be decoded.
std::optional<TextureUse> roughness_from_gloss(const TextureUse& gloss, Reading& reading);

/// The same for glTF, whose gloss is `factor` times the image's alpha. None if that is white all over.
std::optional<TextureUse> roughness_from_gloss_alpha(const TextureUse& gloss, double factor, Reading& reading);

/// Roughness in green and metalness in blue. A missing map counts as white.
std::optional<TextureUse> pack_metallic_roughness(const std::optional<TextureUse>& metallic,
                                                  const std::optional<TextureUse>& roughness, Reading& reading);

}  // namespace rubble::import
