#include "bake_options.h"
#include "batch/batch.h"
#include "export_options.h"
#include "platform/paths.h"
#include "platform/text.h"

namespace rubble::cli {
namespace {

int run_fracture(const Command& command) {
  Request request = read_bake_options(command);
  request.export_options = read_export_options(command);
  const auto format = command.checked("--format", {.kind = ValueKind::choice, .choices = {"glb", "obj"}});
  request.extension = "." + (format ? format->get<std::string>() : "glb");
  const std::string named = lower_case(request.output.extension().string());
  if (format && (named == ".glb" || named == ".obj") && named != request.extension) {
    throw Error(Fault::usage,
                "--format " + format->get<std::string>() + " does not suit -o " + path_text(request.output));
  }
  return run_batch(request);
}

}  // namespace

Command fracture_command(CLI::App& app) {
  Command command(app, "fracture", "Break models into chunks and write them as GLB or OBJ",
                  "  rubble fracture wall.fbx -o wall_broken.glb --physics omi\n"
                  "  rubble fracture models -o broken --format obj");
  command.add_value("-o,--output", "PATH", "A .glb or .obj file, or a folder")->required();
  command.add_value("--format", "NAME", "What to write into a folder: glb or obj (default: glb)");
  add_bake_options(command);
  add_export_options(command);
  command.run = run_fracture;
  return command;
}

}  // namespace rubble::cli
