#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "import/import.h"

namespace rubble::import {

inline constexpr const char* kLackOfMemory =
    "there is not enough memory to read it; if the machine has plenty, the file is probably damaged";

/// The command line that makes a copy of this executable import `model` and answer on its standard output.
std::vector<std::string> worker_arguments(const std::filesystem::path& model, const ImportOptions& options);

}  // namespace rubble::import
