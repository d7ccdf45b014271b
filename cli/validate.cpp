#include "batch/console.h"
#include "batch/wildcards.h"
#include "bundle_file.h"
#include "platform/paths.h"

namespace rubble::cli {
namespace {

bool validate_bundle(const std::string& file, const Command& command) {
  const BundleFolder folder = bundle_folder_of(command, file);
  std::vector<std::string> faults;
  try {
    with_bundle(file, [&](const rubble_bundle& bundle, std::span<const uint8_t>) {
      faults = find_faults(bundle, folder);
      for (std::string& fault : faults) fault.insert(0, file + ": ");
      if (!faults.empty() || command.has("--quiet")) return;
      say(file + " is valid: " + contents_of(bundle));
    });
  } catch (const Error& error) {
    faults.emplace_back(error.what());
  }
  for (const std::string& fault : faults) say("error: " + fault);
  return faults.empty();
}

}  // namespace

Command validate_command(CLI::App& app) {
  Command command(app, "validate", "Check the bytes and the geometry of bundles", "  rubble validate bundles/*.rubble");
  command.add_argument("BUNDLE", "One or more .rubble files", true);
  add_root_option(command);
  command.add_common_options();
  command.run = [](const Command& given) {
    bool all_valid = true;
    for (const std::filesystem::path& file : expand_wildcards(given.texts("BUNDLE")))
      all_valid &= validate_bundle(path_text(file), given);
    return all_valid ? 0 : static_cast<int>(Fault::input);
  };
  return command;
}

}  // namespace rubble::cli
