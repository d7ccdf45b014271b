#include "export_options.h"

#include "diagnostics/diagnostics.h"

namespace rubble::cli {

void add_export_options(Command& command) {
  command.heading("For an engine");
  command.add_value("--physics", "FORM", "Add bodies and colliders: omi (Godot), khr (Blender, Babylon.js) or unreal");
  command.add_switch("--dynamic", "Make the bodies dynamic, not static");
  command.add_switch("--intact", "Add each unbroken part");
  command.add_switch("--chip-nodes", "Show each chip as a node of its own, below its chunk's");
}

ExportOptions read_export_options(const Command& command) {
  ExportOptions options{.dynamic = command.has("--dynamic"),
                        .intact = command.has("--intact"),
                        .chip_nodes = command.has("--chip-nodes")};
  if (const auto form =
          command.checked("--physics", {.kind = ValueKind::choice, .choices = {"omi", "khr", "unreal"}})) {
    options.physics = *form == "omi" ? PhysicsFormat::omi : *form == "khr" ? PhysicsFormat::khr : PhysicsFormat::unreal;
  } else if (options.dynamic) {
    throw Error(Fault::usage, "--dynamic needs --physics, since a plain model has no bodies");
  }
  if (options.chip_nodes && options.physics == PhysicsFormat::unreal) {
    throw Error(Fault::usage, "--physics unreal ties colliders to a chunk's mesh, which --chip-nodes leaves out");
  }
  return options;
}

}  // namespace rubble::cli
