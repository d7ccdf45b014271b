#pragma once

#include <rubble/bundle.h>

#include <filesystem>
#include <functional>
#include <span>
#include <vector>

#include "command.h"

namespace rubble::cli {

/// Opens a bundle through the runtime loader and hands it to `use`, with the file's bytes. Throws Error, naming the
/// file if it is at fault.
void with_bundle(const std::filesystem::path& file,
                 const std::function<void(const rubble_bundle&, std::span<const uint8_t>)>& use);

/// Such as `250 chunks of 2,000 chips in 3 parts`.
std::string contents_of(const rubble_bundle& bundle);

void add_root_option(Command& command);

/// A bundle may name only its shared images, and those that a model in its place could.
BundleFolder bundle_folder_of(const Command& command, const std::filesystem::path& bundle);
/// Of the command's BUNDLE.
BundleFolder bundle_folder_of(const Command& command);

/// Warns of each linked image that may be read, and is missing or damaged.
void warn_of_lost_links(const Command& command, const rubble_bundle& bundle);

/// Writes what `make` gives for the command's BUNDLE, replacing neither it nor its images, and says so.
void write_from_bundle(const Command& command,
                       const std::function<std::vector<OutputFile>(const rubble_bundle&)>& make);

}  // namespace rubble::cli
