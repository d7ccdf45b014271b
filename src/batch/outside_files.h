#pragma once

#include <filesystem>
#include <vector>

#include "batch/job.h"

namespace rubble {

/// Tells of each file that the import took from outside the model's folder and the folder being baked, and throws Error
/// for one outside a `root` that is not empty. No record keeps this, since links and the run's folder can change.
void check_outside_files(const Job& job, const std::vector<FileRead>& imported, const std::filesystem::path& root,
                         Diagnostics& diagnostics);

}  // namespace rubble
