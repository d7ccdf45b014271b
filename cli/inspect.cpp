#include <limits>

#include "bundle_file.h"
#include "diagnostics/diagnostics.h"
#include "platform/writing.h"

namespace rubble::cli {
namespace {

int run_inspect(const Command& command) {
  const auto triangle = command.checked("--triangle", {ValueKind::whole, 0, std::numeric_limits<uint32_t>::max()});
  if (triangle.has_value() != command.has("--part")) throw Error(Fault::usage, "--part and --triangle go together");
  const std::optional<std::string> table =
      command.has("--table") ? std::optional(command.text("--table")) : std::nullopt;
  if (triangle && table) throw Error(Fault::usage, "--table cannot be used with --part and --triangle");

  std::string json;
  const std::filesystem::path file = command.text("BUNDLE");
  with_bundle(file, [&](const rubble_bundle& bundle, std::span<const uint8_t> bytes) {
    if (!triangle && table.value_or("colours") == "colours") warn_of_lost_links(command, bundle);
    json = triangle ? inspect_triangle(bundle, command.text("--part"), triangle->get<uint32_t>())
                    : inspect_tables(bundle, table, bundle_folder_of(command), bytes);
  });
  if (!json.ends_with('\n')) json += '\n';
  write_text("-", json);
  return 0;
}

}  // namespace

Command inspect_command(CLI::App& app) {
  Command command(app, "inspect", "Print a bundle's tables as JSON",
                  "  rubble inspect wall.rubble --table chunks\n"
                  "  rubble inspect castle.rubble --table colours\n"
                  "  rubble inspect house.rubble --part Window --triangle 74");
  command.add_argument("BUNDLE", "A .rubble file");
  command.add_value("--table", "NAME",
                    "Only this array, such as parts, chunks, chips, materials, bonds, colours or bytes");
  command.add_value("--part", "NAME", "The name, path or id of the intact part that was hit");
  command.add_value("--triangle", "N", "The triangle that was hit, from 0. Prints its submesh, material and sound");
  add_root_option(command);
  command.add_common_options();
  command.run = run_inspect;
  return command;
}

}  // namespace rubble::cli
