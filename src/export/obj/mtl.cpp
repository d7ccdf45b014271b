#include <map>

#include "export/images.h"
#include "export/json_text.h"
#include "export/names.h"
#include "export/obj/obj.h"
#include "export/rows.h"
#include "images/image_file.h"

namespace rubble {
namespace {

constexpr size_t kLongestImageName = 100;  // Bytes, well within a file name's 255.

/// A path in an OBJ or MTL file runs to the end of its line, and cannot be quoted.
bool fits_on_a_line(std::string_view path) {
  const auto breaks = [](char c) { return static_cast<uint8_t>(c) < ' ' || c == '#' || c == '\\'; };
  return std::none_of(path.begin(), path.end(), breaks);
}

class MtlWriter {
 public:
  MtlWriter(const rubble_bundle& bundle, const std::filesystem::path& output, const ExportOptions& options)
      : bundle_(bundle), output_(output), options_(options), stem_(output.stem().string()) {
    if (!fits_on_a_line(stem_)) stem_ = plain_name(stem_, "model");
    files_.push_back({output.parent_path() / (stem_ + ".mtl"), {}});
  }

  void add(const ObjMaterial& material) {
    const MaterialLook& look = material.look;
    const double gloss = 1 - look.roughness;
    text_ += "\nnewmtl " + material.name + "\n";
    add_numbers("Kd", {look.colour.x, look.colour.y, look.colour.z});
    add_numbers("Ks", {0.5 * gloss, 0.5 * gloss, 0.5 * gloss});
    add_numbers("Ke", {look.emission.x, look.emission.y, look.emission.z});
    add_numbers("Ns", {1000 * gloss * gloss});  // As Blender converts roughness.
    add_numbers("d", {(look.blended ? look.alpha : 1) * (1 - kClearestGlass * look.transmission)});
    add_numbers("Pr", {look.roughness});
    add_numbers("Pm", {look.metal_rough_map.texture == kNone ? look.metallic : 0});
    text_ += "illum 2\n";
    add_map("map_Kd", look.colour_map);
    add_map("map_Ke", look.emission_map);
    add_map("map_Bump", look.normal_map);
  }

  std::vector<OutputFile> finish() {
    files_[0].bytes.assign(text_.begin(), text_.end());
    return std::move(files_);
  }

 private:
  void add_numbers(const char* keyword, std::initializer_list<double> values) {
    text_ += keyword;
    for (const double value : values) append_number(text_, static_cast<float>(value));
    text_ += '\n';
  }

  void add_map(const std::string& keyword, const TextureUse& use) {
    if (use.texture == kNone) return;
    const uint32_t image = row<rubble_texture>(bundle_.textures, use.texture).image;
    if (!paths_.contains(image)) paths_[image] = place_image(row<rubble_image>(bundle_.images, image));
    const std::string& path = paths_[image];
    // A leading dash would read as an option.
    text_ += keyword + (path.starts_with('-') || path.starts_with(' ') ? " ./" : " ") + path + "\n";
  }

  /// Refers to the image where it lies if MTL can say where that is, and otherwise writes it beside the model.
  std::string place_image(const rubble_image& image) {
    if (image.bytes.count == 0) {
      std::string path = image_path_from(output_, bundle_, image, options_.bundle_folder);
      if (fits_on_a_line(path)) return path;
    }
    std::vector<uint8_t> bytes = image_file(bundle_, image, options_.bundle_folder);
    const std::string_view given = rubble_text(&bundle_, image.name);
    if (bytes.empty()) {
      throw Error(Fault::input, "cannot read the image " + in_quotes(rubble_text(&bundle_, image.path)));
    }
    const std::string stem =
        plain_name(std::filesystem::path(given).stem().string().substr(0, kLongestImageName), "image");
    std::string name =
        image_names_.claim(stem_ + "_" + stem) + extension_for_mime_type(rubble_text(&bundle_, image.mime_type));
    files_.push_back({output_.parent_path() / name, std::move(bytes)});
    return name;
  }

  const rubble_bundle& bundle_;
  const std::filesystem::path& output_;
  const ExportOptions& options_;
  std::string stem_;
  std::string text_ = "# Made by Rubble.\n";
  std::vector<OutputFile> files_;
  std::map<uint32_t, std::string> paths_;
  UniqueNames image_names_;
};

}  // namespace

std::vector<OutputFile> write_mtl(const rubble_bundle& bundle, const std::filesystem::path& output,
                                  const ExportOptions& options, const std::vector<ObjMaterial>& materials) {
  MtlWriter writer(bundle, output, options);
  for (const ObjMaterial& material : materials) {
    if (material.used) writer.add(material);
  }
  return writer.finish();
}

}  // namespace rubble
