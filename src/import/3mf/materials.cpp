// 3MF stacks layers, each mixed over those below by its alpha or multiplied with them. glTF has one product of a
// colour, vertex colours and a texture, so a stack is folded into that from the bottom up.
#include "import/3mf/materials.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <tuple>

#include "geometry/srgb.h"
#include "images/pixels.h"
#include "import/reading/attributes.h"
#include "import/reading/text.h"
#include "import/reading/vertices.h"
#include "platform/paths.h"

namespace rubble::import {
namespace {

constexpr std::array kAllWhite{kWhite, kWhite, kWhite};

/// Each colour behind a texture costs a copy of its image.
constexpr size_t kMostBackdrops = 16;

/// From `#RRGGBB` or `#RRGGBBAA`, made linear.
Float4 package_colour(const pugi::xml_attribute& attribute) {
  Float4 colour = kWhite;
  const std::string_view text = trimmed(attribute.value(), " #");
  for (size_t channel = 0; channel < colour.size() && 2 * channel + 2 <= text.size(); ++channel) {
    uint8_t value = 255;
    std::from_chars(text.data() + 2 * channel, text.data() + 2 * channel + 2, value, 16);
    colour[channel] = static_cast<float>(value) / 255;
  }
  return linear_from_srgb(colour);
}

Texture package_sampling(const pugi::xml_node& texture, uint32_t image) {
  // glTF's numbers. Each reduces with mipmaps, as a game would.
  constexpr std::array<uint32_t, 2> kNearest{9728, 9984};
  constexpr std::array<uint32_t, 2> kLinear{9729, 9987};
  const std::string_view filter = texture.attribute("filter").value();
  const auto [magnify, reduce] = filter == "nearest" ? kNearest : filter == "linear" ? kLinear : decltype(kLinear){};
  const auto wrap = [&](const char* name) {
    const std::string_view style = texture.attribute(name).value();
    return style == "mirror" ? kMirroredRepeat : style == "clamp" || style == "none" ? kClampToEdge : Texture{}.wrap_s;
  };
  return {image, magnify, reduce, wrap("tilestyleu"), wrap("tilestylev")};
}

void fill_clear_pixels(Pixels& pixels, const Float4& backdrop) {
  for (auto pixel = pixels.rgba.begin(); pixel != pixels.rgba.end(); pixel += 4) {
    const double alpha = std::exchange(pixel[3], 255) / 255.0;
    for (int channel = 0; channel < 3 && alpha < 1; ++channel) {
      const double mixed = alpha * from_srgb(pixel[channel] / 255.0) + (1 - alpha) * backdrop[channel];
      pixel[channel] = static_cast<uint8_t>(std::lround(255 * to_srgb(mixed)));
    }
  }
}

bool is_base_material(const pugi::xml_node& node) { return std::string_view(node.name()) == "base"; }

std::string package_material_name(const pugi::xml_node& source) {
  if (!is_base_material(source)) return portable_path(source.attribute("path").value()).stem().string();
  // A name need only be unique in its group.
  return "id" + std::string(source.parent().attribute("id").value()) + "_" + source.attribute("name").value();
}

}  // namespace

bool PackageMaterials::Recipe::operator<(const Recipe& other) const {
  return std::tie(first_layer, is_covered, texture, backdrop) <
         std::tie(other.first_layer, other.is_covered, other.texture, other.backdrop);
}

const PackageMaterials::Group& PackageMaterials::group(const PackageModel& model, std::string_view id) {
  const auto resource_with = [&](std::string_view wanted) {
    const auto found = model.resources.find(trimmed(wanted));
    return found == model.resources.end() || wanted.empty() ? pugi::xml_node() : found->second;
  };
  const pugi::xml_node resource = resource_with(id);
  const auto [known, is_new] = groups_.try_emplace(resource);
  Group& made = known->second;
  if (!is_new || !resource) return made;
  made.resource = resource;
  made.rows.assign(resource.begin(), resource.end());
  const std::string_view name = resource.name();
  if (name == "basematerials") {
    made.kind = Group::Kind::materials;
    // The configuration may name one that no face uses.
    for (const pugi::xml_node& base : made.rows) number_of({base});
  } else if (name == "texture2dgroup") {
    made.kind = Group::Kind::uvs;
    made.texture = resource_with(resource.attribute("texid").value());
  } else if (name == "colorgroup") {
    made.kind = Group::Kind::colours;
  } else if (name == "multiproperties") {
    made.kind = Group::Kind::layers;
  } else {
    reading_.diagnostics.note("material-simplified", "a material of the kind " + in_quotes(name) + " was left out");
  }
  return made;
}

PackageMaterials::Stack PackageMaterials::stack_of(const Group& group, const Rows& rows) {
  Stack stack{.colours = kAllWhite};
  if (group.row(rows[0]).empty()) return stack;
  if (group.kind == Group::Kind::materials) {
    stack.recipe.first_layer = group.row(rows[0]);
    stack.colours.fill(package_colour(stack.recipe.first_layer.attribute("displaycolor")));
  }
  for (size_t corner = 0; corner < rows.size(); ++corner) {
    const pugi::xml_node row = group.row(rows[corner]);
    if (group.kind == Group::Kind::colours) {
      stack.recipe.is_covered = true;
      stack.colours[corner] = package_colour(row.attribute("color"));
    } else if (group.kind == Group::Kind::uvs) {
      stack.recipe = {group.texture, true, group.texture};
      stack.uvs[corner] = {row.attribute("u").as_float(), 1 - row.attribute("v").as_float()};
    }
  }
  return stack;
}

PackageMaterials::Stack PackageMaterials::stack_of_layers(const PackageModel& model, const Group& layers,
                                                          const Rows& rows) {
  std::string_view ids = layers.resource.attribute("pids").value();
  std::string_view methods = layers.resource.attribute("blendmethods").value();
  std::array<std::string_view, 3> indices;
  std::ranges::transform(rows, indices.begin(),
                         [&](uint32_t row) { return layers.row(row).attribute("pindices").value(); });
  const auto next_layer = [&] {
    Rows own{};
    std::ranges::transform(indices, own.begin(), [](std::string_view& rest) {
      return static_cast<uint32_t>(parse_integer(take_word(rest)).value_or(0));
    });
    return stack_of(group(model, take_word(ids)), own);
  };
  Stack stack = next_layer();
  while (!trimmed(ids).empty()) {
    const Stack layer = next_layer();
    const bool multiplies = take_word(methods) == "multiply";
    if (!layer.recipe.texture.empty()) {
      lay_texture(stack, layer, multiplies);
    } else if (layer.recipe.is_covered) {
      lay_colours(stack, layer, multiplies);
    }
  }
  return stack;
}

void PackageMaterials::lay_colours(Stack& stack, const Stack& layer, bool multiplies) {
  const auto has_alpha = [&](float alpha) {
    return std::ranges::all_of(layer.colours, [&](const Float4& colour) { return colour[3] == alpha; });
  };
  if (!multiplies && has_alpha(0)) return;
  if (!multiplies && has_alpha(1)) stack.recipe = {stack.recipe.first_layer};
  // Mixing into the vertex colours only tints a texture, where it should hide it in part.
  lost_layer_ = lost_layer_ || (!multiplies && !stack.recipe.texture.empty());
  stack.recipe.is_covered = true;
  for (size_t corner = 0; corner < stack.colours.size(); ++corner) {
    const Float4& above = layer.colours[corner];
    for (size_t channel = 0; channel < 3; ++channel) {
      float& below = stack.colours[corner][channel];
      below = multiplies ? below * above[channel] : below * (1 - above[3]) + above[channel] * above[3];
    }
    stack.colours[corner][3] = 1;
  }
}

void PackageMaterials::lay_texture(Stack& stack, const Stack& layer, bool multiplies) {
  const pugi::xml_node texture = layer.recipe.texture;
  if (!picture(texture).image) return;
  const bool hides = !multiplies && is_opaque(texture);
  if (!hides && !stack.recipe.texture.empty()) {
    lost_layer_ = true;
    return;
  }
  stack.recipe = {stack.recipe.first_layer, true, texture};
  stack.uvs = layer.uvs;
  if (!multiplies && !hides) {
    const Float4 backdrop = stack.colours[0];
    if (backdrops_.size() < kMostBackdrops) backdrops_.insert(backdrop);
    if (backdrops_.contains(backdrop)) stack.recipe.backdrop = backdrop;
    lost_layer_ = lost_layer_ || !stack.recipe.backdrop || stack.colours != std::array{backdrop, backdrop, backdrop};
  }
  if (!multiplies) stack.colours = kAllWhite;
  for (Float4& colour : stack.colours) colour[3] = 1;
}

TriangleLook PackageMaterials::look_of(const PackageModel& model, const pugi::xml_node& object,
                                       const pugi::xml_node& triangle) {
  const pugi::xml_attribute own_id = triangle.attribute("pid");
  const Group& from = group(model, (own_id.empty() ? object.attribute("pid") : own_id).value());
  if (from.kind == Group::Kind::unread) return {};
  const uint32_t first = triangle.attribute("p1").as_uint(object.attribute("pindex").as_uint());
  const Rows rows{first, triangle.attribute("p2").as_uint(first), triangle.attribute("p3").as_uint(first)};
  const Stack stack = from.kind == Group::Kind::layers ? stack_of_layers(model, from, rows) : stack_of(from, rows);

  TriangleLook look;
  const bool is_textured = !stack.recipe.texture.empty();
  if (is_textured || !stack.recipe.first_layer.empty()) look.material = number_of(stack.recipe);
  if (is_textured) look.uvs = stack.uvs;
  if (is_textured ? stack.colours != kAllWhite : stack.recipe.is_covered) look.colours = stack.colours;
  return look;
}

uint32_t PackageMaterials::number_of(const Recipe& recipe) {
  const auto [known, is_new] = numbers_.try_emplace(recipe, recipes_.size());
  if (is_new) recipes_.push_back(recipe);
  return known->second;
}

PackageMaterials::Picture& PackageMaterials::picture(const pugi::xml_node& texture) {
  const auto [known, is_new] = pictures_.try_emplace(texture);
  if (!is_new) return known->second;
  const std::string path = texture.attribute("path").value();
  if (const std::optional<std::string> bytes = package_.archive().read(path)) {
    known->second.image = reading_.textures.image_from_bytes(portable_path(path).filename().string(), *bytes);
  } else {
    reading_.diagnostics.warn("texture-missing", "the texture " + in_quotes(path) + " is not in the file");
    reading_.textures.lose(path);
  }
  return known->second;
}

bool PackageMaterials::is_opaque(const pugi::xml_node& texture) {
  Picture& known = picture(texture);
  if (known.image && !known.is_opaque) {
    const std::vector<uint8_t>& bytes = reading_.scene.images[*known.image].bytes;
    reading_.files.expect_pixels(pixel_count(bytes), row_decoding_bytes(bytes));
    bool opaque = true;
    visit_pixel_rows(bytes, [&](const PixelRow& row) {
      for (size_t at = 4 * row.first + 3; at < row.rgba.size(); at += 4 * row.step) opaque &= row.rgba[at] == 255;
      return opaque;
    });
    known.is_opaque = opaque;
  }
  return known.is_opaque.value_or(true);
}

std::optional<TextureUse> PackageMaterials::colour_map(const Recipe& recipe) {
  const std::optional<uint32_t> source = recipe.texture.empty() ? std::nullopt : picture(recipe.texture).image;
  if (!source) return std::nullopt;
  uint32_t image = *source;
  if (const std::optional<Float4> backdrop = recipe.backdrop) {
    const auto fill = [&]() -> std::optional<uint32_t> {
      const Image& original = reading_.scene.images[image];
      std::optional<Pixels> pixels = decode_image(original.bytes);
      if (!pixels) return std::nullopt;
      fill_clear_pixels(*pixels, *backdrop);
      return reading_.textures.image_from_pixels(original.name + "_filled", *pixels);
    };
    const auto number = std::distance(backdrops_.begin(), backdrops_.find(*backdrop));
    image = reading_.textures.derived("backdrop " + std::to_string(number), image, image, fill).value_or(image);
  }
  return TextureUse{reading_.textures.texture(package_sampling(recipe.texture, image))};
}

void PackageMaterials::add_to_scene() {
  if (lost_layer_) {
    reading_.diagnostics.note("material-simplified",
                              "a material has layers that one texture and vertex colours cannot show in full");
  }
  reading_.add_materials(recipes_.size(), [&](uint32_t index) {
    const Recipe& recipe = recipes_[index];
    const auto [red, green, blue, alpha] = package_colour(recipe.first_layer.attribute("displaycolor"));
    ClassicMaterial material{package_material_name(recipe.first_layer)};
    material.opacity = alpha;
    material.colour_map = colour_map(recipe);
    if (recipe.texture.empty()) {
      material.colour = recipe.is_covered ? std::array{1.0, 1.0, 1.0} : std::array<double, 3>{red, green, blue};
    }
    return to_gltf_material(material, reading_);
  });
}

}  // namespace rubble::import
