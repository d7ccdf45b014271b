#include "import/reading/packed_maps.h"

#include <algorithm>
#include <cmath>

#include "images/pixels.h"

namespace rubble::import {
namespace {

enum Channel { kRed, kGreen, kBlue, kAlpha, kChannelCount };

uint32_t image_of(const std::optional<TextureUse>& map, const Reading& reading) {
  return map ? reading.scene.textures[map->texture].image : kNone;
}

std::optional<Pixels> decoded(uint32_t image, Reading& reading) {
  if (image == kNone) return std::nullopt;
  return decode_image(reading.scene.images[image].bytes);
}

/// One white pixel where there is no image to decode.
Pixels pixels_of(uint32_t image, Reading& reading) {
  return decoded(image, reading).value_or(Pixels{1, 1, {255, 255, 255, 255}});
}

bool has_clear_pixel(const Pixels& pixels) {
  for (size_t at = kAlpha; at < pixels.rgba.size(); at += kChannelCount) {
    if (pixels.rgba[at] < 255) return true;
  }
  return false;
}

/// Without holding its pixels.
bool has_clear_pixel(const Image& image) {
  bool is_clear = false;
  visit_pixel_rows(image.bytes, [&](const PixelRow& row) {
    for (size_t x = row.first; x < row.rgba.size() / kChannelCount; x += row.step)
      is_clear = is_clear || row.rgba[kChannelCount * x + kAlpha] < 255;
    return !is_clear;
  });
  return is_clear;
}

/// Opaque white, as large as the larger of the two.
Pixels canvas_for(const Pixels& a, const Pixels& b) {
  Pixels canvas{std::max(a.width, b.width), std::max(a.height, b.height)};
  canvas.rgba.assign(size_t{kChannelCount} * canvas.width * canvas.height, 255);
  return canvas;
}

void copy_channel(const Pixels& from, Channel source, Pixels& to, Channel target) {
  for (size_t y = 0; y < to.height; ++y) {
    const size_t row = y * from.height / to.height * from.width;
    for (size_t x = 0; x < to.width; ++x) {
      to.rgba[kChannelCount * (y * to.width + x) + target] =
          from.rgba[kChannelCount * (row + x * from.width / to.width) + source];
    }
  }
}

/// The image, sampled and placed as `like` is.
TextureUse with_image(TextureUse like, uint32_t image, Reading& reading) {
  Texture texture = reading.scene.textures[like.texture];
  texture.image = image;
  like.texture = reading.textures.texture(texture);
  return like;
}

std::optional<TextureUse> inverted_gloss(const TextureUse& gloss, Channel channel, double factor, Reading& reading) {
  const uint32_t source = image_of(gloss, reading);
  const std::string recipe = "gloss " + std::to_string(channel) + " " + std::to_string(factor);
  const auto image = reading.textures.derived(recipe, source, source, [&]() -> std::optional<uint32_t> {
    std::optional<Pixels> pixels = decoded(source, reading);
    if (!pixels || (channel == kAlpha && !has_clear_pixel(*pixels))) return std::nullopt;
    for (auto pixel = pixels->rgba.begin(); pixel != pixels->rgba.end(); pixel += kChannelCount) {
      const auto roughness = static_cast<uint8_t>(255 - std::lround(pixel[channel] * factor));
      std::fill_n(pixel, kChannelCount, 255);
      pixel[kGreen] = roughness;
    }
    return reading.textures.image_from_pixels(reading.scene.images[source].name + "_roughness", *pixels);
  });
  return image ? std::optional(with_image(gloss, *image, reading)) : std::nullopt;
}

}  // namespace

std::optional<TextureUse> roughness_from_gloss(const TextureUse& gloss, Reading& reading) {
  return inverted_gloss(gloss, kGreen, 1, reading);
}

std::optional<TextureUse> roughness_from_gloss_alpha(const TextureUse& gloss, double factor, Reading& reading) {
  return inverted_gloss(gloss, kAlpha, std::clamp(factor, 0.0, 1.0), reading);
}

bool is_normal_map(const TextureUse& map, Reading& reading) {
  const uint32_t image = image_of(map, reading);
  return reading.textures
      .derived("normals", image, image,
               [&]() -> std::optional<uint32_t> {
                 // Directions average to a light blue, and heights to a grey.
                 const std::vector<uint8_t>& bytes = reading.scene.images[image].bytes;
                 std::array<double, kChannelCount> sums{};
                 visit_pixel_rows(bytes, [&](const PixelRow& row) {
                   for (size_t at = 4 * row.first; at < row.rgba.size(); at += 4 * row.step)
                     for (const int channel : {kRed, kGreen, kBlue}) sums[channel] += row.rgba[at + channel];
                   return true;
                 });
                 return sums[kBlue] > 1.2 * std::max(sums[kRed], sums[kGreen]) ? std::optional(image) : std::nullopt;
               })
      .has_value();
}

std::optional<TextureUse> pack_opacity(const std::optional<TextureUse>& colour, const TextureUse& opacity,
                                       Reading& reading) {
  const uint32_t colour_image = image_of(colour, reading);
  const uint32_t mask_image = image_of(opacity, reading);
  const auto image = reading.textures.derived("opacity", colour_image, mask_image, [&]() -> std::optional<uint32_t> {
    if (mask_image == colour_image)
      return has_clear_pixel(reading.scene.images[mask_image]) ? std::optional(colour_image) : std::nullopt;
    const Pixels mask = pixels_of(mask_image, reading);
    const Pixels paint = pixels_of(colour_image, reading);
    Pixels packed = canvas_for(paint, mask);
    for (const Channel channel : {kRed, kGreen, kBlue}) copy_channel(paint, channel, packed, channel);
    copy_channel(mask, has_clear_pixel(mask) ? kAlpha : kGreen, packed, kAlpha);
    if (!has_clear_pixel(packed)) return std::nullopt;
    return reading.textures.image_from_pixels(reading.scene.images[colour ? colour_image : mask_image].name + "_alpha",
                                              packed);
  });
  return image ? std::optional(with_image(colour.value_or(opacity), *image, reading)) : std::nullopt;
}

std::optional<TextureUse> pack_metallic_roughness(const std::optional<TextureUse>& metallic,
                                                  const std::optional<TextureUse>& roughness, Reading& reading) {
  // A grey image has its value in every channel, and a packed one has it in the right one, so one image serves as it
  // is.
  const uint32_t metallic_image = image_of(metallic, reading);
  const uint32_t roughness_image = image_of(roughness, reading);
  if (!metallic || metallic_image == roughness_image) return roughness;
  const auto image = reading.textures.derived("metallic", metallic_image, roughness_image, [&] {
    const Pixels metal = pixels_of(metallic_image, reading);
    const Pixels rough = pixels_of(roughness_image, reading);
    Pixels packed = canvas_for(metal, rough);
    copy_channel(rough, kGreen, packed, kGreen);
    copy_channel(metal, kBlue, packed, kBlue);
    return std::optional(
        reading.textures.image_from_pixels(reading.scene.images[metallic_image].name + "_roughness", packed));
  });
  return image ? std::optional(with_image(*metallic, *image, reading)) : std::nullopt;
}

}  // namespace rubble::import
