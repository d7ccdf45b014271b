#include "bundle_file.h"

namespace rubble::cli {
namespace {

int run_preview(const Command& command) {
  PreviewOptions options;
  const auto read = [&]<class Number>(const char* flag, Number& field, const ValueType& type) {
    if (const std::optional<Json> value = command.checked(flag, type)) field = value->get<Number>();
  };
  const ValueType pixels{ValueKind::whole, 16, 8192};
  read("--width", options.width, pixels);
  read("--height", options.height, pixels);
  read("--explode", options.explode, {ValueKind::number, 0, 10});
  read("--yaw", options.yaw, {ValueKind::number, -360, 360});
  read("--pitch", options.pitch, {ValueKind::number, -90, 90});
  const ValueType colours{.kind = ValueKind::choice, .choices = {"material", "chunk", "mass", "group", "collider"}};
  if (const std::optional<Json> choice = command.checked("--colour-by", colours))
    options.colour_by = choice->get<std::string>();
  options.bundle_folder = std::filesystem::path(command.text("BUNDLE")).parent_path();

  write_from_bundle(command, [&](const rubble_bundle& bundle) {
    return std::vector<OutputFile>{make_preview(bundle, command.text("--output"), options)};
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
  command.add_common_options();

  const PreviewOptions defaults;
  const auto add_number = [&](const char* flag, const char* value_name, const std::string& help, double value) {
    command.add_value(flag, value_name, help + " (default: " + format_json(json_number(value)) + ")");
  };
  command.heading("The view");
  add_number("--width", "PIXELS", "Of the picture", defaults.width);
  add_number("--height", "PIXELS", "Of the picture", defaults.height);
  add_number("--explode", "F", "0 is assembled; 1 doubles each chunk's distance from the middle", defaults.explode);
  add_number("--yaw", "DEGREES", "How far the camera is turned about Y", defaults.yaw);
  add_number("--pitch", "DEGREES", "How far the camera is raised", defaults.pitch);
  command.add_value("--colour-by,--color-by", "WHAT", "material, chunk, mass, group or collider (default: material)");
  command.run = run_preview;
  return command;
}

}  // namespace rubble::cli
