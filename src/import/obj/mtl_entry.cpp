#include "import/obj/mtl_entry.h"

#include <algorithm>

#include "import/reading/text.h"

namespace rubble::import {
namespace {

/// MTL has no metalness, and says little of its other values, so each program has its own ways.
enum class MtlWriter { blender, maya, max, other };

bool mentions(std::string_view text, std::string_view word) { return lower_case(text).find(word) != std::string::npos; }

/// Where it does not sign, the keywords that it always or never writes give it away.
MtlWriter writer_of(const MtlEntry& entry) {
  const auto has = [&](const char* keyword) { return entry.lines.contains(keyword); };
  if (mentions(entry.heading, "blender")) return MtlWriter::blender;
  if (mentions(entry.heading, "3ds max")) return MtlWriter::max;
  if (!entry.heading.empty() || has("tr") || !has("ni")) return MtlWriter::other;
  if (has("tf")) return entry.line({"illum"}) == "4" && !has("d") ? MtlWriter::maya : MtlWriter::other;
  return has("ke") && has("d") ? MtlWriter::blender : MtlWriter::other;
}

/// Removes up to `most` numbers from the start of the line.
std::vector<double> take_numbers(std::string_view& line, size_t most) {
  std::vector<double> numbers;
  for (std::string_view rest = line; numbers.size() < most; line = rest) {
    const std::optional<double> number = parse_number(take_word(rest));
    if (!number) break;
    numbers.push_back(*number);
  }
  return numbers;
}

std::optional<double> mtl_number(std::string_view line) {
  const std::vector<double> numbers = take_numbers(line, 1);
  return numbers.empty() ? std::nullopt : std::optional(numbers[0]);
}

std::array<double, 3> mtl_colour(std::string_view line, const std::array<double, 3>& fallback) {
  const std::vector<double> c = take_numbers(line, 3);
  return c.empty() ? fallback : c.size() < 3 ? std::array{c[0], c[0], c[0]} : std::array{c[0], c[1], c[2]};
}

/// Options come first. The rest of the line is the file's name, spaces and all.
std::optional<TextureUse> mtl_map(std::string_view line, const MtlEntry& entry, Reading& reading) {
  constexpr std::array kOneWordOptions{"-blendu", "-blendv",     "-bm",      "-boost",  "-cc",
                                       "-clamp",  "-colorspace", "-imfchan", "-texres", "-type"};
  TextureUse use;
  Texture texture;
  for (std::string_view rest = line;; line = rest) {
    const std::string option = lower_case(take_word(rest));
    if (option == "-o" || option == "-s" || option == "-t" || option == "-mm") {
      const std::vector<double> values = take_numbers(rest, option == "-mm" ? 2 : 3);
      Vec2* target = option == "-o" ? &use.offset : option == "-s" ? &use.scale : nullptr;
      if (target != nullptr && !values.empty()) *target = {values[0], values.size() > 1 ? values[1] : target->y};
    } else if (std::ranges::find(kOneWordOptions, option) != kOneWordOptions.end()) {
      if (take_word(rest) == "on" && option == "-clamp") texture.wrap_s = texture.wrap_t = kClampToEdge;
    } else {
      break;
    }
  }
  // Maya puts this one last.
  if (const size_t last = line.rfind(" -bm "); last != std::string_view::npos) line = line.substr(0, last);
  // Blender writes a dot for an image that was never saved.
  if (trimmed(line).empty() || trimmed(line) == ".") return std::nullopt;
  const std::optional<uint32_t> image = reading.textures.image_from_file(std::string(trimmed(line)), entry.folder);
  if (!image) return std::nullopt;
  texture.image = *image;
  use.texture = reading.textures.texture(texture);
  return use;
}

void read_mtl_values(const MtlEntry& entry, MtlWriter writer, ClassicMaterial& material) {
  const auto mean = [&](const char* keyword) {
    const auto [red, green, blue] = mtl_colour(entry.line({keyword}), {});
    return (red + green + blue) / 3;
  };
  material.colour = mtl_colour(entry.line({"kd"}), material.colour);
  material.emission = mtl_colour(entry.line({"ke"}), material.emission);
  material.opacity = mtl_number(entry.line({"d"})).value_or(1 - mtl_number(entry.line({"tr"})).value_or(0));
  if (writer == MtlWriter::maya) material.opacity = mean("tf");
  // Blender writes metalness as the ambient colour, and picks a lighting model with reflection when it does.
  const bool reflects = entry.line({"illum"}) == "3" || entry.line({"illum"}) == "6";
  material.metallic =
      mtl_number(entry.line({"pm"})).value_or(writer == MtlWriter::blender && reflects ? mean("ka") : 0);
  material.roughness = mtl_number(entry.line({"pr"}));
  material.shininess = mtl_number(entry.line({"ns"}));
  // 3ds Max writes its glossiness, in per cent.
  if (writer == MtlWriter::max && !material.roughness && material.shininess) {
    material.roughness = 1 - *material.shininess / 100;
  }
}

void read_mtl_maps(const MtlEntry& entry, MtlWriter writer, ClassicMaterial& material, Reading& reading) {
  std::set<std::string> taken;
  const auto map = [&](std::initializer_list<const char*> keywords) {
    taken.insert(keywords.begin(), keywords.end());
    return mtl_map(entry.line(keywords), entry, reading);
  };
  material.colour_map = map({"map_kd"});
  material.normal_map = map({"norm", "map_kn"});
  if (!material.normal_map) material.bump_map = map({"map_bump", "bump"});
  const std::string_view bump = material.normal_map ? entry.line({"norm", "map_kn"}) : entry.line({"map_bump", "bump"});
  if (const size_t at = bump.find("-bm "); at != std::string_view::npos) {
    material.normal_map_strength = mtl_number(bump.substr(at + 4)).value_or(1);
  }
  material.emission_map = map({"map_ke"});
  material.roughness_map = map({"map_pr"});
  if (!material.roughness_map) {
    // The keyword means gloss, but most files that have it are Blender's, which mean roughness.
    const std::string image = portable_path(entry.line({"map_ns"})).filename().string();
    const bool gloss = writer != MtlWriter::blender && !mentions(image, "rough") &&
                       (writer != MtlWriter::other || mentions(image, "gloss"));
    (gloss ? material.gloss_map : material.roughness_map) = map({"map_ns"});
  }
  material.metallic_map = map({"map_pm"});
  // To all but Blender, this is a picture of the surroundings.
  const bool may_be_metal =
      writer == MtlWriter::blender || (writer == MtlWriter::other && entry.lines.contains("map_refl"));
  if (!material.metallic_map && may_be_metal && !mentions(entry.line({"map_refl", "refl"}), "-type ")) {
    material.metallic_map = map({"map_refl", "refl"});
  }
  material.opacity_map = map({"map_d"});

  for (const auto& [keyword, line] : entry.lines) {
    const bool is_map = keyword.starts_with("map_") || keyword == "bump" || keyword == "disp" || keyword == "decal" ||
                        keyword == "refl";
    const bool is_repeat = std::ranges::any_of(
        taken, [&, &text = line](const std::string& other) { return entry.line({other.c_str()}) == text; });
    if (is_map && !is_repeat) material.left_out.insert("the map " + in_quotes(keyword));
  }
  for (const auto& [keyword, effect] : {std::pair{"pc", "its coat"}, {"ps", "its sheen"}}) {
    if (mtl_number(entry.line({keyword})) > 0) material.left_out.insert(effect);
  }
}

}  // namespace

ClassicMaterial from_mtl(const std::string& name, const MtlEntry& entry, Reading& reading) {
  ClassicMaterial material{name};
  const MtlWriter writer = writer_of(entry);
  read_mtl_values(entry, writer, material);
  read_mtl_maps(entry, writer, material, reading);
  return material;
}

}  // namespace rubble::import
