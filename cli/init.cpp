#include "batch/console.h"
#include "batch/defaults.h"
#include "command.h"
#include "platform/paths.h"
#include "platform/writing.h"
#include "settings/config_writer.h"

namespace rubble::cli {
namespace {

constexpr const char* kSchemaName = "rubble.schema.json";

int run_init(const Command& command) {
  std::filesystem::path file = command.has("--output") ? command.text("--output") : "rubble.json";
  if (!file.has_filename() || is_folder(file)) file /= "rubble.json";
  if (!command.has("--force") && size_of_file(file)) {
    throw Error(Fault::output, path_text(file) + " is already there; --force replaces it");
  }

  std::optional<std::string> schema;
  if (command.has("--schema")) {
    write_text(file.parent_path() / kSchemaName, format_json(configuration_schema()) + "\n");
    schema = std::string("./") + kSchemaName;
  }
  write_text(file, default_configuration(built_in_settings(), schema));
  if (!command.has("--quiet") && file != "-") say("wrote " + path_text(file));
  return 0;
}

}  // namespace

Command init_command(CLI::App& app) {
  Command command(app, "init", "Write a rubble.json with every default", "  rubble init -o models/ --schema");
  command.add_value("-o,--output", "PATH", "A file, a folder, or - for standard output (default: rubble.json)");
  command.add_switch("--schema", std::string("Write ") + kSchemaName + " beside it, for completion in an editor");
  command.add_switch("--force", "Replace a file that is already there");
  command.add_common_options();
  command.run = run_init;
  return command;
}

}  // namespace rubble::cli
