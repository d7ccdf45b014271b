#include "bundle_file.h"
#include "export_options.h"

namespace rubble::cli {

Command export_command(CLI::App& app) {
  Command command(app, "export", "Write a bundle's chunks as GLB or OBJ",
                  "  rubble export wall.rubble -o wall_broken.glb --physics khr --intact");
  command.add_argument("BUNDLE", "A .rubble file");
  command.add_value("-o,--output", "FILE", "A .glb or .obj file")->required();
  add_root_option(command);
  command.add_common_options();
  add_export_options(command);
  command.run = [](const Command& given) {
    ExportOptions options = read_export_options(given);
    options.bundle_folder = bundle_folder_of(given);
    write_from_bundle(given, [&](const rubble_bundle& bundle) {
      warn_of_lost_links(given, bundle);
      return export_model(bundle, given.text("--output"), options);
    });
    return 0;
  };
  return command;
}

}  // namespace rubble::cli
