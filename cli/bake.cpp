#include "bake_options.h"
#include "batch/batch.h"

namespace rubble::cli {

Command bake_command(CLI::App& app) {
  Command command(app, "bake", "Break models into chunks and write bundles for a game",
                  "  rubble bake wall.glb --chunks 80 --pattern brick\n"
                  "  rubble bake bottle.fbx --surface glass --anchor none\n"
                  "  rubble bake models -o bundles --chunk-size 0.3 --report report.json");
  command.add_value("-o,--output", "PATH", "A .rubble file, or a folder (default: beside the one model)");
  add_bake_options(command);
  command.run = [](const Command& given) { return run_batch(read_bake_options(given)); };
  return command;
}

}  // namespace rubble::cli
