#pragma once

#include <vector>

#include "batch/console.h"
#include "batch/job_list.h"

namespace rubble {

/// Runs the jobs at `indices` into their places in `outcomes`, which has one for each job of the list. Then writes the
/// report and the depfile for them all. Throws Error if one of those two cannot be written.
void run_pass(const Request& request, const Configuration& configuration, const JobList& list,
              const std::vector<size_t>& indices, Console::Manner manner, std::vector<Outcome>& outcomes);

}  // namespace rubble
