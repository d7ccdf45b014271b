#include "preview/preview.h"

#include "batch/console.h"
#include "bundle_file.h"
#include "export/names.h"
#include "preview/chunk_colours.h"
#include "settings/value_check.h"

namespace rubble::cli {
namespace {

ValueType colour_schemes() {
  return {.kind = ValueKind::choice, .choices = {std::begin(kColourSchemes), std::end(kColourSchemes)}};
}

int run_preview(const Command& command) {
  PreviewOptions options;
  const auto read = [&]<class Number>(const char* flag, Number& field, const ValueType& type) {
    if (const std::optional<Json> value = command.checked(flag, type)) field = value->get<Number>();
  };
  const ValueType pixels{ValueKind::whole, 16, 8192};
  read("--width", options.width, pixels);
  read("--height", options.height, pixels);
  read("--explode", options.explode, {ValueKind::number, 0, 10});
  read("--explode-chips", options.explode_chips, {ValueKind::number, 0, 10});
  read("--yaw", options.yaw, {ValueKind::number, -360, 360});
  read("--pitch", options.pitch, {ValueKind::number, -90, 90});
  read("--cut-away", options.cut_away, {ValueKind::number, 0, 1});
  if (const std::optional<Json> choice = command.checked("--colour-by", colour_schemes()))
    options.colour_by = choice->get<std::string>();
  options.bundle_folder = bundle_folder_of(command);

  Diagnostics diagnostics;
  options.diagnostics = &diagnostics;

  write_from_bundle(command, [&](const rubble_bundle& bundle) {
    std::vector<OutputFile> files = {make_preview(bundle, command.text("--output"), options)};
    for (const std::string& path : missing_images(bundle, options)) {
      std::string message = "the texture " + path + " ";
      message += options.bundle_folder.may_read(path) ? "cannot be read" : kOutsideScope;
      diagnostics.warn("texture-missing", message + ", and is left out");
    }
    for (const std::string& name : lost_textures(bundle))
      diagnostics.warn("texture-missing", "the texture " + name + " was missing or unusable when the model was baked");
    if (command.has("--quiet")) return files;
    for (const Message& warning : diagnostics.warnings) say("warning: " + warning.text + " [" + warning.code + "]");
    // A page has its own legend.
    if (extension_of(files[0].path) == ".png" && options.colour_by != "material")
      say(colour_chunks(bundle, options.colour_by).caption);
    return files;
  });
  return 0;
}

}  // namespace

Command preview_command(CLI::App& app) {
  Command command(app, "preview", "Draw a bundle as a picture, or as a page with a 3D viewer",
                  "  rubble preview wall.rubble -o wall.png --colour-by chunk\n"
                  "  rubble preview wall.rubble -o wall.html");
  command.add_argument("BUNDLE", "A .rubble file");
  command.add_value("-o,--output", "FILE", "A .png or .html file")->required();
  add_root_option(command);
  command.add_common_options();

  const PreviewOptions defaults;
  const auto add_number = [&](const char* flag, const char* value_name, const std::string& help, double value) {
    command.add_value(flag, value_name, help + " (default: " + format_json(json_number(value)) + ")");
  };
  command.heading("The view");
  add_number("--width", "PIXELS", "Of the picture", defaults.width);
  add_number("--height", "PIXELS", "Of the picture", defaults.height);
  add_number("--explode", "F", "0 is assembled; 1 doubles each chunk's distance from the middle", defaults.explode);
  add_number("--explode-chips", "F", "Pull the chips apart too, by this much", defaults.explode_chips);
  add_number("--cut-away", "F", "Cut off this share of the depth, to show a section", defaults.cut_away);
  add_number("--yaw", "DEGREES", "How far the camera is turned about Y", defaults.yaw);
  add_number("--pitch", "DEGREES", "How far the camera is raised", defaults.pitch);
  command.add_value("--colour-by,--color-by", "WHAT", describe_type(colour_schemes()) + " (default: material)");
  command.run = run_preview;
  return command;
}

}  // namespace rubble::cli
